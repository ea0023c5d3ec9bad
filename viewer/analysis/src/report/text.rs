//! Reports as tables for a terminal.

use std::fmt::{self, Display, Formatter};

use touchline_model::printable;
use unicode_width::UnicodeWidthStr;

use super::{FullReport, MomentReport, Report, TeamMoment, TeamReport, Totals};

const MAX_NAME_CHARS: usize = 28;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_report(f, self, None)
    }
}

/// A title, home's figure and away's.
pub(super) fn team_rows(report: &Report, full: Option<&FullReport>) -> Vec<[String; 3]> {
    let [home, away] = &report.teams;
    let pair = |title: &str, cell: &dyn Fn(&TeamReport) -> String| [title.to_owned(), cell(home), cell(away)];
    let mut rows = vec![
        pair("Goals", &|team| team.totals.goals.to_string()),
        pair("Shots (on target)", &|team| format!("{} ({})", team.totals.shots, team.totals.shots_on_target)),
        pair("Passes (completed)", &|team| {
            format!("{} ({})", team.totals.passes, team.totals.passes_completed)
        }),
        pair("Possession", &|team| percent(team.possession)),
        pair("Territory", &|team| percent(team.territory)),
    ];
    if let Some(full) = full {
        rows.insert(1, pair("xG", &|team| figure(Some(full.of_team(team.side).xg), 2)));
        rows.push(pair("PPDA", &|team| figure(full.of_team(team.side).ppda, 1)));
    }
    for (index, (title, _)) in home.in_possession.rows().into_iter().enumerate() {
        rows.push(pair(&format!("{title}, in / out of possession"), &|team| {
            let shapes =
                [team.in_possession, team.out_of_possession].map(|shape| figure(shape.rows()[index].1, 1));
            mark(full.is_some_and(|full| full.is_team_estimated(team.side))).to_owned() + &shapes.join(" / ")
        }));
    }
    rows
}

pub(super) fn write_report(f: &mut Formatter<'_>, report: &Report, full: Option<&FullReport>) -> fmt::Result {
    let names = vec![String::new(), short(&report.teams[0].name), short(&report.teams[1].name)];
    table(f, &Vec::from_iter([names].into_iter().chain(team_rows(report, full).into_iter().map(Vec::from))))?;

    let header =
        ["min", "metres", "walk", "jog", "run", "high", "sprint", "sprints", "top m/s", "passes", "shots"];
    let mut rows = Vec::new();
    for team in &report.teams {
        rows.push(Vec::new());
        rows.push(std::iter::once(short(&team.name)).chain(header.map(str::to_owned)).collect());
        for (index, player) in
            report.players.iter().enumerate().filter(|(_, player)| player.side == team.side)
        {
            let number = if player.number > 0 { player.number.to_string() } else { String::new() };
            let title = format!("{number:>2} {}", short(&player.name));
            let mark = mark(full.is_some_and(|full| full.is_estimated(index)));
            rows.push(totals_row(title, format!("{:.1}", player.minutes), &player.totals, mark));
        }
        let mark = mark(full.is_some_and(|full| full.is_team_estimated(team.side)));
        rows.push(totals_row("   Total".to_owned(), String::new(), &team.totals, mark));
    }
    table(f, &rows)?;

    let [jog, run, high, sprint] = report.settings.zone_speeds;
    writeln!(
        f,
        "\nZones begin at {jog}, {run}, {high} and {sprint} m/s; a sprint lasts {} s; smoothing is {} s. \
         Shapes are medians over {:.1} live minutes.",
        report.settings.sprint_secs, report.settings.smoothing_secs, report.live_minutes
    )
}

fn mark(is_estimate: bool) -> &'static str {
    if is_estimate { "~" } else { "" }
}

impl Display for MomentReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [home, away] = &self.teams;
        let pair =
            |title: &str, cell: fn(&TeamMoment) -> String| vec![title.to_owned(), cell(home), cell(away)];
        let rows = [
            pair(&self.clock, |team| short(&team.name)),
            pair("Players", |team| team.players.to_string()),
            pair("Attacks", |team| if team.attacks > 0 { "+x" } else { "-x" }.to_owned()),
            pair("Length m", |team| figure(team.length, 2)),
            pair("Width m", |team| figure(team.width, 2)),
            pair("Hull m²", |team| figure(team.hull_area, 1)),
            pair("Centroid", |team| team.centroid.map_or("-".to_owned(), |[x, y]| format!("{x:.2}, {y:.2}"))),
            pair("Stretch m", |team| figure(team.stretch, 2)),
            pair("Line height m", |team| figure(team.line_height, 2)),
            pair("Voronoi share", |team| percent(team.voronoi_share)),
            pair("Offside line held at x", |team| figure(team.offside_x, 2)),
        ];
        table(f, &rows)?;
        match self.control_at {
            Some([x, y]) => writeln!(
                f,
                "\nPitch control for {} at {x}, {y}: {}",
                short(&home.name),
                figure(self.control, 3)
            ),
            None => Ok(()),
        }
    }
}

fn totals_row(title: String, minutes: String, totals: &Totals, mark: &str) -> Vec<String> {
    let metres =
        std::iter::once(totals.distance).chain(totals.zones).map(|metres| format!("{mark}{metres:.0}"));
    let rest = [
        format!("{mark}{}", totals.sprints),
        format!("{mark}{:.1}", totals.top_speed),
        format!("{}/{}", totals.passes_completed, totals.passes),
        totals.shots.to_string(),
    ];
    [title, minutes].into_iter().chain(metres).chain(rest).collect()
}

/// The first column is set to the left and the others to the right.
fn table(f: &mut Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widest(column).unwrap_or(0) - cell.width());
            if column == 0 { write!(f, "{cell}{padding}")? } else { write!(f, "  {padding}{cell}")? }
        }
        writeln!(f)?;
    }
    Ok(())
}

fn short(name: &str) -> String {
    printable(name).chars().take(MAX_NAME_CHARS).collect()
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}
