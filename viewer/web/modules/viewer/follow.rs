//! The [`Follower`], in a worker whose script does its fetching: see `page/follow_worker.js`.
//!
//! It is in the viewer's module because the two have most of their code in common.

use std::time::Duration;

use serde_json::json;
use touchline_model::Millis;
use touchline_web::packet::Packer;
use touchline_wire::{Action, Fault, FeedOptions, Follower, Head, Input, RequestId, Update, Url, assets};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RemoteMatch {
    url: Url,
    follower: Follower,
    packer: Packer,
    has_delivered: bool,
    /// Whether another source will be tried if this one gives nothing.
    has_fallback: bool,
    has_given_up: bool,
    now: Duration,
}

#[wasm_bindgen]
impl RemoteMatch {
    /// `random` spreads the retries of a crowd that a restart cut off at one moment.
    #[wasm_bindgen(constructor)]
    pub fn new(url: &str, has_fallback: bool, random: f64) -> Result<Self, JsError> {
        touchline_web::console::install();
        fastrand::seed(random.to_bits());
        let url = Url::parse(url)?;
        let follower = Follower::new(url.clone(), FeedOptions::browser());
        let (packer, now) = Default::default();
        Ok(Self { url, follower, packer, has_delivered: false, has_fallback, has_given_up: false, now })
    }

    /// Milliseconds since it was made. Call it before giving any input.
    pub fn set_time(&mut self, now_ms: f64) {
        self.now = Duration::from_secs_f64(now_ms / 1000.0);
        self.follower.handle_timeout(self.now);
    }

    pub fn head(
        &mut self,
        id: u32,
        status: u16,
        status_text: String,
        url: &str,
        names: Vec<String>,
        values: Vec<String>,
    ) {
        let url = Url::parse(url).unwrap_or_else(|_| self.url.clone());
        self.give(
            id,
            Input::Head(Head::new(url, status, status_text, names.into_iter().zip(values).collect())),
        );
    }

    pub fn body(&mut self, id: u32, bytes: Vec<u8>) {
        self.give(id, Input::Body(bytes));
    }

    pub fn end(&mut self, id: u32) {
        self.give(id, Input::End);
    }

    pub fn fail(&mut self, id: u32, reason: String) {
        self.give(id, Input::Failure(Fault::Link(reason)));
    }

    pub fn open(&mut self, id: u32, protocol: String) {
        self.give(id, Input::Open { protocol });
    }

    pub fn text(&mut self, id: u32, text: String) {
        self.give(id, Input::Text(text));
    }

    pub fn binary(&mut self, id: u32, bytes: Vec<u8>) {
        self.give(id, Input::Binary(bytes));
    }

    pub fn closed(&mut self, id: u32, code: u16, reason: String) {
        self.give(id, Input::Closed { code, reason });
    }

    pub fn want(&mut self, t: f64) {
        self.follower.want(t as Millis);
    }

    pub fn set_reach(&mut self, reach_ms: Option<f64>) {
        self.follower.set_reach(reach_ms.map(|reach| reach as Millis));
    }

    pub fn next_packet(&mut self) -> Option<Vec<u8>> {
        loop {
            if let Some(packet) = self.packer.pop() {
                return Some(packet);
            }
            let update = self.follower.poll_update()?;
            self.has_delivered |= matches!(update, Update::Messages(_));
            self.has_given_up =
                self.has_fallback && !self.has_delivered && matches!(update, Update::Failed(_));
            if !self.has_given_up {
                self.packer.push(update);
            }
        }
    }

    /// As JSON.
    pub fn next_action(&mut self) -> Option<String> {
        let action = match self.follower.poll_action()? {
            Action::Get { id, url, headers } => {
                json!({ "kind": "get", "id": id.0, "url": url.as_str(), "headers": headers })
            }
            Action::OpenSocket { id, url, protocols, .. } => {
                json!({ "kind": "socket", "id": id.0, "url": url.as_str(), "protocols": protocols })
            }
            Action::Close { id } => json!({ "kind": "close", "id": id.0 }),
            Action::Ping { .. } => return self.next_action(),
        };
        Some(action.to_string())
    }

    /// On the clock of [`set_time`](Self::set_time).
    pub fn deadline_ms(&mut self) -> Option<f64> {
        self.follower.poll_timeout().map(|deadline| deadline.as_secs_f64() * 1000.0)
    }

    pub fn is_full(&mut self) -> bool {
        self.follower.is_full()
    }

    /// It failed with nothing delivered, and the fallback should be followed in its place.
    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Where one of the stream's assets is, if the origin rule allows it.
    pub fn asset_url(&self, uri: &str) -> Result<String, JsError> {
        Ok(assets::resolve(Some(&self.url), uri, false)?.into())
    }

    fn give(&mut self, id: u32, input: Input) {
        self.follower.handle_input(self.now, RequestId(id.into()), input);
    }
}
