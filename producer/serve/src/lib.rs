//! Paces matches and delivers them over sockets and chunks.
