//! The typeface: Inter, which covers Latin (with Vietnamese), Greek and Cyrillic in every weight.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId, FontTweak};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// egui's `Proportional` family.
    Text,
    Strong,
    Heavy,
}

impl Weight {
    pub fn font(self, size: f32) -> FontId {
        FontId::new(size, self.family())
    }

    fn family(self) -> FontFamily {
        match self {
            Self::Text => FontFamily::Proportional,
            Self::Strong => FontFamily::Name("strong".into()),
            Self::Heavy => FontFamily::Name("heavy".into()),
        }
    }
}

/// Call this before the context's first pass.
pub fn install_fonts(ctx: &Context) {
    let mut fonts = FontDefinitions::empty();
    // Inter's optical size runs from 14, open for small text, to 32, tight for display.
    for (family, weight, optical_size) in [
        (FontFamily::Monospace, 470.0, 14.0),
        (Weight::Text.family(), 470.0, 14.0),
        (Weight::Strong.family(), 640.0, 16.0),
        (Weight::Heavy.family(), 800.0, 24.0),
    ] {
        let name = format!("Inter {weight}");
        let coords = VariationCoords::new([("wght", weight), ("opsz", optical_size)]);
        let data = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE)
            .tweak(FontTweak { coords, ..FontTweak::default() });
        fonts.font_data.insert(name.clone(), Arc::new(data));
        fonts.families.insert(family, vec![name]);
    }
    ctx.set_fonts(fonts);
}
