mod ball;
mod checking;
mod goals;
mod limits;
mod people;
mod pitch;
mod play;
mod properties;
mod reading;
mod records;
mod skeletons;

use touchline_model::{Decoder, Message, Reader, StreamError, Strictness, Timeline, testing, to_json};

/// The made-up `match.init`, then these lines.
fn stream(lines: &[&str]) -> String {
    format!("{}\n{}\n", to_json(&testing::init().into()), lines.join("\n"))
}

fn timeline_of(lines: &[&str]) -> Timeline {
    Timeline::read(stream(lines).as_bytes()).unwrap()
}

fn frame_line(t: i64) -> String {
    to_json(&testing::jogging_frame(t).into())
}

/// The messages and the warnings' texts.
fn read_as(bytes: &[u8], strictness: Strictness) -> Result<(Vec<Message>, Vec<String>), StreamError> {
    let mut reader = Reader::with_decoder(bytes, Decoder::new(strictness))?;
    let messages = reader.by_ref().collect::<Result<_, _>>()?;
    Ok((messages, reader.take_warnings().iter().map(ToString::to_string).collect()))
}

fn read(bytes: impl AsRef<[u8]>) -> (Vec<Message>, Vec<String>) {
    read_as(bytes.as_ref(), Strictness::Tolerant).unwrap()
}
