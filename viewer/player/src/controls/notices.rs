//! Short messages that come and go at the top of the window.

use std::fmt::Display;

use egui::{Align2, Area, Context, Id, Order, ProgressBar, RichText, vec2};
use touchline_hud::palette::{ACCENT, PAPER, YELLOW};

use super::widgets::pill_frame;
use super::wording::{brief, capitalised};
use crate::player::Job;

const MAX_SHOWN: usize = 3;
const FADE_SECS: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    /// The answer to a key. The next one replaces it.
    Flash,
    News,
    Warning,
}

struct Notice {
    text: String,
    tone: Tone,
    /// Set when it is first shown.
    until: Option<f64>,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn flash(&mut self, text: impl Display) {
        self.0.retain(|notice| notice.tone != Tone::Flash);
        self.add(text, Tone::Flash);
    }

    pub fn tell(&mut self, text: impl Display) {
        self.add(text, Tone::News);
    }

    /// It goes to the log too.
    pub fn warn(&mut self, text: impl Display) {
        tracing::warn!("{}", touchline_model::printable(&text.to_string()));
        self.add(text, Tone::Warning);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_any_unseen(&self) -> bool {
        self.0.iter().any(|notice| notice.until.is_none())
    }

    pub fn show(&mut self, ctx: &Context, jobs: &[Job]) {
        let now = ctx.time();
        self.0.retain(|notice| notice.until.is_none_or(|until| now < until));
        if self.0.is_empty() && jobs.is_empty() {
            return;
        }
        let window = ctx.viewport_rect();
        let area = Area::new(Id::unique("notices")).order(Order::Tooltip).interactable(false).fade_in(false);
        area.anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.14)).show(ctx, |ui| {
            ui.set_width((window.width() - 40.0).clamp(40.0, 620.0));
            for notice in &mut self.0 {
                let secs = match notice.tone {
                    Tone::Flash => 1.2 + 0.02 * notice.text.len() as f64,
                    Tone::News => 5.0,
                    Tone::Warning => 9.0,
                };
                let left_secs = *notice.until.get_or_insert(now + secs) - now;
                ctx.request_repaint_after_secs((left_secs - FADE_SECS).max(0.0) as f32);
                let color = if notice.tone == Tone::Warning { YELLOW } else { PAPER };
                ui.set_opacity((left_secs / FADE_SECS).min(1.0) as f32);
                let font = egui::TextStyle::Body.resolve(ui.style());
                let text = ui.painter().layout(notice.text.clone(), font, color, ui.available_width() - 32.0);
                ui.horizontal(|ui| {
                    ui.add_space(((ui.available_width() - text.size().x) / 2.0 - 16.0).max(0.0));
                    pill_frame(ctx).show(ui, |ui| ui.label(text));
                });
            }
            ui.set_opacity(1.0);
            for job in jobs {
                ui.horizontal(|ui| {
                    ui.add_space((ui.available_width() / 2.0 - 140.0).max(0.0));
                    pill_frame(ctx).show(ui, |ui| {
                        ui.label(RichText::new(job.title));
                        ui.add(
                            ProgressBar::new(job.progress.share())
                                .desired_width(130.0)
                                .desired_height(6.0)
                                .fill(ACCENT),
                        );
                    });
                });
            }
        });
    }

    fn add(&mut self, text: impl Display, tone: Tone) {
        let text = brief(&text.to_string());
        // A path that opens a sentence must keep its case.
        let starts_with_word =
            text.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic));
        let text = if starts_with_word { capitalised(&text) } else { text };
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, tone, until: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN));
    }
}
