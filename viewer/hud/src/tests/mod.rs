//! Paints made-up matches and reads the words on screen.

mod commentary;

use egui::epaint::TextShape;
use egui::{Rect, Shape, pos2, vec2};
use glam::Vec3;
use touchline_model::{
    Event, EventKind, Message, Millis, PenaltyOutcome, Severity, State, Timeline, testing,
};
use touchline_scene::{CameraMode, Scene, Shot, Stage};

use crate::statistics::Statistics;
use crate::{Hud, Sheet, install_fonts};

const HD: egui::Vec2 = vec2(1280.0, 720.0);

fn timeline_of(frames: impl IntoIterator<Item = State>, events: Vec<(Millis, EventKind)>) -> Timeline {
    let events = events.into_iter().map(|(t, kind)| Event::new(t, kind).into());
    testing::timeline(frames.into_iter().map(Message::from).chain(events))
}

fn frames(secs: std::ops::Range<Millis>) -> impl Iterator<Item = State> {
    (secs.start * 5..secs.end * 5).map(|index| testing::jogging_frame(index * 200))
}

fn goal(player: &str) -> EventKind {
    EventKind::Goal { player: player.into(), team: player[..1].into(), assist: None, own_goal: false }
}

fn booking(player: &str) -> EventKind {
    EventKind::Foul { player: player.into(), victim: None, severity: Severity::Yellow }
}

fn line(text: &str) -> EventKind {
    EventKind::Commentary { text: text.to_owned(), speaker: None, voice_id: None, audio_uri: None }
}

fn scene_at(timeline: &Timeline, t: f64, size: egui::Vec2) -> Scene {
    let mut stage = Stage::default();
    stage.set_camera(CameraMode::Broadcast);
    stage.scene(timeline, t, size.x / size.y, 0.0)
}

fn shapes(hud: &Hud, timeline: &Timeline, scene: &Scene, t: f64, size: egui::Vec2) -> Vec<Shape> {
    let ctx = egui::Context::default();
    install_fonts(&ctx);
    let picture = Rect::from_min_size(pos2(0.0, 0.0), size);
    let input = egui::RawInput { screen_rect: Some(picture), ..Default::default() };
    let mut output = ctx.run_ui(input, |ui| hud.paint(ui.painter(), picture, timeline, scene, t));
    output.textures_delta.clear();
    output.shapes.into_iter().map(|clipped| clipped.shape).collect()
}

fn texts(shapes: Vec<Shape>) -> Vec<TextShape> {
    shapes
        .into_iter()
        .filter_map(|shape| if let Shape::Text(text) = shape { Some(text) } else { None })
        .collect()
}

/// All the text, run together: the bug reads `00:120HOM0AWA`.
fn words_of(shapes: Vec<Shape>) -> String {
    texts(shapes).iter().map(|text| text.galley.text()).collect()
}

fn words(timeline: &Timeline, t: f64) -> String {
    words_of(shapes(&graphics_alone(), timeline, &scene_at(timeline, t, HD), t, HD))
}

fn graphics_alone() -> Hud {
    Hud { ticker: false, ..Hud::default() }
}

#[track_caller]
fn assert_shows(words: &str, wanted: &[&str]) {
    assert!(wanted.iter().all(|word| words.contains(word)), "{wanted:?} is not in {words:?}");
}

#[test]
fn the_score_changes_when_the_ball_goes_in_and_its_caption_shows_once() {
    let timeline = timeline_of(frames(0..40), vec![(10_000, goal("A9"))]);
    assert_eq!(words(&timeline, 9999.0), "00:090HOM0AWA");
    assert_shows(&words(&timeline, 10_000.0), &["0HOM1AWA"]);
    assert_shows(&words(&timeline, 13_000.0), &["GOAL", "Away 9", "Home  0 – 1  Away", "1'"]);
    assert_eq!(words(&timeline, 30_000.0), "00:300HOM1AWA");
}

#[test]
fn a_replay_is_tagged_and_hides_the_clock_and_captions_but_keeps_the_new_score() {
    let timeline = timeline_of(frames(0..20), vec![(10_000, goal("H9"))]);
    let mut scene = scene_at(&timeline, 8000.0, HD);
    scene.direction.shot = Shot::GoalReplay;
    assert_eq!(words_of(shapes(&graphics_alone(), &timeline, &scene, 13_000.0, HD)), "1HOM0AWAREPLAY");
}

#[test]
fn both_halves_of_a_double_substitution_get_their_turn() {
    let change = |on: &str, off: &str| EventKind::Substitution {
        team: "H".into(),
        player_in: on.into(),
        player_out: off.into(),
    };
    let timeline = timeline_of(frames(0..30), vec![(5000, change("H12", "H7")), (5000, change("H13", "H8"))]);
    assert_shows(&words(&timeline, 7000.0), &["SUBSTITUTION", "Home 12", "Home 7"]);
    assert_shows(&words(&timeline, 12_000.0), &["SUBSTITUTION", "Home 13", "Home 8"]);
    assert!(!words(&timeline, 16_000.0).contains("SUBSTITUTION"));
}

#[test]
fn a_second_booking_is_captioned_as_one() {
    let timeline = timeline_of(frames(0..30), vec![(2000, booking("A4")), (20_000, booking("A4"))]);
    assert!(!words(&timeline, 4000.0).contains("SECOND"));
    assert_shows(&words(&timeline, 22_000.0), &["SECOND YELLOW CARD", "Away 4"]);
}

#[test]
fn added_time_shows_beside_a_stopped_clock() {
    let late = State { clock_display: Some("47:05".into()), ..testing::jogging_frame(0) };
    assert_shows(&words(&timeline_of([late], Vec::new()), 0.0), &["45:00", "+2:05"]);
}

#[test]
fn a_shootout_is_tallied_apart_from_the_score() {
    let kick = |player: &str, outcome| EventKind::PenaltyAttempt {
        player: player.into(),
        team: player[..1].into(),
        outcome,
        keeper: None,
        target: None,
    };
    let events = vec![
        (1000, EventKind::ShootoutStart),
        (2000, kick("H9", PenaltyOutcome::Scored)),
        (9000, kick("A9", PenaltyOutcome::Saved)),
    ];
    assert_shows(
        &words(&timeline_of(frames(0..15), events), 11_000.0),
        &["PENS0HOM0AWA", "HOM1AWA0", "PENALTY SAVED"],
    );
}

#[test]
fn the_summary_fills_half_time_and_shows_at_a_final_whistle_that_ends_the_stream() {
    let second_half = frames(30..40).map(|frame| State { period: Some(2), ..frame });
    let events = vec![
        (10_000, EventKind::PeriodEnd { period: 1 }),
        (30_000, EventKind::PeriodStart { period: 2 }),
        (40_000, EventKind::PeriodEnd { period: 2 }),
        (40_000, EventKind::MatchEnd),
    ];
    let timeline = timeline_of(frames(0..10).chain(second_half), events);
    assert_shows(&words(&timeline, 20_000.0), &["HALF TIME", "SHOTS", "Home 11"]);
    assert!(!words(&timeline, 31_000.0).contains("SHOTS"));
    assert_shows(&words(&timeline, 40_000.0), &["FULL TIME", "SHOTS"]);
}

#[test]
fn a_half_time_with_no_break_in_the_stream_gets_a_caption_and_does_not_cover_play() {
    let second_half = frames(10..20).map(|frame| State { period: Some(2), ..frame });
    let events =
        vec![(10_000, EventKind::PeriodEnd { period: 1 }), (10_000, EventKind::PeriodStart { period: 2 })];
    let words = words(&timeline_of(frames(0..10).chain(second_half), events), 13_000.0);
    assert_shows(&words, &["HALF TIME", "Shots 0 – 0"]);
    assert!(!words.contains("Home 11"));
}

#[test]
fn the_player_at_the_ball_is_named_while_he_has_it_even_if_the_stream_names_no_carrier() {
    let carried = frames(0..10).map(|mut frame| {
        let carrier = frame.players[9].clone();
        frame.ball.pos = carrier.pos.extend(0.11) + Vec3::Y * if frame.t < 5000 { 0.0 } else { 6.0 };
        frame
    });
    let timeline = timeline_of(carried, Vec::new());
    let scene = scene_at(&timeline, 3000.0, HD);
    let shirt_name = &scene.cast.look(timeline.find("H10").unwrap()).shirt_name;
    assert_eq!(words(&timeline, 3000.0), format!("10{shirt_name}00:030HOM0AWA"));
    assert_eq!(words(&timeline, 7000.0), "00:070HOM0AWA");
}

#[test]
fn greek_and_cyrillic_names_are_set_and_one_with_no_glyphs_becomes_a_number() {
    let mut init = testing::init();
    for (player, name) in init.teams[0].players.iter_mut().zip([
        "Γιώργος Ψαράς",
        "Ђорђе Ёлкин",
        "Nguyễn Łącki",
        "山田",
        "🦊🔥",
        "👩\u{200d}🚀\u{fe0f}",
        "Ana 🦊",
    ]) {
        player.name = name.to_owned();
    }
    let timeline = Timeline::from_messages([init.into(), testing::jogging_frame(0).into()]).unwrap();
    let hud = Hud { sheet: Sheet::Lineups, ..Hud::default() };
    let words = words_of(shapes(&hud, &timeline, &scene_at(&timeline, 0.0, HD), 0.0, HD));
    assert_shows(&words, &["Γιώργος Ψαράς", "Ђорђе Ёлкин", "Nguyễn Łącki", "No. 4", "No. 5", "No. 6", "Ana"]);
    assert!(!words.contains(['🦊', '🚀']), "{words}");
}

#[test]
fn long_text_stays_in_the_picture_and_off_its_neighbours_at_every_size() {
    let mut init = testing::init();
    for team in &mut init.teams {
        team.name = "Wanderers ".repeat(1000);
        team.players.iter_mut().for_each(|player| player.name = "Featherstonehaugh-".repeat(9));
    }
    let events = [Event::new(1000, goal("H9")), Event::new(2000, line(&"What a goal! ".repeat(50_000)))];
    let messages =
        [init.into()].into_iter().chain(frames(0..5).map(Message::from)).chain(events.map(Message::from));
    let timeline = Timeline::from_messages(messages).unwrap();
    for size in [vec2(640.0, 360.0), HD, vec2(3840.0, 2160.0), vec2(608.0, 1080.0), vec2(500.0, 500.0)] {
        for sheet in [Sheet::Auto, Sheet::Lineups, Sheet::Statistics] {
            let shapes = shapes(
                &Hud { sheet, ..Hud::default() },
                &timeline,
                &scene_at(&timeline, 4000.0, size),
                4000.0,
                size,
            );
            let rects: Vec<_> =
                texts(shapes).iter().map(|text| text.visual_bounding_rect().shrink(1.0)).collect();
            for (index, rect) in rects.iter().enumerate() {
                assert!(
                    Rect::from_min_size(pos2(0.0, 0.0), size).contains_rect(*rect),
                    "{rect:?} at {size:?}"
                );
                assert!(
                    rects[..index].iter().all(|other| !other.intersects(*rect)),
                    "{rect:?} at {size:?}, {sheet:?}"
                );
            }
        }
    }
}

#[test]
fn the_wipe_covers_the_whole_picture_when_the_shot_changes_even_with_the_graphics_off() {
    let timeline = timeline_of(frames(0..1), Vec::new());
    for size in [HD, vec2(608.0, 1080.0)] {
        let mut scene = scene_at(&timeline, 0.0, size);
        scene.direction.wipe = Some(0.5);
        let shapes = shapes(&Hud { visible: false, ..Hud::default() }, &timeline, &scene, 0.0, size);
        let Some(Shape::Path(band)) = shapes.iter().rfind(|shape| matches!(shape, Shape::Path(_))) else {
            panic!("no band")
        };
        let [top_left, top_right, bottom_right, bottom_left] = band.points[..] else {
            panic!("not four corners")
        };
        assert!(top_left.x.max(bottom_left.x) <= 0.0 && top_right.x.min(bottom_right.x) >= size.x);
    }
}

#[test]
fn statistics_count_only_what_has_happened() {
    let held = frames(0..40).map(|mut frame| {
        frame.ball.carrier = Some(if frame.t < 30_000 { "H5" } else { "A5" }.into());
        frame
    });
    let shot =
        |on_target| EventKind::Shot { player: "A9".into(), target: Vec3::ZERO, on_target, saved: None };
    let timeline = timeline_of(held, vec![(31_000, shot(true)), (32_000, shot(false)), (35_000, shot(true))]);
    let possession = Default::default();
    let values = |t| {
        Statistics::until(&timeline, t, &possession)
            .rows
            .iter()
            .take(3)
            .map(|row| row.values)
            .collect::<Vec<_>>()
    };
    assert_eq!(values(33_000.0), [[91, 9], [0, 2], [0, 1]]);
    assert_eq!(values(20_000.0), [[100, 0], [0, 0], [0, 0]]);
    assert_eq!(values(40_000.0), [[75, 25], [0, 3], [0, 2]]);
}

#[test]
fn a_score_that_is_not_known_yet_is_left_blank() {
    let timeline = timeline_of(frames(0..40), vec![(10_000, goal("A9"))]);
    let hud = Hud { knows_score: false, ..graphics_alone() };
    let shown = |t| words_of(shapes(&hud, &timeline, &scene_at(&timeline, t, HD), t, HD));
    assert_eq!(shown(30_000.0), "00:30·HOM·AWA");
    assert_shows(&shown(13_000.0), &["Home  v  Away"]);
}

#[test]
fn a_goal_that_is_taken_back_is_captioned_and_leaves_the_full_time_sheet() {
    let ending = [(39_000, EventKind::PeriodEnd { period: 2 }), (39_000, EventKind::MatchEnd)];
    let taken_back = [(10_000, goal("A9")), (20_000, EventKind::ScoreChange { home: 0, away: 0 })];
    let timeline = timeline_of(frames(0..45), [taken_back.to_vec(), ending.to_vec()].concat());
    assert_shows(&words(&timeline, 11_000.0), &["GOAL", "0HOM1AWA"]);
    assert_shows(&words(&timeline, 22_000.0), &["GOAL DISALLOWED", "Away 9", "Home  0 – 0  Away"]);
    let sheet = |timeline: &Timeline| {
        shapes(&graphics_alone(), timeline, &scene_at(timeline, 44_000.0, HD), 44_000.0, HD).len()
    };
    assert_eq!(sheet(&timeline), sheet(&timeline_of(frames(0..45), ending.to_vec())), "no ball by his name");
}

#[test]
fn the_sheet_and_the_report_give_the_same_figures() {
    let pass = |to: &str| EventKind::Pass {
        from: "H2".into(),
        to: Some(to.into()),
        target: Default::default(),
        success: None,
    };
    let wide = EventKind::Shot { player: "H9".into(), target: Vec3::ZERO, on_target: false, saved: None };
    let timeline = timeline_of(
        frames(0..9),
        vec![(1000, pass("H3")), (2000, pass("A3")), (3000, wide), (4000, goal("H9"))],
    );
    let passage = touchline_analysis::Passage::whole(&timeline);
    let report = touchline_analysis::Report::of(&timeline, &passage, Default::default(), &Default::default());
    let (totals, rows) =
        (&report.teams[0].totals, Statistics::until(&timeline, 9000.0, &Default::default()).rows);
    let shown =
        ["on_target", "accuracy"].map(|name| rows.iter().find(|row| row.name == name).unwrap().values[0]);
    assert_eq!((shown, totals.shots_on_target, totals.passes_completed, totals.passes), ([1, 50], 1, 1, 2));
}

#[test]
fn a_third_quarter_is_not_extra_time() {
    let third = frames(0..5).map(|frame| State { period: Some(3), ..frame });
    let mut timeline = timeline_of(third, vec![(0, EventKind::PeriodStart { period: 3 })]);
    assert_shows(&words(&timeline, 2000.0), &["EXTRA TIME"]);
    let sport = touchline_model::Sport::Basketball;
    timeline.push(&touchline_model::MatchInit { sport, ..testing::init() }.into()).unwrap();
    assert_shows(&words(&timeline, 2000.0), &["PERIOD 3"]);
}

#[test]
fn the_radar_draws_the_pitchs_own_markings_inside_its_boundary() {
    for (length, width) in [(105.0, 68.0), (42.0, 25.0), (36.0, 18.0)] {
        let field = touchline_model::Field::grass(length, width);
        let timeline = Timeline::new(touchline_model::MatchInit { field, ..testing::init() }).unwrap();
        let lines = shapes(&Hud::default(), &timeline, &scene_at(&timeline, 0.0, HD), 0.0, HD).into_iter();
        let lines: Vec<_> = lines
            .filter_map(|shape| match shape {
                Shape::Path(path) if !path.closed => Some(path.points),
                _ => None,
            })
            .collect();
        let boundary = Rect::from_points(&lines[..4].concat());
        let metres_per_point = (length - 0.12) / boundary.width();
        // The last two are the goals.
        assert!(lines.len() > 20);
        for point in lines[..lines.len() - 2].concat() {
            let place = glam::Vec2::from(<[f32; 2]>::from((point - boundary.center()) * metres_per_point));
            assert!(
                timeline.pitch().markings().iter().any(|marking| marking.distance(place) < 0.0),
                "{place}"
            );
        }
    }
}
