//! Small made-up matches, for tests here and in the crates above. They are not part of the stable interface.

use glam::{Vec2, Vec3};

use crate::{
    Anim, BALL_RADIUS, BallState, Color, Field, Kit, Landmark, MatchInit, Message, Millis, Player,
    PlayerState, Skeleton, State, Team, Timeline, Writer,
};

/// Teams `H` in red and `A` in blue on 105 x 68 m. Players are `H1` to `H14` and `A1` to `A14`; 1 keeps goal.
pub fn init() -> MatchInit {
    let team = |id: &str, name: &str, shirt: u32, shorts: u32| Team {
        id: id.into(),
        name: name.to_owned(),
        kit: Kit::new(Color::hex(shirt), Color::hex(shorts)),
        players: (1..=14)
            .map(|number| Player {
                id: format!("{id}{number}").into(),
                name: format!("{name} {number}"),
                number,
                position: if number == 1 { "GK" } else { "MF" }.to_owned(),
                ..Player::default()
            })
            .collect(),
        ..Team::default()
    };
    let teams = [team("H", "Home", 0xD0202A, 0xFFFFFF), team("A", "Away", 0x1E4FD0, 0x101830)];
    MatchInit::new("test", Field::grass(105.0, 68.0), teams)
}

/// A first-half frame with the ball and the given players, each idle and facing +x.
pub fn frame(t: Millis, ball: Vec3, players: &[(&str, Vec2)]) -> State {
    let players = players.iter().map(|&(id, pos)| PlayerState::new(id, pos, 0.0, Anim::Idle)).collect();
    State { t, ball: BallState::at(ball), players, period: Some(1), ..State::default() }
}

/// A frame of 22 players jogging in circles around a 4-4-2, with the ball rolling round the centre spot.
pub fn jogging_frame(t: Millis) -> State {
    #[rustfmt::skip]
    const HOME_PLACES: [[f32; 2]; 11] = [
        [-47.0, 0.0], [-30.0, -22.0], [-33.0, -8.0], [-33.0, 8.0], [-30.0, 22.0], [-15.0, -20.0],
        [-18.0, -6.0], [-18.0, 6.0], [-15.0, 20.0], [-5.0, -9.0], [-5.0, 9.0],
    ];
    let secs = t as f32 / 1000.0;
    let mut state = frame(t, (Vec2::from_angle(secs * 0.4) * 18.0).extend(BALL_RADIUS), &[]);
    for (team, sign) in [("H", 1.0), ("A", -1.0)] {
        for (index, place) in HOME_PLACES.into_iter().enumerate() {
            let spoke = Vec2::from_angle(secs * 0.75 + index as f32);
            let pos = Vec2::from(place) * sign + spoke * 4.0;
            state.players.push(PlayerState::new(
                format!("{team}{}", index + 1),
                pos,
                spoke.perp().to_angle(),
                Anim::Run,
            ));
        }
    }
    state
}

/// Someone 1.8 m tall who faces `facing`, with his left arm `raised` sideways by that angle from hanging.
pub fn skeleton(facing: f32, raised: f32) -> Skeleton {
    use Landmark::*;
    let arm =
        |length: f32, angle: f32| Vec3::new(0.0, 0.19 + length * angle.sin(), 1.45 - length * angle.cos());
    let point = |landmark| {
        let is_right = Landmark::LEGS[1].contains(&landmark) || Landmark::ARMS[1].contains(&landmark);
        let (angle, side) = if is_right { (0.1, -1.0) } else { (raised, 1.0) };
        let point = match landmark {
            LeftHip | RightHip => Vec3::new(0.0, 0.1, 0.93),
            LeftKnee | RightKnee => Vec3::new(0.04, 0.1, 0.51),
            LeftAnkle | RightAnkle => Vec3::new(0.0, 0.1, 0.09),
            LeftHeel | RightHeel => Vec3::new(-0.05, 0.1, 0.01),
            LeftToe | RightToe => Vec3::new(0.17, 0.1, 0.0),
            Neck => Vec3::new(0.0, 0.0, 1.49),
            Head => Vec3::new(0.02, 0.0, 1.68),
            Nose => Vec3::new(0.16, 0.0, 1.64),
            LeftShoulder | RightShoulder => arm(0.0, angle),
            LeftElbow | RightElbow => arm(0.3, angle),
            LeftWrist | RightWrist => arm(0.55, angle),
        };
        Some(Vec2::from_angle(facing).rotate(Vec2::new(point.x, point.y * side)).extend(point.z))
    };
    Skeleton::new(point).expect("it has every point")
}

/// `match.init`, then [`jogging_frame`]s from 0 to `duration`, `step` apart.
pub fn jogging_match(duration: Millis, step: Millis) -> Vec<Message> {
    let frames = (0..=duration / step).map(|index| jogging_frame(index * step).into());
    std::iter::once(init().into()).chain(frames).collect()
}

/// A Timeline of [`init`] and these messages.
pub fn timeline(messages: impl IntoIterator<Item = impl Into<Message>>) -> Timeline {
    let messages = std::iter::once(init().into()).chain(messages.into_iter().map(Into::into));
    Timeline::from_messages(messages).expect("a made-up match stays within the limits")
}

pub fn ndjson(messages: &[Message]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    messages.iter().for_each(|message| writer.write(message).expect("a Vec takes every write"));
    writer.into_inner()
}
