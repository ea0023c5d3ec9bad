use std::f32::consts::TAU;
use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use kira::sound::Sound;
use touchline_model::{
    Anim, Event, EventKind, MatchInit, Message, Millis, Severity, Sport, Timeline, testing,
};
use touchline_scene::{Action, Animator, Cast, Motion};

use crate::clip::Clip;
use crate::cues::{Cue, CueReader, cues_between};
use crate::mixer::{Mixer, Order};
use crate::output::MatchSound;
use crate::{Fetch, Soundtrack, Speakers};

/// 20 s at 25 Hz with the ball on `path`, H9 standing on the centre spot, and these events.
fn match_of(path: impl Fn(f32) -> Vec3, events: &[(i64, EventKind)]) -> Timeline {
    let frames =
        (0..=500).map(|n| testing::frame(n * 40, path(n as f32 / 25.0), &[("H9", Vec2::ZERO)]).into());
    testing::timeline(
        frames.chain(events.iter().map(|(t, kind)| Message::from(Event::new(*t, kind.clone())))),
    )
}

fn foul() -> EventKind {
    EventKind::Foul { player: "H9".into(), victim: None, severity: Severity::Soft }
}

/// The left channel of the WAV of a whole match.
fn render(timeline: &Timeline, fetch: Option<Fetch>) -> Vec<f32> {
    let mut wav = Cursor::new(Vec::new());
    let mut soundtrack = Soundtrack::new(&mut wav, fetch).unwrap();
    soundtrack.add(timeline, 0.0, 12.0).unwrap();
    soundtrack.finish().unwrap();
    let samples = hound::WavReader::new(&wav.get_ref()[..]).unwrap().into_samples::<i16>().step_by(2);
    samples.map(|sample| f32::from(sample.unwrap()) / 32768.0).collect()
}

fn between(samples: &[f32], from_secs: f32, to_secs: f32) -> &[f32] {
    &samples[(from_secs * 48_000.0) as usize..(to_secs * 48_000.0) as usize]
}

fn dbfs(samples: &[f32]) -> f32 {
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).log10()
}

fn power_near(samples: &[f32], hertz: f32) -> f32 {
    let at = |hertz: f32| {
        samples
            .iter()
            .enumerate()
            .map(|(n, s)| Vec2::from_angle(TAU * hertz * n as f32 / 48_000.0) * *s)
            .sum::<Vec2>()
    };
    (-20..=20).map(|step| at(hertz + step as f32 * 10.0).length_squared()).sum()
}

#[test]
fn the_crowd_rests_near_minus_26_dbfs_and_rises_8_db_for_an_attack_and_14_for_a_goal() {
    let goal = EventKind::Goal { player: "H9".into(), team: "H".into(), assist: None, own_goal: false };
    let lull = render(&match_of(|_| Vec3::ZERO, &[]), None);
    let attack = render(&match_of(|_| Vec3::X * 46.0, &[]), None);
    let roar = render(&match_of(|_| Vec3::ZERO, &[(1000, goal)]), None);
    let levels = [&lull, &attack, &roar].map(|samples| dbfs(between(samples, 2.0, 9.0)));
    assert!(
        levels.iter().zip([-26.0, -18.0, -12.0]).all(|(level, wanted)| (level - wanted).abs() < 1.5),
        "{levels:?}"
    );
    assert!(roar.iter().all(|sample| sample.abs() <= 0.892), "peaks stop at -1 dBFS");
    assert_eq!(lull.len(), 12 * 48_000);
}

#[test]
fn a_foul_is_whistled_near_2800_hz_when_it_happens() {
    let samples = render(&match_of(|_| Vec3::ZERO, &[(3000, foul())]), None);
    let [before, during, after] =
        [2.75, 3.0, 3.3].map(|from| power_near(between(&samples, from, from + 0.25), 2800.0));
    assert!(during > 50.0 * before.max(after), "{before} {during} {after}");
}

#[test]
fn a_kick_sounds_once_when_the_ball_leaves_even_if_its_event_is_late() {
    let pass = EventKind::Pass { from: "H9".into(), to: None, target: Vec2::X, success: None };
    let timeline = match_of(|secs| Vec3::X * 15.0 * (secs - 2.01).clamp(0.0, 2.0), &[(2400, pass)]);
    let in_slices: Vec<_> = (0..600)
        .flat_map(|n| cues_between(&timeline, f64::from(n) * 20.0, f64::from(n + 1) * 20.0))
        .collect();
    assert!(matches!(in_slices[..], [(2010, Cue::Kick { .. })]), "{in_slices:?}");
}

#[test]
fn a_live_kick_sounds_once_though_later_frames_move_it() {
    let pass = EventKind::Pass { from: "H9".into(), to: None, target: Vec2::X, success: None };
    // With a prompt event it is first put too early, and with none it is found only once it has passed.
    for (events, delay) in [(vec![Message::from(Event::new(1700, pass))], 120), (Vec::new(), 0)] {
        let (mut timeline, mut reader, mut cues) =
            (testing::timeline(events), CueReader::default(), Vec::new());
        for t in (0..4000).step_by(40) {
            let ball = Vec3::X * 15.0 * (t as f32 / 1000.0 - 1.99).max(0.0);
            timeline.push(&testing::frame(t, ball, &[("H9", Vec2::ZERO)]).into()).unwrap();
            cues.extend(reader.advance(&timeline, (t - delay - 40) as f64, (t - delay) as f64));
        }
        assert!(matches!(cues[..], [(_, Cue::Kick { .. })]), "{cues:?}");
    }
}

#[test]
fn a_rebound_off_the_post_rings() {
    let timeline = match_of(|secs| Vec3::new(52.4 - 20.0 * (secs - 2.0).abs().min(1.0), 3.7, 1.0), &[]);
    assert_eq!(cues_between(&timeline, 0.0, 9000.0), [(2000, Cue::Woodwork)]);

    let mut basketball = timeline.clone();
    basketball.push(&MatchInit { sport: Sport::Basketball, ..testing::init() }.into()).unwrap();
    assert_eq!(cues_between(&basketball, 0.0, 9000.0), [], "there is no post");
}

/// Watches a match, and checks that a player meets the ball at each kick that is heard, and that a kick is heard
/// at the middle of each swing. Gives the number of kicks.
fn assert_kicks_are_heard_as_seen(timeline: &Timeline, until: Millis) -> usize {
    use Action::*;
    const STEP: Millis = 20;
    let (cast, mut animator) = (Cast::of(timeline), Animator::default());
    let cues = cues_between(timeline, 0.0, until as f64).into_iter();
    let heard: Vec<_> = cues.filter(|(_, cue)| matches!(cue, Cue::Kick { .. })).map(|(t, _)| t).collect();
    for &t in &heard {
        let kicker = timeline.kicks_between((t - 1) as f64, t as f64).next().unwrap().player;
        let figures = animator.animate(timeline, &cast, t as f64).0;
        let Some(figure) = figures.iter().find(|figure| figure.ix == kicker) else { continue };
        let plays_it = matches!(figure.action, Some(Pass | Kick | Shoot | Header | Tackle | Catch | Dive));
        assert!(plays_it, "a kick is heard at {t}, and {:?} is seen", figure.action);
    }
    let mut swings = vec![None; timeline.people().len()];
    for t in (timeline.span().unwrap().0..until).step_by(STEP as usize) {
        for figure in animator.animate(timeline, &cast, t as f64).0 {
            let is_swinging = matches!(figure.action, Some(Pass | Kick | Shoot | Header));
            let swing = &mut swings[figure.ix.index()];
            if is_swinging {
                swing.get_or_insert(t);
            } else if let Some(start) = swing.take() {
                // A swing that runs into another action has no middle to go by.
                let is_whole = figure.action.is_none()
                    && [400, 600, 900].iter().any(|ms| (t - start - ms).abs() <= STEP);
                let (middle, slack) =
                    ((start + t - STEP) / 2, if is_whole { STEP } else { (t - start) / 2 + 450 });
                assert!(
                    heard.iter().any(|heard| (heard - middle).abs() <= slack),
                    "a kick is seen at {middle}, in silence"
                );
            }
        }
    }
    heard.len()
}

#[test]
fn the_kick_that_is_heard_is_the_kick_that_is_seen_however_the_stream_tells_of_it() {
    let pass = || EventKind::Pass { from: "H9".into(), to: None, target: Vec2::X, success: None };
    let struck = |secs: f32| Vec3::new(0.4 + 15.0 * (secs - 2.01).clamp(0.0, 2.0), 0.0, 0.11);
    for (events, tag) in [
        (vec![], None),
        (vec![(2400, pass())], None),
        (vec![], Some(1640)),
        (vec![(1500, pass())], Some(2200)),
    ] {
        let (mut moving, mut still) = (match_of(struck, &events), match_of(|_| Vec3::X * 30.0, &events));
        for (timeline, t) in [&mut moving, &mut still].into_iter().zip(tag.into_iter().cycle()) {
            let mut frame = testing::frame(t, timeline.ball_at(t as f64).unwrap().pos, &[("H9", Vec2::ZERO)]);
            frame.players[0].anim = Anim::Kick;
            timeline.push(&frame.into()).unwrap();
        }
        assert_eq!(assert_kicks_are_heard_as_seen(&moving, 5000), 1);
        assert_eq!(assert_kicks_are_heard_as_seen(&still, 5000), events.len() + tag.iter().len());
    }
}

#[test]
fn every_kick_of_a_simulated_attack_is_heard_as_it_is_seen() {
    let timeline = Timeline::read(&include_bytes!("../../../replays/goal.ndjson.gz")[..]).unwrap();
    assert!(assert_kicks_are_heard_as_seen(&timeline, timeline.span().unwrap().1) >= 3);
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn three_frames_behind_a_live_edge_nearly_every_kick_is_heard_once() {
    let path = format!("{}/streams/real-6min.ndjson.gz", std::env::var("TOUCHLINE_SAMPLES").unwrap());
    let mut arriving =
        touchline_model::Reader::new(std::fs::File::open(path).unwrap()).unwrap().map(Result::unwrap);
    let (mut timeline, mut reader) =
        (Timeline::from_messages(arriving.next()).unwrap(), CueReader::default());
    let kick_times =
        |cues: Vec<_>| cues.into_iter().filter(|(_, cue)| matches!(cue, Cue::Kick { .. })).map(|(t, _)| t);
    let mut heard: Vec<Millis> = Vec::new();
    for t in (0..355_000).step_by(16) {
        while timeline.frame_span().is_none_or(|(_, newest)| newest < t + 120) {
            timeline.push(&arriving.next().unwrap()).unwrap();
        }
        heard.extend(kick_times(reader.advance(&timeline, (t - 16) as f64, t as f64)));
    }
    let kicks: Vec<_> = kick_times(cues_between(&timeline, 0.0, 354_000.0)).collect();
    let once =
        kicks.iter().filter(|&t| heard.iter().filter(|&heard| (heard - t).abs() < 300).count() == 1).count();
    println!("{once} of {} kicks heard once, in {} sounds", kicks.len(), heard.len());
    // Live, a kick whose event comes early is seen and heard at the event, since its contact is yet to arrive.
    assert!(once * 100 >= kicks.len() * 85 && heard.len() * 10 <= kicks.len() * 12);
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn every_kick_of_real_tracking_is_heard_as_it_is_seen() {
    let path = format!("{}/streams/real-6min.ndjson.gz", std::env::var("TOUCHLINE_SAMPLES").unwrap());
    let timeline = Timeline::read(std::fs::File::open(path).unwrap()).unwrap();
    let kicks = assert_kicks_are_heard_as_seen(&timeline, 360_000);
    println!("{kicks} kicks");
    assert!(kicks > 50);
}

pub fn wav(sample_rate: u32, channels: u16, samples: impl Iterator<Item = i16>) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut wav, spec).unwrap();
    samples.for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    wav.into_inner()
}

#[test]
fn commentary_is_fetched_and_heard() {
    let tone =
        wav(22_050, 1, (0..22_050).map(|n| ((TAU * 5000.0 * n as f32 / 22_050.0).sin() * 9000.0) as i16));
    let fetch: Fetch =
        Arc::new(move |uri, _| Ok(if uri == "line.wav" { tone.clone() } else { b"junk".to_vec() }));

    let line = |uri: &str| EventKind::Commentary {
        text: String::new(),
        speaker: None,
        voice_id: None,
        audio_uri: Some(uri.to_owned()),
    };
    let samples =
        render(&match_of(|_| Vec3::ZERO, &[(1000, line("bad.wav")), (3000, line("line.wav"))]), Some(fetch));
    let [bad, good] = [1.2, 3.2].map(|from| power_near(between(&samples, from, from + 0.2), 5000.0));
    assert!(good > 1000.0 * bad);
}

#[test]
fn the_crowd_ducks_6_db_under_commentary() {
    let level = |order: Order| {
        let (mut mixer, mut samples) = (Mixer::new(1.0), Vec::new());
        mixer.take(order);
        mixer.render(48_000, 1.0 / 48_000.0, |frame| samples.push(frame.x));
        dbfs(&samples)
    };
    let silent_line = Arc::new(Clip::mono(8000.0, 2.0, |_| 0.0));
    assert!((level(Order::StopOneShots) - level(Order::Speak(silent_line)) - 6.0).abs() < 0.1);
}

#[test]
fn only_normal_playback_fires_one_shots() {
    let timeline = match_of(|_| Vec3::ZERO, &[(3000, foul())]);
    let fired = |from: f64, to: f64, jumped: bool, rate: f64| {
        let (mut speakers, queue) = Speakers::unconnected();
        speakers.follow(&timeline, Motion { from, to, jumped }, rate);
        queue
            .upgrade()
            .unwrap()
            .lock()
            .unwrap()
            .try_iter()
            .filter(|order| matches!(order, Order::Play(_)))
            .count()
    };
    assert_eq!(fired(2990.0, 3000.0, false, 1.0), 1);
    assert_eq!(fired(3000.0, 3010.0, false, 1.0), 0, "not a second time");
    assert_eq!(fired(2990.0, 3010.0, true, 1.0), 0, "a seek");
    assert_eq!(fired(3010.0, 2990.0, false, -1.0), 0, "reverse");
    assert_eq!(fired(2900.0, 3100.0, false, 16.0), 0, "fast forward");
    assert_eq!(fired(0.0, 9000.0, false, 1.0), 0, "a stall");
}

#[test]
fn kira_gets_the_crowd_at_the_chosen_volume_and_silence_while_paused() {
    let timeline = match_of(|_| Vec3::ZERO, &[]);
    let level = |volume: f32, rate: f64| {
        let (mut speakers, queue) = Speakers::unconnected();
        let (mut sound, mut frames) =
            (MatchSound::new(queue, Arc::default()), vec![kira::Frame::ZERO; 24_000]);
        speakers.set_volume(volume);
        speakers.follow(&timeline, Motion { from: 0.0, to: 10.0, jumped: false }, rate);
        sound.on_start_processing();
        sound.process(&mut frames, 1.0 / 48_000.0, &kira::info::MockInfoBuilder::new().build());
        dbfs(&frames.iter().map(|frame| frame.left).collect::<Vec<_>>())
    };
    assert!((level(1.0, 1.0) - level(0.5, 1.0) - 12.0).abs() < 0.1);
    assert_eq!([level(0.0, 1.0), level(1.0, 0.0)], [f32::NEG_INFINITY; 2]);
}

#[test]
fn a_remote_mixer_plays_the_crowd_and_a_whistle_from_orders_as_text() {
    let level = |events: &[(i64, EventKind)], rate: f64| {
        let (timeline, mut mixer) = (match_of(|_| Vec3::ZERO, events), crate::RemoteMixer::default());
        let motion = Motion { from: 2990.0, to: 3000.0, jumped: false };
        mixer.take(&crate::RemoteOrders::default().follow(&timeline, motion, rate, 1.0, |_| {}));
        dbfs(&mixer.render(9600, 48_000.0))
    };
    assert!((-32.0..-20.0).contains(&level(&[], 1.0)));
    assert!(level(&[(3000, foul())], 1.0) > level(&[], 1.0) + 2.0);
    assert_eq!(level(&[], 0.0), f32::NEG_INFINITY);
}
