//! What we rely on the HTTP client, TLS and SOCKS libraries for.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;
use webwell::ErrorCode::{HttpError, SsrfBlockedUrl};
use webwell::HttpConfig;

use crate::support::{Authority, Net, PUBLIC, Reply, Site, code, message};
use crate::transfer::fetch_from;

/// A listener that a.test leads to.
async fn listener(net: &Net) -> TcpListener {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    net.answer("a.test", &[PUBLIC]).route(PUBLIC, listener.local_addr().unwrap());
    listener
}

async fn http2_site(authority: &Authority, host: &str, reply: Reply) -> Site {
    let mut server = authority.server(host);
    server.alpn_protocols = vec!["h2".into()];
    Site::tls(server, move |_| reply.clone()).await
}

#[tokio::test]
async fn headers_are_capped_in_both_versions() {
    let authority = Authority::new();
    for (count, bytes, error) in [(200, 1000, None), (200, 3000, Some(HttpError))] {
        let reply = (0..count).fold(Reply::text("hello"), |reply, _| reply.header("x-filler", &"x".repeat(bytes)));
        assert_eq!(code(&fetch_from(&Site::always(reply.clone()).await, |builder| builder).await), error);

        let site = http2_site(&authority, "a.test", reply).await;
        let webwell = Net::default().host("a.test", &site).builder().ca_file(authority.ca_file()).build().unwrap();
        assert_eq!(code(&webwell.fetch("https://a.test/").await), error);
    }
}

#[tokio::test]
async fn http2_is_not_coalesced_across_hosts() {
    let (net, authority) = (Net::default(), Authority::new());
    let site = http2_site(&authority, "*.a.test", Reply::text("hello")).await;
    net.host("www.a.test", &site).answer("inside.a.test", &["10.0.0.1"]);
    let webwell = net.builder().ca_file(authority.ca_file()).build().unwrap();
    assert_eq!(webwell.fetch("https://www.a.test/").await.content, "hello");
    assert_eq!(code(&webwell.fetch("https://inside.a.test/").await), Some(SsrfBlockedUrl));
    assert_eq!(site.requests().len(), 1);
}

/// Forwards connections. Those that are open when `forget` is signalled stay open and carry nothing more.
async fn forgetful_router(listener: TcpListener, site: SocketAddr, forget: Arc<Notify>) {
    while let Ok((mut client, _)) = listener.accept().await {
        let forget = forget.clone();
        tokio::spawn(async move {
            let mut server = TcpStream::connect(site).await.unwrap();
            tokio::select! {
                biased;
                () = forget.notified() => std::future::pending().await,
                _ = tokio::io::copy_bidirectional(&mut client, &mut server) => {}
            }
        });
    }
}

#[tokio::test]
async fn a_silent_http2_connection_is_replaced() {
    let (net, authority, forget) = (Net::default(), Authority::new(), Arc::new(Notify::new()));
    let site = http2_site(&authority, "a.test", Reply::text("hello")).await;
    tokio::spawn(forgetful_router(listener(&net).await, site.address, forget.clone()));
    let webwell = net.builder().ca_file(authority.ca_file()).timeout(Duration::from_secs(12)).build().unwrap();
    assert_eq!(webwell.fetch("https://a.test/").await.content, "hello");
    forget.notify_waiters();
    assert_eq!((webwell.fetch("https://a.test/").await.content.as_str(), net.dials().len()), ("hello", 2));
}

#[tokio::test]
async fn idle_connections_are_bounded_over_all_hosts() {
    let net = Net::default();
    let first = Site::raw("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello", false).await;
    net.host("first.test", &first).host("a.test", &Site::always(Reply::text("hello")).await);
    let mut http = HttpConfig::default();
    http.pool_idle_timeout = Duration::from_hours(1);
    let webwell = net.builder().http_config(http).build().unwrap();
    assert_eq!(webwell.fetch("http://first.test/").await.content, "hello");
    for port in 8000..8128 {
        assert_eq!(webwell.fetch(format!("http://a.test:{port}/").as_str()).await.content, "hello");
    }
    tokio::time::timeout(Duration::from_secs(20), first.hung_up.notified()).await.unwrap();
}

#[tokio::test]
async fn a_tls_body_is_whole_only_if_its_length_or_close_notify_says_so() {
    let authority = Authority::new();
    for (framing, close_notify, incomplete) in [
        ("\r\nhello", true, false),
        ("\r\nhello", false, true),
        ("Content-Length: 5\r\n\r\nhello", false, false),
        ("Content-Length: 6\r\n\r\nhello", true, true),
        ("Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n", true, true),
    ] {
        let net = Net::default();
        let (listener, tls) = (listener(&net).await, TlsAcceptor::from(Arc::new(authority.server("a.test"))));
        tokio::spawn(async move {
            let mut stream = tls.accept(listener.accept().await.unwrap().0).await.unwrap();
            let _ = stream.read(&mut [0; 4096]).await;
            stream.write_all(format!("HTTP/1.1 200 OK\r\n{framing}").as_bytes()).await.unwrap();
            if close_notify { stream.shutdown().await } else { stream.flush().await }
        });
        let result = net.builder().ca_file(authority.ca_file()).build().unwrap().fetch("https://a.test/").await;
        assert_eq!((result.content.as_str(), result.incomplete), ("hello", incomplete), "{framing}");
        assert!(result.warnings.iter().all(|warning| warning.contains("without a proper end")), "{framing}");
    }
}

#[tokio::test]
async fn a_socks_refusal_is_not_retried_and_names_the_option() {
    // No authentication, then "connection not allowed by ruleset".
    let (net, proxy) = (Net::default(), Site::raw([5, 0, 5, 2, 0, 1, 0, 0, 0, 0, 0, 0], false).await);
    net.answer("a.test", &[PUBLIC]).route("10.9.9.9", proxy.address);
    let error = message(&net.builder().proxy("socks5://10.9.9.9").build().unwrap().fetch("http://a.test/").await);
    assert!(error.contains("`proxy_resolves`"), "{error}");
    assert_eq!(net.dials(), ["10.9.9.9:1080"]);
}
