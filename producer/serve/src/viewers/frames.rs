//! WebSocket frames on a bare socket.
//!
//! A viewer's socket does not go through tungstenite's stream, which would keep two buffers for each viewer
//! and frame every message again for each. A server's frames are unmasked, so all can share the same bytes.

use std::io::Cursor;

use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Control, Data, OpCode};

use crate::log::Item;

/// A viewer has nothing to say, so anything longer is a mistake or an attack.
const MAX_INCOMING_BYTES: u64 = 4096;
const MAX_CONTROL_BYTES: usize = 125;

pub(super) fn write(out: &mut Vec<u8>, opcode: OpCode, payload: &[u8]) {
    let header = FrameHeader { opcode, ..FrameHeader::default() };
    header.format(payload.len() as u64, out).expect("a Vec takes every write");
    out.extend_from_slice(payload);
}

pub(super) fn write_item(out: &mut Vec<u8>, item: Item) {
    match item {
        Item::Json { json, .. } => write(out, OpCode::Data(Data::Text), json),
        Item::Compact(bytes) => write(out, OpCode::Data(Data::Binary), bytes),
    }
}

pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    write(out, OpCode::Data(Data::Text), text.as_bytes());
}

pub(super) fn write_close(out: &mut Vec<u8>, code: CloseCode, reason: &str) {
    let reason = &reason[..reason.floor_char_boundary(MAX_CONTROL_BYTES - 2)];
    write(
        out,
        OpCode::Control(Control::Close),
        &[&u16::from(code).to_be_bytes(), reason.as_bytes()].concat(),
    );
}

#[derive(Debug, PartialEq)]
pub(super) enum Incoming {
    Ping(Vec<u8>),
    Close,
    /// A pong, or a message such as another server's "subscribe".
    Ignored,
    Invalid(CloseCode),
}

/// Takes one frame from the front of `buffer`, if it holds a whole one.
pub(super) fn take(buffer: &mut Vec<u8>) -> Option<Incoming> {
    let mut cursor = Cursor::new(&buffer[..]);
    let Ok(parsed) = FrameHeader::parse(&mut cursor) else {
        return Some(Incoming::Invalid(CloseCode::Protocol));
    };
    let (header, length) = parsed?;
    let Some(mask) = header.mask else { return Some(Incoming::Invalid(CloseCode::Protocol)) };
    if length > MAX_INCOMING_BYTES {
        return Some(Incoming::Invalid(CloseCode::Size));
    }
    let (start, end) = (cursor.position() as usize, (cursor.position() + length) as usize);
    let payload = buffer.get(start..end)?;
    let incoming = match header.opcode {
        OpCode::Control(_) if payload.len() > MAX_CONTROL_BYTES => Incoming::Invalid(CloseCode::Protocol),
        OpCode::Control(Control::Ping) => {
            Incoming::Ping(payload.iter().zip(mask.iter().cycle()).map(|(byte, mask)| byte ^ mask).collect())
        }
        OpCode::Control(Control::Close) => Incoming::Close,
        _ => Incoming::Ignored,
    };
    buffer.drain(..end);
    Some(incoming)
}

#[cfg(feature = "fuzzing")]
pub fn fuzz_socket_frames(bytes: &[u8]) {
    let mut buffer = bytes.to_vec();
    while let Some(incoming) = take(&mut buffer) {
        match incoming {
            Incoming::Ping(payload) => assert!(payload.len() <= MAX_CONTROL_BYTES),
            Incoming::Close | Incoming::Invalid(_) => return,
            Incoming::Ignored => {}
        }
    }
    assert!(buffer.len() as u64 <= MAX_INCOMING_BYTES + 14, "only part of one frame is ever held");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ping_is_unmasked_only_once_it_is_whole() {
        let mut buffer = vec![0x89, 0x82, 1, 2, 3, 4, b'h' ^ 1];
        assert_eq!(take(&mut buffer), None);
        buffer.push(b'i' ^ 2);
        assert_eq!(take(&mut buffer), Some(Incoming::Ping(b"hi".to_vec())));
        assert!(buffer.is_empty());
    }

    #[test]
    fn a_huge_or_unmasked_frame_is_refused_from_its_header() {
        assert_eq!(
            take(&mut vec![0x81, 0xfe, 0xff, 0xff, 0, 0, 0, 0]),
            Some(Incoming::Invalid(CloseCode::Size))
        );
        assert_eq!(take(&mut vec![0x81, 0x01, b'x']), Some(Incoming::Invalid(CloseCode::Protocol)));
    }
}
