//! Sportec (DFL): match information, and positions in centred metres, ordered by object and not by time.

use std::io;

use quick_xml::events::attributes::Attributes;
use touchline_model::{Color, Side, decode_text};

use super::sportec_events;
use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::tree::Node;
use crate::input::{Input, Piece, Tally, read_piece, too_long};
use crate::limits::clipped;
use crate::recording::{Frame, Recording, Who, millis};
use crate::value;

const RATE: f64 = 25.0;
/// Each period's name and first frame number.
const SECTIONS: [(&str, f64); 4] = [
    ("firstHalf", 10_000.0),
    ("secondHalf", 100_000.0),
    ("firstHalfExtra", 200_000.0),
    ("secondHalfExtra", 250_000.0),
];

pub fn period_called(section: &str) -> Option<u8> {
    (1..).zip(SECTIONS).find(|(_, (name, _))| name.eq_ignore_ascii_case(section)).map(|(period, _)| period)
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let (tracking, metadata) = (delivery.need(Role::Tracking)?, delivery.need(Role::Metadata)?);
    let team_ids = describe_match(&metadata.tree()?, recording);
    let rate = recording.count_frames_at(Some(RATE))?;
    recording.period_starts =
        (1..).zip(SECTIONS).map(|(period, (_, first))| (period, millis(first / rate))).collect();
    Positions { team_ids, rate, set: Set::Unknown, frame: Frame::default() }.read(tracking, recording)?;
    delivery.get(Role::Events).map_or(Ok(()), |events| sportec_events::read(events, recording))
}

fn describe_match(tree: &Node, recording: &mut Recording) -> [String; 2] {
    let (general, environment) = (tree.find("General"), tree.find("Environment"));
    recording.match_id = general.text("MatchId").to_owned();
    recording.kick_off = value::date_time(general.first_text(&["KickoffTime", "PlannedKickoffTime"]));
    let (home, away) = general.text("Result").split_once(':').unwrap_or_default();
    recording.state_score(value::number(home), value::number(away));
    recording.competition = general.text("CompetitionName").to_owned();
    recording.venue = environment.text("StadiumName").to_owned();
    recording.set_pitch(environment.point("PitchX", "PitchY"));
    recording.team(Side::Home).call(general.text("HomeTeamName"), "");
    recording.team(Side::Away).call(general.first_text(&["GuestTeamName", "AwayTeamName"]), "");
    let mut team_ids =
        [general.text("HomeTeamId"), general.first_text(&["GuestTeamId", "AwayTeamId"])].map(str::to_owned);
    for team in tree.find_all("Team") {
        let by_id = || Side::BOTH.into_iter().find(|side| team_ids[side.index()] == team.text("TeamId"));
        let Some(side) = value::side(team.text("Role")).or_else(by_id) else { continue };
        team_ids[side.index()] = team.text("TeamId").to_owned();
        recording.team(side).call(team.text("TeamName"), team.text("ThreeLetterCode"));
        let [shirt, shorts, numbers] = ["Main", "Secondary", "Number"]
            .map(|part| Color::parse(team.text(&format!("PlayerShirt{part}Color"))));
        recording.team(side).dress(shirt, shorts, numbers);
        for player in team.find_all("Player") {
            let (key, name) = (player.text("PersonId"), player.first_text(&["Shortname", "LastName"]));
            recording.roster.list(
                Some(side),
                key,
                player.shirt("ShirtNumber"),
                name,
                player.text("PlayingPosition"),
            );
        }
    }
    team_ids
}

/// The `FrameSet` being read, with its period.
#[derive(Clone, Copy)]
enum Set {
    Person(u8, Who),
    Ball(u8),
    Skipped,
    Unknown,
}

struct Positions {
    team_ids: [String; 2],
    rate: f64,
    set: Set,
    /// Reused, as a match has three million of these tags.
    frame: Frame,
}

impl Positions {
    /// Goes tag by tag, because an XML parser cannot go on after damage, and one bad tag must not cost the match.
    fn read(&mut self, input: &Input, recording: &mut Recording) -> Result<()> {
        let (mut source, mut bytes, mut line) = (input.open()?, Vec::new(), 1);
        let mut tally = Tally::of(input);
        loop {
            let outcome = match read_piece(&mut source, b'<', &mut bytes) {
                Ok(Piece::Whole) => self.read_tag(&decode_text(&bytes), recording),
                Ok(Piece::TooLong) => Err(too_long()),
                Ok(Piece::End) if matches!(self.set, Set::Unknown) => return Ok(()),
                end => {
                    let cause = end.err().unwrap_or_else(|| io::Error::other("it ends inside a FrameSet"));
                    return input.report_cut(&mut recording.warnings, line, cause);
                }
            };
            tally.count(outcome, line, recording)?;
            line += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
    }

    fn read_tag(&mut self, piece: &str, recording: &mut Recording) -> Result<(), Damage> {
        let name_end =
            piece.bytes().position(|byte| byte.is_ascii_whitespace() || byte == b'>').unwrap_or(piece.len());
        let body = || {
            piece
                .find('>')
                .map(|end| piece[name_end..end].trim_end_matches('/'))
                .ok_or("the tag does not end")
        };
        match &piece[..name_end] {
            "Frame" => self.read_frame(body()?, recording),
            "FrameSet" => {
                self.set = Set::Skipped;
                self.open_set(body()?, recording).map_err(|damage| damage + ", so its FrameSet is lost")
            }
            "/FrameSet" => {
                self.set = Set::Unknown;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn open_set(&mut self, body: &str, recording: &mut Recording) -> Result<(), Damage> {
        let [section, team, person] = attributes(body, ["GameSection", "TeamId", "PersonId"])?;
        let period = period_called(section).ok_or_else(|| value::not_a("period of play", section))?;
        let side = Side::BOTH.into_iter().find(|side| self.team_ids[side.index()] == team);
        self.set = if value::is_any(team, &["ball"]) {
            Set::Ball(period)
        } else if side.is_some() || value::is_any(team, &["referee"]) {
            Set::Person(period, recording.roster.identify(side, person, None))
        } else {
            return Err(value::not_a("team in the match information", team));
        };
        Ok(())
    }

    fn read_frame(&mut self, body: &str, recording: &mut Recording) -> Result<(), Damage> {
        let frame = &mut self.frame;
        frame.people.clear();
        (frame.ball, frame.live, frame.possession) = (None, None, None);
        let (period, number) = match self.set {
            Set::Skipped => return Ok(()),
            Set::Unknown => return Err("the Frame is in no FrameSet".into()),
            Set::Person(period, who) => {
                let [number, x, y] = attributes(body, ["N", "X", "Y"])?;
                let Some(pos) = value::point(x, y)? else { return Ok(()) };
                frame.place(who, pos);
                (period, number)
            }
            Set::Ball(period) => {
                let [number, x, y, z, status, owner] =
                    attributes(body, ["N", "X", "Y", "Z", "BallStatus", "BallPossession"])?;
                frame.place_ball(value::point(x, y)?, value::optional(z)?);
                frame.live = recording.is_live(status);
                let side = match value::whole(owner) {
                    Ok(1) => Some(Side::Home),
                    Ok(2) => Some(Side::Away),
                    _ => value::side(owner),
                };
                frame.possession = recording.understood("side in possession", owner, side);
                (period, number)
            }
        };
        (frame.period, frame.t) = (period, millis(value::required(number)? / self.rate));
        recording.frames.push(frame);
        Ok(())
    }
}

/// The values of the attributes called `names`, empty where absent.
fn attributes<'a, const N: usize>(body: &'a str, names: [&str; N]) -> Result<[&'a str; N], Damage> {
    let (mut values, mut wanted) = ([""; N], N);
    for attribute in Attributes::new(body, 0).with_checks(false) {
        let attribute = attribute.map_err(|why| why.to_string())?;
        if let Some(index) = names.iter().position(|name| name.as_bytes() == attribute.key.0)
            && let std::borrow::Cow::Borrowed(text) = attribute.value
        {
            values[index] = clipped(str::from_utf8(text).unwrap_or_default());
            wanted -= 1;
            if wanted == 0 {
                break;
            }
        }
    }
    Ok(values)
}
