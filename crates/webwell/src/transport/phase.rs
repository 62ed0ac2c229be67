//! What a call is doing, so that a timeout can say where the time went.

use std::sync::{Arc, Mutex, PoisonError};

tokio::task_local! {
    // The HTTP client gives its connector nothing but a URI, so the tracker travels with the task.
    static TRACKER: PhaseTracker;
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Phase {
    #[default]
    Queue,
    Dns,
    Connect,
    Proxy,
    Tls,
    Response,
    Body,
    Conversion,
    Render,
}

impl Phase {
    pub(crate) fn enter(self) {
        // Outside a tracked call, nobody asks.
        let _ = TRACKER.try_with(|tracker| *tracker.0.lock().unwrap_or_else(PoisonError::into_inner) = self);
    }

    pub(crate) fn activity(self) -> &'static str {
        match self {
            Self::Queue => "waiting for its turn",
            Self::Dns => "looking up the host",
            Self::Connect => "connecting",
            Self::Proxy => "waiting for `proxy` to open a tunnel",
            Self::Tls => "negotiating TLS",
            Self::Response => "waiting for the response headers",
            Self::Body => "reading the body",
            Self::Conversion => "converting the document",
            Self::Render => "running the page in the browser",
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct PhaseTracker(Arc<Mutex<Phase>>);

impl PhaseTracker {
    pub(crate) fn track<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        TRACKER.scope(self.clone(), work)
    }

    pub(crate) fn current(&self) -> Phase {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
