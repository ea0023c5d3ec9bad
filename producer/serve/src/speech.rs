//! Turns text into audio through a local program.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::Semaphore;
use touchline_wire::key::digest;

use crate::config::INGEST_TOKEN_VARIABLE;

pub(crate) const AUDIO_FOLDER: &str = "audio/";
/// In the command, stands for a file that the program writes instead of its standard output.
const OUTPUT_MARK: &str = "{out}";
const TIME_LIMIT: Duration = Duration::from_secs(20);
pub(crate) const MAX_AUDIO_BYTES: u64 = 16 << 20;
const MAX_TEXT_BYTES: usize = 2000;
const AT_ONCE: usize = 2;

/// A command that reads a line on standard input, and writes its sound.
pub struct Voice {
    words: Vec<String>,
    extension: &'static str,
    permits: Semaphore,
}

impl Voice {
    /// Tries the command on one line, so that a mistake shows at the start and not at kick-off.
    pub async fn check(command: &str) -> Result<Self, String> {
        let words = split_command(command, cfg!(windows))
            .filter(|words| !words.is_empty())
            .ok_or("it is empty, or a quote is open")?;
        let mut voice = Self { words, extension: "wav", permits: Semaphore::new(AT_ONCE) };
        voice.extension = audio_extension(&voice.say("Kick-off.").await?).unwrap_or("wav");
        Ok(voice)
    }

    pub(crate) fn uri(&self, text: &str) -> String {
        let name = digest(format!("{}\0{text}", self.words.join("\0")).as_bytes());
        format!("{AUDIO_FOLDER}{name:016x}.{}", self.extension)
    }

    pub async fn say(&self, text: &str) -> Result<Vec<u8>, String> {
        let _permit = self.permits.acquire().await;
        let too_slow = |_| format!("it took over {} s", TIME_LIMIT.as_secs());
        let result = tokio::time::timeout(TIME_LIMIT, self.run(text)).await.map_err(too_slow)?;
        let mut audio = result.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                format!("{} was not found; install it, or give its path", self.words[0])
            }
            _ => error.to_string(),
        })?;
        if audio.is_empty() {
            return Err(format!("it wrote no audio; have it write to standard output, or to {OUTPUT_MARK}"));
        }
        fix_wav_lengths(&mut audio);
        Ok(audio)
    }

    async fn run(&self, text: &str) -> std::io::Result<Vec<u8>> {
        let writes_file = self.words.iter().any(|word| word.contains(OUTPUT_MARK));
        let file = writes_file.then(|| tempfile::Builder::new().suffix(".wav").tempfile()).transpose()?;
        let path = file.as_ref().map(|file| file.path().to_string_lossy()).unwrap_or_default();
        let mut child = Command::new(&self.words[0])
            .args(self.words[1..].iter().map(|word| word.replace(OUTPUT_MARK, &path)))
            .env_remove(INGEST_TOKEN_VARIABLE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        // The text is shorter than any pipe's buffer, so this cannot wait on the output being read.
        _ = input
            .write_all(format!("{}\n", &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]).as_bytes())
            .await;
        drop(input);
        let mut audio = Vec::new();
        output.take(MAX_AUDIO_BYTES).read_to_end(&mut audio).await?;
        let status = child.wait().await?;
        if !status.success() {
            return Err(std::io::Error::other(format!("it failed with {status}")));
        }
        if let Some(file) = &file {
            audio.clear();
            tokio::fs::File::open(file.path()).await?.take(MAX_AUDIO_BYTES).read_to_end(&mut audio).await?;
        }
        Ok(audio)
    }
}

/// Splits as a POSIX shell would, but keeps the backslashes of a Windows path. On Windows none is an escape, and
/// elsewhere none before a letter or digit is, since no shell needs those escaped.
fn split_command(command: &str, is_windows: bool) -> Option<Vec<String>> {
    let (mut escaped, mut quote) = (String::new(), None);
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        escaped.push(character);
        match character {
            '\\' if quote == Some('\'') => {}
            '\\' => escaped
                .push(characters.next_if(|next| !is_windows && !next.is_alphanumeric()).unwrap_or('\\')),
            '\'' | '"' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    shlex::split(&escaped)
}

/// `None` unless the bytes begin as WAV, Ogg or MP3 does.
pub(crate) fn audio_extension(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [b'R', b'I', b'F', b'F', ..] => Some("wav"),
        [b'O', b'g', b'g', b'S', ..] => Some("ogg"),
        [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..] => Some("mp3"),
        _ => None,
    }
}

/// A program writing WAV to a pipe cannot go back to fill in the lengths, and claims gigabytes.
fn fix_wav_lengths(audio: &mut [u8]) {
    if !audio.starts_with(b"RIFF") {
        return;
    }
    let data = audio.windows(4).take(256).position(|tag| tag == b"data");
    for at in [Some(4), data.map(|start| start + 4)].into_iter().flatten() {
        let rest = audio.len().saturating_sub(at + 4) as u32;
        if let Some(field) = audio.get_mut(at..).and_then(|tail| tail.first_chunk_mut::<4>())
            && !(1..=rest).contains(&u32::from_le_bytes(*field))
        {
            *field = rest.to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        for is_windows in [false, true] {
            let words = split_command(r#"C:\tts\say.exe "C:\My Voices\en" 'D:\a b\1' {out}"#, is_windows);
            assert_eq!(words.unwrap(), [r"C:\tts\say.exe", r"C:\My Voices\en", r"D:\a b\1", "{out}"]);
        }
        let words = split_command(r#"\\nas\_tts\say.exe "C:\Voices\" .\ C:\out\{out}"#, true);
        assert_eq!(words.unwrap(), [r"\\nas\_tts\say.exe", r"C:\Voices\", r".\", r"C:\out\{out}"]);
    }

    #[test]
    fn elsewhere_a_backslash_still_escapes() {
        let words = split_command(r#"my\ voice a\\b "say \"it's\"" it\'s"#, false);
        assert_eq!(words.unwrap(), ["my voice", r"a\b", r#"say "it's""#, "it's"]);
    }
}
