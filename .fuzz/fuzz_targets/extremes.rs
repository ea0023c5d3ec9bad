//! A mutator for text formats. Flipped bytes rarely leave a file that parses, so half the time this swaps a
//! whole number for an awkward one instead.

const EXTREMES: [&str; 20] = [
    "0",
    "-0",
    "-1",
    "1",
    "0.5",
    "255",
    "256",
    "9999",
    "65536",
    "2147483648",
    "4294967295",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e-30",
    "3e38",
    "-1e308",
    "NaN",
    "null",
    "",
];
const GLB_LENGTHS: [usize; 2] = [8, 12];

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let swapped = rng.bool().then(|| swap_a_number(&data[..size], &mut rng)).flatten();
    match swapped.filter(|swapped| swapped.len() <= max_size) {
        Some(swapped) => {
            data[..swapped.len()].copy_from_slice(&swapped);
            swapped.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fn swap_a_number(bytes: &[u8], rng: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let is_numeric = |at: &usize| b"0123456789.-".contains(&bytes[*at]);
    let digit = (rng.usize(..=bytes.len())..bytes.len()).find(|&at| bytes[at].is_ascii_digit())?;
    let start = (0..=digit).rev().take_while(is_numeric).last()?;
    let end = (digit..bytes.len()).take_while(is_numeric).last()? + 1;
    let mut swapped = [&bytes[..start], rng.choice(EXTREMES)?.as_bytes(), &bytes[end..]].concat();
    if bytes.starts_with(b"glTF") {
        let growth = swapped.len() as i32 - bytes.len() as i32;
        for at in GLB_LENGTHS {
            let length = swapped.get_mut(at..)?.first_chunk_mut()?;
            *length = u32::from_le_bytes(*length).wrapping_add_signed(growth).to_le_bytes();
        }
    }
    Some(swapped)
}
