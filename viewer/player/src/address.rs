//! The parameters of a link: what it asks to be shown, and what a link to the present picture says.

use std::fmt::Display;
use std::str::FromStr;

use touchline_model::{Millis, TimeSpec, printable};
use touchline_render::{Theme, ThemeSource};
use touchline_scene::{CameraMode, Status};

use crate::{Commentator, Language, Player, Start};

/// The query of a link, as names and values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address(Vec<(String, String)>);

impl FromIterator<(String, String)> for Address {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Address {
    pub fn pairs(&self) -> &[(String, String)] {
        &self.0
    }

    /// A parameter that cannot be read costs only itself, with a warning. Unknown names are other people's.
    pub fn apply_to(&self, start: &mut Start) {
        for (name, value) in self.0.iter().filter(|(_, value)| !value.is_empty()) {
            if let Err(reason) = apply(name, value, start) {
                let value: String = printable(value).chars().take(40).collect();
                start.warnings.push(format!("the link's {name}={value} was ignored: {reason}"));
            }
        }
    }

    /// The moment, camera and overlays on screen. A default has an empty value, and so has `t` at the live
    /// edge. `None` before the first picture, when the link that was opened still says it best.
    pub fn of(player: &Player) -> Option<Self> {
        let timeline = player.timeline().filter(|_| player.has_picture())?;
        let (shown, playhead) = (&player.presentation, &player.playhead);
        let t = TimeSpec::Stream(playhead.t().round() as Millis);
        let camera = shown.stage.choice();
        let followed = shown.stage.followed().and_then(|ix| timeline.people().get(ix.index()));
        let overlays: Vec<_> = shown.board.overlays().map(|overlay| overlay.name()).collect();
        let theme = player.choices.built_in_theme().filter(|&name| name != Theme::NAMES[0]);
        let pairs = [
            ("t", (!player.is_following_live()).then(|| t.to_string())),
            ("camera", (camera.mode() != CameraMode::default()).then(|| camera.name().to_owned())),
            ("follow", followed.map(|person| person.player.id.to_string())),
            ("overlay", Some(overlays.join(","))),
            ("theme", theme.map(str::to_owned)),
            ("hud", (!shown.hud.visible).then(|| "off".to_owned())),
            ("paused", (playhead.status() == Status::Paused).then(|| "1".to_owned())),
        ];
        Some(pairs.into_iter().map(|(name, value)| (name.to_owned(), value.unwrap_or_default())).collect())
    }
}

fn apply(name: &str, value: &str, start: &mut Start) -> Result<(), String> {
    let view = &mut start.view;
    match name {
        // A query spells a space as `+`, so `45+2:10` arrives with a space.
        "t" => start.at = Some(parsed(&value.trim().replace(' ', "+"))?),
        "camera" => start.camera = Some(parsed(value)?),
        "quality" => view.quality = Some(parsed(value)?),
        "fx" => view.fx = Some(switch(value)?),
        "theme" if Theme::NAMES.contains(&value) => view.theme = ThemeSource::open(value).ok(),
        "theme" => return Err(format!("the themes are {}", Theme::NAMES.join(", "))),
        "overlay" => view.overlays = value.split(',').map(parsed).collect::<Result<_, _>>()?,
        "board" => view.board_flags = value.split(',').map(parsed).collect::<Result<_, _>>()?,
        "follow" => start.follow = Some(value.to_owned()),
        "language" => {
            let language = Language::built_in(value);
            let language =
                language.ok_or_else(|| format!("the languages are {}", Language::CODES.join(", ")))?;
            start.commentator = Commentator::new(language);
        }
        "hud" => view.hud = switch(value)?,
        "controls" => start.controls = switch(value)?,
        "mute" => start.mute = switch(value)?,
        "paused" => start.paused = switch(value)?,
        _ => {}
    }
    Ok(())
}

fn parsed<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.trim().parse().map_err(|error: T::Err| error.to_string())
}

fn switch(value: &str) -> Result<bool, String> {
    match value {
        "on" | "1" | "true" => Ok(true),
        "off" | "0" | "false" => Ok(false),
        _ => Err("write on or off".to_owned()),
    }
}
