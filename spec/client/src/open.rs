//! Runs a [`Follower`] on the feed's thread, with this machine's files, network and clock.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Instant;

use touchline_wire::{Fault, Follower, Input, RequestId};

use crate::error::file_reason;
use crate::folder::{is_chunk_source, local_playlist};
use crate::requests::Requests;
use crate::{FeedError, FeedOptions, FeedSender, Location, Update, http};

const READ_BYTES: usize = 128 << 10;

pub(crate) fn read(location: &Location, options: FeedOptions, sender: &FeedSender) -> Result<(), FeedError> {
    let place = location.to_string();
    let result = match location {
        Location::Stdin => push(Follower::pushed(place, None, options), std::io::stdin(), sender),
        Location::File(path) if path.is_dir() || is_chunk_source(path) => local_playlist(path, sender)
            .and_then(|first| follow(Follower::of_playlist(place, first, options.clone()), &options, sender)),
        Location::File(path) => open_file(path)
            .and_then(|(file, length)| push(Follower::pushed(place, length, options), file, sender)),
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

/// Hands over all updates, waiting for the feed to take them. False once there is no more to do.
fn pass_on(follower: &mut Follower, sender: &FeedSender) -> bool {
    std::iter::from_fn(|| follower.poll_update()).all(|update| {
        let is_last = matches!(update, Update::Ended | Update::Failed(_));
        sender.send(update) && !is_last
    })
}

fn push(mut follower: Follower, mut source: impl Read, sender: &FeedSender) -> Result<(), Fault> {
    let (began, mut buffer) = (Instant::now(), vec![0; READ_BYTES]);
    while pass_on(&mut follower, sender) {
        follower.handle_timeout(began.elapsed());
        let input = match source.read(&mut buffer) {
            Ok(0) => Input::End,
            Ok(count) => Input::Body(buffer[..count].to_vec()),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => Input::Failure(Fault::Missing(file_reason(&error))),
        };
        follower.handle_input(began.elapsed(), RequestId::PUSHED, input);
    }
    Ok(())
}

fn follow(mut follower: Follower, options: &FeedOptions, sender: &FeedSender) -> Result<(), Fault> {
    let (began, mut wanted) = (Instant::now(), sender.watch_wanted());
    http::runtime()?.block_on(async {
        let mut requests = Requests::new(options.dead_after);
        loop {
            if let Some(t) = *wanted.borrow_and_update() {
                follower.want(t);
            }
            if !pass_on(&mut follower, sender) {
                return Ok(());
            }
            // The feed may have kept this thread waiting, and that is not the network's slowness.
            follower.handle_timeout(began.elapsed());
            if !pass_on(&mut follower, sender) {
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
