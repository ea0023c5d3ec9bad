//! The running account: who has the ball, and how near to goal.

use touchline_model::{EventKind, Frame, Millis, PersonIx, Role, Side};

use crate::remark::{Moment, Remark};

/// Someone who has the ball this soon after another got it from him.
const HANDOVER_MS: Millis = 3000;
/// Who has the ball in a frame depends on the frames that follow it, up to this long after.
const HINDSIGHT_MS: Millis = 400;
const LONG_MOVE_PASSES: usize = 9;
/// The same player is named again after this long.
const AGAIN_MS: Millis = 6000;

/// Who has had the ball in this spell of live play.
#[derive(Clone, Debug, Default)]
pub(crate) struct Play {
    /// And when he was last seen with it.
    holder: Option<(PersonIx, Millis)>,
    has_stated_carrier: bool,
    /// From whom he had it, and when.
    from: Option<(PersonIx, Millis)>,
    named: Option<(PersonIx, Millis)>,
    has_told_of_move: bool,
}

impl Play {
    /// Call at every step. Gives the player on the ball.
    pub fn follow(&mut self, moment: Moment, frame: Option<Frame<'_>>) -> Option<PersonIx> {
        if frame.is_none() {
            *self = Self::default();
            return None;
        }
        let frame = moment.timeline.frame_at((moment.t - HINDSIGHT_MS) as f64)?;
        // A touch that is only inferred may be judged by what follows seconds later, so the stream's word comes first.
        self.has_stated_carrier |= frame.carrier().is_some();
        let carrier = if self.has_stated_carrier { frame.carrier() } else { moment.timeline.carrier(frame) };
        let carrier = carrier.filter(|&ix| moment.timeline.person(ix).side.is_some())?;
        if self.holder.is_some_and(|(holder, _)| holder != carrier) {
            let recent = self.holder.filter(|&(_, seen)| moment.t - seen < HANDOVER_MS);
            self.from = recent.map(|(holder, _)| (holder, moment.t));
        }
        self.holder = Some((carrier, moment.t));
        Some(carrier)
    }

    /// `direction` gives the end that a side attacks.
    pub fn remark(
        &self,
        moment: Moment,
        carrier: PersonIx,
        direction: impl FnOnce(Side) -> f32,
    ) -> Option<Remark> {
        let (timeline, person) = (moment.timeline, moment.timeline.person(carrier));
        let (side, body) = (person.side?, timeline.frame_at(moment.t as f64)?.person(carrier)?);
        let (end, half, area) =
            (direction(side), timeline.field_size() / 2.0, timeline.pitch().football?.penalty_area);
        // From −1 at his own goal line to 1 at the other.
        let (advance, across) = (body.pos.x * end / half.x, body.pos.y.abs());
        let is_in_area = half.x - body.pos.x * end < area.x && across < area.y;
        let again_ms = if is_in_area { AGAIN_MS / 3 } else { AGAIN_MS };
        if self.named.is_some_and(|(named, t)| named == carrier && moment.t - t < again_ms) {
            return None;
        }
        let from = self.from.filter(|&(_, t)| moment.t - t < 1500).map(|(ix, _)| ix);
        let is_won = from.is_some_and(|from| timeline.person(from).side != Some(side));
        let earlier = timeline.frame_at((moment.t - 1000) as f64).and_then(|frame| frame.person(carrier));
        let is_running =
            earlier.is_some_and(|earlier| (4.8..11.0).contains(&((body.pos.x - earlier.pos.x) * end)));
        let on = |topic| Remark::on(topic).by(carrier);
        let passes = passes_in_move(moment, side);
        Some(match advance {
            _ if person.role == Role::Keeper && advance < -0.6 => on("keeper"),
            _ if is_in_area => on("in_area").excited(0.8),
            _ if is_won => on("won").excited(advance.clamp(0.0, 0.5)),
            0.4.. if across >= area.y => {
                on(if body.pos.y * end > 0.0 { "left" } else { "right" }).excited(0.4)
            }
            0.45.. => on("near_area").excited(0.6),
            _ if is_running => on("run").excited(0.3),
            _ if passes >= LONG_MOVE_PASSES && !self.has_told_of_move => {
                Remark::on("long_move").for_side(side).counting(passes as u32)
            }
            _ if from.is_some() && !moment.t.unsigned_abs().is_multiple_of(3) => on("pass").with(from),
            ..-0.35 => on("deep"),
            _ => on("midfield"),
        })
    }

    pub fn note_said(&mut self, remark: Remark, t: Millis) {
        self.named = remark.player.map(|ix| (ix, t)).or(self.named);
        self.has_told_of_move = remark.topic == "long_move" || self.has_told_of_move && remark.topic != "won";
    }
}

/// The passes that `side` has played since anything else happened.
fn passes_in_move(moment: Moment, side: Side) -> usize {
    let recent = moment.timeline.events_between(moment.t as f64 - 180_000.0, moment.t as f64).iter().rev();
    let in_play = recent.filter(|event| !matches!(event.kind, EventKind::Commentary { .. }));
    let is_ours = |kind: &EventKind| matches!(kind, EventKind::Pass { from, .. } if moment.timeline.side_of(from) == Some(side));
    in_play.take_while(|event| is_ours(&event.kind)).count()
}
