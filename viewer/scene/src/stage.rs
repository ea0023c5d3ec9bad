//! Puts a [`Scene`] together from the Timeline, a time, and the camera that the user chose.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{FloatExt, Vec2, Vec3};
use touchline_model::{MatchInit, Millis, PersonIx, Pitch, Sport, Timeline};

use crate::director::{Damper, Rig, Take, ball_to_watch, direct};
use crate::{
    Animator, Camera, CameraChoice, CameraMode, Cast, Ground, Mood, Scene, Shot, Surface, Viewpoint, eye,
};

const EASE_SECS: f32 = 0.3;
/// As sports cameras are usually set.
const SHUTTER_MS: f64 = 10.0;
/// However far the damper lags, the ball stays inside this share of the picture.
const BALL_SAFE_SHARE: f32 = 0.92;

/// It remembers the user's camera choices. All else that it holds is a cache.
#[derive(Default)]
pub struct Stage {
    mode: CameraMode,
    viewpoint: Option<Viewpoint>,
    followed: Option<PersonIx>,
    orbit: Orbit,
    skipped_cue: Option<Millis>,
    shutter_ms: Option<f64>,
    /// The match time that the last scene's shutter was open for.
    exposure_ms: f64,
    ease: Option<Ease>,
    last: Option<Shown>,
    damper: Damper,
    animator: Animator,
    cast: Option<(MatchInit, usize, Arc<Cast>)>,
}

#[derive(Clone, Copy)]
struct Shown {
    camera: Camera,
    board_opacity: f32,
    cue: Option<Millis>,
    is_along_offside: bool,
}

struct Ease {
    from: Shown,
    secs: f32,
}

struct Orbit {
    yaw: f32,
    pitch: f32,
    distance: f32,
    /// Relative to the pivot, and damped on wall time so that it moves while paused.
    damped: Option<Camera>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: -FRAC_PI_2 - 0.5, pitch: 0.42, distance: 38.0, damped: None }
    }
}

impl Orbit {
    fn camera(&mut self, pivot: Vec3, wall_dt_secs: f32) -> Camera {
        let outward = (Vec2::from_angle(self.yaw) * self.pitch.cos()).extend(self.pitch.sin());
        let goal = Camera { position: outward * self.distance, target: Vec3::ZERO, fov_y: 0.62 };
        let damped =
            self.damped.insert(self.damped.map_or(goal, |last| last.damped_toward(goal, wall_dt_secs * 3.0)));
        Camera { position: pivot + damped.position, target: pivot, ..goal }
    }
}

impl Stage {
    pub fn camera(&self) -> CameraMode {
        self.mode
    }

    pub fn set_camera(&mut self, mode: CameraMode) {
        self.choose(CameraChoice::Mode(mode));
    }

    pub fn choice(&self) -> CameraChoice {
        self.viewpoint.map_or(CameraChoice::Mode(self.mode), CameraChoice::Viewpoint)
    }

    pub fn choose(&mut self, choice: CameraChoice) {
        if choice != self.choice() {
            self.mode = choice.mode();
            self.viewpoint =
                if let CameraChoice::Viewpoint(viewpoint) = choice { Some(viewpoint) } else { None };
            self.begin_ease();
        }
    }

    /// A stage with this one's camera and shutter, and nothing of its match.
    pub fn for_next_match(&self) -> Self {
        Self { mode: self.mode, viewpoint: self.viewpoint, shutter_ms: self.shutter_ms, ..Self::default() }
    }

    /// Whether the last scene looked along the offside line, which should then be drawn.
    pub fn is_along_offside(&self) -> bool {
        self.last.is_some_and(|last| last.is_along_offside)
    }

    pub fn followed(&self) -> Option<PersonIx> {
        self.followed
    }

    /// Puts the follow and free cameras on a player, or back on the ball.
    pub fn follow(&mut self, who: Option<PersonIx>) {
        if std::mem::replace(&mut self.followed, who) != who {
            self.begin_ease();
        }
    }

    /// Turns the free camera around its subject and raises it, in radians.
    pub fn orbit(&mut self, yaw: f32, pitch: f32) {
        if (yaw + pitch).is_finite() {
            self.orbit.yaw += yaw;
            self.orbit.pitch = (self.orbit.pitch + pitch).clamp(0.03, FRAC_PI_2 - 0.05);
        }
    }

    /// Brings the free camera closer by this factor.
    pub fn zoom(&mut self, factor: f32) {
        if factor > 0.0 {
            self.orbit.distance = (self.orbit.distance / factor).clamp(3.0, 160.0);
        }
    }

    /// Drops the rest of the director's present sequence of close-ups and replays.
    pub fn skip_replay(&mut self) {
        self.skipped_cue = self.last.and_then(|last| last.cue).or(self.skipped_cue);
    }

    /// Whether the picture is still moving after a change of camera, even with the playhead still.
    pub fn is_easing(&self) -> bool {
        self.ease.is_some() || self.mode == CameraMode::Free
    }

    /// The picture with the playhead at `t`. `aspect` is width over height. `wall_dt_secs` is the real time
    /// since the last call, which only the user's own camera moves depend on.
    pub fn scene(&mut self, timeline: &Timeline, t: f64, aspect: f32, wall_dt_secs: f32) -> Scene {
        let cast = self.cast(timeline);
        let take = self.take(timeline, t);
        let (mut figures, ball) = self.animator.animate(timeline, &cast, take.t);

        self.exposure_ms = self.shutter_ms() * take.rate;
        let mut cameras = self.damper.camera_at(take.rig, timeline, take.t, aspect, self.exposure_ms);
        if self.mode == CameraMode::Free {
            cameras = [self.orbit.camera(cameras[0].target, wall_dt_secs); 2];
        } else if self.viewpoint == Some(Viewpoint::Eye)
            && let Some(camera) = eye::take_eyes(&mut figures, self.followed, ball)
        {
            cameras = [camera; 2];
        } else if let Some(ball) = ball.filter(|_| take.rig.watches_ball()) {
            let shift =
                cameras[0].keeping_in_shot(ball_to_watch(timeline, ball.pos), BALL_SAFE_SHARE, aspect).target
                    - cameras[0].target;
            cameras.iter_mut().for_each(|camera| camera.target += shift);
        }
        let mut board_opacity = if self.mode == CameraMode::Tactical { 1.0 } else { 0.0 };
        if let Some((from, share)) = self.advance_ease(wall_dt_secs) {
            cameras = [from.camera.lerp(cameras[0], share); 2];
            board_opacity = from.board_opacity.lerp(board_opacity, share);
        }
        self.last = Some(Shown {
            camera: cameras[0],
            board_opacity,
            cue: take.cue,
            is_along_offside: matches!(take.rig, Rig::Offside(_)),
        });

        Scene {
            t: take.t,
            ground: Ground::of(timeline),
            cast,
            camera: cameras[0],
            previous_camera: cameras[1],
            figures,
            ball,
            mood: Mood::at(timeline, take.t),
            direction: take.direction,
            board_opacity,
            ground_marks: Vec::new(),
        }
    }

    pub fn shutter_ms(&self) -> f64 {
        self.shutter_ms.unwrap_or(SHUTTER_MS)
    }

    /// 0 makes a sharp still.
    pub fn set_shutter_ms(&mut self, ms: f64) {
        self.shutter_ms = Some(ms);
    }

    /// Suits the shutter to playback at this many times real speed, which is 0 while paused.
    pub fn set_shutter_for_rate(&mut self, rate: f64) {
        self.set_shutter_ms(SHUTTER_MS * rate.abs().min(1.0));
    }

    /// The last [`scene`](Self::scene) as it was `share` of the way back to when the shutter opened. `None` for a
    /// sharp still.
    pub fn earlier(&mut self, timeline: &Timeline, scene: &Scene, share: f32) -> Option<Scene> {
        if self.exposure_ms == 0.0 {
            return None;
        }
        let t = scene.t - self.exposure_ms * f64::from(share);
        let (mut figures, ball) = self.animator.animate(timeline, &scene.cast, t);
        figures.retain(|figure| scene.figures.iter().any(|shown| shown.ix == figure.ix));
        let camera = scene.camera.lerp(scene.previous_camera, share);
        Some(Scene { t, camera, previous_camera: camera, figures, ball, ..scene.clone() })
    }

    fn take(&mut self, timeline: &Timeline, t: f64) -> Take {
        // Going back before a skipped sequence plays it again.
        self.skipped_cue = self.skipped_cue.filter(|&cue| t >= cue as f64);
        match self.mode {
            CameraMode::Director => direct(timeline, t, self.skipped_cue),
            CameraMode::Broadcast => Take::present(Rig::Broadcast, Shot::Broadcast, t),
            CameraMode::Follow if self.viewpoint == Some(Viewpoint::Offside) => {
                Take::present(Rig::Offside(None), Shot::Broadcast, t)
            }
            CameraMode::Follow => Take::present(Rig::Follow(self.followed), Shot::Follow, t),
            CameraMode::Tactical => Take::present(Rig::Overhead, Shot::Tactical, t),
            CameraMode::Free => Take::present(Rig::Pivot(self.followed), Shot::Free, t),
        }
    }

    fn cast(&mut self, timeline: &Timeline) -> Arc<Cast> {
        let people = timeline.people().len();
        if self.cast.as_ref().is_some_and(|(init, ..)| init.match_id != timeline.init().match_id) {
            *self = self.for_next_match();
        }
        self.cast.take_if(|(init, count, _)| init != timeline.init() || *count != people);
        self.cast
            .get_or_insert_with(|| (timeline.init().clone(), people, Arc::new(Cast::of(timeline))))
            .2
            .clone()
    }

    fn begin_ease(&mut self) {
        self.ease = self.last.map(|from| Ease { from, secs: 0.0 });
    }

    /// Where an ease began, and how far it has got.
    fn advance_ease(&mut self, wall_dt_secs: f32) -> Option<(Shown, f32)> {
        self.ease.take_if(|ease| {
            ease.secs += wall_dt_secs;
            ease.secs >= EASE_SECS
        });
        let Ease { from, secs } = self.ease.as_ref()?;
        let share = secs / EASE_SECS;
        Some((*from, share * share * (3.0 - 2.0 * share)))
    }
}

impl Ground {
    pub fn of(timeline: &Timeline) -> Self {
        use touchline_model::Surface as Stated;
        let init = timeline.init();
        let surface = match init.field.surface {
            Some(Stated::Synthetic) => Surface::Synthetic,
            Some(Stated::Court) => Surface::Court,
            Some(Stated::Clay) => Surface::Clay,
            Some(Stated::Ice) => Surface::Ice,
            None if init.sport == Sport::Basketball => Surface::Court,
            _ => Surface::Grass,
        };
        Self { size: timeline.field_size(), surface, is_football: timeline.pitch().is_football() }
    }

    /// Its markings, goals and ball.
    pub fn pitch(&self) -> Pitch {
        if self.is_football { Pitch::football(self.size) } else { Pitch::plain(self.size) }
    }
}
