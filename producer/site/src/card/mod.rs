//! The picture that a link to a match shows in a chat or a feed. It needs no GPU and none of the machine's fonts.

mod lettering;
mod paint;

use std::collections::HashMap;

use bytes::Bytes;
use image::RgbaImage;
use lettering::{Line, Weight};
use tiny_skia::{Pixmap, Transform};
use touchline_model::Color;

use crate::summary::Team;
use crate::{Summary, art};

/// The size that Open Graph's readers ask for.
pub(crate) const SIZE: [u32; 2] = [1200, 630];
const WIDTH: f32 = SIZE[0] as f32;
const MIDDLE: f32 = WIDTH / 2.0;
const PITCH_TOP: f32 = 500.0;
/// From the middle to each shirt.
const TEAM_OFFSET: f32 = 335.0;
const TEAM_WIDTH: f32 = 400.0;
const CREST_ROOM: [u32; 2] = [200, 190];
const LOGO_ROOM: [u32; 2] = [400, 54];
const CHANNEL_Y: f32 = 571.0;
const SCORER_LINES: usize = 3;
const SOFT_WHITE: Color = Color::hex(0xC2CADB);

/// The files of [`Summary::pictures`], by URI. A card does without any that is missing or damaged.
pub type Pictures = HashMap<String, Bytes>;

/// A PNG of 1200 x 630 pixels.
pub fn card(summary: &Summary, pictures: &Pictures) -> Vec<u8> {
    let fitted = |uri: &Option<String>, room| paint::fitted(pictures.get(uri.as_ref()?)?, room);
    let mut image = Pixmap::new(SIZE[0], SIZE[1]).expect("the size is not zero");
    scenery(&mut image, summary);

    let details: Vec<_> = summary.details().into_iter().filter(|text| lettering::covers(text)).collect();
    Line::fitted(&isolated(&details, "  ·  "), Weight::Text, [27.0, 22.0], 880.0)
        .draw(&mut image, MIDDLE, 66.0, SOFT_WHITE);
    for (team, x) in summary.teams.iter().zip([MIDDLE - TEAM_OFFSET, MIDDLE + TEAM_OFFSET]) {
        draw_team(&mut image, team, fitted(&team.crest, CREST_ROOM), x);
    }

    let state = Line::new(&summary.lasting_state().to_uppercase(), Weight::Heavy, 24.0);
    let badge = Color::hex(if summary.is_in_progress() { 0xE11D48 } else { 0x2B3450 });
    paint::pill(&mut image, [MIDDLE - state.width / 2.0, MIDDLE + state.width / 2.0], 144.0, 44.0, badge);
    state.draw(&mut image, MIDDLE, 153.0, Color::WHITE);
    let score =
        summary.score().map_or("v".to_owned(), |[home, away]| format!("{home}\u{2009}–\u{2009}{away}"));
    Line::fitted(&score, Weight::Heavy, [150.0, 30.0], 370.0).draw(&mut image, MIDDLE, 305.0, Color::WHITE);
    if let Some(kicks) = summary.shootout() {
        Line::fitted(&kicks, Weight::Text, [25.0, 18.0], 220.0).draw(&mut image, MIDDLE, 350.0, SOFT_WHITE);
    }

    match fitted(&summary.logo, LOGO_ROOM) {
        Some(logo) => {
            let reach = (logo.width() as f32 / 2.0 - 8.0).max(0.5);
            paint::pill(&mut image, [MIDDLE - reach, MIDDLE + reach], CHANNEL_Y, 76.0, art::NIGHT);
            paint::picture(&mut image, &logo, MIDDLE, CHANNEL_Y);
        }
        None => draw_channel(&mut image, summary.channel()),
    }
    paint::png(&image)
}

/// Only our own name has our logo beside it.
fn draw_channel(image: &mut Pixmap, channel: Option<&str>) {
    let (name, logo_width) = channel.map_or(("Touchline", 54.0), |name| (name, 0.0));
    if !lettering::covers(name) {
        return;
    }
    let name = Line::fitted(name, Weight::Heavy, [32.0, 24.0], 800.0);
    let left = MIDDLE - (name.width + logo_width) / 2.0;
    paint::pill(image, [left + 4.0, left + logo_width + name.width - 4.0], CHANNEL_Y, 66.0, art::NIGHT);
    if channel.is_none() {
        paint::drawing(image, &art::logo(), Transform::from_scale(1.25, 1.25).post_translate(left, 551.0));
    }
    name.draw(image, left + logo_width + name.width / 2.0, 583.0, Color::WHITE);
}

fn scenery(image: &mut Pixmap, summary: &Summary) {
    paint::sky(image, art::NIGHT, Color::hex(0x18233F), PITCH_TOP);
    for (team, (x, sign)) in summary.teams.iter().zip([(0.0, 1.0), (WIDTH, -1.0)]) {
        let banner = art::banner(team);
        let place = Transform::from_scale(sign, PITCH_TOP / banner.size[1]).post_translate(x, 0.0);
        paint::drawing(image, &banner, place);
    }
    let pitch = art::pitch();
    let squash = (SIZE[1] as f32 - PITCH_TOP) / pitch.size[1];
    paint::drawing(image, &pitch, Transform::from_scale(1.0, squash).post_translate(0.0, PITCH_TOP));
}

fn draw_team(image: &mut Pixmap, team: &Team, crest: Option<RgbaImage>, x: f32) {
    match crest {
        Some(crest) => paint::picture(image, &crest, x, 208.0),
        None => {
            let place = Transform::from_scale(2.0, 2.0).post_translate(x - 100.0, 108.0);
            paint::drawing(image, &art::shirt(team), place);
        }
    }
    let name = std::iter::once(&team.name).chain(&team.other_names).find(|name| lettering::covers(name));
    let mut y = 362.0;
    let name = Line::one_or_two(name.map_or("", String::as_str), Weight::Heavy, [44.0, 32.0], TEAM_WIDTH);
    let room = SCORER_LINES + 1 - name.len();
    for line in name {
        line.draw(image, x, y, Color::WHITE);
        y += 38.0;
    }
    for text in scorer_lines(team, room) {
        Line::fitted(&text, Weight::Text, [24.0, 20.0], TEAM_WIDTH).draw(image, x, y + 4.0, SOFT_WHITE);
        y += 33.0;
    }
}

fn scorer_lines(team: &Team, room: usize) -> Vec<String> {
    let is_cut = team.scorers.len() > room || team.unlisted_goals > 0;
    let (shown, rest) = team.scorers.split_at(team.scorers.len().min(room - usize::from(is_cut)));
    let lines = shown.iter().map(|scorer| {
        let name = if lettering::covers(&scorer.name) { &scorer.name } else { "Goal" };
        let own = if scorer.is_own_goal { " (og)" } else { "" };
        let minutes: Vec<_> = scorer.goals.iter().map(|goal| goal.minute.as_str()).collect();
        isolated(&[name.to_owned(), format!("{own} {}", minutes.join(", "))], "")
    });
    let more = team.unlisted_goals + rest.iter().map(|scorer| scorer.goals.len()).sum::<usize>();
    lines.chain(is_cut.then(|| format!("and {more} more"))).collect()
}

/// Joined so that a part written right to left does not move its neighbours.
fn isolated(parts: &[String], between: &str) -> String {
    parts.iter().map(|part| format!("\u{2068}{part}\u{2069}")).collect::<Vec<_>>().join(between)
}
