//! What a programme takes from the flags beyond its view: the club's look and the commentator.

use std::sync::Arc;

use anyhow::Result;
use touchline_app::{Commentator, Presentation, show_branding};
use touchline_client::BrandingFile;

use crate::source::SourceFlags;

pub struct Channel {
    branding: Option<Arc<BrandingFile>>,
    commentator: Commentator,
}

impl Channel {
    pub fn new(flags: &SourceFlags, commentator: Commentator) -> Result<Self> {
        Ok(Self { branding: flags.branding()?.cloned(), commentator })
    }

    pub fn apply(self, presentation: &mut Presentation) {
        if let Some(branding) = &self.branding {
            show_branding(presentation, branding);
        }
        presentation.hud.commentator = self.commentator;
    }
}
