//! The sound of the match.
