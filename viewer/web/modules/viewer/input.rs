//! The page's events as egui's. Places are CSS pixels from the canvas's corner.

use egui::{CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, TouchPhase, pos2, vec2};
use wasm_bindgen::prelude::*;

use crate::Viewer;
use crate::host::with_host;

pub struct Input {
    events: Vec<Event>,
    modifiers: Modifiers,
    /// CSS pixels to a point.
    zoom: f32,
    /// The finger that stands in for the mouse.
    first_finger: Option<i32>,
}

impl Default for Input {
    fn default() -> Self {
        Self { events: Vec::new(), modifiers: Modifiers::NONE, zoom: 1.0, first_finger: None }
    }
}

impl Input {
    pub fn take(&mut self, now_ms: f64, pixel_ratio: f32, max_texture_side: u32) -> egui::RawInput {
        let mut input = egui::RawInput {
            time: Some(now_ms / 1000.0),
            max_texture_side: Some(max_texture_side as usize),
            events: std::mem::take(&mut self.events),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixel_ratio);
        input
    }

    /// Does what egui asked for in its last pass.
    pub fn follow(&mut self, zoom: f32, output: egui::PlatformOutput) {
        self.zoom = zoom;
        with_host(|host| {
            host.set_cursor(match output.cursor_icon {
                CursorIcon::None => "none",
                CursorIcon::PointingHand => "pointer",
                CursorIcon::Text => "text",
                CursorIcon::Crosshair => "crosshair",
                CursorIcon::Grab => "grab",
                CursorIcon::Grabbing => "grabbing",
                _ => "default",
            });
            host.set_typing(output.ime.map(|ime| ime.rect.top() * zoom));
            for command in output.commands {
                if let egui::OutputCommand::CopyText(text) = command {
                    host.copy(&text);
                }
            }
        });
    }

    fn press(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.events.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }
}

#[wasm_bindgen]
impl Viewer {
    pub fn set_modifiers(&mut self, shift: bool, alt: bool, ctrl: bool, meta: bool) {
        let modifiers = Modifiers { shift, alt, ctrl, mac_cmd: meta, command: ctrl || meta };
        if std::mem::replace(&mut self.input.modifiers, modifiers) != modifiers {
            self.input.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    /// `kind` is a pointer event's type.
    pub fn mouse(&mut self, kind: &str, x: f32, y: f32, button: i16) {
        let (input, pos) = (&mut self.input, pos2(x, y));
        let pos = pos / input.zoom;
        let button = match button {
            1 => PointerButton::Middle,
            2 => PointerButton::Secondary,
            _ => PointerButton::Primary,
        };
        match kind {
            "pointermove" => input.events.push(Event::PointerMoved(pos)),
            "pointerdown" | "pointerup" => input.press(pos, button, kind == "pointerdown"),
            _ => input.events.push(Event::PointerGone),
        }
    }

    /// `kind` is a pointer event's type.
    pub fn touch(&mut self, kind: &str, x: f32, y: f32, id: i32) {
        let input = &mut self.input;
        let (pos, phase) = match kind {
            "pointerdown" => (pos2(x, y) / input.zoom, TouchPhase::Start),
            "pointermove" => (pos2(x, y) / input.zoom, TouchPhase::Move),
            "pointerup" => (pos2(x, y) / input.zoom, TouchPhase::End),
            "pointercancel" => (pos2(x, y) / input.zoom, TouchPhase::Cancel),
            _ => return,
        };
        input.events.push(Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: id.into(),
            phase,
            pos,
            force: None,
        });
        match phase {
            TouchPhase::Start if input.first_finger.is_none() => {
                input.first_finger = Some(id);
                input.press(pos, PointerButton::Primary, true);
            }
            _ if input.first_finger != Some(id) => {}
            TouchPhase::Start | TouchPhase::Move => input.events.push(Event::PointerMoved(pos)),
            TouchPhase::End | TouchPhase::Cancel => {
                input.first_finger = None;
                input.press(pos, PointerButton::Primary, false);
                input.events.push(Event::PointerGone);
            }
        }
    }

    pub fn wheel(&mut self, dx: f32, dy: f32, is_in_lines: bool) {
        self.input.events.push(Event::MouseWheel {
            unit: if is_in_lines { egui::MouseWheelUnit::Line } else { egui::MouseWheelUnit::Point },
            delta: -vec2(dx, dy),
            phase: TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: self.input.modifiers,
        });
    }

    /// `name` and `code` are a keyboard event's. True if the key is one of the viewer's, and not the browser's.
    pub fn key(&mut self, name: &str, code: &str, pressed: bool, repeat: bool) -> bool {
        let physical_key = Key::from_name(code.strip_prefix("Key").unwrap_or(code));
        // With Shift held a comma is named `<`, and on a Greek keyboard no letter has a Latin name.
        let Some(key) = Key::from_name(name).or(physical_key) else { return false };
        let modifiers = self.input.modifiers;
        self.input.events.push(Event::Key { key, physical_key, pressed, repeat, modifiers });
        self.player.has_key(key, modifiers)
    }

    pub fn text(&mut self, text: String) {
        self.input.events.push(Event::Text(text));
    }

    pub fn paste(&mut self, text: String) {
        self.input.events.push(Event::Paste(text));
    }

    pub fn copy(&mut self, is_cut: bool) {
        self.input.events.push(if is_cut { Event::Cut } else { Event::Copy });
    }
}
