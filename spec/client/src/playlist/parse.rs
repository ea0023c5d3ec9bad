pub(crate) use touchline_wire::playlist::{Chunk, Playlist, starts_one};
