//! Stats Perform: MA25 lines in metres from the top-left corner, and MA1 metadata as XML or JSON.

use touchline_model::{EventKind, Millis, Severity, Side};

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::tree::Node;
use crate::limits::clipped;
use crate::recording::{Axes, Frame, Recording, clock_at_start, millis, team_id};
use crate::value;
use crate::{Origin, Unit};

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let tracking = delivery.need(Role::Tracking)?;
    if let Some(metadata) =
        delivery.want(Role::Metadata, "names, goals and cards are unknown", &mut recording.warnings)
    {
        let tree = metadata.tree()?;
        describe_match(&tree, recording);
        read_incidents(&tree, recording);
    }
    recording.set_pitch(None);
    recording.axes = Axes::new(Unit::Metres, Origin::TopLeft, recording.pitch);
    let mut outside = 0;
    tracking.each_line(recording, |recording, _, line| read_line(line, &mut outside, recording))?;
    tracking.report_outside_periods(outside, recording);
    Ok(())
}

fn describe_match(tree: &Node, recording: &mut Recording) {
    let info = tree.find("matchInfo");
    recording.match_id = info.text("id").to_owned();
    recording.kick_off =
        value::date_time(tree.find("period").text("start")).or(value::date_time(info.text("date")));
    recording.venue = info.text("venue.longName").to_owned();
    recording.competition = info.text("competition.name").to_owned();
    for team in info.find_all("contestant") {
        let Some(side) = value::side(team.text("position")) else { continue };
        recording.team(side).call(team.text("name"), team.first_text(&["code", "shortName"]));
        for line_up in tree
            .find_all("lineUp")
            .into_iter()
            .filter(|line_up| line_up.text("contestantId") == team.text("id"))
        {
            for player in line_up.find_all("player") {
                let position = match player.text("position") {
                    "Substitute" => Some(player.text("subPosition"))
                        .filter(|position| !position.is_empty())
                        .unwrap_or("SUB"),
                    position => position,
                };
                let name = player.first_text(&["matchName", "lastName"]);
                recording.roster.list(
                    Some(side),
                    player.text("playerId"),
                    player.shirt("shirtNumber"),
                    name,
                    position,
                );
            }
        }
    }
}

fn read_incidents(tree: &Node, recording: &mut Recording) {
    let live = tree.find("liveData");
    recording.knows_goals = live.find("scores").exists();
    for node in live.elements() {
        let Some((period, t)) = moment(node) else { continue };
        let mut player = |key| recording.roster.cite_key(node.text(key));
        let actor = ["scorerId", "playerId", "playerOnId"].into_iter().find_map(&mut player);
        let other = ["assistPlayerId", "playerOffId"].into_iter().find_map(player);
        let Some(actor) = actor else {
            if node.is("goal") {
                recording.warnings.add("left out a goal whose scorer is in no line-up", None, || {
                    node.text("scorerName").to_owned()
                });
            }
            continue;
        };
        let side = recording.roster.side_of(&actor).unwrap_or(Side::Home);
        if node.is("goal") {
            let own_goal = node.text("type") == "OG";
            let team = team_id(if own_goal { side.opponent() } else { side });
            recording.happen(period, t, EventKind::Goal { player: actor, team, assist: other, own_goal });
        } else if node.is("card") {
            recording.book(
                period,
                t,
                actor,
                if node.text("type") == "YC" { Severity::Yellow } else { Severity::Red },
            );
        } else if let Some(player_out) = other.filter(|_| node.is("substitute")) {
            recording.happen(
                period,
                t,
                EventKind::Substitution { team: team_id(side), player_in: actor, player_out },
            );
        }
    }
}

/// A period in play and the time into it. `timeMin` is the minute being played, so counts from 1.
fn moment(node: &Node) -> Option<(u8, Millis)> {
    let period = value::period(node.number("periodId")?).ok().filter(|&period| period <= 4)?;
    let seconds =
        value::seconds(node.text("timeMinSec")).or_else(|| Some(node.number("timeMin")? * 60.0 - 30.0))?;
    Some((period, (millis(seconds) - clock_at_start(period)).max(0)))
}

fn read_line(line: &str, outside: &mut u64, recording: &mut Recording) -> Result<(), Damage> {
    let mut sections = line.split(':');
    let stamp = sections.next().and_then(|stamp| stamp.split_once(';'));
    let (Some((_, clock)), Some(people)) = (stamp, sections.next()) else {
        return Err("it is not time;clock,period,status:players:ball".into());
    };
    let ball = sections.next();
    if ball.is_none() && !people.is_empty() && !people.ends_with(';') {
        return Err("it is cut short".into());
    }
    let [ms, period, status] = value::fields(clock)?;
    let Ok(period) = value::period(value::required(period)?) else {
        *outside += 1;
        return Ok(());
    };
    let mut frame = Frame::new(period, millis(value::required(ms)? / 1000.0));
    frame.live = Some(value::whole(status)? == 0);
    for person in value::split(people, b';').filter(|person| !person.trim().is_empty()) {
        let [code, key, shirt, x, y] = value::fields(person)?;
        let (side, is_keeper) = match value::whole(code)? {
            0 => (Some(Side::Home), false),
            1 => (Some(Side::Away), false),
            2 => (None, false),
            3 => (Some(Side::Home), true),
            4 => (Some(Side::Away), true),
            _ => continue,
        };
        let (shirt, key) = (value::shirt(value::optional(shirt)?), clipped(key.trim()));
        let Some(pos) = value::point(x, y)?.filter(|_| shirt.is_some() || !key.is_empty()) else { continue };
        let who = recording.roster.identify(side, key, shirt.filter(|_| side.is_some() || key.is_empty()));
        if is_keeper && !recording.roster[who].is_keeper() {
            recording.roster[who].play_at("GK");
        }
        frame.place(who, pos);
    }
    if let Some(ball) = ball.and_then(|ball| ball.split(';').next()).filter(|ball| !ball.trim().is_empty()) {
        let [x, y, z] = value::fields(ball)?;
        frame.place_ball(value::point(x, y)?, value::optional(z)?);
    }
    recording.frames.push(&frame);
    Ok(())
}
