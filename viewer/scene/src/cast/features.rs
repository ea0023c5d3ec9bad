//! Height, build, skin and hair: what a roster's `meta` states, and for the rest a hash of the id.

use touchline_model::{Color, Extra, Person, Role, printable};

use super::{HairStyle, chance};

/// From fair to dark.
#[rustfmt::skip]
pub(super) const SKINS: [u32; 8] = [0xE6B99C, 0xDBAA8A, 0xCF9C7A, 0xBF8A66, 0xA87552, 0x8A5B3D, 0x6C452F, 0x523425];
pub(super) const DARK_HAIR: [u32; 3] = [0x14100E, 0x1D1611, 0x2A1E16];
const ANY_HAIR: [u32; 7] = [0x16110E, 0x241A13, 0x33241A, 0x4A3322, 0x6B4A2B, 0xA07C48, 0x5E321C];

const SKIN_NAMES: [(&str, u32); 6] = [
    ("fair", SKINS[0]),
    ("light", SKINS[1]),
    ("olive", SKINS[3]),
    ("tan", SKINS[4]),
    ("brown", SKINS[5]),
    ("dark", SKINS[7]),
];
const HAIR_NAMES: [(&str, u32); 7] = [
    ("black", 0x14100E),
    ("brown", 0x40291B),
    ("blond", 0xB08D55),
    ("blonde", 0xB08D55),
    ("red", 0x86401C),
    ("grey", 0x8C8A86),
    ("gray", 0x8C8A86),
];
const BUILDS: [(&str, f32); 4] = [("slim", 0.92), ("average", 1.0), ("strong", 1.08), ("heavy", 1.18)];
const BEARDS: [(&str, f32); 3] = [("none", 0.0), ("stubble", 0.4), ("full", 1.0)];
const GENDERS: [(&str, bool); 8] = [
    ("female", true),
    ("women", true),
    ("woman", true),
    ("f", true),
    ("male", false),
    ("men", false),
    ("man", false),
    ("m", false),
];

/// What a [`Look`](super::Look) has no field for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Features {
    pub is_woman: bool,
    pub haircut: Haircut,
    /// From -1 to 1: the nose's size, the lips' fullness, the jaw's width and the face's length.
    pub face: [f32; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Haircut {
    Bald,
    Shaved,
    #[default]
    Short,
    Fade,
    Quiff,
    Tousled,
    Curls,
    Afro,
    Long,
    Bun,
    Ponytail,
}

impl Haircut {
    const NAMES: [(&str, Self); 11] = [
        ("bald", Self::Bald),
        ("shaved", Self::Shaved),
        ("short", Self::Short),
        ("fade", Self::Fade),
        ("quiff", Self::Quiff),
        ("tousled", Self::Tousled),
        ("curls", Self::Curls),
        ("afro", Self::Afro),
        ("long", Self::Long),
        ("bun", Self::Bun),
        ("ponytail", Self::Ponytail),
    ];

    pub(super) fn style(self) -> HairStyle {
        match self {
            Self::Bald | Self::Shaved => HairStyle::Shaved,
            Self::Short | Self::Fade | Self::Tousled => HairStyle::Short,
            Self::Quiff => HairStyle::Quiff,
            Self::Curls | Self::Afro => HairStyle::Curls,
            Self::Long | Self::Bun | Self::Ponytail => HairStyle::Long,
        }
    }
}

pub(super) struct Body {
    pub features: Features,
    pub height: f32,
    pub girth: f32,
    pub skin: Color,
    pub hair: Color,
    pub beard: f32,
}

impl Body {
    /// `team` holds the team's own extra fields. Values that cannot be used are described in `faults`.
    pub fn of(person: &Person, team: Option<&Extra>, seed: u32, faults: &mut Vec<String>) -> Self {
        use Haircut::*;
        let roll = |salt| chance(seed, salt);
        let pick = |salt, count: usize| (roll(salt) * count as f32) as usize;
        let mut of_team = Stated { fields: team, owner: "a team", faults };
        let is_womens = of_team.named("gender", &GENDERS).unwrap_or(false);
        let mut stated = Stated { fields: person.player.meta.as_ref(), owner: &person.player.id, faults };

        let is_woman = stated.named("gender", &GENDERS).unwrap_or(is_womens);
        let skin = stated.color("skin", &SKIN_NAMES).unwrap_or(Color::hex(SKINS[pick(1, SKINS.len())]));
        let is_darker_than = |tone: usize| skin.0[0] <= Color::hex(SKINS[tone]).0[0];
        let cuts = match (is_woman, is_darker_than(4)) {
            (true, true) => [Ponytail, Ponytail, Ponytail, Bun, Bun, Bun, Curls, Afro],
            (true, false) => [Ponytail, Ponytail, Ponytail, Ponytail, Ponytail, Bun, Bun, Tousled],
            (false, true) => [Shaved, Shaved, Fade, Fade, Short, Curls, Curls, Afro],
            (false, false) => [Shaved, Short, Fade, Tousled, Tousled, Quiff, Quiff, Long],
        };
        let colors: &[u32] = if is_darker_than(3) { &DARK_HAIR } else { &ANY_HAIR };
        let (shortest, range) = if person.role == Role::Keeper { (1.86, 0.09) } else { (1.72, 0.19) };
        let height = shortest + range * roll(2) - if is_woman { 0.13 } else { 0.0 };
        let beard = if is_woman { 0.0 } else { (roll(6) * 2.0 - 0.9).clamp(0.12, 1.0) };
        Self {
            features: Features {
                is_woman,
                haircut: stated.named("hair", &Haircut::NAMES).unwrap_or(cuts[pick(5, cuts.len())]),
                face: [10, 11, 12, 13].map(|salt| roll(salt) * 2.0 - 1.0),
            },
            height: stated.read("height", "metres or centimetres, from 1 to 2.3 m", metres).unwrap_or(height),
            girth: stated.named("build", &BUILDS).unwrap_or(0.94 + 0.13 * roll(3)),
            skin,
            hair: stated
                .color("hair_color", &HAIR_NAMES)
                .unwrap_or(Color::hex(colors[pick(4, colors.len())])),
            beard: stated.named("beard", &BEARDS).unwrap_or(beard),
        }
    }
}

fn metres(text: &str) -> Option<f32> {
    let number: f32 = text.trim_end_matches(['c', 'm', ' ']).replace(',', ".").parse().ok()?;
    [number, number / 100.0].into_iter().find(|metres| (1.0..=2.3).contains(metres))
}

struct Stated<'a> {
    fields: Option<&'a Extra>,
    owner: &'a str,
    faults: &'a mut Vec<String>,
}

impl Stated<'_> {
    fn read<T>(&mut self, key: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value = self.fields?.get(key).filter(|value| !value.is_null() && *value != "")?;
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
        let found = parse(&text);
        if found.is_none() {
            let owner = self.owner;
            self.faults.push(
                printable(&format!("the {key} of {owner:.40}, \"{text:.40}\", is not {expected}")).into(),
            );
        }
        found
    }

    fn named<T: Copy>(&mut self, key: &str, names: &[(&str, T)]) -> Option<T> {
        self.read(key, &one_of(names), |text| look_up(names, text))
    }

    fn color(&mut self, key: &str, names: &[(&str, u32)]) -> Option<Color> {
        let parse = |text: &str| look_up(names, text).map(Color::hex).or_else(|| Color::parse(text));
        self.read(key, &format!("#RRGGBB or {}", one_of(names)), parse)
    }
}

fn look_up<T: Copy>(names: &[(&str, T)], text: &str) -> Option<T> {
    names.iter().find(|(name, _)| *name == text).map(|&(_, value)| value)
}

fn one_of<T>(names: &[(&str, T)]) -> String {
    format!("one of {}", names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "))
}
