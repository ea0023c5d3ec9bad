//! Where live video goes. A URL holds a stream key, so nothing that is shown has more of it than the server.

use std::ffi::OsString;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;

use touchline_model::printable;

use super::AirError;
use super::encoding::KEY_FRAME_SECS;

const FORMS: &str = "give rtmp://SERVER/APP/KEY, rtmps://…, srt://SERVER:PORT, FOLDER/index.m3u8, or - for MPEG-TS \
                     on standard output";
/// A word of ffmpeg's is hidden if it has this much of the start of a secret, so that a cut or escaped one is too.
const TELLING_CHARS: usize = 6;

/// Parse it from text. Its `Display` and `Debug` leave out any secret.
#[derive(Clone, PartialEq, Eq)]
pub struct Target(Place);

#[derive(Clone, PartialEq, Eq)]
enum Place {
    Server { scheme: String, rest: String },
    Playlist(PathBuf),
    Stdout,
}

impl FromStr for Target {
    type Err = String;

    /// The error never quotes `text`.
    fn from_str(text: &str) -> Result<Self, String> {
        let path = Path::new(text);
        let place = match text.trim().split_once("://") {
            Some((scheme, rest)) => {
                Place::Server { scheme: scheme.to_ascii_lowercase(), rest: rest.to_owned() }
            }
            None if text == "-" => Place::Stdout,
            None if path.is_dir() || text.ends_with(std::path::is_separator) => {
                Place::Playlist(path.join("index.m3u8"))
            }
            None if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("m3u8")) => {
                Place::Playlist(path.to_owned())
            }
            None => {
                return Err(format!("live video cannot go there; {FORMS}. `touchline clip` writes files"));
            }
        };
        if let Place::Server { scheme, rest } = &place {
            let (server, after) = split_server(rest);
            match &**scheme {
                "rtmp" | "rtmps" if server.is_empty() || after.len() < 2 => {
                    return Err("an RTMP address needs all of rtmp://SERVER/APP/KEY".to_owned());
                }
                "srt" if server.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()) => {
                    return Err("an SRT address needs a port, as in srt://SERVER:PORT".to_owned());
                }
                "rtmp" | "rtmps" | "srt" => {}
                _ => return Err(format!("live video cannot go to that kind of URL; {FORMS}")),
            }
        }
        Ok(Self(place))
    }
}

/// The host with its port, and what follows it.
fn split_server(rest: &str) -> (&str, &str) {
    let (authority, after) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    (authority.rsplit('@').next().unwrap_or_default(), after)
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::Server { scheme, rest } => write!(f, "{scheme}://{}", printable(split_server(rest).0)),
            Place::Playlist(path) => path.display().fmt(f),
            Place::Stdout => f.write_str("standard output"),
        }
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Target {
    pub fn is_stdout(&self) -> bool {
        self.0 == Place::Stdout
    }

    /// Only a server is worth trying again.
    pub(super) fn is_server(&self) -> bool {
        matches!(self.0, Place::Server { .. })
    }

    /// Makes a playlist's folder, and fails now if writing there would fail or lose something.
    pub(super) fn prepare(&self) -> Result<(), AirError> {
        let Place::Playlist(path) = &self.0 else { return Ok(()) };
        let prepare = || {
            std::fs::create_dir_all(touchline_files::folder_of(path))?;
            touchline_files::Draft::create(path)?;
            let earlier = match std::fs::read(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
                read => read?,
            };
            let prefix = segment_prefix(path);
            let is_ours =
                |line: &str| line.starts_with('#') || line.starts_with(&prefix) && line.ends_with(".ts");
            match String::from_utf8_lossy(&earlier).lines().all(is_ours) {
                true => Ok(()),
                false => Err(io::Error::other("it is a playlist of something else; name another")),
            }
        };
        prepare().map_err(|source| AirError::Write { path: path.clone(), source })
    }

    /// Adds the output to an ffmpeg's arguments, and gives what its standard output is to be.
    pub(super) fn add_to(&self, command: &mut Command) -> Stdio {
        match &self.0 {
            Place::Server { scheme, rest } => {
                let format =
                    if scheme == "srt" { "-f mpegts" } else { "-f flv -flvflags no_duration_filesize" };
                command.args(format.split(' ')).arg(format!("{scheme}://{rest}"));
            }
            Place::Playlist(path) => {
                // From inside the folder, ffmpeg cannot take a `%` or a `:` in its path for anything else.
                let mut playlist = OsString::from("./");
                playlist.push(path.file_name().unwrap_or_default());
                let format = format!(
                    "-f hls -hls_time {KEY_FRAME_SECS} -hls_playlist_type event \
                     -hls_flags append_list+independent_segments+temp_file \
                     -hls_segment_filename ./{}%06d.ts",
                    segment_prefix(path)
                );
                command.current_dir(touchline_files::folder_of(path)).args(format.split(' ')).arg(playlist);
            }
            Place::Stdout => {
                command.args(["-f", "mpegts", "pipe:1"]);
                return Stdio::inherit();
            }
        }
        Stdio::null()
    }

    /// A message of ffmpeg's, without its tag, and without any word that holds a part of the URL but the server.
    pub(super) fn without_secrets(&self, message: &str) -> String {
        let message =
            message.strip_prefix('[').and_then(|tagged| tagged.split_once("] ")).map_or(message, |cut| cut.1);
        let Place::Server { rest, .. } = &self.0 else { return printable(message).into_owned() };
        let rest = rest.replacen(split_server(rest).0, "", 1);
        let is_break = |c: char| !c.is_alphanumeric();
        let is_secret = |word: &&str| {
            rest.split(is_break).filter(|secret| !secret.is_empty()).any(|secret| {
                match secret.char_indices().nth(TELLING_CHARS) {
                    Some((end, _)) => word.contains(&secret[..end]),
                    None => word.split(is_break).any(|part| part == secret),
                }
            })
        };
        let words = message.split_whitespace().map(|word| if is_secret(&word) { "…" } else { word });
        printable(&words.collect::<Vec<_>>().join(" ")).into_owned()
    }
}

/// The playlist's name in characters that are safe in a URL, so that two playlists can share a folder.
fn segment_prefix(playlist: &Path) -> String {
    let safe = |&byte: &u8| match byte.is_ascii_alphanumeric() || byte == b'-' {
        true => char::from(byte).to_string(),
        false => format!("_{byte:02x}"),
    };
    playlist.file_stem().unwrap_or_default().as_encoded_bytes().iter().map(safe).collect::<String>() + "-"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_is_shown_holds_a_key_or_a_password() {
        for (url, shown) in [
            ("rtmp://tv.test/live/sk_9f3a-77zq", "rtmp://tv.test"),
            ("RTMPS://me:77zq@tv.test:443/app/9f3a?token=sk", "rtmps://tv.test:443"),
            ("srt://tv.test:9000?streamid=#!::r=sk,u=9f3a&passphrase=77zq", "srt://tv.test:9000"),
        ] {
            let target: Target = url.parse().unwrap();
            assert_eq!((target.to_string(), format!("{target:?}")), (shown.to_owned(), shown.to_owned()));
            let said = target.without_secrets(&format!("[rtmp @ 0x55] {url}: no such '9f3a', or 77zq."));
            assert_eq!(said, "… no such … or …");
        }
        let target: Target = "rtmp://tv.test/live/abcdefghijklmnop".parse().unwrap();
        assert_eq!(target.without_secrets("Cannot publish %2Fabcdefghi"), "Cannot publish …");
        assert_eq!(target.without_secrets("tcp://tv.test:1935 refused"), "tcp://tv.test:1935 refused");
    }

    #[test]
    fn a_wrong_target_is_refused_without_being_quoted() {
        for text in
            ["rtpm://a.test/live/SECRET", "a.test/live/SECRET", "srt://a.test?k=SECRET", "rtmp://SECRET"]
        {
            assert!(!text.parse::<Target>().unwrap_err().contains("SECRET"), "{text}");
        }
    }
}
