//! The VIEW flags, which `watch`, `shot`, `clip` and `bench render` share.

use anyhow::Result;
use glam::UVec2;
use touchline_app::{BoardFlag, Headless, Overlay, QualityChoice, Sheet, ViewOptions, show_branding};
use touchline_model::Timeline;
use touchline_render::ThemeSource;
use touchline_scene::CameraMode;

use crate::names::one_of;
use crate::report;
use crate::source::SourceArgs;

const SIDES: std::ops::RangeInclusive<u32> = 16..=16384;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// The camera [default: director]
    #[arg(long, value_parser = one_of(CameraMode::ALL, CameraMode::name))]
    pub camera: Option<CameraMode>,

    /// The preset [default: auto in the window, high otherwise]
    #[arg(long, value_parser = one_of(QualityChoice::ALL, QualityChoice::name))]
    pub quality: Option<QualityChoice>,

    /// Post-processing: bloom, vignette, ambient occlusion and blur [default: on]
    #[arg(long, value_parser = one_of([true, false], |on| if on { "on" } else { "off" }))]
    pub fx: Option<bool>,

    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,

    /// day, evening, night, or a theme file, which the window reloads when it is saved
    #[arg(long, value_name = "NAME|FILE")]
    pub theme: Option<String>,

    /// Tactical overlays, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(Overlay::ALL, Overlay::name))]
    pub overlay: Vec<Overlay>,

    /// The board's style, direction, range and filters, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(BoardFlag::all(), BoardFlag::name))]
    pub board: Vec<BoardFlag>,

    /// Leave out the score, captions and other broadcast graphics
    #[arg(long)]
    pub no_hud: bool,

    /// A full-screen graphic; auto shows the summary at half and full time
    #[arg(long, default_value = "auto", value_parser = one_of(Sheet::ALL, Sheet::name))]
    pub sheet: Sheet,

    /// Also fetch faces, avatars and spoken commentary from outside the stream's own server or folder
    #[arg(long)]
    pub allow_remote_assets: bool,
}

impl ViewArgs {
    pub fn options(&self) -> Result<ViewOptions> {
        Ok(ViewOptions {
            camera: self.camera,
            quality: self.quality,
            fx: self.fx,
            size: self.size,
            theme: self.theme.as_deref().map(ThemeSource::open).transpose()?,
            overlays: self.overlay.clone(),
            board_flags: self.board.clone(),
            hud: !self.no_hud,
            sheet: self.sheet,
            allow_remote_assets: self.allow_remote_assets,
        })
    }

    /// Draws without a window, with any drawings that were saved for the match.
    pub fn headless(&self, source: &SourceArgs, timeline: &Timeline) -> Result<Headless> {
        let mut headless = Headless::new(&self.options()?)?;
        source
            .flags
            .branding()?
            .iter()
            .for_each(|branding| show_branding(headless.presentation_mut(), branding));
        if let Err(error) = headless.presentation_mut().open_match(&source.sources, Some(timeline.init())) {
            report::line(format!("warning: {error}"));
        }
        Ok(headless)
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| {
        format!("write a size such as 1280x720, each side from {} to {}", SIDES.start(), SIDES.end())
    })
}
