use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use touchline_files::{Draft, numbered_names, replace, write_new, write_numbered};

#[test]
fn a_draft_that_is_dropped_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    replace(&path, b"old").unwrap();
    Draft::create(&path).unwrap().write_all(b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut permissions = file.as_file().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions).unwrap();
    assert!(replace(file.path(), b"new").unwrap_err().to_string().contains("read-only"));
    assert_eq!(fs::read(file.path()).unwrap(), b"");
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_the_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, target, circle] = ["link", "deep/target", "circle"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("deep")).unwrap();
    symlink("deep/target", &link).unwrap();
    replace(&link, b"first").unwrap();
    fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    replace(&link, b"second").unwrap();
    assert!(link.is_symlink() && touchline_files::is_same_file(&link, &target));
    assert_eq!(fs::read(&target).unwrap(), b"second");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    symlink("circle", &circle).unwrap();
    assert!(replace(&circle, b"").unwrap_err().to_string().contains("circle"));
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_written_to_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| fs::read(&pipe).unwrap());
        replace(&pipe, b"through").unwrap();
        assert_eq!(reader.join().unwrap(), b"through");
    });
    assert!(!pipe.is_file());
}

#[test]
fn a_new_file_never_takes_the_place_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.notes.json");
    let written = [b"1", b"2"].map(|bytes| write_numbered(&path, bytes).unwrap());
    assert_eq!(written, [path.clone(), folder.path().join("a.notes.2.json")]);
    assert_eq!(write_new(&path, b"3").unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read(&path).unwrap(), b"1");
}

#[test]
fn the_number_goes_before_the_extension_that_says_what_a_file_is() {
    for (name, second) in [("a.b.ndjson.gz", "a.b.2.ndjson.gz"), ("a.png", "a.2.png"), ("d/a/", "d/a.2")] {
        assert_eq!(numbered_names(Path::new(name)).nth(1).unwrap(), Path::new(second));
    }
}
