//! An [`Update`] as bytes, from a worker to the page. Both ends are of one build, so the format is free to change.
//!
//! Frames go in the compact encoding, which costs the page's thread far less to read than JSON.

use std::collections::VecDeque;

use serde_json::{Value, json};
use touchline_model::{Decoder, Message, Skeleton, State, Strictness, Warnings, to_json};
use touchline_wire::{FeedError, Link, Question, Update, compact};

/// So that the page can store a packet in a small part of a frame.
const MESSAGES_PER_PACKET: usize = 32;

/// A packet is records, each a kind, a length and its bytes.
const COMPACT_FRAME: u8 = 0;
const JSON_MESSAGE: u8 = 1;
/// Any update but messages.
const NEWS: u8 = 2;

#[derive(Default)]
pub struct Packer {
    frames: compact::Encoder,
    ready: VecDeque<Vec<u8>>,
}

impl Packer {
    pub fn push(&mut self, update: Update) {
        let news = match update {
            Update::Messages(mut messages) => {
                for batch in messages.chunks_mut(MESSAGES_PER_PACKET) {
                    let mut packet = Vec::new();
                    batch.iter_mut().for_each(|message| self.write_message(message, &mut packet));
                    self.ready.push_back(packet);
                }
                return;
            }
            Update::Warnings(warnings) => {
                let listed = warnings.iter().map(|warning| json!([warning.to_string(), warning.advisory]));
                json!(["warnings", listed.collect::<Vec<_>>()])
            }
            Update::Progress(share) => json!(["progress", share]),
            Update::Link(Link::Connecting) => json!(["connecting"]),
            Update::Link(Link::Recorded) => json!(["recorded"]),
            Update::Link(Link::Live { chunk_secs }) => json!(["live", chunk_secs]),
            Update::Link(Link::Reconnecting { reason }) => json!(["reconnecting", reason]),
            Update::Failed(error) => match Question::in_error(&error) {
                Some(question) => json!(["question", question]),
                None => json!(["failed", error.to_string()]),
            },
            Update::Ended => json!(["ended"]),
            _ => return,
        };
        let mut packet = Vec::new();
        write_record(&mut packet, NEWS, news.to_string().as_bytes());
        self.ready.push_back(packet);
    }

    pub fn pop(&mut self) -> Option<Vec<u8>> {
        self.ready.pop_front()
    }

    fn write_message(&mut self, message: &mut Message, packet: &mut Vec<u8>) {
        if let Message::State(frame) = message {
            drop_unknown_fields(frame);
            if let Some(encoded) = self.frames.encode(frame) {
                return write_record(packet, COMPACT_FRAME, &encoded.bytes);
            }
        }
        write_record(packet, JSON_MESSAGE, to_json(message).as_ref());
    }
}

/// A Timeline does not keep them, and with them a frame would have to go as JSON.
fn drop_unknown_fields(frame: &mut State) {
    for person in frame.players.iter_mut().chain(&mut frame.officials) {
        person.extra.retain(|name, _| name == Skeleton::FIELD);
    }
    frame.extra.clear();
    frame.ball.extra.clear();
}

fn write_record(packet: &mut Vec<u8>, kind: u8, bytes: &[u8]) {
    packet.push(kind);
    packet.extend((bytes.len() as u32).to_le_bytes());
    packet.extend(bytes);
}

/// It must be given every packet of one [`Packer`], in order.
pub struct Unpacker {
    frames: compact::Decoder,
    json: Decoder,
}

impl Default for Unpacker {
    fn default() -> Self {
        let mut json = Decoder::new(Strictness::Tolerant);
        json.set_live();
        Self { frames: compact::Decoder::default(), json }
    }
}

impl Unpacker {
    pub fn unpack(&mut self, packet: &[u8]) -> Update {
        self.read(packet).unwrap_or_else(|| failed("the match was damaged on its way from the page's worker"))
    }

    fn read(&mut self, mut packet: &[u8]) -> Option<Update> {
        let mut messages = Vec::new();
        while let Some((&kind, rest)) = packet.split_first() {
            let (length, rest) = rest.split_first_chunk()?;
            let (bytes, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            match kind {
                COMPACT_FRAME => messages.push(self.frames.decode(bytes).ok()?.into()),
                JSON_MESSAGE => self.json.feed_part(bytes, &mut messages).ok()?,
                _ => return read_news(&serde_json::from_slice(bytes).ok()?),
            }
            packet = rest;
        }
        Some(Update::Messages(messages))
    }
}

fn read_news(news: &Value) -> Option<Update> {
    let (text, number) = (news[1].as_str(), news[1].as_f64().map(|number| number as f32));
    Some(match news[0].as_str()? {
        "warnings" => {
            let mut warnings = Warnings::default();
            for warning in news[1].as_array()? {
                match (warning[0].as_str()?, warning[1].as_bool()?) {
                    (text, true) => warnings.advise(text, None, String::new),
                    (text, false) => warnings.add(text, None, String::new),
                }
            }
            Update::Warnings(warnings)
        }
        "progress" => Update::Progress(number?),
        "connecting" => Update::Link(Link::Connecting),
        "recorded" => Update::Link(Link::Recorded),
        "live" => Update::Link(Link::Live { chunk_secs: number }),
        "reconnecting" => Update::Link(Link::Reconnecting { reason: text?.to_owned() }),
        "question" => serde_json::from_value::<Question>(news[1].clone()).ok()?.into(),
        "failed" => failed(text?),
        "ended" => Update::Ended,
        _ => return None,
    })
}

/// `reason` is a sentence for the user.
pub fn failed(reason: impl ToString) -> Update {
    Update::Failed(FeedError::Source(reason.to_string().into()))
}

#[cfg(test)]
mod tests {
    use touchline_model::{Event, EventKind, Timeline, testing};

    use super::*;

    fn carried(updates: impl IntoIterator<Item = Update>) -> Vec<Update> {
        let (mut packer, mut unpacker) = (Packer::default(), Unpacker::default());
        updates.into_iter().for_each(|update| packer.push(update));
        std::iter::from_fn(|| packer.pop()).map(|packet| unpacker.unpack(&packet)).collect()
    }

    #[test]
    fn a_match_arrives_whole_in_small_packets_whatever_its_order_and_unknown_fields() {
        let mut messages = testing::jogging_match(20_000, 40);
        messages[1..].rotate_left(300);
        messages.push(Event::new(900, EventKind::Kickoff { team: "H".into() }).into());
        let Message::State(frame) = &mut messages[7] else { unreachable!() };
        frame.extra.insert("x_weather".to_owned(), "rain".into());
        let batches = carried([Update::Messages(messages.clone())]).into_iter().map(|update| match update {
            Update::Messages(batch) if batch.len() <= MESSAGES_PER_PACKET => batch,
            other => panic!("{other:?}"),
        });
        let [sent, got] =
            [messages, batches.flatten().collect()].map(|all| Timeline::from_messages(all).unwrap());
        assert_eq!(
            (got.init(), got.events(), got.frame_count()),
            (sent.init(), sent.events(), sent.frame_count())
        );
        for (a, b) in sent.frames().zip(got.frames()).flat_map(|(a, b)| a.people().zip(b.people())) {
            assert!(a.1.pos.distance(b.1.pos) < 0.008);
        }
    }

    #[test]
    fn every_other_update_reads_as_it_was_sent() {
        let updates = || {
            let links = [
                Link::Connecting,
                Link::Recorded,
                Link::Live { chunk_secs: None },
                Link::Live { chunk_secs: Some(2.5) },
                Link::Reconnecting { reason: "it \"went\"".to_owned() },
            ];
            let mut warnings = Warnings::default();
            warnings.advise("an odd kit", None, String::new);
            let others = [
                Update::Progress(0.25),
                Update::Warnings(warnings),
                failed("no"),
                Question::default().into(),
                Update::Ended,
            ];
            links.into_iter().map(Update::Link).chain(others)
        };
        assert_eq!(format!("{:?}", carried(updates())), format!("{:?}", updates().collect::<Vec<_>>()));
    }

    #[test]
    fn a_cut_packet_fails_the_source() {
        assert!(matches!(Unpacker::default().unpack(&[JSON_MESSAGE, 9, 0, 0, 0, b'{']), Update::Failed(_)));
    }
}
