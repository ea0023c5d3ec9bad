//! `--language` and `--tts`: the commentator's words, and the program that speaks them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use touchline_app::{Commentator, Language, ThreadVoice};
use touchline_serve::SpeechProgram;

use crate::report::{self, Misuse};

/// Names Piper's model, or a folder of models.
const PIPER_VOICE: &str = "TOUCHLINE_PIPER_VOICE";
const WINDOWS_SCRIPT: &str = "[Console]::InputEncoding = [Text.Encoding]::UTF8; \
    Add-Type -AssemblyName System.Speech; $v = New-Object System.Speech.Synthesis.SpeechSynthesizer; \
    $v.SelectVoiceByHints('NotSet', 'NotSet', 0, [cultureinfo]'{code}'); \
    $v.SetOutputToWaveFile(@'\n{out}\n'@); $v.Speak([Console]::In.ReadToEnd()); $v.Dispose()";

/// A built-in language's code, or a file.
pub fn language(name: &str) -> Result<Language> {
    let path = Path::new(name);
    if let Some(language) = Language::built_in(name).filter(|_| path.extension().is_none()) {
        return Ok(language);
    }
    if !path.is_file() {
        let codes = Language::CODES.join(", ");
        return Err(Misuse(format!("there is no language {name}; give {codes}, or a language file")).into());
    }
    let mut file = Vec::new();
    File::open(path)
        .and_then(|opened| opened.take(Language::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut file))
        .with_context(|| format!("cannot read {name}"))?;
    let (language, missing) =
        Language::read(&file).map_err(|reason| anyhow!("cannot use {name}: {reason}"))?;
    if let Some(first) = missing.first() {
        report::line(format!(
            "warning: {name} lacks {} keys, such as {first}; such words are in English, and such lines go unsaid",
            missing.len()
        ));
    }
    Ok(language)
}

/// `tts` is a command, `auto` or `off`. The command is tried now, so that a mistake shows before kick-off.
pub fn with_voice(commentator: Commentator, tts: &str) -> Result<Commentator> {
    let commands = match tts {
        "off" => return Ok(commentator),
        "auto" => installed_voices(commentator.language().code()),
        command => vec![command.to_owned()],
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut failure = anyhow!("--tts auto found no voice; install Piper or espeak-ng, or give a command");
    for (index, command) in commands.iter().enumerate() {
        match runtime.block_on(SpeechProgram::check(command)) {
            Ok(program) => {
                if index > 0 {
                    report::line(format!("warning: {failure}"));
                }
                let voice = ThreadVoice::new(move |text| runtime.block_on(program.say(text)));
                return Ok(commentator.with_voice(Arc::new(voice)));
            }
            Err(reason) => failure = anyhow!("the voice `{command}` does not work: {reason}"),
        }
    }
    Err(failure)
}

/// The commands that may speak this language, best first.
fn installed_voices(code: &str) -> Vec<String> {
    let code = code.split(['-', '_']).next().unwrap_or(code).to_ascii_lowercase();
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r#"'"'"'"#));
    let piper =
        piper_model(&code).map(|model| format!("piper -m {} -f {{out}}", quoted(&model.to_string_lossy())));
    let systems = [
        mac_voice(&code).map(|voice| format!("say {voice} -f - -o {{out}} --data-format=LEI16@22050")),
        Some(format!("powershell -NoProfile -Command {}", quoted(&WINDOWS_SCRIPT.replace("{code}", &code))))
            .filter(|_| cfg!(windows)),
        Some(format!("espeak-ng -v {code} --stdout")),
        Some(format!("espeak -v {code} --stdout")),
    ];
    let is_installed = |command: &String| command.split(' ').next().is_some_and(is_on_path);
    piper.into_iter().chain(systems.into_iter().flatten().filter(is_installed)).collect()
}

/// The flag that chooses one of macOS's own voices.
fn mac_voice(code: &str) -> Option<&'static str> {
    let voices =
        [("en", ""), ("es", "-v Mónica"), ("fr", "-v Thomas"), ("de", "-v Anna"), ("it", "-v Alice")];
    voices.into_iter().find(|&(known, _)| cfg!(target_os = "macos") && known == code).map(|(_, flag)| flag)
}

/// Piper's models are named by language, as `en_GB-cori-high.onnx` is.
fn piper_model(code: &str) -> Option<PathBuf> {
    let place = std::env::var_os(PIPER_VOICE).map(PathBuf::from).or_else(touchline_app::voices_folder)?;
    let Ok(entries) = std::fs::read_dir(&place) else {
        return std::env::var_os(PIPER_VOICE).map(|_| place);
    };
    let is_model = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(&format!("{code}_")) && name.ends_with(".onnx")
    };
    entries.flatten().map(|entry| entry.path()).filter(is_model).min()
}

fn is_on_path(program: &str) -> bool {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::var_os("PATH")
        .is_some_and(|path| std::env::split_paths(&path).any(|dir| dir.join(&name).is_file()))
}
