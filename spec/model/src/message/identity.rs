//! When two messages are one and the same.

use std::hash::{DefaultHasher, Hasher};

use super::{Event, EventKind, Message};
use crate::to_json;

impl Message {
    /// Equal for two copies of a message, however each was written and whichever way it came.
    /// It holds within one run of a program: do not store it.
    pub fn identity(&self) -> u64 {
        match self {
            Self::Event(event) => event.identity(),
            other => digest(other),
        }
    }
}

impl Event {
    /// See [`Message::identity`]. A line of commentary is the same with or without its `audio_uri`, which a
    /// server adds, and a relay or a recording changes.
    pub fn identity(&self) -> u64 {
        let mut event = self.clone();
        if let EventKind::Commentary { audio_uri, .. } = &mut event.kind {
            *audio_uri = None;
        }
        digest(&event.into())
    }
}

fn digest(message: &Message) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(to_json(message).as_bytes());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_the_same_wherever_its_audio_is_but_not_at_another_time() {
        let line = |t, audio_uri: Option<&str>| {
            let audio_uri = audio_uri.map(str::to_owned);
            let kind =
                EventKind::Commentary { text: "Goal!".into(), speaker: None, voice_id: None, audio_uri };
            Message::from(Event::new(t, kind)).identity()
        };
        assert_eq!(line(5, None), line(5, Some("audio/1.wav")));
        assert_ne!(line(5, None), line(6, None));
    }
}
