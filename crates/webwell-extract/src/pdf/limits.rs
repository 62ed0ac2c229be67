//! The limits that a worker process puts on itself. All platform-specific PDF code is here.

use std::process::ExitStatus;

pub(super) const MEMORY_BYTES: u64 = 1 << 30;
/// The parent's deadline normally comes first. This ends a worker whose parent has died.
pub(super) const CPU_SECONDS: u64 = 60;

/// Variables that a program may need just to start. A worker gets no others.
pub(super) const LOADER_VARIABLES: [&str; 3] = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT"];

#[cfg(unix)]
pub(super) fn apply() -> std::io::Result<()> {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let lower = |resource, most: u64| {
        let limit = getrlimit(resource).current.map_or(most, |current| current.min(most));
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })
    };
    lower(Resource::Core, 0)?;
    lower(Resource::Cpu, CPU_SECONDS)?;
    // Only Linux counts mapped memory against this limit; macOS may refuse to set it.
    if cfg!(target_os = "linux") {
        lower(Resource::Data, MEMORY_BYTES)?;
    }
    Ok(())
}

#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "matches the Unix version")]
pub(super) fn apply() -> std::io::Result<()> {
    Ok(())
}

/// Whether the system ended the process, as it does at a limit. Windows reports that as a negative code.
pub(super) fn was_killed(status: ExitStatus) -> bool {
    status.code().is_none_or(|code| code < 0)
}
