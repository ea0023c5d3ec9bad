//! Carries out a follower's actions: each request becomes a stream of inputs.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use futures_util::stream::{self, AbortHandle, LocalBoxStream, SelectAll};
use futures_util::{FutureExt, StreamExt, TryFutureExt};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder};
use tokio::sync::Notify;
use touchline_wire::assets::as_http;
use touchline_wire::{Action, Fault, Input, MAX_CHUNK_BYTES, RequestId};
use url::Url;

use crate::folder::read_file;
use crate::http::{self, Purpose};
use crate::socket;

/// Inputs that are ready together are handed over together, up to this size.
const BATCH_BYTES: usize = 256 << 10;

pub(crate) type Inputs = LocalBoxStream<'static, Result<Input, Fault>>;

pub(crate) struct Requests {
    dead_after: Duration,
    /// Made when first needed, since each reads the system's certificates.
    clients: HashMap<Purpose, Client>,
    streams: SelectAll<LocalBoxStream<'static, (RequestId, Input)>>,
    open: HashMap<RequestId, Controls>,
}

struct Controls {
    abort: AbortHandle,
    ping: Rc<Notify>,
}

impl Requests {
    pub fn new(dead_after: Duration) -> Self {
        Self { dead_after, clients: HashMap::new(), streams: SelectAll::new(), open: HashMap::new() }
    }

    pub fn act(&mut self, action: Action) {
        let ping = Rc::<Notify>::default();
        let (id, inputs) = match action {
            Action::Get { id, url, .. } if url.scheme() == "file" => (id, file(&url)),
            Action::Get { id, url, headers } => {
                let request = self.request(Purpose::Files, &url, headers);
                let response = async move { request?.send().await.map_err(|error| http::link_fault(&error)) };
                (id, Ok(response.map_ok(http::inputs).try_flatten_stream().boxed_local()))
            }
            Action::OpenSocket { id, url, protocols, headers } => {
                let request = self.request(Purpose::Socket, &as_http(&url), headers);
                (id, request.map(|request| socket::open(request, &protocols, ping.clone())))
            }
            Action::Ping { id } => {
                return self.open.get(&id).into_iter().for_each(|open| open.ping.notify_one());
            }
            Action::Close { id } => {
                return self.open.remove(&id).into_iter().for_each(|open| open.abort.abort());
            }
        };
        let inputs = inputs.unwrap_or_else(|fault| stream::iter([Err(fault)]).boxed_local());
        let (inputs, abort) = stream::abortable(inputs);
        self.streams.push(inputs.map(move |input| (id, input.unwrap_or_else(Input::Failure))).boxed_local());
        self.open.insert(id, Controls { abort, ping });
    }

    /// Waits for one input, and takes any that are ready with it.
    pub async fn next_inputs(&mut self) -> Vec<(RequestId, Input)> {
        let Some(first) = self.streams.next().await else { return std::future::pending().await };
        let (mut bytes, mut inputs) = (first.1.size(), vec![first]);
        while bytes < BATCH_BYTES
            && let Some(Some(next)) = self.streams.next().now_or_never()
        {
            bytes += next.1.size();
            inputs.push(next);
        }
        inputs
    }

    fn request(
        &mut self,
        purpose: Purpose,
        url: &Url,
        headers: Vec<(&str, String)>,
    ) -> Result<RequestBuilder, Fault> {
        if !self.clients.contains_key(&purpose) {
            self.clients.insert(purpose, http::client(purpose, url, self.dead_after, Policy::default)?);
        }
        let request = self.clients[&purpose].get(url.clone());
        Ok(headers.into_iter().fold(request, |request, (name, value)| request.header(name, value)))
    }
}

fn file(url: &Url) -> Result<Inputs, Fault> {
    let bytes = read_file(&url.to_file_path().unwrap_or_default(), MAX_CHUNK_BYTES)?;
    let head = touchline_wire::Head::ok(url.clone());
    Ok(stream::iter([Input::Head(head), Input::Body(bytes), Input::End].map(Ok)).boxed_local())
}
