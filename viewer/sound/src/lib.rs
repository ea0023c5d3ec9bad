//! The sound of the match, all synthesised: a crowd that follows the play, whistles, kicks and woodwork,
//! with spoken commentary over it.
//!
//! One mixer serves both the [`Speakers`] and an exported [`Soundtrack`], so a clip sounds like the window.

mod clip;
mod cues;
mod mixer;
mod narrator;
#[cfg(feature = "speakers")]
mod output;
mod playback;
mod remote;
#[cfg(feature = "speakers")]
mod samples;
mod soundtrack;
#[cfg(feature = "speakers")]
mod speakers;
mod speech;
mod synth;
#[cfg(test)]
mod tests;
mod vorbis;

pub use narrator::LineReader;
pub use remote::{RemoteMixer, RemoteOrders};
#[cfg(feature = "speakers")]
pub use samples::Samples;
pub use soundtrack::Soundtrack;
#[cfg(feature = "speakers")]
pub use speakers::Speakers;
pub use speech::{Fetch, MAX_SPEECH_BYTES};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use vorbis::fuzz_vorbis_header;
