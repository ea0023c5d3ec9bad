//! The Common Data Format: JSON lines in centred metres, for tracking and for skeletons, and metadata as JSON.

use glam::Vec2;
use serde::Deserialize;
use touchline_model::{Side, Skeleton};

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::tree::Node;
use crate::recording::{Frame, JointName, Joints, Placed, Recording, millis};
use crate::value;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    frame_id: Number,
    timestamp: Text,
    period: Text,
    ball_status: Number,
    ball_poss_team_id: Text,
    ball: Option<Object>,
    teams: Teams,
    referees: Option<Vec<Object>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Teams {
    home: Team,
    away: Team,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Team {
    id: Text,
    name: Text,
    players: Option<Vec<Object>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    id: Text,
    x: Number,
    y: Number,
    z: Number,
    is_visible: Number,
    landmarks: Option<Vec<Mark>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Mark {
    name: Option<JointName>,
    x: Number,
    y: Number,
    z: Number,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let skeletons = delivery.get(Role::Skeletons);
    if skeletons.is_none() {
        delivery.need(Role::Tracking)?;
    }
    let metadata =
        delivery.want(Role::Metadata, "shirts and the pitch size are unknown", &mut recording.warnings);
    let tree = metadata.map(|metadata| metadata.tree()).transpose()?.unwrap_or_default();
    describe_match(&tree, recording);
    // Converters write timestamps that start again each half, so frame numbers are better where the rate is known.
    let skeleton_rate =
        ["meta.landmarks.fps", "meta.limb.fps"].into_iter().find_map(|path| tree.number(path));
    let stated_rate =
        delivery.get(Role::Tracking).map_or(skeleton_rate, |_| None).or(tree.number("meta.tracking.fps"));
    let rate = recording.options.rate.or(stated_rate);
    let rate = rate.map(|rate| recording.count_frames_at(Some(rate))).transpose()?;
    // Skeletons at another rate go to the nearest frame of the tracking.
    let skeletons_a_frame =
        skeleton_rate.zip(stated_rate).map(|(own, rate)| own / rate).filter(|ratio| ratio.is_normal());
    let files = [(delivery.get(Role::Tracking), 1.0), (skeletons, skeletons_a_frame.unwrap_or(1.0))];
    for (input, ids_a_frame) in files.into_iter().filter_map(|(input, ids)| Some((input?, ids))) {
        let mut outside = 0;
        input.each_record(None, recording, |recording, record: Record| {
            outside += u64::from(record.period.0.is_empty());
            if record.period.0.is_empty() {
                Ok(())
            } else {
                read_record(record, rate, ids_a_frame, recording)
            }
        })?;
        input.report_outside_periods(outside, recording);
    }
    for (period, (first, _)) in recording.frames.spans() {
        let mut stated = tree
            .at("match")
            .all("periods")
            .filter(|own| value::period_named(own.text("period")) == Some(period.into()));
        let start = stated.next().and_then(|own| Some(millis(own.number("start_frame_id")? / rate?)));
        recording.period_starts.insert(period, start.unwrap_or(first));
    }
    Ok(())
}

fn describe_match(tree: &Node, recording: &mut Recording) {
    recording.match_id = tree.text("match.id").to_owned();
    recording.kick_off = value::date_time(tree.text("match.kickoff_time"));
    recording.venue = tree.text("stadium.name").to_owned();
    recording.competition = tree.text("competition.name").to_owned();
    recording.set_pitch(tree.point("stadium.pitch_length", "stadium.pitch_width"));
    recording.state_score(tree.number("match.result.final.home"), tree.number("match.result.final.away"));
    for (side, team) in Side::BOTH.into_iter().zip([tree.at("teams.home"), tree.at("teams.away")]) {
        recording.team(side).call(team.text("name"), "");
        for player in team.all("players") {
            let (name, position) = (
                player.full_name("first_name", "last_name"),
                player.first_text(&["position", "position_group"]),
            );
            recording.roster.list(
                Some(side),
                player.text("id"),
                player.shirt("jersey_number"),
                &name,
                position,
            );
        }
    }
}

fn read_record(
    record: Record,
    rate: Option<f64>,
    ids_a_frame: f64,
    recording: &mut Recording,
) -> Result<(), Damage> {
    let period =
        value::period_named(&record.period.0).ok_or_else(|| value::not_a("period", &record.period.0))?;
    let seconds = match rate {
        Some(rate) => (record.frame_id.required("frame_id")? / ids_a_frame).round() / rate,
        None => {
            value::any_time(&record.timestamp.0).ok_or_else(|| value::not_a("time", &record.timestamp.0))?
        }
    };
    let mut frame = Frame::new(value::period(period)?, millis(seconds));
    let (home, away) = (&record.teams.home, &record.teams.away);
    for (side, people) in
        [(Some(Side::Home), &home.players), (Some(Side::Away), &away.players), (None, &record.referees)]
    {
        for (place, person) in (0..).zip(people.iter().flatten()) {
            let pos = value::pair(person.x.0, person.y.0);
            let skeleton = person.landmarks.as_deref().and_then(|marks| skeleton(marks, recording));
            if pos.is_none() && skeleton.is_none() {
                continue;
            }
            let who = match person.id.0.as_str() {
                "" => recording.roster.stand_in(side, place, frame.t),
                id => recording
                    .roster
                    .find(id)
                    .unwrap_or_else(|| recording.roster.list(side, id, shirt_in(id), "", "")),
            };
            let estimated = person.is_visible.truth() == Some(false);
            frame.people.extend(pos.map(|pos| Placed { who, pos, estimated }));
            frame.pose(who, skeleton);
        }
    }
    for (side, team) in Side::BOTH.into_iter().zip([home, away]) {
        if recording.team(side).name != team.name.0 {
            recording.team(side).call(&team.name.0, "");
        }
    }
    let owner = &record.ball_poss_team_id.0;
    let side =
        Side::BOTH.into_iter().zip([home, away]).find(|(_, team)| !owner.is_empty() && team.id.0 == *owner);
    frame.possession = side.map(|(side, _)| side).or_else(|| recording.possession(owner));
    frame.live = record.ball_status.truth();
    if let Some(ball) = record.ball {
        frame.place_ball(value::pair(ball.x.0, ball.y.0), ball.z.0);
    }
    recording.frames.push(&frame);
    Ok(())
}

fn skeleton(marks: &[Mark], recording: &mut Recording) -> Option<(Vec2, Skeleton)> {
    let mut joints = Joints::default();
    for mark in marks {
        joints.add(mark.name.unwrap_or(JointName::Unused), [mark.x.0, mark.y.0, mark.z.0]);
    }
    let skeleton = joints.skeleton();
    if skeleton.is_none() && marks.iter().any(|mark| mark.x.0.is_some()) {
        let detail = || "each needs both hips, named like hip_left or lHip".to_owned();
        recording.warnings.add("left out skeletons that could not be placed", None, detail);
    }
    skeleton
}

/// The shirt in an id such as `home_7`.
fn shirt_in(id: &str) -> Option<u16> {
    let (side, number) = id.split_once('_')?;
    value::side(side).and(value::shirt(value::number(number)))
}
