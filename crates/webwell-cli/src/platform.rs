//! All of the command that differs between operating systems.

use std::io;

/// On Unix it lets a restarted service listen at once. On Windows it would let another program take the port.
pub(crate) const REUSE_ADDRESS: bool = cfg!(unix);

/// Each call holds two sockets, and the usual soft limit is 1024.
pub(crate) fn raise_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        /// The most that macOS grants when the hard limit is unlimited.
        const OPEN_MAX: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let raised = current.map(|current| current.max(maximum.unwrap_or(OPEN_MAX)));
        let _ = setrlimit(Resource::Nofile, Rlimit { current: raised, maximum });
    }
}

/// Ctrl-C, and on Unix the SIGTERM that service managers send.
pub(crate) struct Signals(#[cfg(unix)] [tokio::signal::unix::Signal; 2], #[cfg(windows)] tokio::signal::windows::CtrlC);

#[cfg(unix)]
impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub(crate) async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

#[cfg(windows)]
impl Signals {
    pub(crate) fn watch() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub(crate) async fn next(&mut self) {
        self.0.recv().await;
    }
}
