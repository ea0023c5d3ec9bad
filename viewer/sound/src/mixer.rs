//! Sums the crowd's loops and the one-shots, sample by sample.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec2;

use crate::clip::{Clip, gain_of};
use crate::cues::{CrowdLevel, Cue};
use crate::synth::Bank;

const BED_DBFS: f32 = -26.0;
const EXCITED_DB: f32 = 8.0;
const ROAR_DB: f32 = 14.0;
const DUCK_DB: f32 = -6.0;
/// A roar would drown the words, so under them the crowd is never louder than this.
const MOST_UNDER_SPEECH_DBFS: f32 = -26.0;
/// A line that has waited this long for the one before it is stale.
const PATIENCE_SECS: f64 = 3.0;
/// What full excitement adds to a line's level, and to its pace and pitch.
const EXCITED_SPEECH_DB: f32 = 3.0;
const EXCITED_SPEECH_SPEED: f64 = 0.07;
const CEILING_DBFS: f32 = -1.0;
const MAX_ONE_SHOTS: usize = 24;
/// Levels glide over this time, so that a seek or a mute does not click.
const GLIDE_SECS: f32 = 0.06;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum Order {
    Level(CrowdLevel),
    Play(Cue),
    /// Takes over from any line still being spoken.
    #[serde(skip)]
    Speak(Arc<Clip>),
    /// Waits for any line still being spoken, unless it interrupts.
    #[serde(skip)]
    Say(Speech),
    /// After a seek, what was sounding belongs to another moment.
    StopOneShots,
    Volume(f32),
}

pub(crate) struct Speech {
    pub clip: Arc<Clip>,
    pub excitement: f32,
    pub interrupts: bool,
}

struct OneShot {
    clip: Arc<Clip>,
    secs: f64,
    speed: f64,
    gain: f32,
    is_speech: bool,
}

pub(crate) struct Mixer {
    bank: &'static Bank,
    secs: f64,
    crowd: CrowdLevel,
    volume: f32,
    /// The murmur, the shouts, the roar and the master volume, as they stand in their glide.
    gains: Option<glam::Vec4>,
    limiter_gain: f32,
    one_shots: Vec<OneShot>,
    /// Each with the time by which it must have begun.
    waiting_lines: VecDeque<(Speech, f64)>,
    random: fastrand::Rng,
}

impl Mixer {
    pub fn new(volume: f32) -> Self {
        Self {
            bank: Bank::shared(),
            secs: 0.0,
            crowd: CrowdLevel::default(),
            volume,
            gains: None,
            limiter_gain: 1.0,
            one_shots: Vec::with_capacity(MAX_ONE_SHOTS),
            waiting_lines: VecDeque::with_capacity(MAX_ONE_SHOTS),
            random: fastrand::Rng::with_seed(9),
        }
    }

    pub fn take(&mut self, order: Order) {
        let bank = self.bank;
        match order {
            Order::Level(crowd) => self.crowd = crowd,
            Order::Volume(volume) => self.volume = volume,
            Order::StopOneShots => {
                self.one_shots.clear();
                self.waiting_lines.clear();
            }
            Order::Say(line) => {
                if line.interrupts {
                    self.one_shots.retain(|shot| !shot.is_speech);
                    self.waiting_lines.clear();
                }
                self.waiting_lines.push_back((line, self.secs + PATIENCE_SECS));
            }
            Order::Speak(clip) => {
                self.one_shots.retain(|shot| !shot.is_speech);
                self.one_shots.push(OneShot { clip, secs: 0.0, speed: 1.0, gain: 0.8, is_speech: true });
            }
            Order::Play(Cue::Kick { strength }) => {
                let speed = 0.92 + 0.16 * self.random.f64();
                self.start(&bank.kick, -21.0 + 14.0 * strength, speed);
            }
            Order::Play(Cue::Woodwork) => {
                self.start(&bank.woodwork, -7.0, 1.0);
                self.start(&bank.groan, -19.0, 1.0);
            }
            Order::Play(Cue::ShortWhistle) => self.start(&bank.short_whistle, -16.0, 1.0),
            Order::Play(Cue::LongWhistle) => self.start(&bank.long_whistle, -16.0, 1.0),
            Order::Play(Cue::FinalWhistle) => {
                self.start(&bank.final_whistle, -16.0, 1.0);
                self.start(&bank.applause, -24.0, 1.0);
            }
            Order::Play(Cue::Groan) => self.start(&bank.groan, -19.0, 1.0),
            Order::Play(Cue::Applause) => self.start(&bank.applause, -25.0, 1.0),
            // It comes back as `Speak` once it has been fetched.
            Order::Play(Cue::Speech { .. }) => {}
        }
    }

    /// Makes `count` frames, `dt_secs` apart.
    pub fn render(&mut self, count: usize, dt_secs: f64, mut emit: impl FnMut(Vec2)) {
        self.begin_next_line();
        let wanted = self.wanted_gains();
        let mut gains = self.gains.unwrap_or(wanted);
        let (glide, release, ceiling) =
            (dt_secs as f32 / GLIDE_SECS, dt_secs as f32 / 0.2, gain_of(CEILING_DBFS));
        let Bank { bed, chatter, shouts, roar, .. } = self.bank;
        for _ in 0..count {
            self.secs += dt_secs;
            gains = gains.lerp(wanted, glide);
            // 0.6² + 0.8² = 1, so the murmur keeps its loops' RMS.
            let murmur = bed.looped_at(self.secs) * 0.6 + chatter.looped_at(self.secs) * 0.8;
            let mut frame = murmur * gains.x
                + shouts.looped_at(self.secs) * gains.y
                + roar.looped_at(self.secs) * gains.z;
            for shot in self.one_shots.iter_mut().filter(|shot| shot.secs < shot.clip.secs()) {
                frame += shot.clip.looped_at(shot.secs) * shot.gain;
                shot.secs += dt_secs * shot.speed;
            }
            self.limiter_gain =
                (self.limiter_gain + release).min(1.0).min(ceiling / frame.abs().max_element());
            emit(frame * self.limiter_gain * gains.w);
        }
        self.gains = Some(gains);
        self.one_shots.retain(|shot| shot.secs < shot.clip.secs());
    }

    fn is_speaking(&self) -> bool {
        self.one_shots.iter().any(|shot| shot.is_speech)
    }

    fn begin_next_line(&mut self) {
        self.waiting_lines.retain(|&(_, latest)| self.secs <= latest);
        if !self.is_speaking()
            && let Some((Speech { clip, excitement, .. }, _)) = self.waiting_lines.pop_front()
        {
            let speed = 1.0 + EXCITED_SPEECH_SPEED * f64::from(excitement);
            let gain = gain_of(EXCITED_SPEECH_DB * excitement);
            self.one_shots.push(OneShot { clip, secs: 0.0, speed, gain, is_speech: true });
        }
    }

    fn wanted_gains(&self) -> glam::Vec4 {
        // The layers are unrelated noises, so their powers add.
        let on_top = |decibels: f32| (gain_of(2.0 * decibels) - 1.0).max(0.0).sqrt();
        let shouts = on_top(EXCITED_DB * self.crowd.excitement) * (1.0 - self.crowd.roar);
        let crowd = glam::Vec3::new(1.0, shouts, on_top(ROAR_DB * self.crowd.roar)) * gain_of(BED_DBFS);
        let ducked = (crowd * gain_of(DUCK_DB)).clamp_length_max(gain_of(MOST_UNDER_SPEECH_DBFS));
        if self.is_speaking() { ducked } else { crowd }.extend(self.volume)
    }

    fn start(&mut self, clip: &Arc<Clip>, decibels: f32, speed: f64) {
        if self.one_shots.len() + 1 < MAX_ONE_SHOTS {
            self.one_shots.push(OneShot {
                clip: clip.clone(),
                secs: 0.0,
                speed,
                gain: gain_of(decibels),
                is_speech: false,
            });
        }
    }
}
