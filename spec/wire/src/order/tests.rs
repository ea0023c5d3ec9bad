use std::io::Cursor;
use std::time::Duration;

use touchline_model::{Event, EventKind, MatchInit, Message, Millis, State, testing};

use super::*;

const MINUTE: Millis = 60_000;
const HOUR: Millis = 60 * MINUTE;

fn init(id: &str) -> Message {
    MatchInit { match_id: id.into(), ..testing::init() }.into()
}

fn frame(t: Millis) -> Message {
    State { t, ..State::default() }.into()
}

fn frames(times: std::ops::Range<Millis>) -> Vec<Message> {
    times.step_by(40).map(frame).collect()
}

fn event(t: Millis) -> Message {
    Event::new(t, EventKind::MatchEnd).into()
}

fn outline(messages: &[Message]) -> Vec<(&str, Option<Millis>)> {
    messages.iter().map(|message| (message.type_name(), message.t())).collect()
}

fn spool_sorted(messages: &[Message]) -> Vec<Message> {
    let mut sorter = SpoolSorter::new(Cursor::new(Vec::new()));
    messages.iter().for_each(|message| sorter.push(message).unwrap());
    sorter.into_sorted().unwrap().map(Result::unwrap).collect()
}

/// The sorted messages, and the most that were read and not yet given back.
fn two_pass_sorted(messages: &[Message]) -> (Vec<Message>, usize) {
    let (mut sorter, mut sorted, mut most_held) = (TwoPassSorter::default(), Vec::new(), 0);
    messages.iter().for_each(|message| sorter.scan(message.clone()));
    sorter.rewind();
    for (index, message) in messages.iter().enumerate() {
        sorter.push(message.clone());
        sorted.extend(std::iter::from_fn(|| sorter.pop(false)));
        most_held = most_held.max(index.saturating_sub(sorted.len()));
    }
    sorted.extend(std::iter::from_fn(|| sorter.pop(true)));
    (sorted, most_held)
}

#[test]
fn both_sorters_order_a_shuffled_match_and_drop_its_repeats() {
    let mut ordered =
        [vec![init("a")], frames(0..20_000), (0..20).map(|n| event(n * 1000 + 1)).collect()].concat();
    ordered.sort_by_key(Message::t);
    for seed in 0..5 {
        let mut file = [&ordered[..], &ordered[100..200]].concat();
        fastrand::Rng::with_seed(seed).shuffle(&mut file[1..]);
        assert_eq!(outline(&spool_sorted(&file)), outline(&ordered));
        assert_eq!(two_pass_sorted(&file).0, ordered);
    }
}

#[test]
fn the_later_of_two_frames_wins_and_matches_stay_apart() {
    let later = Message::from(State { t: 5, period: Some(2), ..State::default() });
    let file = [init("a"), frame(5), event(5), later.clone(), init("empty"), init("b"), frame(0), init("c")];
    let expected = [init("a"), event(5), later, init("empty"), init("b"), frame(0), init("c")];
    assert_eq!(spool_sorted(&file), expected);
    assert_eq!(two_pass_sorted(&file).0, expected);
}

#[test]
fn a_repeated_init_is_merged_into_the_first() {
    let mut shorter = testing::init();
    shorter.teams[0].players.pop();
    shorter.venue = Some("Later".to_owned());
    let sorted = spool_sorted(&[testing::init().into(), frame(0), shorter.into()]);
    assert_eq!(sorted, [MatchInit { venue: Some("Later".to_owned()), ..testing::init() }.into(), frame(0)]);
}

#[test]
fn two_passes_hold_little_for_events_listed_last_or_a_frame_an_hour_ahead() {
    let mut file = [vec![init("a")], frames(0..MINUTE), vec![event(30_001), event(1)]].concat();
    file.insert(10, frame(HOUR));
    let (sorted, most_held) = two_pass_sorted(&file);
    file.sort_by_key(Message::t);
    assert_eq!(sorted, file);
    assert!(most_held < 60, "{most_held}");
}

/// A filter, and what it has passed on.
#[derive(Default)]
struct Filtered(StrayFilter, Vec<Message>);

impl Filtered {
    fn send(&mut self, messages: &[Message]) -> &[Message] {
        messages.iter().for_each(|message| self.0.handle_message(message.clone(), &mut self.1));
        &self.1
    }

    fn wait(&mut self, ms: Millis) -> &[Message] {
        self.0.handle_wait(Duration::from_millis(ms as u64), &mut self.1);
        &self.1
    }

    /// All that was passed on, and whether there was a warning.
    fn finish(mut self) -> (Vec<Message>, bool) {
        self.0.finish(&mut self.1);
        (self.1, !self.0.take_warnings().is_empty())
    }
}

fn filtered(messages: &[Message]) -> (Vec<Message>, bool) {
    let mut filter = Filtered::default();
    filter.send(messages);
    filter.finish()
}

fn two_halves() -> Vec<Message> {
    let interval = vec![event(2000), event(5 * MINUTE), event(15 * MINUTE)];
    let second_half = frames(15 * MINUTE..15 * MINUTE + 2000);
    [vec![init("a"), event(0)], frames(0..2000), interval, second_half, vec![event(20 * MINUTE)]].concat()
}

#[test]
fn even_play_is_never_held() {
    let mut filter = Filtered::default();
    let mut count = filter.send(&[init("a"), frame(0), frame(40)]).len();
    assert_eq!(count, 3);
    for message in [frame(80), event(5000), frame(160), frame(120), event(-HOUR), frame(1200), init("a")] {
        count += 1;
        assert_eq!(filter.send(&[message]).len(), count);
    }
}

#[test]
fn a_stray_anywhere_costs_only_itself_and_is_reported() {
    let clean = two_halves();
    let strays =
        [frame(HOUR), frame(30 * HOUR), frame(-HOUR), event(HOUR), event(30 * HOUR), event(-30 * HOUR)];
    for (stray, at) in strays.iter().flat_map(|stray| (1..=clean.len()).map(move |at| (stray, at))) {
        let (got, has_warned) = filtered(&[&clean[..at], std::slice::from_ref(stray), &clean[at..]].concat());
        assert_eq!(outline(&got), outline(&clean), "{:?} at {at}", stray.t());
        assert!(has_warned);
    }
}

#[test]
fn a_short_burst_of_strays_is_dropped_too() {
    let (got, _) = filtered(&[frames(0..400), frames(HOUR..HOUR + 200), frames(600..1000)].concat());
    assert_eq!(got, [frames(0..400), frames(600..1000)].concat());
}

#[test]
fn true_jumps_lose_nothing_and_keep_their_order() {
    let sparse = (0..25).map(|n| frame(n * 20_000)).collect();
    let resent = [frames(0..8000), frames(0..9000)].concat();
    let two_matches = [vec![init("a")], frames(HOUR..HOUR + 80), vec![init("b"), frame(0)]].concat();
    let events_alone = (0..3000).map(|n| event(n * 2000)).collect();
    let late_join = [vec![init("a"), event(0), event(HOUR)], frames(2 * HOUR..2 * HOUR + 80)].concat();
    for stream in [two_halves(), sparse, resent, two_matches, events_alone, late_join] {
        let (got, has_warned) = filtered(&stream);
        assert_eq!((outline(&got), has_warned), (outline(&stream), false));
    }
}

#[test]
fn a_jump_as_long_as_the_silence_before_it_goes_on_at_once() {
    let mut filter = Filtered::default();
    filter.send(&frames(0..80));
    filter.wait(5 * MINUTE);
    assert_eq!(filter.send(&[event(5 * MINUTE)]).len(), 3);
    filter.wait(10 * MINUTE);
    assert_eq!(filter.send(&[frame(15 * MINUTE)]).len(), 4);
}

#[test]
fn a_pause_lets_out_a_first_frame_and_events_but_not_a_lone_jump() {
    let mut filter = Filtered::default();
    assert_eq!(filter.send(&[frame(0)]), []);
    assert_eq!(filter.wait(1000), [frame(0)]);
    filter.send(&[frame(HOUR), event(MINUTE)]);
    assert_eq!(filter.wait(20_000), [frame(0), event(MINUTE)]);
    assert_eq!(filter.send(&[frame(40)]), [frame(0), event(MINUTE), frame(40)]);
    assert_eq!(Filtered(StrayFilter::resuming_at(0), Vec::new()).send(&[frame(40)]), [frame(40)]);
}

#[test]
fn a_message_that_is_only_early_goes_on_at_its_time() {
    let mut stream = frames(0..MINUTE);
    stream.splice(5..5, [event(30_001), frame(5001)]);
    let (got, _) = filtered(&stream);
    stream.sort_by_key(Message::t);
    assert_eq!(outline(&got), outline(&stream));
}

#[test]
fn whatever_the_times_each_message_goes_on_once_or_is_counted_as_skipped() {
    for seed in 0..300 {
        let (mut random, mut filter, mut t) = (fastrand::Rng::with_seed(seed), Filtered::default(), 0);
        for _ in 0..200 {
            let reach = *random.choice(&[40, 40, 40, 5000, HOUR, 40 * HOUR]).unwrap();
            let stamp = t + random.i64(-reach..=reach);
            t = if random.u8(..10) == 0 { stamp } else { t + 40 };
            filter.send(&[if random.bool() { frame(stamp) } else { event(stamp) }]);
            filter.wait(if random.u8(..20) == 0 { 2000 } else { 0 });
        }
        filter.0.finish(&mut filter.1);
        let warnings = filter.0.take_warnings();
        let skipped =
            warnings.iter().find(|warning| warning.kind.contains("skipped")).map_or(0, |found| found.count);
        assert_eq!(filter.1.len() as u64 + skipped, 200, "seed {seed}");
    }
}
