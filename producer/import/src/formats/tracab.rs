//! Tracab: `.dat` lines or JSON, in centimetres from the centre, with either layout of metadata.

use glam::Vec2;
use serde::Deserialize;
use touchline_model::{Millis, Side};

use super::frame_ranges::FrameRanges;
use super::stints::{self, Stint};
use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::json::{Number, Text};
use crate::input::tree::Node;
use crate::recording::{Axes, Frame, Recording, SHOOTOUT};
use crate::value;
use crate::{Origin, Unit};

const TEAMS: [&str; 2] = ["HomeTeam", "AwayTeam"];
/// Where the system parks what it is not tracking.
const PARKED: Vec2 = Vec2::new(5550.0, 4400.0);
/// Half-time lasts fifteen minutes, and few injuries last eight.
const MIN_BREAK_MS: Millis = 8 * 60_000;

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.need(Role::Tracking)?;
    if recording.options.rate.is_some() && delivery.get(Role::Metadata).is_none() {
        return read_alone(tracking, recording);
    }
    let metadata = delivery.need(Role::Metadata)?;
    let tree = metadata.tree()?;
    let root = describe_match(&tree, recording);
    recording.set_pitch(pitch(root));
    let rate = root.find("match").number("iFrameRateFps").or(root.number("FrameRate"));
    let mut ranges = FrameRanges::new(periods(root), rate, metadata, recording)?;
    read_frames(tracking, &mut ranges, recording, |frame, recording| recording.frames.push(&frame))?;
    substitutions(root, &ranges, recording);
    ranges.finish(tracking, recording)
}

/// With no metadata, a period starts when the ball comes alive after a long break.
fn read_alone(tracking: &Input, recording: &mut Recording) -> Result<()> {
    let detail = || "names are unknown, and the periods are told by the breaks in play".into();
    recording.warnings.add("missing the Tracab metadata file", None, detail);
    recording.set_pitch(None);
    let mut ranges = FrameRanges::unknown(recording.count_frames_at(None)?);
    let (mut period, mut last_live) = (1, None);
    read_frames(tracking, &mut ranges, recording, |mut frame, recording| {
        if frame.live == Some(true) {
            let is_after_break = last_live.replace(frame.t).is_some_and(|last| frame.t - last > MIN_BREAK_MS);
            period = (period + u8::from(is_after_break)).min(SHOOTOUT - 1);
            recording.period_starts.entry(period).or_insert(frame.t);
        }
        frame.period = period;
        recording.frames.push(&frame);
    })
}

fn read_frames(
    tracking: &Input,
    ranges: &mut FrameRanges,
    recording: &mut Recording,
    mut keep: impl FnMut(Frame, &mut Recording),
) -> Result<()> {
    recording.axes = Axes::new(Unit::Centimetres, Origin::Centre, recording.pitch);
    let mut keep =
        |frame: Option<Frame>, recording: &mut Recording| frame.map_or((), |frame| keep(frame, recording));
    if tracking.head.contains("\"Frame") {
        tracking.each_record(Some("FrameData"), recording, |recording, record| {
            read_record(record, ranges, recording).map(|frame| keep(frame, recording))
        })
    } else {
        tracking.each_line(recording, |recording, _, line| {
            read_line(line, ranges, recording).map(|frame| keep(frame, recording))
        })
    }
}

/// JSON lists a team's players directly; XML wraps them.
fn players(team: &Node) -> impl Iterator<Item = &Node> {
    let listed = team.all("Players").flat_map(|players| std::iter::once(players).chain(players.elements()));
    listed.filter(|player| player.at("JerseyNo").exists())
}

fn substitutions(root: &Node, ranges: &FrameRanges, recording: &mut Recording) {
    let kick_off = recording.period_starts.values().next().copied().unwrap_or(0);
    let stint = |player: &Node| {
        let [on, off] = ["StartFrameCount", "EndFrameCount"]
            .map(|key| player.number(key).map(|frame| ranges.time(frame)).filter(|&t| t > kick_off));
        Some(Stint { who: recording.roster.find(player.text("PlayerId"))?, on, off })
    };
    let stints: Vec<_> = TEAMS.iter().flat_map(|team| players(root.find(team))).filter_map(stint).collect();
    for (t, kind) in stints::substitutions(&stints, recording) {
        if let Some((period, t)) = ranges.next_in_play(t) {
            recording.happen(period, t, kind);
        }
    }
}

/// Reads the teams and the occasion, and returns the document's root.
pub fn describe_match<'a>(tree: &'a Node, recording: &mut Recording) -> &'a Node {
    let root =
        if tree.at("Phase1StartFrame").exists() { tree } else { tree.elements().next().unwrap_or(tree) };
    recording.match_id = root.first_text(&["match.iId", "GameID"]).to_owned();
    recording.kick_off = value::date_time(root.first_text(&["match.dtDate", "Kickoff"]));
    for (side, tag) in Side::BOTH.into_iter().zip(TEAMS) {
        let team = root.find(tag);
        recording.team(side).call(team.text("LongName"), team.text("ShortName"));
        for player in players(team) {
            let position = match player.text("StartingPosition") {
                "S" => "SUB",
                position => position,
            };
            let name = player.full_name("FirstName", "LastName");
            recording.roster.list(
                Some(side),
                player.text("PlayerId"),
                player.shirt("JerseyNo"),
                &name,
                position,
            );
        }
    }
    root
}

pub fn pitch(root: &Node) -> Option<Vec2> {
    let metres = root.find("match").point("fPitchXSizeMeters", "fPitchYSizeMeters");
    metres.or_else(|| Some(root.point("PitchLongSide", "PitchShortSide")? / 100.0))
}

fn periods(root: &Node) -> Vec<(f64, Option<f64>, Option<f64>)> {
    let elements = root.find_all("period").into_iter().filter_map(|period| {
        Some((period.number("iId")?, period.number("iStartFrame"), period.number("iEndFrame")))
    });
    let phases = (1..=5).map(|phase| {
        let bound = |which| root.number(&format!("Phase{phase}{which}Frame"));
        (f64::from(phase), bound("Start"), bound("End"))
    });
    elements.chain(phases).collect()
}

fn read_line(
    line: &str,
    ranges: &mut FrameRanges,
    recording: &mut Recording,
) -> Result<Option<Frame>, Damage> {
    let mut sections = line.split(':');
    let (Some(number), Some(targets), Some(ball)) = (sections.next(), sections.next(), sections.next())
    else {
        return Err("it is not frame:targets:ball".into());
    };
    let Some(mut frame) = ranges.frame(value::whole(number)?) else { return Ok(None) };
    for target in value::split(targets, b';').filter(|target| !target.trim_ascii().is_empty()) {
        let [team, track, shirt, x, y] = value::fields(target)?;
        let target =
            Target { team: value::whole(team)?, track: value::whole(track)?, shirt: value::optional(shirt)? };
        target.place(value::point(x, y)?, &mut frame, recording);
    }
    let ball = ball.split(';').next().unwrap_or_default();
    if !ball.trim().is_empty() {
        let [x, y, z, _speed, owner, state] = value::fields(ball)?;
        frame.place_ball(value::point(x, y)?.filter(|&pos| pos != PARKED), value::optional(z)?);
        frame.possession = recording.possession(owner);
        frame.live = value::status(state)?;
    }
    Ok(Some(frame))
}

struct Target {
    team: i64,
    track: i64,
    shirt: Option<f64>,
}

impl Target {
    #[inline]
    fn place(&self, pos: Option<Vec2>, frame: &mut Frame, recording: &mut Recording) {
        let side = match self.team {
            1 => Some(Side::Home),
            0 => Some(Side::Away),
            3 => None,
            _ => return,
        };
        let Some(pos) = pos.filter(|&pos| pos != PARKED) else { return };
        let who = match value::shirt(self.shirt) {
            Some(shirt) => recording.roster.by_shirt(side, shirt),
            None => recording.roster.stand_in(side, self.track, frame.t),
        };
        frame.place(who, pos);
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Record {
    frame_count: Number,
    player_positions: Option<Vec<Object>>,
    ball_position: Option<Vec<Object>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Object {
    team: Number,
    jersey_number: Number,
    x: Number,
    y: Number,
    z: Number,
    ball_owning_team: Text,
    ball_status: Text,
}

fn read_record(
    record: Record,
    ranges: &mut FrameRanges,
    recording: &mut Recording,
) -> Result<Option<Frame>, Damage> {
    let Some(mut frame) = ranges.frame(record.frame_count.required("FrameCount")? as i64) else {
        return Ok(None);
    };
    for (track, object) in (0..).zip(record.player_positions.iter().flatten()) {
        let target =
            Target { team: object.team.required("Team")? as i64, track, shirt: object.jersey_number.0 };
        target.place(value::pair(object.x.0, object.y.0), &mut frame, recording);
    }
    if let Some(ball) = record.ball_position.iter().flatten().next() {
        frame.place_ball(value::pair(ball.x.0, ball.y.0).filter(|&pos| pos != PARKED), ball.z.0);
        (frame.possession, frame.live) =
            (recording.possession(&ball.ball_owning_team.0), value::status(&ball.ball_status.0)?);
    }
    Ok(Some(frame))
}
