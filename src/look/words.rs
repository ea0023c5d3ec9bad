//! One moment for a terminal: a few sentences and a map.

use glam::Vec2;
use touchline_model::{PersonIx, Role, Sample, Side, TimeSpec, Timeline, printable};

const COLUMNS: usize = 79;
const ROWS: usize = 25;

pub fn sentences(timeline: &Timeline, sample: &Sample) -> String {
    let init = timeline.init();
    let name = |ix: PersonIx| {
        let person = timeline.person(ix);
        let team = person.side.map_or("no team", |side| &init.team(side).name);
        format!("{} ({team}, {})", person.player.name, person.player.number)
    };
    let [home, away] = timeline.score_at(sample.t);
    let clock = timeline.clock_at(sample.t);
    let period = clock.period.map(|period| format!(" in period {period}")).unwrap_or_default();
    let time = TimeSpec::Stream(sample.t as i64);
    let mut lines = vec![format!(
        "{} {home}-{away} {}, {clock}{period} ({time}).",
        init.teams[0].name, init.teams[1].name
    )];

    let (ball, frame) = (sample.ball, timeline.frame_shown_at(sample.t));
    lines.push(if ball.tracked {
        let dead = if frame.is_some_and(|frame| !timeline.is_live(frame)) { ", out of play" } else { "" };
        let (pos, speed) = (ball.pos, ball.vel.length());
        format!(
            "The ball is at ({:.1}, {:.1}), {:.1} m up, moving at {speed:.1} m/s{dead}.",
            pos.x, pos.y, pos.z
        )
    } else {
        "The ball is not tracked.".to_owned()
    });
    let players = sample.people.iter().filter(|person| timeline.person(person.ix).role != Role::Official);
    let nearest = players
        .map(|person| (person.ix, person.pos.distance(ball.pos.truncate())))
        .min_by(|a, b| a.1.total_cmp(&b.1));
    match (frame.and_then(|frame| timeline.carrier(frame)), nearest) {
        (Some(carrier), _) => lines.push(format!("{} has it.", name(carrier))),
        (None, Some((ix, metres))) if ball.tracked => {
            lines.push(format!("{} is nearest, {metres:.1} m away.", name(ix)))
        }
        _ => {}
    }
    if let Some(event) = timeline.events_between(f64::MIN, sample.t).last() {
        let kind =
            event.kind.type_name().trim_start_matches("event.").trim_start_matches("x_").replace('_', " ");
        let actor = event.kind.actor().and_then(|id| timeline.find(id)).map(|ix| format!(", {}", name(ix)));
        let ago = (sample.t - event.t as f64) / 1000.0;
        lines.push(format!("The last event was {ago:.1} s ago: {kind}{}.", actor.unwrap_or_default()));
    }
    let way = if timeline.attack_direction(Side::Home, sample.t) > 0.0 { "right" } else { "left" };
    lines.push(format!(
        "{} (H) attack to the {way}; A is {}, * the ball.",
        init.teams[0].name, init.teams[1].name
    ));
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

/// The field from above, with +x to the right and +y up.
pub fn map(timeline: &Timeline, sample: &Sample) -> String {
    let mut grid: Vec<Vec<char>> = (0..ROWS)
        .map(|row| (0..COLUMNS).map(|column| marking(row, column, timeline.pitch().is_football())).collect())
        .collect();
    let mut taken = [[false; COLUMNS]; ROWS];
    let mut put = |pos: Vec2, label: &str| {
        let share = (pos / timeline.field_size() * Vec2::new(1.0, -1.0) + 0.5).clamp(Vec2::ZERO, Vec2::ONE);
        let wanted = share * Vec2::new((COLUMNS - 1) as f32, (ROWS - 1) as f32);
        // A label that overwrote or touched another would read as a different number, so it moves aside.
        let places = (0..ROWS).flat_map(|row| (0..=COLUMNS - label.len()).map(move |column| (row, column)));
        let is_free = |&(row, column): &(usize, usize)| {
            !taken[row][column.saturating_sub(1)..COLUMNS.min(column + label.len() + 1)].contains(&true)
        };
        let offset =
            |(row, column): (usize, usize)| (column as f32 - wanted.x).hypot(2.0 * (row as f32 - wanted.y));
        if let Some((row, column)) = places.filter(is_free).min_by(|a, b| offset(*a).total_cmp(&offset(*b))) {
            grid[row].splice(column..column + label.len(), label.chars());
            taken[row][column..column + label.len()].fill(true);
        }
    };
    if sample.ball.tracked {
        put(sample.ball.pos.truncate(), "*");
    }
    for placed in &sample.people {
        let person = timeline.person(placed.ix);
        let label = match (person.side, person.role) {
            (Some(side), _) => format!("{}{}", ['H', 'A'][side.index()], person.player.number),
            (None, Role::Official) => "r".to_owned(),
            (None, _) => "?".to_owned(),
        };
        put(placed.pos, &label);
    }
    grid.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}

fn marking(row: usize, column: usize, has_halfway_line: bool) -> char {
    match (row == 0 || row == ROWS - 1, column == 0 || column == COLUMNS - 1) {
        (true, true) => '+',
        (true, false) => '-',
        (false, true) => '|',
        (false, false) if has_halfway_line && column == COLUMNS / 2 => ':',
        (false, false) => ' ',
    }
}
