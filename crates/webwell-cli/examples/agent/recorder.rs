//! A dialer that connects to nothing, and notes what it was asked for.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::net::TcpStream;
use webwell::{Dialer, async_trait};

/// Sits below the guard, so that showing the guard at work is harmless even if the guard were broken.
#[derive(Clone, Default)]
pub(crate) struct Recorder(Arc<Mutex<Vec<SocketAddr>>>);

impl Recorder {
    pub(crate) fn attempts(&self) -> Vec<SocketAddr> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[async_trait]
impl Dialer for Recorder {
    async fn dial(&self, address: SocketAddr) -> io::Result<TcpStream> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(address);
        Err(io::Error::other("this agent's dialer only records, and opens no connection"))
    }
}
