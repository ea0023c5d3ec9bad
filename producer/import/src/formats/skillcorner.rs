//! SkillCorner, made from television: version 2 (one JSON list) and version 3 (JSON lines), in centred metres.
//! Its body pose is version 3 at 25 Hz, with joints.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use touchline_model::{Color, Side};

use super::stints::{self, Stint};
use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::tree::Node;
use crate::recording::{Frame, JointName, Joints, Placed, Recording, Who, clock_at_start, millis};
use crate::value;

const RATE: f64 = 10.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    period: Number,
    time: Text,
    timestamp: Text,
    possession: Option<Object>,
    /// Version 2: everything on camera.
    data: Option<Vec<Object>>,
    player_data: Option<Vec<Object>>,
    ball_data: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    x: Number,
    y: Number,
    z: Number,
    player_id: Number,
    trackable_object: Number,
    track_id: Number,
    #[serde(alias = "group")]
    group_name: Text,
    #[serde(alias = "is_visible")]
    is_detected: Number,
    joints: Option<FxHashMap<String, Option<Joint>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Joint {
    xyz: Option<[Number; 3]>,
}

/// The two ways in which frames name people.
#[derive(Default)]
struct Names {
    by_player_id: FxHashMap<i64, Who>,
    by_trackable_object: FxHashMap<i64, Who>,
    ball: Option<f64>,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.get(Role::Skeletons).map_or_else(|| delivery.need(Role::Tracking), Ok)?;
    let metadata = delivery.need(Role::Metadata)?;
    if let Some(spare) = delivery.get(Role::Skeletons).and(delivery.get(Role::Tracking)) {
        let kind = format!("read {}, which has the positions as well as the joints", tracking.name);
        recording.warnings.advise(&kind, None, || format!("{} was skipped", spare.name));
    }
    let tree = metadata.tree()?;
    let names = describe_match(&tree, recording);
    let mut outside = 0;
    tracking.each_record(None, recording, |recording, record: Record| {
        outside += u64::from(record.period.0.is_none());
        read_record(record, &names, recording)
    })?;
    tracking.report_outside_periods(outside, recording);
    // The clock is the match clock, unless it is seen to start each period afresh.
    for (period, (first, _)) in recording.frames.spans() {
        let start = clock_at_start(period);
        recording.period_starts.insert(period, if first > start - 60_000 { start } else { 0 });
    }
    substitutions(&tree, recording);
    Ok(())
}

fn describe_match(tree: &Node, recording: &mut Recording) -> Names {
    recording.match_id = tree.text("id").to_owned();
    recording.kick_off = value::date_time(tree.text("date_time"));
    recording.venue = tree.text("stadium.name").to_owned();
    recording.competition = tree.text("competition_edition.competition.name").to_owned();
    recording.set_pitch(tree.point("pitch_length", "pitch_width"));
    recording.state_score(tree.number("home_team_score"), tree.number("away_team_score"));
    let lengths =
        tree.all("match_periods").map(|own| Some(own.number("end_frame")? - own.number("start_frame")?));
    recording.stated_play_ms =
        lengths.sum::<Option<f64>>().filter(|&frames| frames > 0.0).map(|frames| millis(frames / RATE));
    let mut names = Names { ball: tree.number("ball.trackable_object"), ..Names::default() };
    let mut note = |person: &Node, who| {
        names
            .by_trackable_object
            .extend(person.number("trackable_object").map(|object| (object as i64, who)));
    };
    let mut by_player_id = FxHashMap::default();
    for (side, key) in Side::BOTH.into_iter().zip(["home_team", "away_team"]) {
        let (team, kit) = (tree.at(key), tree.at(&format!("{key}_kit")));
        let short_name = Some(team.text("acronym")).filter(|acronym| (1..=4).contains(&acronym.len()));
        recording.team(side).call(team.text("name"), short_name.unwrap_or(team.text("short_name")));
        recording.team(side).dress(
            Color::parse(kit.text("jersey_color")),
            None,
            Color::parse(kit.text("number_color")),
        );
        for player in tree.all("players").filter(|player| player.text("team_id") == team.text("id")) {
            let (name, position) =
                (player.full_name("first_name", "last_name"), player.text("player_role.acronym"));
            let who =
                recording.roster.list(Some(side), player.text("id"), player.shirt("number"), &name, position);
            by_player_id.extend(player.number("id").map(|id| (id as i64, who)));
            note(player, who);
            for (key, credited) in [("goal", side), ("own_goal", side.opponent())] {
                let count = player.number(key).unwrap_or(0.0).min(20.0) as usize;
                recording.stated_scorers.extend(std::iter::repeat_n((who, credited), count));
            }
        }
    }
    for (number, referee) in (1..).zip(tree.all("referees")) {
        note(referee, recording.roster.by_shirt(None, number));
    }
    Names { by_player_id, ..names }
}

fn read_record(record: Record, names: &Names, recording: &mut Recording) -> Result<(), Damage> {
    let clock = if record.time.0.is_empty() { &record.timestamp.0 } else { &record.time.0 };
    let Some(period) = record.period.0.filter(|_| !clock.is_empty()) else { return Ok(()) };
    let t = millis(value::seconds(clock).ok_or_else(|| value::not_a("time", clock))?);
    let mut frame = Frame::new(value::period(period)?, t);
    if let Some(ball) = &record.ball_data {
        frame.place_ball(value::pair(ball.x.0, ball.y.0), ball.z.0);
    }
    for (place, object) in (1..).zip(record.data.iter().chain(&record.player_data).flatten()) {
        let Some(pos) = value::pair(object.x.0, object.y.0) else { continue };
        let group = &object.group_name.0;
        if value::is_any(group, &["ball", "balls"])
            || (names.ball.is_some() && object.trackable_object.0 == names.ball)
        {
            frame.place_ball(Some(pos), object.z.0);
            continue;
        }
        let (side, track) = (value::side(group), object.track_id.0.map_or(-place, |track| track as i64));
        // Two tracks are sometimes given one identity. The second is somebody, so he stays, unnamed.
        let who = match names.of(object) {
            Some(who) if frame.people.iter().all(|placed| placed.who != who) => who,
            Some(who) => recording.roster.stand_in(recording.roster[who].side, track, t),
            None if side.is_some() || value::is_any(group, &["referee"]) => {
                recording.roster.stand_in(side, track, t)
            }
            None => {
                let id = object
                    .player_id
                    .0
                    .or(object.trackable_object.0)
                    .map_or(group.clone(), |id| id.to_string());
                if !id.is_empty() {
                    let detail = || format!("{id}, for one; check that both files are of one match");
                    recording.warnings.add(
                        "left out people whom the match metadata does not list",
                        None,
                        detail,
                    );
                }
                continue;
            }
        };
        frame.people.push(Placed { who, pos, estimated: object.is_detected.truth() == Some(false) });
        if let Some(named) = &object.joints {
            let mut joints = Joints::default();
            for (name, point) in named.iter().filter_map(|(name, joint)| Some((name, joint.as_ref()?.xyz?))) {
                joints.add(JointName::of(name), point.map(|axis| axis.0));
            }
            frame.pose(who, joints.skeleton());
        }
    }
    if let Some(possession) = &record.possession {
        (frame.possession, frame.carrier) =
            (recording.possession(&possession.group_name.0), names.of(possession));
    }
    recording.frames.push(&frame);
    Ok(())
}

impl Names {
    fn of(&self, object: &Object) -> Option<Who> {
        let by_id = object.player_id.0.and_then(|id| self.by_player_id.get(&(id as i64)));
        by_id.or_else(|| self.by_trackable_object.get(&(object.trackable_object.0? as i64))).copied()
    }
}

fn substitutions(tree: &Node, recording: &mut Recording) {
    let stint = |player: &Node| {
        let [on, off] = ["start_time", "end_time"]
            .map(|key| value::seconds(player.text(key)).map(millis).filter(|&t| t > 0));
        Some(Stint { who: recording.roster.find(player.text("id"))?, on, off })
    };
    let stints: Vec<_> = tree.all("players").filter_map(stint).collect();
    for (clock, kind) in stints::substitutions(&stints, recording) {
        if let Some((&period, &start)) =
            recording.period_starts.iter().rfind(|&(&period, _)| clock_at_start(period) <= clock)
        {
            recording.happen(period, start + clock - clock_at_start(period), kind);
        }
    }
}
