//! About how much memory a message takes. Unknown fields can make that many times its text.

use serde_json::Value;

use super::{Event, Extra, Id, Message, PlayerState, State};

/// One node of a `BTreeMap`, which even a single field costs.
const MAP_BYTES: usize = 640;

impl Message {
    /// About how much memory it takes, for bounding a queue of messages.
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Init(init) => serde_json::to_value(init).map_or(0, |value| value_bytes(&value)),
                Self::State(state) => state_bytes(state),
                Self::Event(event) => event.heap_bytes(),
                Self::Other(fields) => extra_bytes(fields),
            }
    }
}

impl Event {
    pub(crate) fn heap_bytes(&self) -> usize {
        serde_json::to_vec(&self.kind).map_or(0, |json| json.len()) + extra_bytes(&self.extra)
    }
}

fn state_bytes(state: &State) -> usize {
    let people = state.players.iter().chain(&state.officials);
    let ids = [&state.possession, &state.ball.carrier].into_iter().flatten();
    (state.players.capacity() + state.officials.capacity()) * size_of::<PlayerState>()
        + people.map(|person| person.id.len() + extra_bytes(&person.extra)).sum::<usize>()
        + ids.map(Id::as_str).chain(state.clock_display.as_deref()).map(str::len).sum::<usize>()
        + extra_bytes(&state.ball.extra)
        + extra_bytes(&state.extra)
}

fn extra_bytes(extra: &Extra) -> usize {
    if extra.is_empty() {
        return 0;
    }
    let fields = extra.iter().map(|(name, value)| 2 * size_of::<String>() + name.len() + value_bytes(value));
    MAP_BYTES + fields.sum::<usize>()
}

fn value_bytes(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(items) => {
                (items.capacity() - items.len()) * size_of::<Value>()
                    + items.iter().map(value_bytes).sum::<usize>()
            }
            Value::Object(fields) => extra_bytes(fields),
            _ => 0,
        }
}
