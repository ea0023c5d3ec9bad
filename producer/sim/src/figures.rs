//! Measures matches from their messages alone, and sets the means beside real football's.

use std::fmt;
use std::ops::RangeInclusive;

use glam::Vec2;
use touchline_model::{EventKind, Id, MatchInit, Message, Restart, Severity, State};

/// The upper speeds of walking, jogging, running and high-speed running, in m/s.
const ZONES: [f32; 4] = [2.0, 4.0, 5.5, 7.0];
/// Speeds are taken over about this long, as tracking data is smoothed.
const SPEED_WINDOW_MS: i64 = 280;

/// Totals over the matches added so far.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    matches: u32,
    passes: u32,
    completed: u32,
    shots: u32,
    on_target: u32,
    goals: u32,
    fouls: u32,
    corners: u32,
    throw_ins: u32,
    goal_kicks: u32,
    offsides: u32,
    yellow_cards: u32,
    possessions: u32,
    played_ms: i64,
    live_ms: i64,
    outfield_metres: f64,
    zone_secs: [f64; 5],
    /// Each team's length and width in live play: with the ball, then without it.
    shapes: [Vec<Vec2>; 2],
}

pub struct Row {
    pub name: &'static str,
    pub value: f64,
    pub band: RangeInclusive<f64>,
}

impl Row {
    pub fn is_in_band(&self) -> bool {
        self.band.contains(&self.value)
    }
}

impl Figures {
    pub fn add_match(&mut self, messages: impl IntoIterator<Item = Message>) {
        self.matches += 1;
        let mut outfield: [Vec<Id>; 2] = Default::default();
        let mut home = Id::default();
        let mut previous: Option<State> = None;
        let mut period_start = None;
        // A possession is a team's spell on the ball, from a restart or from its first completed pass.
        let mut last_to_pass = None;
        for message in messages {
            match message {
                Message::Init(init) => (outfield, home) = (outfield_ids(&init), init.teams[0].id.clone()),
                Message::State(state)
                    if previous.as_ref().is_none_or(|old| state.t - old.t >= SPEED_WINDOW_MS) =>
                {
                    if let Some(before) = previous.as_ref().filter(|_| period_start.is_some()) {
                        self.add_frame(before, &state, &outfield, &home);
                    }
                    previous = Some(state);
                }
                Message::Event(event) => {
                    self.add_event(&event.kind);
                    match &event.kind {
                        EventKind::PeriodStart { .. } => period_start = Some(event.t),
                        EventKind::PeriodEnd { .. } => {
                            self.played_ms += event.t - period_start.take().unwrap_or(event.t)
                        }
                        EventKind::OutOfBounds { .. } | EventKind::Kickoff { .. } => last_to_pass = None,
                        EventKind::Pass { from, success: Some(true), .. } => {
                            let side = Some(outfield[0].contains(from));
                            let is_outfield = outfield.iter().any(|ids| ids.contains(from));
                            if is_outfield && std::mem::replace(&mut last_to_pass, side) != side {
                                self.possessions += 1;
                            }
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn add_event(&mut self, event: &EventKind) {
        match event {
            EventKind::Pass { success, .. } => {
                self.passes += 1;
                self.completed += u32::from(*success == Some(true));
            }
            EventKind::Shot { on_target, .. } => {
                self.shots += 1;
                self.on_target += u32::from(*on_target);
            }
            EventKind::Foul { severity, .. } => {
                self.fouls += 1;
                self.yellow_cards += u32::from(*severity == Severity::Yellow);
            }
            EventKind::Goal { .. } => self.goals += 1,
            EventKind::Offside { .. } => self.offsides += 1,
            EventKind::OutOfBounds { restart: Restart::Corner, .. } => self.corners += 1,
            EventKind::OutOfBounds { restart: Restart::ThrowIn, .. } => self.throw_ins += 1,
            EventKind::OutOfBounds { restart: Restart::GoalKick, .. } => self.goal_kicks += 1,
            _ => {}
        }
    }

    fn add_frame(&mut self, before: &State, state: &State, outfield: &[Vec<Id>; 2], home: &Id) {
        let is_live = state.live == Some(true);
        let secs = (state.t - before.t) as f32 / 1000.0;
        self.live_ms += if is_live { state.t - before.t } else { 0 };
        for (side, ids) in outfield.iter().enumerate() {
            let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
            for (place, player) in
                state.players.iter().enumerate().filter(|(_, player)| ids.contains(&player.id))
            {
                (low, high) = (low.min(player.pos), high.max(player.pos));
                if let Some(earlier) = before.players.get(place).filter(|earlier| earlier.id == player.id) {
                    let metres = earlier.pos.distance(player.pos);
                    self.outfield_metres += f64::from(metres);
                    self.zone_secs[ZONES.iter().filter(|&&top| metres / secs >= top).count()] +=
                        f64::from(secs);
                }
            }
            if let Some(team) = state.possession.as_ref().filter(|_| is_live) {
                self.shapes[usize::from((team == home) != (side == 0))].push(high - low);
            }
        }
    }

    /// Counts are per match, for both teams together. Their bands cover published match statistics; the
    /// bands of shape and speed are 20% either side of a tracked passage of professional play.
    pub fn rows(&self) -> Vec<Row> {
        let row = |name, value, band| Row { name, value, band };
        let near = |name, value, real: f64| row(name, value, real * 0.8..=real * 1.2);
        let each = |count: u32| f64::from(count) / f64::from(self.matches);
        let minutes = |ms: i64| ms as f64 / 60_000.0 / f64::from(self.matches);
        let all_secs: f64 = self.zone_secs.iter().sum();
        let zone = |zone: usize| 100.0 * self.zone_secs[zone] / all_secs;
        let median = |phase: usize, axis: usize| {
            let mut sizes: Vec<f32> = self.shapes[phase].iter().map(|size| size[axis]).collect();
            sizes.sort_unstable_by(f32::total_cmp);
            sizes.get(sizes.len() / 2).map_or(f64::NAN, |&size| size.into())
        };
        vec![
            row("passes", each(self.passes), 850.0..=1100.0),
            row("completion %", 100.0 * f64::from(self.completed) / f64::from(self.passes), 76.0..=85.0),
            row("shots", each(self.shots), 22.0..=30.0),
            row("on target", each(self.on_target), 7.0..=10.0),
            row("goals", each(self.goals), 2.5..=3.2),
            row("fouls", each(self.fouls), 19.0..=27.0),
            row("corners", each(self.corners), 8.0..=12.0),
            row("throw-ins", each(self.throw_ins), 30.0..=50.0),
            row("goal kicks", each(self.goal_kicks), 12.0..=20.0),
            row("offsides", each(self.offsides), 2.0..=5.0),
            row("yellow cards", each(self.yellow_cards), 2.0..=5.0),
            row("possessions", each(self.possessions), 160.0..=210.0),
            row("minutes with added time", minutes(self.played_ms), 94.0..=100.0),
            row("minutes of ball in play", minutes(self.live_ms), 54.0..=61.0),
            row("outfield m/min", 60.0 * self.outfield_metres / all_secs, 105.0..=124.0),
            row("outfield km a match", self.outfield_metres / 20_000.0 / f64::from(self.matches), 9.5..=12.0),
            near("length with the ball, m", median(0, 0), 33.0),
            near("width with the ball, m", median(0, 1), 49.0),
            near("length without it, m", median(1, 0), 28.0),
            near("width without it, m", median(1, 1), 36.0),
            near("walking % (under 2 m/s)", zone(0), 57.0),
            near("jogging % (2-4)", zone(1), 31.0),
            near("running % (4-5.5)", zone(2), 9.5),
            near("high speed % (5.5-7)", zone(3), 2.2),
            near("sprinting % (over 7)", zone(4), 0.4),
        ]
    }
}

fn outfield_ids(init: &MatchInit) -> [Vec<Id>; 2] {
    init.teams.each_ref().map(|team| {
        team.players.iter().filter(|player| !player.is_keeper()).map(|player| player.id.clone()).collect()
    })
}

/// A Markdown table.
impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| {:<24} | simulated | {:<13} | in band |", "", "real")?;
        writeln!(f, "|{:-<26}|----------:|{:-<15}|---------|", "", "")?;
        for row in self.rows() {
            let digits = if *row.band.end() < 13.0 { 2 } else { 1 };
            let round = |value: f64| (value * 100.0).round() / 100.0;
            let band = format!("{} - {}", round(*row.band.start()), round(*row.band.end()));
            let verdict = if row.is_in_band() { "yes" } else { "NO" };
            writeln!(f, "| {:<24} | {:>9.digits$} | {band:<13} | {verdict:<7} |", row.name, row.value)?;
        }
        Ok(())
    }
}
