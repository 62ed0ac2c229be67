//! The latest results under unguessable ids, so that paging repeats no request.

use std::sync::Arc;
use std::time::Duration;

use super::BudgetedLru;
use crate::options::Options;
use crate::page::Outcome;
use crate::{Error, ErrorCode};

/// 96 random bits in hex: beyond guessing, and short enough for a model to copy.
fn response_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes[..12]).expect("the operating system has a source of randomness");
    format!("{:024x}", u128::from_le_bytes(bytes))
}

pub(crate) struct Store(BudgetedLru<String, Arc<[Outcome]>>);

impl Store {
    pub(crate) fn new(options: &Options) -> Self {
        Self(BudgetedLru::new(options.store_max_results, options.store_max_bytes.0, Duration::MAX))
    }

    /// Keeps one call's entries, and returns their id. `None` if all failed, or they are over the whole budget.
    pub(crate) fn put(&self, entries: Vec<Outcome>) -> Option<String> {
        let bytes = entries.iter().flatten().map(|page| page.weight()).reduce(|sum, bytes| sum + bytes)?;
        let id = response_id();
        self.0.insert(id.clone(), entries.into(), bytes).then_some(id)
    }

    pub(crate) fn get(&self, id: &str, index: usize) -> Result<Outcome, Error> {
        let entries = self.0.get(id).ok_or_else(|| {
            Error::new(ErrorCode::UnknownResponseId, "this responseId is unknown or has expired; search or fetch again")
        })?;
        entries.get(index).cloned().ok_or_else(|| {
            let message = format!("index {index} is out of range; the valid range is 0 to {}", entries.len() - 1);
            Error::new(ErrorCode::InvalidArgs, message)
        })
    }
}
