//! The bar's pop-up menus.

use egui::{Popup, PopupCloseBehavior, RectAlign, Response, ScrollArea, Ui};
use touchline_hud::Sheet;
use touchline_render::Theme;
use touchline_scene::{CameraMode, TimeCommand};

use super::widgets::{row_ui, section_ui};
use super::wording::{capitalised, rate_label};
use super::{BAR_HEIGHT, Deck, Orders};
use crate::QualityChoice;
use crate::command::{Command, Feature, Panel};

const SPEEDS: [f64; 9] = [16.0, 8.0, 4.0, 2.0, 1.5, 1.0, 0.5, 0.25, 0.1];

pub fn show_speeds(button: &Response, rate: f64, orders: &mut Orders) {
    menu(button, 130.0, |ui| {
        for speed in SPEEDS {
            action_ui(
                ui,
                &rate_label(speed),
                speed == rate.abs(),
                TimeCommand::Rate { rate: speed.copysign(rate) }.into(),
                orders,
            );
        }
        ui.separator();
        action_ui(ui, "Backwards", rate < 0.0, TimeCommand::Reverse.into(), orders);
    });
}

pub fn show_cameras(button: &Response, deck: &Deck, orders: &mut Orders) {
    let stage = &deck.studio.stage;
    menu(button, 170.0, |ui| {
        for name in CameraMode::ALL {
            action_ui(
                ui,
                &capitalised(name.name()),
                name == stage.camera(),
                Command::Camera { name },
                orders,
            );
        }
        if stage.followed().is_some() {
            ui.separator();
            action_ui(ui, "Back to the ball", false, Command::Follow { player: None }, orders);
        }
    });
}

pub fn show_settings(button: &Response, deck: &Deck, orders: &mut Orders) {
    let (hud, choices) = (&deck.studio.hud, deck.choices);
    menu(button, 280.0, |ui| {
        choices_ui(
            ui,
            "Quality",
            QualityChoice::ALL.map(|name| (name.name(), name == choices.quality, Command::Quality { name })),
            orders,
        );
        let theme = choices.theme.theme();
        let is_on = |name| Theme::built_in(name).is_some_and(|built_in| built_in == *theme);
        choices_ui(
            ui,
            "Light",
            Theme::NAMES.map(|name| (name, is_on(name), Command::Theme { name: name.to_owned() })),
            orders,
        );
        for (name, is_on, what) in [
            ("Picture effects", choices.fx, Feature::Fx),
            ("Broadcast graphics", hud.visible, Feature::Hud),
            ("Radar", hud.radar, Feature::Radar),
            ("Player names", hud.nameplates, Feature::Nameplates),
            ("Commentary text", hud.ticker, Feature::Ticker),
        ] {
            item_ui(ui, name, is_on, Command::flip(what), orders);
        }
        ui.separator();
        for (title, name) in [("Line-ups", Sheet::Lineups), ("Statistics", Sheet::Statistics)] {
            action_ui(ui, title, hud.sheet == name, Command::Sheet { name }, orders);
        }
        ui.separator();
        for (name, command) in [
            ("Open a match…", Command::Panel { name: Panel::Open }),
            ("Save a screenshot", Command::Screenshot { path: None }),
            if deck.jobs.is_empty() {
                ("Save the marked range as video", Command::Export { path: None })
            } else {
                ("Stop saving", Command::CancelExport)
            },
            ("Keyboard shortcuts", Command::Panel { name: Panel::Help }),
        ] {
            action_ui(ui, name, false, command, orders);
        }
    });
}

fn menu(button: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let popup =
        Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.align(RectAlign::TOP_END).align_alternatives(&[]).gap(BAR_HEIGHT - 40.0).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - BAR_HEIGHT - 30.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
    });
}

fn choices_ui<const N: usize>(
    ui: &mut Ui,
    title: &str,
    choices: [(&str, bool, Command); N],
    orders: &mut Orders,
) {
    ui.add_space(4.0);
    section_ui(ui, title);
    ui.add_space(4.0);
    ui.columns_const::<N, _>(|columns| {
        for (ui, (name, is_on, command)) in columns.iter_mut().zip(choices) {
            ui.spacing_mut().button_padding.x = 2.0;
            if ui
                .add_sized([ui.available_width(), 26.0], egui::Button::new(capitalised(name)).selected(is_on))
                .clicked()
            {
                orders.give(command);
            }
        }
    });
    ui.add_space(6.0);
}

/// An item that closes its menu.
fn action_ui(ui: &mut Ui, name: &str, is_on: bool, command: Command, orders: &mut Orders) {
    if item_ui(ui, name, is_on, command, orders) {
        Popup::close_all(ui.ctx());
    }
}

fn item_ui(ui: &mut Ui, name: &str, is_on: bool, command: Command, orders: &mut Orders) -> bool {
    let key = orders.keymap.key_for(&command).unwrap_or_default();
    let was_clicked = row_ui(ui, name, &key, is_on).clicked();
    if was_clicked {
        orders.give(command);
    }
    was_clicked
}
