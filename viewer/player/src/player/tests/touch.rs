//! A phone, worked by a finger.

use egui::{Event, Pos2, Rect, TouchDeviceId, TouchId, TouchPhase, Vec2, pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::{Viewer, assert_near, start};
use crate::Start;
use crate::style::FINGER;

const UPRIGHT: Vec2 = vec2(360.0, 740.0);

impl Viewer {
    fn phone(size: Vec2) -> Self {
        let mut viewer =
            Self::sized(Start { at: "50s".parse().ok(), paused: true, ..start("made-up") }, size);
        crate::set_touch(&viewer.0.ctx, true);
        viewer.run(0.3);
        viewer
    }

    /// As a browser reports the first finger: as itself, and as the pointer.
    fn finger(&mut self, phase: TouchPhase, pos: Pos2) {
        let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
        let events = &mut self.0.input_mut().events;
        events.push(Event::Touch { device_id: TouchDeviceId(0), id: TouchId(1), phase, pos, force: None });
        events.push(match phase {
            TouchPhase::Move => Event::PointerMoved(pos),
            _ => Event::PointerButton { pos, button, pressed: phase == TouchPhase::Start, modifiers },
        });
        events.extend((phase == TouchPhase::End).then_some(Event::PointerGone));
        self.0.step();
    }

    fn tap(&mut self, pos: Pos2) {
        self.finger(TouchPhase::Start, pos);
        self.finger(TouchPhase::End, pos);
    }
}

#[test]
fn every_button_is_thumb_sized_on_the_screen_and_clear_of_the_others() {
    for size in [vec2(320.0, 568.0), UPRIGHT, vec2(568.0, 320.0), vec2(844.0, 390.0)] {
        let viewer = Viewer::phone(size);
        let names = [
            "Play",
            "Unmute",
            "Go to a time",
            "Speed",
            "Camera",
            "Events",
            "Analysis",
            "Share",
            "Settings",
            "Full screen",
        ];
        let rects = names.map(|name| viewer.0.get_by_label(name).rect());
        for (index, (name, rect)) in names.iter().zip(rects).enumerate() {
            assert!(rect.size().min_elem() >= FINGER - 0.01, "{name} is {rect} at {size}");
            assert!(Rect::from_min_size(Pos2::ZERO, size).contains_rect(rect), "{name} is {rect} at {size}");
            assert!(
                rects[..index].iter().all(|other| !other.intersects(rect.shrink(0.5))),
                "{name} at {size}"
            );
        }
    }
}

#[test]
fn a_tap_puts_the_controls_away_and_brings_them_back() {
    let mut viewer = Viewer::phone(UPRIGHT);
    for is_shown in [false, true] {
        viewer.tap(pos2(180.0, 300.0));
        viewer.run(1.0);
        assert_eq!(viewer.shows("Timeline"), is_shown);
    }
    assert_eq!(viewer.player().presentation.stage.followed(), None);
}

#[test]
fn two_taps_at_a_side_skip_and_more_go_on_skipping() {
    let mut viewer = Viewer::phone(UPRIGHT);
    (0..3).for_each(|_| viewer.tap(pos2(330.0, 300.0)));
    assert_near(viewer.t(), 70_000.0);
    viewer.run(1.0);
    (0..2).for_each(|_| viewer.tap(pos2(30.0, 300.0)));
    assert_near(viewer.t(), 60_000.0);
}

#[test]
fn a_finger_scrubs_the_timeline() {
    let mut viewer = Viewer::phone(UPRIGHT);
    let bar = viewer.0.get_by_label("Timeline").rect();
    viewer.finger(TouchPhase::Start, bar.center());
    viewer.finger(TouchPhase::Move, pos2(bar.center().x + (bar.width() - 28.0) / 4.0, 200.0));
    assert_near(viewer.t(), 75_000.0);
}
