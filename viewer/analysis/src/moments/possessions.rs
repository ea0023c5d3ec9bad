//! Possessions, turnovers, counter-attacks, and entries into a zone.

use touchline_model::Millis;

use super::flow::{Control, Hold, Stretch};
use super::{Finder, Moment, MomentKind, TAIL_MS, Threshold, Zone, without_repeats};

/// A ball that is played into a zone must be reached within this long.
const ARRIVAL_MS: Millis = 5000;

impl Finder<'_> {
    pub(super) fn possessions(&self) -> Vec<Moment> {
        let moment = |(stretch, control): (&Stretch, &Control)| {
            let players = without_repeats(stretch.own_holds(control).map(|hold| hold.who));
            let mut moment = self.moment(&MomentKind::Possession, control.from, control.side, players);
            (moment.from, moment.to) = (control.from - 1000, moment.to.max(control.to + 1000));
            moment.end = self.ball_at(control.to, control.side);
            let (secs, count) = ((control.to - control.from + 500) / 1000, moment.players.len());
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            moment.detail += &format!("{others}, {secs} s");
            moment
        };
        self.controls().map(moment).collect()
    }

    pub(super) fn turnovers(&self, kind: &MomentKind) -> Vec<Moment> {
        let goal_line = self.timeline.field_size().x / 2.0;
        let turnover = |stretch: &Stretch, lost: &Control, won: &Control| {
            let mut moment = self.moment(kind, won.from, won.side, vec![stretch.holds[won.holds.start].who]);
            let place = self.ball_at(won.from, won.side).or(moment.place)?;
            moment.place = Some(place);
            let loser = self.name(stretch.own_holds(lost).next_back()?.who);
            moment.detail += &format!(" from {loser}, {:.0} m out", goal_line - place.x);
            match kind {
                MomentKind::HighTurnover => {
                    (goal_line - place.x <= self.thresholds[Threshold::HighTurnoverRange]).then_some(moment)
                }
                MomentKind::CounterAttack if place.x < 0.0 => {
                    let (t, _, arrival) = *self.entries_of(stretch, won, Zone::FinalThird, 0).first()?;
                    let own = stretch.own_holds(won).take_while(|hold| hold.from <= arrival.from);
                    moment.players = without_repeats(own.map(|hold| hold.who));
                    (moment.end, moment.to) = (self.ball_at(t, won.side), moment.to.max(t + 2 * TAIL_MS));
                    moment.detail += &format!(", final third in {:.0} s", (t - won.from) as f32 / 1000.0);
                    (t - won.from <= self.thresholds.millis(Threshold::CounterTime)).then_some(moment)
                }
                MomentKind::CounterAttack => None,
                _ => Some(moment),
            }
        };
        let mut found = Vec::new();
        for stretch in &self.stretches {
            found.extend(
                stretch.possessions.windows(2).filter_map(|pair| turnover(stretch, &pair[0], &pair[1])),
            );
        }
        found
    }

    pub(super) fn entries(&self, kind: &MomentKind, zone: Zone) -> Vec<Moment> {
        let mut found = Vec::new();
        for (stretch, control) in self.controls() {
            let gap_ms = self.thresholds.millis(Threshold::EntryGap);
            for (t, sender, arrival) in self.entries_of(stretch, control, zone, gap_ms) {
                let mut moment =
                    self.moment(kind, t, control.side, without_repeats([sender.who, arrival.who]));
                moment.place = self.ball_at(t, control.side);
                moment.detail += &match sender.who == arrival.who {
                    true => " carries it in".to_owned(),
                    false => format!(" to {}", self.name(arrival.who)),
                };
                found.push(moment);
            }
        }
        found
    }

    /// Each time that the ball crosses into `zone` after `gap_ms` outside and the team has it there, with who
    /// sent it and who had it. A shot, or a pass that runs through to the keeper, is no entry.
    fn entries_of(
        &self,
        stretch: &Stretch,
        control: &Control,
        zone: Zone,
        gap_ms: Millis,
    ) -> Vec<(Millis, Hold, Hold)> {
        let (direction, pitch) = (stretch.direction(control.side), self.timeline.pitch());
        let (mut found, mut last_inside, mut was_outside, mut crossed) = (Vec::new(), None, false, None);
        for frame in stretch.frames[stretch.between(control.from - gap_ms, control.to)].iter() {
            let t = frame.t();
            if !frame.ball_tracked() {
                continue;
            } else if !zone.contains(frame.ball().truncate() * direction, pitch) {
                (was_outside, crossed) = (true, None);
                continue;
            }
            if was_outside && t > control.from && last_inside.is_none_or(|last| t - last >= gap_ms) {
                crossed = Some(t);
            }
            (was_outside, last_inside) = (false, Some(t));
            let Some(entry) = crossed.filter(|entry| t - entry <= ARRIVAL_MS) else { continue };
            let mut own = stretch.own_holds(control);
            let arrival = own.clone().find(|hold| hold.until >= entry && hold.from <= t + 100);
            if let Some((sender, arrival)) = own.rfind(|hold| hold.from <= entry).zip(arrival) {
                // One who reaches it just as it crosses was passed to.
                let is_met = entry - sender.from < 300;
                let passer = own.next_back().filter(|_| is_met).unwrap_or(sender);
                found.push((entry, *passer, *arrival));
                crossed = None;
            }
        }
        found
    }
}
