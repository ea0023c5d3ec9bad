use std::f32::consts::TAU;
use std::io::Cursor;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use kira::sound::Sound;
use touchline_model::{Event, EventKind, Message, Severity, Timeline, testing};
use touchline_scene::Motion;

use crate::clip::Clip;
use crate::cues::{Cue, cues_between};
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
    assert!(matches!(in_slices[..], [(2000, Cue::Kick { .. })]), "{in_slices:?}");
}

#[test]
fn a_rebound_off_the_post_rings() {
    let timeline = match_of(|secs| Vec3::new(52.4 - 20.0 * (secs - 2.0).abs().min(1.0), 3.7, 1.0), &[]);
    assert_eq!(cues_between(&timeline, 0.0, 9000.0), [(2000, Cue::Woodwork)]);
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
