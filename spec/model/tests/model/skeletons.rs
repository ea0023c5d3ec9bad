use touchline_model::glam::Vec3;
use touchline_model::{Landmark, Message, Skeleton, Timeline, testing};

fn frame(t: i64, skeleton: Option<Skeleton>) -> Message {
    let mut frame = testing::jogging_frame(t);
    skeleton.iter().for_each(|skeleton| frame.players[4].set_skeleton(skeleton));
    frame.into()
}

fn read(text: &str) -> (Vec<Option<Skeleton>>, Vec<String>) {
    let timeline = Timeline::read(text.as_bytes()).unwrap();
    let ix = timeline.find("H5").unwrap();
    let warnings = timeline.warnings().iter().map(ToString::to_string).collect();
    (timeline.frames().map(|frame| frame.skeleton(ix).copied()).collect(), warnings)
}

fn text(frames: &[Message]) -> String {
    String::from_utf8(testing::ndjson(&[&[testing::init().into()], frames].concat())).unwrap()
}

#[test]
fn joints_are_written_read_and_stored_whole_or_in_part_and_in_any_order() {
    let whole = testing::skeleton(2.0, 3.0);
    let part =
        Skeleton::new(|landmark| whole.point(landmark).filter(|_| !(landmark as usize).is_multiple_of(3)));
    let frames = [frame(80, part), frame(0, Some(whole)), frame(40, Some(whole)), frame(40, None)];
    assert_eq!(read(&text(&frames)), (vec![Some(whole), None, part], vec![]));
    assert_eq!(Skeleton::from_bytes(&whole.to_bytes()), whole);
    assert!((whole.facing().unwrap() - 2.0).abs() < 0.06);
}

#[test]
fn fractions_are_rounded_and_a_list_of_another_length_is_reported() {
    let whole = testing::skeleton(0.0, 0.0);
    let text = text(&[frame(0, Some(whole))]);
    assert_eq!(read(&text.replace("[0,10,93,", "[0.2, 9.8, 93.0,")), (vec![Some(whole)], vec![]));
    let (skeletons, warnings) = read(&text.replace("[0,10,93,", "["));
    assert!(skeletons == [None] && warnings[0].contains("57 numbers"), "{warnings:?}");
}

#[test]
fn a_point_that_is_nowhere_near_him_is_left_out() {
    let whole = testing::skeleton(0.0, 0.0);
    for wild in [Vec3::X * 3.0, Vec3::splat(-1e30), Vec3::NAN] {
        let point =
            |landmark| if landmark == Landmark::LeftWrist { Some(wild) } else { whole.point(landmark) };
        let kept = Skeleton::new(point).unwrap();
        assert_eq!(
            [Landmark::LeftWrist, Landmark::Nose].map(|at| kept.point(at)),
            [None, whole.point(Landmark::Nose)]
        );
    }
}
