//! FIFA's EPTS: an XML file that describes the teams and the layout of a line, and a text file of those lines.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::Vec2;
use touchline_model::Side;

use super::frame_ranges::FrameRanges;
use super::metrica_events;
use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::tree::Node;
use crate::recording::{Axes, Recording, Who};
use crate::value;
use crate::{Origin, Unit};

const PERIOD_NAMES: [&str; 4] = ["first_half", "second_half", "first_extra_half", "second_extra_half"];
const AXES: [&[&str]; 3] = [&["x"], &["y"], &["z", "z-estimate"]];

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let (tracking, metadata) = (delivery.need(Role::Tracking)?, delivery.need(Role::Metadata)?);
    let tree = metadata.tree()?;
    describe_match(&tree, recording);
    let score = tree.find("Score");
    recording.state_score(score.number("LocalTeamScore"), score.number("VisitingTeamScore"));
    let unit = unit(&tree, metadata, recording)?;
    let mut bearings = Bearings::new(&tree);
    let rate = value::number(tree.find("FrameRate").value());
    let mut ranges = FrameRanges::new(periods(&tree), rate, metadata, recording)?;

    let channels: HashMap<_, _> = (tree.find_all("PlayerChannel").into_iter())
        .filter_map(|channel| {
            Some((channel.text("id"), (recording.roster.find(channel.text("playerId"))?, axis(channel)?)))
        })
        .collect();
    let layouts: Vec<_> = tree
        .find_all("DataFormatSpecification")
        .into_iter()
        .map(|node| Layout::new(node, &channels))
        .collect();
    if layouts.is_empty() {
        return Err(metadata.unusable("it has no DataFormatSpecification to say how a line is laid out"));
    }
    let (mut current, mut values) = (&layouts[0], Values::default());
    tracking.each_line(recording, |recording, _, line| {
        // The frame number says which layout applies, and is in the same place in all of them.
        let mut outcome = current.read(line, &mut values);
        if let Some(number) = values.frame.filter(|number| !current.frames.contains(number)) {
            let layout = layouts.iter().find(|layout| layout.frames.contains(&number));
            let Some(layout) = layout else {
                return ranges
                    .frame(number)
                    .map_or(Ok(()), |_| Err(format!("the metadata has no layout for frame {number}")));
            };
            current = layout;
            outcome = current.read(line, &mut values);
        }
        outcome?;
        let Some(mut frame) = ranges.frame(values.frame.ok_or("it has no frame number")?) else {
            return Ok(());
        };
        for (&who, &[x, y, _]) in current.players.iter().zip(&values.players) {
            if let Some(pos) = value::pair(x, y) {
                frame.place(who, bearings.take(pos));
            }
        }
        let ball = value::pair(values.ball[0], values.ball[1]);
        frame.place_ball(ball.map(|pos| bearings.take(pos)), values.ball[2]);
        frame.live = values.live;
        recording.frames.push(&frame);
        Ok(())
    })?;
    ranges.finish(tracking, recording)?;
    recording.axes = Axes::new(unit, bearings.origin(unit, metadata, recording)?, recording.pitch);
    match delivery.get(Role::Events).zip(recording.frame_rate) {
        Some((events, rate)) => metrica_events::read(events, rate, recording),
        None => Ok(()),
    }
}

/// Metrica has the periods as global parameters, and SciSports as sessions.
fn periods(tree: &Node) -> Vec<(f64, Option<f64>, Option<f64>)> {
    let number = |owner: &Node, name: &str| value::number(parameter(owner, name));
    let named = (1..).zip(PERIOD_NAMES).map(|(period, name)| {
        let bound = |end| number(tree.find("GlobalConfig"), &format!("{name}_{end}"));
        (f64::from(period), bound("start"), bound("end"))
    });
    let is_period = |session: &&Node| value::is_any(session.text("SessionType"), &["period"]);
    let sessions =
        (1..).zip(tree.find_all("Session").into_iter().filter(is_period)).map(|(place, session)| {
            let period = number(session, "Label").unwrap_or(f64::from(place));
            (period, number(session, "Start Frame"), number(session, "End Frame"))
        });
    named.chain(sessions).collect()
}

fn describe_match(tree: &Node, recording: &mut Recording) {
    let session = tree.find("Session");
    recording.kick_off = value::date_time(session.text("Start"));
    recording.competition = session.find("Competition").value().to_owned();
    recording.venue = match session.find("Stadium").value() {
        "" => session.text("Location"),
        stadium => stadium,
    }
    .to_owned();
    let size = tree.find("FieldSize");
    // Metrica's Width is the length; other vendors' is the width.
    let size = size.point("Width", "Height").or(size.point("Length", "Width"));
    recording.set_pitch(size.map(|size| Vec2::new(size.max_element(), size.min_element())));
    let mut teams = tree.find_all("Team");
    teams.sort_by_key(|team| {
        let is_local = team.text("id") == tree.find("Score").text("idLocalTeam");
        !is_local && value::side(parameter(team, "Side")) != Some(Side::Home)
    });
    for (side, team) in Side::BOTH.into_iter().zip(teams) {
        recording.team(side).call(team.text("Name"), "");
        for player in
            tree.find_all("Player").into_iter().filter(|player| player.text("teamId") == team.text("id"))
        {
            let is_keeper = value::is_any(parameter(player, "PlayerType"), &["goalkeeper"]);
            let position = if is_keeper { "GK" } else { parameter(player, "position_type") };
            recording.roster.list(
                Some(side),
                player.text("id"),
                player.shirt("ShirtNumber"),
                player.text("Name"),
                position,
            );
        }
    }
}

fn parameter<'a>(owner: &'a Node, name: &str) -> &'a str {
    let found = owner
        .find_all("ProviderParameter")
        .into_iter()
        .find(|parameter| parameter.text("Name").eq_ignore_ascii_case(name));
    found.map_or("", |parameter| parameter.text("Value"))
}

fn axis(channel: &Node) -> Option<usize> {
    AXES.iter().position(|names| value::is_any(channel.text("channelId"), names))
}

fn unit(tree: &Node, metadata: &Input, recording: &Recording) -> Result<Unit> {
    let channel =
        tree.find_all("Channel").into_iter().find(|channel| channel.text("id").eq_ignore_ascii_case("x"));
    let stated = channel.map_or("", |channel| channel.text("Unit"));
    let unit = recording.options.unit.or_else(|| match stated.to_lowercase().as_str() {
        "normalized" | "normalised" => Some(Unit::Fraction),
        "meter" | "meters" | "metre" | "metres" => Some(Unit::Metres),
        "centimeters" | "centimetres" => Some(Unit::Centimetres),
        other => Unit::from_name(other),
    });
    unit.ok_or_else(|| {
        metadata.unusable(format!(
            "its unit of position, {}, is unknown; give it with --units",
            value::quoted(stated)
        ))
    })
}

/// What shows where positions are measured from, as the standard does not say.
struct Bearings {
    /// The centre spot, along the pitch and then across it, if the metadata gives it.
    centre: Option<Vec2>,
    /// The file's x runs across the pitch.
    is_sideways: bool,
    positions: u64,
    negative_positions: u64,
}

impl Bearings {
    fn new(tree: &Node) -> Self {
        let [x, y] = ["Pitch Centre X", "Pitch Centre Y"]
            .map(|name| value::number(parameter(tree.find("GlobalConfig"), name)));
        let is_sideways = x.zip(y).is_some_and(|(x, y)| x < y);
        let centre = if is_sideways { value::pair(y, x) } else { value::pair(x, y) };
        Self { centre, is_sideways, positions: 0, negative_positions: 0 }
    }

    /// Notes a position, and returns it with x along the pitch.
    #[inline]
    fn take(&mut self, pos: Vec2) -> Vec2 {
        self.positions += 1;
        self.negative_positions += u64::from(pos.min_element() < 0.0);
        if self.is_sideways { Vec2::new(pos.y, pos.x) } else { pos }
    }

    fn origin(&self, unit: Unit, metadata: &Input, recording: &mut Recording) -> Result<Origin> {
        // Metrica's normalised axes are known to start top-left.
        if let Some(origin) = recording.options.origin.or((unit == Unit::Fraction).then_some(Origin::TopLeft))
        {
            return Ok(origin);
        }
        // Swapping x and y mirrors the pitch, and turning y downwards mirrors it back.
        let corner = if self.is_sideways { Origin::TopLeft } else { Origin::BottomLeft };
        let origin = match self.centre {
            Some(centre) => [Origin::Centre, corner]
                .into_iter()
                .find(|&origin| Axes::new(unit, origin, recording.pitch).point(centre).length() < 1.0),
            // Three quarters of a centred pitch have a negative x or y.
            None => (self.negative_positions * 3 > self.positions).then_some(Origin::Centre),
        };
        let origin = origin.ok_or_else(|| {
            metadata.unusable("EPTS does not say where positions are measured from; give --origin centre, bottom-left or top-left")
        })?;
        let reading = format!("{}: read as --origin {}", metadata.name, origin.name());
        recording.warnings.add(&reading, None, || "if y runs the other way, the match is mirrored".into());
        Ok(origin)
    }
}

/// How the lines of a range of frames are laid out. Each substitution starts a new one.
struct Layout {
    frames: RangeInclusive<i64>,
    root: Register,
    players: Vec<Who>,
}

enum Register {
    Split(u8, Vec<Register>),
    FrameNumber,
    /// A place in `Layout::players`, and an axis.
    Player(usize, usize),
    Ball(usize),
    Live,
    Unused,
}

#[derive(Default)]
struct Values {
    frame: Option<i64>,
    players: Vec<[Option<f64>; 3]>,
    ball: [Option<f64>; 3],
    live: Option<bool>,
}

impl Layout {
    fn new(node: &Node, channels: &HashMap<&str, (Who, usize)>) -> Self {
        let bound = |name, default| node.number(name).map_or(default, |frame| frame as i64);
        let mut layout = Self {
            frames: bound("startFrame", 0)..=bound("endFrame", i64::MAX),
            root: Register::Unused,
            players: Vec::new(),
        };
        let strings = node.find_all("StringRegister");
        let counter = strings
            .iter()
            .find(|string| string.text("name").to_lowercase().contains("frame"))
            .or(strings.first());
        layout.root = layout.register(node, counter.copied(), channels);
        layout
    }

    fn register(
        &mut self,
        node: &Node,
        counter: Option<&Node>,
        channels: &HashMap<&str, (Who, usize)>,
    ) -> Register {
        if node.at("separator").exists() {
            let separator = node.text("separator").bytes().next().filter(u8::is_ascii).unwrap_or(b' ');
            Register::Split(
                separator,
                node.elements().map(|child| self.register(child, counter, channels)).collect(),
            )
        } else if counter.is_some_and(|counter| std::ptr::eq(counter, node)) {
            Register::FrameNumber
        } else if node.is("BallChannelRef") && value::is_any(node.text("channelId"), &["alive"]) {
            Register::Live
        } else if node.is("BallChannelRef") {
            axis(node).map_or(Register::Unused, Register::Ball)
        } else if let Some(&(who, axis)) = channels.get(node.text("playerChannelId")) {
            if !self.players.contains(&who) {
                self.players.push(who);
            }
            Register::Player(self.players.iter().position(|&own| own == who).unwrap_or_default(), axis)
        } else {
            Register::Unused
        }
    }

    fn read(&self, line: &str, values: &mut Values) -> Result<(), Damage> {
        (values.frame, values.ball, values.live) = (None, [None; 3], None);
        values.players.clear();
        values.players.resize(self.players.len(), [None; 3]);
        self.root.read(line, values)
    }
}

impl Register {
    fn read(&self, text: &str, values: &mut Values) -> Result<(), Damage> {
        match *self {
            Self::Player(index, axis) => values.players[index][axis] = value::optional(text)?,
            Self::Ball(axis) => values.ball[axis] = value::optional(text)?,
            Self::FrameNumber => values.frame = Some(value::whole(text)?),
            Self::Live => values.live = value::status(text)?,
            Self::Unused => {}
            Self::Split(..) if text.is_empty() => {}
            Self::Split(separator, ref registers) => {
                let mut pieces = value::split(text, separator);
                let miscounted = || {
                    format!(
                        "{} does not have the {} parts that the metadata describes",
                        value::quoted(text),
                        registers.len()
                    )
                };
                for register in registers {
                    register.read(pieces.next().ok_or_else(miscounted)?, values)?;
                }
                if pieces.any(|extra| !value::is_blank(extra.trim_matches([':', ';', ',']))) {
                    return Err(miscounted());
                }
            }
        }
        Ok(())
    }
}
