//! Keeps the renderer's boards in step with the match's branding and the theme.

use std::sync::Arc;

use egui::{Context, LayerId, Painter, Rect};
use image::RgbaImage;
use touchline_hud::{can_set, lettering};
use touchline_model::{Branding, MatchInit, printable};
use touchline_render::{Signage, Theme};

use super::Presentation;
use crate::Compositor;

/// What the boards were last made from.
#[derive(PartialEq)]
pub(crate) struct SignsGiven {
    branding: Option<Branding>,
    theme: Arc<Theme>,
    pictures: usize,
}

impl Presentation {
    /// Call it after a pass of `ctx`, whose fonts set what the renderer's cannot. True if the boards have changed.
    pub fn give_signs(&self, compositor: &mut Compositor, ctx: &Context, theme: Arc<Theme>) -> bool {
        let mut signage = Signage::default();
        signage.branding.clone_from(&self.hud.branding);
        // All at once, since each change builds the stadium again.
        if let Some(images) = self.images.as_ref().filter(|images| !images.is_loading()) {
            let (store, boards) = (images.store(), self.hud.branding.iter().flat_map(|look| &look.boards));
            let uris = boards.filter_map(|board| board.image_uri.as_ref());
            signage.pictures =
                uris.filter_map(|uri| Some((uri.clone(), store.logos.get(uri)?[0].clone()))).collect();
        }
        let given =
            SignsGiven { branding: signage.branding.clone(), theme, pictures: signage.pictures.len() };
        if compositor.signs_given.as_ref() == Some(&given) {
            return false;
        }
        let painter = Painter::new(ctx.clone(), LayerId::background(), Rect::EVERYTHING);
        for text in signage.texts_to_letter(&given.theme) {
            let picture = lettering(&painter, &text).and_then(|letters| {
                RgbaImage::from_raw(
                    letters.width() as u32,
                    letters.height() as u32,
                    letters.as_raw().to_vec(),
                )
            });
            match picture {
                Some(picture) => _ = signage.lettering.insert(text, Arc::new(picture)),
                None if compositor.unlettered.insert(text.clone()) => warn_of_font(&text),
                None => {}
            }
        }
        compositor.signs_given = Some(given);
        compositor.renderer.set_signage(signage);
        true
    }
}

/// A channel would want to know before its viewers that a name is being left out.
pub(super) fn check_names(painter: &Painter, init: &MatchInit, branding: &Branding) {
    let teams = init.teams.iter().flat_map(|team| [&team.name].into_iter().chain(&team.short_name));
    let players = init.teams.iter().flat_map(|team| &team.players).map(|player| &player.name);
    let mut names = [&branding.wipe.text]
        .into_iter()
        .chain(&init.competition)
        .chain(&init.venue)
        .chain(teams)
        .chain(players);
    if let Some(name) = names.find(|name| !name.trim().is_empty() && !can_set(painter, name)) {
        warn_of_font(name);
    }
}

fn warn_of_font(text: &str) {
    let text = printable(text);
    tracing::warn!(
        "no font on this machine has the letters of \"{text:.80}\", so it is not shown; install one that does"
    );
}
