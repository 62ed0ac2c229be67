//! Redirects, retries, encodings, caps, the deadline and cancellation.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use async_compression::tokio::bufread::{BrotliEncoder, GzipEncoder, ZstdEncoder};
use tokio::io::{AsyncRead, AsyncReadExt};
use webwell::ErrorCode::{BotChallenge, Cancelled, HttpError, HttpStatus, InvalidUrl, Timeout, TooManyRedirects};
use webwell::{Builder, Cancel, FetchRequest, FetchResult, HttpConfig};

use crate::support::{Net, PUBLIC, Reply, Site, code, message};

const HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 100\r\n\r\n";

pub(crate) async fn fetch_from(site: &Site, options: impl FnOnce(Builder) -> Builder) -> FetchResult {
    options(Net::default().host("a.test", site).builder()).build().unwrap().fetch("http://a.test/").await
}

async fn encoded(mut encoder: impl AsyncRead + Unpin) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).await.unwrap();
    bytes
}

#[tokio::test]
async fn exactly_max_redirects_hops_are_followed() {
    let site = Site::new(|request| match request.uri().path()[1..].parse().unwrap_or(0) {
        3 => Reply::text("arrived"),
        hop => Reply::redirect(&(hop + 1).to_string()),
    })
    .await;
    let result = fetch_from(&site, |builder| builder.max_redirects(3).user_agent("tester/1")).await;
    assert_eq!(
        (result.url.as_str(), result.content.as_str(), result.status_text.as_str()),
        ("http://a.test/3", "arrived", "OK")
    );
    assert_eq!(site.headers("user-agent"), ["tester/1"; 4]);
    assert_eq!(code(&fetch_from(&site, |builder| builder.max_redirects(2)).await), Some(TooManyRedirects));

    let unfollowed = fetch_from(&site, |builder| builder.follow_redirects(false)).await;
    assert_eq!((code(&unfollowed), unfollowed.status_code), (Some(HttpStatus), 302));
    assert!(message(&unfollowed).contains("http://a.test/1"));
}

#[tokio::test]
async fn a_redirect_to_another_scheme_is_refused() {
    let site = Site::always(Reply::redirect("file:///etc/passwd")).await;
    assert_eq!(code(&fetch_from(&site, |builder| builder).await), Some(InvalidUrl));
}

#[tokio::test]
async fn characters_that_urls_leave_bare_reach_the_server() {
    let (net, site) = (Net::default(), Site::always(Reply::text("hello")).await);
    let result = net.host("a.test", &site).client().fetch("http://a.test/a|b^[c] é?q=`{x}`|\\^#part").await;
    assert_eq!(message(&result), "");
    assert!(site.requests()[0].uri().to_string().ends_with("%20%C3%A9?q=%60{x}%60|\\^"));
}

#[tokio::test]
async fn connections_are_reused_unless_the_caller_turns_pooling_off() {
    for (idle, fewer_dials_than_calls) in [(8, true), (0, false)] {
        let (net, site) = (Net::default(), Site::always(Reply::text("hello")).await);
        let mut http = HttpConfig::default();
        http.pool_max_idle_per_host = idle;
        let webwell = net.host("a.test", &site).builder().http_config(http).build().unwrap();
        for _ in 0..5 {
            assert_eq!(webwell.fetch("http://a.test/").await.content, "hello");
        }
        assert_eq!(net.dials().len() < 5, fewer_dials_than_calls);
    }
}

#[tokio::test]
async fn a_dead_address_falls_back_to_the_next() {
    let (net, site) = (Net::default(), Site::always(Reply::text("hello")).await);
    net.answer("a.test", &["2606:4700::1", "2606:4700::2", PUBLIC]).route(PUBLIC, site.address);
    assert_eq!(net.client().fetch("http://a.test/").await.content, "hello");
    assert_eq!(net.dials()[..2], ["[2606:4700::1]:80".to_owned(), format!("{PUBLIC}:80")]);
}

#[tokio::test]
async fn each_encoding_is_decoded_and_the_cap_counts_decoded_bytes() {
    let text = "潮 ".repeat(5000);
    let plain = text.as_bytes();
    let gzip = encoded(GzipEncoder::new(plain)).await;
    for (name, body) in [
        ("gzip, zstd", encoded(ZstdEncoder::new(gzip.as_slice())).await),
        ("GZIP", gzip),
        ("br", encoded(BrotliEncoder::new(plain)).await),
        ("zstd", encoded(ZstdEncoder::new(plain)).await),
        ("utf-8", plain.to_vec()),
    ] {
        let site = Site::always(Reply::text(body).header("content-encoding", name)).await;
        let whole = fetch_from(&site, |builder| builder.max_response_bytes(text.len())).await;
        assert_eq!((&whole.content, whole.incomplete), (&text, false), "{name}");

        let cut = fetch_from(&site, |builder| builder.max_response_bytes(10)).await;
        assert_eq!((cut.content.as_str(), cut.incomplete), ("潮 潮 ", true), "{name}");
        assert!(cut.warnings[0].contains("max_response_bytes"));
    }
}

#[tokio::test]
async fn a_body_that_breaks_off_is_incomplete() {
    let result = fetch_from(&Site::raw(format!("{HEAD}the start"), true).await, |builder| builder).await;
    assert_eq!((result.content.as_str(), result.incomplete, result.warnings.len()), ("the start", true, 1));
    assert_eq!(code(&fetch_from(&Site::raw(HEAD, true).await, |builder| builder).await), Some(HttpError));
}

#[tokio::test]
async fn passing_failures_are_retried_twice_and_others_never() {
    for (status, failures, requests, error) in
        [(503, 2, 3, None), (429, 3, 3, Some(HttpStatus)), (500, 1, 1, Some(HttpStatus))]
    {
        let seen = AtomicUsize::new(0);
        let site = Site::new(move |_| {
            let failing = seen.fetch_add(1, Ordering::Relaxed) < failures;
            Reply::text("hello").status(if failing { status } else { 200 }).header("retry-after", "0")
        })
        .await;
        assert_eq!((code(&fetch_from(&site, |builder| builder).await), site.requests().len()), (error, requests));
    }

    let net = Net::default();
    assert_eq!(code(&net.answer("a.test", &[PUBLIC]).client().fetch("http://a.test/").await), Some(HttpError));
    assert_eq!(net.dials().len(), 3);
}

#[tokio::test]
async fn a_wait_past_the_deadline_is_reported_at_once() {
    for wait in ["3600", "18446744073709551615", "Fri, 01 Jan 2100 00:00:00 GMT"] {
        let site = Site::always(Reply::text("slow\x1b[2J \"down\"\n").status(429).header("retry-after", wait)).await;
        let error = message(&fetch_from(&site, |builder| builder).await);
        assert!(error.starts_with("HTTP_STATUS: 429 Too Many Requests; try again in "), "{error}");
        assert!(error.ends_with("\"slow[2J 'down'\""), "{error}");
        assert_eq!(site.requests().len(), 1);
    }
}

#[tokio::test]
async fn a_wall_is_not_retried() {
    let site = Site::always(Reply::text("").status(503).header("cf-mitigated", "challenge")).await;
    let result = fetch_from(&site, |builder| builder).await;
    assert_eq!((code(&result), result.status_code, site.requests().len()), (Some(BotChallenge), 503, 1));
}

#[tokio::test]
async fn a_timeout_names_its_phase() {
    for (sent, phase, status) in
        [("HTTP/1.1 200", "waiting for the response headers", 0), (HEAD, "reading the body", 200)]
    {
        let site = Site::raw(sent, false).await;
        let result = fetch_from(&site, |builder| builder.timeout(Duration::from_secs(1))).await;
        assert_eq!((code(&result), result.status_code), (Some(Timeout), status));
        assert!(message(&result).contains(phase), "{}", message(&result));
    }
}

#[tokio::test]
async fn cancelling_closes_the_connection() {
    let (net, site, cancel) = (Net::default(), Site::raw(HEAD, false).await, Cancel::default());
    let webwell = net.host("a.test", &site).client();
    let (result, ()) = tokio::join!(webwell.fetch(FetchRequest::new("http://a.test/").cancel(cancel.clone())), async {
        site.asked.notified().await;
        cancel.cancel();
    });
    assert_eq!(code(&result), Some(Cancelled));
    tokio::time::timeout(Duration::from_secs(20), site.hung_up.notified()).await.unwrap();
}
