//! The lower third: goals, cards, substitutions, penalties and the start of each period.

use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use touchline_model::{EventKind, PenaltyOutcome, Person, Restart, Severity, Side};

use crate::canvas::{Canvas, TextStyle, area, ease, presence};
use crate::cues::Cue;
use crate::fonts::Weight;
use crate::palette::{ACCENT, INK, MUTED, PAPER, RED, SLATE, YELLOW, color};
use crate::statistics::Statistics;
use crate::{Moment, marks, names};

const MAIN_HEIGHT: f32 = 50.0;
const DETAIL_HEIGHT: f32 = 28.0;
const TAG_HEIGHT: f32 = 24.0;
const PAD: f32 = 16.0;

struct Caption<'a> {
    tag: String,
    tag_color: Color32,
    person: Option<&'a Person>,
    title: String,
    detail: String,
    /// A substitution: the detail is the player going off.
    is_change: bool,
    minute: Option<String>,
}

pub fn paint(canvas: &Canvas, bottom_left: Pos2, max_width: f32, moment: &Moment, cue: Cue) {
    let Some(caption) = compose(canvas, moment, cue) else { return };
    let shown = presence(moment.t, cue.start, cue.end);
    let following = presence(moment.t, cue.start + 160.0, cue.end - 100.0);
    let portrait = caption.person.and_then(|person| moment.portrait(person.ix));
    let tiles = usize::from(caption.person.is_some()) + usize::from(portrait.is_some());
    let text_x = PAD + MAIN_HEIGHT * tiles as f32;
    let arrow_room = if caption.is_change { 22.0 } else { 0.0 };
    let minute_room = if caption.minute.is_some() { 72.0 } else { 0.0 };
    let room = max_width - text_x - arrow_room - PAD;
    let title_style = TextStyle::new(25.0, Weight::Heavy, PAPER).within(room - minute_room);
    let detail_style = TextStyle::new(15.0, Weight::Strong, INK).within(room);
    let text_width = (canvas.measure(&caption.title, title_style).x + minute_room)
        .max(canvas.measure(&caption.detail, detail_style).x);
    let width = (text_x + arrow_room + text_width + PAD + 4.0).max(340.0_f32.min(max_width));
    let main = area(bottom_left.x, bottom_left.y - DETAIL_HEIGHT - MAIN_HEIGHT, width, MAIN_HEIGHT);
    let detail = area(main.left(), main.bottom(), width, DETAIL_HEIGHT);

    let revealed = main.with_max_x(main.left() + width * shown);
    canvas.faded(shown).shadow(if caption.detail.is_empty() {
        revealed
    } else {
        revealed.with_max_y(detail.bottom())
    });
    let canvas = canvas.clipped(revealed.expand2(vec2(0.0, 40.0)));

    let tag_style = TextStyle::new(13.0, Weight::Heavy, canvas.legible_on(caption.tag_color)).tracked(1.6);
    let tag_width = canvas.measure(&caption.tag, tag_style).x + 24.0;
    let tag = area(main.left(), main.top() - TAG_HEIGHT, tag_width, TAG_HEIGHT);
    let rising = canvas.clipped(tag).shifted(vec2(0.0, (1.0 - following) * TAG_HEIGHT));
    rising.fill(tag, 0.0, caption.tag_color);
    rising.text(tag.center(), Align2::CENTER_CENTER, &caption.tag, tag_style);

    let text_left = main.left() + text_x + arrow_room;
    if !caption.detail.is_empty() {
        let falling = canvas.clipped(detail).shifted(vec2(0.0, (following - 1.0) * DETAIL_HEIGHT));
        falling.fill(detail, 0.0, PAPER);
        falling.text(pos2(text_left, detail.center().y), Align2::LEFT_CENTER, &caption.detail, detail_style);
        if caption.is_change {
            marks::change_arrow(&falling, pos2(text_left - 15.0, detail.center().y), 6.0, false);
        }
    }

    canvas.gradient(main, INK, SLATE);
    if let Some(person) = caption.person {
        let tile = Rect::from_min_size(main.min, vec2(MAIN_HEIGHT, MAIN_HEIGHT));
        let kit = person
            .side
            .map_or(moment.scene.cast.look(person.ix).kit, |side| moment.scene.cast.team_kit(side));
        marks::number_tile(&canvas, tile, [0.0; 2], kit, person.player.number);
        canvas.fill(tile.with_min_x(tile.right() - 3.0), 0.0, color(kit.trim));
        if let Some(texture) = portrait {
            marks::face(&canvas, tile.translate(vec2(MAIN_HEIGHT, 0.0)), Some(texture), "");
        }
    }
    let slide = (1.0 - ease(moment.t - cue.start, 600.0)) * 24.0;
    canvas.text(pos2(text_left + slide, main.center().y), Align2::LEFT_CENTER, &caption.title, title_style);
    if caption.is_change {
        marks::change_arrow(&canvas, pos2(text_left - 15.0, main.center().y), 7.0, true);
    }
    if let Some(minute) = &caption.minute {
        let at = main.right_center() - vec2(PAD, 0.0);
        canvas.text(at, Align2::RIGHT_CENTER, minute, TextStyle::new(18.0, Weight::Strong, MUTED));
    }
}

fn compose<'a>(canvas: &Canvas, moment: &Moment<'a>, cue: Cue) -> Option<Caption<'a>> {
    let (timeline, at) = (moment.timeline, cue.event.t as f64);
    let find = |id: &str| timeline.find(id).map(|ix| timeline.person(ix));
    let team = |side: Side| names::team_name(canvas, timeline, side);
    let name = |id: &str| find(id).map(|person| names::full_name(canvas, person));
    let disallowed = timeline.goal_disallowed_by(cue.event).and_then(|goal| goal.scorer);
    let person = cue.event.kind.actor().and_then(|id| find(id)).or(disallowed.map(|ix| timeline.person(ix)));
    let side = person.and_then(|person| person.side);
    let score_line = || format!("{}  {}  {}", team(Side::Home), moment.score_text(), team(Side::Away));
    let tagged = |tag: &str, tag_color| Caption {
        tag: tag.to_uppercase(),
        tag_color,
        person,
        title: person.map_or_else(|| tag.to_owned(), |person| names::full_name(canvas, person)),
        detail: side.map(team).unwrap_or_default(),
        is_change: false,
        minute: Some(timeline.clock_at(at).minute_label()),
    };
    let plain = |key: &str, tag_color| tagged(canvas.word(key), tag_color);
    Some(match &cue.event.kind {
        EventKind::Goal { own_goal, assist, .. } => {
            let assist = assist.as_deref().and_then(name).map(|name| canvas.phrase("assist", "player", name));
            let detail = match assist {
                // On a phone, both would be cut short or cover the scorer. The score is in the corner.
                Some(assist) if moment.hud.is_handheld => assist,
                Some(assist) => format!("{}   ·   {assist}", score_line()),
                None => score_line(),
            };
            Caption { detail, ..plain(if *own_goal { "own_goal" } else { "goal" }, ACCENT) }
        }
        EventKind::ScoreChange { .. } => Caption { detail: score_line(), ..plain("disallowed", RED) },
        EventKind::Foul { severity: Severity::Red, .. } => plain("red_card", RED),
        EventKind::Foul { .. } if person.is_some_and(|person| timeline.record_at(person.ix, at).sent_off) => {
            plain("second_yellow", RED)
        }
        EventKind::Foul { .. } => plain("yellow_card", YELLOW),
        EventKind::Substitution { player_out, .. } => match name(player_out) {
            Some(detail) => Caption { detail, is_change: true, ..plain("substitution", ACCENT) },
            None => plain("substitution", ACCENT),
        },
        EventKind::PenaltyAttempt { outcome, .. } => Caption {
            minute: None,
            ..match outcome {
                PenaltyOutcome::Scored => plain("penalty_scored", ACCENT),
                PenaltyOutcome::Saved => plain("penalty_saved", RED),
                _ => plain("penalty_missed", RED),
            }
        },
        EventKind::Offside { .. } => plain("offside", PAPER),
        EventKind::OutOfBounds { restart, .. } => {
            let tag = if *restart == Restart::Penalty { "penalty" } else { "corner" };
            let title = side
                .map_or_else(|| canvas.word(&format!("{tag}_kick")).to_owned(), |side| team(side.opponent()));
            Caption { person: None, title, detail: String::new(), ..plain(tag, PAPER) }
        }
        EventKind::PeriodStart { period } => {
            let init = timeline.init();
            let setting =
                [&init.competition, &init.venue].into_iter().flatten().filter(|text| canvas.can_set(text));
            let detail = setting.map(String::as_str).collect::<Vec<_>>().join("   ·   ");
            let title = if *period == 1 {
                format!("{}  {}  {}", team(Side::Home), canvas.word("versus"), team(Side::Away))
            } else {
                score_line()
            };
            Caption {
                title,
                detail,
                minute: None,
                ..tagged(&names::period(canvas, timeline, "period", *period), ACCENT)
            }
        }
        EventKind::ShootoutEnd { winner, score } => {
            let title = team(timeline.init().side_of_team(winner)?);
            let score = format!("{} – {}", score.home.max(score.away), score.home.min(score.away));
            let detail = canvas.phrase("on_penalties", "score", score);
            Caption { title, detail, minute: None, ..plain("winners", ACCENT) }
        }
        EventKind::PeriodEnd { period } => {
            let rows = Statistics::until(timeline, at, &moment.hud.possession).rows;
            let rows = rows
                .iter()
                .take(3)
                .map(|row| format!("{} {} – {}", canvas.word(row.name), row.text(0), row.text(1)));
            let detail = rows.collect::<Vec<_>>().join("   ·   ");
            Caption {
                title: score_line(),
                detail,
                minute: None,
                ..tagged(&names::period(canvas, timeline, "interval", *period), ACCENT)
            }
        }
        _ => return None,
    })
}
