//! The player's [`Platform`] in a browser: workers, local storage and Web Audio, all through the page's script.

use std::sync::Arc;
use std::time::Duration;

use touchline_model::{MatchInit, Millis, Timeline};
use touchline_player::{
    Abilities, Commentator, Fetched, Fetcher, Notes, Platform, SoundOutput, Source, SourceName,
};
use touchline_render::{PictureDecoder, PictureError};
use touchline_scene::Motion;
use touchline_sound::{LineReader, MAX_SPEECH_BYTES, RemoteOrders};
use touchline_web::packet::{Unpacker, failed};
use touchline_wire::Update;
use wasm_bindgen::JsCast;

use crate::host::{self, Host, Sound, WorkerSource, with_host};
use crate::storage::LocalStorage;

pub struct Browser;

impl Platform for Browser {
    fn abilities(&self) -> Abilities {
        let mut abilities = Abilities::default();
        (abilities.share, abilities.drop_files) = (true, true);
        abilities.full_screen = with_host(Host::can_fullscreen);
        abilities
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(host::now_ms() / 1000.0)
    }

    fn open(&self, sources: &[String]) -> Box<dyn Source> {
        let worker = with_host(|host| host.open_source(sources.to_vec()));
        Box::new(FromWorker { worker, unpacker: Unpacker::default() })
    }

    fn name_of(&self, source: &str) -> SourceName {
        let public = with_host(|host| host.public_name(source));
        let (lasting, is_real) = ((public == source).then(|| public.clone()), !public.is_empty());
        SourceName::new(if is_real { public } else { source.to_owned() }, lasting, is_real)
    }

    fn fetcher(&self, _: &[String], _: bool) -> Arc<dyn Fetcher> {
        Arc::new(Self)
    }

    fn notes(&self, _: &[String], init: Option<&MatchInit>) -> Option<Notes> {
        Some(Notes::new(Arc::new(LocalStorage), Notes::name_for(init?).into()))
    }

    fn playlist(&self) -> Option<(Arc<dyn touchline_board::Storage>, std::path::PathBuf)> {
        Some((Arc::new(LocalStorage), "playlist.json".into()))
    }

    fn sound(&self) -> Box<dyn SoundOutput> {
        Box::new(WebAudio {
            orders: RemoteOrders::default(),
            lines: LineReader::default(),
            sound: with_host(Host::open_sound),
            volume: 0.0,
        })
    }
}

/// The present source's worker does the fetching, and holds it to the origin rule.
impl Fetcher for Browser {
    fn picture_decoder(&self) -> PictureDecoder {
        |file, max_side| {
            let decoded = with_host(|host| host.decode_picture(file, max_side));
            let decoded = decoded.map_err(|error| PictureError::Damaged(error.message().into()))?;
            let picture = decoded.split_last_chunk().and_then(|(rgba, &width)| {
                let width = u32::from_le_bytes(width);
                image::RgbaImage::from_raw(width, (rgba.len() as u32 / 4).checked_div(width)?, rgba.to_vec())
            });
            picture.ok_or(PictureError::TooLarge(max_side))
        }
    }

    fn fetch(&self, uri: &str, max_bytes: usize, then: Fetched) {
        let (host, uri) = (with_host(|host| (**host).clone().unchecked_into::<Host>()), uri.to_owned());
        wasm_bindgen_futures::spawn_local(async move {
            let answer = host.fetch_picture(uri, max_bytes).await;
            let reason =
                |error: wasm_bindgen::JsValue| error.unchecked_into::<js_sys::Error>().message().into();
            then(answer.map(|bytes| js_sys::Uint8Array::new(&bytes).to_vec()).map_err(reason));
        });
    }
}

/// The worker outlives it, to fetch assets, until the next source is opened.
struct FromWorker {
    worker: WorkerSource,
    unpacker: Unpacker,
}

impl Source for FromWorker {
    fn poll(&mut self) -> Option<Update> {
        match self.worker.poll() {
            Some(packet) => Some(self.unpacker.unpack(&packet)),
            None => self.worker.crash().map(failed),
        }
    }

    fn want(&mut self, t: Millis) {
        self.worker.want(t as f64);
    }
}

struct WebAudio {
    orders: RemoteOrders,
    lines: LineReader,
    sound: Sound,
    volume: f32,
}

impl SoundOutput for WebAudio {
    /// The page fetches spoken lines from the present source by itself.
    fn set_commentary(&mut self, _: Arc<dyn Fetcher>) {}

    fn set_volume(&mut self, volume: f32) {
        if std::mem::replace(&mut self.volume, volume) > 0.0 && volume == 0.0 {
            self.sound.hush();
        }
    }

    fn follow(&mut self, timeline: &Timeline, motion: Motion, rate: f64) {
        let speak = |uri: &str| self.sound.speak(uri, MAX_SPEECH_BYTES);
        self.sound.send(&self.orders.follow(timeline, motion, rate, self.volume, speak));
    }

    fn narrate(&mut self, timeline: &Timeline, commentator: &Commentator, motion: Motion, rate: f64) {
        let Some(lines) = self.lines.advance(timeline, commentator, motion, rate) else {
            return self.sound.hush();
        };
        for line in lines {
            let (language, volume) = (commentator.language().code(), self.volume * self.volume);
            self.sound.say(&line.text, language, line.excitement, volume, line.interrupts);
        }
    }
}
