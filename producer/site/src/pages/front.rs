//! The list of matches, and the page for a path that leads nowhere.

use std::cmp::Reverse;
use std::fmt::Write;

use touchline_model::Side;

use super::document::{Document, Policy};
use super::{Host, Mode, Page, Site, Text, parts, playlist};
use crate::Summary;
use crate::app::{APP_FOLDER, SCRIPT};

const DESCRIPTION: &str = "Live matches and replays in 3D, from any camera, in your browser.";

impl Site<'_> {
    /// Live matches keep their order. Finished ones go by date, and then the last given comes first.
    pub fn front_page(&self, matches: &[Summary]) -> Page {
        let (live, mut finished): (Vec<_>, Vec<_>) = matches.iter().partition(|found| found.is_in_progress());
        finished.reverse();
        finished.sort_by_key(|found| Reverse(&found.date));
        let featured = live.first().or(finished.first()).copied();
        let mut main = String::from(r#"<h1 class="for-readers">Matches</h1>"#);
        let mut head = format!("<script type=\"module\" src=\"{APP_FOLDER}/{}\"></script>\n", SCRIPT.name);
        match featured {
            Some(summary) => {
                main += &self.feature(summary);
                head += &self.preview_tags(summary, self.front_link("").trim_start_matches("./"), "");
            }
            None => {
                let action = button(&self.link("watch"), "Open a file of your own");
                main += &notice("h2", "No match has begun yet", "It will appear here when it does.", &action);
            }
        }
        let others = |matches: Vec<&Summary>| -> String {
            let others = matches.into_iter().filter(|summary| Some(*summary) != featured);
            others.map(|summary| self.tile(summary)).collect()
        };
        for (title, tiles) in [("Also live", others(live)), ("Results and replays", others(finished))] {
            if !tiles.is_empty() {
                _ = write!(
                    main,
                    "\n<section><h2 class=\"site-heading\">{title}</h2><ul class=\"tiles\">{tiles}</ul></section>"
                );
            }
        }
        let body = self.frame("", &main, matches);
        let policy = Policy::Plain;
        Document { root: "", title: "Matches", description: DESCRIPTION, policy, head: &head, body: &body }
            .page(self.channel)
    }

    pub fn missing_page(&self, root: &str) -> Page {
        let title = "There is no such match";
        let description = "The link may be mistyped, or the match may have been taken down.";
        let main = notice("h1", title, description, &button(&self.front_link(root), "See all matches"));
        let (head, body) = ("<meta name=\"robots\" content=\"noindex\">\n", &self.frame(root, &main, &[]));
        Document { root, title, description, policy: Policy::Plain, head, body }.page(self.channel)
    }

    /// The header and footer, around `main`.
    fn frame(&self, root: &str, main: &str, matches: &[Summary]) -> String {
        let front = self.front_link(root);
        let (brand, current) = (
            parts::brand(&front, root, self.channel, matches.iter().rev()),
            if root.is_empty() { r#" aria-current="page""# } else { "" },
        );
        let (front, root, watch) = (Text(front), Text(root), self.link("watch"));
        let for_programs = if self.host == Host::Server {
            format!(
                r#"<p><a href="{root}v1/matches">Matches as JSON</a> <a href="{root}schema">Stream schema</a></p>"#
            )
        } else {
            String::new()
        };
        format!(
            r#"<body class="site">
<header class="site-header"><div>{brand}<nav><a href="{front}"{current}>Matches</a> <a href="{root}{watch}">Open a file</a></nav></div></header>
<main>{main}</main>
<footer class="site-footer"><p>Every picture is drawn on your device, from the match's data.</p>{for_programs}
<p id="news" class="for-readers" role="status"></p></footer>
</body>"#
        )
    }

    fn feature(&self, summary: &Summary) -> String {
        let [page, replay] = [Mode::Live, Mode::Replay].map(|mode| self.match_link(summary, mode));
        let actions = if summary.is_in_progress() {
            let from_start =
                format!(r#"<a class="site-button is-quiet" href="{}">From the start</a>"#, Text(&replay));
            play_button(&page, "Watch live") + &from_start
        } else {
            play_button(&page, "Watch the replay")
        };
        format!(
            r#"
<article class="feature" {}><div class="stage">{}{}{}<p class="stage-actions">{actions}</p></div>{}</article>"#,
            identity(summary),
            parts::scenery(Some(summary)),
            parts::details(summary.details()),
            parts::scoreboard(summary, "", "h2", Some(&replay)),
            self.embed(summary),
        )
    }

    fn tile(&self, summary: &Summary) -> String {
        let [page, replay] = [Mode::Live, Mode::Replay].map(|mode| self.match_link(summary, mode));
        let [home, away] = Side::BOTH.map(|side| {
            let team = &summary.teams[side.index()];
            let lost = if summary.has_lost(side) { " has-lost" } else { "" };
            let kicks = team.penalties.map(|kicks| format!("<small>({kicks})</small> ")).unwrap_or_default();
            let score = summary.score().map_or(String::new(), |_| team.score.to_string());
            format!(
                r#"<div class="tile-team{lost}">{}<p class="tile-name" aria-hidden="true"><bdi>{}</bdi></p><p class="tile-score" aria-hidden="true">{kicks}{score}</p>{}</div>"#,
                parts::badge(summary, team, "", "tile-badge"),
                Text(&team.name),
                parts::scorers(team, Some(&replay)),
            )
        });
        format!(
            r#"
<li class="tile" {}><h3><a href="{}"><span class="for-readers">{}</span></a></h3><div class="tile-top">{}{}</div>{home}{away}<div class="tile-bottom">{}{}</div></li>"#,
            identity(summary),
            Text(page),
            Text(parts::spoken(summary)),
            parts::details(summary.competition.clone()),
            parts::state(summary),
            parts::details([summary.venue.clone(), summary.day()].into_iter().flatten()),
            self.embed(summary),
        )
    }

    /// Code to paste elsewhere. The page's script puts in the address that the reader sees.
    fn embed(&self, summary: &Summary) -> String {
        let base = self.address.map(ToString::to_string).unwrap_or_default();
        let (page, stream) = (self.match_link(summary, Mode::Live), playlist(summary, Mode::Live));
        let title = format!("{} v {}", summary.teams[0].name, summary.teams[1].name);
        let frame = format!(
            r#"<iframe src="{}" title="{}" width="960" height="540" allow="autoplay; fullscreen; clipboard-write; web-share; screen-wake-lock" style="border:0;max-width:100%"></iframe>"#,
            Text(format!("{base}{page}")),
            Text(&title),
        );
        let field = |label: &str, rows: u8, link: &str, text: &str| {
            let (link, whole, text) = (Text(link), Text(format!("{base}{link}")), Text(text));
            format!(
                r#"<label>{label}<textarea readonly rows="{rows}" data-link="{link}" data-written="{whole}">{text}</textarea></label>"#
            )
        };
        format!(
            r#"<details class="embed"><summary>Embed<span class="for-readers"> {}</span></summary>{}{}</details>"#,
            Text(&title),
            field("In another site", 6, &page, &frame),
            field(
                match self.channel {
                    Some(_) => "The match's data, as a stream",
                    None => "The stream, for <code>touchline watch</code> or <code>convert</code>",
                },
                2,
                &stream,
                &format!("{base}{stream}")
            ),
        )
    }
}

/// How the page's script knows a match again, and what it announces when that changes.
fn identity(summary: &Summary) -> String {
    let news = format!("{}: {}", summary.lasting_state(), parts::spoken(summary));
    format!(r#"data-match="{}" data-news="{}""#, Text(&summary.key), Text(news))
}

fn button(link: &str, label: &str) -> String {
    format!(r#"<a class="site-button" href="{}">{label}</a>"#, Text(link))
}

fn play_button(link: &str, label: &str) -> String {
    let triangle = r#"<svg width="14" height="14" viewBox="0 0 14 14" aria-hidden="true"><path d="M2 0v14l12-7z"/></svg>"#;
    button(link, &format!("{triangle}{label}"))
}

fn notice(heading: &str, title: &str, sentence: &str, action: &str) -> String {
    format!(
        r#"<div class="stage">{}<div class="stage-notice"><{heading}>{title}</{heading}><p>{sentence}</p></div><p class="stage-actions">{action}</p></div>"#,
        parts::scenery(None)
    )
}
