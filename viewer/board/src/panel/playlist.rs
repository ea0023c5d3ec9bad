//! The Playlist tab: ordering, trimming and dressing clips, and playing, saving and exporting them.

use std::path::Path;

use egui::{Button, CollapsingHeader, DragValue, Label, RichText, Sense, TextEdit, Ui};
use touchline_analysis::PlaylistClip;
use touchline_hud::palette::{ACCENT, PAPER};
use touchline_model::Millis;

use super::{Panel, heading_ui, hint_ui};
use crate::{BoardRequest, HostTask};

const LONGEST_TITLE_CHARS: usize = 160;

impl Panel<'_> {
    pub(super) fn playlist_ui(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        let title =
            TextEdit::singleline(&mut self.board.playlist.list.title).hint_text("The playlist's title");
        ui.add(title.char_limit(LONGEST_TITLE_CHARS).desired_width(f32::INFINITY))
            .accessible_name("Playlist title");
        self.transport_ui(ui);
        let mut index = 0;
        while index < self.board.playlist.list.clips.len() {
            self.clip_row_ui(ui, index);
            if self.board.playlist.chosen == Some(index) {
                ui.group(|ui| self.clip_ui(ui, index));
            }
            index += 1;
        }
        if index == 0 {
            hint_ui(
                ui,
                "Add results under Find, or a range marked with I and O. Clips may come from any match.",
            );
        }
        self.adding_ui(ui);
        self.files_ui(ui);
    }

    fn transport_ui(&mut self, ui: &mut Ui) {
        let (list, host) = (&self.board.playlist.list, &self.board.host);
        let (count, secs) = (list.clips.len(), list.secs() as u64);
        let (title, play) = match host.playing_clip {
            Some(_) => ("Stop", HostTask::StopPlaylist),
            None => ("Play", HostTask::PlayFromClip(self.board.playlist.chosen.unwrap_or(0))),
        };
        let export = host.can_export_video.then_some(("Export video", HostTask::ExportPlaylist));
        ui.horizontal(|ui| {
            for (title, task) in [(title, play)].into_iter().chain(export) {
                if ui.add_enabled(count > 0, Button::new(title)).clicked() {
                    self.board.finish_drawing();
                    self.board.tasks.push(task);
                }
            }
            hint_ui(
                ui,
                format!("{count} clip{}, {}:{:02}", if count == 1 { "" } else { "s" }, secs / 60, secs % 60),
            );
        });
    }

    fn clip_row_ui(&mut self, ui: &mut Ui, index: usize) {
        let playlist = &mut self.board.playlist;
        let (clip, is_chosen) = (&playlist.list.clips[index], playlist.chosen == Some(index));
        let color = if self.board.host.playing_clip == Some(index) { ACCENT } else { PAPER };
        let title = [&clip.title, &clip.label].into_iter().find(|text| !text.is_empty());
        let title = RichText::new(title.map_or("Untitled", String::as_str)).color(color);
        let row = ui.horizontal(|ui| {
            let number =
                ui.add(Button::new((index + 1).to_string()).selected(is_chosen).min_size([26.0, 0.0].into()));
            number | ui.add(Label::new(title).truncate().selectable(false).sense(Sense::click()))
        });
        if row.inner.clicked() {
            playlist.chosen = (!is_chosen).then_some(index);
            self.board.tasks.extend(playlist.chosen.map(HostTask::ShowClip));
        }
    }

    fn clip_ui(&mut self, ui: &mut Ui, index: usize) {
        let mut clip = std::mem::take(&mut self.board.playlist.list.clips[index]);
        let title = TextEdit::singleline(&mut clip.title).hint_text("Title, for a card before it");
        ui.add(title.char_limit(LONGEST_TITLE_CHARS).desired_width(f32::INFINITY))
            .accessible_name("Clip title");
        // Split as it is typed, so spaces and empty tags have to stay until the field is left.
        let mut tags = clip.tags.join(";");
        let field =
            TextEdit::singleline(&mut tags).hint_text("Tags, parted by ;").desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Tags");
        if field.changed() {
            clip.tags = tags.split(';').map(str::to_owned).collect();
        } else if field.lost_focus() {
            clip.tags =
                tags.split(';').map(str::trim).filter(|tag| !tag.is_empty()).map(str::to_owned).collect();
        }
        hint_ui(ui, format!("{}  ·  {:.1} s", clip.label, (clip.to - clip.from) as f32 / 1000.0));
        if clip.is_of(self.timeline, &self.board.host.source) {
            self.timing_ui(ui, &mut clip);
        }
        let for_all = self.view_ui(ui, &mut clip);
        let playlist = &mut self.board.playlist;
        for other in playlist.list.clips.iter_mut().filter(|_| for_all) {
            (other.camera, other.overlays) = (clip.camera.clone(), clip.overlays.clone());
            other.no_drawings = clip.no_drawings;
        }
        playlist.list.clips[index] = clip;
        ui.horizontal(|ui| {
            let later = Some(index + 1).filter(|&later| later < playlist.list.clips.len());
            for (title, place) in [("Move up", index.checked_sub(1)), ("Move down", later)] {
                let button = ui.add_enabled(place.is_some(), Button::new(title));
                if let Some(place) = place.filter(|_| button.clicked()) {
                    playlist.list.clips.swap(index, place);
                    playlist.chosen = Some(place);
                }
            }
            if ui.button("Remove").clicked() {
                playlist.remove(index..index + 1);
            }
        });
    }

    fn timing_ui(&mut self, ui: &mut Ui, clip: &mut PlaylistClip) {
        let t = self.t as Millis;
        ui.horizontal(|ui| {
            if ui.add_enabled(t < clip.to, Button::new("Start here")).clicked() {
                clip.from = t;
            }
            if ui.add_enabled(t > clip.from, Button::new("End here")).clicked() {
                clip.to = t;
            }
            if ui.add_enabled(clip.covers(t), Button::new("Freeze here")).clicked() {
                clip.freeze_at(t);
            }
        });
        clip.freezes.retain_mut(|freeze| {
            let row = ui.horizontal(|ui| {
                self.go_ui(ui, freeze.t);
                let secs = DragValue::new(&mut freeze.secs).range(0.2..=60.0).speed(0.05).max_decimals(1);
                ui.add(secs.prefix("held for ").suffix(" s")).accessible_name("Freeze length");
                !ui.button("×").on_hover_text("Delete").clicked()
            });
            row.inner
        });
    }

    /// True if the view is for every clip.
    fn view_ui(&self, ui: &mut Ui, clip: &mut PlaylistClip) -> bool {
        let row = ui.horizontal(|ui| {
            let this = ui.button("Use this view").on_hover_text("The camera and overlays that are on screen");
            let all = ui.button("For all").on_hover_text("Give this view to every clip");
            if this.clicked() || all.clicked() {
                self.board.give_view_to(clip);
            }
            let mut has_drawings = !clip.no_drawings;
            ui.checkbox(&mut has_drawings, "Drawings");
            clip.no_drawings = !has_drawings;
            all.clicked()
        });
        let view: Vec<_> =
            clip.camera.iter().chain(&clip.follow).chain(clip.overlays.iter().flatten()).cloned().collect();
        hint_ui(
            ui,
            if view.is_empty() { "Shown with the view that is in force".to_owned() } else { view.join(", ") },
        );
        row.inner
    }

    fn adding_ui(&mut self, ui: &mut Ui) {
        heading_ui(ui, "Add");
        let marked =
            self.board.range().map(|(from, to)| ((from as Millis, to.ceil() as Millis), String::new()));
        let bookmarks = self.board.notebook.notes.bookmarks.iter();
        let bookmarks = bookmarks.map(|mark| ((mark.during.from, mark.during.to), mark.caption().to_owned()));
        let offers = [("The marked range", Vec::from_iter(marked)), ("The bookmarks", bookmarks.collect())];
        ui.horizontal(|ui| {
            for (title, spans) in offers {
                if ui.add_enabled(!spans.is_empty(), Button::new(title)).clicked() {
                    let clip = |(span, title)| {
                        PlaylistClip::new(self.timeline, &self.board.host.source, span, title)
                    };
                    let clips = spans.into_iter().map(clip).collect();
                    self.board.add_clips(clips, self.timeline);
                }
            }
        });
        hint_ui(ui, "To add a playlist or Sportscode XML, open it as you would a match.");
    }

    fn files_ui(&mut self, ui: &mut Ui) {
        let count = self.board.playlist.list.clips.len();
        ui.horizontal(|ui| {
            if ui.add_enabled(count > 0, Button::new("Save a copy")).clicked() {
                self.save_file(
                    "The playlist",
                    "playlist.json",
                    &self.board.playlist.list.to_json(Path::new("")),
                );
            }
            let playlist = &mut self.board.playlist;
            if ui.add_enabled(count > 0, Button::new("Remove all")).clicked() {
                playlist.remove(0..count);
            }
            if let Some(before) = playlist.before_removal.take_if(|_| ui.button("Put back").clicked()) {
                playlist.list = before;
            }
        });
        CollapsingHeader::new("Sportscode").show_unindented(ui, |ui| {
            hint_ui(ui, "When each half kicks off in the video, for saving and for opening:");
            let offsets =
                TextEdit::singleline(&mut self.board.playlist.video_offsets).hint_text("1:05, 62:30");
            ui.add(offsets).accessible_name("Video offsets");
            if ui.add_enabled(count > 0, Button::new("Save this match's clips as XML")).clicked() {
                match self.board.playlist.offsets() {
                    Ok(offsets) => {
                        let xml = self.board.playlist.list.to_sportscode(
                            self.timeline,
                            &self.board.host.source,
                            &offsets,
                        );
                        self.save_file("The XML", "sportscode.xml", xml.as_bytes());
                    }
                    Err(reason) => self.request(BoardRequest::Notice(reason)),
                }
            }
        });
    }
}
