//! The full-screen graphics: line-ups, statistics, and both together for a break in play.

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use touchline_model::{PlayerRecord, Role, Side};

use crate::canvas::{Canvas, TextStyle, area};
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, MUTED, PAPER, RED, SLATE, YELLOW, team_on_ink};
use crate::statistics::Statistics;
use crate::{Moment, logos, marks, names};

const HEADER: f32 = 108.0;
const PAD: f32 = 26.0;
const PLAYER_ROW: f32 = 27.0;
const STATISTIC_ROW: f32 = 41.0;
/// A rugby union side and its bench.
const MAX_PLAYER_ROWS: usize = 23;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Columns {
    Lineups,
    Statistics,
    Both,
}

pub fn paint(
    canvas: &Canvas,
    room: Rect,
    moment: &Moment,
    title: &str,
    columns: Columns,
    statistics: &Statistics,
) {
    let lineups = Side::BOTH.map(|side| lineup(moment, side));
    let lineup_height = lineups.iter().map(Vec::len).fold(1, usize::max) as f32 * PLAYER_ROW;
    let statistics_height = statistics.rows.len() as f32 * STATISTIC_ROW;
    let (width, body_height) = match columns {
        Columns::Lineups => (760.0, lineup_height),
        Columns::Statistics => (680.0, statistics_height),
        Columns::Both => (1040.0, lineup_height.max(statistics_height)),
    };
    let canvas = canvas.centred(room, vec2(width, HEADER + body_height + 40.0));
    let plate = Rect::from_min_size(Pos2::ZERO, canvas.size);
    canvas.fill(plate, 8.0, INK.gamma_multiply(0.975));
    paint_header(&canvas, plate.with_max_y(HEADER), moment, title);

    let body = area(PAD, HEADER + 20.0, width - 2.0 * PAD, body_height);
    let lineup_width = if columns == Columns::Both { 280.0 } else { (body.width() - PAD) / 2.0 };
    if columns != Columns::Statistics {
        for (side, x) in [(Side::Home, body.left()), (Side::Away, body.right() - lineup_width)] {
            let row =
                |index: usize| area(x, body.top() + index as f32 * PLAYER_ROW, lineup_width, PLAYER_ROW);
            let records = &lineups[side.index()];
            // Plates before text, here and below: each change between the two costs a draw call.
            (0..records.len())
                .step_by(2)
                .for_each(|index| canvas.fill(row(index), 3.0, SLATE.gamma_multiply(0.7)));
            for (index, record) in records.iter().enumerate() {
                paint_player(&canvas, row(index), moment, record);
            }
        }
    }
    if columns != Columns::Lineups {
        let inset = if columns == Columns::Both { lineup_width + 36.0 } else { 10.0 };
        paint_statistics(&canvas, body.shrink2(vec2(inset, 0.0)), moment, statistics);
    }
}

/// Those who have played so far, keeper first. Before anyone is seen, the whole squad.
fn lineup(moment: &Moment, side: Side) -> Vec<PlayerRecord> {
    let Moment { timeline, t, .. } = *moment;
    let first_frame = timeline.frame_span().map_or(t, |(first, _)| t.max(first as f64));
    let has_played = |record: &PlayerRecord| {
        let was_seen = timeline.seen_span(record.ix).is_some_and(|(first, _)| first as f64 <= first_frame);
        was_seen || record.came_on.is_some() || record.went_off.is_some()
    };
    let mut records = timeline.lineup_at(side, t);
    if records.iter().any(has_played) {
        records.retain(has_played);
    }
    records.sort_by_key(|record| (record.came_on, timeline.person(record.ix).role != Role::Keeper));
    records.truncate(MAX_PLAYER_ROWS);
    records
}

fn paint_header(canvas: &Canvas, header: Rect, moment: &Moment, title: &str) {
    let Moment { timeline, scene, t, .. } = *moment;
    let middle = pos2(header.center().x, 66.0);
    let score_box = Rect::from_center_size(middle, vec2(128.0, 50.0));
    for (side, outward, anchor) in
        [(Side::Home, -1.0, Align2::RIGHT_CENTER), (Side::Away, 1.0, Align2::LEFT_CENTER)]
    {
        let (left, right) = header.with_min_y(header.bottom() - 3.0).split_left_right_at_fraction(0.5);
        let (color, clear) = (team_on_ink(&scene.cast, side), Color32::TRANSPARENT);
        match side {
            Side::Home => canvas.gradient(left, color, clear),
            Side::Away => canvas.gradient(right, clear, color),
        }
        let at = |distance: f32| middle + vec2(outward * distance, 0.0);
        logos::paint_badge(canvas, moment, side, at(92.0), 32.0);
        let (name, room) = (names::team_name(canvas, timeline, side), header.width() / 2.0 - 120.0 - PAD);
        let is_long = canvas.measure(&name, TextStyle::new(25.0, Weight::Heavy, PAPER)).x > room;
        let style = TextStyle::new(if is_long { 19.0 } else { 25.0 }, Weight::Heavy, PAPER);
        canvas.text(at(120.0), anchor, &name, style.within(room));
    }
    canvas.fill(score_box, 5.0, PAPER);
    canvas.text(
        middle,
        Align2::CENTER_CENTER,
        &moment.score_text(),
        TextStyle::new(32.0, Weight::Heavy, INK),
    );
    let title = match timeline.shootout_at(t) {
        Some(shootout) => {
            let score = format!("{} – {}", shootout.score[0], shootout.score[1]);
            format!("{title}   ·   {}", canvas.phrase("on_penalties", "score", score))
        }
        None => title.to_owned(),
    };
    canvas.text(
        pos2(middle.x, 23.0),
        Align2::CENTER_CENTER,
        &title.to_uppercase(),
        TextStyle::label(13.0, ACCENT),
    );
}

fn paint_player(canvas: &Canvas, row: Rect, moment: &Moment, record: &PlayerRecord) {
    let person = moment.timeline.person(record.ix);
    let mut x = row.right() - 12.0;
    let mut slot = |width: f32| {
        x -= width;
        pos2(x + width, row.center().y)
    };
    for (time, coming_on) in [(record.went_off, false), (record.came_on, true)] {
        let Some(time) = time else { continue };
        let (minute, style) =
            (moment.timeline.clock_at(time as f64).minute_label(), TextStyle::new(12.0, Weight::Text, MUTED));
        let at = slot(canvas.measure(&minute, style).x + 6.0) + vec2(4.0, 0.0);
        canvas.text(at, Align2::RIGHT_CENTER, &minute, style);
        marks::change_arrow(canvas, slot(16.0), 4.5, coming_on);
    }
    if record.sent_off || record.yellow_cards > 0 {
        marks::card(canvas, slot(17.0), 14.0, if record.sent_off { RED } else { YELLOW });
    }
    for _ in 0..record.goals.min(5) {
        marks::ball(canvas, slot(16.0), 6.5);
    }
    if person.player.number > 0 {
        let at = row.left_center() + vec2(29.0, 0.0);
        canvas.text(
            at,
            Align2::RIGHT_CENTER,
            &person.player.number.to_string(),
            TextStyle::new(14.0, Weight::Heavy, MUTED),
        );
    }
    let color = if record.sent_off || record.went_off.is_some() { MUTED } else { PAPER };
    let style = TextStyle::new(15.0, Weight::Strong, color).within(x - row.left() - 38.0);
    canvas.text(
        row.left_center() + vec2(40.0, 0.0),
        Align2::LEFT_CENTER,
        &names::full_name(canvas, person),
        style,
    );
}

fn paint_statistics(canvas: &Canvas, body: Rect, moment: &Moment, statistics: &Statistics) {
    let step = (body.height() - STATISTIC_ROW) / (statistics.rows.len().max(2) - 1) as f32;
    let rows = || {
        statistics.rows.iter().enumerate().map(|(index, row)| (body.top() + index as f32 * step + 12.0, row))
    };
    for (y, row) in rows() {
        let total = if row.is_percent { 100 } else { row.values.iter().sum::<u32>().max(1) };
        for (side, outward) in [(Side::Home, -1.0), (Side::Away, 1.0)] {
            let x = |share: f32| body.center().x + outward * (2.0 + share * (body.width() / 2.0 - 2.0));
            let bar = |share: f32| Rect::from_two_pos(pos2(x(0.0), y + 14.0), pos2(x(share), y + 19.0));
            canvas.fill(bar(1.0), 2.0, SLATE);
            let share = row.values[side.index()] as f32 / total as f32;
            if share > 0.0 {
                canvas.fill(bar(share), 2.0, team_on_ink(&moment.scene.cast, side));
            }
        }
    }
    for (y, row) in rows() {
        let value = TextStyle::new(18.0, Weight::Heavy, PAPER);
        canvas.text(pos2(body.left(), y), Align2::LEFT_CENTER, &row.text(0), value);
        canvas.text(
            pos2(body.center().x, y),
            Align2::CENTER_CENTER,
            &canvas.word(row.name).to_uppercase(),
            TextStyle::label(12.0, MUTED),
        );
        canvas.text(pos2(body.right(), y), Align2::RIGHT_CENTER, &row.text(1), value);
    }
}
