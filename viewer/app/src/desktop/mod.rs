//! The player's [`Platform`] on a desktop: threads, files, sockets and the sound device.

mod fetcher;
mod remote;
mod saving;
mod settings;
mod sound_tap;
mod source;
mod system_fonts;
#[cfg(test)]
pub mod tests;
mod voice;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use touchline_board::{Disk, Storage};
use touchline_client::{Assets, Feed, Location};
use touchline_model::{MatchInit, TimeSpec, Timeline};
use touchline_player::{Abilities, Fetcher, Notes, Platform, Player, SoundOutput, Source, SourceName, Start};
use touchline_scene::Motion;
use touchline_sound::{Fetch, Speakers};

pub use fetcher::{blocking, show_branding};
pub use remote::Remote;
pub use saving::Saving;
pub use settings::{SettingsFile, settings_path};
pub use sound_tap::SoundTap;
pub use voice::ThreadVoice;

use crate::{Commentator, ViewOptions};

/// Turns the sources of one match into a feed. The error is a sentence for the user.
pub type Opener = Arc<dyn Fn(&[String]) -> Result<Feed, String> + Send + Sync>;

/// What to play first, and how.
pub struct Launch {
    pub opener: Opener,
    pub sources: Vec<String>,
    pub at: Option<TimeSpec>,
    pub view: ViewOptions,
    /// Where to write the first source's stream as it comes.
    pub record: Option<PathBuf>,
    pub mute: bool,
    /// Where settings are remembered. `None` remembers nothing.
    pub settings_path: Option<PathBuf>,
}

type Wake = Arc<OnceLock<Box<dyn Fn() + Send + Sync>>>;

pub struct Desktop {
    opener: Opener,
    /// Taken by the first source.
    record: Mutex<Option<PathBuf>>,
    /// The sources that are being recorded, and where to.
    recording: Option<(Vec<String>, PathBuf)>,
    /// For the notes of matches that are not files.
    notes_folder: Option<PathBuf>,
    started: Instant,
    wake: Wake,
    /// Takes the sound, in place of the machine's speakers.
    tap: OnceLock<SoundTap>,
}

impl Desktop {
    /// A player that is already reading its source. Without `notes_folder`, only files keep their notes.
    pub fn launch(launch: Launch, notes_folder: Option<PathBuf>) -> (Arc<Self>, Player, SettingsFile) {
        let desktop = Arc::new(Self {
            opener: launch.opener,
            recording: launch.record.clone().map(|path| (launch.sources.clone(), path)),
            record: Mutex::new(launch.record),
            notes_folder,
            ..Self::without_sources()
        });
        let settings = SettingsFile::new(launch.settings_path);
        let mut start = Start::new(launch.sources);
        (start.at, start.view, start.mute, start.preferences) =
            (launch.at, launch.view, launch.mute, settings.load());
        (desktop.clone(), Player::new(start, desktop), settings)
    }

    /// For pictures of a match that has been read already.
    pub fn without_sources() -> Self {
        Self {
            opener: Arc::new(|_| Err("only the window opens sources".to_owned())),
            record: Mutex::default(),
            recording: None,
            notes_folder: notes_folder(),
            started: Instant::now(),
            wake: Wake::default(),
            tap: OnceLock::new(),
        }
    }

    /// Call it before the player's first frame.
    pub fn tap_sound(&self) -> SoundTap {
        self.tap.get_or_init(SoundTap::default).clone()
    }

    /// `wake` is called from another thread when updates are waiting.
    pub fn on_updates(&self, wake: impl Fn() + Send + Sync + 'static) {
        _ = self.wake.set(Box::new(wake));
    }
}

pub fn notes_folder() -> Option<PathBuf> {
    in_data_folder("notes")
}

/// Where Piper's models are looked for.
pub fn voices_folder() -> Option<PathBuf> {
    in_data_folder("voices")
}

/// Where files are saved that cannot go beside their match. Empty is the current folder.
fn downloads() -> PathBuf {
    let folder = directories::UserDirs::new().and_then(|dirs| Some(dirs.download_dir()?.to_owned()));
    folder.filter(|folder| folder.is_dir()).unwrap_or_default()
}

fn in_data_folder(name: &str) -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "touchline")?.data_dir().join(name))
}

/// The player's context, which finds missing glyphs among the machine's own fonts.
pub fn new_context() -> egui::Context {
    let ctx = touchline_player::new_context();
    ctx.add_font_provider(Arc::new(system_fonts::font_for));
    ctx
}

/// Where the first source is, unless it is made up, as `sim:7` is.
fn location_of(sources: &[String]) -> Option<Location> {
    let location = Location::parse(sources.first()?).ok();
    location.filter(|location| !matches!(location, Location::File(path) if !path.exists()))
}

pub fn source_name(source: &str) -> SourceName {
    let Ok(location) = Location::parse(source) else {
        return SourceName::new(String::new(), None, source.contains("://"));
    };
    let (lasting, is_real) = match &location {
        Location::Stdin => (None, false),
        Location::File(path) => match std::path::absolute(path).ok().filter(|path| path.exists()) {
            Some(path) => (Some(path.to_string_lossy().into_owned()), true),
            None => (Some(source.to_owned()), source.starts_with("sim:")),
        },
        Location::Http(url) | Location::WebSocket(url) => {
            let has_no_secret =
                url.username().is_empty() && url.password().is_none() && url.query().is_none();
            (has_no_secret.then(|| source.to_owned()), true)
        }
    };
    SourceName::new(location.to_string(), lasting, is_real)
}

/// Gets the lines that the stream from these sources has spoken.
pub fn spoken_lines(sources: &[String], allow_remote: bool) -> Fetch {
    blocking(fetcher_for(sources, allow_remote))
}

fn fetcher_for(sources: &[String], allow_remote: bool) -> Arc<dyn Fetcher> {
    let location = location_of(sources).unwrap_or(Location::Stdin);
    Arc::new(fetcher::ThreadFetcher::new(Assets::new(&location, allow_remote)))
}

impl Platform for Desktop {
    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::default();
        (abilities.quit, abilities.export_video, abilities.full_screen) = (true, true, true);
        (abilities.drop_files, abilities.every_key, abilities.open_paths) = (true, true, true);
        abilities
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn open(&self, sources: &[String]) -> Box<dyn Source> {
        let record = self.record.lock().unwrap_or_else(PoisonError::into_inner).take();
        Box::new(source::ThreadSource::start(
            self.opener.clone(),
            sources.to_vec(),
            record,
            self.wake.clone(),
        ))
    }

    fn name_of(&self, source: &str) -> SourceName {
        source_name(source)
    }

    fn fetcher(&self, sources: &[String], allow_remote: bool) -> Arc<dyn Fetcher> {
        fetcher_for(sources, allow_remote)
    }

    fn notes(&self, sources: &[String], init: Option<&MatchInit>) -> Option<Notes> {
        let beside = |path: &PathBuf| {
            Some(Notes::new(Arc::new(Disk::default().with_downloads(downloads())), path.clone()))
        };
        match (location_of(sources), &self.recording) {
            (Some(Location::File(path)), _) => beside(&path),
            (_, Some((recorded, path))) if recorded == sources => beside(path),
            _ => {
                let (folder, name) = (self.notes_folder.as_ref()?, Notes::name_for(init?));
                Some(Notes::new(
                    Arc::new(Disk::with_private_folder(folder.clone()).with_downloads(downloads())),
                    folder.join(name),
                ))
            }
        }
    }

    fn playlist(&self) -> Option<(Arc<dyn Storage>, PathBuf)> {
        let folder = self.notes_folder.as_ref()?;
        Some((Arc::new(Disk::with_private_folder(folder.clone())), folder.join("playlist.json")))
    }

    fn sound(&self) -> Box<dyn SoundOutput> {
        match self.tap.get() {
            Some(tap) => Box::new(tap.output()),
            None => Box::new(Device(Speakers::start())),
        }
    }
}

struct Device(Speakers);

impl SoundOutput for Device {
    fn set_commentary(&mut self, fetcher: Arc<dyn Fetcher>) {
        self.0.set_commentary(blocking(fetcher));
    }

    fn set_volume(&mut self, volume: f32) {
        self.0.set_volume(volume);
    }

    fn follow(&mut self, timeline: &Timeline, motion: Motion, rate: f64) {
        self.0.follow(timeline, motion, rate);
    }

    fn narrate(&mut self, timeline: &Timeline, commentator: &Commentator, motion: Motion, rate: f64) {
        self.0.narrate(timeline, commentator, motion, rate);
    }
}
