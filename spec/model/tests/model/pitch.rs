use glam::{Vec2, vec2, vec3};
use touchline_model::{Marking, Pitch, Sport, Timeline, testing};

fn is_painted(pitch: &Pitch, point: Vec2) -> bool {
    pitch.markings().iter().any(|marking| marking.distance(point) < 0.0)
}

#[test]
fn a_full_pitch_has_the_measures_of_the_laws() {
    let painted = [
        (52.44, 10.0),
        (0.0, 20.0),
        (36.06, 12.0),
        (-45.0, 20.1),
        (47.06, -3.0),
        (41.5, 0.0),
        (6.43, 6.43),
        (-32.41, 0.0),
        (51.84, 33.34),
    ];
    let bare = [(52.6, 10.0), (35.9, 12.0), (41.5, 9.09), (47.06, 9.4), (0.0, 34.15)];
    painted.into_iter().for_each(|point| assert!(is_painted(&Pitch::STANDARD, point.into()), "{point:?}"));
    bare.into_iter().for_each(|point| assert!(!is_painted(&Pitch::STANDARD, point.into()), "{point:?}"));
    let goal = Pitch::STANDARD.goal.unwrap();
    assert!(goal.contains(vec3(0.0, -3.65, 2.43)) && !goal.contains(vec3(0.0, 3.67, 1.0)));
}

#[test]
fn on_a_pitch_of_any_size_the_markings_stay_inside_and_apart() {
    let sides = [5.0, 9.0, 18.0, 25.0, 36.0, 42.0, 45.0, 64.0, 105.0, 300.0];
    for size in sides.into_iter().flat_map(|length| sides.map(|width| vec2(length, width))) {
        let pitch = Pitch::football(size);
        let (measures, goal) = (pitch.football.unwrap(), pitch.goal.unwrap());
        let mut points = pitch.markings().into_iter().flat_map(Marking::points);
        assert!(points.all(|point| pitch.beyond_lines(point).max_element() < 0.0), "{size}");
        let widths = [
            goal.half_width,
            measures.goal_area.y,
            measures.penalty_area.y,
            size.y / 2.0 - Pitch::LINE_WIDTH,
        ];
        assert!(widths.is_sorted(), "{size}");
        assert!(measures.penalty_spot_depth + 2.0 * measures.circle_radius < size.x / 2.0, "{size}");
    }
}

#[test]
fn another_sport_has_a_boundary_and_none_of_footballs_rules() {
    let mut init = testing::init();
    init.sport = Sport::Basketball;
    let mut timeline = Timeline::new(init).unwrap();
    for t in [0, 1000] {
        timeline.push(&touchline_model::State { t, period: Some(3), ..Default::default() }.into()).unwrap();
    }
    let pitch = timeline.pitch();
    assert_eq!((pitch.markings().len(), pitch.goal_outlines().count()), (4, 0));
    assert_eq!(pitch.distance_to_woodwork(vec3(52.5, 3.7, 1.0)), None);
    assert_eq!([pitch.periods.name(3), pitch.periods.interval_name(1)], ["Period 3", "End of period 1"]);
    assert_eq!(timeline.clock_at(1000.0).to_string(), "00:01");
    assert_eq!(Pitch::STANDARD.periods.name(3), "Extra time");
}
