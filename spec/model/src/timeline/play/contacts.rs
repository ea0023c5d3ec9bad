//! The moments at which something hits the ball.

use glam::Vec3;

use super::StoredFrame;
use crate::touches::{self, BallFrame, Impulse, MAX_CONTROL_SPEED, MAX_STEP_MS, MAX_TOUCH_HEIGHT, REACH};
use crate::{Millis, PersonIx, Timeline};

/// A contact is timed within this long of the frame at which it shows.
const SHIFT_MS: Millis = 70 + MAX_STEP_MS;
/// The frames that decide one at a frame: two steps past the timing, or a velocity past the neighbouring peaks.
const READ_MS: Millis = SHIFT_MS + MAX_STEP_MS;
/// No frame bears on a contact further from it than this.
pub(super) const CONTEXT_MS: Millis = SHIFT_MS + READ_MS;
/// From the axis of a post to the centre of a ball that hits it, with room for tracking error.
const WOODWORK_REACH: f32 = 0.4;
/// In m/s. A smaller change is a dribbler's touch.
const MIN_STRIKE_CHANGE: f32 = 5.0;
/// A ball that keeps less of its speed than this was blocked or trapped.
const MIN_STRIKE_SHARE: f32 = 0.7;

/// A sudden change in the ball's motion along the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// It may lie between frames.
    pub t: Millis,
    pub ball: Vec3,
    /// The ball's velocity before and after.
    pub before: Vec3,
    pub after: Vec3,
    /// The likeliest of the players within reach.
    pub player: Option<PersonIx>,
    /// It hit a post or the bar, and no player.
    pub is_woodwork: bool,
}

impl Contact {
    /// Whether the ball was sent on its way, and not just stopped, glanced or nudged along.
    pub fn is_strike(&self) -> bool {
        let speed = self.after.length();
        speed > MAX_CONTROL_SPEED.max(MIN_STRIKE_SHARE * self.before.length())
            && self.before.distance(self.after) > MIN_STRIKE_CHANGE
    }
}

impl Timeline {
    /// The contacts with `after < t <= until`, in order.
    pub fn contacts_between(&self, after: f64, until: f64) -> impl Iterator<Item = Contact> {
        let (from, until) = ((after.floor() as Millis).saturating_add(1), until.floor() as Millis);
        let find = |from, until| self.find_contacts(from, until);
        self.play
            .contacts
            .around(self, from, until, find)
            .filter(move |contact| (from..=until).contains(&contact.t))
    }

    fn find_contacts(&self, from: Millis, until: Millis) -> Vec<Contact> {
        let (frames, range) = self.ball_frames(from - SHIFT_MS, until + SHIFT_MS, READ_MS);
        let found = touches::impulses(&frames, range.clone());
        // Tracking often finds the ball only once a restart has been taken.
        let reappearances = range.filter(|&index| frames[index].follows_cut).filter_map(|index| {
            let is_alone =
                found.iter().all(|other| (frames[other.index].t() - frames[index].t()).abs() > 300);
            let after =
                touches::velocity_after(&frames, index).filter(|after| after.length() > MAX_CONTROL_SPEED)?;
            let contact =
                is_alone.then(|| self.contact(&frames, Impulse { index, before: Vec3::ZERO, after }))??;
            // It may as well have been found in mid-flight, so it is nobody's unless the stream says so.
            Some(Contact { player: None, ..contact })
        });
        let mut contacts: Vec<_> = found
            .iter()
            .filter_map(|&impulse| self.contact(&frames, impulse))
            .chain(reappearances)
            .filter(|contact| (from..=until).contains(&contact.t))
            .collect();
        contacts.sort_by_key(|contact| contact.t);
        contacts
    }

    fn contact(&self, frames: &[StoredFrame<'_>], impulse: Impulse) -> Option<Contact> {
        let Impulse { index, before, after } = impulse;
        let (frame, t) = (&frames[index], impulse.time(frames));
        let at_frame = frame.ball?;
        let secs = (t - frame.t()) as f32 / 1000.0;
        let ball = at_frame + if secs > 0.0 { before } else { after } * secs;
        // The ball may have moved on by the frame, and he with it.
        let reach = REACH + ball.distance(at_frame);
        let likeliest =
            touches::likeliest(frame).filter(|&(.., metres)| metres < reach && ball.z < MAX_TOUCH_HEIGHT);
        let pitch = self.pitch();
        let to_woodwork = pitch.distance_to_woodwork(ball).filter(|&metres| metres < WOODWORK_REACH);
        let is_woodwork = to_woodwork.is_some()
            && before.length() > MAX_CONTROL_SPEED
            && likeliest.is_none_or(|(.., metres)| metres > REACH / 2.0);
        Some(Contact {
            t,
            ball: ball.with_z(ball.z.max(pitch.ball_radius)),
            before,
            after,
            player: likeliest.filter(|_| !is_woodwork).map(|(ix, ..)| ix),
            is_woodwork,
        })
    }
}
