//! Numbers, times and words, however they are spelled.

use std::borrow::Cow;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use glam::Vec2;
use touchline_model::Side;

use crate::error::Damage;

/// A finite number, with a decimal point or comma.
#[inline]
pub fn number(text: &str) -> Option<f64> {
    let parsed = fast_float2::parse::<f64, _>(text).ok().or_else(|| respelled_number(text));
    parsed.filter(|number| number.is_finite())
}

#[cold]
fn respelled_number(text: &str) -> Option<f64> {
    let text = tidy(text).trim().replace(',', ".");
    // Spreadsheets' accounting formats put the sign last, or use brackets.
    let negated = text.strip_suffix('-').or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    fast_float2::parse(negated.map_or(text.clone(), |digits| format!("-{digits}"))).ok()
}

/// Text pasted from a web page or typed with an East Asian keyboard, in its plain form.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let plain = |c: char| match c {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{2013}' | '\u{2014}' | '\u{2212}' => Some('-'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '\0' | '\u{200b}' | '\u{feff}' => None,
        other => Some(other),
    };
    if text.chars().all(|c| plain(c) == Some(c)) {
        Cow::Borrowed(text)
    } else {
        text.chars().filter_map(plain).collect()
    }
}

/// How pandas, R, SQL and spreadsheets write "no value".
pub fn is_blank(text: &str) -> bool {
    let blanks = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "null", "none", "-", "\\n"];
    is_any(text, &blanks)
}

pub fn is_any(text: &str, words: &[&str]) -> bool {
    let text = text.trim();
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// A number or a blank. Anything else is damage.
#[inline]
pub fn optional(text: &str) -> Result<Option<f64>, Damage> {
    match number(text) {
        None if !is_blank(text) => Err(not_a("number", text)),
        number => Ok(number),
    }
}

#[inline]
pub fn required(text: &str) -> Result<f64, Damage> {
    number(text).ok_or_else(|| not_a("number", text))
}

#[inline]
pub fn whole(text: &str) -> Result<i64, Damage> {
    let rounded = || number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    text.parse().ok().or_else(rounded).ok_or_else(|| not_a("whole number", text))
}

/// A position, unless either half is blank.
#[inline]
pub fn point(x: &str, y: &str) -> Result<Option<Vec2>, Damage> {
    Ok(pair(optional(x)?, optional(y)?))
}

#[inline]
pub fn pair(x: Option<f64>, y: Option<f64>) -> Option<Vec2> {
    Some(Vec2::new(x? as f32, y? as f32))
}

pub fn shirt(number: Option<f64>) -> Option<u16> {
    number
        .filter(|number| (0.0..1000.0).contains(number) && number.fract() == 0.0)
        .map(|number| number as u16)
}

/// The number that ends a label such as `Player 26` or `home_7`.
pub fn trailing_shirt(label: &str) -> Option<u16> {
    let label = label.trim();
    shirt(
        number(label)
            .or_else(|| number(&label[label.trim_end_matches(|c: char| c.is_ascii_digit()).len()..])),
    )
}

pub fn period(number: f64) -> Result<u8, Damage> {
    if (1.0..=9.0).contains(&number) && number.fract() == 0.0 {
        Ok(number as u8)
    } else {
        Err(format!("{number} is not a period"))
    }
}

/// A period from `2`, `H2`, `half_2`, `2nd`, `second_half` or `first_half_extratime`.
pub fn period_named(text: &str) -> Option<f64> {
    number(text).or_else(|| {
        let text = text.to_ascii_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let ordinal = [(1.0, "first"), (2.0, "second")].into_iter().find(|(_, word)| has(&[word]));
        let count = ordinal
            .map(|(count, _)| count)
            .or_else(|| number(text.trim_matches(|c: char| !c.is_ascii_digit())));
        match count {
            _ if has(&["shoot", "penalt"]) => Some(5.0),
            Some(half @ ..=2.0) if has(&["extra", "overtime"]) || text.starts_with("et") => Some(half + 2.0),
            count => count,
        }
    })
}

pub fn side(text: &str) -> Option<Side> {
    if is_any(text, &["h", "home", "home team", "home_team", "hometeam", "home goalkeeper", "attack"]) {
        Some(Side::Home)
    } else {
        let away = [
            "a",
            "away",
            "away team",
            "away_team",
            "awayteam",
            "away goalkeeper",
            "guest",
            "defense",
            "defence",
        ];
        is_any(text, &away).then_some(Side::Away)
    }
}

pub fn truth(text: &str) -> Option<bool> {
    if is_any(text, &["1", "1.0", "true", "yes", "y", "alive", "live"]) {
        Some(true)
    } else {
        is_any(text, &["0", "0.0", "false", "no", "n", "dead"]).then_some(false)
    }
}

/// Whether the ball is in play, or a blank. Anything else is damage.
pub fn status(text: &str) -> Result<Option<bool>, Damage> {
    match truth(text) {
        None if !is_blank(text) => Err(not_a("ball status", text)),
        live => Ok(live),
    }
}

/// Seconds from `12.5`, `0:12.5`, `00:00:12.500` pandas' `0 days 00:00:12.5` or ISO 8601's `PT12.5S`.
pub fn seconds(text: &str) -> Option<f64> {
    if let Some(parts) = text.strip_prefix('P') {
        let part = |part: &str| {
            let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
            units.into_iter().find_map(|(unit, seconds)| {
                Some(number(part.trim_start_matches('T').strip_suffix(unit)?)? * seconds)
            })
        };
        return parts
            .split_inclusive(['D', 'H', 'M', 'S'])
            .map(part)
            .reduce(|sum, part| Some(sum? + part?))?;
    }
    let (days, clock) = match text.split_once("day") {
        Some((days, clock)) => (number(days)?, clock.trim_start_matches(['s', ',', ' '])),
        None => (0.0, text),
    };
    let clock = clock.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + number(part)?))?;
    Some(days * 86_400.0 + clock)
}

/// Seconds from a clock, a duration or a date. Of a date that is not ISO 8601 only the time of day is read, since
/// its day and month could be either way round.
pub fn any_time(text: &str) -> Option<f64> {
    let of_day = || {
        let mut words = text.split(' ').skip_while(|word| !word.contains(':'));
        let clock = seconds(words.next()?)?;
        Some(match words.next().map(str::to_ascii_lowercase).as_deref() {
            Some("am") => clock % 43_200.0,
            Some("pm") => clock % 43_200.0 + 43_200.0,
            _ => clock,
        })
    };
    seconds(text).or_else(|| Some(date_time(text)?.timestamp_micros() as f64 / 1e6)).or_else(of_day)
}

/// An ISO 8601 time or date. One with no offset is taken as UTC.
pub fn date_time(text: &str) -> Option<DateTime<Utc>> {
    let text = text.trim().replacen(' ', "T", 1);
    let local = text.trim_end_matches('Z');
    DateTime::parse_from_rfc3339(&text)
        .map(|time| time.to_utc())
        .or_else(|_| local.parse::<NaiveDateTime>().map(|time| time.and_utc()))
        .ok()
        .or_else(|| Some(local.parse::<NaiveDate>().ok()?.and_hms_opt(0, 0, 0)?.and_utc()))
}

/// Splits at an ASCII separator. On pieces of a few bytes this is several times as fast as `str::split`.
#[inline]
pub fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| byte == separator);
        rest = end.map(|end| &text[end + 1..]);
        Some(end.map_or(text, |end| &text[..end]))
    })
}

/// The first `N` comma-separated fields.
#[inline]
pub fn fields<const N: usize>(text: &str) -> Result<[&str; N], Damage> {
    let (mut pieces, mut fields) = (split(text, b','), [""; N]);
    for field in &mut fields {
        *field = pieces.next().ok_or_else(|| format!("{} has fewer than {N} fields", quoted(text)))?;
    }
    Ok(fields)
}

#[cold]
pub fn not_a(what: &str, text: &str) -> Damage {
    format!("{} is not a {what}", quoted(text))
}

pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few of `names`, for a message.
pub fn listed(names: &[String]) -> String {
    const MAX_SHOWN: usize = 6;
    match names.split_at_checked(MAX_SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
