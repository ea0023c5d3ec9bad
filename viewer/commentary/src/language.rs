//! The words of the graphics and the commentary, from a data file.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use toml::{Table, Value};
use touchline_model::{decode_text, printable};

const ENGLISH: &str = include_str!("../../../assets/languages/en.toml");
const SPANISH: &str = include_str!("../../../assets/languages/es.toml");
/// Any line may have these blanks, besides those that the English lines of its topic have.
const COMMON_BLANKS: [&str; 7] = ["team", "opponents", "home", "away", "score", "venue", "minutes"];

/// Cheap to clone. The default is English.
#[derive(Clone, Debug)]
pub struct Language(Arc<Words>);

#[derive(Clone, Debug, Default)]
struct Words {
    code: String,
    /// By section and key, as in `graphics.goal`. A single text is a list of one.
    texts: BTreeMap<String, Vec<String>>,
}

impl Default for Language {
    fn default() -> Self {
        static SHARED: LazyLock<Language> = LazyLock::new(|| Language::of_ours(ENGLISH));
        SHARED.clone()
    }
}

impl Language {
    pub const CODES: [&str; 2] = ["en", "es"];
    pub const MAX_FILE_BYTES: usize = 256 << 10;

    /// By a code such as `es` or `es-MX`.
    pub fn built_in(code: &str) -> Option<Self> {
        match code.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::default()),
            "es" => Some(Self::of_ours(SPANISH)),
            _ => None,
        }
    }

    /// A user's own file, and the keys that it lacks. If its `code` is that of a built-in language, that supplies
    /// them all. Otherwise missing words are English, and a missing topic goes unsaid.
    pub fn read(file: &[u8]) -> Result<(Self, Vec<String>), String> {
        if file.len() > Self::MAX_FILE_BYTES {
            return Err(format!("it is over the limit of {} KiB for a language", Self::MAX_FILE_BYTES >> 10));
        }
        let (mut words, english) = (Words::parse(&decode_text(file))?, Self::default());
        for (key, texts) in words.texts.iter().filter(|(key, _)| !key.starts_with("replace.")) {
            let model =
                english.0.texts.get(key).ok_or_else(|| format!("{} is not a known key", printable(key)))?;
            let mut known: Vec<_> = model.iter().flat_map(|text| blanks_of(text)).collect();
            known.extend(COMMON_BLANKS.iter().filter(|_| key.starts_with("lines.")));
            known.sort_unstable();
            known.dedup();
            if let Some(blank) = texts.iter().flat_map(|text| blanks_of(text)).find(|b| !known.contains(b)) {
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(format!(
                    "{key} has the unknown blank {{{}}}; it can have {known}",
                    printable(blank)
                ));
            }
        }
        let base = Self::built_in(&words.code);
        let mut missing = Vec::new();
        for (key, texts) in &base.as_ref().unwrap_or(&english).0.texts {
            if !words.texts.contains_key(key) {
                missing.extend(base.is_none().then(|| key.clone()));
                if base.is_some() || !key.starts_with("lines.") && key != "speech.numbers" {
                    words.texts.insert(key.clone(), texts.clone());
                }
            }
        }
        Ok((Self(Arc::new(words)), missing))
    }

    /// Such as `en`, by which a voice is chosen.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// A word of the graphics.
    pub fn word(&self, key: &str) -> &str {
        self.text("graphics", key)
    }

    /// A word of the graphics, with its blanks filled.
    pub fn phrase(&self, key: &str, blanks: &[(&str, &str)]) -> String {
        filled(self.word(key), blanks)
    }

    pub(crate) fn text(&self, section: &str, key: &str) -> &str {
        self.list(section, key).first().map_or("", String::as_str)
    }

    pub(crate) fn list(&self, section: &str, key: &str) -> &[String] {
        let key = format!("{section}.{key}");
        debug_assert!(Self::default().0.texts.contains_key(&key), "English lacks {key}");
        self.0.texts.get(&key).map_or(&[], Vec::as_slice)
    }

    /// A filled line as it is said: with the language's contractions, and a capital to each sentence.
    pub(crate) fn polished(&self, line: String) -> String {
        let rules = self.0.texts.iter().filter_map(|(key, to)| key.strip_prefix("replace.").zip(to.first()));
        let line = rules.fold(line, |line, (from, to)| line.replace(from, to));
        let (mut polished, mut is_start) = (String::new(), true);
        for character in line.chars() {
            if is_start {
                polished.extend(character.to_uppercase())
            } else {
                polished.push(character)
            }
            is_start = ".!?".contains(character) || is_start && !character.is_alphanumeric();
        }
        polished
    }

    fn of_ours(text: &str) -> Self {
        Self(Arc::new(Words::parse(text).expect("a test reads the built-in languages")))
    }
}

impl Words {
    fn parse(text: &str) -> Result<Self, String> {
        let table: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
        let mut words = Self::default();
        for (section, value) in table {
            match value {
                Value::String(code) if section == "code" => words.code = code,
                Value::Table(entries) => {
                    for (key, value) in entries {
                        let key = format!("{section}.{key}");
                        let values = if let Value::Array(values) = value { values } else { vec![value] };
                        let texts = values.iter().map(|value| Some(printable(value.as_str()?).into_owned()));
                        let texts: Option<Vec<_>> = texts.collect();
                        let texts =
                            texts.ok_or_else(|| format!("{} must be text in quotes", printable(&key)))?;
                        words.texts.insert(key, texts);
                    }
                }
                _ => return Err(format!("{} is not a known key", printable(&section))),
            }
        }
        let is_code = words.code.starts_with(char::is_alphabetic)
            && words.code.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if is_code {
            Ok(words)
        } else {
            Err("it must begin with its language's code, such as code = \"fr\"".to_owned())
        }
    }
}

pub(crate) fn blanks_of(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).map(|part| part.split_once('}').map_or(part, |(name, _)| name))
}

/// One pass, so that braces in a name are never taken for a blank.
pub(crate) fn filled(template: &str, blanks: &[(&str, impl AsRef<str>)]) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.map(|part| part.split_once('}').unwrap_or((part, ""))) {
        text += blanks.iter().find(|(blank, _)| *blank == name).map_or("", |(_, value)| value.as_ref());
        text += rest;
    }
    text
}
