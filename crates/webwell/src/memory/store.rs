//! One caller's latest results under unguessable ids, so that paging repeats no request.

use std::sync::Arc;
use std::time::Duration;

use super::{BudgetedLru, Redis, entry, fingerprint};
use crate::options::Options;
use crate::page::Outcome;
use crate::{Error, ErrorCode, Provider};

const DEEPSEEK_RESULTS: usize = 50;
const ID_CHARS: usize = 24;
/// Redis counts nothing for us, so there an entry expires even if the operator set no lifetime.
const DEFAULT_SHARED_LIFETIME: Duration = Duration::from_hours(1);

/// 96 random bits in hex: beyond guessing, and short enough for a model to copy.
fn response_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes[..ID_CHARS / 2]).expect("the operating system has a source of randomness");
    format!("{:0ID_CHARS$x}", u128::from_le_bytes(bytes))
}

pub(crate) struct Store {
    general: BudgetedLru<String, Arc<[Outcome]>>,
    /// DeepSeek's results were paid for, so other traffic does not push them out.
    deepseek: BudgetedLru<String, Arc<[Outcome]>>,
    redis: Option<Arc<Redis>>,
    shared_lifetime: Duration,
    caller: String,
}

impl Store {
    pub(crate) fn new(options: &Options, redis: Option<Arc<Redis>>, caller: &str) -> Self {
        let lifetime = options.store_ttl_seconds;
        let keeping = |count| BudgetedLru::new(count, options.store_max_bytes.0, lifetime.unwrap_or(Duration::MAX));
        Self {
            general: keeping(options.store_max_results),
            deepseek: keeping(DEEPSEEK_RESULTS),
            redis,
            shared_lifetime: lifetime.unwrap_or(DEFAULT_SHARED_LIFETIME),
            caller: caller.to_owned(),
        }
    }

    /// Keeps one call's entries, and returns their id. `None` if all failed, or they are over the whole budget.
    pub(crate) async fn put(&self, entries: Vec<Outcome>, provider: Provider) -> Option<String> {
        let (bytes, id, entries) = (weight(&entries)?, response_id(), Arc::<[Outcome]>::from(entries));
        let kept = if provider == Provider::DeepSeek { &self.deepseek } else { &self.general };
        if !kept.insert(id.clone(), entries.clone(), bytes) {
            return None;
        }
        // Before the id is given out, since the next call may go to another replica.
        if let Some(redis) = &self.redis {
            redis.set(&self.shared_key(&id), || entry::encode(&entries), self.shared_lifetime).await;
        }
        Some(id)
    }

    pub(crate) async fn get(&self, id: &str, index: usize) -> Result<Outcome, Error> {
        let entries = match self.general.get(id).or_else(|| self.deepseek.get(id)) {
            Some(entries) => entries,
            None => self.get_shared(id).await.ok_or_else(|| {
                let message = "this responseId is unknown or has expired; search or fetch again";
                Error::new(ErrorCode::UnknownResponseId, message)
            })?,
        };
        entries.get(index).cloned().ok_or_else(|| {
            let message = format!("index {index} is out of range; the valid range is 0 to {}", entries.len() - 1);
            Error::new(ErrorCode::InvalidArgs, message)
        })
    }

    async fn get_shared(&self, id: &str) -> Option<Arc<[Outcome]>> {
        let redis = self.redis.as_ref().filter(|_| id.len() == ID_CHARS)?;
        let (bytes, remaining) = redis.get(&self.shared_key(id)).await?;
        let entries: Arc<[Outcome]> = entry::decode(&bytes)?;
        self.general.insert_for(id.to_owned(), entries.clone(), weight(&entries)?, remaining);
        Some(entries)
    }

    fn shared_key(&self, id: &str) -> String {
        entry::key("result", &format!("{:032x}", fingerprint(&[&self.caller, id])))
    }
}

/// `None` if every entry is a failure.
fn weight(entries: &[Outcome]) -> Option<usize> {
    entries.iter().flatten().map(|page| page.weight()).reduce(|sum, bytes| sum + bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_key_never_changes() {
        let store = Store::new(&Options::parse(&serde_json::Map::new()).unwrap(), None, "caller");
        assert_eq!(store.shared_key("id"), "webwell:1:result:d93c7e1decf541237ad6151a3fe98569");
    }
}
