//! Who wears what, so that no two groups on the pitch can be mistaken for each other.

use glam::{Mat3, Vec3};
use touchline_model::{Color, Kit, KitPattern, MatchInit, Role, Side};

/// Shirts nearer than this in Oklab are hard to tell apart in the wide shot. Tuned by eye.
const CLASH: f32 = 0.18;
/// Added to every colour before comparing: Oklab would otherwise put two near-blacks far apart.
const GLARE: f32 = 0.02;
const LEGIBLE_LIGHTNESS: f32 = 0.25;
const WHITE: Color = Color::hex(0xF4F4F2);
const BLACK: Color = Color::hex(0x17181C);
const KEEPER_SHIRTS: [u32; 7] = [0xF2D21B, 0x19C4D8, 0xFF7A1A, 0xE0409A, 0x35D05A, 0x7A45D0, 0x24262B];
const OFFICIAL_SHIRTS: [u32; 6] = [0x17181C, 0xE8F02A, 0x3ED6E8, 0xF0509A, 0xE8362A, 0x45E070];
const NEUTRAL_SHIRTS: [u32; 4] = [0x969696, 0xC9B48A, 0x55585E, 0xB9A0D8];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KitColors {
    pub shirt: Color,
    pub shorts: Color,
    pub socks: Color,
    /// Collar, cuffs and seams.
    pub trim: Color,
    /// Numbers and names; always legible on the shirt.
    pub text: Color,
}

impl KitColors {
    pub(super) const NEUTRAL: Self = {
        let grey = Color::GREY;
        Self { shirt: grey, shorts: grey, socks: grey, trim: WHITE, text: WHITE }
    };

    fn new(shirt: Color, shorts: Color, text: Option<Color>) -> Self {
        let lightness = oklab(shirt).x;
        let is_legible = |text: &Color| (oklab(*text).x - lightness).abs() >= LEGIBLE_LIGHTNESS;
        let text = [text.unwrap_or(WHITE), shorts].into_iter().find(is_legible);
        let text = text.unwrap_or(if lightness > 0.62 { BLACK } else { WHITE });
        let trim = if difference(shirt, shorts) > CLASH { shorts } else { text };
        Self { shirt, shorts, socks: shirt, trim, text }
    }
}

impl Default for KitColors {
    fn default() -> Self {
        Self::NEUTRAL
    }
}

/// A whole kit, as it is worn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outfit {
    pub colors: KitColors,
    pub pattern: KitPattern,
    pub pattern_color: Color,
    pub sleeves: Color,
}

impl Outfit {
    fn plain(colors: KitColors) -> Self {
        Self { colors, pattern: KitPattern::Plain, pattern_color: colors.shirt, sleeves: colors.shirt }
    }

    fn of(kit: &Kit) -> Self {
        let (design, usual) = (kit.design(), KitColors::new(kit.primary, kit.secondary, kit.text));
        let colors = KitColors {
            shorts: design.shorts.unwrap_or(usual.shorts),
            socks: design.socks.unwrap_or(usual.socks),
            trim: design.trim.unwrap_or(usual.trim),
            ..usual
        };
        Self {
            colors,
            pattern: design.pattern,
            pattern_color: design.pattern_color.unwrap_or(usual.trim),
            sleeves: design.sleeves.unwrap_or(usual.shirt),
        }
    }
}

impl Default for Outfit {
    fn default() -> Self {
        Self::plain(KitColors::NEUTRAL)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct KitChoices {
    pub teams: [Outfit; 2],
    keepers: [Outfit; 2],
    officials: Outfit,
    strangers: Outfit,
}

impl KitChoices {
    /// The home side keeps its kit. Each later group takes its first choice that clashes with none before it.
    pub fn resolve(init: &MatchInit) -> Self {
        let [home, away] = [&init.teams[0].kit, &init.teams[1].kit];
        let plain = |shirt: u32| Outfit::plain(KitColors::new(Color::hex(shirt), Color::hex(shirt), None));
        let mut worn = ShirtsInUse(Vec::new());
        let changes = [away.secondary, WHITE, BLACK]
            .map(|shirt| Outfit::plain(KitColors::new(shirt, away.primary, away.text)));
        let teams =
            [worn.choose([Outfit::of(home)]), worn.choose([Outfit::of(away)].into_iter().chain(changes))];
        let stated = [home, away].map(|kit| kit.goalkeeper.as_deref().map(Outfit::of));
        // A keeper whose kit is stated chooses before one whose kit is made up.
        let mut keepers = [Outfit::default(); 2];
        for side in if stated[0].is_none() { [1, 0] } else { [0, 1] } {
            keepers[side] = worn.choose(stated[side].into_iter().chain(KEEPER_SHIRTS.map(plain)));
        }
        let officials = worn.choose(OFFICIAL_SHIRTS.map(plain)).colors;
        let officials = Outfit::plain(KitColors { shorts: BLACK, socks: BLACK, ..officials });
        Self { teams, keepers, officials, strangers: worn.choose(NEUTRAL_SHIRTS.map(plain)) }
    }

    pub fn worn_by(&self, role: Role, side: Option<Side>) -> Outfit {
        match (role, side) {
            (Role::Official, _) => self.officials,
            (_, None) => self.strangers,
            (Role::Keeper, Some(side)) => self.keepers[side.index()],
            (Role::Outfield, Some(side)) => self.teams[side.index()],
        }
    }
}

/// The shirts already on the pitch.
struct ShirtsInUse(Vec<Color>);

impl ShirtsInUse {
    /// The first choice that clashes with nothing, or else the one that clashes least.
    fn choose(&mut self, choices: impl IntoIterator<Item = Outfit>) -> Outfit {
        let clearance = |kit: &Outfit| {
            self.0.iter().map(|&worn| difference(worn, kit.colors.shirt)).fold(CLASH, f32::min)
        };
        let best = choices
            .into_iter()
            .reduce(|best, kit| if clearance(&kit) > clearance(&best) { kit } else { best });
        let kit = best.unwrap_or_default();
        self.0.push(kit.colors.shirt);
        kit
    }
}

pub(super) fn difference(a: Color, b: Color) -> f32 {
    oklab(a).distance(oklab(b))
}

/// Björn Ottosson's perceptual colour space (2020): lightness, then two opponent axes.
fn oklab(color: Color) -> Vec3 {
    let cones_from_rgb = Mat3::from_cols_array(&[
        0.41222, 0.21190, 0.08830, 0.53633, 0.68070, 0.28172, 0.05145, 0.10740, 0.62998,
    ]);
    let lab_from_cones = Mat3::from_cols_array(&[
        0.21045, 1.97800, 0.02590, 0.79362, -2.42859, 0.78277, -0.00407, 0.45059, -0.80868,
    ]);
    lab_from_cones * (cones_from_rgb * color.to_linear() + GLARE).map(f32::cbrt)
}
