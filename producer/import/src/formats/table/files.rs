//! Puts the tables of one match together: one for all, or one for each team, half or player.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::clock::{self, Clock};
use super::columns::Columns;
use super::header;
use super::labels::{period_in_name, team_in_name};
use super::questions::Questions;
use super::rows::{self, Rows, Shared};
use super::tracks::{Point, Stamp, Track, Tracks};
use crate::delivery::several_matches;
use crate::error::Result;
use crate::input::Input;
use crate::input::table::Table;
use crate::recording::{Recording, millis};
use crate::{Column, Ids, Setting, value};

/// More people than this in a file are not one team's squad.
const MAX_SQUAD: usize = 18;
const MAX_APART_MS: i64 = 4 * 3_600_000;

/// One file, and how it is laid out.
pub struct Layout<'a> {
    pub input: &'a Input,
    pub table: Table<'a>,
    pub columns: Columns,
    pub clock: Clock,
}

pub struct Contents<'a> {
    /// The first file stands for all.
    pub layout: Layout<'a>,
    pub tracks: Tracks,
    pub first_fix: Option<[f64; 2]>,
}

pub fn read<'a>(
    inputs: &[&'a Input],
    questions: &mut Questions,
    recording: &mut Recording,
) -> Result<Contents<'a>> {
    let (mut shared, mut files) = (Shared::default(), Vec::new());
    for &input in inputs {
        let (mut table, mut columns) =
            header::open(input, &recording.options.columns, inputs.len() > 1, questions)?;
        clock::choose_column(&table, &mut columns, &recording.options);
        let mut rows = rows::read(&mut table, &columns, &input.source.stem(), &mut shared, recording)?;
        for (_, run) in rows.series.iter_mut().flat_map(|series| &mut series.periods) {
            if !run.is_sorted_by_key(|sample| sample.time) {
                run.sort_by(|a, b| a.time.total_cmp(&b.time));
            }
        }
        let clock = Clock::of(&table, &columns, &rows, &recording.options);
        files.push((Layout { input, table, columns, clock }, rows));
    }
    if let Some((odd, _)) =
        files.iter().find(|(layout, _)| layout.columns.is_gps() != files[0].0.columns.is_gps())
    {
        return Err(odd
            .input
            .unusable("only some of the tables are in latitude and longitude; name the files of one kind"));
    }
    if files.len() > 1 {
        label_by_names(&mut files);
    }
    let first_period = recording.options.first_period.unwrap_or_else(|| clock::first_period(&shared));
    report(&files[0].0, &shared, first_period, questions, recording);

    keep_time_of_day(&mut files);
    let (mut tracks, mut layouts) = (Tracks::default(), Vec::new());
    for (layout, rows) in files {
        let own = stamped(rows, layout.clock, first_period);
        let has_track_ids =
            recording.options.ids.map_or(layout.columns.has_track_ids, |ids| ids == Ids::Tracks);
        match overlap(&tracks, &own, has_track_ids) {
            Overlap::None => merge(&mut tracks, own),
            Overlap::Copy => {
                recording.warnings.advise("skipped copies of a table", None, || layout.input.name.clone())
            }
            Overlap::Clash => return Err(several_matches(inputs.iter().copied())),
        }
        layouts.push(layout);
    }
    tracks.sort_statuses();
    tracks.words = shared.words;
    Ok(Contents { layout: layouts.swap_remove(0), tracks, first_fix: shared.first_fix })
}

/// Takes from each file's name the team and the period that its columns do not give.
fn label_by_names(files: &mut [(Layout<'_>, Rows)]) {
    let period_of = |(layout, rows): &(Layout<'_>, Rows)| {
        let folder =
            layout.input.source.path().parent().and_then(|folder| folder.file_name()).unwrap_or_default();
        period_in_name(&layout.input.name, rows.series.len() > 1)
            .or_else(|| period_in_name(&folder.to_string_lossy(), false))
    };
    let periods: Vec<_> = files.iter().map(period_of).collect();
    let is_squad = |(_, rows): &&(Layout<'_>, Rows)| (2..=MAX_SQUAD).contains(&rows.series.len());
    let is_file_a_team =
        files.iter().filter(is_squad).count() == 2 && periods.iter().all(|own| *own == periods[0]);
    for ((layout, rows), period) in files.iter_mut().zip(periods) {
        let stem = layout.input.source.stem();
        let team = team_in_name(&stem).or((is_file_a_team && rows.series.len() > 1).then_some(&stem));
        if let Some(team) = team.filter(|_| rows.series.iter().all(|series| series.label.team.is_empty())) {
            rows.series.iter_mut().for_each(|series| series.label.team = team.to_owned());
        }
        if let Some(period) = period.filter(|_| layout.columns[Column::Period].is_none()) {
            rows.series.iter_mut().flat_map(|series| &mut series.periods).for_each(|(own, _)| *own = period);
            rows.statuses.iter_mut().for_each(|(own, ..)| *own = period);
        }
    }
}

/// Some makes of vest give the date and some do not, so a squad with both goes by the time of day.
fn keep_time_of_day(files: &mut [(Layout<'_>, Rows)]) {
    let day = |layout: &Layout<'_>| 86_400.0 / layout.clock.seconds(1.0);
    let is_undated = |(layout, rows): &(Layout<'_>, Rows)| {
        let mut runs = rows.series.iter().flat_map(|series| &series.periods);
        layout.columns.is_gps()
            && runs.any(|(_, run)| run.first().is_some_and(|first| first.time < day(layout)))
    };
    if files.iter().any(is_undated) {
        for (layout, rows) in files {
            for (_, run) in rows.series.iter_mut().flat_map(|series| &mut series.periods) {
                let midnight = run.first().map_or(0.0, |first| first.time - first.time % day(layout));
                run.iter_mut().for_each(|sample| sample.time -= midnight);
            }
        }
    }
}

fn report(
    layout: &Layout<'_>,
    shared: &Shared,
    first_period: u8,
    questions: &mut Questions,
    recording: &mut Recording,
) {
    let Layout { table, columns, clock, .. } = layout;
    questions.settle(columns.settings(table));
    let (zeros, mut outside) = (shared.rows_by_period[0], shared.rows_outside_periods);
    if first_period == 0 {
        questions.settle(vec![Setting::new("first-period", 0)]);
        if recording.options.first_period.is_none() {
            questions.warn(
                recording,
                "took period 0 for the first half",
                "if it is the warm-up, give --first-period 1",
            );
        }
    } else {
        outside += zeros;
    }
    questions.settle(clock.setting().into_iter().collect());

    let all = shared.rows_by_period.iter().sum::<u64>() + shared.rows_outside_periods;
    let hint = if zeros > 0 { "; if period 0 is the first half, give --first-period 0" } else { "" };
    for (count, kind, hint) in [
        (outside, "skipped rows outside the periods of play", hint),
        (shared.rows_of_nobody, "skipped detections that have no id", ""),
        (shared.rows_without_fix, "skipped rows with no fix", ""),
    ] {
        match count {
            0 => {}
            _ if count * 10 < all => questions.note(recording, kind, format!("{count} of {all}{hint}")),
            _ => questions.warn(recording, kind, format!("{count} of {all}{hint}")),
        }
    }
    let used = table.used.as_deref().unwrap_or_default();
    let titles =
        table.titles.iter().enumerate().filter(|(column, title)| !title.is_empty() && !used.contains(column));
    let unused: Vec<_> = titles.map(|(_, title)| title.clone()).collect();
    if !unused.is_empty() {
        questions.note(
            recording,
            &format!("did not use {} of the columns", unused.len()),
            value::listed(&unused),
        );
    }
}

fn stamped(rows: Rows, clock: Clock, first_period: u8) -> Tracks {
    let stamp = |period: u8, time| Stamp::new(period + 1 - first_period, millis(clock.seconds(time)));
    let people = rows.series.into_iter().map(|mut series| {
        series.periods.retain(|(period, _)| *period >= first_period);
        series.periods.sort_by_key(|(period, _)| *period);
        let mut points = Vec::with_capacity(series.periods.iter().map(|(_, run)| run.len()).sum());
        for (period, run) in series.periods {
            points.extend(
                run.iter().map(|sample| Point { stamp: stamp(period, sample.time), pos: sample.pos }),
            );
        }
        Track { label: series.label, side: None, points }
    });
    let statuses = rows.statuses.into_iter().filter(|(period, ..)| *period >= first_period);
    Tracks {
        people: people.collect(),
        statuses: statuses.map(|(period, time, status)| (stamp(period, time), status)).collect(),
        words: Vec::new(),
    }
}

enum Overlap {
    None,
    /// The same table again, perhaps in another container.
    Copy,
    /// The same people elsewhere at the same times; or one period hours apart, or with two other teams.
    Clash,
}

fn overlap(known: &Tracks, new: &Tracks, has_track_ids: bool) -> Overlap {
    let middle = |tracks: &Tracks| {
        let points = &tracks.people.iter().max_by_key(|track| track.points.len())?.points;
        Some(points.get(points.len() / 2)?.stamp)
    };
    let places = places(known);
    let has_both_teams = |tracks: &Tracks| (MAX_SQUAD + 1..=2 * MAX_SQUAD).contains(&tracks.people.len());
    let has_other_teams = !has_track_ids
        && has_both_teams(known)
        && has_both_teams(new)
        && new.people.iter().all(|track| !track.is_player() || !places.contains_key(&key(track)));
    if middle(known).zip(middle(new)).is_some_and(|(a, b)| {
        a.period() == b.period() && (has_other_teams || a.since(b).abs() > MAX_APART_MS)
    }) {
        return Overlap::Clash;
    }
    let is_same = |a: Vec2, b: Vec2| a.distance(b) <= 1e-3 * a.length();
    let (mut same, mut different, mut fresh) = (0, 0, 0);
    for track in &new.people {
        let earlier = places.get(&key(track)).map(|&place| &known.people[place]);
        // Points inside the track, since consecutive files may share the frame at which they meet.
        for point in [1, 2, 3].iter().filter_map(|quarter| track.points.get(track.points.len() * quarter / 4))
        {
            match earlier.and_then(|earlier| earlier.at(point.stamp)) {
                Some(pos) if is_same(pos, point.pos) => same += 1,
                Some(_) => different += 1,
                None => fresh += 1,
            }
        }
        // A long match may meet a short one only outside those.
        let sampled = earlier
            .iter()
            .flat_map(|earlier| earlier.points.iter().step_by(earlier.points.len() / 16 + 1).skip(1));
        different +=
            sampled.filter(|point| track.at(point.stamp).is_some_and(|pos| !is_same(pos, point.pos))).count();
    }
    match (same, different, fresh) {
        (1.., 0, 0) => Overlap::Copy,
        (_, 1.., _) => Overlap::Clash,
        _ => Overlap::None,
    }
}

fn merge(known: &mut Tracks, new: Tracks) {
    let places = places(known);
    for track in new.people {
        match places.get(&key(&track)) {
            Some(&place) => known.people[place].absorb(track.points),
            None => known.people.push(track),
        }
    }
    known.statuses.extend(new.statuses);
}

fn key(track: &Track) -> (String, String, bool) {
    (track.label.team.to_lowercase(), track.label.id.clone(), track.is_player())
}

fn places(tracks: &Tracks) -> FxHashMap<(String, String, bool), usize> {
    tracks.people.iter().enumerate().map(|(place, track)| (key(track), place)).collect()
}
