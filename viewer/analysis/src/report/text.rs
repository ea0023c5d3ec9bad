//! Reports as tables for a terminal.

use std::fmt::{self, Display, Formatter};

use touchline_model::printable;
use unicode_width::UnicodeWidthStr;

use super::{MomentReport, Report, TeamMoment, TeamReport, Totals};

const MAX_NAME_CHARS: usize = 28;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [home, away] = &self.teams;
        let pair = |title: &str, cell: &dyn Fn(&TeamReport) -> String| {
            vec![title.to_owned(), cell(home), cell(away)]
        };
        let mut rows = vec![
            pair("", &|team| short(&team.name)),
            pair("Goals", &|team| team.totals.goals.to_string()),
            pair("Shots (on target)", &|team| {
                format!("{} ({})", team.totals.shots, team.totals.shots_on_target)
            }),
            pair("Passes (completed)", &|team| {
                format!("{} ({})", team.totals.passes, team.totals.passes_completed)
            }),
            pair("Possession", &|team| percent(team.possession)),
            pair("Territory", &|team| percent(team.territory)),
        ];
        for (index, (title, _)) in home.in_possession.rows().into_iter().enumerate() {
            rows.push(pair(&format!("{title}, in / out of possession"), &|team| {
                [team.in_possession, team.out_of_possession]
                    .map(|shape| figure(shape.rows()[index].1, 1))
                    .join(" / ")
            }));
        }
        table(f, &rows)?;

        let header = [
            "min", "metres", "walk", "jog", "run", "high", "sprint", "sprints", "top m/s", "passes", "shots",
        ];
        let mut rows = Vec::new();
        for team in &self.teams {
            rows.push(Vec::new());
            rows.push(std::iter::once(short(&team.name)).chain(header.map(str::to_owned)).collect());
            for player in self.players.iter().filter(|player| player.side == team.side) {
                let number = if player.number > 0 { player.number.to_string() } else { String::new() };
                let title = format!("{number:>2} {}", short(&player.name));
                rows.push(totals_row(title, format!("{:.1}", player.minutes), &player.totals));
            }
            rows.push(totals_row("   Total".to_owned(), String::new(), &team.totals));
        }
        table(f, &rows)?;

        let [jog, run, high, sprint] = self.settings.zone_speeds;
        writeln!(
            f,
            "\nZones begin at {jog}, {run}, {high} and {sprint} m/s; a sprint lasts {} s; smoothing is {} s. \
             Shapes are medians over {:.1} live minutes.",
            self.settings.sprint_secs, self.settings.smoothing_secs, self.live_minutes
        )
    }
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

fn totals_row(title: String, minutes: String, totals: &Totals) -> Vec<String> {
    let metres = std::iter::once(totals.distance).chain(totals.zones).map(|metres| format!("{metres:.0}"));
    let rest = [
        totals.sprints.to_string(),
        format!("{:.1}", totals.top_speed),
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
