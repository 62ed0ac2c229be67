//! A loopback web server that answers from a closure and records what it was asked.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;

pub(crate) fn article(paragraphs: usize) -> String {
    let paragraph = |day| {
        format!(
            "<p>On day {day} the keeper counted the herons from the sea wall, and wrote down the wind, the tide and the state of the water.</p>"
        )
    };
    let body: String = (0..paragraphs).map(paragraph).collect::<Vec<_>>().concat();
    format!("<!doctype html><title>Estuary survey</title><article><h1>Estuary survey</h1>{body}</article>")
}

#[derive(Clone)]
pub(crate) struct Reply {
    response: Response<Bytes>,
    delay: Duration,
}

impl Reply {
    pub(crate) fn of(content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { response: Response::new(body.into().into()), delay: Duration::ZERO }.header("content-type", content_type)
    }

    pub(crate) fn html(body: impl Into<Vec<u8>>) -> Self {
        Self::of("text/html; charset=utf-8", body)
    }

    pub(crate) fn text(body: impl Into<Vec<u8>>) -> Self {
        Self::of("text/plain", body)
    }

    pub(crate) fn redirect(location: &str) -> Self {
        Self::text("").status(302).header("location", location)
    }

    pub(crate) fn status(mut self, status: u16) -> Self {
        *self.response.status_mut() = status.try_into().unwrap();
        self
    }

    pub(crate) fn header(mut self, name: &'static str, value: &str) -> Self {
        self.response.headers_mut().append(name, value.parse().unwrap());
        self
    }

    pub(crate) fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }
}

type Handler = Arc<dyn Fn(&Request<Bytes>) -> Reply + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) address: SocketAddr,
    requests: Arc<Mutex<Vec<Request<Bytes>>>>,
    /// Signalled when a request arrives, and when a client hangs up on a raw site.
    pub(crate) asked: Arc<Notify>,
    pub(crate) hung_up: Arc<Notify>,
}

impl Site {
    pub(crate) async fn new(handler: impl Fn(&Request<Bytes>) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(None, Arc::new(handler)).await
    }

    pub(crate) async fn always(reply: Reply) -> Self {
        Self::new(move |_| reply.clone()).await
    }

    pub(crate) async fn tls(
        config: rustls::ServerConfig,
        handler: impl Fn(&Request<Bytes>) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self::start(Some(TlsAcceptor::from(Arc::new(config))), Arc::new(handler)).await
    }

    /// Answers each connection with these very bytes, and then closes it or leaves it hanging.
    pub(crate) async fn raw(bytes: impl Into<Vec<u8>>, close: bool) -> Self {
        let (listener, site) = Self::bind().await;
        let (bytes, server) = (bytes.into(), site.clone());
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                let _ = stream.read(&mut [0; 4096]).await;
                server.asked.notify_one();
                let _ = stream.write_all(&bytes).await;
                if !close {
                    let _ = stream.read_to_end(&mut Vec::new()).await;
                    server.hung_up.notify_one();
                }
            }
        });
        site
    }

    pub(crate) fn requests(&self) -> Vec<Request<Bytes>> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.requests().iter().map(|request| request.uri().path().to_owned()).collect()
    }

    /// The header's value in each request so far; empty where it was absent.
    pub(crate) fn headers(&self, name: &str) -> Vec<String> {
        let value =
            |request: &Request<Bytes>| request.headers().get(name).map(|value| value.to_str().unwrap().to_owned());
        self.requests().iter().map(|request| value(request).unwrap_or_default()).collect()
    }

    async fn bind() -> (TcpListener, Self) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        (listener, Self { address, requests: Arc::default(), asked: Arc::default(), hung_up: Arc::default() })
    }

    async fn start(tls: Option<TlsAcceptor>, handler: Handler) -> Self {
        let (listener, site) = Self::bind().await;
        let server = site.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let (server, tls, handler) = (server.clone(), tls.clone(), handler.clone());
                tokio::spawn(async move {
                    let Some(tls) = tls else { return server.serve(stream, handler).await };
                    match tls.accept(stream).into_fallible().await {
                        Ok(stream) => server.serve(stream, handler).await,
                        // Closing with unread bytes would reset the connection before the client reads the alert.
                        Err((_, mut stream)) => drop(stream.read_to_end(&mut Vec::new()).await),
                    }
                });
            }
        });
        site
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, handler: Handler) {
        let service = hyper::service::service_fn(move |request: Request<Incoming>| {
            let (site, handler) = (self.clone(), handler.clone());
            async move {
                let (head, body) = request.into_parts();
                let request = Request::from_parts(head, body.collect().await?.to_bytes());
                let reply = handler(&request);
                site.requests.lock().unwrap().push(request);
                site.asked.notify_one();
                tokio::time::sleep(reply.delay).await;
                Ok::<_, hyper::Error>(reply.response.map(Full::new))
            }
        });
        let server = hyper_util::server::conn::auto::Builder::new(TokioExecutor::new());
        let _ = server.serve_connection(TokioIo::new(stream), service).await;
    }
}
