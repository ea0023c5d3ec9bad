use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::response::{IntoResponse, Redirect};
use touchline_client::{Assets, Location};

use crate::Mock;

#[test]
fn a_file_reaches_only_its_own_folder() {
    let root = tempfile::tempdir().unwrap();
    let (inside, private) = (root.path().join("match"), root.path().join("private.txt"));
    fs::create_dir_all(inside.join("faces")).unwrap();
    fs::write(inside.join("faces/a b.png"), "face").unwrap();
    fs::write(&private, "private").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, inside.join("link.png")).unwrap();
    let assets = Assets::new(&Location::File(inside.join("match.ndjson")), true);
    assert_eq!(assets.fetch("faces/a b.png", 4).unwrap(), b"face");
    assert!(assets.fetch("faces/a b.png", 3).unwrap_err().to_string().contains("limit"));
    let absolute = private.display().to_string();
    for uri in [
        "../private.txt",
        "faces/..%2f..%2fprivate.txt",
        "link.png",
        &absolute,
        &format!("file://{absolute}"),
    ] {
        assert!(assets.fetch(uri, 100).is_err(), "{uri}");
    }
}

#[test]
fn a_server_reaches_only_itself_unless_remote_assets_are_allowed() {
    let visits = Arc::new(AtomicUsize::new(0));
    let counter = visits.clone();
    let other = Mock::web(move |_, _| counter.fetch_add(1, Ordering::Relaxed).to_string().into_response());
    let elsewhere = other.url("/face.png");
    let own = Mock::web(move |path, _| match path {
        "/v1/face.png" => "face".into_response(),
        _ => Redirect::temporary(&elsewhere).into_response(),
    });
    let location = Location::parse(&format!("ws://{}/v1/match", own.address)).unwrap();
    let assets = Assets::new(&location, false);
    assert_eq!(assets.fetch("face.png", 4).unwrap(), b"face");
    assert!(assets.fetch("face.png", 3).is_err());
    for uri in ["/bounce", &other.url("/face.png")] {
        assert!(assets.fetch(uri, 100).unwrap_err().to_string().contains("outside the stream's own"));
    }
    assert_eq!(visits.load(Ordering::Relaxed), 0);
    assert_eq!(Assets::new(&location, true).fetch("/bounce", 100).unwrap(), b"0");
}
