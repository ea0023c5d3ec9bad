//! The sound of the match, all synthesised: a crowd that follows the play, whistles, kicks and woodwork,
//! with spoken commentary over it.
//!
//! One mixer serves both the [`Speakers`] and an exported [`Soundtrack`], so a clip sounds like the window.

mod clip;
mod cues;
mod mixer;
mod output;
mod soundtrack;
mod speakers;
mod speech;
mod synth;
#[cfg(test)]
mod tests;
mod vorbis;

pub use soundtrack::Soundtrack;
pub use speakers::Speakers;
pub use speech::Fetch;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use vorbis::fuzz_vorbis_header;
