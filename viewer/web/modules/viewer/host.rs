//! What the page's script does for the viewer. `page/host.js` is the other side, and never calls back.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    pub fn now_ms() -> f64;

    pub type Host;

    #[wasm_bindgen(method, getter, js_name = canFullscreen)]
    pub fn can_fullscreen(this: &Host) -> bool;

    #[wasm_bindgen(method, js_name = openSource)]
    pub fn open_source(this: &Host, sources: Vec<String>) -> WorkerSource;

    /// The source without its password or query. Empty for anything that is not a URL or `sim:`.
    #[wasm_bindgen(method, js_name = publicName)]
    pub fn public_name(this: &Host, source: &str) -> String;

    #[wasm_bindgen(method, catch, js_name = fetchPicture)]
    pub async fn fetch_picture(this: &Host, uri: String, max_bytes: usize) -> Result<JsValue, JsValue>;

    /// See `modules/images.rs`, which `fetch_picture` loads.
    #[wasm_bindgen(method, catch, js_name = decodePicture)]
    pub fn decode_picture(this: &Host, file: &[u8], max_side: u32) -> Result<Vec<u8>, js_sys::Error>;

    #[wasm_bindgen(method, js_name = openSound)]
    pub fn open_sound(this: &Host) -> Sound;

    #[wasm_bindgen(method, catch)]
    pub fn read(this: &Host, key: &str) -> Result<Option<String>, js_sys::Error>;

    #[wasm_bindgen(method, catch)]
    pub fn write(this: &Host, key: &str, text: &str) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method)]
    pub fn download(this: &Host, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = savePicture)]
    pub fn save_picture(this: &Host, name: &str, width: u32, rgba: &[u8]);

    #[wasm_bindgen(method, js_name = setFullscreen)]
    pub fn set_fullscreen(this: &Host, on: bool);

    #[wasm_bindgen(method)]
    pub fn browse(this: &Host);

    #[wasm_bindgen(method)]
    pub fn share(this: &Host);

    #[wasm_bindgen(method)]
    pub fn print(this: &Host, line: &str);

    #[wasm_bindgen(method)]
    pub fn copy(this: &Host, text: &str);

    #[wasm_bindgen(method, js_name = setCursor)]
    pub fn set_cursor(this: &Host, css: &str);

    /// Whether a text field has the keyboard, and how far down the page it is.
    #[wasm_bindgen(method, js_name = setTyping)]
    pub fn set_typing(this: &Host, top: Option<f32>);

    #[wasm_bindgen(method, js_name = drawGlyph)]
    pub fn draw_glyph(this: &Host, cluster: &str, is_bold: bool, pixels: f32, offset: f32) -> Option<Glyph>;

    pub type WorkerSource;

    #[wasm_bindgen(method)]
    pub fn poll(this: &WorkerSource) -> Option<Vec<u8>>;

    /// Why the worker has stopped, if it has.
    #[wasm_bindgen(method, getter)]
    pub fn crash(this: &WorkerSource) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn want(this: &WorkerSource, t: f64);

    pub type Sound;

    #[wasm_bindgen(method)]
    pub fn send(this: &Sound, orders: &str);

    #[wasm_bindgen(method)]
    pub fn speak(this: &Sound, uri: &str, max_bytes: usize);

    #[wasm_bindgen(method)]
    pub fn say(this: &Sound, text: &str, language: &str, excitement: f32, volume: f32, interrupts: bool);

    #[wasm_bindgen(method)]
    pub fn hush(this: &Sound);

    pub type Glyph;

    #[wasm_bindgen(method, getter)]
    pub fn width(this: &Glyph) -> usize;

    #[wasm_bindgen(method, getter)]
    pub fn rgba(this: &Glyph) -> Vec<u8>;

    #[wasm_bindgen(method, getter)]
    pub fn left(this: &Glyph) -> f32;

    #[wasm_bindgen(method, getter)]
    pub fn top(this: &Glyph) -> f32;

    #[wasm_bindgen(method, getter)]
    pub fn advance(this: &Glyph) -> f32;
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

pub fn set(host: Host) {
    HOST.with(|slot| _ = slot.set(host));
}

pub fn with_host<T>(work: impl FnOnce(&Host) -> T) -> T {
    HOST.with(|host| work(host.get().expect("the viewer is given its host first")))
}
