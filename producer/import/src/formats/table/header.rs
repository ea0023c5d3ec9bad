//! Finds a table of positions in a file, and says what one lacks.

use super::columns::{self, Columns, Given, titled};
use super::questions::Questions;
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::{Choice, Column, value};

const MAX_CHOICES: usize = 8;

pub fn is_complete(input: &Input, given: &Given) -> bool {
    complete(input, given).is_some()
}

fn complete<'a>(input: &'a Input, given: &Given) -> Option<Table<'a>> {
    Table::find(input, |table| Columns::of(table, given).lack().is_none() && table.is_regular())
}

/// A table of positions, or else one that could be with other titles.
pub fn find_table<'a>(input: &'a Input, given: &Given) -> Option<Table<'a>> {
    let has_positions = |table: &Table<'_>| {
        let columns = Columns::of(table, given);
        let has_one = columns[Column::X].or(columns[Column::Y]).is_some() && table.names.len() > 3;
        (has_one || !matches!(columns.lack(), Some(Column::X | Column::Y))) && table.is_regular()
    };
    let has_measurements = |table: &Table<'_>| {
        let is_header =
            table.titles.len() > 3 && table.titles.iter().all(|title| value::number(title).is_none());
        let is_measured = |cell: &&String| value::number(cell).is_some_and(|number| number.fract() != 0.0);
        let is_like_position = |row: &Vec<String>| {
            row.len() == table.titles.len() && row.iter().filter(is_measured).count() >= 2
        };
        is_header && table.head_rows().take(100).filter(is_like_position).count() >= 20
    };
    complete(input, given)
        .or_else(|| Table::find(input, has_positions))
        .or_else(|| Table::find(input, has_measurements))
}

/// `may_be_one_player` lets the file's name stand in for a player column.
pub fn open<'a>(
    input: &'a Input,
    given: &Given,
    may_be_one_player: bool,
    questions: &Questions,
) -> Result<(Table<'a>, Columns)> {
    let table = find_table(input, given).or_else(|| Table::find(input, |table| table.titles.len() > 2));
    let table =
        table.ok_or_else(|| input.unusable("it has no row of titles, such as time, team, player, x, y"))?;
    let columns = Columns::of(&table, given);
    let absent = given.iter().find(|(_, title)| !title.is_empty() && titled(&table, title).is_none());
    let is_one_player = may_be_one_player || given.iter().any(|(role, _)| *role == Column::Player);
    let (role, lack) = match (absent, columns.lack()) {
        (Some((role, title)), _) => (*role, format!("a column called {}", value::quoted(title))),
        (_, None) => return Ok((table, columns)),
        (_, Some(Column::Player)) if is_one_player => return Ok((table, columns)),
        (_, Some(Column::Player)) => (Column::Player, "a column called player, player_id or number".into()),
        (_, Some(Column::Time)) => {
            (Column::Time, "a column called time (in seconds), time_ms or frame".into())
        }
        (_, Some(role)) => (role, "both an x and a y column".into()),
    };
    let mut choices = choices(&table, &columns, role);
    if role == Column::Player {
        let settings = vec![columns::setting(role, "")];
        choices.push(Choice { label: "it is all one player".into(), settings, preview: None });
    }
    let doubt =
        format!("to be read as tracking it needs {lack}; name it with --column {}=TITLE", role.name());
    Err(questions.with(columns.settings(&table)).ask(doubt, choices))
}

/// A choice of each unused column whose first values would suit `role`.
pub fn choices(table: &Table<'_>, columns: &Columns, role: Column) -> Vec<Choice> {
    let (used, rows): (_, Vec<_>) = (columns.used(), table.head_rows().take(50).collect());
    let is_numeric = [Column::X, Column::Y, Column::Time].contains(&role);
    let choice = |(column, title): (usize, &String)| {
        let mut cells = rows.iter().filter_map(|row| row.get(column));
        let example =
            cells.find(|cell| !cell.is_empty() && (!is_numeric || value::any_time(cell).is_some()))?;
        let label = format!("{title}, such as {}", value::quoted(example));
        Some(Choice { label, settings: vec![columns::setting(role, title)], preview: None })
    };
    let unused =
        table.titles.iter().enumerate().filter(|(column, title)| !title.is_empty() && !used.contains(column));
    unused.filter_map(choice).take(MAX_CHOICES).collect()
}
