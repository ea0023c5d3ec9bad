//! Names made from untrusted text.

const MAX_KEY_BYTES: usize = 80;

/// A match id as one safe segment of a path or URL. Most ids are their own key, and so is every key.
pub fn key_of(id: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_safe = id.len() <= MAX_KEY_BYTES
        && id.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && id.ends_with(is_plain)
        && id.chars().all(|c| is_plain(c) || c == '.')
        && !id.contains("..");
    if is_safe {
        return id.to_owned();
    }
    let plain = id.chars().take(MAX_KEY_BYTES / 2).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("{}_{:08x}", plain.collect::<String>(), digest(id.as_bytes()) as u32)
}

/// FNV-1a: unlike the standard hasher, the same in every run and release.
pub fn digest(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_ids_are_kept_and_others_become_distinct_plain_segments() {
        assert_eq!(key_of("cup-final_2.1"), "cup-final_2.1");
        let ids = ["", ".", "..", "../x", "a/b", "a\\b", "a b", "<b>", "-rf", "é", "%2e", &"x".repeat(500)];
        let keys: std::collections::BTreeSet<_> = ids.iter().map(|id| key_of(id)).collect();
        assert_eq!(keys.len(), ids.len());
        for key in keys {
            assert!(key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{key}");
            assert_eq!(key_of(&key), key);
        }
    }
}
