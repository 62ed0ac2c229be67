//! The cache and the paging store.

use std::time::Duration;

use futures_util::future::join_all;
use webwell::ErrorCode::{BlockedUrl, Cancelled, InvalidArgs, SsrfBlockedUrl, UnknownResponseId};
use webwell::{Cancel, FetchRequest, Mode};

use crate::support::{Net, Reply, Site, article, code, message};

#[tokio::test]
async fn one_entry_serves_any_slice_and_spelling_of_its_mode() {
    let (net, site) = (Net::default(), Site::always(Reply::html(article(9))).await);
    let webwell = net.host("a.test", &site).builder().enable_cache(true).build().unwrap();
    let first = webwell.fetch(FetchRequest::new("http://a.test").limit(200)).await;
    let second = webwell.fetch("HTTP://WWW.A.test:80/#top").await;
    assert_eq!((first.cached, second.cached, second.url.as_str()), (false, true, "http://a.test/"));
    assert!(second.content.starts_with(&first.content) && second.next_offset.is_none());
    assert!(!webwell.fetch(FetchRequest::new("http://a.test").mode(Mode::Raw)).await.cached);
    assert_eq!(site.requests().len(), 2);
}

#[tokio::test]
async fn what_is_never_cached() {
    let hello = Reply::text("hello there");
    for (reply, option, value) in [
        (hello.clone(), "enable_cache", "false"),
        (hello.clone(), "cache_max_bytes", "10"),
        (hello.clone(), "cache_ttl_seconds", "0.000000001"),
        (hello.clone(), "max_response_bytes", "5"),
        (hello.clone().header("cache-control", "private, No-Store"), "timeout", "30"),
        (hello.status(404), "timeout", "30"),
    ] {
        let (net, site) = (Net::default(), Site::always(reply).await);
        let webwell = net.host("a.test", &site).builder().enable_cache(true).option(option, value).build().unwrap();
        webwell.fetch("http://a.test/").await;
        assert_eq!((webwell.fetch("http://a.test/").await.cached, site.requests().len()), (false, 2), "{option}");
    }
}

#[tokio::test]
async fn concurrent_misses_make_one_request() {
    let (net, site) = (Net::default(), Site::always(Reply::text("hello")).await);
    let webwell = net.host("a.test", &site).builder().enable_cache(true).build().unwrap();
    let results = join_all((0..20).map(|_| webwell.fetch("http://a.test/"))).await;
    assert!(results.iter().all(|result| result.content == "hello"));
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn a_waiter_takes_over_from_a_cancelled_miss() {
    let site = Site::always(Reply::text("hello").after(Duration::from_millis(500))).await;
    let (webwell, cancel) =
        (Net::default().host("a.test", &site).builder().enable_cache(true).build().unwrap(), Cancel::default());
    let first = webwell.fetch(FetchRequest::new("http://a.test/").cancel(cancel.clone()));
    let (first, second, ()) = tokio::join!(first, webwell.fetch("http://a.test/"), async {
        site.asked.notified().await;
        cancel.cancel();
    });
    assert_eq!((code(&first), second.content.as_str()), (Some(Cancelled), "hello"));
}

#[tokio::test]
async fn hits_and_stored_results_pass_the_callers_policy_on_every_hop() {
    let (net, inside) = (Net::default(), Site::always(Reply::text("secret")).await);
    net.host("a.test", &Site::always(Reply::redirect("http://inside.test/")).await);
    net.answer("inside.test", &["10.0.0.1"]).route("10.0.0.1", inside.address);
    let cached = net.builder().enable_cache(true);
    let lax = cached.clone().allowed_addresses(["10.0.0.1"]);
    let filler = lax.clone().build().unwrap();
    let id = filler.fetch("http://a.test/").await.response_id;

    for (builder, expected) in
        [(lax.clone(), None), (lax.blocked_domains(["inside.test"]), Some(BlockedUrl)), (cached, Some(SsrfBlockedUrl))]
    {
        let webwell = builder.share_results_with(&filler).build().unwrap();
        for request in [FetchRequest::new("http://a.test/"), FetchRequest::stored(&id)] {
            let result = webwell.fetch(request).await;
            assert_eq!((code(&result), result.content.is_empty()), (expected, expected.is_some()));
        }
    }
    assert_eq!(net.dials().len(), 2);
}

#[tokio::test]
async fn the_store_keeps_the_latest_and_states_valid_ranges() {
    let site = Site::always(Reply::text("0123456789")).await;
    let webwell = Net::default().host("a.test", &site).builder().store_max_results(1).build().unwrap();
    let (old, new) =
        (webwell.fetch("http://a.test/").await.response_id, webwell.fetch("http://a.test/").await.response_id);
    assert_eq!(code(&webwell.fetch(FetchRequest::stored(old)).await), Some(UnknownResponseId));
    assert_eq!(webwell.fetch(FetchRequest::stored(&new).offset(9)).await.content, "9");
    for (request, range) in
        [(FetchRequest::stored(&new).offset(10), "0 to 9"), (FetchRequest::stored(&new).index(1), "0 to 0")]
    {
        let result = webwell.fetch(request).await;
        assert_eq!(code(&result), Some(InvalidArgs));
        assert!(message(&result).ends_with(range));
    }
}
