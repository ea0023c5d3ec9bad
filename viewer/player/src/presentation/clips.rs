//! Shows a playlist's clip with its own view, in the window and in a video alike.

use touchline_analysis::PlaylistClip;
use touchline_board::Overlay;
use touchline_model::{Millis, Timeline, printable};
use touchline_scene::{CameraChoice, Supply};

use super::Presentation;
use crate::player::Reception;

/// What the cameras and the commentator read beyond a clip's end.
const MARGIN_MS: Millis = 5000;

impl Presentation {
    /// What opens the present match on another day. Empty if nothing does.
    pub fn lasting_source(&mut self) -> Vec<String> {
        self.board.host_mut().source.clone()
    }

    /// The camera, overlays and drawings in force, as a clip with no length.
    pub fn view_as_clip(&mut self, timeline: &Timeline) -> PlaylistClip {
        let mut clip = PlaylistClip::default();
        self.tell_board_of_camera(timeline);
        self.board.give_view_to(&mut clip);
        clip
    }

    /// Takes on the clip's view, and whatever it leaves open from `usual`. The error ends a sentence about the clip.
    pub fn show_as(
        &mut self,
        clip: &PlaylistClip,
        usual: &PlaylistClip,
        timeline: &Timeline,
    ) -> Result<(), String> {
        let camera = clip.camera.as_ref().or(usual.camera.as_ref()).map(|name| name.parse()).transpose()?;
        let overlays = clip.overlays.iter().chain(&usual.overlays).next().into_iter().flatten();
        let overlays: Vec<Overlay> = overlays.map(|name| name.parse()).collect::<Result<_, _>>()?;
        let followed = match &clip.follow {
            Some(id) => {
                Some(timeline.find(id).ok_or_else(|| format!("no player has the id {:?}", printable(id)))?)
            }
            None => usual.follow.as_ref().filter(|_| clip.camera.is_none()).and_then(|id| timeline.find(id)),
        };
        camera.into_iter().for_each(|camera: CameraChoice| self.stage.choose(camera));
        self.stage.follow(followed);
        self.board.set_overlays(&overlays);
        self.board.show_drawings(!clip.no_drawings && !usual.no_drawings);
        Ok(())
    }

    /// Reads another match, to its end or, if it is live, as far as `until`. It blocks, calling `wait` when there is
    /// nothing to read, and gives up when that returns false.
    pub fn match_reader(
        &self,
    ) -> impl Fn(&[String], Millis, &dyn Fn() -> bool) -> Result<Timeline, String> + use<> {
        let platform = self.platform.clone();
        move |sources, until, wait| {
            let (mut source, mut reception) = (platform.open(sources), Reception::default());
            while !reception.has_loaded(until + MARGIN_MS) {
                match source.poll() {
                    Some(update) => reception.take(update),
                    None if wait() => {}
                    None => return Err("it was stopped".to_owned()),
                }
            }
            reception.failure.map_or(reception.timeline.ok_or("it holds no match".to_owned()), Err)
        }
    }

    pub(super) fn tell_board_of_camera(&mut self, timeline: &Timeline) {
        let followed = self.stage.followed().and_then(|ix| timeline.people().get(ix.index()));
        let host = self.board.host_mut();
        (host.camera, host.is_along_offside) = (self.stage.choice().name(), self.stage.is_along_offside());
        host.follow = followed.map(|person| person.player.id.to_string());
    }
}

impl Reception {
    fn has_loaded(&self, until: Millis) -> bool {
        let newest = self.playable().and_then(Timeline::frame_span).map(|(_, newest)| newest);
        let has_history = self.progress.is_none_or(|share| share >= 1.0);
        match self.supply {
            Supply::Live { .. } => has_history && newest.is_some_and(|newest| newest >= until),
            supply => supply == Supply::Complete,
        }
    }
}
