//! Overlays of how players move.

use std::iter::{once, successors};

use egui::Stroke;
use glam::Vec2;
use touchline_analysis::{Snapshot, track};

use super::Moment;
use crate::Style;
use crate::sketch::{LabelPlace, LabelStyle, Mark, Sketch, Swatch};

/// A trail keeps one position from each stretch this long, whatever the frame rate.
const TRAIL_STEP_MS: i64 = 160;
/// A slower player's arrow would be hidden under his disc.
const LEAST_DRAWN_SPEED: f32 = 1.2;

pub(super) fn trails(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let Moment { timeline, t, options, palette, .. } = *moment;
    let reach_ms = f64::from(options.trail_secs) * 1000.0;
    let window = (t - reach_ms, if options.trails_ahead { t + reach_ms } else { t });
    for body in now.players.iter().filter(|body| moment.is_of_interest(body.ix)) {
        let mut fixes = track(timeline, body.ix, t, window, &options.settings);
        fixes.dedup_by_key(|fix| fix.t / TRAIL_STEP_MS);
        let (past, ahead) = fixes.split_at(fixes.partition_point(|fix| fix.t as f64 <= t));
        let color = palette.team_ink(body.side);
        let behind = past.iter().map(|fix| fix.pos).chain(once(body.pos));
        sketch.marks.push(Mark::Comet(behind.collect(), Stroke::new(3.0, color.gamma_multiply(0.85))));
        if options.trails_ahead {
            let path = once(body.pos).chain(ahead.iter().map(|fix| fix.pos));
            sketch.marks.push(Mark::Dashed(path.collect(), Stroke::new(1.0, color.gamma_multiply(0.7))));
        }
    }
    if let Some(ball) = now.ball {
        let frames = successors(timeline.frame_at(t), |&later| {
            later
                .previous()
                .filter(|earlier| earlier.t() as f64 >= window.0 && earlier.ball_continues_to(later))
        });
        let mut path: Vec<Vec2> = once(ball).chain(frames.map(|frame| frame.ball().truncate())).collect();
        path.reverse();
        sketch.marks.push(Mark::Comet(
            path,
            Stroke::new(2.4, if palette.style == Style::Dark { palette.ball } else { palette.ink }),
        ));
    }
    sketch.explain(
        Swatch::Ramp(palette.ink.gamma_multiply(0.05), palette.ink),
        format!("The last {} s", options.trail_secs),
    );
    if options.trails_ahead {
        sketch.explain(Swatch::Dashed(palette.ink), format!("The next {} s", options.trail_secs));
    }
}

pub(super) fn velocity(moment: &Moment<'_>, now: &Snapshot, sketch: &mut Sketch) {
    let high_speed = moment.options.settings.zone_speeds[2];
    for body in now.players.iter().filter(|body| body.vel.length() >= LEAST_DRAWN_SPEED) {
        let color = moment.palette.team_ink(body.side);
        sketch.marks.push(Mark::Arrow([body.pos, body.pos + body.vel], Stroke::new(1.8, color)));
        if body.vel.length() >= high_speed && !moment.selected.contains(&body.ix) {
            sketch.label(
                body.pos,
                LabelPlace::Below,
                LabelStyle::Tag,
                color,
                format!("{:.1}", body.vel.length()),
            );
        }
    }
    sketch.explain(Swatch::Arrow(moment.palette.ink), "One second's run");
    sketch.explain(Swatch::None, format!("Labelled from {high_speed} m/s"));
}

pub(super) fn selected_speeds(moment: &Moment<'_>, sketch: &mut Sketch) {
    for seen in moment.selected.iter().filter_map(|&ix| moment.timeline.person_at(ix, moment.t)) {
        if let Some(vel) =
            touchline_analysis::velocity(moment.timeline, seen.ix, moment.t, &moment.options.settings)
        {
            sketch.label(
                seen.pos,
                LabelPlace::Below,
                LabelStyle::Tag,
                moment.palette.ink,
                format!("{:.1} m/s", vel.length()),
            );
        }
    }
}
