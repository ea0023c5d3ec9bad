//! One programme, from waiting for its first picture to its last frame.

use std::io::Write;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use touchline_client::Location;
use touchline_model::TimeSpec;
use touchline_player::{Command, Player, Programme, Request};
use touchline_render::{Gpu, Offscreen};

use super::encoding::Encoding;
use super::schedule::Schedule;
use super::sender::Sender;
use super::{AirError, AirOptions, Aired};
use crate::desktop::{self, Desktop, Remote, Saving, SoundTap};
use crate::export::readback::{self, Frames};
use crate::{Ending, Launch};

/// A source that is not a file gets this long to give a picture, before the programme opens on the holding card.
const SOURCE_WAIT: Duration = Duration::from_secs(3);
const IMAGES_WAIT: Duration = Duration::from_secs(5);
/// The clock starts once ffmpeg has taken this many frames, so that its own start is not taken for load.
const OPENING_FRAMES: u64 = 4;
/// Frames that would wait longer than this for the target are dropped, each with its sound.
const MAX_BACKLOG: Duration = Duration::from_secs(15);
/// However late it runs, a picture is drawn this often if the GPU has room.
const MAX_HOLD: Duration = Duration::from_secs(1);
const UPDATES_SHARE: f64 = 0.125;
const POLL: Duration = Duration::from_millis(5);

pub struct Session {
    options: AirOptions,
    encoding: Encoding,
    pub player: Player,
    programme: Programme,
    sound: SoundTap,
    saving: Saving,
    /// `None` once there will be no more.
    commands: Option<Receiver<Result<Command, String>>>,
    start_at: Option<TimeSpec>,
    /// A file or a simulation, which is sure to come.
    is_local: bool,
    has_quit: bool,
    aired: Aired,
}

impl Session {
    pub fn open(launch: Launch, mut options: AirOptions, encoding: Encoding) -> Result<Self, AirError> {
        let is_local = launch.sources.iter().all(|source| match Location::parse(source) {
            Ok(Location::File(path)) => !path.exists() || path.is_file() || path.is_dir(),
            _ => false,
        });
        let start_at = launch.at;
        let (desktop, mut player, _) = Desktop::launch(launch, desktop::notes_folder());
        player.preferences_mut().volume = 1.0;
        let commands = options.commands.take().map(|lines| {
            let (remote, commands) = Remote::new(|| {});
            std::thread::spawn(move || remote.send_lines(lines));
            commands
        });
        let (gpu, frame_secs) = (Gpu::headless()?, options.fps.recip());
        Ok(Self {
            programme: Programme::new(gpu, desktop::new_context(), &mut player, encoding.size, frame_secs),
            options,
            encoding,
            player,
            sound: desktop.tap_sound(),
            saving: Saving::default(),
            commands,
            start_at,
            is_local,
            has_quit: false,
            aired: Aired {
                ending: Ending::Played,
                frames: 0,
                repeated: 0,
                unsent: 0,
                lowest_render_scale: 1.0,
            },
        })
    }

    pub fn run(mut self) -> Result<Aired, AirError> {
        self.wait_for_picture()?;
        let sent = if self.has_nothing() || (self.options.should_stop)() { Ok(()) } else { self.send() };
        self.programme.finish_screenshots(&mut self.player);
        self.serve_requests();
        self.saving.finish();
        self.player.report_saved();
        let ending = if self.player.failure().is_some() { Ending::Failed } else { Ending::Played };
        sent.map(|()| Aired { ending, ..self.aired })
    }

    fn has_nothing(&self) -> bool {
        self.player.is_loaded() && self.player.timeline().is_none()
    }

    fn wait_for_picture(&mut self) -> Result<(), AirError> {
        let mut waiting_since = Instant::now();
        while !self.player.has_picture() && !(self.options.should_stop)() {
            let progress = self.player.progress();
            self.take_commands();
            self.player.play_undrawn(0.0, Duration::from_millis(100));
            self.programme.update(&mut self.player, 0.0);
            if self.is_local || self.player.progress() != progress || self.player.has_backlog() {
                waiting_since = Instant::now();
            }
            if self.has_nothing() || waiting_since.elapsed() > SOURCE_WAIT {
                break;
            }
            if !self.player.has_backlog() {
                std::thread::sleep(POLL);
            }
        }
        if let Some((at, timeline)) =
            self.start_at.zip(self.player.timeline()).filter(|_| self.player.is_loaded())
        {
            at.resolve(timeline)?;
        }
        self.player.presentation_mut().wait_for_images(IMAGES_WAIT);
        Ok(())
    }

    fn send(&mut self) -> Result<(), AirError> {
        let AirOptions { target, say, fps, .. } = &self.options;
        target.prepare()?;
        let (frames, pictures) = readback::channel(self.programme.gpu(), self.encoding.size)?;
        let sender = Sender::start(pictures, self.encoding, target.clone(), *say);
        let mut schedule = Schedule::new(*fps, Instant::now());
        let length = self.options.exit_after.map(|length| schedule.frames_in(length).max(1));
        let (mut queued, mut last_drawn) = (0, 0);
        while queued == 0 || !sender.has_ended() && !self.is_over(length.map(|end| schedule.frame >= end)) {
            if self.options.target.is_server() {
                sender.break_stall();
            }
            let is_opening = schedule.frame <= OPENING_FRAMES;
            if is_opening {
                schedule.restart(Instant::now());
            }
            if is_opening && sender.frames_taken() < queued {
                std::thread::sleep(POLL);
                continue;
            }
            std::thread::sleep(schedule.wait(Instant::now()));
            let has_room = queued - sender.frames_taken() < schedule.frames_in(MAX_BACKLOG);
            let is_overdue = schedule.frame - last_drawn >= schedule.frames_in(MAX_HOLD);
            let patience = schedule.patience(Instant::now()).or(is_overdue.then_some(Duration::ZERO));
            let drawn = patience.filter(|_| has_room).and_then(|patience| {
                let drawn = self.draw(&frames, patience, schedule.frame - last_drawn)?;
                last_drawn = schedule.frame;
                Some(drawn)
            });
            let pcm = self.step(schedule.sound_frames());
            if has_room {
                self.aired.repeated += u64::from(drawn.is_none());
                frames.send(drawn, pcm);
                queued += 1;
            } else if queued == schedule.frame {
                tracing::warn!(
                    "{} is not keeping up, so some of the programme is left out",
                    self.options.target
                );
            }
            schedule.frame += 1;
        }
        drop(frames);
        self.aired.frames = schedule.frame;
        self.aired.unsent = sender.finish()? + schedule.frame - queued;
        Ok(())
    }

    /// `is_time_up` is `None` for a programme of no set length.
    fn is_over(&self, is_time_up: Option<bool>) -> bool {
        let has_finished = self.player.has_finished() && self.commands.is_none();
        let has_failed = has_finished && self.player.failure().is_some();
        self.has_quit || (self.options.should_stop)() || has_failed || is_time_up.unwrap_or(has_finished)
    }

    /// `None` if the GPU or the encoder is still busy with earlier pictures.
    fn draw(
        &mut self,
        frames: &Frames<Vec<u8>>,
        patience: Duration,
        frames_since_last: u64,
    ) -> Option<(Offscreen, wgpu::CommandEncoder)> {
        let target = frames.free_target(patience)?;
        self.programme.update(&mut self.player, frames_since_last as f64 / self.options.fps);
        let encoder = self.programme.draw(&self.player, &target);
        self.aired.lowest_render_scale = self.aired.lowest_render_scale.min(self.programme.render_scale());
        Some((target, encoder))
    }

    /// Moves the player on by a frame, and gives the sound of that.
    fn step(&mut self, sound_frames: usize) -> Vec<u8> {
        self.take_commands();
        let frame_secs = self.options.fps.recip();
        let budget = Duration::from_secs_f64(frame_secs * UPDATES_SHARE);
        let pcm = self.sound.record(sound_frames, || self.player.play_undrawn(frame_secs, budget));
        self.serve_requests();
        pcm
    }

    fn take_commands(&mut self) {
        while let Some(commands) = &self.commands {
            match commands.try_recv() {
                Ok(command) => self.player.command(command),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.commands = None,
            }
        }
    }

    fn serve_requests(&mut self) {
        for request in self.player.take_requests() {
            match self.saving.serve(request, &self.player) {
                // Standard output is the video.
                Some(Request::Print(line)) if self.options.target.is_stdout() => (self.options.say)(&line),
                Some(Request::Print(line)) => _ = writeln!(std::io::stdout(), "{line}"),
                Some(Request::Quit) => self.has_quit = true,
                _ => {}
            }
        }
    }
}
