//! Reads a match stream from files, sockets and playlists.
