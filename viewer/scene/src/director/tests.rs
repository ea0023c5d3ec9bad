use glam::{Vec2, Vec3};
use touchline_model::{Event, EventKind, Message, Millis, Restart, Severity, Timeline, testing};

use super::{Rig, highlights};
use crate::{Camera, CameraMode, Scene, Shot, Stage};

const ASPECT: f32 = 16.0 / 9.0;
const STOP_T: Millis = 12_000;

/// Play stops with `kind` at [`STOP_T`], the ball at the +x end, and restarts `stoppage` later.
fn stopped_by(kind: EventKind, stoppage: Millis) -> Timeline {
    let frames = (0..=(STOP_T + stoppage + 10_000) / 100).map(|index| {
        let mut frame = testing::jogging_frame(index * 100);
        frame.ball.pos = Vec3::new((frame.t as f32 * 52.5 / STOP_T as f32).min(54.0), 1.0, 0.11);
        frame.live = Some(!(STOP_T..STOP_T + stoppage).contains(&frame.t));
        Message::from(frame)
    });
    testing::timeline(frames.chain([Event::new(STOP_T, kind).into()]))
}

fn goal() -> EventKind {
    EventKind::Goal { player: "H10".into(), team: "H".into(), assist: None, own_goal: false }
}

fn seek(timeline: &Timeline, mode: CameraMode, t: f64) -> Scene {
    let mut stage = Stage::default();
    stage.set_camera(mode);
    stage.scene(timeline, t, ASPECT, 0.0)
}

/// Each shot of the match, with the playhead time at which it starts and the speed of its picture.
fn shots(timeline: &Timeline) -> Vec<(Shot, Millis, f64)> {
    let mut takes: Vec<_> = (0..timeline.span().unwrap().1)
        .step_by(100)
        .map(|t| (super::direct(timeline, t as f64, None), t))
        .collect();
    takes.dedup_by_key(|(take, _)| (take.rig, take.direction.shot));
    takes
        .iter()
        .map(|(take, t)| (take.direction.shot, *t - STOP_T, (take.rate * 100.0).round() / 100.0))
        .collect()
}

#[track_caller]
fn assert_same(a: Camera, b: Camera) {
    let is_same = a.position.distance(b.position) < 0.005 && a.target.distance(b.target) < 0.005;
    assert!(is_same && (a.fov_y - b.fov_y).abs() < 1e-4, "{a:?}\n{b:?}");
}

#[test]
fn the_camera_ends_in_the_same_place_at_any_frame_rate_and_after_a_seek() {
    let timeline = stopped_by(goal(), 60_000);
    for (mode, end_secs) in [
        (CameraMode::Broadcast, 5),
        (CameraMode::Follow, 5),
        (CameraMode::Director, 15),
        (CameraMode::Director, 30),
    ] {
        let sought = seek(&timeline, mode, f64::from(end_secs) * 1000.0);
        for fps in [10, 30, 144] {
            let mut stage = Stage::default();
            stage.set_camera(mode);
            let times = ((end_secs - 4) * fps..=end_secs * fps)
                .map(|frame| f64::from(frame) * 1000.0 / f64::from(fps));
            let played = times.map(|t| stage.scene(&timeline, t, ASPECT, 1.0 / fps as f32)).last().unwrap();
            assert_same(played.camera, sought.camera);
            assert_eq!((played.t, played.direction), (sought.t, sought.direction));
        }
    }
}

#[test]
fn a_goal_gets_a_celebration_and_three_replays_and_is_back_before_the_restart() {
    let timeline = stopped_by(goal(), 60_000);
    let expected = [
        (Shot::Broadcast, -STOP_T, 1.0),
        (Shot::PlayerTrack, 1500, 1.0),
        (Shot::GoalReplay, 7000, 1.0),
        (Shot::GoalReplay, 16_000, 0.5),
        (Shot::GoalReplay, 24_000, 0.33),
        (Shot::Broadcast, 30_600, 1.0),
        (Shot::PlayerTrack, 36_100, 1.0),
        (Shot::Broadcast, 40_100, 1.0),
        (Shot::PlayerTrack, 45_600, 1.0),
        (Shot::Broadcast, 49_600, 1.0),
    ];
    assert_eq!(shots(&timeline), expected);
    let at = |ms: Millis| seek(&timeline, CameraMode::Director, (STOP_T + ms) as f64);
    assert_eq!(at(22_000).t, STOP_T as f64, "the replay shows the goal itself");
    assert_eq!([6000, 7000, 16_000].map(|ms| at(ms).direction.wipe), [None, Some(0.5), None]);
}

#[test]
fn a_shorter_stoppage_gets_fewer_replays_and_live_play_is_never_covered() {
    for (stoppage, replays) in [(1000, 0), (7000, 0), (10_000, 1), (15_000, 2), (40_000, 3)] {
        let shots = shots(&stopped_by(goal(), stoppage));
        assert_eq!(
            shots.iter().filter(|(shot, ..)| *shot == Shot::GoalReplay).count(),
            replays,
            "{stoppage}"
        );
        assert!(matches!(shots.last(), Some(&(Shot::Broadcast, back, _)) if back < stoppage));
        assert!(shots.windows(2).all(|pair| pair[1].1 - pair[0].1 >= 3000), "{shots:?}");
    }
}

#[test]
fn a_five_second_stoppage_still_shows_the_scorer() {
    assert_eq!(
        shots(&stopped_by(goal(), 5000))[1..],
        [(Shot::PlayerTrack, 1000, 1.0), (Shot::Broadcast, 4100, 1.0)]
    );
}

#[test]
fn cards_corners_and_penalties_get_their_shots_unless_play_goes_on() {
    let card = EventKind::Foul { player: "A4".into(), victim: None, severity: Severity::Yellow };
    let restart = |restart| EventKind::OutOfBounds { touched_by: None, restart };
    for (kind, shot) in [
        (card, Shot::PlayerTrack),
        (restart(Restart::Corner), Shot::PlayerTrack),
        (restart(Restart::Penalty), Shot::BehindGoal),
    ] {
        let names = |stoppage| {
            shots(&stopped_by(kind.clone(), stoppage)).iter().map(|shot| shot.0).collect::<Vec<_>>()
        };
        assert!(
            matches!(names(25_000)[..], [Shot::Broadcast, .., Shot::Broadcast])
                && names(25_000).contains(&shot)
        );
        assert_eq!(names(0), [Shot::Broadcast]);
    }
}

#[test]
fn skipping_returns_to_the_present_until_the_goal_is_played_again() {
    let (timeline, mut stage) = (stopped_by(goal(), 60_000), Stage::default());
    let shot = |stage: &mut Stage, ms: Millis| {
        stage.scene(&timeline, (STOP_T + ms) as f64, ASPECT, 0.0).direction.shot
    };
    assert_eq!(shot(&mut stage, 9000), Shot::GoalReplay);
    stage.skip_replay();
    assert_eq!(
        [9100, 20_000, -1000, 9100].map(|ms| shot(&mut stage, ms)),
        [Shot::Broadcast, Shot::Broadcast, Shot::Broadcast, Shot::GoalReplay]
    );
}

#[test]
fn highlights_hold_each_goal_with_its_replays_and_the_best_chances_only() {
    let mut timeline = stopped_by(goal(), 60_000);
    for (t, y, on_target) in [(STOP_T - 500, 1.0, true), (60_000, 2.0, true), (80_000, 25.0, false)] {
        let shot =
            EventKind::Shot { player: "H9".into(), target: Vec3::new(52.5, y, 1.0), on_target, saved: None };
        timeline.push(&Event::new(t, shot).into()).unwrap();
    }
    let chance = 53_000.0..63_000.0;
    assert_eq!(crate::highlights(&timeline, true), [2000.0..42_600.0, chance.clone()]);
    assert_eq!(crate::highlights(&timeline, false), [2000.0..17_000.0, chance]);
}

#[test]
fn a_change_of_camera_eases_over_300_ms() {
    let (timeline, mut stage) = (stopped_by(goal(), 0), Stage::default());
    stage.scene(&timeline, 1000.0, ASPECT, 0.0);
    stage.set_camera(CameraMode::Tactical);
    let opacities = [0.15, 0.16].map(|dt| stage.scene(&timeline, 1000.0, ASPECT, dt).board_opacity);
    assert_eq!(opacities, [0.5, 1.0]);
}

#[test]
fn no_camera_on_the_near_side_is_mirrored() {
    let timeline = stopped_by(goal(), 0);
    for mode in [CameraMode::Broadcast, CameraMode::Follow, CameraMode::Tactical] {
        let camera = seek(&timeline, mode, 0.0).camera;
        let [origin, along, across] =
            [Vec3::ZERO, Vec3::X, Vec3::Y].map(|point| camera.project(point, ASPECT).unwrap());
        assert!(along.x > origin.x && across.y < origin.y, "{mode:?}: +x is right and +y is up");
        assert!(camera.ground_under(across, ASPECT).unwrap().abs_diff_eq(Vec2::Y, 0.02));
    }
}

#[test]
fn the_crowd_and_the_net_answer_a_goal() {
    let timeline = stopped_by(goal(), 60_000);
    let mood = |ms: Millis| crate::Mood::at(&timeline, (STOP_T + ms) as f64);
    assert_eq!(
        [mood(-1).celebration, mood(2000).celebration, mood(20_000).celebration],
        [[0.0; 2], [1.0, 0.0], [0.0; 2]]
    );
    assert!(mood(-500).excitement > 0.9 && mood(-11_000).excitement == 0.0);
    assert_eq!(
        [mood(0), mood(900)].map(|mood| mood.net_hit.map(|hit| (hit.pos.x, hit.age_secs))),
        [None, Some((54.0, 0.5))]
    );
}

#[test]
#[cfg_attr(not(samples), ignore = "needs TOUCHLINE_SAMPLES")]
fn the_ball_stays_in_frame_through_a_real_match_in_landscape_and_portrait() {
    let path = format!("{}/streams/real-6min.ndjson.gz", std::env::var("TOUCHLINE_SAMPLES").unwrap());
    let timeline = Timeline::read(std::fs::File::open(path).unwrap()).unwrap();
    for aspect in [ASPECT, 1.0 / ASPECT] {
        let mut stage = Stage::default();
        let (mut live, mut in_frame, mut near_middle) = (0.0, 0.0, 0.0);
        for frame in timeline.frames().filter(|frame| frame.live() != Some(false)) {
            let scene = stage.scene(&timeline, frame.t() as f64, aspect, 0.04);
            let place = scene
                .camera
                .project(frame.ball(), aspect)
                .filter(|_| scene.direction.shot == Shot::Broadcast);
            let offset = place.map_or(f32::MAX, |place| (place - 0.5).abs().max_element() * 2.0);
            live += 1.0;
            in_frame += f64::from(offset < 1.0);
            near_middle += f64::from(offset < 0.7);
        }
        println!(
            "aspect {aspect:.2}: of {live} live frames, {in_frame} in frame, {near_middle} in the middle 70%"
        );
        assert!(in_frame / live >= 0.995 && near_middle / live >= 0.9);
    }
}

/// The direction from which H9, who faces +x, gets his close-up.
fn close_up_view(place: Vec2, other: Vec2) -> Vec2 {
    let frame = testing::frame(0, Vec3::ZERO, &[("H9", place), ("H7", other)]);
    let timeline = testing::timeline([Message::from(frame)]);
    super::close_up::clear_view_of(&timeline, timeline.find("H9").unwrap(), 0.0..3000.0, false).unwrap()
}

#[test]
fn a_close_up_goes_round_someone_who_stands_in_the_way() {
    let open = close_up_view(Vec2::ZERO, Vec2::new(-30.0, 20.0));
    assert_eq!(close_up_view(Vec2::ZERO, open * -3.0), open);
    assert!(close_up_view(Vec2::ZERO, open * 3.0).perp_dot(open * 3.0).abs() > 0.9);
}

#[test]
fn a_close_up_is_not_taken_through_the_net() {
    assert!(close_up_view(Vec2::new(50.0, 1.0), Vec2::ZERO).x < 0.2);
}

#[test]
fn on_a_field_of_any_shape_every_camera_is_inside_the_stadium_and_sees_the_ball() {
    for (length, width) in [(300.0, 5.0), (5.0, 300.0), (300.0, 300.0), (5.0, 5.0), (165.0, 135.0)] {
        let half = glam::Vec2::new(length, width) / 2.0;
        for share in [(0.0, 0.0), (0.98, 0.9), (-0.7, -0.9)] {
            let (mut init, ball) = (testing::init(), (half * glam::Vec2::from(share)).extend(0.11));
            init.field = touchline_model::Field::grass(length, width);
            let frames =
                (0..40).map(|index| testing::frame(index * 100, ball, &[("H9", ball.truncate())]).into());
            let timeline = Timeline::from_messages(std::iter::once(init.into()).chain(frames)).unwrap();
            let end = ball.x.signum();
            for rig in
                [Rig::Main, Rig::BehindGoal { end }, Rig::GoalLine { end, side: 1.0 }, Rig::Follow(None)]
            {
                let camera = rig.goal(&timeline, 2000.0, 16.0 / 9.0);
                // The stands end 55 m behind the lines, under a roof 30 m up.
                let behind = timeline.pitch().beyond_lines(camera.position.truncate()).max_element();
                assert!(
                    behind < 55.0 && camera.position.z < 30.0,
                    "{rig:?} at {} on {half}",
                    camera.position
                );
                let place = camera.project(ball, 16.0 / 9.0).unwrap();
                assert!(place.min_element() > 0.0 && place.max_element() < 1.0, "{rig:?} misses {ball}");
            }
        }
    }
}

#[test]
fn a_goal_that_is_taken_back_is_no_highlight_and_its_celebration_dies() {
    let scored = [(20_000, goal()), (20_000, EventKind::ScoreChange { home: 1, away: 0 })];
    let mut messages = testing::jogging_match(40_000, 200);
    messages.extend(scored.map(|(t, kind)| touchline_model::Event::new(t, kind).into()));
    let mut timeline = Timeline::from_messages(messages).unwrap();
    let joy = |timeline: &Timeline| [22_000.0, 25_000.0].map(|t| crate::Mood::at(timeline, t).celebration[0]);
    assert_eq!((highlights(&timeline, false).len(), joy(&timeline)), (1, [1.0, 1.0]));
    timeline
        .push(&touchline_model::Event::new(23_000, EventKind::ScoreChange { home: 0, away: 0 }).into())
        .unwrap();
    assert_eq!((highlights(&timeline, false).len(), joy(&timeline)), (0, [1.0, 0.0]));
}

#[test]
fn no_shot_of_a_stoppage_is_a_flash_or_lasts_over_15_s() {
    let foul = |severity| EventKind::Foul { player: "A4".into(), victim: Some("H9".into()), severity };
    let out = |restart| EventKind::OutOfBounds { touched_by: None, restart };
    let not_a_cause = EventKind::Save { keeper: "A1".into() };
    for kind in [
        goal(),
        foul(Severity::Soft),
        foul(Severity::Red),
        out(Restart::ThrowIn),
        out(Restart::Penalty),
        not_a_cause,
    ] {
        for stoppage in [16_000, 23_000, 41_000, 85_000] {
            let mut cuts: Vec<_> =
                shots(&stopped_by(kind.clone(), stoppage)).iter().map(|shot| shot.1.max(0)).collect();
            assert!(cuts[1..].windows(2).all(|pair| pair[1] - pair[0] >= 2900), "{kind:?}: {cuts:?}");
            cuts.push(stoppage);
            assert!(cuts.windows(2).all(|pair| pair[1] - pair[0] <= 15_000), "{kind:?}: {cuts:?}");
        }
    }
}

#[test]
fn a_goal_is_replayed_to_its_end_though_the_teams_line_up_long_before_the_restart() {
    let frames = (0..1400).map(|index| {
        let ball = if index < 140 { Vec3::new(53.0, 0.0, 0.11) } else { Vec3::ZERO };
        let mut frame = testing::frame(index * 100, ball, &[("H10", Vec2::X * -9.0), ("A10", Vec2::X * 9.0)]);
        frame.live = Some(frame.t < STOP_T);
        Message::from(frame)
    });
    let timeline = testing::timeline(frames.chain([Event::new(STOP_T, goal()).into()]));
    assert_eq!(seek(&timeline, CameraMode::Director, (STOP_T + 22_000) as f64).t, STOP_T as f64);
}

#[test]
fn an_upright_picture_holds_the_goal_with_the_ball_and_a_ball_in_the_crowd_is_let_go() {
    let with_ball = |ball: Vec3| {
        testing::timeline((0..50).map(|index| testing::frame(index * 100, ball, &[("H9", ball.truncate())])))
    };
    for ball in [Vec2::new(30.0, 0.0), Vec2::new(36.0, 17.0), Vec2::new(-44.0, -12.0), Vec2::new(-27.0, 9.0)]
    {
        let camera = Stage::default().scene(&with_ball(ball.extend(0.11)), 3000.0, 1.0 / ASPECT, 0.0).camera;
        let posts = [-3.66, 3.66].map(|y| Vec3::new(52.5_f32.copysign(ball.x), y, 1.0));
        for point in posts.into_iter().chain([ball.extend(0.0)]) {
            assert!(
                (camera.project(point, 1.0 / ASPECT).unwrap() - 0.5).abs().max_element() < 0.5,
                "{ball}: {point}"
            );
        }
    }
    let camera = seek(&with_ball(Vec3::new(70.0, 0.0, 9.0)), CameraMode::Follow, 3000.0).camera;
    assert!(camera.target.x < 56.0 && camera.target.z < 2.0, "{camera:?}");
}

#[test]
fn the_eye_camera_is_in_his_head_and_the_offside_camera_on_the_line() {
    let (timeline, mut stage) = (stopped_by(goal(), 0), Stage::default());
    let ix = timeline.find("H9").unwrap();
    stage.follow(Some(ix));
    stage.choose("eye".parse().unwrap());
    let scene = stage.scene(&timeline, 5000.0, ASPECT, 1.0);
    assert!(scene.camera.position.distance(timeline.person_at(ix, 5000.0).unwrap().pos.extend(1.7)) < 0.6);
    assert!(scene.figures.iter().all(|figure| figure.ix != ix));
    stage.choose("offside".parse().unwrap());
    let camera = stage.scene(&timeline, 5000.0, ASPECT, 1.0).camera;
    assert!(stage.is_along_offside() && (camera.position.x - camera.target.x).abs() < 0.5);
}

#[test]
fn a_paused_camera_takes_up_frames_that_arrive_before_and_after_its_moment() {
    let frames =
        |steps: std::ops::Range<i64>| steps.map(|step| Message::from(testing::jogging_frame(step * 100)));
    let (mut timeline, mut stage) = (testing::timeline(frames(48..52)), Stage::default());
    for late in [0..48, 52..100] {
        stage.scene(&timeline, 5000.0, 1.5, 1.0);
        frames(late).for_each(|frame| _ = timeline.push(&frame).unwrap());
        assert_eq!(
            stage.scene(&timeline, 5000.0, 1.5, 1.0).camera,
            Stage::default().scene(&timeline, 5000.0, 1.5, 1.0).camera
        );
    }
}
