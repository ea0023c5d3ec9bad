//! The VIEW flags, which `watch`, `shot`, `clip` and `bench render` share.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use glam::UVec2;
use touchline_app::{BoardFlag, Commentator, Headless, Language, Overlay, QualityChoice, Sheet, ViewOptions};
use touchline_model::{Timeline, printable};
use touchline_render::ThemeSource;
use touchline_scene::{CameraChoice, CameraMode};

use crate::channel::Channel;
use crate::names::one_of;
use crate::source::SourceArgs;
use crate::{commentary, report};

const SIDES: std::ops::RangeInclusive<u32> = 16..=16384;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// The camera [default: director]
    #[arg(long, value_parser = one_of(CameraChoice::ALL, CameraChoice::name))]
    pub camera: Option<CameraChoice>,

    /// The player for the follow, free or eye camera; on the board, he gets a cone of vision
    #[arg(long, value_name = "ID")]
    pub follow: Option<String>,

    /// Leave out the drawings and bookmarks' captions in the match's notes
    #[arg(long)]
    pub no_drawings: bool,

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

    /// The language of the graphics and the commentary: en, es, or a language file [default: en]
    #[arg(long, value_name = "CODE|FILE")]
    pub language: Option<String>,

    /// Speak the commentary: auto, off, or a program that reads text and writes audio [default: off, but auto in the demo]
    #[arg(long, value_name = "COMMAND|auto")]
    pub tts: Option<String>,

    /// The language's file is read once, and warned of once.
    #[arg(skip)]
    read_language: OnceLock<Language>,

    /// Also fetch faces, avatars and spoken commentary from outside the stream's own server or folder
    #[arg(long)]
    pub allow_remote_assets: bool,
}

impl ViewArgs {
    pub fn options(&self) -> Result<ViewOptions> {
        self.commentator()?;
        Ok(ViewOptions {
            camera: self.camera.map(CameraChoice::mode).or(self.follow.as_ref().map(|_| CameraMode::Follow)),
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

    /// With no voice.
    pub fn commentator(&self) -> Result<Commentator> {
        let language = match (self.read_language.get(), &self.language) {
            (None, Some(name)) => commentary::language(name)?,
            (read, _) => read.cloned().unwrap_or_default(),
        };
        Ok(Commentator::new(self.read_language.get_or_init(|| language).clone()))
    }

    /// With the voice that `--tts` asks for.
    pub fn speaking_commentator(&self) -> Result<Commentator> {
        commentary::with_voice(self.commentator()?, self.tts.as_deref().unwrap_or("off"))
    }

    /// Draws without a window, with any drawings that were saved for the match.
    pub fn headless(&self, source: &SourceArgs, timeline: &Timeline) -> Result<Headless> {
        let find = |id: &String| {
            let unknown =
                || format!("no player has the id {:?}; `touchline stats --csv` lists them", printable(id));
            timeline.find(id).with_context(unknown)
        };
        let followed = self.follow.as_ref().map(find).transpose()?;
        let mut headless = Headless::new(&self.options()?)?;
        Channel::new(&source.flags, self, self.commentator()?)?.apply(headless.presentation_mut());
        if let Err(error) = headless.presentation_mut().open_match(&source.sources, Some(timeline.init())) {
            report::line(format!("warning: {error}"));
        }
        headless.presentation_mut().stage.follow(followed);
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
