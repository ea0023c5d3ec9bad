//! Matches that producers push. Each has a thread that outlives a dropped connection, and may have several producers.

mod producer;

use std::collections::HashMap;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use touchline_model::{MatchInit, Message};
use touchline_wire::order::StrayFilter;

use super::{POLL, WarnOnce};
use crate::context::Context;
use crate::lock::locked;
use crate::matches::{MatchSource, MatchWriter, Matches, is_same_match};

const MAX_MATCHES: usize = 256;
const QUEUED_BATCHES: usize = 8;
/// How long a match without `event.match_end` waits for its producer to come back.
const WAIT_AFTER_CLOSE: Duration = Duration::from_secs(10);
const WAIT_AFTER_DROP: Duration = Duration::from_secs(20 * 60);
/// Its slot is after every source named on the command line.
const SOURCE: MatchSource = MatchSource { slot: usize::MAX, is_repeatable: false, location: None };

pub(crate) struct Ingest {
    matches: Arc<Matches>,
    queues: Mutex<Vec<Queue>>,
    /// How many have connected, which numbers them.
    producers: AtomicU64,
}

/// The way to one match's thread.
#[derive(Clone)]
struct Queue {
    init: Arc<MatchInit>,
    /// Each input comes with the number of its producer.
    sender: SyncSender<(u64, Input)>,
}

enum Input {
    Joined,
    Messages(Vec<Message>),
    Left { on_purpose: bool },
}

impl Ingest {
    pub fn new(matches: Arc<Matches>) -> Self {
        Self { matches, queues: Mutex::default(), producers: AtomicU64::new(0) }
    }

    /// Begins the match, unless it is in play.
    fn queue_for(self: &Arc<Self>, init: &MatchInit) -> Result<Queue, String> {
        let (context, mut queues) = (&self.matches.context, locked(&self.queues));
        if let Some(queue) = queues.iter().find(|queue| is_same_match(&queue.init, init)) {
            return Ok(queue.clone());
        }
        if queues.len() >= MAX_MATCHES {
            return Err(format!("the server is at its limit of {MAX_MATCHES} pushed matches"));
        }
        if queues.iter().any(|queue| queue.init.match_id == init.match_id) {
            let id = &init.match_id;
            context.warn(format!(
                "ingest: a match with other teams or another start is also called {id}, and is kept apart"
            ));
        }
        let (sender, inputs) = mpsc::sync_channel(QUEUED_BATCHES);
        let queue = Queue { init: init.clone().into(), sender };
        let (ingest, init) = (self.clone(), queue.init.clone());
        context
            .spawn_thread("ingest", move || ingest.run(&init, &inputs))
            .map_err(|error| error.to_string())?;
        queues.push(queue.clone());
        Ok(queue)
    }

    fn run(&self, init: &Arc<MatchInit>, inputs: &Receiver<(u64, Input)>) {
        let context = &self.matches.context;
        let opened = MatchWriter::open(&self.matches, (**init).clone(), SOURCE);
        let written = opened.map(|mut writer| (write_match(context, &mut writer, inputs), writer));
        locked(&self.queues).retain(|queue| !Arc::ptr_eq(&queue.init, init));
        let error = match written {
            Ok((Ok(()), writer)) => return writer.finish(None),
            Ok((Err(error), writer)) => {
                writer.fail();
                error
            }
            Err(error) => error,
        };
        context.warn(format!("cannot keep the chunks of {}: {error}", init.match_id));
    }
}

/// Returns when the last producer has left and the wait for another is over.
fn write_match(
    context: &Context,
    writer: &mut MatchWriter,
    inputs: &Receiver<(u64, Input)>,
) -> io::Result<()> {
    // A filter for each producer, since a standby may be some way behind the main one.
    let mut producers: HashMap<u64, StrayFilter> = HashMap::new();
    let (mut warned, name) = (WarnOnce::default(), format!("ingest of {}", writer.served.key));
    // When the last producer left, and whether on purpose.
    let (mut left, mut last_on_purpose) = (Instant::now(), false);
    while !context.is_stopping()
        && (!producers.is_empty() || left.elapsed() < wait_for_return(writer.has_match_end, last_on_purpose))
    {
        let (asked, mut passed) = (Instant::now(), Vec::new());
        let input = inputs.recv_timeout(POLL);
        producers.values_mut().for_each(|strays| strays.handle_wait(asked.elapsed(), &mut passed));
        // Two producers of one match, a main and a standby, each send every frame.
        let has_standby = producers.len() > 1;
        match input {
            Ok((number, Input::Joined)) => {
                let play_is_at = writer.served.log_counts().last_frame_t;
                producers
                    .insert(number, play_is_at.map_or_else(StrayFilter::default, StrayFilter::resuming_at));
                writer.expect_repeats();
            }
            Ok((number, Input::Messages(batch))) => {
                let strays = producers.entry(number).or_default();
                batch.into_iter().for_each(|message| strays.handle_message(message, &mut passed));
            }
            Ok((number, Input::Left { on_purpose })) => {
                let mut strays = producers.remove(&number).unwrap_or_default();
                strays.finish(&mut passed);
                warned.report(context, &name, &strays.take_warnings());
                (left, last_on_purpose) = (Instant::now(), on_purpose);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        producers.values_mut().for_each(|strays| warned.report(context, &name, &strays.take_warnings()));
        for message in passed {
            writer.push(message)?;
            if has_standby {
                writer.expect_repeats();
            }
        }
        writer.flush();
        writer.seal_if_overdue()?;
    }
    Ok(())
}

fn wait_for_return(has_match_end: bool, left_on_purpose: bool) -> Duration {
    match (has_match_end, left_on_purpose) {
        (true, true) => Duration::ZERO,
        (false, false) => WAIT_AFTER_DROP,
        _ => WAIT_AFTER_CLOSE,
    }
}
