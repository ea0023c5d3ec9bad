//! Graphics that no event calls for: each side's formation as the match opens, and a statistic in a lull.

use egui::{Align2, Pos2, Rect, pos2, vec2};
use touchline_model::{EventKind, Restart, Side};

use crate::canvas::{Canvas, TextStyle, presence};
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, MUTED, PAPER, SLATE, team_on_ink};
use crate::statistics::Statistics;
use crate::{Moment, names};

/// When the first formation comes up, from the first frame, and how long each stays.
const FORMATIONS_MS: (f64, f64) = (7000.0, 5500.0);
const FORMATION_SIZE: egui::Vec2 = vec2(440.0, 300.0);
const FEWEST_PLAYERS: usize = 7;
/// From a ball's going out for a goal kick. Before that the director is busy with the chance.
const LULL_MS: (f64, f64) = (12_000.0, 17_000.0);
/// Until then the figures say nothing.
const FIRST_STATISTIC_MS: f64 = 240_000.0;

/// `corner` is its bottom left. Places are those at the kick-off, so the stream must begin with one.
pub fn paint_formation(canvas: &Canvas, corner: Pos2, width: f32, moment: &Moment) -> Option<()> {
    let Moment { timeline, scene, t, .. } = *moment;
    let (frame, (delay, each)) = (timeline.frame(0)?, FORMATIONS_MS);
    let turn = ((t - frame.t() as f64 - delay) / each).floor();
    let side = *Side::BOTH.get(usize::try_from(turn as i64).ok()?)?;
    if frame.period().is_some_and(|period| period > 1) || !timeline.is_set_for_kickoff(frame) {
        return None;
    }
    let direction = timeline.attack_direction(side, frame.t() as f64);
    let team = frame.people().map(|(ix, placed)| (timeline.person(ix), placed.pos * direction));
    let mut team: Vec<_> = team.filter(|(person, _)| person.side == Some(side)).collect();
    team.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    // The keeper stands far behind the rest, so the picture is fitted to them.
    let (deepest, furthest) = (team.get(1).filter(|_| team.len() >= FEWEST_PLAYERS)?.1.x, team.last()?.1.x);
    let widest = team.iter().map(|(_, pos)| pos.y.abs()).fold(1.0, f32::max);

    let start = frame.t() as f64 + delay + turn * each;
    let (canvas, size) =
        (canvas.faded(presence(t, start, start + each)), vec2(FORMATION_SIZE.x.min(width), FORMATION_SIZE.y));
    let (plate, color) =
        (Rect::from_min_size(corner - vec2(0.0, size.y), size), team_on_ink(&scene.cast, side));
    canvas.fill(plate, 6.0, INK.gamma_multiply(0.94));
    canvas.fill(plate.with_min_y(plate.top() + 40.0).shrink(8.0), 4.0, SLATE.gamma_multiply(0.7));
    let grass = Rect::from_min_max(plate.min + vec2(48.0, 68.0), plate.max - vec2(48.0, 40.0));
    let place = |pos: glam::Vec2| {
        let forward = 0.26 + 0.74 * (pos.x - deepest) / (furthest - deepest).max(1.0);
        grass.lerp_inside(vec2(0.5 - 0.5 * pos.y / widest, 1.0 - if pos.x < deepest { 0.0 } else { forward }))
    };
    team.iter().for_each(|&(_, pos)| canvas.disc(place(pos), 11.0, color));
    let title = TextStyle::new(19.0, Weight::Heavy, PAPER).within(size.x - 32.0);
    canvas.text(
        plate.min + vec2(16.0, 24.0),
        Align2::LEFT_CENTER,
        &names::team_name(&canvas, timeline, side),
        title,
    );
    for (person, pos) in team {
        let number = Some(person.player.number).filter(|&number| number > 0).map(|number| number.to_string());
        let style = TextStyle::new(12.0, Weight::Heavy, canvas.legible_on(color));
        canvas.text(place(pos), Align2::CENTER_CENTER, &number.unwrap_or_default(), style);
        let style = TextStyle::new(11.0, Weight::Strong, PAPER).within(84.0);
        canvas.text(
            place(pos) + vec2(0.0, 19.0),
            Align2::CENTER_CENTER,
            &names::short_name(&canvas, person),
            style,
        );
    }
    Some(())
}

/// One row of the statistics, and another at the next goal kick.
pub fn paint_statistic(canvas: &Canvas, corner: Pos2, width: f32, moment: &Moment) -> Option<()> {
    let Moment { timeline, scene, t, hud } = *moment;
    let is_goal_kick =
        |kind: &EventKind| matches!(kind, EventKind::OutOfBounds { restart: Restart::GoalKick, .. });
    let out = timeline
        .events_between(t - LULL_MS.1, t - LULL_MS.0)
        .iter()
        .find(|event| is_goal_kick(&event.kind))?
        .t;
    let (start, end) = (out as f64 + LULL_MS.0, out as f64 + LULL_MS.1);
    let is_cut_short = timeline.restart_after(out).is_some_and(|restart| (restart as f64) < start + 2500.0);
    if is_cut_short || !hud.knows_score || start - (timeline.frame_span()?.0 as f64) < FIRST_STATISTIC_MS {
        return None;
    }
    let mut rows = Statistics::until(timeline, start, &hud.possession).rows;
    rows.retain(|row| row.values.iter().sum::<u32>() > 1);
    let earlier = timeline.events_between(f64::MIN, start).iter().filter(|event| is_goal_kick(&event.kind));
    let row = &rows[earlier.count().checked_rem(rows.len())?];

    let canvas = canvas.faded(presence(t, start, end));
    let plate = Rect::from_min_size(corner - vec2(0.0, 58.0), vec2(width.min(440.0), 58.0));
    canvas.fill(plate, 6.0, INK.gamma_multiply(0.94));
    let bar =
        Rect::from_min_max(pos2(plate.left() + 16.0, plate.bottom() - 14.0), plate.max - vec2(16.0, 9.0));
    let (home, away) =
        bar.split_left_right_at_fraction(row.values[0] as f32 / row.values.iter().sum::<u32>() as f32);
    canvas.fill(home, 2.0, team_on_ink(&scene.cast, Side::Home));
    canvas.fill(away, 2.0, team_on_ink(&scene.cast, Side::Away));
    let y = plate.top() + 23.0;
    canvas.text(
        pos2(bar.center().x, y),
        Align2::CENTER_CENTER,
        &canvas.word(row.name).to_uppercase(),
        TextStyle::label(12.0, ACCENT),
    );
    for (side, x, anchor, inward) in [
        (Side::Home, bar.left(), Align2::LEFT_CENTER, 1.0),
        (Side::Away, bar.right(), Align2::RIGHT_CENTER, -1.0),
    ] {
        let figure = canvas.text(
            pos2(x, y),
            anchor,
            &row.text(side.index()),
            TextStyle::new(22.0, Weight::Heavy, PAPER),
        );
        let code = names::team_code(&canvas, timeline, side);
        canvas.text(
            pos2(x + inward * (figure.width() + 10.0), y),
            anchor,
            &code,
            TextStyle::label(12.0, MUTED),
        );
    }
    Some(())
}
