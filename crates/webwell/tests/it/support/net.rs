//! The resolver and dialer that stand below the guard. A broken guard shows in their records and sends no packet.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};

use tokio::net::TcpStream;
use webwell::{Builder, Dialer, Resolver, Webwell, async_trait};

use super::Site;

/// An address that the guard admits. Only the recording dialer ever sees it.
pub(crate) const PUBLIC: &str = "93.184.216.34";

#[derive(Clone, Default)]
pub(crate) struct Net(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// For each name, its answers in turn; the last one repeats.
    answers: HashMap<String, Vec<Vec<IpAddr>>>,
    routes: HashMap<IpAddr, SocketAddr>,
    lookups: Vec<String>,
    dials: Vec<SocketAddr>,
}

impl Net {
    /// Gives `host` a public address of its own, on which every port leads to `site`.
    pub(crate) fn host(&self, host: &str, site: &Site) -> &Self {
        let address = format!("93.184.215.{}", self.0.lock().unwrap().routes.len() + 1);
        self.answer(host, &[&address]).route(&address, site.address)
    }

    pub(crate) fn answer(&self, host: &str, records: &[&str]) -> &Self {
        let records = records.iter().map(|record| record.parse().unwrap()).collect();
        self.0.lock().unwrap().answers.entry(host.to_owned()).or_default().push(records);
        self
    }

    pub(crate) fn route(&self, address: &str, listener: SocketAddr) -> &Self {
        assert!(listener.ip().is_loopback());
        self.0.lock().unwrap().routes.insert(address.parse().unwrap(), listener);
        self
    }

    pub(crate) fn builder(&self) -> Builder {
        Webwell::builder().resolver(self.clone()).dialer(self.clone())
    }

    pub(crate) fn client(&self) -> Webwell {
        self.builder().build().unwrap()
    }

    pub(crate) fn lookups(&self) -> Vec<String> {
        self.0.lock().unwrap().lookups.clone()
    }

    pub(crate) fn dials(&self) -> Vec<String> {
        self.0.lock().unwrap().dials.iter().map(ToString::to_string).collect()
    }
}

#[async_trait]
impl Resolver for Net {
    async fn resolve(&self, host: &str) -> io::Result<Vec<IpAddr>> {
        let mut state = self.0.lock().unwrap();
        state.lookups.push(host.to_owned());
        let answers = state.answers.get_mut(host).ok_or_else(|| io::Error::other("no such name"))?;
        Ok(if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() })
    }
}

#[async_trait]
impl Dialer for Net {
    async fn dial(&self, address: SocketAddr) -> io::Result<TcpStream> {
        let listener = {
            let mut state = self.0.lock().unwrap();
            state.dials.push(address);
            state.routes.get(&address.ip()).copied()
        };
        TcpStream::connect(listener.ok_or(io::ErrorKind::ConnectionRefused)?).await
    }
}
