//! The stand-ins, all on one loopback port: a scripted model, a search service and sample pages.
//!
//! As resolver and dialer, [`Offline`] gives every name one public address and connects that address to its own
//! port. So the guard stays fully on, and no other connection can be opened.

mod pages;
mod script;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::http::HeaderMap;
use axum::http::header::{HOST, USER_AGENT};
use axum::routing::{get, post};
use tokio::net::{TcpListener, TcpStream};
use webwell::{Builder, Dialer, Provider, Resolver, SettingsStore, SettingsUpdate, async_trait};

use crate::endpoint::Endpoint;

/// Never dialled: it stands for the loopback listener.
const PRETENDED_ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::new(93, 184, 216, 34));

#[derive(Clone)]
pub(crate) struct Offline {
    listener: SocketAddr,
    user_agents: Arc<Mutex<Vec<String>>>,
}

impl Offline {
    pub(crate) async fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let offline = Self { listener: listener.local_addr()?, user_agents: Arc::default() };
        let user_agents = offline.user_agents.clone();
        let home = async move |headers: HeaderMap| {
            let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
            user_agents.lock().unwrap_or_else(PoisonError::into_inner).push(header(USER_AGENT).to_owned());
            pages::home(header(HOST))
        };
        let routes = Router::new()
            .route("/v1/chat/completions", post(script::reply))
            .route("/search", get(pages::search))
            .route("/", get(home));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(offline)
    }

    pub(crate) fn endpoint(&self) -> anyhow::Result<Endpoint> {
        Endpoint::new(&format!("http://{}/v1", self.listener), None, "scripted".to_owned())
    }

    /// Sends all of a client's searches and fetches here.
    pub(crate) fn confine(&self, builder: Builder) -> Result<Builder, webwell::Error> {
        let settings = SettingsStore::in_memory().with_env([("SEARXNG_BASE_URL", "http://search.example")])?;
        settings.update(SettingsUpdate::new().provider(Provider::Searxng))?;
        Ok(builder.settings(settings).resolver(self.clone()).dialer(self.clone()))
    }

    /// The `User-Agent` of each request for a page so far.
    pub(crate) fn user_agents(&self) -> Vec<String> {
        self.user_agents.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[async_trait]
impl Resolver for Offline {
    async fn resolve(&self, _: &str) -> io::Result<Vec<IpAddr>> {
        Ok(vec![PRETENDED_ADDRESS])
    }
}

#[async_trait]
impl Dialer for Offline {
    async fn dial(&self, address: SocketAddr) -> io::Result<TcpStream> {
        if address.ip() != PRETENDED_ADDRESS {
            return Err(io::Error::other("offline, only the sample site can be reached"));
        }
        TcpStream::connect(self.listener).await
    }
}
