//! Overlays that colour the whole pitch.

use egui::{Color32, Stroke};

use touchline_analysis::{Grid, PitchControl, Snapshot, Voronoi};
use touchline_model::{Role, Side};

use super::Moment;
use crate::aggregates::Aggregates;
use crate::sketch::{Mark, Sketch, Swatch};

/// Light enough that a disc of the same colour still stands out on it.
const CONTROL_OPACITY: f32 = 0.32;
const CELL_OPACITY: f32 = 0.2;

pub(super) fn control(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let grid = PitchControl::new(now, &moment.options.settings.on(moment.timeline.pitch()))
        .grid(PitchControl::POINTS);
    let home_share = grid.values.iter().sum::<f32>() / grid.values.len() as f32;
    let tint = |home: f32| {
        let leader = if home > 0.5 { Side::Home } else { Side::Away };
        moment.palette.team(leader).gamma_multiply((2.0 * home - 1.0).abs().min(1.0) * CONTROL_OPACITY)
    };
    sketch.surfaces.push(Mark::field(grid, tint));
    for (side, share, sure) in [(Side::Home, home_share, 1.0), (Side::Away, 1.0 - home_share, 0.0)] {
        let text = format!("{}  {:.0}% of the pitch", moment.code(side), 100.0 * share);
        sketch.explain(Swatch::Ramp(tint(0.5), tint(sure).gamma_multiply(1.5)), text);
    }
    sketch.explain(
        Swatch::None,
        if now.ball.is_some() { "Spearman 2018" } else { "Spearman 2018, with no ball" },
    );
}

pub(super) fn voronoi(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let voronoi = Voronoi::of(now);
    let [home, away] = Side::BOTH.map(|side| moment.palette.team(side));
    // Over another surface, only the borders are drawn.
    let is_filled = sketch.surfaces.is_empty();
    for cell in &voronoi.cells {
        if is_filled {
            let color = away.lerp_to_gamma(home, cell.home_share).gamma_multiply(CELL_OPACITY);
            sketch.surfaces.push(Mark::Fill(cell.outline.clone(), color));
        }
        sketch
            .marks
            .extend(Mark::outline(&cell.outline, Stroke::new(1.0, moment.palette.ink.gamma_multiply(0.14))));
    }
    for (side, share) in Side::BOTH.into_iter().filter_map(|side| Some((side, voronoi.share(side)?))) {
        let text = format!("{}  nearest to {:.0}%", moment.code(side), 100.0 * share);
        sketch.explain(Swatch::Patch(moment.palette.team(side).gamma_multiply(0.6)), text);
    }
}

/// Of the selected players, or else of one team's outfield players.
pub(super) fn heatmap(moment: &Moment<'_>, aggregates: &mut Aggregates, sketch: &mut Sketch) {
    let (timeline, team) = (moment.timeline, moment.options.team);
    let (players, side, whose) = match moment.selected {
        [] => {
            let outfield =
                timeline.people().iter().filter(|who| who.side == Some(team) && who.role == Role::Outfield);
            (outfield.map(|who| who.ix).collect(), Some(team), format!("{} outfield", moment.code(team)))
        }
        &[ix] => {
            (vec![ix], timeline.person(ix).side, timeline.person(ix).player.name.chars().take(20).collect())
        }
        many => (many.to_vec(), timeline.person(many[0]).side, format!("{} players", many.len())),
    };
    let mut grid = Grid::clone(&aggregates.heat(timeline, &players));
    if moment.turn() < 0.0 {
        grid.values.reverse();
    }
    let peak = grid.values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let color = moment.palette.team_or_neutral(side);
    let tint = |heat: f32| -> Color32 {
        color
            .lerp_to_gamma(moment.palette.ink, (heat - 0.6).max(0.0) * 1.3)
            .gamma_multiply(0.85 * heat.powf(0.8))
    };
    sketch.surfaces.push(Mark::field(grid, |secs| tint(secs / peak)));
    sketch.explain(Swatch::Ramp(tint(0.1), tint(0.9)), format!("Time, {whose}"));
    sketch.explain(Swatch::None, moment.options.scope_words());
}
