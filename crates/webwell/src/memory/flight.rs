//! Lets concurrent cache misses for one key make one request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::OnceCell;

use super::CacheKey;
use crate::page::Outcome;

#[derive(Default)]
pub(crate) struct Flights(Mutex<HashMap<CacheKey, Weak<OnceCell<Outcome>>>>);

impl Flights {
    /// Runs `load`, or waits for the caller that is running its own. If that one is cancelled, a waiter takes over.
    pub(crate) async fn share(&self, key: &CacheKey, load: impl Future<Output = Outcome>) -> Outcome {
        self.board(key).get_or_init(|| load).await.clone()
    }

    fn board(&self, key: &CacheKey) -> Arc<OnceCell<Outcome>> {
        let mut flights = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(flight) = flights.get(key).and_then(Weak::upgrade).filter(|flight| !flight.initialized()) {
            return flight;
        }
        // Sweeping only when the map would otherwise grow keeps the cost constant for each call.
        if flights.len() == flights.capacity() {
            flights.retain(|_, flight| flight.strong_count() > 0);
        }
        let flight = Arc::default();
        flights.insert(key.clone(), Arc::downgrade(&flight));
        flight
    }
}
