//! What keeps the callers of one client from harming each other, or a site.

use webwell::ErrorCode::{RateLimited, UnknownResponseId};
use webwell::FetchRequest;

use crate::support::{Net, Reply, Site, code};

#[tokio::test]
async fn a_caller_neither_reads_nor_evicts_the_results_of_another() {
    let site = Site::always(Reply::text("hello")).await;
    let webwell = Net::default().host("a.test", &site).builder().store_max_results(1).build().unwrap();
    let (one, other) = (webwell.for_caller("one"), webwell.for_caller("other"));
    let id = one.fetch("http://a.test/").await.response_id;
    other.fetch("http://a.test/").await;
    for stranger in [&other, &webwell] {
        assert_eq!(code(&stranger.fetch(FetchRequest::stored(&id)).await), Some(UnknownResponseId));
    }
    assert_eq!(one.fetch(FetchRequest::stored(&id)).await.content, "hello");
}

#[tokio::test]
async fn a_stored_result_expires() {
    let site = Site::always(Reply::text("hello")).await;
    let webwell = Net::default().host("a.test", &site).builder().option("store_ttl_seconds", 1e-9).build().unwrap();
    let id = webwell.fetch("http://a.test/").await.response_id;
    assert_eq!(code(&webwell.fetch(FetchRequest::stored(id)).await), Some(UnknownResponseId));
}

#[tokio::test]
async fn a_request_with_no_turn_in_time_is_refused_unsent() {
    let site = Site::always(Reply::text("hello")).await;
    let webwell =
        Net::default().host("a.test", &site).host("b.test", &site).builder().site_rate(0.001).build().unwrap();
    assert_eq!(code(&webwell.fetch("http://a.test/").await), None);
    let error = webwell.fetch("http://www.a.test/other").await.error.unwrap();
    assert_eq!(error.code(), RateLimited);
    assert!((500..=1000).contains(&error.retry_after().unwrap().as_secs()));
    assert_eq!(code(&webwell.fetch("http://b.test/").await), None);
    assert_eq!(site.requests().len(), 2);
}

#[tokio::test]
async fn requests_to_one_site_are_spaced() {
    let site = Site::always(Reply::text("hello")).await;
    let webwell = Net::default().host("a.test", &site).builder().site_rate(20.0).build().unwrap();
    let started = std::time::Instant::now();
    let batch = webwell.fetch_batch(["http://a.test/"; 5]).await.unwrap();
    assert!(batch.results.iter().all(|result| result.error.is_none()));
    assert!(started.elapsed().as_millis() >= 200);
}
