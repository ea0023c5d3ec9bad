//! Pages to send to a colleague: one file each, with their pictures inside and no scripts.

use std::fmt::Write;

use touchline_model::{Side, Timeline};

use super::{FullReport, TeamReport, svg, text};
use crate::playlist::escaped;
use crate::{Finder, MomentKind, Play, Situation, Thresholds, match_name, team_name};

fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n{body}\n</html>\n",
        escaped(title),
        include_str!("page.css")
    )
}

fn row(cell: &str, cells: &[String]) -> String {
    let cells: String = cells.iter().map(|words| format!("<{cell}>{words}</{cell}>")).collect();
    format!("<tr>{cells}</tr>\n")
}

fn figure(heading: &str, picture: &str, caption: &str) -> String {
    format!("<figure><h2>{heading}</h2>{picture}<figcaption>{caption}</figcaption></figure>\n")
}

impl FullReport {
    pub fn to_html(&self, timeline: &Timeline) -> String {
        let (report, span) = (&self.report, (self.report.from_t, self.report.to_t));
        let [home, away] = Side::BOTH.map(|side| {
            format!("<span class=\"{}\">{}</span>", svg::class(side), escaped(team_name(timeline, side)))
        });
        let finder = Finder::between(timeline, span, &Thresholds::default(), &report.settings);
        let high_turnovers = finder.find(&MomentKind::HighTurnover);
        let scorers = finder.find(&MomentKind::Goal).into_iter().map(|goal| {
            let name = goal.players.first().map_or("", |&ix| &timeline.person(ix).player.name);
            let words = escaped(&format!("{name} {}", timeline.clock_at(goal.t as f64).minute_label()));
            format!("<span class=\"{}\">{words}</span>", svg::class(goal.side))
        });
        let ([from, to], [home_goals, away_goals]) =
            ([span.0, span.1].map(|t| timeline.clock_at(t as f64)), timeline.score_at(span.1 as f64));
        let mut body = format!(
            "<header><h1>{home} {home_goals} – {away_goals} {away}</h1><p>{}</p><p>{from} to {to}</p></header>\n",
            scorers.collect::<Vec<_>>().join(" · ")
        );
        if let Some(note) = self.estimate_note() {
            _ = writeln!(body, "<p><strong>{note}</strong></p>");
        }
        let caption = format!(
            "Who had the ball nearer to goal, by the minute: {home} above, {away} below. Dots are goals."
        );
        body += &figure("Momentum", &svg::momentum(timeline, &self.value.momentum, span), &caption);

        body += "<div class=\"pair\"><section><h2>Teams</h2><table>\n";
        body += &row("th", &[String::new(), home.clone(), away.clone()]);
        for cells in text::team_rows(report, Some(self)) {
            body += &row("td", &cells.map(|cell| escaped(&cell)));
        }
        for kind in
            [MomentKind::HighTurnover, MomentKind::CounterAttack, MomentKind::BoxEntry, MomentKind::Corner]
        {
            let found = finder.find(&kind);
            let count = |side| found.iter().filter(|moment| moment.side == side).count().to_string();
            body += &row("td", &[kind.plural(), count(Side::Home), count(Side::Away)]);
        }
        body += "</table></section>\n";
        let caption = format!(
            "{home} shoot to the right. Area is xG, {}; solid is on target, and ringed is a goal.",
            self.value.xg_source()
        );
        body += &figure("Shots", &svg::moments(timeline, &self.value.shots, "Shots"), &caption);
        body += "</div><div class=\"pair\">\n";
        let play = Play::of(timeline, span.0, span.1, report.filter);
        for (side, name) in Side::BOTH.into_iter().zip([&home, &away]) {
            let picture = svg::network(timeline, &play.network(side), side);
            body += &figure("Passes", &picture, &format!("{name}, attacking to the right."));
        }
        let caption = format!("{home} attack to the right. Solid led to a shot.");
        body +=
            &figure("High turnovers", &svg::moments(timeline, &high_turnovers, "High turnovers"), &caption);
        body += "</div><div class=\"pair\">\n";
        for (team, name) in report.teams.iter().zip([home, away]) {
            _ = write!(
                body,
                "<section><h2>{name}</h2><table>\n{}</table></section>\n",
                self.player_rows(team)
            );
        }
        body += "</div><p>PPDA is the opponents’ passes in their own 60% of the pitch for each tackle, interception or \
                 foul there. Shapes are medians with the ball live.</p>";
        page(&match_name(timeline), &body)
    }

    fn player_rows(&self, team: &TeamReport) -> String {
        let mut rows =
            row("th", &["", "min", "km", "sprints", "top m/s", "passes", "shots", "xG"].map(str::to_owned));
        for (index, player) in
            self.report.players.iter().enumerate().filter(|(_, player)| player.side == team.side)
        {
            let (totals, mark) = (&player.totals, if self.is_estimated(index) { "~" } else { "" });
            let number = if player.number > 0 { player.number.to_string() } else { String::new() };
            let cells = [
                escaped(&format!("{number} {}", player.name)),
                format!("{:.0}", player.minutes),
                format!("{mark}{:.1}", totals.distance / 1000.0),
                format!("{mark}{}", totals.sprints),
                format!("{mark}{:.1}", totals.top_speed),
                format!("{}/{}", totals.passes_completed, totals.passes),
                totals.shots.to_string(),
                if totals.shots > 0 { format!("{:.2}", self.of_player(index).xg) } else { String::new() },
            ];
            rows += &row("td", &cells);
        }
        rows
    }
}

/// A small picture of a situation with a caption, for [`gallery_html`].
pub fn situation_html(timeline: &Timeline, situation: &Situation, words: &str) -> String {
    let heading = escaped(&format!("{}  {}", match_name(timeline), timeline.clock_at(situation.t as f64)));
    figure(&heading, &svg::situation(timeline.pitch(), situation), &escaped(words))
}

/// A page of [`situation_html`]s.
pub fn gallery_html(title: &str, figures: &[&str]) -> String {
    let note = "The team with the ball is orange, and attacks to the right. A line is one second’s run.";
    let header = format!("<header><h1>{}</h1><p>{note}</p></header>", escaped(title));
    page(title, &format!("{header}\n<div class=\"many\">\n{}</div>", figures.concat()))
}
