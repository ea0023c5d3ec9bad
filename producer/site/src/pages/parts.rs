//! The pieces of a match that the front page and the poster share.

use std::fmt::Write;

use touchline_model::{Side, TimeSpec};
use touchline_wire::layout::stream_path;

use super::Text;
use crate::summary::Team;
use crate::{Summary, art};

/// The night sky and a strip of pitch, with the teams' colours at each side if there are teams.
pub(super) fn scenery(summary: Option<&Summary>) -> String {
    let mut html = String::from(r#"<div class="scenery">"#);
    for (team, side) in summary.iter().flat_map(|summary| &summary.teams).zip(Side::BOTH.map(Side::name)) {
        html += &art::banner(team).stretched_svg(&format!("scenery-{side}"));
    }
    html + &art::pitch().stretched_svg("scenery-pitch") + "</div>"
}

/// The channel's logo is that of one of its `matches`.
pub(super) fn brand<'a>(
    link: &str,
    root: &str,
    channel: Option<&str>,
    matches: impl IntoIterator<Item = &'a Summary>,
) -> String {
    let mut own = matches.into_iter().filter(|summary| summary.channel() == channel);
    let logo = own.find_map(|summary| Some(picture_link(summary, root, summary.logo.as_ref()?)));
    let name = match (channel, logo) {
        (Some(name), Some(logo)) => {
            format!(r#"<img class="brand-picture" src="{logo}" alt="{}">"#, Text(name))
        }
        (Some(name), None) => format!("<bdi>{}</bdi>", Text(name)),
        (None, _) => art::logo().svg("brand-logo") + "Touchline",
    };
    format!(r#"<a class="brand" href="{}">{name}</a>"#, Text(link))
}

/// A team's crest, or for want of one its shirt.
pub(super) fn badge(summary: &Summary, team: &Team, root: &str, class: &str) -> String {
    let Some(crest) = &team.crest else { return art::shirt(team).svg(class) };
    let link = picture_link(summary, root, crest);
    format!(r#"<img class="{class}" src="{link}" width="32" height="32" alt="" loading="lazy">"#)
}

fn picture_link(summary: &Summary, root: &str, uri: &str) -> Text<String> {
    Text(format!("{root}{}", stream_path(&summary.key, uri)))
}

pub(super) fn state(summary: &Summary) -> String {
    let live = if summary.is_in_progress() { " is-live" } else { "" };
    let clock = summary.clock().map(|clock| format!(r#" <span class="match-clock">{}</span>"#, Text(clock)));
    format!(
        r#"<p class="match-state{live}"><span class="match-badge">{}</span>{}</p>"#,
        summary.lasting_state(),
        clock.unwrap_or_default()
    )
}

/// The whole result in a sentence, which is what a screen reader says in place of the score's layout.
pub(super) fn spoken(summary: &Summary) -> String {
    let [home, away] = &summary.teams;
    let shootout = summary.shootout().map(|kicks| format!(", {kicks}")).unwrap_or_default();
    match summary.score() {
        Some(_) => format!("{} {}, {} {}{shootout}", home.name, home.score, away.name, away.score),
        None => format!("{} against {}", home.name, away.name),
    }
}

pub(super) fn details(details: impl IntoIterator<Item = String>) -> String {
    let details: Vec<_> = details.into_iter().map(|detail| format!("<bdi>{}</bdi>", Text(detail))).collect();
    format!(r#"<p class="match-details">{}</p>"#, details.join(" · "))
}

/// With a `replay` page, each minute is a link to its goal.
pub(super) fn scorers(team: &Team, replay: Option<&str>) -> String {
    let mut html = format!(r#"<ul class="match-scorers" aria-label="Goals for {}">"#, Text(&team.name));
    for scorer in &team.scorers {
        let name = Text(&scorer.name);
        _ = write!(html, "<li><bdi>{name}</bdi>");
        if scorer.is_own_goal {
            html += r#" <abbr title="own goal">(og)</abbr>"#;
        }
        for goal in &scorer.goals {
            let (minute, t) = (Text(&goal.minute), TimeSpec::Stream(goal.watch_from));
            _ = match replay.map(Text) {
                Some(page) => write!(
                    html,
                    r#" <a href="{page}?t={t}" aria-label="{minute}: watch the goal by {name}">{minute}</a>"#
                ),
                None => write!(html, " <span>{minute}</span>"),
            };
        }
        html += "</li>";
    }
    if team.unlisted_goals > 0 {
        _ = write!(html, "<li>and {} more</li>", team.unlisted_goals);
    }
    html + "</ul>"
}

/// The large score between the teams' badges. `heading` is the tag for its title.
pub(super) fn scoreboard(summary: &Summary, root: &str, heading: &str, replay: Option<&str>) -> String {
    let [home, away] = Side::BOTH.map(|side| {
        let team = &summary.teams[side.index()];
        let long = if team.name.chars().count() > 24 { " is-long" } else { "" };
        format!(
            r#"<div class="scoreboard-team">{}<p class="scoreboard-name{long}" aria-hidden="true"><bdi>{}</bdi></p>{}</div>"#,
            badge(summary, team, root, "scoreboard-badge"),
            Text(&team.name),
            scorers(team, replay),
        )
    });
    let (score, digits) = match summary.score() {
        Some([home, away]) => (format!("{home}<span>–</span>{away}"), home.max(away).to_string().len()),
        None => ("<span>v</span>".to_owned(), 1),
    };
    let long = if digits > 1 { " is-long" } else { "" };
    format!(
        r#"<{heading} class="for-readers">{}</{heading}>
<div class="scoreboard">{home}<div class="scoreboard-middle">{}<p class="scoreboard-score{long}" aria-hidden="true">{score}</p><p class="scoreboard-shootout" aria-hidden="true">{}</p></div>{away}</div>"#,
        Text(spoken(summary)),
        state(summary),
        summary.shootout().unwrap_or_default(),
    )
}
