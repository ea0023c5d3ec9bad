//! What every page has: its head, its policy, and the tags that give a link its preview.

use std::fmt::Write;

use super::{Mode, Page, Site, Text};
use crate::app::{APP_FOLDER, ICON, STYLE};
use crate::files::card_path;
use crate::{Summary, art, card};

/// What marks a page as one that we wrote: without a channel, and with one.
pub(crate) const GENERATORS: [&str; 2] =
    [r#"<meta name="generator" content="Touchline">"#, r#"<meta name="generator" content="tl-match-site">"#];

/// What a page may load and run.
#[derive(Clone, Copy)]
pub(super) enum Policy {
    Plain,
    /// The viewer, on this site's streams. `'self'` takes in the site's own sockets.
    Viewer,
    ViewerOfAnySource,
}

impl Policy {
    fn text(self) -> String {
        let viewer = |connect: &str| {
            format!(
                "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; img-src 'self' blob: data:; \
                 font-src 'self'; media-src 'self' blob:; connect-src {connect}"
            )
        };
        let allowed = match self {
            Self::Plain => "script-src 'self'; img-src 'self'; connect-src 'self'".to_owned(),
            Self::Viewer => viewer("'self'"),
            Self::ViewerOfAnySource => viewer("'self' http: https: ws: wss:"),
        };
        format!("default-src 'none'; style-src 'self'; {allowed}; base-uri 'none'; form-action 'self'")
    }
}

pub(super) struct Document<'a> {
    pub root: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    pub policy: Policy,
    /// Markup for the end of the head.
    pub head: &'a str,
    /// Markup, with its `<body>` tags.
    pub body: &'a str,
}

impl Document<'_> {
    pub fn page(&self, channel: Option<&str>) -> Page {
        let (generator, name) =
            (GENERATORS[usize::from(channel.is_some())], Text(channel.unwrap_or("Touchline")));
        let Self { head, body, .. } = self;
        let (root, title, description) = (Text(self.root), Text(self.title), Text(self.description));
        let (icon, style, night, policy) = (&ICON.name, &STYLE.name, art::NIGHT, self.policy.text());
        let html = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
{generator}
<title>{title} · {name}</title>
<meta name="description" content="{description}">
<meta name="theme-color" content="{night}">
<meta property="og:site_name" content="{name}">
<meta property="og:type" content="website">
<meta property="og:title" content="{title}">
<meta property="og:description" content="{description}">
<meta name="twitter:title" content="{title}">
<meta name="twitter:description" content="{description}">
<link rel="icon" type="image/svg+xml" href="{root}{APP_FOLDER}/{icon}">
<link rel="stylesheet" href="{root}{APP_FOLDER}/{style}">
{head}</head>
{body}
</html>
"#
        );
        Page { html, policy }
    }
}

impl Site<'_> {
    /// The tags for a preview with a match's card. `link` is the page's own, from the root.
    pub(super) fn preview_tags(&self, summary: &Summary, link: &str, root: &str) -> String {
        // Open Graph asks for a whole URL. Without the address, a relative one serves the sites that resolve it.
        let base = self.address.map_or_else(|| root.to_owned(), ToString::to_string);
        let image = Text(format!("{base}{}?v={:08x}", card_path(summary), summary.card_version()));
        let (alt, [width, height]) = (Text(summary.title()), card::SIZE);
        let mut tags = format!(
            r#"<meta property="og:image" content="{image}">
<meta property="og:image:type" content="image/png">
<meta property="og:image:width" content="{width}">
<meta property="og:image:height" content="{height}">
<meta property="og:image:alt" content="{alt}">
<meta name="twitter:card" content="summary_large_image">
<meta name="twitter:image" content="{image}">
"#
        );
        // A replay has no `og:url`, as that would take the time out of a shared link.
        if self.address.is_some() && !link.starts_with(Mode::Replay.folder()) {
            _ = writeln!(tags, r#"<meta property="og:url" content="{}">"#, Text(format!("{base}{link}")));
        }
        tags
    }
}
