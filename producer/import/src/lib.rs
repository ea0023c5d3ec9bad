//! Turns tracking providers' files into a match stream.
