//! How people look and move, through the public API.

mod actions;
mod cast;
mod drills;
mod gaits;
mod measure;
mod real;
mod seeking;
mod skeletons;
mod together;
