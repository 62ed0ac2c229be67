//! The latest results under unguessable ids, so that paging repeats no request.

use std::sync::Arc;
use std::time::Duration;

use super::BudgetedLru;
use crate::options::Options;
use crate::page::Outcome;
use crate::{Error, ErrorCode, Provider};

const DEEPSEEK_RESULTS: usize = 50;

/// 96 random bits in hex: beyond guessing, and short enough for a model to copy.
fn response_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes[..12]).expect("the operating system has a source of randomness");
    format!("{:024x}", u128::from_le_bytes(bytes))
}

pub(crate) struct Store {
    general: BudgetedLru<String, Arc<[Outcome]>>,
    /// DeepSeek's results were paid for, so other traffic does not push them out.
    deepseek: BudgetedLru<String, Arc<[Outcome]>>,
}

impl Store {
    pub(crate) fn new(options: &Options) -> Self {
        let keeping = |count| BudgetedLru::new(count, options.store_max_bytes.0, Duration::MAX);
        Self { general: keeping(options.store_max_results), deepseek: keeping(DEEPSEEK_RESULTS) }
    }

    /// Keeps one call's entries, and returns their id. `None` if all failed, or they are over the whole budget.
    pub(crate) fn put(&self, entries: Vec<Outcome>, provider: Provider) -> Option<String> {
        let bytes = entries.iter().flatten().map(|page| page.weight()).reduce(|sum, bytes| sum + bytes)?;
        let id = response_id();
        let kept = if provider == Provider::DeepSeek { &self.deepseek } else { &self.general };
        kept.insert(id.clone(), entries.into(), bytes).then_some(id)
    }

    pub(crate) fn get(&self, id: &str, index: usize) -> Result<Outcome, Error> {
        let entries = self.general.get(id).or_else(|| self.deepseek.get(id)).ok_or_else(|| {
            Error::new(ErrorCode::UnknownResponseId, "this responseId is unknown or has expired; search or fetch again")
        })?;
        entries.get(index).cloned().ok_or_else(|| {
            let message = format!("index {index} is out of range; the valid range is 0 to {}", entries.len() - 1);
            Error::new(ErrorCode::InvalidArgs, message)
        })
    }
}
