//! The analyst's board: overlays, plots and drawings.
