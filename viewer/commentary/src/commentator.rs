//! Whose commentary is heard, and which line is being said.

use std::sync::{Arc, Mutex, PoisonError};

use touchline_model::{Event, EventKind, Id, Millis, Timeline};

use crate::passage::{MINUTE_MS, Passage, start_of};
use crate::remark::Moment;
use crate::{Language, Voice};

/// The present passage, and one either side.
const KEPT_PASSAGES: usize = 3;
/// How much of a stream's own line is read out.
const MAX_OWN_CHARS: usize = 400;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    pub t: Millis,
    /// When it has been said at an ordinary pace, or is cut off.
    pub end: Millis,
    pub text: String,
    /// From 0, calm, to 1 for a goal.
    pub excitement: f32,
    /// It cuts off whatever is being said.
    pub interrupts: bool,
}

/// Comments on a football match that has no commentary of its own. All that he holds is a cache.
#[derive(Debug, Default)]
pub struct Commentator {
    language: Language,
    voice: Option<Arc<dyn Voice>>,
    lacks_past: bool,
    cache: Mutex<Cache>,
}

#[derive(Clone, Debug, Default)]
struct Cache {
    match_id: Id,
    /// Whether the stream has commentary, as found when it had this many events.
    has_own: (usize, bool),
    /// Each with the counts of frames and events that it has read.
    passages: Vec<(Passage, [usize; 2])>,
}

impl Clone for Commentator {
    fn clone(&self) -> Self {
        Self { voice: self.voice.clone(), lacks_past: self.lacks_past, ..Self::new(self.language.clone()) }
    }
}

impl Commentator {
    pub fn new(language: Language) -> Self {
        Self { language, voice: None, lacks_past: false, cache: Mutex::default() }
    }

    pub fn with_voice(self, voice: Arc<dyn Voice>) -> Self {
        Self { voice: Some(voice), ..self }
    }

    pub fn voice(&self) -> Option<&dyn Voice> {
        self.voice.as_deref()
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    /// Off while goals may be missing from the Timeline. He then gives no score and no totals.
    pub fn set_knows_past(&mut self, knows_past: bool) {
        self.lacks_past = !knows_past;
    }

    /// Whether he keeps quiet for the stream's own commentary.
    pub fn gives_way(&self, timeline: &Timeline) -> bool {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.match_id != timeline.init().match_id {
            *cache = Cache { match_id: timeline.init().match_id.clone(), ..Cache::default() };
        }
        if cache.has_own.0 != timeline.events().len() {
            // The simulator's few lines are for other readers of its stream, unless a server has voiced them.
            let is_simulated =
                timeline.init().producer.as_ref().is_some_and(|by| by.starts_with("touchline-sim"));
            let is_own = |event: &Event| matches!(&event.kind, EventKind::Commentary { audio_uri, .. } if audio_uri.is_some() || !is_simulated);
            cache.has_own = (timeline.events().len(), timeline.events().iter().any(is_own));
        }
        cache.has_own.1 || !timeline.pitch().is_football()
    }

    /// The lines for a voice that start with `after < t <= until`, in order: his, or those of the stream's own
    /// that come without sound. He reads nothing later than each line, so `until` may run ahead of a playhead.
    pub fn lines_between(&self, timeline: &Timeline, after: f64, until: f64) -> Vec<Line> {
        if self.gives_way(timeline) {
            return timeline
                .events_between(after, until)
                .iter()
                .filter_map(|e| unvoiced(timeline, e))
                .collect();
        }
        let Some((first, last)) = timeline.span() else { return Vec::new() };
        let (from, until) = ((after.floor() as Millis).max(first - 1), (until.floor() as Millis).min(last));
        let moment = Moment { timeline, language: &self.language, t: until, knows_past: !self.lacks_past };
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let minute_of = |t: Millis| {
            let minute = t.div_euclid(MINUTE_MS);
            minute - Millis::from(t <= start_of(timeline, minute, t))
        };
        let mut lines = Vec::new();
        for minute in minute_of(from + 1)..=minute_of(until) {
            let said = cache.passage(minute, moment).lines.iter();
            lines.extend(said.filter(|line| line.t > from && line.t <= until).cloned());
        }
        lines
    }
}

impl Cache {
    /// Worked out up to the moment. One that has been overtaken by late messages starts again.
    fn passage(&mut self, minute: Millis, moment: Moment) -> &Passage {
        let timeline = moment.timeline;
        let contents = |passage: &Passage| {
            let (start, t) = (passage.start as f64, passage.t as f64);
            [timeline.frame_count_between(start, t), timeline.events_between(start, t).len()]
        };
        let start = start_of(timeline, minute, Millis::MAX);
        let kept = self.passages.iter().position(|(passage, _)| passage.minute == minute);
        let kept = kept.map(|place| self.passages.remove(place));
        let kept = kept.filter(|(passage, read)| passage.start == start && contents(passage) == *read);
        let mut passage = kept.map_or_else(|| Passage::new(minute, start), |(passage, _)| passage);
        passage.advance(moment);
        let read = contents(&passage);
        self.passages.truncate(KEPT_PASSAGES - 1);
        self.passages.insert(0, (passage, read));
        &self.passages[0].0
    }
}

fn unvoiced(timeline: &Timeline, event: &Event) -> Option<Line> {
    let EventKind::Commentary { text, audio_uri: None, .. } = &event.kind else { return None };
    let text: String = touchline_model::printable(text.trim()).chars().take(MAX_OWN_CHARS).collect();
    let just_before = timeline.events_between(event.t as f64 - 1000.0, event.t as f64);
    let is_goal = just_before.iter().any(|event| matches!(event.kind, EventKind::Goal { .. }));
    let end = event.t + crate::passage::saying_ms(&text);
    (!text.is_empty()).then_some(Line {
        t: event.t,
        end,
        text,
        excitement: f32::from(is_goal),
        interrupts: is_goal,
    })
}
