use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: a panic in one task must not take every other viewer with it.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
