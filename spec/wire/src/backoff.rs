use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);
const LONGEST: Duration = Duration::from_secs(5);

/// Waits that double up to a cap. Each is cut by a random part, so that viewers do not all return at once.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
    jitter: fastrand::Rng,
}

impl Backoff {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { failures: 0, jitter: fastrand::Rng::with_seed(seed) }
    }

    pub fn next_wait(&mut self) -> Duration {
        let ceiling = FIRST.saturating_mul(1 << self.failures.min(16)).min(LONGEST);
        self.failures += 1;
        ceiling.mul_f64(0.4 + 0.6 * self.jitter.f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_to_a_cap_and_differ_between_clients() {
        let waits = || {
            let mut backoff = Backoff::default();
            (0..40).map(|_| backoff.next_wait()).collect::<Vec<_>>()
        };
        let first = waits();
        assert!(first[0] <= FIRST);
        assert!(first[10..].iter().all(|wait| (LONGEST.mul_f64(0.4)..=LONGEST).contains(wait)));
        assert_ne!(first, waits());
    }
}
