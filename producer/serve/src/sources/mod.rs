//! Where matches come from: feeds that the server reads, and producers that push to it.

mod ingest;
mod pace;
mod playback;

use std::collections::HashSet;
use std::time::Duration;

use touchline_client::{BoxedError, Feed};
use touchline_model::Warnings;

pub(crate) use ingest::Ingest;
pub(crate) use playback::play;

use crate::context::Context;

/// The longest that a source's thread goes without noticing a shutdown.
const POLL: Duration = Duration::from_millis(100);

pub struct Source {
    /// For messages about it.
    pub name: String,
    pub kind: SourceKind,
    pub feed: Feed,
    /// The same again, from its start.
    pub reopen: Box<Reopen>,
}

type Reopen = dyn Fn() -> Result<Feed, BoxedError> + Send;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// A file or URL. Unless it turns out to be live, it is read twice, so that it plays in order of time.
    Stored,
    /// Already in order, and the same each time: a simulation.
    Generated,
    /// A pipe, which can be read only once.
    Pipe,
}

/// Reports each kind of warning once for a source.
#[derive(Default)]
struct WarnOnce(HashSet<String>);

impl WarnOnce {
    const MAX_KINDS: usize = 100;

    fn report(&mut self, context: &Context, source: &str, warnings: &Warnings) {
        for warning in warnings.iter() {
            if self.0.len() < Self::MAX_KINDS && self.0.insert(warning.kind.clone()) {
                context.warn(format!("{source}: {warning}"));
            }
        }
    }
}
