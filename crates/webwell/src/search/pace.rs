//! Spaces requests to each provider's rate. A request reserves its start time, so a wait that would outlast its
//! deadline is known at once.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// One request in each `interval`, after a first `burst` at once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rate {
    pub(crate) interval: Duration,
    pub(crate) burst: u32,
}

impl Rate {
    pub(super) const UNLIMITED: Self = Self::new(0, 1);

    pub(super) const fn new(interval_ms: u64, burst: u32) -> Self {
        Self { interval: Duration::from_millis(interval_ms), burst }
    }

    fn head_start(self) -> Duration {
        self.interval * (self.burst - 1)
    }
}

/// The generic cell rate algorithm: for each lane, the time at which its schedule is free again.
#[derive(Default)]
pub(crate) struct Pacer(Mutex<HashMap<u64, Instant>>);

impl Pacer {
    /// Reserves a start and returns the wait for it. A wait over `patience` reserves nothing and is the error.
    pub(super) fn reserve(&self, lane: u64, rate: Rate, patience: Duration) -> Result<Duration, Duration> {
        let now = Instant::now();
        let mut lanes = self.lanes(now);
        let free = lanes.entry(lane).or_insert(now);
        let wait = (*free - now).saturating_sub(rate.head_start());
        if wait > patience {
            return Err(wait);
        }
        *free += rate.interval;
        Ok(wait)
    }

    /// Lets no new request start for `pause`, as the provider asked.
    pub(super) fn hold(&self, lane: u64, rate: Rate, pause: Duration) {
        let now = Instant::now();
        let mut lanes = self.lanes(now);
        let free = lanes.entry(lane).or_insert(now);
        *free = (*free).max(now + pause + rate.head_start());
    }

    fn lanes(&self, now: Instant) -> MutexGuard<'_, HashMap<u64, Instant>> {
        let mut lanes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lanes.retain(|_, free| *free > now);
        lanes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_mins(1);

    fn minutes(outcome: Result<Duration, Duration>) -> Result<u64, u64> {
        let round = |wait: Duration| (wait.as_secs() + 30) / 60;
        outcome.map(round).map_err(round)
    }

    #[test]
    fn a_burst_starts_at_once_and_the_rest_are_spaced() {
        let (pacer, rate) = (Pacer::default(), Rate::new(60_000, 2));
        let waits: Vec<_> = (0..6).map(|_| minutes(pacer.reserve(1, rate, 2 * MINUTE))).collect();
        assert_eq!(waits, [Ok(0), Ok(0), Ok(1), Ok(2), Err(3), Err(3)]);
        assert_eq!(minutes(pacer.reserve(2, rate, MINUTE)), Ok(0));
    }

    #[test]
    fn a_hold_stops_a_burst_too() {
        let (pacer, rate) = (Pacer::default(), Rate::new(60_000, 3));
        pacer.hold(1, rate, 10 * MINUTE);
        assert_eq!(minutes(pacer.reserve(1, rate, MINUTE)), Err(10));
    }
}
