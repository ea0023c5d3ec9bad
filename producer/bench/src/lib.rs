//! Support for benchmarks and tests: a load generator, and a network link that fails on command.
//!
//! Both work from outside a server, over sockets, so they know nothing of `touchline-serve`.

mod faulty_link;
mod load;
mod usage;

use std::sync::{Mutex, MutexGuard};

pub use faulty_link::{FaultyLink, LinkFault};
pub use load::{LoadGenerator, LoadReport, Push};

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder of the lock panics")
}
