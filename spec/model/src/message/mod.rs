//! The messages of a stream, in the stream's own units.
//!
//! Deserialising is tolerant; the strict rules are in `check`.

mod branding;
mod color;
mod event;
mod id;
mod identity;
mod init;
mod kit_design;
pub(crate) mod lenient;
mod size;
mod skeleton;
mod state;

pub use branding::{Branding, Sign};
pub use color::Color;
pub use event::*;
pub use id::Id;
pub use init::*;
pub use kit_design::{KitDesign, KitPattern};
pub use skeleton::{Landmark, Skeleton};
pub use state::*;

use crate::Millis;

/// Fields that this version does not know, kept so that converting and relaying lose nothing.
pub type Extra = serde_json::Map<String, serde_json::Value>;

/// One object of a stream.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Init(Box<MatchInit>),
    State(State),
    Event(Event),
    /// An object whose `type` this version does not know, whole.
    Other(Extra),
}

impl Message {
    /// `None` for `match.init`, and for an unknown type with no usable `t`.
    pub fn t(&self) -> Option<Millis> {
        match self {
            Self::Init(_) => None,
            Self::State(state) => Some(state.t),
            Self::Event(event) => Some(event.t),
            Self::Other(fields) => fields.get("t").and_then(lenient::millis),
        }
    }

    /// Its `type`, such as `state`.
    pub fn type_name(&self) -> &str {
        match self {
            Self::Init(_) => "match.init",
            Self::State(_) => "state",
            Self::Event(event) => event.kind.type_name(),
            Self::Other(fields) => fields.get("type").and_then(|name| name.as_str()).unwrap_or_default(),
        }
    }
}

impl From<MatchInit> for Message {
    fn from(init: MatchInit) -> Self {
        Self::Init(Box::new(init))
    }
}

impl From<State> for Message {
    fn from(state: State) -> Self {
        Self::State(state)
    }
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        Self::Event(event)
    }
}
