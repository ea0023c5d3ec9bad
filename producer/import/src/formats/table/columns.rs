//! Which of a table's columns is what.

use super::titles::{self, AxisTitle, LAST_RESORT_IDS, TRACK_IDS};
use crate::input::table::{Table, plain_name};
use crate::{Column, Setting, Unit, value};

/// The user's titles for roles, as in [`Options::columns`](crate::Options::columns).
pub type Given = [(Column, String)];

pub struct Columns {
    by_role: [Option<usize>; Column::ALL.len()],
    /// In a wide table, each person's columns. Empty in a long one.
    pub people: Vec<Pair>,
    /// What to add to each role's column for each further player on a row, as Kinexon's cloud export has them.
    pub repeats: Vec<usize>,
    /// The unit in a title such as `x (cm)`.
    pub unit: Option<Unit>,
    pub has_track_ids: bool,
    /// It has track ids, pixels or a detector's classes.
    pub is_from_video: bool,
}

pub struct Pair {
    pub label: String,
    pub x: usize,
    pub y: usize,
}

impl std::ops::Index<Column> for Columns {
    type Output = Option<usize>;

    fn index(&self, role: Column) -> &Option<usize> {
        &self.by_role[role as usize]
    }
}

impl Columns {
    pub fn of(table: &Table<'_>, given: &Given) -> Self {
        let axes: Vec<_> = table.titles.iter().map(|title| AxisTitle::parse(title)).collect();
        let mut columns = Self {
            by_role: std::array::from_fn(|role| table.column(titles::usual(Column::ALL[role]))),
            people: Vec::new(),
            repeats: vec![0],
            unit: None,
            has_track_ids: false,
            is_from_video: false,
        };
        columns.set(
            Column::Player,
            columns[Column::Player].or(columns[Column::Number]).or(table.column(LAST_RESORT_IDS)),
        );
        columns.find_coordinates(&axes);
        let is_given = |role| given.iter().any(|(own, title)| *own == role && !title.is_empty());
        for (role, title) in given {
            let column = titled(table, title);
            columns.by_role.iter_mut().zip(Column::ALL).for_each(|(own, role)| {
                // A column that the user gives one role loses another, but a shirt or a name may also be the id.
                own.take_if(|own| {
                    Some(*own) == column && !is_given(*role) && ![Column::Number, Column::Name].contains(role)
                });
            });
            columns.set(*role, column);
        }
        if is_given(Column::Time) != is_given(Column::Frame) {
            columns.set(if is_given(Column::Time) { Column::Frame } else { Column::Time }, None);
        }

        // A vest's own x and y are from wherever it was switched on.
        let prefers_metres = is_given(Column::X) || (columns.has_xy() && columns[Column::Player].is_some());
        if columns.is_gps() && (is_given(Column::Latitude) || !prefers_metres) {
            columns.clear(&[Column::X, Column::Y, Column::Z, Column::BallX, Column::BallY]);
        } else {
            columns.clear(&[Column::Latitude, Column::Longitude]);
        }
        let is_long = columns.has_xy() && (columns[Column::Player].is_some() || is_given(Column::X));
        if !is_long && !columns.is_gps() {
            columns.find_people(&axes);
        }

        let x = columns[Column::X].or(columns.people.first().map(|pair| pair.x));
        columns.unit = x.and_then(|x| axes[x].as_ref()?.unit);
        columns.has_track_ids =
            columns[Column::Player].is_some_and(|id| TRACK_IDS.contains(&&*table.names[id]));
        columns.is_from_video = columns.has_track_ids
            || axes.iter().flatten().any(|title| title.is_in_pixels)
            || columns[Column::Class].is_some_and(|class| table.names[class].starts_with("cl"));
        if let Some(x) = columns[Column::X].filter(|_| columns[Column::Player].is_some()) {
            let others = (x + 1..table.names.len()).filter(|&other| table.names[other] == table.names[x]);
            let repeats = others.map(|other| other - x);
            let is_whole = |offset: &usize| {
                columns[Column::Player]
                    .is_some_and(|id| table.names.get(id + offset) == Some(&table.names[id]))
            };
            let repeats: Vec<_> = repeats.filter(is_whole).collect();
            columns.repeats.extend(repeats);
        }
        columns
    }

    pub fn set(&mut self, role: Column, column: Option<usize>) {
        self.by_role[role as usize] = column;
    }

    fn clear(&mut self, roles: &[Column]) {
        roles.iter().for_each(|&role| self.set(role, None));
    }

    fn find_coordinates(&mut self, axes: &[Option<AxisTitle>]) {
        let best = |axis| {
            let ranked = axes.iter().enumerate().filter_map(|(column, title)| {
                Some((title.as_ref().filter(|title| title.axis == axis)?.rank()?, column))
            });
            ranked.rev().max_by_key(|&(rank, _)| rank).map(|(_, column)| column)
        };
        for (axis, own, ball) in [
            ('x', Column::X, Column::BallX),
            ('y', Column::Y, Column::BallY),
            ('z', Column::Z, Column::BallZ),
        ] {
            self.set(own, best(axis));
            self.set(ball, labelled(axes, "ball", axis));
        }
    }

    fn find_people(&mut self, axes: &[Option<AxisTitle>]) {
        let is_person = |title: &&AxisTitle| {
            title.axis == 'x' && !title.is_in_pixels && !value::is_any(&title.label, &["", "ball"])
        };
        let pair = |AxisTitle { label, .. }: &AxisTitle| {
            Some(Pair {
                label: label.clone(),
                x: labelled(axes, label, 'x')?,
                y: labelled(axes, label, 'y')?,
            })
        };
        let mut people: Vec<_> = axes.iter().flatten().filter(is_person).filter_map(pair).collect();
        people.retain(|pair| Some(pair.x) != self[Column::BallX]);
        // A table of events has pairs too: start and end.
        if people.len() > 2 || (!people.is_empty() && self[Column::BallX].is_some()) {
            self.people = people;
            let roles =
                [Column::X, Column::Y, Column::Z, Column::Team, Column::Player, Column::Name, Column::Number];
            self.clear(&roles);
            self.clear(&[Column::Position, Column::Class]);
        }
    }

    fn has_xy(&self) -> bool {
        self[Column::X].is_some() && self[Column::Y].is_some()
    }

    pub fn is_gps(&self) -> bool {
        self[Column::Latitude].is_some() && self[Column::Longitude].is_some()
    }

    pub fn is_wide(&self) -> bool {
        !self.people.is_empty()
    }

    /// The first role that a table of positions needs and this one lacks.
    pub fn lack(&self) -> Option<Column> {
        let is_long = !self.is_wide() && !self.is_gps();
        let needs = [
            (Column::X, is_long),
            (Column::Y, is_long),
            (Column::Time, self[Column::Frame].is_none()),
            (Column::Player, is_long),
        ];
        needs.into_iter().find(|&(role, is_needed)| is_needed && self[role].is_none()).map(|(role, _)| role)
    }

    pub fn used(&self) -> Vec<usize> {
        let roles =
            self.repeats.iter().flat_map(|offset| self.by_role.iter().flatten().map(move |own| own + offset));
        roles.chain(self.people.iter().flat_map(|pair| [pair.x, pair.y])).collect()
    }

    /// The fewest cells in a row that is whole.
    pub fn width(&self) -> usize {
        let roles = [Column::X, Column::Y, Column::Latitude, Column::Longitude, Column::Player];
        let ball = [Column::BallX, Column::BallY].into_iter().filter(|_| self.is_wide());
        let needed = roles.into_iter().chain(ball).filter_map(|role| self[role]);
        needed.chain(self.people.iter().map(|pair| pair.x.max(pair.y))).max().map_or(0, |last| last + 1)
    }

    pub fn settings(&self, table: &Table<'_>) -> Vec<Setting> {
        Column::ALL.iter().filter_map(|&role| Some(setting(role, &table.titles[self[role]?]))).collect()
    }
}

pub fn setting(role: Column, title: &str) -> Setting {
    Setting::new("column", format!("{}={title}", role.name()))
}

/// The column with this title, as written or else in any letter case and punctuation.
pub fn titled(table: &Table<'_>, title: &str) -> Option<usize> {
    let exact = table.titles.iter().position(|own| own == title);
    exact.or_else(|| table.column(&[&plain_name(title)])).filter(|_| !title.is_empty())
}

fn labelled(axes: &[Option<AxisTitle>], label: &str, axis: char) -> Option<usize> {
    let is_it = |title: &AxisTitle| title.axis == axis && title.label.eq_ignore_ascii_case(label);
    axes.iter().position(|title| title.as_ref().is_some_and(is_it))
}
