//! Signality: a JSON list for each period, in centred metres, with files for the match and the venue.

use glam::Vec2;
use serde::Deserialize;
use touchline_model::Side;

use crate::delivery::{Delivery, Role, several_matches};
use crate::error::{Damage, Result};
use crate::input::json::{Number, Text};
use crate::input::tree::Node;
use crate::recording::{Frame, Recording, millis};
use crate::value;

const KEEPER_ROLE: f64 = 1.0;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    phase: Number,
    match_time: Number,
    state: Text,
    home_team: Option<Vec<Object>>,
    away_team: Option<Vec<Object>>,
    referees: Option<Vec<Object>>,
    ball: Option<Object>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    /// −1 where it is unknown.
    jersey_number: Number,
    role: Number,
    track_id: Number,
    position: Option<Vec<Number>>,
    /// The ball's owner.
    team: Text,
}

impl Object {
    fn coordinate(&self, axis: usize) -> Option<f64> {
        self.position.as_ref()?.get(axis)?.0
    }

    fn pos(&self) -> Option<Vec2> {
        value::pair(self.coordinate(0), self.coordinate(1))
    }
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    delivery.need(Role::Tracking)?;
    if let Some(metadata) = delivery.want(Role::Metadata, "names are unknown", &mut recording.warnings) {
        describe_match(&metadata.tree()?, recording);
    }
    let venue = delivery.get(Role::Venue).map(|venue| venue.tree()).transpose()?.unwrap_or_default();
    let mut sides = venue.all("pitch_size").map(|side| value::number(side.value()));
    recording.set_pitch(value::pair(sides.next().flatten(), sides.next().flatten()));
    let mut periods = Vec::new();
    for tracking in delivery.all(Role::Tracking) {
        let mut own = None;
        tracking.each_record(None, recording, |recording, record| {
            read_record(record, recording).map(|period| own = own.or(Some(period)))
        })?;
        if own.is_some_and(|own| periods.contains(&own)) {
            return Err(several_matches(delivery.all(Role::Tracking)));
        }
        periods.extend(own);
    }
    Ok(())
}

fn describe_match(tree: &Node, recording: &mut Recording) {
    recording.match_id = tree.text("id").to_owned();
    recording.kick_off = value::date_time(tree.text("time_start"));
    recording.competition = tree.text("competition").to_owned();
    for (side, key) in Side::BOTH.into_iter().zip(["team_home", "team_away"]) {
        recording.team(side).call(tree.text(&format!("{key}_name")), "");
        for player in tree.all(&format!("{key}_players")) {
            recording.roster.list(Some(side), "", player.shirt("jersey_number"), player.text("name"), "");
        }
    }
}

/// Returns the period.
fn read_record(record: Record, recording: &mut Recording) -> Result<u8, Damage> {
    let t = millis(record.match_time.required("match_time")? / 1000.0);
    let mut frame = Frame::new(value::period(record.phase.required("phase")?)?, t);
    let groups = [
        (Some(Side::Home), &record.home_team),
        (Some(Side::Away), &record.away_team),
        (None, &record.referees),
    ];
    for (side, people) in groups {
        for (place, person) in (1..).zip(people.iter().flatten()) {
            let Some(pos) = person.pos() else { continue };
            let who = match value::shirt(person.jersey_number.0).filter(|_| side.is_some()) {
                Some(shirt) => recording.roster.by_shirt(side, shirt),
                None => {
                    recording.roster.stand_in(side, person.track_id.0.map_or(-place, |track| track as i64), t)
                }
            };
            let own = &mut recording.roster[who];
            if person.role.0 == Some(KEEPER_ROLE) && !own.is_keeper() && !own.is_stand_in {
                own.play_at("GK");
            }
            frame.place(who, pos);
        }
    }
    if let Some(ball) = &record.ball {
        frame.place_ball(ball.pos(), ball.coordinate(2));
        frame.possession = recording.possession(&ball.team.0);
        let owner = frame.possession.zip(value::shirt(ball.jersey_number.0));
        frame.carrier = owner.map(|(side, shirt)| recording.roster.by_shirt(Some(side), shirt));
    }
    // The state is the clock's, which runs on while the ball is dead.
    frame.live = (!value::is_any(&record.state.0, &["running", ""])).then_some(false);
    recording.frames.push(&frame);
    Ok(frame.period)
}
