//! As much XML as a timeline needs: elements by name, and their text. A full parser would not fit in the browser's
//! first download.

use std::fmt::Write;

/// The contents of each element called `name`, in any letter case. Such elements must not nest. An error is the
/// offset of one that is never closed.
pub(super) fn elements<'a>(xml: &'a str, name: &str) -> Result<Vec<&'a str>, usize> {
    let (mut found, mut opened, mut at) = (Vec::new(), None, 0);
    while let Some(start) = xml[at..].find('<').map(|offset| at + offset) {
        let rest = &xml[start..];
        let closer =
            [("<!--", "-->"), ("<![CDATA[", "]]>")].into_iter().find(|(opener, _)| rest.starts_with(opener));
        let closer = closer.map_or(">", |(_, closer)| closer);
        let length = rest.find(closer).ok_or(start)?;
        at = start + length + closer.len();
        let (tag, is_end) =
            rest[1..length].strip_prefix('/').map_or((&rest[1..length], false), |tag| (tag, true));
        if tag.split_whitespace().next().is_some_and(|own| own.eq_ignore_ascii_case(name))
            && !tag.ends_with('/')
        {
            match opened.take() {
                Some(from) if is_end => found.push(&xml[from..start]),
                Some(from) => return Err(from),
                None => opened = (!is_end).then_some(at),
            }
        }
    }
    opened.map_or(Ok(found), Err)
}

/// The text of the first element called `name`, or none.
pub(super) fn text(xml: &str, name: &str) -> String {
    let found = elements(xml, name).ok().and_then(|found| found.first().copied());
    let (mut rest, mut plain) = (found.unwrap_or_default(), String::new());
    while let Some(start) = rest.find(['&', '<']) {
        plain += &rest[..start];
        let special = &rest[start..];
        rest = if let Some((data, after)) =
            special.strip_prefix("<![CDATA[").and_then(|it| it.split_once("]]>"))
        {
            plain += data;
            after
        } else if let Some((letter, after)) = entity(special) {
            plain.push(letter);
            after
        } else {
            plain += &special[..1];
            &special[1..]
        };
    }
    (plain + rest).trim().to_owned()
}

fn entity(text: &str) -> Option<(char, &str)> {
    let end = text.bytes().take(12).position(|byte| byte == b';')?;
    let letter = match text[..end].strip_prefix('&')? {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        name => {
            let number = name.strip_prefix('#')?;
            let code =
                number.strip_prefix(['x', 'X']).map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)?
        }
    };
    Some((letter, &text[end + 1..]))
}

/// Text for XML or HTML, between tags or inside quotes.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in touchline_model::printable(text).chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\'' => _ = write!(safe, "&#{};", letter as u32),
            '\u{fffe}' | '\u{ffff}' => {}
            _ => safe.push(letter),
        }
    }
    safe
}
