//! Draws a Scene with wgpu.
