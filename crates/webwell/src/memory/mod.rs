//! What is remembered between calls. The cache promises freshness and the paging store a text that
//! does not change, so they share documents and not their lifetimes.

mod budget;
mod cache;
mod flight;
mod store;

pub(crate) use budget::BudgetedLru;
pub(crate) use cache::{Cache, CacheKey, is_route};
pub(crate) use flight::Flights;
pub(crate) use store::Store;
