//! Turns a Timeline and a time into a [`Scene`]: the playhead, animation and cameras.
//!
//! The picture is a function of the Timeline and the playhead. Nothing here touches a GPU, a file or a clock.

mod animation;
mod camera;
mod cast;
mod contents;
mod direction;
mod director;
mod eye;
mod figure;
mod mood;
mod playhead;
mod scene;
mod stage;
#[doc(hidden)]
pub mod testing;

pub use animation::{Action, Animator, Gait};
pub use camera::Camera;
pub use cast::{Cast, Features, HairStyle, Haircut, KitColors, Look, Outfit};
pub use direction::{CameraChoice, CameraMode, Direction, Shot, Viewpoint};
pub use director::highlights;
pub use eye::{FIELD_OF_VIEW, line_of_sight};
pub use figure::{Bone, Figure, Joint, NOMINAL_HEIGHT};
pub use playhead::{EVENT_LEAD_MS, Motion, Playhead, Status, Supply, TimeCommand};
pub use scene::*;
pub use stage::Stage;
