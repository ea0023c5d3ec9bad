//! The whole-window pages that start the viewer. Until it has a picture, they show a poster.

use std::fmt::Write;

use super::document::{Document, Policy};
use super::{Host, Mode, Page, Site, Text, parts, playlist};
use crate::{APP_FOLDER, NO_VIEWER, Summary};

impl Site<'_> {
    pub fn match_page(&self, summary: &Summary, mode: Mode, root: &str) -> Page {
        let is_live = mode == Mode::Live && summary.is_live;
        let link = |name: &str, path: String| format!(r#" data-{name}="{}""#, Text(format!("{root}{path}")));
        let mut data = format!(r#"data-mode="{}""#, if is_live { "live" } else { "replay" });
        data += &link("src", playlist(summary, mode));
        data += &link("archive", playlist(summary, Mode::Replay));
        data += &link("watch", self.link("watch"));
        if is_live && self.host == Host::Server {
            data += &link("socket", format!("v1/match/{}", summary.key));
        }
        let poster = parts::details(summary.details()) + &parts::scoreboard(summary, root, "h1", None);
        let mut facts = vec![summary.lasting_state().to_owned()];
        facts.extend(summary.details());
        let channel = summary.channel().or(self.channel);
        let preview = self.preview_tags(summary, &self.match_link(summary, mode), root);
        Document {
            root,
            title: &summary.title(),
            description: &format!("{}. Watch it in 3D, from any camera.", facts.join(" · ")),
            policy: Policy::Viewer,
            head: &(preview + &self.viewer_tags(root)),
            body: &self.viewer_body(root, &data, Some(summary), &poster),
        }
        .page(channel)
    }

    pub fn watch_page(&self, root: &str) -> Page {
        let poster = r#"<div class="opener">
<h1>Open a match</h1>
<div class="opener-drop"><p><strong>Drop a replay or a provider's tracking files here.</strong> They are read on this device, and nothing is uploaded.</p>
<p class="opener-choices"><label class="site-button">Choose files<input id="files" class="for-readers" type="file" multiple></label>
<label class="site-button is-quiet">Choose a folder<input id="folder" class="for-readers" type="file" webkitdirectory></label></p></div>
<form method="get"><label for="src">Or give the address of a socket, a playlist or a file</label>
<input id="src" name="src" required inputmode="url" autocapitalize="off" autocomplete="url" spellcheck="false" placeholder="https://example.com/live.m3u8">
<button class="site-button is-quiet">Watch</button></form>
<p>Nothing to hand? <a href="?src=sim:7">Watch a simulated match</a>.</p>
</div>"#;
        Document {
            root,
            title: "Open a match",
            description: "Watch a replay, a live stream or a provider's tracking files in 3D. Nothing is uploaded.",
            policy: Policy::ViewerOfAnySource,
            head: &self.viewer_tags(root),
            body: &self.viewer_body(root, r#"data-mode="watch""#, None, poster),
        }
        .page(self.channel)
    }

    fn viewer_tags(&self, root: &str) -> String {
        let Some(viewer) = self.viewer else { return String::new() };
        let url = |name: &str| Text(format!("{root}{APP_FOLDER}/{name}"));
        let mut tags = format!("<link rel=\"stylesheet\" href=\"{}\">\n", url(&viewer.style));
        for name in &viewer.preload {
            // Without `crossorigin` a preload does not match the script's `fetch`, and the file comes twice.
            let how = if name.ends_with(".js") {
                r#""modulepreload""#
            } else {
                r#""preload" as="fetch" crossorigin"#
            };
            _ = writeln!(tags, r#"<link rel={how} href="{}">"#, url(name));
        }
        tags + &format!("<script type=\"module\" src=\"{}\"></script>\n", url(&viewer.script))
    }

    fn viewer_body(&self, root: &str, data: &str, summary: Option<&Summary>, poster: &str) -> String {
        let front = self.front_link(root);
        let (scenery, brand) = (
            parts::scenery(summary),
            parts::brand(&front, root, summary.and_then(Summary::channel).or(self.channel), summary),
        );
        let (front, root) = (Text(front), Text(if root.is_empty() { "./" } else { root }));
        let message = if self.viewer.is_some() { "" } else { NO_VIEWER };
        format!(
            r#"<body class="whole-window">
<main id="viewer" data-root="{root}" {data}>
<div id="poster">{scenery}
<nav class="poster-top">{brand}<a href="{front}">All matches</a></nav>
<div class="poster-middle">{poster}</div>
<div class="poster-status"><p id="message" role="status">{message}</p><progress id="progress" aria-label="Loading" hidden></progress>
<noscript><p>The match is drawn by JavaScript, which is turned off in this browser.</p></noscript></div>
</div>
</main>
</body>"#
        )
    }
}
