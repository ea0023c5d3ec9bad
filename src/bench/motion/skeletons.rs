//! Sets the drawn bodies beside measured ones: with their joints, and given only their positions and the ball.

use std::fmt::Write;

use anyhow::{Context, Result};
use touchline_import::{Import, Options, SourceFile};
use touchline_model::glam::{Vec2, Vec3};
use touchline_model::{Frame, Landmark, PersonIx, Role, Skeleton, Timeline};
use touchline_scene::{Animator, Bone, Cast, Figure};

use super::percentiles;

const WALKING: std::ops::Range<f32> = 0.5..2.2;
const JOGGING: std::ops::Range<f32> = 2.2..5.0;
/// With his hips lower than this he is off his feet.
const STANDING_METRES: f32 = 0.6;

/// For the left and the right: hip, knee, ankle, shoulder, elbow and wrist.
struct Body([[Vec3; 6]; 2]);

type Measure = (&'static str, std::ops::Range<f32>, fn(&Body) -> f32);

const MEASURES: [Measure; 7] = [
    ("lean, walking", WALKING, Body::lean),
    ("lean, jogging", JOGGING, Body::lean),
    ("shoulder yaw, walking", WALKING, |body| {
        degrees(body.across(0).with_z(0.0), body.across(3).with_z(0.0))
    }),
    ("knee, walking", WALKING, |body| degrees(body.bone(0, 0), body.bone(0, 1))),
    ("abduction, jogging", JOGGING, |body| {
        90.0 - degrees(body.bone(0, 3), body.across(3).reject_from(body.trunk()))
    }),
    ("elbow, jogging", JOGGING, |body| degrees(body.bone(0, 3), body.bone(0, 4))),
    ("stance, jogging, cm", JOGGING, |body| 100.0 * body.across(2).truncate().dot(body.left())),
];

impl Body {
    fn measured(skeleton: &Skeleton) -> Option<Self> {
        let side = |side: usize| {
            let points = Landmark::LEGS[side][..3].iter().chain(&Landmark::ARMS[side]);
            points.map(|&point| skeleton.point(point)).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        Some(Self([side(0)?, side(1)?]))
    }

    fn drawn(figure: &Figure) -> Self {
        Self([0, 1].map(|side| {
            let ([hip, knee, ankle, _], [shoulder, elbow, wrist]) = (Bone::LEGS[side], Bone::ARMS[side]);
            [hip, knee, ankle, shoulder, elbow, wrist].map(|bone| figure.joint(bone).pos)
        }))
    }

    fn bone(&self, side: usize, from: usize) -> Vec3 {
        self.0[side][from + 1] - self.0[side][from]
    }

    fn across(&self, joint: usize) -> Vec3 {
        self.0[0][joint] - self.0[1][joint]
    }

    fn left(&self) -> Vec2 {
        self.across(0).truncate().normalize_or_zero()
    }

    fn trunk(&self) -> Vec3 {
        self.0[0][3] + self.0[1][3] - self.0[0][0] - self.0[1][0]
    }

    fn lean(&self) -> f32 {
        self.trunk().truncate().dot(-self.left().perp()).atan2(self.trunk().z).to_degrees()
    }
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

/// Calls `compare` with each measured body in `truth` and the same person as he is drawn from `shown`.
fn each_pair(truth: &Timeline, shown: &Timeline, mut compare: impl FnMut(Frame<'_>, PersonIx, Body, Body)) {
    let (cast, mut animator) = (Cast::of(shown), Animator::default());
    for (frame, same) in truth.frames().zip(shown.frames()) {
        for figure in animator.animate(shown, &cast, same.t() as f64).0 {
            let Some(ix) = truth.find(&shown.person(figure.ix).player.id) else { continue };
            if let Some(real) = frame.skeleton(ix).and_then(Body::measured) {
                compare(frame, ix, real, Body::drawn(&figure));
            }
        }
    }
}

/// The same match, through the importer as a table of positions.
fn positions_alone(timeline: &Timeline) -> Result<Timeline> {
    let mut table = "period,time,team,player,position,x,y,z\n".to_owned();
    let first = timeline.frame_span().unwrap_or_default().0;
    for frame in timeline.frames() {
        let (secs, ball) = ((frame.t() - first) as f64 / 1000.0, frame.ball());
        writeln!(table, "1,{secs},ball,ball,,{},{},{}", ball.x, ball.y, ball.z)?;
        for (person, placed) in frame.people().map(|(ix, placed)| (timeline.person(ix), placed)) {
            let Some(team) = person.side.map(touchline_model::Side::name) else { continue };
            let (id, position) = (
                person.player.id.replace('"', "\"\""),
                if person.role == Role::Keeper { "GK" } else { "MF" },
            );
            writeln!(table, "1,{secs},{team},\"{id}\",{position},{},{},", placed.pos.x, placed.pos.y)?;
        }
    }
    let mut options = Options::default();
    for (flag, value) in
        [("units", "m"), ("origin", "centre"), ("along", "x"), ("turn", "none"), ("time-unit", "s")]
    {
        options.set(flag, value).ok().context("the importer refused a flag")?;
    }
    let import = Import::open_files(&[SourceFile::from_bytes("hips.csv", table.into())], &options, |_| {})?;
    Ok(Timeline::from_messages(import.collect::<Result<Vec<_>, _>>()?)?)
}

pub fn report(timeline: &Timeline) -> Result<String> {
    let mut limbs = Vec::new();
    each_pair(timeline, timeline, |_, _, real, drawn| {
        let bones = [0, 1].into_iter().flat_map(|side| [0, 1, 3, 4].map(|from| (side, from)));
        limbs.extend(bones.map(|(side, from)| degrees(real.bone(side, from), drawn.bone(side, from))));
    });
    let [median, most] = percentiles(&mut limbs, [50, 90]);
    let mut text = format!("with joints: limbs point {median:.1}° from the measured ones, p90 {most:.1}°\n");

    let (mut hips, mut values) = (Vec::new(), MEASURES.map(|_| [Vec::new(), Vec::new()]));
    each_pair(timeline, &positions_alone(timeline)?, |frame, ix, real, drawn| {
        if timeline.person(ix).role != Role::Outfield || real.0[0][0].z < STANDING_METRES {
            return;
        }
        hips.push(real.left().angle_to(drawn.left()).abs().to_degrees());
        let near = |ms: f64| {
            timeline.frame_shown_at(frame.t() as f64 + ms).and_then(|near| Some((near, near.person(ix)?.pos)))
        };
        let Some(((before, from), (after, to))) = near(-250.0).zip(near(250.0)) else { return };
        let speed = from.distance(to) / before.seconds_to(after);
        for ((_, _, measure), values) in
            MEASURES.iter().zip(&mut values).filter(|(row, _)| row.1.contains(&speed))
        {
            values[0].push(measure(&real));
            values[1].push(measure(&drawn));
        }
    });
    let [median, most] = percentiles(&mut hips, [50, 90]);
    writeln!(text, "without:     hips point {median:.1}° from the measured ones, p90 {most:.1}°")?;
    writeln!(text, "  5th, 50th, 95th percentile    measured           drawn   ratio of ranges")?;
    for ((name, ..), values) in MEASURES.iter().zip(values) {
        let [real, drawn] = values.map(|mut values| percentiles(&mut values, [5, 50, 95]));
        let [left, right] =
            [real, drawn].map(|[low, median, high]| format!("{low:4.0} {median:4.0} {high:4.0}"));
        writeln!(text, "  {name:24}{left}  {right}   {:.2}", (drawn[2] - drawn[0]) / (real[2] - real[0]))?;
    }
    Ok(text)
}
