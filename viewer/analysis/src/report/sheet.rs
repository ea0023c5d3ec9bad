//! Reports as one table for a spreadsheet.

use touchline_model::printable;

use super::{MomentReport, Report, Totals};

#[rustfmt::skip]
const PASSAGE_COLUMNS: [&str; 20] = [
    "kind", "team", "id", "number", "name", "minutes", "distance_m", "walk_m", "jog_m", "run_m", "high_speed_m",
    "sprint_m", "sprints", "top_speed_mps", "passes", "passes_completed", "shots", "shots_on_target", "goals",
    "possession",
];
#[rustfmt::skip]
const MOMENT_COLUMNS: [&str; 12] = [
    "t", "team", "length", "width", "hull_area", "centroid_x", "centroid_y", "stretch", "line_height",
    "voronoi_share", "offside_x", "control",
];

impl Report {
    /// A row for each player, then for each team. A tab for `delimiter` suits the clipboard.
    pub fn to_csv(&self, delimiter: u8) -> String {
        let row = |lead: [String; 6], totals: &Totals, possession| {
            let metres =
                std::iter::once(totals.distance).chain(totals.zones).map(|metres| metres.to_string());
            let play =
                [totals.passes, totals.passes_completed, totals.shots, totals.shots_on_target, totals.goals];
            let running = [totals.sprints.to_string(), totals.top_speed.to_string()];
            let cells =
                lead.into_iter().chain(metres).chain(running).chain(play.map(|count| count.to_string()));
            cells.chain([optional(possession)]).collect()
        };
        let players = self.players.iter().map(|player| {
            let lead = [
                "player".to_owned(),
                name(&self.teams[player.side.index()].name),
                spreadsheet_text(&player.id),
                optional((player.number > 0).then_some(player.number.into())),
                name(&player.name),
                player.minutes.to_string(),
            ];
            row(lead, &player.totals, None)
        });
        let teams = self.teams.iter().map(|team| {
            let blank = String::new;
            let lead = [
                "team".to_owned(),
                name(&team.name),
                spreadsheet_text(&team.id),
                blank(),
                name(&team.name),
                blank(),
            ];
            row(lead, &team.totals, team.possession)
        });
        write(&PASSAGE_COLUMNS, players.chain(teams), delimiter)
    }
}

impl MomentReport {
    /// A row for each team.
    pub fn to_csv(&self) -> String {
        let controls = [self.control, self.control.map(|home| super::rounded(1.0 - home, 4))];
        let rows = self.teams.iter().zip(controls).map(|(team, control)| {
            let [x, y] = [0, 1].map(|axis| team.centroid.map(|centroid| centroid[axis]));
            let shape = [team.length, team.width, team.hull_area, x, y, team.stretch, team.line_height];
            let figures =
                shape.into_iter().chain([team.voronoi_share, team.offside_x, control]).map(optional);
            [self.t.to_string(), name(&team.name)].into_iter().chain(figures).collect()
        });
        write(&MOMENT_COLUMNS, rows, b',')
    }
}

fn write(columns: &[&str], rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut bytes = Vec::new();
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(&mut bytes);
    for row in std::iter::once(columns.iter().map(ToString::to_string).collect()).chain(rows) {
        writer.write_record(row).expect("every row has the header's length, and a Vec takes every write");
    }
    drop(writer);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Adds columns whose cells need no quotes. No cell of `table` holds a line break.
pub(super) fn widened<const N: usize>(
    table: &str,
    delimiter: u8,
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let delimiter = char::from(delimiter).to_string();
    let rows = std::iter::once(titles.map(str::to_owned)).chain(rows);
    table
        .lines()
        .zip(rows)
        .map(|(line, more)| format!("{line}{delimiter}{}\n", more.join(&delimiter)))
        .collect()
}

pub(super) fn optional(figure: Option<f64>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

/// Text that no spreadsheet will run as a formula. Where lists are split at `;`, one can start mid-cell too.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// A name is also kept from being read as a number or a date.
fn name(text: &str) -> String {
    let text = spreadsheet_text(text);
    let is_numeric = text.trim_start().starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| !c.is_alphabetic() || c.eq_ignore_ascii_case(&'e'));
    if is_numeric { format!("'{text}") } else { text }
}
