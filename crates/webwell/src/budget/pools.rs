//! The process's memory and cores, divided by the stages of a call.
//!
//! A call takes from the pools in the order in which they are declared, and never waits for one while it holds a later
//! one. So calls cannot wait for each other in a circle.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use super::pool::{Pool, kibibytes};

/// Clients that name one size share one budget, so by default a process has one.
static BY_SIZE: Mutex<BTreeMap<usize, Budget>> = Mutex::new(BTreeMap::new());

/// One caller's access to the pools. Clones are the same caller.
#[derive(Clone)]
pub(crate) struct Budget(pub(super) Arc<Pools>);

pub(super) struct Pools {
    /// Whole small bodies, and the start of a large one of unknown length.
    pub(super) small_bodies: Pool,
    /// Places in the queue for `large_bodies`, so that those who wait cannot use up `small_bodies`.
    pub(super) large_queue: Pool,
    pub(super) large_bodies: Pool,
    // Apart, so that slow work cannot hold up a usual page.
    pub(super) small_jobs: Pool,
    pub(super) large_jobs: Pool,
    pub(super) workers: Pool,
    /// What large jobs and workers allocate.
    pub(super) work: Pool,
    /// Documents that wait for the rest of their call.
    pub(super) documents: Pool,
}

impl Budget {
    /// 0 means no limit on memory.
    pub(crate) fn new(max_bytes: usize) -> Self {
        let mut budgets = BY_SIZE.lock().unwrap_or_else(PoisonError::into_inner);
        budgets.entry(max_bytes).or_insert_with(|| Self::divide(crate::limits::cap(max_bytes))).for_caller()
    }

    fn divide(max_bytes: usize) -> Self {
        const QUEUE_PLACES_PER_CALLER: u32 = 96;
        /// A freed slot is refilled by an async thread, which has to wait for a core. These keep the cores busy meanwhile.
        const SPARE_SMALL_JOBS: u32 = 6;
        let memory = |sixteenths: usize| {
            // A semaphore on a 32-bit machine counts no higher.
            let size = kibibytes(max_bytes / 16 * sixteenths).clamp(1, u32::MAX >> 4);
            Pool::new(size, size - size / 4)
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).max(2) as u32;
        Self(Arc::new(Pools {
            small_bodies: memory(3),
            large_queue: Pool::new(2 * QUEUE_PLACES_PER_CALLER, QUEUE_PLACES_PER_CALLER),
            large_bodies: memory(3),
            small_jobs: Pool::new(cores + SPARE_SMALL_JOBS, cores + SPARE_SMALL_JOBS),
            large_jobs: Pool::new(cores, cores),
            workers: Pool::new(cores, cores),
            work: memory(8),
            documents: memory(2),
        }))
    }

    pub(crate) fn for_caller(&self) -> Self {
        let pools = &self.0;
        Self(Arc::new(Pools {
            small_bodies: pools.small_bodies.for_caller(),
            large_queue: pools.large_queue.for_caller(),
            large_bodies: pools.large_bodies.for_caller(),
            small_jobs: pools.small_jobs.for_caller(),
            large_jobs: pools.large_jobs.for_caller(),
            workers: pools.workers.for_caller(),
            work: pools.work.for_caller(),
            documents: pools.documents.for_caller(),
        }))
    }
}
