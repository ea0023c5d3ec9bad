use touchline_model::{Event, Millis, State, testing};

use super::*;

const TICK_MS: f64 = 1000.0 / 60.0;
const SOCKET: Supply = Supply::Live { chunk_secs: None };

fn frame(t: Millis) -> State {
    State { t, ..State::default() }
}

/// A viewer at 60 fps on a simulated clock, and a 10 Hz source whose frame `t` arrives at `arrival(t)`.
struct Viewer {
    playhead: Playhead,
    timeline: Timeline,
    supply: Supply,
    arrival: Box<dyn Fn(Millis) -> f64>,
    next_frame: Millis,
    wall: f64,
}

impl Viewer {
    fn new(supply: Supply, arrival: impl Fn(Millis) -> f64 + 'static) -> Self {
        let timeline = testing::timeline(Vec::<State>::new());
        Self {
            playhead: Playhead::default(),
            timeline,
            supply,
            arrival: Box::new(arrival),
            next_frame: 0,
            wall: 0.0,
        }
    }

    /// A complete one-minute recording.
    fn recording() -> Self {
        let mut viewer = Self::new(Supply::Complete, |t| if t <= 60_000 { 0.0 } else { f64::MAX });
        viewer.tick();
        viewer
    }

    fn tick(&mut self) -> Motion {
        self.wall += TICK_MS;
        while (self.arrival)(self.next_frame) <= self.wall {
            self.timeline.push(&frame(self.next_frame).into()).unwrap();
            self.next_frame += 100;
        }
        self.playhead.advance(TICK_MS / 1000.0, &self.timeline, self.supply)
    }

    fn run(&mut self, secs: f64) -> Vec<Motion> {
        (0..(secs * 60.0) as usize).map(|_| self.tick()).collect()
    }

    fn apply(&mut self, command: TimeCommand) -> f64 {
        self.playhead.apply(command, &self.timeline);
        self.playhead.t()
    }

    fn lag_ms(&self) -> f64 {
        (self.next_frame - 100) as f64 - self.playhead.t()
    }

    /// From its first movement on, the playhead keeps within 5% of real time and inside the data.
    #[track_caller]
    fn assert_smooth(&mut self, secs: f64) {
        let deadline = self.wall + 5000.0;
        while self.playhead.status() != Status::Live {
            assert!(self.wall < deadline, "it never started");
            self.tick();
        }
        for _ in 0..(secs * 60.0) as usize {
            let motion = self.tick();
            let rate = (motion.to - motion.from) / TICK_MS;
            assert!(!motion.jumped && (0.95..=1.05).contains(&rate), "{motion:?} at {}", self.wall);
            assert!(self.lag_ms() >= 0.0, "past the newest frame at {}", self.wall);
        }
    }
}

fn scatter(t: Millis) -> f64 {
    ((t as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as f64 / f64::from(1 << 24)
}

#[test]
fn steady_10_hz_plays_smoothly_two_to_three_frames_behind() {
    let mut viewer = Viewer::new(SOCKET, |t| t as f64 + 30.0);
    viewer.assert_smooth(60.0);
    assert!((180.0..350.0).contains(&viewer.lag_ms()), "{}", viewer.lag_ms());
}

#[test]
fn bursts_of_four_frames_play_smoothly() {
    Viewer::new(SOCKET, |t| (t / 400 * 400 + 300) as f64).assert_smooth(120.0);
}

#[test]
fn one_second_chunks_polled_twice_a_second_play_smoothly_about_three_behind() {
    let polled = |t: Millis| (((t / 1000 + 1) * 1000 + 40) as f64 / 520.0).ceil() * 520.0;
    let mut viewer = Viewer::new(Supply::Live { chunk_secs: Some(1.0) }, polled);
    viewer.assert_smooth(120.0);
    assert!((1700.0..3500.0).contains(&viewer.lag_ms()), "{}", viewer.lag_ms());
}

#[test]
fn jitter_of_300_ms_and_a_drifting_clock_play_smoothly() {
    for drift in [0.99, 1.0, 1.01] {
        Viewer::new(SOCKET, move |t| t as f64 * drift + 300.0 * scatter(t)).assert_smooth(300.0);
    }
}

#[test]
fn a_stall_holds_then_jumps_once_and_the_delay_comes_back_down() {
    let mut viewer = Viewer::new(SOCKET, |t| if (20_000..30_000).contains(&t) { 30_000.0 } else { t as f64 });
    viewer.run(25.0);
    assert_eq!((viewer.playhead.status(), viewer.playhead.t()), (Status::Buffering, 19_900.0 + COAST_MS));
    assert_eq!(viewer.run(8.0).iter().filter(|motion| motion.jumped).count(), 1);
    viewer.assert_smooth(70.0);
    assert!(viewer.lag_ms() < 400.0, "{}", viewer.lag_ms());
}

#[test]
fn a_late_joiner_starts_at_the_live_edge_however_the_backlog_comes() {
    for backlog_ms in [0.0, 2500.0] {
        let mut viewer =
            Viewer::new(SOCKET, move |t| (t as f64 - 600_000.0).max(t as f64 / 600_000.0 * backlog_ms));
        viewer.run(6.0);
        viewer.assert_smooth(10.0);
        assert!(viewer.lag_ms() < 2000.0, "{}", viewer.lag_ms());
    }
}

#[test]
fn a_source_faster_than_real_time_plays_at_1x_with_go_live_on_offer() {
    let mut viewer = Viewer::new(SOCKET, |t| t as f64 / 80.0);
    viewer.run(1.0);
    assert!(viewer.run(10.0).iter().all(|motion| (motion.to - motion.from - TICK_MS).abs() < 1e-6));
    assert!(matches!(viewer.playhead.status(), Status::Behind { secs } if secs > 800.0));
    viewer.apply(TimeCommand::GoLive);
    assert!(viewer.lag_ms() < 3.0 * 80.0 * TICK_MS, "within three drawn frames of the edge");
}

#[test]
fn someone_who_paused_is_left_alone_until_they_go_live() {
    let mut viewer = Viewer::new(SOCKET, |t| t as f64);
    viewer.run(5.0);
    let paused_at = viewer.apply(TimeCommand::Pause);
    viewer.run(10.0);
    viewer.apply(TimeCommand::Play);
    viewer.run(30.0);
    assert!((viewer.playhead.t() - paused_at - 30_000.0).abs() < 1.0);
    assert!(matches!(viewer.playhead.status(), Status::Behind { secs } if (9.5..10.5).contains(&secs)));
    viewer.apply(TimeCommand::GoLive);
    assert!(viewer.tick().jumped);
    viewer.assert_smooth(5.0);
}

#[test]
fn a_recording_ends_and_plays_again_from_the_start() {
    let mut viewer = Viewer::recording();
    viewer.apply(TimeCommand::Rate { rate: 100.0 });
    viewer.run(4.0);
    assert_eq!(
        (viewer.playhead.rate(), viewer.playhead.t(), viewer.playhead.status()),
        (16.0, 60_000.0, Status::Ended)
    );
    assert_eq!(viewer.apply(TimeCommand::TogglePause), 0.0);
}

#[test]
fn reverse_stops_at_the_start() {
    let mut viewer = Viewer::recording();
    viewer.apply(TimeCommand::Scrub { t: 1000.0 });
    viewer.apply(TimeCommand::Reverse);
    viewer.run(2.0);
    assert_eq!(
        (viewer.playhead.t(), viewer.playhead.status(), viewer.playhead.rate()),
        (0.0, Status::Paused, 1.0)
    );
}

#[test]
fn steps_land_on_frames() {
    let mut viewer = Viewer::recording();
    viewer.apply(TimeCommand::Scrub { t: 1050.0 });
    assert_eq!(
        [-1, -1, 3, i32::MAX].map(|frames| viewer.apply(TimeCommand::Step { frames })),
        [1000.0, 900.0, 1200.0, 60_000.0]
    );
    assert!(viewer.playhead.is_paused());
}

#[test]
fn a_loop_crosses_each_event_once_a_lap() {
    let mut viewer = Viewer::recording();
    viewer.timeline.push(&Event::new(2500, EventKind::MatchEnd).into()).unwrap();
    viewer.apply(TimeCommand::Loop { from: TimeSpec::Stream(2000), to: TimeSpec::Stream(3000) });
    let motions = viewer.run(5.0);
    assert!(motions.iter().all(|motion| (2000.0..=3000.0).contains(&motion.to)));
    let played = motions.iter().filter(|motion| !motion.jumped);
    assert_eq!(
        played.map(|motion| viewer.timeline.events_between(motion.from, motion.to).len()).sum::<usize>(),
        5
    );
}

#[test]
fn a_seek_waits_for_its_data_and_fails_only_when_there_is_no_more() {
    let mut viewer = Viewer::new(Supply::Loading, |t| t as f64 / 50.0);
    viewer.apply(TimeCommand::Seek { to: TimeSpec::Stream(40_000) });
    viewer.run(1.0);
    assert!((40_000.0..40_300.0).contains(&viewer.playhead.t()));
    viewer.apply(TimeCommand::Seek { to: TimeSpec::Goal(1) });
    viewer.tick();
    assert_eq!((viewer.playhead.take_error(), viewer.playhead.status()), (None, Status::Buffering));
    viewer.supply = Supply::Complete;
    viewer.tick();
    assert_eq!(viewer.playhead.take_error(), Some(TimeError::NoSuchGoal { wanted: 1, goals: 0 }));
}

#[test]
fn event_keys_land_just_before_each_event() {
    let mut viewer = Viewer::recording();
    for t in [10_000, 30_000] {
        viewer.timeline.push(&Event::new(t, EventKind::Offside { player: "H9".into() }).into()).unwrap();
    }
    let keys =
        [TimeCommand::NextEvent, TimeCommand::NextEvent, TimeCommand::NextEvent, TimeCommand::PreviousEvent];
    assert_eq!(keys.map(|key| viewer.apply(key)), [7000.0, 27_000.0, 27_000.0, 7000.0]);
}

#[test]
fn an_empty_interval_is_passed_over() {
    let mut viewer = Viewer::recording();
    (900_000..910_000).step_by(100).for_each(|t| _ = viewer.timeline.push(&frame(t).into()));
    viewer.apply(TimeCommand::Scrub { t: 60_000.0 });
    viewer.run(8.0);
    assert!((901_000.0..903_000.0).contains(&viewer.playhead.t()), "{}", viewer.playhead.t());
}
