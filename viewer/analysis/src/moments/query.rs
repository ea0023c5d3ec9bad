//! Which moments are wanted.

use glam::Vec2;
use touchline_model::{Millis, PersonIx, Pitch, Side};

use super::{Ending, Moment};

/// A part of the pitch, as the moment's own team sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zone {
    OwnThird,
    MiddleThird,
    FinalThird,
    OwnHalf,
    OppositionHalf,
    Box,
    OwnBox,
    Left,
    Centre,
    Right,
}

impl Zone {
    pub const ALL: [Self; 10] = {
        use Zone::*;
        [OwnThird, MiddleThird, FinalThird, OwnHalf, OppositionHalf, Box, OwnBox, Left, Centre, Right]
    };

    #[rustfmt::skip]
    pub fn name(self) -> &'static str {
        [
            "own-third", "middle-third", "final-third", "own-half", "opposition-half", "box", "own-box", "left",
            "centre", "right",
        ][self as usize]
    }

    pub fn words(self) -> String {
        self.name().replace('-', " ")
    }

    /// `place` is turned so that the team attacks +x. The wings lie outside the penalty area's width.
    pub fn contains(self, place: Vec2, pitch: &Pitch) -> bool {
        let area = pitch.football.map_or(pitch.size * Vec2::new(0.16, 0.3), |marks| marks.penalty_area);
        let (third, goal_line) = (pitch.size.x / 6.0, pitch.size.x / 2.0);
        match self {
            Self::OwnThird => place.x < -third,
            Self::MiddleThird => place.x.abs() <= third,
            Self::FinalThird => place.x > third,
            Self::OwnHalf => place.x < 0.0,
            Self::OppositionHalf => place.x >= 0.0,
            Self::Box => place.x >= goal_line - area.x && place.y.abs() <= area.y,
            Self::OwnBox => Self::Box.contains(-place, pitch),
            Self::Left => place.y > area.y,
            Self::Centre => place.y.abs() <= area.y,
            Self::Right => place.y < -area.y,
        }
    }

    pub(super) fn third_of(place: Vec2, pitch: &Pitch) -> Self {
        Self::ALL.into_iter().find(|zone| zone.contains(place, pitch)).unwrap_or(Self::MiddleThird)
    }
}

/// A `None` admits any.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Query {
    pub side: Option<Side>,
    pub player: Option<PersonIx>,
    pub zone: Option<Zone>,
    pub ending: Option<Ending>,
    pub from: Option<Millis>,
    pub to: Option<Millis>,
}

impl Query {
    pub fn admits(&self, moment: &Moment, pitch: &Pitch) -> bool {
        self.admits_time_and_side(moment.t, moment.side)
            && self.player.is_none_or(|ix| moment.players.contains(&ix))
            && self.zone.is_none_or(|zone| moment.place.is_some_and(|place| zone.contains(place, pitch)))
            && self.ending.is_none_or(|wanted| moment.ending.is_some_and(|own| wanted.includes(own)))
    }

    pub fn admits_time_and_side(&self, t: Millis, side: Side) -> bool {
        self.side.is_none_or(|wanted| wanted == side)
            && self.from.is_none_or(|from| t >= from)
            && self.to.is_none_or(|to| t <= to)
    }
}
