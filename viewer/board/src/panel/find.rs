//! The Find tab: moments of a kind, or situations like the one on screen.

use egui::{Button, CollapsingHeader, ComboBox, DragValue, Label, RichText, ScrollArea, Sense, Ui, vec2};
use touchline_analysis::{MomentKind, Situation, Threshold, Thresholds, Zone};
use touchline_hud::palette::{ACCENT, MUTED};
use touchline_model::{Millis, Side};

use super::{Panel, compact, control_height, hint_ui};
use crate::BoardRequest;
use crate::search::{Hit, Origin, Wanted};
use crate::sketch::team_code;

/// A click on the map this near to a dot is on it.
const DOT_REACH_POINTS: f32 = 12.0;
/// With more results than this, their lines would hide the map.
const MOST_LINES: usize = 80;

/// What was clicked, by its place among the results.
enum Click {
    Go(usize),
    Add(std::ops::Range<usize>),
}

impl Panel<'_> {
    pub(super) fn find_ui(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.question_ui(ui);
        if self.board.search.wanted == Wanted::Nothing {
            return hint_ui(ui, "Choose what to find, or pause anywhere and ask for more like this.");
        }
        self.filters_ui(ui);
        self.board.follow_search(self.timeline);
        let (count, mut click) = (self.board.search.hits().len(), None);
        ui.horizontal(|ui| {
            if ui.add_enabled(count > 0, Button::new("Add all to playlist")).clicked() {
                click = Some(Click::Add(0..count));
            }
            hint_ui(
                ui,
                if count == 0 { "None found".to_owned() } else { format!("{count} found  ·  N, P step") },
            );
        });
        let scroll = ScrollArea::vertical().id_salt("results").auto_shrink(false);
        let in_list = match &self.board.search.wanted {
            Wanted::Like(_) => scroll.show(ui, |ui| self.pictures_ui(ui)).inner,
            _ => scroll.show(ui, |ui| self.map_ui(ui).or(self.rows_ui(ui))).inner,
        };
        let (search, host) = (&self.board.search, &self.board.host);
        match click.or(in_list) {
            Some(Click::Go(index)) => {
                self.request(BoardRequest::Seek(search.hits()[index].arrival(host.is_paused)))
            }
            Some(Click::Add(which)) => {
                let clips =
                    search.hits()[which].iter().map(|hit| search.clip_of(hit, self.timeline, &host.source));
                let added = self.board.add_clips(clips.collect(), self.timeline);
                self.request(BoardRequest::Notice(added));
            }
            None => {}
        }
    }

    fn question_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let search = &mut self.board.search;
            let title = match &search.wanted {
                Wanted::Nothing => "Find…".to_owned(),
                Wanted::Kind(kind) => kind.plural(),
                Wanted::Like(_) => "Like situations".to_owned(),
            };
            let menu = ComboBox::from_id_salt("kind").width(180.0).height(520.0).selected_text(title);
            let menu = menu.show_ui(ui, |ui| {
                compact(ui);
                ui.set_width(290.0);
                let kinds =
                    search.kinds(self.timeline).into_iter().map(|kind| (kind.plural(), Wanted::Kind(kind)));
                let choices: Vec<_> = kinds.chain([("Nothing".to_owned(), Wanted::Nothing)]).collect();
                ui.columns(2, |columns| {
                    for (ui, half) in columns.iter_mut().zip(choices.chunks(choices.len().div_ceil(2))) {
                        for (title, wanted) in half {
                            ui.selectable_value(&mut search.wanted, wanted.clone(), title);
                        }
                    }
                });
            });
            menu.response.accessible_name("Kind of moment");
            if ui
                .button("More like this")
                .on_hover_text("Where the players stood and ran as they do now")
                .clicked()
            {
                match Situation::at(self.timeline, self.t as Millis) {
                    Some(situation) => {
                        search.wanted = Wanted::Like(situation);
                        self.request(BoardRequest::Pause);
                    }
                    None => self
                        .request(BoardRequest::Notice("The ball or the players are not tracked here".into())),
                }
            }
        });
    }

    fn filters_ui(&mut self, ui: &mut Ui) {
        let (timeline, marked) = (self.timeline, self.board.range());
        let search = &mut self.board.search;
        let query = &mut search.query;
        let teams = Side::BOTH.map(|side| (side, team_code(timeline, side)));
        let mut times: Vec<_> = (timeline.periods().iter())
            .map(|period| ((period.start, period.end), timeline.pitch().periods.name(period.number)))
            .collect();
        times.extend(marked.map(|(from, to)| ((from as Millis, to as Millis), "Marked range".to_owned())));
        // A live period's end moves on, so a period is known by its start.
        let mut during = query.from.zip(query.to);
        let is_it = |span: &(Millis, Millis)| during.is_some_and(|chosen| chosen.0 == span.0);
        let spans = || times.iter().map(|&(span, _)| span);
        during = spans().find(|&span| Some(span) == during).or(spans().find(is_it));
        ui.horizontal(|ui| {
            filter_ui(ui, "Either team", &mut query.side, teams.into());
            filter_ui(ui, "Any time", &mut during, times);
        });
        (query.from, query.to) = during.unzip();
        let Wanted::Kind(kind) = &search.wanted else { return };
        let is_of_team =
            |side: Option<Side>| side.is_some() && query.side.is_none_or(|team| side == Some(team));
        let people = timeline.people().iter().filter(|person| is_of_team(person.side));
        let players = people
            .map(|person| (person.ix, touchline_hud::shown_name(ui.painter(), person).to_string()))
            .collect();
        ui.horizontal(|ui| {
            filter_ui(ui, "Any player", &mut query.player, players);
            filter_ui(ui, "Anywhere", &mut query.zone, Zone::ALL.map(|zone| (zone, zone.words())).into());
        });
        ui.horizontal(|ui| {
            let endings = kind.endings().iter().map(|&ending| (ending, ending.words()));
            filter_ui(ui, "Any outcome", &mut query.ending, endings.collect());
        });
        if !matches!(kind, MomentKind::Event(_)) {
            CollapsingHeader::new("Definitions")
                .show_unindented(ui, |ui| thresholds_ui(ui, &mut search.thresholds));
        }
    }

    fn map_ui(&self, ui: &mut Ui) -> Option<Click> {
        let hits = self.board.search.hits();
        let (response, painter, map) = ui.vertical_centered(|ui| self.small_pitch_ui(ui, 216.0)).inner;
        let dots =
            || hits.iter().enumerate().filter_map(|(index, hit)| Some((index, map.screen(hit.place?))));
        for (index, at) in dots() {
            let (hit, color) = (&hits[index], self.palette.team_ink(hits[index].side));
            if let Some(end) = hit.end.filter(|_| hits.len() <= MOST_LINES) {
                painter.line_segment([at, map.screen(end)], (1.0, color.gamma_multiply(0.45)));
            }
            let rim = if self.is_at(hit) { (2.0, ACCENT) } else { (0.5, self.palette.backdrop) };
            painter.circle(at, 3.4, color, rim);
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.clicked());
        response.on_hover_text("Each team attacks to the right").accessible_name("Map of the results");
        let distances = dots().filter_map(|(index, at)| Some((index, at.distance(pointer?))));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, points)| points <= DOT_REACH_POINTS).map(|(index, _)| Click::Go(index))
    }

    fn rows_ui(&self, ui: &mut Ui) -> Option<Click> {
        let (height, mut click) = (control_height(ui, 20.0), None);
        for (index, hit) in self.board.search.hits().iter().enumerate() {
            let size = vec2(ui.available_width(), height);
            // A match has a thousand passes.
            if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
                ui.allocate_space(size);
                continue;
            }
            ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_height(height);
                click = self.buttons_ui(ui, index, hit).or(click.take());
                let words = RichText::new(&hit.words).color(self.palette.team_ink(hit.side));
                if ui.add(Label::new(words).truncate().selectable(false).sense(Sense::click())).clicked() {
                    click = Some(Click::Go(index));
                }
            });
        }
        click
    }

    fn pictures_ui(&self, ui: &mut Ui) -> Option<Click> {
        let (hits, mut click) = (self.board.search.hits(), None);
        for first in (0..hits.len()).step_by(2) {
            ui.columns(2, |columns| {
                for ((index, hit), ui) in hits.iter().enumerate().skip(first).zip(columns) {
                    let Origin::Likeness(likeness) = &hit.origin else { continue };
                    let picture = self.situation_ui(ui, ui.available_width(), &likeness.situation);
                    if picture.on_hover_text(&hit.words).clicked() {
                        click = Some(Click::Go(index));
                    }
                    ui.horizontal(|ui| {
                        click = self.buttons_ui(ui, index, hit).or(click.take());
                        hint_ui(ui, format!("{:.1} m", likeness.distance));
                    });
                }
            });
        }
        click
    }

    fn buttons_ui(&self, ui: &mut Ui, index: usize, hit: &Hit) -> Option<Click> {
        let clip = self.board.search.clip_of(hit, self.timeline, &self.board.host.source);
        let add = ui.add_enabled(!self.board.playlist.has(&clip), Button::new("+"));
        let add = add.on_hover_text("Add to the playlist").on_disabled_hover_text("It is in the playlist");
        let go = ui.add(Button::new(self.clock(hit.t as f64)).selected(self.is_at(hit)));
        add.clicked().then(|| Click::Add(index..index + 1)).or(go.clicked().then_some(Click::Go(index)))
    }

    fn is_at(&self, hit: &Hit) -> bool {
        (hit.from as f64..=hit.t as f64 + 2000.0).contains(&self.t)
    }
}

/// A menu half the panel wide. A value that is no longer among the choices is dropped.
fn filter_ui<T: Copy + PartialEq>(ui: &mut Ui, any: &str, value: &mut Option<T>, choices: Vec<(T, String)>) {
    let chosen = choices.iter().find(|(choice, _)| Some(*choice) == *value);
    *value = chosen.map(|&(choice, _)| choice);
    let title = chosen.map_or(RichText::new(any).color(MUTED), |(_, title)| RichText::new(title));
    let menu = ComboBox::from_id_salt(any).width(146.0).height(400.0).truncate().selected_text(title);
    let menu = ui.allocate_ui(vec2(150.0, control_height(ui, 20.0)), |ui| {
        menu.show_ui(ui, |ui| {
            compact(ui);
            ui.selectable_value(value, None, any);
            for (choice, title) in choices {
                ui.selectable_value(value, Some(choice), title);
            }
        })
    });
    menu.inner.response.accessible_name(any);
}

fn thresholds_ui(ui: &mut Ui, thresholds: &mut Thresholds) {
    ScrollArea::vertical().id_salt("thresholds").max_height(150.0).auto_shrink([false, true]).show(
        ui,
        |ui| {
            for which in Threshold::ALL {
                ui.horizontal(|ui| {
                    let number = DragValue::new(&mut thresholds[which])
                        .range(which.range())
                        .speed(0.05)
                        .max_decimals(2);
                    ui.add(number.suffix(format!(" {}", which.unit()))).accessible_name(which.name());
                    hint_ui(ui, which.name().replace('-', " "));
                });
            }
        },
    );
}
