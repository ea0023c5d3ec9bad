//! Which of a table's columns hold whose positions.

use crate::Unit;
use crate::input::table::Table;

const TEAM: &[&str] =
    &["team", "side", "team_name", "team_id", "teamid", "home_away", "club", "squad", "group"];
const PLAYER: &[&str] = &[
    "player_id",
    "playerid",
    "player",
    "object_id",
    "object",
    "person_id",
    "track_id",
    "entity",
    "player_name",
    "name",
];
const SHIRT: &[&str] = &[
    "number",
    "shirt",
    "jersey",
    "shirt_number",
    "jersey_number",
    "jersey_no",
    "shirt_no",
    "player_number",
    "no",
    "num",
];
/// Words that may come with an axis in a title: `pos_x`, `X position`.
const FILLERS: [&str; 7] = ["pos", "position", "loc", "location", "coord", "coordinate", "coordinates"];

pub enum Shape {
    Long(Long),
    Wide(Vec<Wide>),
}

pub struct Long {
    pub team: Option<usize>,
    pub player: usize,
    pub name: Option<usize>,
    pub shirt: Option<usize>,
    pub position: Option<usize>,
    /// Player, ball or referee.
    pub kind: Option<usize>,
    pub x: usize,
    pub y: usize,
    pub z: Option<usize>,
    /// Some tables repeat the ball on every player's row.
    pub ball: Option<[usize; 2]>,
    pub ball_z: Option<usize>,
}

/// One object's columns.
pub struct Wide {
    /// The title without its axis, in the table's own letter case.
    pub label: String,
    pub x: usize,
    pub y: usize,
    pub z: Option<usize>,
}

impl Shape {
    pub fn of(table: &Table<'_>) -> Option<Self> {
        let titles: Vec<_> = table.titles.iter().map(|title| Title::parse(title)).collect();
        let find = |label: &str, axis| {
            titles.iter().position(|title| {
                title
                    .as_ref()
                    .is_some_and(|title| title.axis == axis && title.label.eq_ignore_ascii_case(label))
            })
        };
        let columns = |label: &str| {
            Some(Wide {
                label: label.to_owned(),
                x: find(label, 'x')?,
                y: find(label, 'y')?,
                z: find(label, 'z'),
            })
        };
        let (shirt, ball) = (table.column(SHIRT), columns("ball"));
        let player = table.column(PLAYER).or(shirt).or(table.column(&["id"]));
        if let Some((player, Wide { x, y, z, .. })) = player.zip(columns("").or_else(|| columns("player"))) {
            return Some(Self::Long(Long {
                team: table.column(TEAM),
                player,
                name: table.column(&["player_name", "name"]),
                shirt,
                position: table.column(&["position", "role", "position_name"]),
                kind: table.column(&["type", "object_type", "kind"]),
                x,
                y,
                z,
                ball: ball.as_ref().map(|ball| [ball.x, ball.y]),
                ball_z: ball.and_then(|ball| ball.z),
            }));
        }
        let labels = titles.iter().flatten().filter(|title| title.axis == 'x' && !title.label.is_empty());
        let wide: Vec<_> = labels.filter_map(|title| columns(&title.label)).collect();
        // A table of events has pairs too: start and end.
        (wide.len() > 2 || (wide.len() == 2 && ball.is_some())).then_some(Self::Wide(wide))
    }

    /// The fewest cells in a row that is whole.
    pub fn width(&self) -> usize {
        1 + match self {
            Self::Long(long) => long.x.max(long.y).max(long.player),
            Self::Wide(wide) => wide.iter().map(|columns| columns.x.max(columns.y)).max().unwrap_or(0),
        }
    }

    /// The unit in a title such as `x (cm)`.
    pub fn stated_unit(&self, table: &Table<'_>) -> Option<Unit> {
        let column = match self {
            Self::Long(long) => long.x,
            Self::Wide(wide) => wide[0].x,
        };
        Title::parse(&table.titles[column])?.unit
    }
}

struct Title {
    label: String,
    axis: char,
    unit: Option<Unit>,
}

impl Title {
    fn parse(title: &str) -> Option<Self> {
        let is_gap = |c: char| !c.is_alphanumeric();
        let (mut rest, mut axis, mut unit) = (title.trim_matches(is_gap), None, None);
        // The axis is the last word or else the first, once units and fillers are peeled off.
        let as_axis = |word: &str| {
            let word = word.to_ascii_lowercase();
            let bare = FILLERS.iter().find_map(|filler| {
                word.strip_suffix(filler).or(word.strip_prefix(filler)).filter(|bare| bare.len() == 1)
            });
            "xyz".chars().find(|axis| bare.unwrap_or(&word).chars().eq([*axis]))
        };
        let is_filler = |word: &str| FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word));
        while !rest.is_empty() {
            let (before, last) = rest.rsplit_once(is_gap).unwrap_or(("", rest));
            if axis.is_none() && as_axis(last).is_some() {
                axis = as_axis(last);
            } else if axis.is_none() && Unit::from_name(last).is_some() {
                unit = Unit::from_name(last);
            } else if !is_filler(last) {
                break;
            }
            rest = before.trim_matches(is_gap);
        }
        if axis.is_none() {
            let (first, after) = rest.split_once(is_gap)?;
            (axis, rest) = (as_axis(first), after.trim_matches(is_gap));
        }
        Some(Self { label: rest.to_owned(), axis: axis?, unit })
    }
}
