//! Pictures for a page, as SVG in metres. They take their colours from the page's classes.

use std::fmt::Write;

use glam::Vec2;
use touchline_model::{Millis, Pitch, Side, Timeline};

use crate::playlist::escaped;
use crate::{Ending, Moment, Network, Situation};

/// A pitch, +x to the right, with marks laid on it one by one.
pub(super) struct PitchPicture(String);

impl PitchPicture {
    pub fn new(pitch: &Pitch, title: &str) -> Self {
        let (Vec2 { x, y }, size) = (-pitch.size / 2.0 - 3.0, pitch.size + 6.0);
        let mut svg = format!(
            r#"<svg viewBox="{x} {y} {} {}" role="img" aria-label="{}"><path class="lines" d=""#,
            size.x,
            size.y,
            escaped(title)
        );
        let lines = pitch.markings().into_iter().map(|marking| marking.points());
        for line in lines.chain(pitch.goal_outlines().map(Vec::from)) {
            for (index, point) in line.iter().enumerate() {
                _ = write!(svg, "{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, point.x, -point.y);
            }
        }
        Self(svg + r#""/>"#)
    }

    pub fn dot(&mut self, at: Vec2, radius: f32, class: &str, title: &str) {
        let title =
            if title.is_empty() { String::new() } else { format!("<title>{}</title>", escaped(title)) };
        _ = write!(
            self.0,
            r#"<circle class="{class}" cx="{:.1}" cy="{:.1}" r="{radius:.2}">{title}</circle>"#,
            at.x, -at.y
        );
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, class: &str) {
        let path = format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, -from.y, to.x, -to.y);
        _ = write!(self.0, r#"<path class="{class} link" stroke-width="{width:.2}" d="{path}"/>"#);
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }
}

pub(super) fn class(side: Side) -> &'static str {
    side.name()
}

/// Home attacks to the right, and away to the left. A shot's area is its xG.
pub(super) fn moments(timeline: &Timeline, moments: &[Moment], title: &str) -> String {
    let mut picture = PitchPicture::new(timeline.pitch(), title);
    for moment in moments {
        let Some(place) = moment.place else { continue };
        let style = match moment.ending {
            Some(Ending::Goal) => "goal",
            Some(Ending::OnTarget | Ending::Shot) => "",
            _ => "hollow",
        };
        let words = format!("{} {}", timeline.clock_at(moment.t as f64), moment.title());
        let (turn, radius) = (moment.side.sign(), moment.xg.map_or(1.1, shot_radius));
        picture.dot(place * turn, radius, &format!("{} {style}", class(moment.side)), &words);
    }
    picture.finish()
}

/// In metres, so that a shot's area follows its xG.
pub fn shot_radius(xg: f32) -> f32 {
    (3.2 * xg.sqrt()).max(0.5)
}

/// The team attacks to the right.
pub(super) fn network(timeline: &Timeline, network: &Network, side: Side) -> String {
    let mut picture = PitchPicture::new(timeline.pitch(), "Pass network");
    let turn = side.sign();
    let busiest = network.links.values().copied().max().unwrap_or(1).max(4) as f32;
    for ((a, b), &count) in network.links.iter().filter(|&(_, &count)| count as f32 >= busiest / 6.0) {
        if let Some((a, b)) = network.nodes.get(a).zip(network.nodes.get(b)) {
            picture.line(a.0 * turn, b.0 * turn, 1.2 * count as f32 / busiest, class(side));
        }
    }
    for (&ix, &(place, touches)) in &network.nodes {
        let (player, at) = (&timeline.person(ix).player, place * turn);
        picture.dot(at, 2.4, class(side), &format!("{}: {touches} passes made or received", player.name));
        if player.number > 0 {
            _ = write!(
                picture.0,
                r#"<text class="shirt" x="{:.1}" y="{:.1}">{}</text>"#,
                at.x,
                1.0 - at.y,
                player.number
            );
        }
    }
    picture.finish()
}

/// The team with the ball attacks to the right.
pub(super) fn situation(pitch: &Pitch, situation: &Situation) -> String {
    let mut picture = PitchPicture::new(pitch, "The players and the ball");
    for (team, side) in situation.teams.iter().zip(Side::BOTH) {
        for &(pos, vel) in team {
            picture.line(pos, pos + vel, 0.4, class(side));
            picture.dot(pos, 1.4, class(side), "");
        }
    }
    picture.dot(situation.ball.0, 1.0, "ball", "");
    picture.finish()
}

/// A bar for each minute: home's above the line, and away's below. Goals are dots.
pub(super) fn momentum(
    timeline: &Timeline,
    minutes: &[(Millis, f32)],
    (from, to): (Millis, Millis),
) -> String {
    let x = |t: Millis| 4.0 + 292.0 * (t - from) as f32 / (to - from).max(1) as f32;
    let peak = minutes.iter().fold(0.2_f32, |peak, (_, lead)| peak.max(lead.abs()));
    let mut svg = r#"<svg viewBox="0 -22 300 50" role="img" aria-label="Momentum">"#.to_owned();
    for &(t, lead) in minutes {
        let (left, right, height) =
            (x((t - 26_000).max(from)), x((t + 26_000).min(to)), 17.0 * lead.abs() / peak);
        let (side, top) = if lead > 0.0 { (Side::Home, -height) } else { (Side::Away, 0.0) };
        let (class, width) = (class(side), right - left);
        _ = write!(
            svg,
            r#"<rect class="{class} bar" x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}"/>"#
        );
    }
    svg += r#"<path class="lines" d="M4 0H296"/>"#;
    for goal in timeline.goals().filter(|goal| (from..=to).contains(&goal.t)) {
        let y = if goal.side == Side::Home { -19.5 } else { 19.5 };
        _ = write!(
            svg,
            r#"<circle class="{} goal" cx="{:.1}" cy="{y}" r="1.5"/>"#,
            class(goal.side),
            x(goal.t)
        );
    }
    for t in (0..=6).map(|sixth| from + (to - from) * sixth / 6) {
        let minute = timeline.clock_at(t as f64).minute_label();
        _ = write!(
            svg,
            r#"<text class="tick" x="{:.1}" y="26.5">{}</text>"#,
            x(t).clamp(6.0, 293.0),
            escaped(&minute)
        );
    }
    svg + "</svg>"
}
