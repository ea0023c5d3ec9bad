//! Broadcast graphics, painted with egui.
//!
//! They are a function of the Timeline, the Scene and the playhead: every animation runs on stream time. So
//! they are right after any seek, and the same in the window, a still and a clip.

mod canvas;
mod caption;
mod compat;
mod cues;
mod fonts;
mod glyphs;
mod holding_card;
mod inserts;
mod lettering;
mod logos;
mod marks;
mod nameplate;
mod names;
pub mod palette;
mod possession;
mod radar;
mod score_bug;
mod sheet;
mod statistics;
#[cfg(test)]
mod tests;
mod text;
mod ticker;
mod wipe;

use std::collections::HashMap;

use egui::{Align2, Painter, Rect, TextureHandle, pos2, vec2};
use touchline_commentary::Commentator;
use touchline_model::{Branding, PersonIx, Timeline};
use touchline_scene::{Scene, Shot};

pub use compat::*;
pub use fonts::{Weight, install_fonts};
pub use glyphs::{can_set, without_missing_symbols};
pub use holding_card::Hold;
pub use lettering::lettering;
pub use logos::Logos;
pub use names::shown_name;
pub use radar::paint_pitch_preview;
pub use text::one_line;

use canvas::{Canvas, presence};
use possession::Possession;
use sheet::Columns;
use statistics::Statistics;

/// The score bug's top on the tactical board, where it keeps clear of the pitch.
const BOARD_BUG_TOP: f32 = 8.0;

/// From the top right corner, the most room that the channel's logo takes.
const CHANNEL_LOGO: egui::Vec2 = vec2(-170.0, 44.0);

/// A phone's short side in design units, which is about the least that the score bug and a caption fit in.
const HANDHELD_SHORT_SIDE: f32 = 510.0;

/// Which full-screen graphic shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sheet {
    /// The summary at half and full time, and otherwise none.
    #[default]
    Auto,
    Hidden,
    Lineups,
    Statistics,
}

impl Sheet {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Hidden, Self::Lineups, Self::Statistics];

    pub fn name(self) -> &'static str {
        ["auto", "hidden", "lineups", "statistics"][self as usize]
    }
}

#[derive(Clone)]
pub struct Hud {
    /// Off leaves only the wipe, which hides the cut to a replay.
    pub visible: bool,
    pub radar: bool,
    pub nameplates: bool,
    pub ticker: bool,
    pub sheet: Sheet,
    /// Off while goals may be missing from the Timeline, so that a wrong score is never shown.
    pub knows_score: bool,
    /// Points at the foot of the picture to keep clear of, for a player's controls.
    pub bottom_inset: f32,
    /// A side panel covers the radar's corner, so the radar is left out.
    pub is_beside_panel: bool,
    /// Points at the right that such a panel takes, and that a sheet keeps clear of.
    pub side_inset: f32,
    /// A heading and a line under it, which cover the picture.
    pub title_card: Option<[String; 2]>,
    /// On a phone, where graphics in proportion to the picture would be too small to read.
    pub is_handheld: bool,
    /// Square faces, for nameplates and captions.
    pub portraits: HashMap<PersonIx, TextureHandle>,
    /// The channel's name, logos and colours, in place of our own.
    pub branding: Option<Branding>,
    pub logos: Logos,
    /// His language is also that of the graphics.
    pub commentator: Commentator,
    possession: Possession,
}

#[derive(Clone, Copy)]
struct Moment<'a> {
    timeline: &'a Timeline,
    scene: &'a Scene,
    /// The playhead, which runs on during a goal replay.
    t: f64,
    hud: &'a Hud,
}

impl Moment<'_> {
    fn portrait(&self, ix: PersonIx) -> Option<egui::TextureId> {
        self.hud.portraits.get(&ix).map(TextureHandle::id)
    }

    fn score(&self) -> Option<[u32; 2]> {
        self.hud.knows_score.then(|| self.timeline.score_at(self.t))
    }

    /// What stands between the teams' names.
    fn score_text(&self) -> String {
        self.score().map_or_else(
            || self.hud.commentator.language().word("versus").to_owned(),
            |[home, away]| format!("{home} – {away}"),
        )
    }

    /// A caption that names a player would pass for the name of another who is in close-up.
    fn suits(&self, event: &touchline_model::Event) -> bool {
        let (Some(subject), Some(named)) = (self.scene.direction.subject, event.kind.actor()) else {
            return true;
        };
        let id = &self.timeline.person(subject).player.id;
        id == named
            || matches!(&event.kind, touchline_model::EventKind::Substitution { player_out, .. } if player_out == id)
    }

    fn is_replay(&self) -> bool {
        self.scene.direction.shot == Shot::GoalReplay
    }
}

impl Default for Hud {
    fn default() -> Self {
        Self {
            visible: true,
            radar: true,
            nameplates: true,
            ticker: true,
            sheet: Sheet::Auto,
            knows_score: true,
            bottom_inset: 0.0,
            is_beside_panel: false,
            side_inset: 0.0,
            title_card: None,
            is_handheld: false,
            portraits: HashMap::new(),
            branding: None,
            logos: Logos::new(),
            commentator: Commentator::default(),
            possession: Possession::default(),
        }
    }
}

impl Hud {
    /// Forgets what it kept of the last match.
    pub fn begin_match(&mut self) {
        (self.portraits, self.logos, self.possession) = Default::default();
    }

    /// Paints over `picture`, with the playhead at `t`. The context needs [`install_fonts`].
    pub fn paint(&self, painter: &Painter, picture: Rect, timeline: &Timeline, scene: &Scene, t: f64) {
        let canvas = self.canvas(painter, picture);
        let moment = Moment { timeline, scene, t, hud: self };
        if self.visible {
            self.paint_graphics(&canvas, &moment);
        }
        if let Some(progress) = scene.direction.wipe {
            wipe::paint(&canvas, &moment, progress);
        }
        if let Some(words) = &self.title_card {
            holding_card::paint_title(&canvas, self, words);
        }
    }

    /// Covers `picture` with the card that live video shows while it has no play. `so_far` is the match and the
    /// playhead, if there is one.
    pub fn paint_holding_card(
        &self,
        painter: &Painter,
        picture: Rect,
        so_far: Option<(&Timeline, &Scene, f64)>,
        hold: Hold,
    ) {
        let moment = so_far.map(|(timeline, scene, t)| Moment { timeline, scene, t, hud: self });
        holding_card::paint(&self.canvas(painter, picture), self, moment.as_ref(), hold);
    }

    /// The points at the top of the tactical board that the score bug takes.
    pub fn board_margin(&self, painter: &Painter, picture: Rect) -> f32 {
        let units = if self.visible { BOARD_BUG_TOP + score_bug::HEIGHT + 4.0 } else { 0.0 };
        units * self.canvas(painter, picture).points_per_unit()
    }

    /// Whether play is in a break that [`Sheet::Auto`] would summarise.
    pub fn is_interval(timeline: &Timeline, t: f64) -> bool {
        cues::interval_at(timeline, t).is_some()
    }

    fn canvas(&self, painter: &Painter, picture: Rect) -> Canvas {
        let canvas = Canvas::new(painter, picture);
        let least =
            if self.is_handheld { (picture.size().min_elem() / HANDHELD_SHORT_SIDE).min(1.0) } else { 0.0 };
        let canvas =
            if canvas.points_per_unit() < least { Canvas::scaled(painter, picture, least) } else { canvas };
        let colors = self.branding.as_ref().and_then(logos::ChannelColors::of);
        canvas.in_colors(colors).in_language(self.commentator.language())
    }

    fn paint_graphics(&self, canvas: &Canvas, moment: &Moment) {
        let Moment { timeline, scene, t, .. } = *moment;
        let margin = vec2((canvas.size.x * 0.05).min(64.0), canvas.size.y * 0.05);
        let bottom = canvas.size.y - margin.y.max(self.bottom_inset / canvas.points_per_unit() + 6.0);
        let safe = Rect::from_min_max(margin.to_pos2(), pos2(canvas.size.x - margin.x, bottom));
        let beside_panel = canvas.size.x - self.side_inset / canvas.points_per_unit() - 12.0;
        let sheet_room = safe.with_max_x(safe.right().min(beside_panel).max(safe.center().x));
        let sheet = self.sheet_at(canvas, moment, sheet_room.aspect_ratio() > 1.2);
        let sheet_opacity = sheet.as_ref().map_or(0.0, |&(_, _, opacity)| opacity);

        let beneath = canvas.faded(1.0 - sheet_opacity);
        let in_3d = beneath.faded(1.0 - scene.board_opacity);
        if self.nameplates {
            nameplate::paint(&in_3d, moment);
        }
        let bug_top = egui::lerp(safe.top()..=BOARD_BUG_TOP, scene.board_opacity);
        score_bug::paint(&beneath, pos2(safe.left(), bug_top), moment);
        if moment.is_replay() {
            let key = if Self::is_interval(timeline, t) { "highlights" } else { "replay" };
            wipe::paint_replay_tag(&beneath, safe.right_top(), key);
        } else if let Some(branding) = self.branding.as_ref().filter(|_| safe.width() >= 800.0) {
            let (room, logo) =
                (Rect::from_two_pos(safe.right_top(), safe.right_top() + CHANNEL_LOGO), &branding.logo_uri);
            logos::paint(&in_3d.faded(0.9), &self.logos, logo.as_deref(), room, Align2::RIGHT_TOP);
        }
        if touchline_analysis::is_reconstruction(timeline) {
            let has_tally = timeline.shootout_at(t).is_some();
            let below_bug =
                safe.left_top() + vec2(0.0, score_bug::HEIGHT + if has_tally { 66.0 } else { 4.0 });
            score_bug::paint_reconstruction_label(&in_3d, below_bug);
        }
        self.paint_lower_third(&in_3d, safe, moment);

        if let Some((title, columns, opacity)) = sheet.filter(|_| sheet_opacity > 0.0) {
            let canvas = canvas.faded(opacity).shifted(vec2(0.0, (1.0 - opacity) * 24.0));
            sheet::paint(
                &canvas,
                sheet_room,
                moment,
                &title,
                columns,
                &Statistics::until(timeline, t, &self.possession),
            );
        }
    }

    fn paint_lower_third(&self, canvas: &Canvas, safe: Rect, moment: &Moment) {
        let Moment { timeline, scene, t, .. } = *moment;
        let is_narrow = safe.width() < 800.0;
        let is_wide_shot = !matches!(scene.direction.shot, Shot::GoalReplay | Shot::PlayerTrack);
        if self.radar && !self.is_beside_panel && is_wide_shot && timeline.shootout_at(t).is_none() {
            let below_bug = if safe.width() < 560.0 { score_bug::HEIGHT + 8.0 } else { 0.0 };
            let corner =
                if is_narrow { safe.right_top() + vec2(0.0, radar::SIZE.y + below_bug) } else { safe.max };
            let plate = Rect::from_min_size(corner - radar::SIZE, radar::SIZE);
            // In a narrow picture it lies over the crowd, which would show through as noise.
            let backing = palette::INK.gamma_multiply(if is_narrow { 0.9 } else { 0.55 });
            radar::paint(
                &canvas.faded(clear_of_ball(canvas, plate, scene)),
                plate,
                backing,
                timeline,
                &scene.cast,
                scene.t,
            );
        }
        let width = if is_narrow { safe.width() } else { (safe.width() - radar::SIZE.x - 24.0).min(860.0) };
        if self.ticker
            && let Some(line) = cues::commentary_at(timeline, &self.commentator, t)
        {
            ticker::paint(canvas, safe.left_bottom(), width, t, &line);
        }
        let corner = safe.left_bottom() - vec2(0.0, ticker::MAX_HEIGHT + 4.0);
        match cues::caption_at(timeline, t) {
            _ if moment.is_replay() => {}
            Some(cue) if moment.suits(cue.event) => caption::paint(canvas, corner, width, moment, cue),
            Some(_) => {}
            None => {
                inserts::paint_formation(canvas, corner, width, moment);
                inserts::paint_statistic(canvas, corner, width, moment);
            }
        }
    }

    fn sheet_at(&self, canvas: &Canvas, moment: &Moment, is_wide: bool) -> Option<(String, Columns, f32)> {
        match self.sheet {
            Sheet::Hidden => None,
            Sheet::Lineups => Some((canvas.word("lineups").to_owned(), Columns::Lineups, 1.0)),
            Sheet::Statistics => Some((canvas.word("statistics").to_owned(), Columns::Statistics, 1.0)),
            Sheet::Auto => {
                let interval =
                    cues::interval_at(moment.timeline, moment.t).filter(|_| !moment.is_replay())?;
                let opacity =
                    presence(moment.t, interval.start, interval.end) * (1.0 - moment.scene.board_opacity);
                let title = match interval.after_period {
                    Some(period) => names::period(canvas, moment.timeline, "interval", period),
                    None => canvas.word("full_time").to_owned(),
                };
                Some((title, if is_wide { Columns::Both } else { Columns::Statistics }, opacity))
            }
        }
    }
}

/// An opacity that lets the ball be seen as it passes behind `plate`.
fn clear_of_ball(canvas: &Canvas, plate: Rect, scene: &Scene) -> f32 {
    let place = scene.ball.and_then(|ball| scene.camera.project(ball.pos, canvas.size.x / canvas.size.y));
    let distance =
        place.map(|place| plate.distance_to_pos(pos2(place.x * canvas.size.x, place.y * canvas.size.y)));
    distance.map_or(1.0, |distance| egui::remap_clamp(distance, 10.0..=70.0, 0.12..=1.0))
}
