//! The list of keys.

use egui::{Align2, Context, Rect, ScrollArea, Ui, vec2};
use touchline_hud::palette::{ACCENT, PAPER, SLATE};
use touchline_hud::{Weight, one_line};

use super::widgets::{dialog, heading_ui, section_ui};
use crate::keys::{Entry, Keymap};

const COLUMN_WIDTH: f32 = 250.0;
const LINE_HEIGHT: f32 = 22.0;
const POINTER_HELP: &str = "Click a player to follow him. Double-click for full screen. With the free camera, \
                            drag to orbit and scroll to zoom. Paste a URL or a path to open it.";

/// False once it should close.
pub fn show(ctx: &Context, keymap: &Keymap) -> bool {
    dialog(ctx, "keys", 4.5 * COLUMN_WIDTH, |ui| {
        let was_closed = heading_ui(ui, "Keys", true);
        let groups = keymap.groups.iter();
        let lines: Vec<_> = groups
            .flat_map(|(title, entries)| [Err(*title)].into_iter().chain(entries.iter().map(Ok)))
            .collect();
        let height = (ctx.viewport_rect().height() - 100.0).max(40.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            let count = ((ui.available_width() / COLUMN_WIDTH) as usize).max(1);
            ui.spacing_mut().item_spacing = vec2(22.0, 0.0);
            ui.columns(count, |columns| {
                for (ui, lines) in columns.iter_mut().zip(lines.chunks(lines.len().div_ceil(count))) {
                    for line in lines {
                        match line {
                            Ok(entry) => entry_ui(ui, entry),
                            Err(title) => title_ui(ui, title),
                        }
                    }
                }
            });
            ui.add_space(12.0);
            ui.weak(POINTER_HELP);
        });
        !was_closed
    })
}

fn title_ui(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    section_ui(ui, title);
    ui.add_space(3.0);
}

fn entry_ui(ui: &mut Ui, entry: &Entry) {
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), LINE_HEIGHT));
    let painter = ui.painter();
    let mut right = line.right();
    for key in entry.label().rsplit(' ') {
        let text = painter.layout_no_wrap(key.to_owned(), Weight::Strong.font(11.0), ACCENT);
        let size = vec2((text.size().x + 10.0).max(18.0), 18.0);
        let cap: Rect = Align2::RIGHT_CENTER.anchor_size(egui::pos2(right, line.center().y), size);
        painter.rect_filled(cap, 4, SLATE);
        painter.galley(cap.center() - text.size() / 2.0, text, ACCENT);
        right = cap.left() - 3.0;
    }
    let help = one_line(painter, &entry.help, Weight::Text.font(12.5), PAPER, right - line.left());
    painter.galley(line.left_center() - vec2(0.0, help.size().y / 2.0), help, PAPER);
}
