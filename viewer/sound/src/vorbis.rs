//! Looks through a Vorbis header before the decoder allocates what it asks for.

/// At most this much memory goes on the tables that a Vorbis header describes: a few bytes can ask for 16 MB,
/// 256 times over. Each codebook opens with a mark and its size (Vorbis I, section 3.2.1), at any bit.
pub(crate) fn codebook_bytes(header: &[u8]) -> u64 {
    const MARK: u64 = 0x56_43_42;
    let bits = header.iter().flat_map(|&byte| (0..8).map(move |bit| u64::from(byte >> bit & 1)));
    let last_64_bits = bits.scan(0_u64, |window, bit| {
        *window = *window >> 1 | bit << 63;
        Some(*window)
    });
    let sizes = last_64_bits.filter(|window| window & 0xff_ff_ff == MARK).map(|window| {
        let (dimensions, entries) = (window >> 24 & 0xffff, window >> 40);
        entries * (dimensions + 4) * 4
    });
    sizes.fold(0, u64::saturating_add)
}

/// Checks the scan against a plain reading of 64 bits at every place.
#[cfg(feature = "fuzzing")]
pub fn fuzz_vorbis_header(header: &[u8]) {
    let number = |start: usize, bits: usize| {
        (0..bits)
            .fold(0, |sum, bit| sum | u64::from(header[(start + bit) / 8] >> ((start + bit) % 8) & 1) << bit)
    };
    let starts = (0..(header.len() * 8).saturating_sub(63)).filter(|&start| number(start, 24) == 0x56_43_42);
    // A decoder keeps a float for each dimension of each entry.
    let needed =
        starts.map(|start| number(start + 24, 16) * number(start + 40, 24) * 4).fold(0, u64::saturating_add);
    assert!(codebook_bytes(header) >= needed);
}
