//! A plain table of positions: long (a row for each object and time) or wide (a row for each time).

mod clock;
mod columns;
mod extent;
mod teams;

use glam::Vec2;
use rustc_hash::FxHashMap;
use touchline_model::Side;

use crate::delivery::{Delivery, Role};
use crate::error::{Damage, Result};
use crate::input::Input;
use crate::input::table::{Row, Table};
use crate::recording::{Frame, Recording, Who};
use crate::value;
use clock::Clock;
use columns::{Long, Shape, Wide};
use extent::Extent;
use teams::{Subject, Teams};

/// More labels than this are worked out afresh each time.
const MAX_KNOWN_LABELS: usize = 4096;

pub fn find_table(input: &Input) -> Option<Table<'_>> {
    Table::find(input, |table| Clock::is_in(table) && Shape::of(table).is_some() && table.is_regular())
}

/// What a table that has x and y columns lacks to be one of positions.
pub fn lack(input: &Input) -> Option<&'static str> {
    if Table::find(input, |table| Shape::of(table).is_some() && table.is_regular()).is_some() {
        Some("a column called time (in seconds), time_ms or frame")
    } else {
        let has_one = |table: &Table<'_>| {
            table.column(&["x", "y"]).is_some() && table.names.len() > 3 && table.is_regular()
        };
        let table = Table::find(input, has_one)?;
        Some(if table.has(&["x", "y"]) {
            "a column called player, player_id or number"
        } else {
            "both an x and a y column"
        })
    }
}

pub fn read(delivery: &Delivery, recording: &mut Recording) -> Result<()> {
    let input = delivery.need(Role::Tracking)?;
    let Some((shape, table)) = find_table(input).and_then(|table| Some((Shape::of(&table)?, table))) else {
        let why = "it has no header with time or frame, and either team, player, x and y or pairs such as home_7_x and home_7_y";
        return Err(input.unusable(why));
    };
    let clock = Clock::of(&table, input, recording)?;
    let live = table.column(&["ball_state", "ball_status", "live", "in_play"]);
    let possession =
        table.column(&["ball_owning_team_id", "possession", "team_possession", "ball_possession"]);
    let mut reader = Reader {
        teams: Teams::new(&recording.options.home),
        extent: Extent::default(),
        known: FxHashMap::default(),
        label: String::new(),
    };
    let mut subjects = match &shape {
        Shape::Long(_) => Vec::new(),
        Shape::Wide(wide) => reader.teams.of_columns(wide, recording),
    };
    table.each_row(shape.width(), recording, |recording, row| {
        let Some(mut frame) = clock.frame(row)? else { return Ok(()) };
        match &shape {
            Shape::Long(long) => reader.read_long(long, row, &mut frame, recording)?,
            Shape::Wide(wide) => reader.read_wide(wide, &mut subjects, row, &mut frame, recording)?,
        }
        (frame.live, frame.possession) =
            (recording.is_live(row.text(live)), reader.teams.in_possession(row.text(possession)));
        recording.frames.push(&frame);
        Ok(())
    })?;
    reader.teams.finish(input, recording)?;
    clock.finish(recording);
    recording.set_pitch(None);
    recording.axes = reader.extent.axes(shape.stated_unit(&table), input, recording)?;
    Ok(())
}

struct Reader {
    teams: Teams,
    extent: Extent,
    /// A long table's subjects, by their team and player cells.
    known: FxHashMap<String, Subject>,
    label: String,
}

impl Reader {
    fn read_long(
        &mut self,
        long: &Long,
        row: &Row<'_>,
        frame: &mut Frame,
        recording: &mut Recording,
    ) -> Result<(), Damage> {
        let pos = row.point(long.x, long.y)?;
        self.label.clear();
        self.label.extend([row.text(long.team), "\n", row.text(long.player), "\n", row.text(long.kind)]);
        let subject = match self.known.get(&self.label) {
            Some(&subject) => subject,
            None => {
                let subject = self.teams.of_row(long, row, recording)?;
                if self.known.len() < MAX_KNOWN_LABELS {
                    self.known.insert(self.label.clone(), subject);
                }
                subject
            }
        };
        match (subject, pos) {
            (Subject::Ball, _) => frame.place_ball(pos, row.number(long.z)?),
            (Subject::Person(who), Some(pos)) => self.place(who, pos, frame),
            _ => {}
        }
        if let Some([x, y]) = long.ball {
            frame.place_ball(row.point(x, y)?, row.number(long.ball_z)?);
        }
        Ok(())
    }

    fn read_wide(
        &mut self,
        wide: &[Wide],
        subjects: &mut [Subject],
        row: &Row<'_>,
        frame: &mut Frame,
        recording: &mut Recording,
    ) -> Result<(), Damage> {
        let positions =
            wide.iter().map(|columns| row.point(columns.x, columns.y)).collect::<Result<Vec<_>, _>>()?;
        self.teams.place_newcomers(wide, subjects, &positions, recording);
        for ((columns, subject), pos) in wide.iter().zip(subjects).zip(positions) {
            match (*subject, pos) {
                (Subject::Ball, _) => frame.place_ball(pos, row.number(columns.z)?),
                (Subject::Person(who), Some(pos)) => self.place(who, pos, frame),
                _ => {}
            }
        }
        Ok(())
    }

    fn place(&mut self, who: Who, pos: Vec2, frame: &mut Frame) {
        self.extent.add(pos);
        frame.place(who, pos);
    }
}

/// The side that a label such as `home_7`, `Away 11` or `H7` starts with.
fn side_in(label: &str) -> Option<Side> {
    let (word, rest) = label.split_at(label.find(|c: char| !c.is_alphabetic()).unwrap_or(label.len()));
    // One letter and then a jumble is a provider's id, such as `a3k9x`.
    let is_id = word.len() == 1 && rest.starts_with(char::is_numeric) && rest.contains(char::is_alphabetic);
    value::side(word).filter(|_| !is_id)
}
