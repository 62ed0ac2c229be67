//! What a proxy is told, against a stand-in that records each request and forwards nothing.

use webwell::{ErrorCode, Webwell};

use crate::support::{Net, PUBLIC, Reply, Site, code, message};

async fn through_proxy(reply: Reply, resolves: bool) -> (Webwell, Site, Net) {
    let (net, proxy) = (Net::default(), Site::always(reply).await);
    net.answer("a.test", &[PUBLIC]).answer("inside.test", &["10.0.0.1"]).route("10.9.9.9", proxy.address);
    let builder = net.builder().proxy("http://me:p%40ss@10.9.9.9:3128").proxy_resolves(resolves);
    (builder.blocked_domains(["blocked.test"]).build().unwrap(), proxy, net)
}

fn targets(proxy: &Site) -> Vec<String> {
    proxy.requests().iter().map(|request| format!("{} {}", request.method(), request.uri())).collect()
}

#[tokio::test]
async fn by_default_the_tunnel_goes_to_the_checked_address() {
    let (webwell, proxy, _) = through_proxy(Reply::text("").status(403), false).await;
    assert!(message(&webwell.fetch("https://a.test/").await).contains("`proxy_resolves`"));
    webwell.fetch("http://a.test/").await;
    assert_eq!(code(&webwell.fetch("https://inside.test/").await), Some(ErrorCode::SsrfBlockedUrl));
    assert_eq!(targets(&proxy), [format!("CONNECT {PUBLIC}:443"), format!("CONNECT {PUBLIC}:80")]);
    assert_eq!(proxy.headers("proxy-authorization"), ["Basic bWU6cEBzcw=="; 2]);
}

#[tokio::test]
async fn a_proxy_that_resolves_gets_names_but_never_refused_ones() {
    let (webwell, proxy, net) = through_proxy(Reply::text("").status(403), true).await;
    for url in ["https://a.test/", "http://a.test/x", "http://10.0.0.1/", "https://localhost/", "https://blocked.test/"]
    {
        assert!(webwell.fetch(url).await.error.is_some());
    }
    assert_eq!(targets(&proxy), ["CONNECT a.test:443", "GET http://a.test/x"]);
    assert_eq!(proxy.headers("proxy-authorization"), ["Basic bWU6cEBzcw=="; 2]);
    assert_eq!(net.lookups().len(), 0);
}

#[tokio::test]
async fn an_exempted_loopback_address_is_ours_and_not_a_remote_proxys() {
    let (net, proxy, local) =
        (Net::default(), Site::always(Reply::text("theirs")).await, Site::always(Reply::text("ours")).await);
    net.route("10.9.9.9", proxy.address).route("127.0.0.1", local.address);
    let webwell = net.builder().proxy("10.9.9.9:3128").allowed_addresses(["127.0.0.1:8080"]).build().unwrap();
    assert_eq!(webwell.fetch("http://localhost:8080/").await.content, "ours");
    assert_eq!(net.dials(), ["127.0.0.1:8080"]);
}

#[tokio::test]
async fn refused_credentials_name_the_option_and_are_not_repeated() {
    let (webwell, ..) = through_proxy(Reply::text("").status(407), false).await;
    let error = message(&webwell.fetch("https://a.test/").await);
    assert!(error.contains("`proxy`") && !error.contains("p@ss") && !error.contains("p%40ss"), "{error}");
}
