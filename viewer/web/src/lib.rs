//! What the browser's modules share. The modules are in `modules/`, and the page's script in `page/`.
//!
//! A worker reads the source, and sends each update to the viewer as a [`packet`].

#[cfg(target_family = "wasm")]
pub mod console;
pub mod packet;
