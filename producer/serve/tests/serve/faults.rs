//! Nothing is lost or doubled on a bad network. `touchline bench faults` measures how smooth it stays.

use std::time::Duration;

use touchline_bench::LinkFault;
use touchline_client::FeedOptions;
use touchline_serve::Destination;

use crate::rig::{Rig, config, transports};
use crate::{Client, assert_same_in_any_order, sample_match, split};

const SECOND: Duration = Duration::from_secs(1);

/// A recorder and a viewer on each transport, each a second or two into the match.
fn clients(address: std::net::SocketAddr) -> Vec<Client> {
    let open = |options: FeedOptions| {
        transports(address).map(|url| Client::open(&url, options.clone().with_dead_after(2 * SECOND)))
    };
    let mut clients: Vec<_> =
        [FeedOptions::default(), FeedOptions::viewer()].into_iter().flat_map(open).collect();
    clients.iter_mut().for_each(|client| _ = client.read_to_frame(1000));
    clients
}

fn survives(fault: LinkFault) {
    let messages = sample_match(9);
    let (opening, rest) = split(&messages, 2600);
    let (middle, ending) = split(rest, 7000);
    let mut rig = Rig::live(config().with_heartbeat(SECOND), opening);
    let link = rig.link_to(rig.address);
    let mut clients = clients(link.address());
    link.inject(fault);
    rig.send(middle);
    clients.iter_mut().for_each(|client| _ = client.read_to_frame(5000));
    rig.end_with(ending);
    clients.into_iter().for_each(|client| assert_same_in_any_order(&client.read_to_end(), &messages));
}

#[test]
fn jitter_loses_nothing() {
    survives(LinkFault::Jitter { delay: SECOND / 10, jitter: SECOND * 3 / 10 });
}

#[test]
fn a_stall_long_enough_to_look_dead_loses_nothing() {
    survives(LinkFault::Stall(3 * SECOND));
}

#[test]
fn a_reset_loses_nothing() {
    survives(LinkFault::Reset);
}

#[test]
fn a_half_open_link_is_noticed_and_loses_nothing() {
    survives(LinkFault::HalfOpen);
}

#[test]
fn a_chunk_that_is_missing_for_a_while_loses_nothing() {
    survives(LinkFault::MissingChunk(SECOND * 3 / 2));
}

#[test]
fn a_stale_playlist_loses_nothing() {
    survives(LinkFault::StalePlaylist(2 * SECOND));
}

#[test]
fn a_producer_restart_loses_nothing() {
    let (messages, folder) = (sample_match(9), tempfile::tempdir().unwrap());
    let publishing = config().with_publish(Some(Destination::Folder(folder.path().into())));
    let mut first = Rig::live(publishing.clone(), split(&messages, 2600).0);
    let mut clients = clients(first.address);
    first.stop();
    let (again, ending) = split(&messages, 7000);
    let mut second = Rig::live(publishing.with_listen(first.address), again);
    clients.iter_mut().for_each(|client| _ = client.read_to_frame(5000));
    second.end_with(ending);
    clients.into_iter().for_each(|client| assert_same_in_any_order(&client.read_to_end(), &messages));
}
