//! Connection limits.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use super::Transport;
use crate::hub::Hub;
use crate::locked;
use crate::work::Working;

#[derive(Default)]
pub(crate) struct Turnstile(Mutex<Inside>);

#[derive(Default)]
struct Inside {
    total: usize,
    by_address: HashMap<IpAddr, usize>,
}

/// A place, given back on drop.
pub(crate) struct Ticket {
    hub: Arc<Hub>,
    address: IpAddr,
    transport: Transport,
    _awaited_at_shutdown: Working,
}

impl Ticket {
    /// Fails with the sentence that the viewer is told.
    pub fn take(hub: &Arc<Hub>, address: IpAddr, transport: Transport) -> Result<Self, String> {
        let mut inside = locked(&hub.turnstile.0);
        let from_here = inside.by_address.get(&address).copied().unwrap_or(0);
        let refusal = match (hub.config.max_viewers, hub.config.max_per_address) {
            (limit, _) if inside.total >= limit => {
                format!(
                    "the server is full, at its limit of {limit} viewers; try again later, or use the playlist"
                )
            }
            (_, Some(limit)) if from_here >= limit => {
                format!("your address is at its limit of {limit} connections; close one, or use the playlist")
            }
            _ => {
                inside.total += 1;
                inside.by_address.insert(address, from_here + 1);
                hub.metrics.viewers[transport as usize].add(1);
                return Ok(Self {
                    hub: hub.clone(),
                    address,
                    transport,
                    _awaited_at_shutdown: hub.work.token(),
                });
            }
        };
        hub.metrics.refused.add(1);
        Err(refusal)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut inside = locked(&self.hub.turnstile.0);
        inside.total -= 1;
        if let Some(count) = inside.by_address.remove(&self.address).filter(|&count| count > 1) {
            inside.by_address.insert(self.address, count - 1);
        }
        self.hub.metrics.viewers[self.transport as usize].subtract(1);
    }
}
