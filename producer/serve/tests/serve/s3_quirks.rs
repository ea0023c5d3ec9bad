//! Stores that are only nearly S3, as mocks on loopback.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::runtime::Runtime;
use touchline_model::Message;
use touchline_serve::{Config, Destination, S3Bucket, S3Credentials, Server};

use crate::rig::{Rig, config};
use crate::{Client, eventually, sample_match, split};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Quirk {
    /// Google Cloud Storage.
    UnpacksWithNoLength,
    /// Backblaze answers 501, and Alibaba 400.
    NoConditionalPut(StatusCode),
    /// Amazon answers 301 or 400, by the host that is asked.
    InAnotherRegion(StatusCode),
    MovedAndSaysNotWhere,
    /// Cloudflare R2.
    OneWriteASecond,
}

#[derive(Default)]
struct Objects {
    /// Each with when it was written.
    by_path: HashMap<String, (Bytes, Instant)>,
    chunks_replaced: u32,
    writes_refused: u32,
}

struct MockStore {
    endpoint: String,
    objects: Arc<Mutex<Objects>>,
    runtime: Runtime,
}

async fn answer(
    State((quirk, objects)): State<(Quirk, Arc<Mutex<Objects>>)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let error = |status: StatusCode, xml: &str| (status, format!("<Error>{xml}</Error>")).into_response();
    let (path, is_conditional) = (uri.path().to_owned(), headers.contains_key("if-none-match"));
    let is_signed_for_elsewhere = headers
        .get("authorization")
        .is_some_and(|signature| !signature.to_str().unwrap().contains("/eu-west-2/"));
    let mut objects = objects.lock().unwrap();
    match (quirk, method, objects.by_path.get(&path).cloned()) {
        (Quirk::InAnotherRegion(StatusCode::BAD_REQUEST), ..) if is_signed_for_elsewhere => error(
            StatusCode::BAD_REQUEST,
            "<Code>AuthorizationHeaderMalformed</Code><Region>eu-west-2</Region>",
        ),
        (Quirk::InAnotherRegion(status), ..) if is_signed_for_elsewhere => {
            ([("x-amz-bucket-region", "eu-west-2")], error(status, "<Code>PermanentRedirect</Code>"))
                .into_response()
        }
        (Quirk::MovedAndSaysNotWhere, ..) => {
            error(StatusCode::MOVED_PERMANENTLY, "<Code>PermanentRedirect</Code>")
        }
        (_, Method::GET, None) => error(StatusCode::NOT_FOUND, "<Code>NoSuchKey</Code>"),
        (Quirk::UnpacksWithNoLength, Method::GET, Some((bytes, _))) => {
            let text = std::io::read_to_string(touchline_model::unpack(&bytes[..]).unwrap());
            Body::from_stream(futures_util::stream::iter([text])).into_response()
        }
        (_, Method::GET, Some((bytes, _))) => bytes.into_response(),
        (Quirk::NoConditionalPut(status), ..) if is_conditional => {
            error(status, "<Code>NotImplemented</Code>")
        }
        (_, _, Some(_)) if is_conditional => error(StatusCode::PRECONDITION_FAILED, ""),
        (Quirk::OneWriteASecond, _, Some((_, written))) if written.elapsed() < Duration::from_secs(1) => {
            objects.writes_refused += 1;
            error(StatusCode::TOO_MANY_REQUESTS, "<Code>TooManyRequests</Code>")
        }
        (_, _, earlier) => {
            objects.chunks_replaced += u32::from(earlier.is_some() && path.ends_with(".gz"));
            objects.by_path.insert(path, (body, Instant::now()));
            [("etag", "\"1\"")].into_response()
        }
    }
}

impl MockStore {
    fn with(quirk: Quirk) -> Self {
        let (runtime, objects) = (Runtime::new().unwrap(), Arc::<Mutex<Objects>>::default());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let router = axum::Router::new().fallback(answer).with_state((quirk, objects.clone()));
        runtime.spawn(async { axum::serve(listener, router).await });
        Self { endpoint, objects, runtime }
    }

    fn config(&self) -> Config {
        config().with_publish(Some(Destination::S3(S3Bucket {
            bucket: "matches".to_owned(),
            prefix: String::new(),
            region: None,
            endpoint: Some(self.endpoint.clone()),
            credentials: S3Credentials::Keys {
                id: "key".into(),
                secret: "secret".into(),
                session_token: None,
            },
        })))
    }

    fn wait_until_listed(&self, text: &str) {
        eventually(text, || {
            let (playlist, _) =
                self.objects.lock().unwrap().by_path.get("/matches/streams/test/live.m3u8")?.clone();
            String::from_utf8_lossy(&playlist).contains(text).then_some(())
        });
    }

    fn published(&self) -> Vec<Message> {
        self.wait_until_listed("ENDLIST");
        Client::recorder(&format!("{}/matches/streams/test/live.m3u8", self.endpoint)).read_to_end()
    }
}

#[test]
fn each_store_gets_the_whole_match_under_one_id_across_a_restart() {
    let messages = sample_match(6);
    for quirk in [
        Quirk::UnpacksWithNoLength,
        Quirk::NoConditionalPut(StatusCode::NOT_IMPLEMENTED),
        Quirk::NoConditionalPut(StatusCode::BAD_REQUEST),
        Quirk::InAnotherRegion(StatusCode::MOVED_PERMANENTLY),
        Quirk::InAnotherRegion(StatusCode::BAD_REQUEST),
    ] {
        let store = MockStore::with(quirk);
        let mut first = Rig::live(store.config(), split(&messages, 3500).0);
        store.wait_until_listed("chunk-000003");
        first.stop();
        let mut second = Rig::live(store.config(), &messages);
        second.end_with(&[]);
        assert!(store.published() == messages, "{quirk:?}");
        assert_eq!([first.warnings(), second.warnings()].concat(), [""; 0], "{quirk:?}");
        assert_eq!(store.objects.lock().unwrap().chunks_replaced, 0, "{quirk:?}");
    }
}

#[test]
fn without_conditional_puts_a_chunk_is_still_never_replaced() {
    let (messages, store) =
        (sample_match(4), MockStore::with(Quirk::NoConditionalPut(StatusCode::NOT_IMPLEMENTED)));
    let (opening, rest) = split(&messages, 500);
    let mut rig = Rig::live(store.config(), opening);
    let planted =
        ("/matches/streams/test/chunk-000003.ndjson.gz".to_owned(), ("other".into(), Instant::now()));
    store.objects.lock().unwrap().by_path.extend([planted]);
    rig.end_with(rest);
    rig.wait_for_warning("is already there");
    assert_eq!(store.objects.lock().unwrap().chunks_replaced, 0);
}

#[test]
fn a_store_that_takes_one_write_a_second_to_a_key_refuses_only_until_that_is_learned() {
    let (messages, store) = (sample_match(8), MockStore::with(Quirk::OneWriteASecond));
    let mut rig = Rig::live(store.config(), split(&messages, 1500).0);
    for batch in split(&messages, 1500).1.chunks(5) {
        rig.send(batch);
        std::thread::sleep(Duration::from_millis(200));
    }
    rig.end_with(&[]);
    assert!(store.published() == messages);
    assert_eq!(rig.warnings(), [""; 0]);
    assert!(store.objects.lock().unwrap().writes_refused <= 1);
}

#[test]
fn a_bucket_that_cannot_be_found_stops_the_start_and_names_the_setting() {
    let store = MockStore::with(Quirk::MovedAndSaysNotWhere);
    let refusal = store.runtime.block_on(Server::bind(store.config(), drop)).err().unwrap().to_string();
    assert!(refusal.contains("another region; set AWS_REGION"), "{refusal}");
}
