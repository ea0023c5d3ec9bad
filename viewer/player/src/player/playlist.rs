//! Plays the working playlist through, opening each clip's match in turn.

use std::path::Path;

use touchline_analysis::{MAX_PLAYLIST_BYTES, Playlist, PlaylistClip, Step};
use touchline_board::HostTask;
use touchline_model::Timeline;
use touchline_scene::{Supply, TimeCommand};

use super::{Player, Reception};

const HEAD_BYTES: usize = 4096;

/// How far the playlist has got.
pub(super) struct PlayThrough {
    pub clip: usize,
    /// Otherwise it only goes to the clip's start.
    is_playing: bool,
    /// The view from before, for clips that have none, and to go back to.
    usual: PlaylistClip,
    has_asked_for_match: bool,
    /// What is left of the clip, the present step first. `None` until its match is ready.
    steps: Option<Vec<Step>>,
}

impl Player {
    /// Adds the clips of a playlist or of Sportscode XML to the working playlist.
    pub fn add_playlist(&mut self, name: &Path, bytes: &[u8]) {
        self.with_reception(|player, reception| player.add_playlist_of(reception.playable(), name, bytes));
    }

    fn add_playlist_of(&mut self, timeline: Option<&Timeline>, name: &Path, bytes: &[u8]) {
        let timeline = timeline.ok_or("open a match first, and then the playlist".to_owned());
        match timeline.and_then(|timeline| self.presentation.board.add_playlist(name, bytes, timeline)) {
            Ok(added) => self.controls.notices.tell(added),
            Err(error) => self.controls.notices.warn(error),
        }
    }

    /// False if these sources are not a playlist.
    pub(super) fn open_as_playlist(&mut self, sources: &[String], reception: &Reception) -> bool {
        let ([name], Some((storage, _))) = (sources, self.platform.playlist()) else { return false };
        let path = Path::new(name);
        // Reading the head of a pipe would take it from the match.
        let is_named_so = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("json") || it.eq_ignore_ascii_case("xml"));
        if !is_named_so || !storage.read(path, HEAD_BYTES).is_ok_and(|head| Playlist::is_start_of_one(&head))
        {
            return false;
        }
        match storage.read(path, MAX_PLAYLIST_BYTES + 1) {
            Ok(bytes) => self.add_playlist_of(reception.playable(), path, &bytes),
            Err(error) => self.controls.notices.warn(format!("cannot read {name}: {error}")),
        }
        true
    }

    pub(super) fn serve_task(&mut self, task: HostTask, timeline: &Timeline) {
        match task {
            HostTask::ShowClip(clip) | HostTask::PlayFromClip(clip) => {
                self.stop_playlist(timeline);
                let (usual, is_playing) =
                    (self.presentation.view_as_clip(timeline), task != HostTask::ShowClip(clip));
                self.play_through =
                    Some(PlayThrough { clip, is_playing, usual, has_asked_for_match: false, steps: None });
            }
            HostTask::ExportPlaylist => self.save_playlist(None, timeline),
            _ => {
                self.stop_playlist(timeline);
                self.playhead.apply(TimeCommand::Pause, timeline);
            }
        }
    }

    pub(super) fn stop_playlist(&mut self, timeline: &Timeline) {
        self.presentation.hud.title_card = None;
        if let Some(PlayThrough { usual, .. }) = self.play_through.take() {
            _ = self.presentation.show_as(&PlaylistClip::default(), &usual, timeline);
        }
    }

    /// Once a frame, after the playhead has moved. True if it has been moved again.
    pub(super) fn follow_playlist(&mut self, reception: &Reception, dt_secs: f64) -> bool {
        let Some(timeline) = reception.playable() else {
            self.play_through.take_if(|_| reception.supply == Supply::Complete);
            return false;
        };
        let Some(mut run) = self.play_through.take() else { return false };
        let (number, had_steps) = (run.clip + 1, run.steps.as_ref().map(Vec::len));
        let goes_on = self.play_clip(&mut run, timeline, reception, dt_secs);
        let has_moved = had_steps != run.steps.as_ref().map(Vec::len);
        let keeps_view = !run.is_playing && goes_on == Ok(false);
        self.play_through = (!keeps_view).then_some(run);
        if goes_on != Ok(true) {
            self.serve_task(HostTask::StopPlaylist, timeline);
        }
        if let Err(reason) = goes_on {
            self.controls.notices.warn(format!("clip {number} cannot be shown: {reason}"));
        }
        has_moved || keeps_view
    }

    /// False once there is no more to show.
    fn play_clip(
        &mut self,
        run: &mut PlayThrough,
        timeline: &Timeline,
        reception: &Reception,
        dt_secs: f64,
    ) -> Result<bool, String> {
        let Some(clip) = self.presentation.board.playlist().clips.get(run.clip).cloned() else {
            return Ok(false);
        };
        let Some(steps) = &mut run.steps else { return self.begin_clip(run, &clip, timeline, reception) };
        let is_over = steps.first_mut().is_none_or(|step| {
            if step.is_moving {
                let end = step.from as f64 + step.secs * 1000.0;
                return self.playhead.t() >= end || self.playhead.status() == touchline_scene::Status::Ended;
            }
            step.secs -= dt_secs;
            step.secs <= 0.0
        });
        if is_over && steps.len() > 1 {
            steps.remove(0);
            self.begin_step(&steps[0], timeline);
        } else if is_over {
            (run.clip, run.steps, run.has_asked_for_match) = (run.clip + 1, None, false);
            return self.play_clip(run, timeline, reception, 0.0);
        }
        Ok(true)
    }

    fn begin_clip(
        &mut self,
        run: &mut PlayThrough,
        clip: &PlaylistClip,
        timeline: &Timeline,
        reception: &Reception,
    ) -> Result<bool, String> {
        let is_from_own_source =
            run.has_asked_for_match || clip.is_of(timeline, &self.presentation.lasting_source());
        if !is_from_own_source
            && let Some(own) = clip.source_to_open(|source| self.platform.name_of(source).is_real)
        {
            (self.next_sources, run.has_asked_for_match) = (Some(own.to_vec()), true);
            return Ok(true);
        } else if !clip.accepts(&timeline.init().match_id, is_from_own_source) {
            return Err(format!("open its match first ({})", clip.label));
        }
        if clip.to > timeline.frame_span().unwrap_or_default().1 && reception.supply == Supply::Loading {
            return Ok(true);
        }
        clip.check_inside(timeline)?;
        self.presentation.show_as(clip, &run.usual, timeline)?;
        self.playhead.apply(TimeCommand::ClearLoop, timeline);
        self.playhead.apply(TimeCommand::Scrub { t: clip.from as f64 }, timeline);
        if run.is_playing {
            let steps = run.steps.insert(self.presentation.board.playlist().steps(run.clip, timeline));
            steps.first().into_iter().for_each(|step| self.begin_step(step, timeline));
        }
        Ok(run.is_playing)
    }

    fn begin_step(&mut self, step: &Step, timeline: &Timeline) {
        self.presentation.hud.title_card = step.card.clone();
        let go = if step.is_moving { TimeCommand::Play } else { TimeCommand::Pause };
        for command in [
            TimeCommand::Rate { rate: self.playhead.rate().abs() },
            TimeCommand::Scrub { t: step.from as f64 },
            go,
        ] {
            self.playhead.apply(command, timeline);
        }
    }
}
