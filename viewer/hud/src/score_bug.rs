//! The clock and the score, top left, with sendings-off and the shoot-out tally beneath.

use egui::{Align2, Pos2, Rect, pos2, vec2};
use touchline_model::{Shootout, Side};

use crate::canvas::{Canvas, TextStyle, area, presence};
use crate::fonts::Weight;
use crate::palette::{ACCENT, GREEN, INK, MUTED, PAPER, RED, SLATE, YELLOW, team_on_ink};
use crate::{Moment, logos, marks, names};

pub const HEIGHT: f32 = 34.0;
const RADIUS: f32 = 5.0;
const CLOCK: TextStyle = TextStyle::new(17.0, Weight::Strong, PAPER);
const CODE: TextStyle = TextStyle::new(18.5, Weight::Heavy, PAPER).tracked(0.5);
const SCORE: TextStyle = TextStyle::new(22.0, Weight::Heavy, INK);
const GOAL_FLASH_MS: f64 = 4000.0;
const REGULAR_KICKS: usize = 5;

pub fn paint(canvas: &Canvas, corner: Pos2, moment: &Moment) {
    let Moment { timeline, scene, t, .. } = *moment;
    let corner = corner + vec2(paint_competition_logo(canvas, corner, moment), 0.0);
    let shootout = timeline.shootout_at(t);
    let clock = timeline.clock_at(t);
    let (reading, added) = match &shootout {
        _ if timeline.has_ended_at(t) => (canvas.word("full_time_short").to_owned(), None),
        Some(_) => (canvas.word("shootout_short").to_owned(), None),
        None => (format!("{:02}:{:02}", clock.seconds / 60, clock.seconds % 60), clock.added),
    };
    let codes = Side::BOTH.map(|side| names::team_code(canvas, timeline, side));
    let score = moment
        .score()
        .map_or_else(|| ["·"; 2].map(str::to_owned), |score| score.map(|goals| goals.to_string()));

    let clock_width =
        if moment.is_replay() { 0.0 } else { canvas.figures_width(&reading, CLOCK).max(50.0) + 22.0 };
    let team_width = codes.iter().map(|code| canvas.measure(code, CODE).x).fold(40.0, f32::max) + 47.0;
    let half_score = score.iter().map(|goals| canvas.figures_width(goals, SCORE)).fold(0.0, f32::max) + 18.0;
    let whole = area(corner.x, corner.y, clock_width + 2.0 * (team_width + half_score), HEIGHT);
    let (clock_box, rest) = whole.split_left_right_at_x(whole.left() + clock_width);
    let score_box = rest.shrink2(vec2(team_width, 0.0));

    canvas.shadow(whole);
    let tab_end = paint_added_time(canvas, whole, added.filter(|_| !moment.is_replay()));
    paint_goal_flash(canvas, whole.with_max_x(tab_end), moment);
    canvas.fill(whole, RADIUS, INK);
    if !moment.is_replay() {
        canvas.fill_ends(clock_box, [RADIUS, 0.0], SLATE);
        if reading.contains(':') {
            canvas.figures(clock_box.center(), &reading, CLOCK);
        } else {
            canvas.text(clock_box.center(), Align2::CENTER_CENTER, &reading, CLOCK);
        }
    }
    canvas.fill(score_box, 0.0, PAPER);
    canvas.fill(Rect::from_center_size(score_box.center(), vec2(1.5, 16.0)), 0.0, MUTED);
    for (side, outward) in [(Side::Home, -1.0), (Side::Away, 1.0)] {
        let at = |distance: f32| score_box.center() + vec2(outward * distance, 0.0);
        canvas.figures(at(half_score / 2.0), &score[side.index()], SCORE);
        let code_centre = at(half_score + (team_width - 26.0) / 2.0);
        canvas.text(code_centre, Align2::CENTER_CENTER, &codes[side.index()], CODE);
        if logos::paint_badge(canvas, moment, side, at(half_score + team_width - 19.0), 18.0) {
            // A crest does not say which shirts are whose.
            let bar = Rect::from_center_size(
                pos2(code_centre.x, whole.bottom() - 3.5),
                vec2(team_width - 46.0, 3.0),
            );
            canvas.fill(bar, 1.0, team_on_ink(&scene.cast, side));
        }
        let sent_off = timeline.lineup_at(side, t).iter().filter(|record| record.sent_off).count().min(5);
        for index in 0..sent_off {
            let x = code_centre.x + (index as f32 - (sent_off - 1) as f32 / 2.0) * 10.0;
            marks::card(canvas, pos2(x, whole.top() - 2.0), 10.0, RED);
        }
    }
    if let Some(shootout) = &shootout {
        paint_tally(canvas, area(whole.left(), whole.bottom() + 4.0, whole.width(), 58.0), &codes, shootout);
    }
}

/// Says that the players' places are an importer's guess.
pub fn paint_reconstruction_label(canvas: &Canvas, corner: Pos2) {
    let (text, style) = (&canvas.word("reconstruction").to_uppercase(), TextStyle::label(11.0, YELLOW));
    let plate = Rect::from_min_size(corner, vec2(canvas.measure(text, style).x + 20.0, 20.0));
    canvas.fill(plate, 4.0, INK.gamma_multiply(0.86));
    canvas.text(plate.center(), Align2::CENTER_CENTER, text, style);
}

/// Gives the width that it takes.
fn paint_competition_logo(canvas: &Canvas, corner: Pos2, moment: &Moment) -> f32 {
    let uri = moment.hud.branding.as_ref().and_then(|branding| branding.competition_logo_uri.as_deref());
    let room = area(corner.x, corner.y - 4.0, 64.0, HEIGHT + 8.0);
    logos::paint(canvas, &moment.hud.logos, uri, room, Align2::LEFT_CENTER)
        .map_or(0.0, |logo| logo.width() + 6.0)
}

/// Returns the right edge of the bug with its tab.
fn paint_added_time(canvas: &Canvas, bug: Rect, added: Option<u32>) -> f32 {
    let Some(seconds) = added else { return bug.right() };
    let (text, style) =
        (format!("+{}:{:02}", seconds / 60, seconds % 60), TextStyle::new(16.0, Weight::Heavy, INK));
    let tab = area(bug.right(), bug.top(), canvas.figures_width(&text, style) + 20.0, HEIGHT);
    canvas.fill_ends(tab.with_min_x(tab.left() - RADIUS), [0.0, RADIUS], ACCENT);
    canvas.figures(tab.center(), &text, style);
    tab.right()
}

fn paint_goal_flash(canvas: &Canvas, bug: Rect, moment: &Moment) {
    let Some(goal) = moment.timeline.goals_at(moment.t).last() else {
        return;
    };
    let shown = presence(moment.t, goal.t as f64, goal.t as f64 + GOAL_FLASH_MS);
    if shown > 0.0 && !moment.is_replay() {
        let (word, style) = (canvas.word("goal").to_uppercase(), CODE.colored(INK).tracked(2.5));
        let tab =
            area(bug.right() + 4.0, bug.top(), (canvas.measure(&word, style).x + 28.0).max(92.0), HEIGHT);
        let canvas = canvas.clipped(tab).shifted(vec2((shown - 1.0) * tab.width(), 0.0));
        canvas.fill(tab, RADIUS, ACCENT);
        canvas.text(tab.center(), Align2::CENTER_CENTER, &word, style);
    }
}

fn paint_tally(canvas: &Canvas, plate: Rect, codes: &[String; 2], shootout: &Shootout) {
    canvas.fill(plate, RADIUS, INK.gamma_multiply(0.94));
    // Sudden death scrolls the earliest kicks off.
    let rounds = shootout.kicks.iter().map(Vec::len).fold(REGULAR_KICKS, usize::max);
    let first_round = rounds.saturating_sub(8);
    for side in Side::BOTH {
        let y = plate.top() + 16.0 + 26.0 * side.index() as f32;
        let color = if shootout.winner == Some(side) { ACCENT } else { PAPER };
        let style = TextStyle::new(15.0, Weight::Heavy, color);
        canvas.text(pos2(plate.left() + 12.0, y), Align2::LEFT_CENTER, &codes[side.index()], style);
        let score = shootout.score[side.index()].to_string();
        canvas.text(pos2(plate.right() - 14.0, y), Align2::RIGHT_CENTER, &score, style);
        for round in first_round..rounds {
            let centre = pos2(plate.left() + 82.0 + 22.0 * (round - first_round) as f32, y);
            paint_kick(canvas, centre, shootout.kicks[side.index()].get(round).copied());
        }
    }
}

/// A tick or a cross as well as a colour, for those who cannot tell red from green.
fn paint_kick(canvas: &Canvas, centre: Pos2, scored: Option<bool>) {
    let Some(scored) = scored else { return canvas.ring(centre, 6.5, 1.2, MUTED) };
    canvas.disc(centre, 8.0, if scored { GREEN } else { RED });
    let strokes = if scored {
        [[(-3.8, 0.0), (-0.6, 3.2)], [(-1.6, 3.2), (4.0, -2.8)]]
    } else {
        [[(-3.0, -3.0), (3.0, 3.0)], [(-3.0, 3.0), (3.0, -3.0)]]
    };
    for ends in strokes {
        canvas.line(ends.map(|(x, y)| centre + vec2(x, y)), 1.8, INK);
    }
}
