//! Writes messages as compact JSON, with positions to the centimetre.

use std::io::{self, Write};

use serde::Serialize;

use crate::{BallState, Event, Extra, Message, PlayerState, State};

const POSITION_DECIMALS: u32 = 2;
const FINE_DECIMALS: u32 = 3;

/// Writes one message a line. Give it a buffered sink.
pub struct Writer<W> {
    sink: W,
    line: Vec<u8>,
}

impl<W: Write> Writer<W> {
    pub fn new(sink: W) -> Self {
        Self { sink, line: Vec::new() }
    }

    /// Writes one line, with positions to the centimetre.
    pub fn write(&mut self, message: &Message) -> io::Result<()> {
        self.line.clear();
        write_json(message, &mut self.line);
        self.line.push(b'\n');
        self.sink.write_all(&self.line)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }

    /// The sink, not flushed.
    pub fn into_inner(self) -> W {
        self.sink
    }
}

/// One message as JSON, with no newline.
pub fn to_json(message: &Message) -> String {
    let mut json = Vec::new();
    write_json(message, &mut json);
    String::from_utf8(json).expect("JSON is written from UTF-8 parts")
}

/// Appends one message as JSON, with no newline.
pub fn write_json(message: &Message, out: &mut Vec<u8>) {
    match message {
        Message::Init(init) => serialize(out, init),
        Message::State(state) => write_state(out, state),
        Message::Event(event) => write_event(out, event),
        Message::Other(fields) => serialize(out, fields),
    }
}

fn write_event(out: &mut Vec<u8>, event: &Event) {
    let mut kind = event.kind.clone();
    kind.map_coordinates(|value| (value * 100.0).round() / 100.0);
    let type_end = out.len() + r#"{"type":"""#.len() + kind.type_name().len();
    serialize(out, &kind);
    out.pop();
    // `t` goes second, where someone reading the file looks for it.
    out.splice(type_end..type_end, format!(r#","t":{}"#, event.t).into_bytes());
    close(out, &event.extra);
}

fn write_state(out: &mut Vec<u8>, state: &State) {
    out.extend_from_slice(br#"{"type":"state","t":"#);
    out.extend_from_slice(itoa::Buffer::new().format(state.t).as_bytes());
    optional(out, "period", state.period.as_ref());
    optional(out, "clock_display", state.clock_display.as_ref());
    optional(out, "x_live", state.live.as_ref());
    optional(out, "x_possession", state.possession.as_ref());
    key(out, "ball");
    write_ball(out, &state.ball);
    key(out, "players");
    list(out, &state.players, write_player);
    if !state.officials.is_empty() {
        key(out, "x_officials");
        list(out, &state.officials, write_player);
    }
    close(out, &state.extra);
}

fn write_ball(out: &mut Vec<u8>, ball: &BallState) {
    out.extend_from_slice(br#"{"pos":"#);
    point(out, &ball.pos.to_array());
    if let Some(vel) = ball.vel {
        key(out, "vel");
        point(out, &vel.to_array());
    }
    optional(out, "carrier", ball.carrier.as_ref());
    optional(out, "x_tracked", (!ball.tracked).then_some(&false));
    close(out, &ball.extra);
}

fn write_player(out: &mut Vec<u8>, player: &PlayerState) {
    out.extend_from_slice(br#"{"id":"#);
    serialize(out, &player.id);
    key(out, "pos");
    point(out, &player.pos.to_array());
    key(out, "facing");
    decimal(out, player.facing, FINE_DECIMALS);
    if !player.extra.contains_key("anim") {
        out.extend_from_slice(br#","anim":""#);
        out.extend_from_slice(player.anim.name().as_bytes());
        out.push(b'"');
    }
    optional(out, "has_ball", player.has_ball.as_ref());
    if let Some(fatigue) = player.fatigue {
        key(out, "fatigue");
        decimal(out, fatigue, FINE_DECIMALS);
    }
    optional(out, "x_estimated", player.estimated.then_some(&true));
    close(out, &player.extra);
}

fn serialize(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("messages have only string keys, and a Vec takes every write");
}

#[inline]
fn key(out: &mut Vec<u8>, name: &str) {
    out.extend_from_slice(b",\"");
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b"\":");
}

#[inline]
fn optional(out: &mut Vec<u8>, name: &str, value: Option<&impl Serialize>) {
    if let Some(value) = value {
        key(out, name);
        serialize(out, value);
    }
}

fn close(out: &mut Vec<u8>, extra: &Extra) {
    for (name, value) in extra {
        out.push(b',');
        serialize(out, name);
        out.push(b':');
        serialize(out, value);
    }
    out.push(b'}');
}

fn list<T>(out: &mut Vec<u8>, items: &[T], write_item: impl Fn(&mut Vec<u8>, &T)) {
    out.push(b'[');
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_item(out, item);
    }
    out.push(b']');
}

fn point(out: &mut Vec<u8>, coordinates: &[f32]) {
    list(out, coordinates, |out, &value| decimal(out, value, POSITION_DECIMALS));
}

/// Fixed-point without trailing zeros: several times faster than printing the shortest float.
#[inline]
fn decimal(out: &mut Vec<u8>, value: f32, decimals: u32) {
    let scale = 10_u32.pow(decimals);
    let scaled = (f64::from(value.abs()) * f64::from(scale) + 0.5) as u32;
    if value < 0.0 && scaled > 0 {
        out.push(b'-');
    }
    out.extend_from_slice(itoa::Buffer::new().format(scaled / scale).as_bytes());
    let (mut fraction, mut place) = (scaled % scale, scale);
    if fraction > 0 {
        out.push(b'.');
    }
    while fraction > 0 {
        place /= 10;
        out.push(b'0' + (fraction / place) as u8);
        fraction %= place;
    }
}
