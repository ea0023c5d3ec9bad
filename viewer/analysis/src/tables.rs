//! A match as tidy tables, a row at a time: metres from the centre spot, seconds and m/s.

use glam::Vec2;
use touchline_model::{
    Event, EventKind, Frame, Millis, PenaltyOutcome, Period, Person, PersonIx, Restart, Role, Severity, Side,
    Timeline,
};

use crate::motion::Smoother;
use crate::{Settings, expected_goals, is_reconstruction, track};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// A row for each object and frame.
    Tracking,
    Events,
}

/// A value, or the lack of one, in a column of that type.
///
/// Exhaustive, since a writer that passed over a type would lose a column unnoticed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Whole(Option<i64>),
    Number(Option<f64>),
    Text(Option<&'a str>),
    Flag(Option<bool>),
}

use Datum::{Flag, Number, Text, Whole};

/// As providers number it.
const SHOOTOUT_PERIOD: u8 = 5;

const WHOLE: Datum = Whole(None);
const NUMBER: Datum = Number(None);
const TEXT: Datum = Text(None);
const FLAG: Datum = Flag(None);

impl Table {
    /// Each column's title, and an empty value of its type.
    #[rustfmt::skip]
    pub fn columns(self) -> &'static [(&'static str, Datum<'static>)] {
        match self {
            Self::Tracking => &[
                ("period", WHOLE), ("time", NUMBER), ("t", WHOLE), ("team", TEXT), ("player", TEXT), ("number", WHOLE),
                ("x", NUMBER), ("y", NUMBER), ("z", NUMBER), ("speed", NUMBER), ("estimated", FLAG), ("name", TEXT),
                ("ball_state", TEXT), ("possession", TEXT),
            ],
            Self::Events => &[
                ("period", WHOLE), ("time", NUMBER), ("t", WHOLE), ("type", TEXT), ("team", TEXT), ("player", TEXT),
                ("number", WHOLE), ("name", TEXT), ("x", NUMBER), ("y", NUMBER), ("end_x", NUMBER), ("end_y", NUMBER),
                ("end_z", NUMBER), ("other_player", TEXT), ("other_number", WHOLE), ("success", FLAG), ("detail", TEXT),
                ("xg", NUMBER), ("xg_source", TEXT), ("derived", FLAG), ("estimated", FLAG),
            ],
        }
    }

    /// Gives `take` each row in order of time, until it fails.
    pub fn each_row<E>(
        self,
        timeline: &Timeline,
        mut take: impl FnMut(&[Datum]) -> Result<(), E>,
    ) -> Result<(), E> {
        let shootout = timeline
            .events()
            .iter()
            .find(|event| event.kind == EventKind::ShootoutStart)
            .map(|start| start.t);
        let rows = Rows {
            timeline,
            periods: timeline.periods(),
            shootout,
            is_estimated: is_reconstruction(timeline),
        };
        match self {
            Self::Tracking => rows.tracking(&mut take),
            Self::Events => timeline.events().iter().try_for_each(|event| take(&rows.event(event))),
        }
    }
}

struct Rows<'a> {
    timeline: &'a Timeline,
    periods: Vec<Period>,
    /// When it starts. Many streams keep it in their last period, where a reader would take its kicks for goals.
    shootout: Option<Millis>,
    is_estimated: bool,
}

impl<'a> Rows<'a> {
    fn tracking<E>(&self, take: &mut dyn FnMut(&[Datum]) -> Result<(), E>) -> Result<(), E> {
        let (timeline, (first, last)) = (self.timeline, self.timeline.frame_span().unwrap_or_default());
        let speeds: Vec<_> = timeline.people().iter().map(|person| speeds(timeline, person.ix)).collect();
        for (frame, state) in timeline.play_states(first, last) {
            let [period, time, t] = self.when(frame.t(), frame.period());
            let (live, side) =
                (text(if state.live { "alive" } else { "dead" }), Text(state.possession.map(Side::name)));
            if frame.ball_tracked() {
                let [x, y, z] = frame.ball().to_array().map(metres);
                let (ball, speed, estimated) =
                    (text("ball"), ball_speed(frame), Flag(Some(self.is_estimated)));
                take(&[period, time, t, ball, ball, WHOLE, x, y, z, speed, estimated, TEXT, live, side])?;
            }
            for (ix, placed) in frame.people() {
                let [team, id, number, name] = who(Some(timeline.person(ix)));
                let [x, y, speed] =
                    [placed.pos.x, placed.pos.y, speeds[ix.index()][frame.index()]].map(metres);
                let estimated = Flag(Some(self.is_estimated || placed.estimated));
                take(&[period, time, t, team, id, number, x, y, NUMBER, speed, estimated, name, live, side])?;
            }
        }
        Ok(())
    }

    fn event(&self, event: &'a Event) -> [Datum<'a>; 21] {
        use EventKind::*;
        let timeline = self.timeline;
        let person = |id: Option<&touchline_model::Id>| Some(timeline.person(timeline.find(id?)?));
        let (mut kind, mut credited) = (event.kind.type_name().trim_start_matches("event."), None);
        let (mut end, mut other, mut success, mut detail) = (None, None, None, None);
        match &event.kind {
            Pass { to, target, .. } => {
                (end, other, success) =
                    (Some(target.extend(f32::NAN)), to.as_ref(), timeline.is_completed(event));
            }
            Shot { target, saved, .. } => {
                (end, success) = (Some(*target), Some(timeline.is_on_target(event)));
                detail = Some(match timeline.goal_from(event) {
                    Some(goal) if goal.disallowed_at.is_none() => "goal",
                    _ if *saved == Some(true) => "saved",
                    _ if success == Some(true) => "on_target",
                    _ if timeline.is_blocked(event) => "blocked",
                    _ => "off_target",
                });
            }
            Goal { assist, own_goal, .. } => {
                success = timeline.goal_of(event).map(|goal| goal.disallowed_at.is_none());
                (other, detail) = (assist.as_ref(), own_goal.then_some("own_goal"));
            }
            Tackle { victim, success: won, .. } => (other, success) = (Some(victim), Some(*won)),
            Foul { victim, severity, .. } => {
                let cards = [(Severity::Yellow, "yellow"), (Severity::Red, "red")];
                (other, detail) = (victim.as_ref(), word_for(severity, cards));
            }
            OutOfBounds { restart, .. } => detail = word_for(restart, RESTARTS),
            Substitution { player_out, .. } => other = Some(player_out),
            PenaltyAttempt { outcome, keeper, target, .. } => {
                (end, other, success) = (*target, keeper.as_ref(), Some(*outcome == PenaltyOutcome::Scored));
                detail =
                    word_for(outcome, [(PenaltyOutcome::Saved, "saved"), (PenaltyOutcome::Missed, "missed")]);
            }
            Kickoff { team } | ShootoutEnd { winner: team, .. } => {
                credited = timeline.init().side_of_team(team)
            }
            Commentary { text, .. } => detail = Some(text),
            Offside { .. } => kind = "offside",
            Action { name, .. } => kind = name,
            _ => {}
        }
        let actor = person(event.kind.actor());
        let frame = timeline
            .frame_at(event.t as f64)
            .filter(|frame| event.t - frame.t() <= touchline_model::MAX_GAP_MS);
        let placed = actor.zip(frame).and_then(|(actor, frame)| frame.person(actor.ix));
        let ([period, time, t], [team, id, number, name]) = (self.when(event.t, None), who(actor));
        let team = credited.map_or(team, |side| text(side.name()));
        let [x, y] = placed.map_or(Vec2::NAN, |placed| placed.pos).to_array().map(metres);
        let [end_x, end_y, end_z] = end.unwrap_or(glam::Vec3::NAN).to_array().map(metres);
        let [_, other, other_number, _] = who(person(other));
        let xg = Number(expected_goals(timeline, event).map(|xg| (f64::from(xg) * 1e4).round() / 1e4));
        let xg_source =
            Text((xg != NUMBER).then(|| if event.stated_xg().is_some() { "provider" } else { "model" }));
        let derived = Flag(Some(event.extra.get("x_derived").is_some_and(|flag| *flag == true)));
        let estimated = Flag(Some(self.is_estimated || placed.is_some_and(|placed| placed.estimated)));
        #[rustfmt::skip]
        let row = [
            period, time, t, text(kind), team, id, number, name, x, y, end_x, end_y, end_z, other, other_number,
            Flag(success), Text(detail), xg, xg_source, derived, estimated,
        ];
        row
    }

    /// The period, the seconds into it, and stream time. A stream that names no periods has one.
    fn when(&self, t: Millis, stated: Option<u8>) -> [Datum<'a>; 3] {
        let is_it = |period: &&Period| stated.map_or(period.start <= t, |number| period.number == number);
        let period = self.periods.iter().rfind(is_it).or(self.periods.first());
        let first = || self.timeline.span().unwrap_or_default().0;
        let (number, start) = period.map_or_else(|| (1, first()), |period| (period.number, period.start));
        let shootout = self.shootout.filter(|&start| start <= t && number < SHOOTOUT_PERIOD);
        let (number, start) = shootout.map_or((number, start), |start| (SHOOTOUT_PERIOD, start));
        [Whole(Some(number.into())), Number(Some((t - start) as f64 / 1000.0)), Whole(Some(t))]
    }
}

const RESTARTS: [(Restart, &str); 5] = [
    (Restart::ThrowIn, "throw_in"),
    (Restart::Corner, "corner"),
    (Restart::GoalKick, "goal_kick"),
    (Restart::FreeKick, "free_kick"),
    (Restart::Penalty, "penalty"),
];

fn word_for<T: PartialEq, const N: usize>(value: &T, words: [(T, &'static str); N]) -> Option<&'static str> {
    words.into_iter().find(|(own, _)| own == value).map(|(_, word)| word)
}

/// His team, id, shirt and name.
fn who(person: Option<&Person>) -> [Datum<'_>; 4] {
    let Some(Person { side, role, player, .. }) = person else { return [TEXT, TEXT, WHOLE, TEXT] };
    let team = side.map(Side::name).or((*role == Role::Official).then_some("referee"));
    [
        Text(team),
        text(&player.id),
        Whole((player.number > 0).then_some(player.number.into())),
        text(&player.name),
    ]
}

fn text(words: &str) -> Datum<'_> {
    Text(Some(words).filter(|words| !words.is_empty()))
}

fn metres(value: f32) -> Datum<'static> {
    Number(value.is_finite().then(|| crate::report::rounded(value, 2)))
}

/// His smoothed speed in each frame, and NaN where it is not known.
fn speeds(timeline: &Timeline, ix: PersonIx) -> Vec<f32> {
    let (settings, mut speeds) = (Settings::default(), Vec::new());
    while let Some(frame) = timeline.frame(speeds.len()).filter(|_| timeline.seen_span(ix).is_some()) {
        let t = frame.t() as f64;
        let fixes = frame
            .person(ix)
            .map(|_| track(timeline, ix, t, (t, f64::INFINITY), &settings))
            .unwrap_or_default();
        match Smoother::new(&fixes, &settings) {
            Some(mut smoother) => {
                speeds.extend(fixes.iter().map(|fix| smoother.velocity(fix.t as f64).length()))
            }
            None => speeds.push(f32::NAN),
        }
    }
    speeds
}

/// Unsmoothed, since a kick is no noise.
fn ball_speed(frame: Frame<'_>) -> Datum<'static> {
    let earlier = frame.previous().filter(|earlier| earlier.ball_continues_to(frame)).unwrap_or(frame);
    let later = frame.next().filter(|&later| frame.ball_continues_to(later)).unwrap_or(frame);
    metres(earlier.ball().distance(later.ball()) / earlier.seconds_to(later))
}
