//! What the interpreter's life asks of us: a child made by `fork` has none of our threads, and once the interpreter
//! starts to exit, a thread of ours that calls into it is killed.

use std::io;
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};

use pyo3::prelude::*;
use tokio::runtime::{Handle, Runtime};

/// A value that depends on threads or connections, and so is made afresh in a forked child.
pub(crate) struct PerProcess<T>(Mutex<Option<(u32, T)>>);

impl<T> PerProcess<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Call it with the GIL held: `os.fork` holds it too, so no child inherits the lock in a locked state.
    pub(crate) fn get<R, E>(&self, make: impl FnOnce() -> Result<T, E>, view: impl FnOnce(&T) -> R) -> Result<R, E> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let process = std::process::id();
        // Dropping the parent's value would wait for threads that are not here.
        std::mem::forget(slot.take_if(|(owner, _)| *owner != process));
        let (_, value) = match &mut *slot {
            Some(owned) => owned,
            empty => empty.insert((process, make()?)),
        };
        Ok(view(value))
    }
}

pub(crate) fn runtime() -> io::Result<Handle> {
    static RUNTIME: PerProcess<Runtime> = PerProcess::new();
    let start = || tokio::runtime::Builder::new_multi_thread().thread_name("webwell").enable_all().build();
    RUNTIME.get(start, |runtime| runtime.handle().clone())
}

/// The importing process. A forked child may inherit `EXITING` with a reader that will never leave.
static FIRST_PROCESS: LazyLock<u32> = LazyLock::new(std::process::id);
static EXITING: RwLock<bool> = RwLock::new(false);

/// Calls `waker` from a runtime thread, unless the interpreter is exiting.
pub(crate) fn wake(waker: &Py<PyAny>) {
    LazyLock::force(&FIRST_PROCESS);
    let exiting = EXITING.read().unwrap_or_else(PoisonError::into_inner);
    if !*exiting {
        // It fails only if the event loop has closed, and then nobody is waiting.
        Python::try_attach(|py| drop(waker.call0(py)));
    }
}

/// Waits for every [`wake`] under way, and turns later ones into nothing. Call it without the GIL.
pub(crate) fn stop_waking() {
    if *FIRST_PROCESS == std::process::id() {
        *EXITING.write().unwrap_or_else(PoisonError::into_inner) = true;
    } else if let Ok(mut exiting) = EXITING.try_write() {
        *exiting = true;
    }
}
