//! A table's unit or grid, and its origin: the usual one under which it looks most like football.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::evidence::Evidence;
use super::files::Layout;
use super::questions::Questions;
use super::tracks::{Snapshot, Tracks};
use crate::error::Result;
use crate::options::GRID_SIDES;
use crate::recording::{Axes, Recording};
use crate::{Along, Choice, Options, Origin, Setting, Unit};

/// The best grid must cost this much less than the next, and no more than `MAX_COST`.
const MARGIN: f32 = 1.5;
const MAX_COST: f32 = 16.0;
/// Added to a grid that is only ever offered.
const UNUSUAL: f32 = 100.0;
const MAX_CHOICES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Unit(Unit),
    /// The pitch's size in the table's numbers.
    Grid(Vec2),
}

/// Each scale, the unit that a title may call it, its cost from a corner and from the centre, and whether y runs
/// down from a corner.
const USUAL: [(Scale, Option<Unit>, [f32; 2], bool); 11] = [
    (Scale::Unit(Unit::Metres), Some(Unit::Metres), [0.0, 0.0], false),
    (Scale::Unit(Unit::Centimetres), Some(Unit::Centimetres), [0.0, 0.0], false),
    (Scale::Unit(Unit::Millimetres), Some(Unit::Millimetres), [0.0, 0.0], false),
    // kloppy and Metrica.
    (Scale::Unit(Unit::Fraction), Some(Unit::Fraction), [0.0, 0.0], true),
    // Opta.
    (Scale::Unit(Unit::Percent), Some(Unit::Percent), [3.0, 8.0], false),
    // StatsBomb.
    (Scale::Grid(vec2(120.0, 80.0)), Some(Unit::Yards), [3.0, UNUSUAL], true),
    // roboflow/sports, whatever the real pitch.
    (Scale::Grid(vec2(12000.0, 7000.0)), Some(Unit::Centimetres), [3.0, UNUSUAL], true),
    (Scale::Grid(vec2(120.0, 70.0)), Some(Unit::Metres), [6.0, UNUSUAL], true),
    (Scale::Grid(vec2(2.0, 2.0)), None, [UNUSUAL, 3.0], false),
    (Scale::Unit(Unit::Feet), Some(Unit::Feet), [UNUSUAL, UNUSUAL], false),
    (Scale::Unit(Unit::Yards), Some(Unit::Yards), [UNUSUAL, UNUSUAL], false),
];

#[derive(Clone, Copy)]
struct Grid {
    scale: Scale,
    origin: Origin,
    along: Along,
    pitch: Vec2,
}

impl Grid {
    fn axes(&self) -> Axes {
        match self.scale {
            Scale::Unit(unit) => Axes::new(unit, self.origin, self.pitch),
            Scale::Grid(size) => Axes::of_grid(size, self.origin, self.pitch),
        }
    }

    fn placer(&self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (axes, along) = (self.axes(), self.along);
        move |pos| axes.ball(if along == Along::Y { pos.yxz() } else { pos })
    }

    fn flat_placer(&self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let place = self.placer();
        move |pos| place(pos.extend(0.0)).truncate()
    }

    fn settings(&self, usual_pitch: Vec2) -> Vec<Setting> {
        let size = |size: Vec2| format!("{}x{}", size.x, size.y);
        let scale = match self.scale {
            Scale::Unit(unit) => Setting::new("units", unit.name()),
            Scale::Grid(grid) => Setting::new("grid", size(grid)),
        };
        let along = (self.along == Along::Y).then(|| Setting::new("along", "y"));
        let pitch = (self.pitch != usual_pitch).then(|| Setting::new("pitch", size(self.pitch)));
        [scale, Setting::new("origin", self.origin.name())].into_iter().chain(along).chain(pitch).collect()
    }

    fn label(&self) -> String {
        let scale = match self.scale {
            Scale::Unit(Unit::Fraction) => "0 to 1".into(),
            Scale::Unit(Unit::Percent) => "0 to 100".into(),
            Scale::Unit(unit) => format!("{} on {} x {} m", unit.name(), self.pitch.x, self.pitch.y),
            Scale::Grid(grid) => format!("a {} x {} grid", grid.x, grid.y),
        };
        format!(
            "{scale} from the {}{}",
            self.origin.name(),
            if self.along == Along::Y { ", y along the pitch" } else { "" }
        )
    }
}

/// Takes the positions to metres from the centre spot.
pub fn place(
    tracks: &mut Tracks,
    snapshots: &[Snapshot],
    layout: &Layout<'_>,
    questions: &mut Questions,
    recording: &mut Recording,
) -> Result<()> {
    let Some(evidence) = Evidence::of(tracks, snapshots, layout.columns.is_from_video) else { return Ok(()) };
    let (options, pitch, Evidence { low, high, .. }) = (&recording.options, recording.pitch, &evidence);
    let seen = format!("x runs from {:.1} to {:.1} and y from {:.1} to {:.1}", low.x, high.x, low.y, high.y);
    let candidates = Candidates { evidence: &evidence, layout, options, pitch };
    let ranked = candidates.ranked();
    let given = options.grid.map(Scale::Grid).or(options.unit.map(Scale::Unit));
    let grid = match (&ranked[..], given.or(layout.columns.unit.map(Scale::Unit))) {
        ([(best, grid), rest @ ..], _)
            if *best <= MAX_COST && rest.first().is_none_or(|(next, _)| next - best >= MARGIN) =>
        {
            *grid
        }
        // What the user or a title says stands. If it is wrong, the checks that every format gets will warn.
        (_, Some(scale)) => candidates.grid(scale, evidence.has_negatives(), false),
        _ => {
            let choices = ranked.iter().take(MAX_CHOICES).map(|(_, grid)| Choice {
                label: grid.label(),
                settings: grid.settings(pitch),
                preview: tracks.preview(snapshots, grid.pitch, grid.flat_placer()),
            });
            let doubt = format!(
                "{seen}, which does not settle the unit; give it with --units, or the pitch's size in these numbers with --grid"
            );
            return Err(questions.ask(doubt, choices.collect()));
        }
    };
    let is_origin_guessed = options.origin.is_none() && grid.axes().point(Vec2::ZERO) != Vec2::ZERO;
    questions.settle(grid.settings(pitch));
    if is_origin_guessed {
        let kind = format!("took the origin to be {}", grid.origin.name());
        questions.warn(
            recording,
            &kind,
            format!("{seen}; if y runs the other way, the match is mirrored, so give --origin"),
        );
    }
    if let Some(metres @ 3.0..) = evidence.centre_spot.map(|spot| grid.flat_placer()(spot).length()) {
        questions.warn(
            recording,
            "the kick-off is not on the centre spot",
            format!("it is {metres:.1} m away; check --grid, --pitch and --origin"),
        );
    }
    recording.pitch = grid.pitch;
    if grid.pitch == pitch {
        recording.set_pitch(None);
    }
    tracks.transform(grid.placer());
    Ok(())
}

struct Candidates<'a> {
    evidence: &'a Evidence<'a>,
    layout: &'a Layout<'a>,
    options: &'a Options,
    pitch: Vec2,
}

impl Candidates<'_> {
    fn grid(&self, scale: Scale, is_centred: bool, runs_down: bool) -> Grid {
        let Layout { table, columns, .. } = self.layout;
        let is_usually_down = USUAL.iter().any(|&(own, .., runs_down)| own == scale && runs_down);
        let origin = match is_centred {
            // A table of the simulator's own log, which has velocities, keeps RoboCup's axes.
            true if table.has(&["cycle", "player_vx"]) => Origin::CentreDown,
            true => Origin::Centre,
            false if runs_down || is_usually_down || columns.is_from_video => Origin::TopLeft,
            false => Origin::BottomLeft,
        };
        let along = self.options.along.unwrap_or(Along::X);
        Grid { scale, origin: self.options.origin.unwrap_or(origin), along, pitch: self.pitch }
    }

    /// The grids that fit, with their costs, the best first.
    fn ranked(&self) -> Vec<(f32, Grid)> {
        let Self { evidence, options, .. } = self;
        let given = options.grid.map(Scale::Grid).or(options.unit.map(Scale::Unit));
        let stated = self.layout.columns.unit;
        let scales: Vec<_> = match given {
            Some(scale) => vec![(scale, [0.0; 2])],
            None => {
                let allowed = USUAL.iter().filter(|(_, unit, ..)| stated.is_none() || *unit == stated);
                allowed
                    .map(|&(scale, _, costs, _)| {
                        (scale, if stated.map(Scale::Unit) == Some(scale) { [0.0; 2] } else { costs })
                    })
                    .collect()
            }
        };
        let is_told_centred =
            options.origin.map(|origin| matches!(origin, Origin::Centre | Origin::CentreDown));
        let mut grids = Vec::new();
        for is_centred in
            [false, true].into_iter().filter(|&own| is_told_centred.is_none_or(|told| told == own))
        {
            let surprise =
                if is_told_centred.is_some() || is_centred == evidence.has_negatives() { 0.0 } else { 5.0 };
            let usual = scales
                .iter()
                .map(|&(scale, costs)| (costs[usize::from(is_centred)], self.grid(scale, is_centred, false)));
            let measured = if is_centred { Vec::new() } else { self.measured(given) };
            grids.extend(usual.chain(measured).map(|(cost, grid)| (cost + surprise, grid)));
        }
        if options.along.is_none() && !evidence.is_lined_up_along_x() {
            grids.extend(
                grids.clone().into_iter().map(|(cost, grid)| (cost + 5.0, Grid { along: Along::Y, ..grid })),
            );
        }
        let judged = grids
            .into_iter()
            .filter_map(|(cost, grid)| Some((cost + evidence.cost(grid.pitch, grid.flat_placer())?, grid)));
        let mut judged: Vec<_> = judged.collect();
        judged.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut ranked: Vec<(f32, Grid)> = Vec::new();
        for (cost, grid) in judged {
            let is_alike = |(_, other): &(f32, Grid)| {
                [evidence.low, evidence.high]
                    .iter()
                    .all(|&pos| grid.flat_placer()(pos).distance(other.flat_placer()(pos)) < 0.5)
            };
            ranked.extend((!ranked.iter().any(is_alike)).then_some((cost, grid)));
        }
        ranked
    }

    /// Grids from a corner whose size the table itself suggests: twice the centre spot, or all that the players cover.
    fn measured(&self, given: Option<Scale>) -> Vec<(f32, Grid)> {
        let rounded = |size: Vec2| (size * 10.0).round() / 10.0;
        let mut grids = Vec::new();
        for (unit, metres) in [(Unit::Metres, 1.0), (Unit::Centimetres, 0.01)] {
            let pitch = self.evidence.centre_spot.map(|spot| rounded(spot * 2.0 * metres));
            let is_open =
                self.options.pitch.is_none() && given.is_none_or(|given| given == Scale::Unit(unit));
            let pitch = pitch.filter(|pitch| {
                is_open && (90.0..=115.0).contains(&pitch.x) && (55.0..=78.0).contains(&pitch.y)
            });
            let is_default = pitch.is_some_and(|pitch| pitch.abs_diff_eq(self.pitch, 2.5));
            grids.extend(
                pitch
                    .filter(|_| !is_default)
                    .map(|pitch| (0.0, Grid { pitch, ..self.grid(Scale::Unit(unit), false, false) })),
            );
        }
        let size = rounded(self.evidence.centre_spot.map_or(self.evidence.high * 1.04, |spot| spot * 2.0));
        if given.is_none() && size.to_array().iter().all(|side| GRID_SIDES.contains(side)) {
            grids.push((UNUSUAL, self.grid(Scale::Grid(size), false, true)));
        }
        grids
    }
}
