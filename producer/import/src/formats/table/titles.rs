//! The titles that tools give to each kind of column.

use crate::{Column, TimeUnit, Unit};

/// Words that may come with an axis in a title: `pos_x`, `X position`, `x in m`.
const FILLERS: [&str; 8] = ["pos", "position", "loc", "location", "coord", "coordinate", "coordinates", "in"];
/// Words that mark a position as on the pitch, and not in the picture.
const PITCH_WORDS: &[&str] = &[
    "pitch",
    "field",
    "world",
    "real",
    "ground",
    "court",
    "map",
    "minimap",
    "transformed",
    "projected",
    "homography",
];
const PIXEL_WORDS: &[&str] = &["px", "pixel", "pixels", "img", "image", "bbox", "box", "screen"];
pub const TRACK_IDS: &[&str] = &["track_id", "tracker_id", "trackid", "tracking_id", "track"];
/// A player's id, where there is neither a better one nor a shirt number.
pub const LAST_RESORT_IDS: &[&str] = &["mapped_id", "sensor_id", "tag_id", "tag", "device_id", "id"];

/// The titles of `role` as [`Table::names`](crate::input::table::Table::names) has them, the best first.
#[rustfmt::skip]
pub fn usual(role: Column) -> &'static [&'static str] {
    match role {
        Column::Time => &[
            "time_ms", "t_ms", "timestamp_ms", "ts_in_ms", "ms", "millis", "milliseconds", "time_us", "time_ns",
            "time_s", "t_s", "timestamp_s", "seconds", "sec", "secs", "time_sec", "time_seconds", "time_min",
            "time", "timestamp", "t", "ts", "game_clock", "gameclock", "clock", "match_time", "game_time", "datetime",
            "date_time", "utc_time", "elapsed_time_s", "elapsed_time", "elapsed", "cumulative_time",
        ],
        Column::Frame => &[
            "frame", "frame_id", "frameid", "frame_number", "frame_no", "frame_idx", "frame_num", "frame_index",
            "frame_count", "cycle",
        ],
        Column::Period => &["period", "period_id", "periodid", "half", "period_number", "game_section"],
        Column::Team => &[
            "team", "side", "team_name", "team_id", "teamid", "home_away", "club", "squad", "group", "group_name",
            "group_id", "team_label",
        ],
        Column::Player => &[
            "player_id", "playerid", "player", "object_id", "object", "person_id", "athlete_id", "column_id",
            "track_id", "tracker_id", "trackid", "tracking_id", "track", "entity", "player_name", "name",
        ],
        Column::Name => &["player_name", "name", "full_name", "player_display_name", "athlete_name", "athlete"],
        Column::Number => &[
            "number", "shirt", "jersey", "shirt_number", "jersey_number", "jersey_no", "shirt_no", "player_number",
            "player_num", "shirt_num", "unum", "no", "num",
        ],
        Column::Position => &["position", "role", "position_name"],
        Column::Class => &["class_name", "class", "type", "object_type", "kind", "category", "label", "class_id", "cls"],
        Column::Latitude => &["latitude", "lat", "latitude_deg", "gps_latitude"],
        Column::Longitude => &["longitude", "lon", "lng", "long", "longitude_deg", "gps_longitude"],
        Column::Live => &["ball_state", "ball_status", "live", "in_play"],
        Column::Possession => &["ball_owning_team_id", "possession", "team_possession", "ball_possession"],
        Column::Estimated => &["estimated", "is_estimated", "extrapolated"],
        Column::X | Column::Y | Column::Z | Column::BallX | Column::BallY | Column::BallZ => &[],
    }
}

/// The unit in a name such as `ts_in_ms`.
pub fn time_unit(name: &str) -> Option<TimeUnit> {
    match name.rsplit('_').next()? {
        "sec" | "secs" | "seconds" => Some(TimeUnit::Seconds),
        "millis" | "milliseconds" => Some(TimeUnit::Milliseconds),
        last => TimeUnit::from_name(last),
    }
}

/// The title of a coordinate: `home_7_x`, `X (cm)`, `pitch_x_meter`, `ballX`.
pub struct AxisTitle {
    /// The title without its axis and unit, in the table's own letter case.
    pub label: String,
    pub axis: char,
    pub unit: Option<Unit>,
    pub is_in_pixels: bool,
}

impl AxisTitle {
    pub fn parse(title: &str) -> Option<Self> {
        let is_gap = |c: char| !c.is_alphanumeric();
        let is_one_of = |word: &str, words: &[&str]| crate::value::is_any(word, words);
        let (mut rest, mut axis, mut unit) = (title.trim_matches(is_gap), None, None);
        // The axis is the last word or else the first, once units and fillers are peeled off.
        while !rest.is_empty() {
            let (before, last) = rest.rsplit_once(is_gap).unwrap_or(("", rest));
            if axis.is_none() && as_axis(last).is_some() {
                axis = as_axis(last);
            } else if axis.is_none() && as_unit(last).is_some() {
                unit = as_unit(last);
            } else if !is_one_of(last, &FILLERS) {
                break;
            }
            rest = before.trim_matches(is_gap);
        }
        if axis.is_none() {
            let (word, label) = match (rest.split_once(is_gap), rest.strip_suffix(['X', 'Y', 'Z'])) {
                (Some((first, after)), _) if as_axis(first).is_some() => (first, after.trim_matches(is_gap)),
                (_, Some(label)) if label.ends_with(char::is_lowercase) => (&rest[label.len()..], label),
                _ => return None,
            };
            (axis, rest) = (as_axis(word), label);
        }
        let is_in_pixels = rest.split(is_gap).any(|word| is_one_of(word, PIXEL_WORDS));
        Some(Self { label: rest.to_owned(), axis: axis?, unit, is_in_pixels })
    }

    /// How sure it is that this is where a row's own player is on the pitch. A bare `x` is often in pixels.
    pub fn rank(&self) -> Option<u8> {
        let words = self.label.split(|c: char| !c.is_alphanumeric());
        let is_own = |word: &str| crate::value::is_any(word, &["", "player"]);
        let is_on_pitch = |word: &str| crate::value::is_any(word, PITCH_WORDS);
        let rank = if words.clone().any(is_on_pitch) || self.unit.is_some() {
            2
        } else {
            u8::from(self.label.is_empty())
        };
        words.clone().all(|word| is_own(word) || is_on_pitch(word)).then_some(rank)
    }
}

fn as_axis(word: &str) -> Option<char> {
    let word = word.to_ascii_lowercase();
    let bare = FILLERS.iter().find_map(|filler| {
        word.strip_suffix(filler).or(word.strip_prefix(filler)).filter(|bare| bare.len() == 1)
    });
    "xyz".chars().find(|axis| bare.unwrap_or(&word).chars().eq([*axis]))
}

fn as_unit(word: &str) -> Option<Unit> {
    match word.to_ascii_lowercase().trim_end_matches('s') {
        "meter" | "metre" => Some(Unit::Metres),
        "feet" => Some(Unit::Feet),
        "yard" => Some(Unit::Yards),
        "pct" => Some(Unit::Percent),
        _ => Unit::from_name(word),
    }
}
