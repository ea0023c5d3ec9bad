//! What everyone looks like: kit, number, name, build, skin and hair.

mod kits;

use touchline_model::{Color, Person, PersonIx, Role, Side, Timeline};

use kits::KitChoices;
pub use kits::KitColors;

#[rustfmt::skip]
const SKINS: [u32; 8] = [0xEBC0A2, 0xE0AE8C, 0xD6A27E, 0xC68E68, 0xB07A54, 0x8F5E3E, 0x70472F, 0x573624];
const DARK_HAIR: [u32; 3] = [0x14100E, 0x1D1611, 0x2A1E16];
const ANY_HAIR: [u32; 7] = [0x16110E, 0x241A13, 0x33241A, 0x4A3322, 0x6B4A2B, 0xA07C48, 0x5E321C];
const BOOTS: [u32; 8] = [0xF2F2EE, 0xD8F022, 0xFF6A1E, 0x18181A, 0xF03C78, 0x35C8E8, 0xF2F2EE, 0xF5C518];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    kit_choices: KitChoices,
    looks: Vec<Look>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub side: Option<Side>,
    pub role: Role,
    pub kit: KitColors,
    /// 0 if unknown, and then not printed.
    pub number: u16,
    /// What the back of the shirt says: the family name, in capitals.
    pub shirt_name: String,
    /// In metres.
    pub height: f32,
    /// Girth against the nominal body's, near 1.
    pub girth: f32,
    pub skin: Color,
    pub hair: Color,
    pub hair_style: HairStyle,
    /// From 0, clean-shaven, to 1.
    pub beard: f32,
    pub boots: Color,
    pub long_sleeves: bool,
    pub left_footed: bool,
    /// A hash of the id, for whatever else should differ between people.
    pub seed: u32,
    pub avatar_uri: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HairStyle {
    Shaved,
    Short,
    Quiff,
    Curls,
    Long,
}

impl Cast {
    /// Cheap enough to call again whenever [`is_current`](Self::is_current) says no.
    pub fn of(timeline: &Timeline) -> Self {
        let kit_choices = KitChoices::resolve(timeline.init());
        Self {
            looks: timeline.people().iter().map(|person| Look::of(person, &kit_choices)).collect(),
            kit_choices,
        }
    }

    /// Whether everyone in the Timeline has a look. A new `match.init` also calls for a new Cast.
    pub fn is_current(&self, timeline: &Timeline) -> bool {
        self.looks.len() == timeline.people().len()
    }

    /// The outfield kit, after any clash is resolved.
    pub fn team_kit(&self, side: Side) -> KitColors {
        self.kit_choices.teams[side.index()]
    }

    /// Someone who joined after the Cast was made looks like a stranger.
    pub fn look(&self, ix: PersonIx) -> &Look {
        self.looks.get(ix.index()).unwrap_or(&STRANGER)
    }

    /// In order of [`PersonIx`].
    pub fn looks(&self) -> &[Look] {
        &self.looks
    }
}

static STRANGER: Look = Look {
    side: None,
    role: Role::Outfield,
    kit: KitColors::NEUTRAL,
    number: 0,
    shirt_name: String::new(),
    height: 1.8,
    girth: 1.0,
    skin: Color::hex(SKINS[3]),
    hair: Color::hex(DARK_HAIR[1]),
    hair_style: HairStyle::Short,
    beard: 0.0,
    boots: Color::hex(BOOTS[0]),
    long_sleeves: false,
    left_footed: false,
    seed: 0,
    avatar_uri: None,
};

impl Look {
    pub(crate) fn scale(&self) -> f32 {
        self.height / crate::NOMINAL_HEIGHT
    }

    fn of(person: &Person, kit_choices: &KitChoices) -> Self {
        use HairStyle::*;
        let seed = person
            .player
            .id
            .bytes()
            .fold(0x811C_9DC5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let roll = |salt| chance(seed, salt);
        let pick = |salt, from: &[u32]| Color::hex(from[(roll(salt) * from.len() as f32) as usize]);
        let tone = (roll(1) * SKINS.len() as f32) as usize;
        let is_dark = tone >= 4;
        let styles = if is_dark {
            [Shaved, Shaved, Short, Short, Curls, Curls]
        } else {
            [Shaved, Short, Short, Quiff, Quiff, Long]
        };
        let (shortest, range) = if person.role == Role::Keeper { (1.86, 0.09) } else { (1.72, 0.19) };
        Self {
            side: person.side,
            role: person.role,
            kit: kit_choices.kit_for(person),
            number: person.player.number,
            shirt_name: person.family_name().unwrap_or_default().to_uppercase(),
            height: shortest + range * roll(2),
            girth: 0.95 + 0.1 * roll(3),
            skin: Color::hex(SKINS[tone]),
            hair: pick(4, if tone >= 3 { &DARK_HAIR } else { &ANY_HAIR }),
            hair_style: styles[(roll(5) * 6.0) as usize],
            beard: (roll(6) * 2.0 - 1.0).max(0.0),
            boots: if person.role == Role::Official { Color::hex(0x18181A) } else { pick(7, &BOOTS) },
            long_sleeves: person.role == Role::Keeper || person.role == Role::Outfield && roll(8) < 0.12,
            left_footed: roll(9) < 0.22,
            seed,
            avatar_uri: person.player.avatar_uri.clone().filter(|uri| !uri.trim().is_empty()),
        }
    }
}

/// A number from 0 up to 1 that is always the same for a seed and a salt.
pub(crate) fn chance(seed: u32, salt: u32) -> f32 {
    let mut hash = seed ^ salt.wrapping_mul(0x9E37_79B9);
    for multiplier in [0x7FEB_352D, 0x846C_A68B] {
        hash = (hash ^ (hash >> 16)).wrapping_mul(multiplier);
    }
    ((hash ^ (hash >> 16)) >> 8) as f32 / (1 << 24) as f32
}
