//! Where each of the eleven stands within the team's block.

use glam::Vec2;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Formation {
    #[default]
    #[serde(rename = "4-3-3")]
    FourThreeThree,
    #[serde(rename = "4-4-2")]
    FourFourTwo,
    #[serde(rename = "4-2-3-1")]
    FourTwoThreeOne,
    #[serde(rename = "3-5-2")]
    ThreeFiveTwo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Keeper,
    CentreBack,
    FullBack,
    Holder,
    Midfielder,
    Winger,
    Striker,
}

impl Role {
    pub const POSITIONS: &str = "GK, CB, LB, RB, LWB, RWB, DF, DM, CM, AM, MF, LM, RM, LW, RW, ST, CF or FW";

    pub fn of_position(position: &str) -> Option<Self> {
        Some(match position.trim().to_ascii_uppercase().as_str() {
            "GK" => Self::Keeper,
            "CB" | "DF" => Self::CentreBack,
            "LB" | "RB" | "LWB" | "RWB" => Self::FullBack,
            "DM" | "CDM" => Self::Holder,
            "CM" | "AM" | "CAM" | "MF" => Self::Midfielder,
            "LM" | "RM" | "LW" | "RW" => Self::Winger,
            "ST" | "CF" | "FW" => Self::Striker,
            _ => return None,
        })
    }

    pub fn is_defender(self) -> bool {
        matches!(self, Self::CentreBack | Self::FullBack)
    }

    /// How badly one role fills in for another.
    pub fn distance(self, other: Self) -> f32 {
        let rank = |role| if role == Self::Keeper { -100.0 } else { f32::from(role as u8) };
        (rank(self) - rank(other)).abs()
    }
}

/// In each point x runs from 0, the back line, to 1, the front; and y from −1, the right, to 1, the left.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub role: Role,
    pub defending: Vec2,
    pub attacking: Vec2,
}

const fn slot(role: Role, defending: (f32, f32), attacking: (f32, f32)) -> Slot {
    Slot {
        role,
        defending: Vec2::new(defending.0, defending.1),
        attacking: Vec2::new(attacking.0, attacking.1),
    }
}

impl Formation {
    /// The keeper first.
    pub fn slots(self) -> [Slot; 11] {
        use Role::*;
        const BACK_FOUR: &[Slot] =
            &[slot(CentreBack, (0.0, 0.3), (0.0, 0.38)), slot(FullBack, (0.04, 0.9), (0.33, 0.95))];
        // Each of `pairs` stands on the left and has a twin on the right.
        let (back, pairs, middle): (_, &[Slot], &[Slot]) = match self {
            Self::FourThreeThree => (
                BACK_FOUR,
                &[slot(Midfielder, (0.5, 0.42), (0.6, 0.4)), slot(Winger, (0.7, 0.95), (0.93, 0.9))],
                &[slot(Holder, (0.3, 0.0), (0.3, 0.0)), slot(Striker, (1.0, 0.0), (1.0, 0.0))],
            ),
            Self::FourFourTwo => (
                BACK_FOUR,
                &[
                    slot(Midfielder, (0.42, 0.3), (0.42, 0.26)),
                    slot(Winger, (0.52, 0.98), (0.8, 0.9)),
                    slot(Striker, (0.97, 0.27), (0.98, 0.22)),
                ],
                &[],
            ),
            Self::FourTwoThreeOne => (
                BACK_FOUR,
                &[slot(Holder, (0.36, 0.3), (0.37, 0.27)), slot(Winger, (0.62, 0.95), (0.88, 0.86))],
                &[slot(Midfielder, (0.74, 0.0), (0.72, 0.0)), slot(Striker, (1.0, 0.0), (1.0, 0.0))],
            ),
            Self::ThreeFiveTwo => (
                &[],
                &[
                    slot(CentreBack, (0.0, 0.5), (0.07, 0.58)),
                    slot(FullBack, (0.16, 1.05), (0.66, 1.0)),
                    slot(Midfielder, (0.54, 0.52), (0.6, 0.42)),
                    slot(Striker, (0.97, 0.27), (0.98, 0.24)),
                ],
                &[slot(CentreBack, (0.0, 0.0), (0.0, 0.0)), slot(Holder, (0.38, 0.0), (0.35, 0.0))],
            ),
        };
        let flip = Vec2::new(1.0, -1.0);
        let twins = back.iter().chain(pairs).flat_map(|&left| {
            [left, Slot { defending: left.defending * flip, attacking: left.attacking * flip, ..left }]
        });
        let mut slots = [slot(Keeper, (0.0, 0.0), (0.0, 0.0)); 11];
        for (place, outfield) in slots[1..].iter_mut().zip(twins.chain(middle.iter().copied())) {
            *place = outfield;
        }
        slots
    }
}
