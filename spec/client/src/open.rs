//! Runs a [`Follower`] on the feed's thread, with this machine's files, network and clock.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use touchline_wire::{Fault, Follower, Input, RequestId};

use crate::error::file_reason;
use crate::folder::{is_chunk_source, local_playlist};
use crate::requests::Requests;
use crate::{FeedError, FeedOptions, FeedSender, Location, Update, http};

const READ_BYTES: usize = 128 << 10;

pub(crate) fn read(location: &Location, options: FeedOptions, sender: &FeedSender) -> Result<(), FeedError> {
    let place = location.to_string();
    let result = match location {
        Location::Stdin => {
            push(Follower::pushed(place, None, options), std::io::stdin(), true, sender);
            Ok(())
        }
        Location::File(path) if path.is_dir() || is_chunk_source(path) => local_playlist(path, sender)
            .and_then(|first| follow(Follower::of_playlist(place, first, options.clone()), &options, sender)),
        Location::File(path) => open_file(path).map(|(file, length)| {
            push(Follower::pushed(place, length, options), file, length.is_none(), sender)
        }),
        Location::Http(url) | Location::WebSocket(url) => {
            follow(Follower::new(url.clone(), options.clone()), &options, sender)
        }
    };
    result.map_err(|fault| fault.into_error(location.to_string()))
}

/// The file, and its length unless it is a pipe.
fn open_file(path: &Path) -> Result<(File, Option<u64>), Fault> {
    let file = File::open(path).map_err(|error| Fault::Missing(file_reason(&error)))?;
    let length = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    Ok((file, length))
}

/// Hands over all updates, and then tells the follower the time, since the feed may have kept this thread waiting.
/// False once there is no more to do.
fn catch_up(follower: &mut Follower, began: Instant, sender: &FeedSender) -> bool {
    let pass_on = |follower: &mut Follower| {
        std::iter::from_fn(|| follower.poll_update()).all(|update| {
            let is_last = matches!(update, Update::Ended | Update::Failed(_));
            sender.send(update) && !is_last
        })
    };
    pass_on(follower) && {
        follower.handle_timeout(began.elapsed());
        pass_on(follower)
    }
}

/// A pipe is read on a second thread, so that the follower's timeouts still come while it is silent.
fn push(mut follower: Follower, mut source: impl Read + Send + 'static, is_pipe: bool, sender: &FeedSender) {
    let (began, mut buffer) = (Instant::now(), vec![0; READ_BYTES]);
    let mut read = move || next_input(&mut source, &mut buffer);
    let mut next: Box<dyn FnMut(Option<Duration>) -> Option<Input>> = if is_pipe {
        let (inputs, queue) = mpsc::sync_channel(1);
        std::thread::spawn(move || {
            let mut goes_on = true;
            while goes_on {
                let input = read();
                goes_on = matches!(input, Input::Body(_)) & inputs.send(input).is_ok();
            }
        });
        Box::new(move |wait| queue.recv_timeout(wait.unwrap_or(Duration::MAX)).ok())
    } else {
        Box::new(move |_| Some(read()))
    };
    while catch_up(&mut follower, began, sender) {
        match next(follower.poll_timeout().map(|due| due.saturating_sub(began.elapsed()))) {
            Some(input) => follower.handle_input(began.elapsed(), RequestId::PUSHED, input),
            None => follower.handle_timeout(began.elapsed()),
        }
    }
}

fn next_input(source: &mut impl Read, buffer: &mut [u8]) -> Input {
    loop {
        return match source.read(buffer) {
            Ok(0) => Input::End,
            Ok(count) => Input::Body(buffer[..count].to_vec()),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => Input::Failure(Fault::Missing(file_reason(&error))),
        };
    }
}

fn follow(mut follower: Follower, options: &FeedOptions, sender: &FeedSender) -> Result<(), Fault> {
    let (began, mut wanted) = (Instant::now(), sender.watch_wanted());
    http::runtime()?.block_on(async {
        let mut requests = Requests::new(options.dead_after);
        loop {
            if let Some(t) = *wanted.borrow_and_update() {
                follower.want(t);
            }
            if !catch_up(&mut follower, began, sender) {
                return Ok(());
            }
            std::iter::from_fn(|| follower.poll_action()).for_each(|action| requests.act(action));
            let deadline = follower.poll_timeout().and_then(|deadline| began.checked_add(deadline));
            tokio::select! {
                biased;
                inputs = requests.next_inputs() => {
                    inputs.into_iter().for_each(|(id, input)| follower.handle_input(began.elapsed(), id, input));
                }
                () = tokio::time::sleep_until(deadline.unwrap_or(began).into()), if deadline.is_some() => {}
                changed = wanted.changed() => if changed.is_err() {
                    return Ok(());
                },
            }
        }
    })
}
