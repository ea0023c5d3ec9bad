//! What a programme takes from the flags beyond its `ViewOptions`, such as the club's look and the commentator.

use std::sync::Arc;

use anyhow::Result;
use touchline_app::{Commentator, Player, Presentation, show_branding};
use touchline_client::BrandingFile;

use crate::source::SourceFlags;
use crate::view::ViewArgs;

pub struct Channel {
    branding: Option<Arc<BrandingFile>>,
    commentator: Commentator,
    view: ViewArgs,
}

impl Channel {
    pub fn new(flags: &SourceFlags, view: &ViewArgs, commentator: Commentator) -> Result<Self> {
        Ok(Self { branding: flags.branding()?.cloned(), commentator, view: view.clone() })
    }

    pub fn apply(self, presentation: &mut Presentation) {
        if let Some(branding) = &self.branding {
            show_branding(presentation, branding);
        }
        presentation.hud.commentator = self.commentator;
        self.view.camera.into_iter().for_each(|camera| presentation.stage.choose(camera));
        presentation.board.show_drawings(!self.view.no_drawings);
    }

    pub fn apply_to_player(self, player: &mut Player) {
        self.view.follow.iter().for_each(|id| player.follow_at_start(id.clone()));
        self.apply(player.presentation_mut());
    }
}
