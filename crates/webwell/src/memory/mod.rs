//! What is remembered between calls. The cache promises freshness and the paging store a text that
//! does not change, so they share documents and not their lifetimes.
//!
//! Each lives in this process. With Redis, each also writes there, and looks there for what it lacks.

mod budget;
mod cache;
mod entry;
mod flight;
mod pace;
#[cfg_attr(not(feature = "redis"), path = "no_redis.rs")]
mod redis;
mod store;

pub(crate) use self::redis::Redis;
pub(crate) use budget::BudgetedLru;
pub(crate) use cache::{Cache, CacheKey, is_route};
pub(crate) use entry::fingerprint;
pub(crate) use flight::Flights;
pub(crate) use pace::{Pacer, Rate};
pub(crate) use store::Store;
