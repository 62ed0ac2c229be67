//! Ends a call from outside.

use tokio_util::sync::CancellationToken;

use crate::{Error, ErrorCode};

/// Cancels the calls that were given a clone of it.
///
/// Dropping a call's future also ends its request and its conversion. With a `Cancel`, the call
/// returns `CANCELLED` instead, and filters get their after phase.
#[derive(Debug, Clone, Default)]
pub struct Cancel(CancellationToken);

impl Cancel {
    /// Ends the calls now, and any that are given it later.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub(crate) async fn run<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        tokio::select! {
            biased;
            () = self.0.cancelled() => Err(Error::new(ErrorCode::Cancelled, "the caller cancelled the call")),
            done = work => Ok(done),
        }
    }
}
