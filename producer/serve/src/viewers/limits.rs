//! Connection limits, in all and by address.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::context::Context;
use crate::lock::locked;
use crate::metrics::Transport;

pub(crate) struct ConnectionLimits {
    context: Arc<Context>,
    open: Mutex<OpenConnections>,
}

#[derive(Default)]
struct OpenConnections {
    total: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// Counts as one connection until it is dropped.
pub(crate) struct Permit {
    limits: Arc<ConnectionLimits>,
    address: IpAddr,
    transport: Transport,
    _awaited_at_shutdown: TaskTrackerToken,
}

impl ConnectionLimits {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, open: Mutex::default() }
    }

    /// Fails with the sentence that the viewer is told.
    pub fn acquire(self: &Arc<Self>, address: IpAddr, transport: Transport) -> Result<Permit, String> {
        let Context { config, metrics, tasks, .. } = &*self.context;
        let mut open = locked(&self.open);
        let from_here = open.by_address.get(&address).copied().unwrap_or(0);
        let refusal = match (config.max_viewers, config.max_per_address) {
            (limit, _) if open.total >= limit => {
                format!(
                    "the server is full, at its limit of {limit} viewers; try again later, or use the playlist"
                )
            }
            (_, Some(limit)) if from_here >= limit => {
                format!("your address is at its limit of {limit} connections; close one, or use the playlist")
            }
            _ => {
                open.total += 1;
                open.by_address.insert(address, from_here + 1);
                metrics.viewers[transport as usize].add(1);
                return Ok(Permit {
                    limits: self.clone(),
                    address,
                    transport,
                    _awaited_at_shutdown: tasks.token(),
                });
            }
        };
        metrics.refused.add(1);
        Err(refusal)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut open = locked(&self.limits.open);
        open.total -= 1;
        if let Some(count) = open.by_address.remove(&self.address).filter(|&count| count > 1) {
            open.by_address.insert(self.address, count - 1);
        }
        self.limits.context.metrics.viewers[self.transport as usize].subtract(1);
    }
}
