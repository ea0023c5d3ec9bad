//! Moments that are the stream's own events, and each player's involvements.

use std::collections::BTreeSet;

use touchline_model::{Event, EventKind, Millis, Timeline};

use super::{Finder, Moment, MomentKind, TAIL_MS};

/// One player's touches and duels that are closer than this are one involvement.
const SAME_INVOLVEMENT_MS: Millis = 3000;

/// The kinds that this match has beyond [`MomentKind::all`].
pub fn event_kinds(timeline: &Timeline) -> Vec<MomentKind> {
    let names: BTreeSet<&str> = timeline.events().iter().filter_map(name_of).collect();
    let own = names.into_iter().map(MomentKind::named);
    own.filter(|kind| matches!(kind, MomentKind::Event(_))).collect()
}

pub(super) fn has_action(timeline: &Timeline, name: &str) -> bool {
    timeline.events().iter().any(|event| name_of(event) == Some(name))
}

fn name_of(event: &Event) -> Option<&str> {
    Some(match &event.kind {
        EventKind::Action { name, .. } => name,
        EventKind::Tackle { .. } => "tackle",
        EventKind::Foul { .. } => "foul",
        EventKind::Save { .. } => "save",
        EventKind::Offside { .. } => "offside",
        _ => return None,
    })
}

fn victim_of(event: &Event) -> Option<&str> {
    match &event.kind {
        EventKind::Tackle { victim, .. } | EventKind::Foul { victim: Some(victim), .. } => Some(victim),
        _ => None,
    }
}

impl Finder<'_> {
    pub(super) fn events_named(&self, name: &str, kind: &MomentKind) -> Vec<Moment> {
        let moment = |event: &Event| {
            let own = name_of(event)?;
            let id = event
                .kind
                .actor()
                .filter(|_| own == name || own.to_lowercase().replace([' ', '_'], "-") == name)?;
            let mut moment =
                self.moment(kind, event.t, self.timeline.side_of(id)?, vec![self.timeline.find(id)?]);
            let victim = victim_of(event).and_then(|id| self.timeline.find(id));
            moment.detail.extend(victim.map(|ix| format!(" on {}", self.name(ix))));
            Some(moment)
        };
        self.events().iter().filter_map(moment).collect()
    }

    pub(super) fn involvements(&self) -> Vec<Moment> {
        let holds = self.stretches.iter().flat_map(|stretch| &stretch.holds);
        let mut parts: Vec<_> = holds.map(|hold| (hold.who, hold.from, hold.until, None)).collect();
        for (event, name) in self.events().iter().filter_map(|event| Some((event, name_of(event)?))) {
            let people = event.kind.actor().map(|id| (&**id, name)).into_iter();
            let people = people.chain(victim_of(event).map(|id| (id, "duel")));
            parts.extend(
                people.filter_map(|(id, name)| Some((self.timeline.find(id)?, event.t, event.t, Some(name)))),
            );
        }
        parts.sort_by_key(|&(who, from, ..)| (who, from));
        parts.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0 && next.1 - kept.2 <= SAME_INVOLVEMENT_MS;
            if is_same {
                (kept.2, kept.3) = (kept.2.max(next.2), kept.3.or(next.3));
            }
            is_same
        });
        let moment = |(who, from, until, name): (_, Millis, Millis, Option<&str>)| {
            let mut moment =
                self.moment(&MomentKind::Involvement, from, self.timeline.person(who).side?, vec![who]);
            (moment.from, moment.to) = (from - TAIL_MS, until + TAIL_MS);
            moment.detail += &match name {
                Some(name) => format!(", {}", touchline_model::printable(name).replace('-', " ")),
                None if until - from < 300 => ", one touch".to_owned(),
                None => format!(", {:.1} s on the ball", (until - from) as f32 / 1000.0),
            };
            Some(moment)
        };
        parts.into_iter().filter_map(moment).collect()
    }
}
