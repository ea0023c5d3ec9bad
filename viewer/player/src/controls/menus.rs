//! The bar's pop-up menus.

use egui::{Popup, PopupCloseBehavior, RectAlign, Response, ScrollArea, Ui};
use touchline_hud::Sheet;
use touchline_render::Theme;
use touchline_scene::{CameraChoice, TimeCommand};

use super::widgets::{row_height, row_ui, section_ui};
use super::wording::{capitalised, rate_label};
use super::{Commands, PlayerState, bar_height};
use crate::QualityChoice;
use crate::command::{Command, Feature, Panel};
use crate::style::is_touch;

const SPEEDS: [f64; 9] = [16.0, 8.0, 4.0, 2.0, 1.5, 1.0, 0.5, 0.25, 0.1];

pub fn show_speeds(button: &Response, rate: f64, commands: &mut Commands) {
    menu(button, 130.0, |ui| {
        for speed in SPEEDS {
            action_ui(
                ui,
                &rate_label(speed),
                speed == rate.abs(),
                TimeCommand::Rate { rate: speed.copysign(rate) }.into(),
                commands,
            );
        }
        ui.separator();
        action_ui(ui, "Backwards", rate < 0.0, TimeCommand::Reverse.into(), commands);
    });
}

pub fn show_cameras(button: &Response, state: &PlayerState, commands: &mut Commands) {
    let stage = &state.presentation.stage;
    menu(button, 170.0, |ui| {
        for choice in CameraChoice::ALL {
            let command = match choice {
                CameraChoice::Mode(name) => Command::Camera { name },
                _ => Command::ChooseCamera(choice),
            };
            action_ui(ui, &capitalised(choice.name()), choice == stage.choice(), command, commands);
        }
        if stage.followed().is_some() {
            ui.separator();
            action_ui(ui, "Back to the ball", false, Command::Follow { player: None }, commands);
        }
    });
}

pub fn show_settings(button: &Response, state: &PlayerState, commands: &mut Commands) {
    let (hud, choices) = (&state.presentation.hud, state.choices);
    menu(button, 280.0, |ui| {
        choices_ui(
            ui,
            "Quality",
            QualityChoice::ALL.map(|name| (name.name(), name == choices.quality, Command::Quality { name })),
            commands,
        );
        let is_on = |name| choices.built_in_theme() == Some(name);
        choices_ui(
            ui,
            "Light",
            Theme::NAMES.map(|name| (name, is_on(name), Command::Theme { name: name.to_owned() })),
            commands,
        );
        for (name, is_on, what) in [
            ("Picture effects", choices.fx, Feature::Fx),
            ("Broadcast graphics", hud.visible, Feature::Hud),
            ("Radar", hud.radar, Feature::Radar),
            ("Player names", hud.nameplates, Feature::Nameplates),
            ("Commentary text", hud.ticker, Feature::Ticker),
        ] {
            item_ui(ui, name, is_on, Command::flip(what), commands);
        }
        ui.separator();
        for (title, name) in [("Line-ups", Sheet::Lineups), ("Statistics", Sheet::Statistics)] {
            action_ui(ui, title, hud.sheet == name, Command::Sheet { name }, commands);
        }
        ui.separator();
        for (name, command) in [
            ("Open a match…", Command::Panel { name: Panel::Open }),
            ("Save a screenshot", Command::Screenshot { path: None }),
            if state.jobs.is_empty() {
                ("Save the marked range as video", Command::Export { path: None })
            } else {
                ("Stop saving", Command::CancelExport)
            },
            ("Keyboard shortcuts", Command::Panel { name: Panel::Help }),
        ] {
            let is_offered = match command {
                Command::Export { .. } | Command::CancelExport => state.abilities.export_video,
                Command::Panel { name: Panel::Help } => !is_touch(ui.ctx()),
                _ => true,
            };
            if is_offered {
                action_ui(ui, name, false, command, commands);
            }
        }
    });
}

fn menu(button: &Response, width: f32, contents: impl FnOnce(&mut Ui)) {
    let popup =
        Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let bar_top = button.ctx.viewport_rect().bottom() - bar_height(&button.ctx);
    let gap = (button.rect.top() - bar_top).max(4.0);
    popup.align(RectAlign::TOP_END).align_alternatives(&[]).gap(gap).show(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = (ui.ctx().viewport_rect().height() - bar_height(ui.ctx()) - 30.0).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
    });
}

fn choices_ui<const N: usize>(
    ui: &mut Ui,
    title: &str,
    choices: [(&str, bool, Command); N],
    commands: &mut Commands,
) {
    ui.add_space(4.0);
    section_ui(ui, title);
    ui.add_space(4.0);
    ui.columns_const::<N, _>(|columns| {
        for (ui, (name, is_on, command)) in columns.iter_mut().zip(choices) {
            ui.spacing_mut().button_padding.x = 2.0;
            if ui
                .add_sized(
                    [ui.available_width(), row_height(ui.ctx())],
                    egui::Button::new(capitalised(name)).selected(is_on),
                )
                .clicked()
            {
                commands.give(command);
            }
        }
    });
    ui.add_space(6.0);
}

/// An item that closes its menu.
fn action_ui(ui: &mut Ui, name: &str, is_on: bool, command: Command, commands: &mut Commands) {
    if item_ui(ui, name, is_on, command, commands) {
        Popup::close_all(ui.ctx());
    }
}

fn item_ui(ui: &mut Ui, name: &str, is_on: bool, command: Command, commands: &mut Commands) -> bool {
    let key = commands.keymap.key_for(&command).filter(|_| !is_touch(ui.ctx())).unwrap_or_default();
    let was_clicked = row_ui(ui, name, &key, is_on).clicked();
    if was_clicked {
        commands.give(command);
    }
    was_clicked
}
