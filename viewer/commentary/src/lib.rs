//! The programme's words: each [`Language`], and a [`Commentator`] who works from the Timeline.
//!
//! What is said is a function of the Timeline and the time, so a seek, a clip and the window agree. Nothing
//! here touches a file, a thread or a clock.

mod commentator;
mod language;
mod names;
mod news;
mod passage;
mod play;
mod remark;
mod story;
mod voice;

pub use commentator::{Commentator, Line};
pub use language::Language;
pub use names::team_name;
pub use voice::Voice;
