//! Hawk-Eye's feeds of the ball, centroids and joints, in centred metres: a message for each frame as it is sent
//! live, or for each minute once it has been scrubbed.

use std::fmt;

use glam::Vec2;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use touchline_model::{Millis, Side, Skeleton};

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, ImportError, Result, SEVERAL_MATCHES};
use crate::input::Input;
use crate::input::json::{Number, Text};
use crate::recording::{Frame, JointName, Joints, Recording, Who, millis};
use crate::value;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    details: Details,
    samples: Samples,
    sequences: Sequences,
    segments: Vec<Segment>,
    time: Times,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    competition: Named,
    r#match: Named,
    venue: Named,
    teams: Vec<Named>,
    players: Vec<Listed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    id: Ids,
    name: Text,
    home: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Ids {
    fifa_id: Text,
    uefa_id: Text,
    he_id: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    id: Ids,
    team_id: Ids,
    jersey_number: Number,
    role: Part,
}

/// Its number means one thing in the roster and another in the samples, so only its name is read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    name: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Samples {
    ball: Vec<Point>,
    people: Vec<Person>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Person {
    person_id: Option<Ids>,
    track_id: Number,
    role: Part,
    centroid: Vec<Point>,
    joints: Vec<Pose>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Point {
    time: Number,
    pos: Option<Vec<Number>>,
    play: Text,
    possession: Option<Box<Possession>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Possession {
    team_id: Option<Ids>,
}

struct Pose {
    time: Number,
    skeleton: Option<(Vec2, Skeleton)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sequences {
    segment: Number,
    #[serde(rename = "match-minute")]
    minute: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Segment {
    segment: Number,
    #[serde(rename = "startTimeUTC")]
    start: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Times {
    #[serde(rename = "startUTC")]
    start: Text,
}

/// What the messages so far have said of the match.
#[derive(Default)]
struct Reader {
    match_ids: Option<Ids>,
    other_match: Option<String>,
    teams: [Ids; 2],
    outside: u64,
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let first = delivery.need(Role::Tracking)?;
    let tree = delivery.get(Role::Metadata).map(Input::tree).transpose()?.unwrap_or_default();
    let stadium = tree.find("stadium");
    recording.set_pitch(
        stadium.point("PitchLength", "PitchWidth").or(stadium.point("pitch.length", "pitch.width")),
    );
    let mut reader = Reader::default();
    for input in delivery.all(Role::Tracking).flat_map(Input::with_series) {
        let read = |recording: &mut Recording, message| reader.message(message, recording);
        match input {
            Ok(input) if input.head.contains("\"live.samples.") => {
                input.each_record(None, recording, read)?
            }
            Ok(input) => input.each_large_record(recording, read)?,
            Err(error) => recording.warnings.add("skipped a file", None, || error.to_string()),
        }
        if let Some(other) = &reader.other_match {
            let own = &recording.match_id;
            return Err(ImportError::Unusable(format!(
                "{SEVERAL_MATCHES}: {own} and {other}; name the files of one"
            )));
        }
    }
    first.report_outside_periods(reader.outside, recording);
    Ok(())
}

impl Reader {
    fn message(&mut self, mut message: Message, recording: &mut Recording) -> Result<(), Damage> {
        let segment = message.sequences.segment.required("sequences.segment")?;
        self.describe_match(std::mem::take(&mut message.details), recording);
        // Segment 0 is the warm-up.
        if segment == 0.0 || self.other_match.is_some() {
            self.outside += 1;
            return Ok(());
        }
        let (period, start) = (value::period(segment)?, message.start(segment, recording));
        let frame_at = |time: Number| {
            Ok::<_, Damage>(Frame { period, t: start + millis(time.required("time")?), ..Frame::default() })
        };
        for ball in &message.samples.ball {
            let mut frame = frame_at(ball.time)?;
            let [x, y, z] = coordinates(ball.pos.as_ref());
            frame.place_ball(value::pair(x, y), z);
            let owner = ball.possession.as_ref().and_then(|possession| possession.team_id.as_ref());
            frame.possession = owner.and_then(|team| self.side(team));
            frame.live = match ball.play.0.as_str() {
                "In" => Some(true),
                "Out" => Some(false),
                word => recording.is_live(word),
            };
            recording.frames.push(&frame);
        }
        for person in &message.samples.people {
            for centroid in &person.centroid {
                let (mut frame, [x, y, _]) = (frame_at(centroid.time)?, coordinates(centroid.pos.as_ref()));
                if let Some((who, pos)) = person.who(frame.t, recording).zip(value::pair(x, y)) {
                    frame.place(who, pos);
                    recording.frames.push(&frame);
                }
            }
            for pose in &person.joints {
                let mut frame = frame_at(pose.time)?;
                if let Some(who) = person.who(frame.t, recording) {
                    frame.pose(who, pose.skeleton);
                    recording.frames.push(&frame);
                }
            }
        }
        Ok(())
    }

    fn describe_match(&mut self, details: Details, recording: &mut Recording) {
        let ids = details.r#match.id;
        match &self.match_ids {
            _ if ids.key().is_empty() => {}
            Some(own) if own.is(&ids) => {}
            Some(_) => return self.other_match = Some(ids.key().to_owned()),
            None => {
                recording.match_id = ids.key().to_owned();
                (recording.venue, recording.competition) = (details.venue.name.0, details.competition.name.0);
                self.match_ids = Some(ids);
            }
        }
        for (place, team) in details.teams.into_iter().enumerate() {
            let side = if team.home.truth().unwrap_or(place == 0) { Side::Home } else { Side::Away };
            if recording.team(side).name != team.name.0 {
                recording.team(side).call(&team.name.0, "");
            }
            self.teams[side.index()] = team.id;
        }
        for player in details.players.iter().filter(|player| !player.id.key().is_empty()) {
            let (Some(side), None) = (self.side(&player.team_id), player.id.who(recording)) else { continue };
            let position = match player.role.name.0.as_str() {
                "Goalkeeper" => "GK",
                "Defender" => "DF",
                "Midfielder" => "MF",
                "Forward" => "FW",
                _ => "",
            };
            let shirt = value::shirt(player.jersey_number.0);
            let who = recording.roster.list(Some(side), player.id.key(), shirt, "", position);
            player.id.all().for_each(|key| recording.roster.alias(key, who));
        }
    }

    fn side(&self, team: &Ids) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.teams[side.index()].is(team))
    }
}

impl Message {
    /// How far into the period its times count from. A live message's count from the period's start.
    fn start(&self, segment: f64, recording: &mut Recording) -> Millis {
        let own = self.segments.iter().find(|own| own.segment.0 == Some(segment));
        let began = own.and_then(|own| value::date_time(&own.start.0));
        if segment == 1.0 {
            recording.kick_off = recording.kick_off.or(began);
        }
        match (value::date_time(&self.time.start.0).zip(began), self.sequences.minute.0) {
            (Some((start, began)), _) => (start - began).num_milliseconds(),
            (None, Some(minute)) => millis(60.0 * (minute - 1.0)),
            (None, None) => 0,
        }
    }
}

impl Person {
    fn who(&self, t: Millis, recording: &mut Recording) -> Option<Who> {
        let role = self.role.name.0.as_str();
        if let Some(who) = self.person_id.as_ref().and_then(|ids| ids.who(recording)) {
            if role == "Goalkeeper" && !recording.roster[who].is_keeper() {
                recording.roster[who].play_at(role);
            }
            return Some(who);
        }
        let officials = ["Referee", "AssistantReferee1", "AssistantReferee2"];
        if let Some(number) = officials.iter().position(|official| *official == role) {
            return Some(recording.roster.by_shirt(None, number as u16 + 1));
        }
        if role.contains("Referee") || role.contains("Official") {
            return Some(recording.roster.stand_in(None, self.track_id.0.unwrap_or(0.0) as i64, t));
        }
        let detail = || format!("track {}, for one", self.track_id.0.unwrap_or(0.0));
        recording.warnings.add("left out people whom Hawk-Eye's list of players does not name", None, detail);
        None
    }
}

impl Ids {
    fn all(&self) -> impl Iterator<Item = &str> {
        [&self.fifa_id, &self.uefa_id, &self.he_id]
            .into_iter()
            .map(|id| id.0.as_str())
            .filter(|id| !id.is_empty())
    }

    fn key(&self) -> &str {
        self.all().next().unwrap_or_default()
    }

    fn is(&self, other: &Self) -> bool {
        self.all().any(|id| other.all().any(|own| own == id))
    }

    fn who(&self, recording: &Recording) -> Option<Who> {
        self.all().find_map(|key| recording.roster.find(key))
    }
}

fn coordinates(point: Option<&Vec<Number>>) -> [Option<f64>; 3] {
    [0, 1, 2].map(|axis| point?.get(axis)?.0)
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;
        impl<'de> Visitor<'de> for Fields {
            type Value = Pose;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("joints by name")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Pose, A::Error> {
                let (mut time, mut joints) = (Number::default(), Joints::default());
                while let Some(name) = fields.next_key()? {
                    match name {
                        JointName::Time => time = fields.next_value()?,
                        JointName::Unused => _ = fields.next_value::<IgnoredAny>()?,
                        _ => joints.add(name, coordinates(fields.next_value::<Option<_>>()?.as_ref())),
                    }
                }
                Ok(Pose { time, skeleton: joints.skeleton() })
            }
        }
        deserializer.deserialize_map(Fields)
    }
}
