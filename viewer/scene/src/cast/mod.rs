//! What everyone looks like: kit, number, name, build, skin and hair.

mod features;
mod kits;

use touchline_model::{Color, KitDesign, Person, PersonIx, Role, Side, Timeline};

use features::{Body, DARK_HAIR, SKINS};
pub use features::{Features, Haircut};
use kits::KitChoices;
pub use kits::{KitColors, Outfit};

const BOOTS: [u32; 8] = [0xF2F2EE, 0xD8F022, 0xFF6A1E, 0x18181A, 0xF03C78, 0x35C8E8, 0xF2F2EE, 0xF5C518];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    kit_choices: KitChoices,
    looks: Vec<Look>,
    features: Vec<Features>,
    designs: [KitDesign; 2],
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
        let (init, mut faults) = (timeline.init(), Vec::new());
        let kit_choices = KitChoices::resolve(init);
        let dress = |person: &Person| {
            let hash = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            let seed = person.player.id.bytes().fold(0x811C_9DC5, hash);
            let team = person.side.map(|side| &init.teams[side.index()].extra);
            let body = Body::of(person, team, seed, &mut faults);
            (Look::of(person, &body, seed, &kit_choices), body.features)
        };
        let (looks, features) = timeline.people().iter().map(dress).unzip();
        if let Some(first) = faults.first() {
            tracing::warn!("{first}; such looks are made up instead ({} in all)", faults.len());
        }
        Self { looks, features, designs: [0, 1].map(|side| init.teams[side].kit.design()), kit_choices }
    }

    /// Whether everyone in the Timeline has a look. A new `match.init` also calls for a new Cast.
    pub fn is_current(&self, timeline: &Timeline) -> bool {
        self.looks.len() == timeline.people().len()
    }

    /// The outfield kit, after any clash is resolved.
    pub fn team_kit(&self, side: Side) -> KitColors {
        self.kit_choices.teams[side.index()].colors
    }

    /// As the stream states it. The crest and the sponsor are on every shirt that the side wears.
    pub fn design(&self, side: Side) -> &KitDesign {
        &self.designs[side.index()]
    }

    pub fn outfit(&self, ix: PersonIx) -> Outfit {
        let look = self.look(ix);
        self.kit_choices.worn_by(look.role, look.side)
    }

    pub fn features(&self, ix: PersonIx) -> Features {
        self.features.get(ix.index()).copied().unwrap_or_default()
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

    fn of(person: &Person, body: &Body, seed: u32, kit_choices: &KitChoices) -> Self {
        let roll = |salt| chance(seed, salt);
        let boots = Color::hex(BOOTS[(roll(7) * BOOTS.len() as f32) as usize]);
        Self {
            side: person.side,
            role: person.role,
            kit: kit_choices.worn_by(person.role, person.side).colors,
            number: person.player.number,
            shirt_name: person.family_name().unwrap_or_default().to_uppercase(),
            height: body.height,
            girth: body.girth,
            skin: body.skin,
            hair: body.hair,
            hair_style: body.features.haircut.style(),
            beard: body.beard,
            boots: if person.role == Role::Official { Color::hex(0x18181A) } else { boots },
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
