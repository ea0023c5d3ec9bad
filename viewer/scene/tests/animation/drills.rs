//! Short staged passages, one for each movement. The renderer's contact sheets draw them too.

use glam::{Vec2, Vec3, vec2, vec3};
use touchline_model::{
    Anim, BALL_RADIUS, Event, EventKind, Message, Millis, Restart, Severity, Timeline, testing,
};

/// When each drill's deed happens.
pub const MOMENT: Millis = 4000;
pub const LENGTH: Millis = 10_000;
const OFFICIAL: &str = "official";

/// The drills that are not named after an `anim` tag.
pub const OTHERS: [&str; 15] = [
    "backpedal",
    "sidestep",
    "turn",
    "start",
    "stop",
    "slide",
    "foul",
    "low-dive",
    "high-dive",
    "throw-in",
    "goal",
    "strike",
    "card",
    "corner",
    "flag",
];

pub struct Drill {
    pub player: &'static str,
    /// Position and facing, by seconds from the moment.
    pub path: Box<dyn Fn(f32) -> (Vec2, f32)>,
    pub ball: Box<dyn Fn(f32) -> Vec3>,
    /// A tag, and the seconds from the moment between which it is shown.
    pub tag: (Anim, f32, f32),
    pub events: Vec<Event>,
}

impl Drill {
    /// H9 passes through the centre spot at the moment, facing +x, with the ball far ahead.
    pub fn moving(vel: Vec2) -> Self {
        Self {
            player: "H9",
            path: Box::new(move |secs| (vel * secs, 0.0)),
            ball: Box::new(|_| vec3(60.0, 0.0, BALL_RADIUS)),
            tag: (Anim::Idle, 0.0, 0.0),
            events: Vec::new(),
        }
    }

    pub fn at_speed(speed: f32) -> Self {
        Self::moving(Vec2::X * speed)
    }

    pub fn along(path: impl Fn(f32) -> (Vec2, f32) + 'static) -> Self {
        Self { path: Box::new(path), ..Self::at_speed(0.0) }
    }

    /// The ball is at `place` at the moment, with one velocity before and another after.
    pub fn ball(self, place: Vec3, before: Vec3, after: Vec3) -> Self {
        let ball = move |secs: f32| {
            let pos = place + if secs < 0.0 { before } else { after } * secs.clamp(-2.0, 2.0);
            pos.with_z(pos.z.max(BALL_RADIUS))
        };
        Self { ball: Box::new(ball), ..self }
    }

    pub fn event(mut self, from_moment: Millis, kind: EventKind) -> Self {
        self.events.push(Event::new(MOMENT + from_moment, kind));
        self
    }

    pub fn tagged(self, tag: Anim, secs: f32) -> Self {
        Self { tag: (tag, 0.0, secs), ..self }
    }

    fn kicking(speed: f32, after: Vec3) -> Self {
        Self::at_speed(speed).ball(vec3(0.6, -0.2, BALL_RADIUS), Vec3::X * speed * 0.5, after)
    }

    fn keeping(ball: Vec3) -> Self {
        let goal = vec2(-50.0, 0.0);
        let drill = Self { player: "H1", ..Self::along(move |_| (goal, 0.0)) };
        drill.ball(ball + goal.extend(0.0), Vec3::NEG_X * 18.0, vec3(3.0, 6.0, 0.0))
    }

    pub fn officiating(pos: Vec2) -> Self {
        let drill = Self { player: OFFICIAL, ..Self::along(move |_| (pos, 0.0)) };
        drill.ball(vec3(52.0, 20.0, BALL_RADIUS), Vec3::ZERO, Vec3::ZERO)
    }

    pub fn named(name: &str) -> Option<Self> {
        let Some(tag) = Anim::from_name(name) else { return Self::other(name) };
        let drill = match tag {
            Anim::Idle => Self::at_speed(0.0),
            Anim::Walk => Self::at_speed(1.4),
            Anim::Run => Self::at_speed(3.8),
            Anim::Sprint => Self::at_speed(7.5),
            Anim::Dribble => {
                let ball = Box::new(|secs: f32| vec3(3.0 * secs + 0.7, -0.1, BALL_RADIUS));
                return Some(Self { ball, tag: (tag, -9.0, 9.0), ..Self::at_speed(3.0) });
            }
            Anim::Kick => Self::kicking(1.0, vec3(20.0, 0.0, 8.0)),
            Anim::Pass => Self::kicking(1.5, vec3(11.0, 2.0, 0.0)),
            Anim::Shoot => Self::kicking(4.5, vec3(26.0, 0.0, 2.0)),
            Anim::Header => {
                Self::at_speed(0.8).ball(vec3(0.3, 0.0, 2.25), vec3(-9.0, 0.0, -4.0), vec3(9.0, 0.0, -1.0))
            }
            Anim::Tackle => Self::kicking(1.0, vec3(4.0, 2.0, 0.0)),
            Anim::Fall | Anim::Jump => Self::at_speed(0.5),
            Anim::Celebrate => return Some(Self::at_speed(0.0).tagged(tag, 5.0)),
            Anim::Throw => Self::at_speed(0.0).ball(vec3(0.2, 0.0, 2.0), Vec3::ZERO, vec3(9.0, 0.0, 1.0)),
            Anim::Catch => Self::keeping(vec3(0.5, 0.2, 1.7)),
        };
        Some(drill.tagged(tag, 0.1))
    }

    fn other(name: &str) -> Option<Self> {
        let (player, rival) = (|| "H9".into(), || "A4".into());
        let save = || EventKind::Save { keeper: "H1".into() };
        let out_for = |restart| EventKind::OutOfBounds { touched_by: None, restart };
        Some(match name {
            "backpedal" => Self::moving(vec2(-2.4, 0.0)),
            "sidestep" => Self::moving(vec2(0.0, 1.6)),
            "turn" => {
                Self::along(|secs| (Vec2::from_angle(secs * 1.1).perp() * -4.5 + Vec2::Y * 4.5, secs * 1.1))
            }
            "start" => Self::along(|secs| {
                (Vec2::X * 8.0 * (secs.max(0.0) + 1.2 * ((-secs.max(0.0) / 1.2).exp() - 1.0)), 0.0)
            }),
            "stop" => Self::along(|secs| {
                (Vec2::X * -6.0 * ((-secs).max(0.0) + 0.9 * ((secs.min(0.0) / 0.9).exp() - 1.0)), 0.0)
            }),
            "slide" => Self::kicking(5.0, vec3(6.0, 3.0, 0.0))
                .event(0, EventKind::Tackle { player: player(), victim: rival(), success: true }),
            "foul" => Self::along(|secs| (Vec2::X * 5.0 * secs.min(0.4), 0.0)).event(
                0,
                EventKind::Foul { player: rival(), victim: Some(player()), severity: Severity::Soft },
            ),
            "low-dive" => Self::keeping(vec3(0.3, 1.9, 0.3)).event(0, save()),
            "high-dive" => Self::keeping(vec3(0.3, -2.2, 2.0)).event(0, save()),
            "throw-in" => Self::along(|_| (vec2(0.0, -34.2), 0.3))
                .ball(vec3(0.3, -34.2, BALL_RADIUS), Vec3::ZERO, vec3(9.0, 2.0, 5.0))
                .event(-3500, out_for(Restart::ThrowIn))
                .event(
                    0,
                    EventKind::Pass { from: player(), to: None, target: vec2(12.0, -31.0), success: None },
                ),
            "goal" => Self::at_speed(4.0).event(
                0,
                EventKind::Goal { player: player(), team: "H".into(), assist: None, own_goal: false },
            ),
            "card" => Self::officiating(vec2(0.0, 0.0))
                .event(0, EventKind::Foul { player: rival(), victim: None, severity: Severity::Red }),
            "corner" => Self::officiating(vec2(30.0, 0.0)).event(0, out_for(Restart::Corner)),
            "flag" => Self::officiating(vec2(20.0, 35.0)).event(0, out_for(Restart::ThrowIn)),
            // The event is 0.3 s early, as one from real tracking may be.
            "strike" => Self::kicking(3.0, vec3(24.0, 5.0, 2.0)).event(
                -300,
                EventKind::Shot {
                    player: player(),
                    target: vec3(52.0, 3.0, 1.0),
                    on_target: true,
                    saved: None,
                },
            ),
            _ => return None,
        })
    }

    /// In order of time, with a frame every `step` milliseconds.
    pub fn messages(&self, step: Millis) -> Vec<Message> {
        let mut messages = Vec::new();
        for t in (0..=LENGTH).step_by(step as usize) {
            let secs = (t - MOMENT) as f32 / 1000.0;
            let (pos, facing) = (self.path)(secs);
            let mut frame = testing::frame(t, (self.ball)(secs), &[(self.player, pos)]);
            frame.players[0].facing = facing;
            if (self.tag.1..self.tag.2).contains(&secs) {
                frame.players[0].anim = self.tag.0;
            }
            if self.player == OFFICIAL {
                frame.officials = std::mem::take(&mut frame.players);
            }
            messages.push(frame.into());
            messages.extend(
                self.events
                    .iter()
                    .filter(|event| (t..t + step).contains(&event.t))
                    .cloned()
                    .map(Message::from),
            );
        }
        messages
    }

    pub fn timeline(&self) -> Timeline {
        testing::timeline(self.messages(40))
    }
}
