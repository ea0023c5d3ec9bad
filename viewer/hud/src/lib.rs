//! Broadcast graphics drawn over the picture.
