//! Tactical and physical measures of a match.
