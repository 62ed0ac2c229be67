//! DeepSeek behind both tools. Its address is fixed, so the stand-in sits below the transport.

use serde_json::{Value, json};
use webwell::{
    Builder, Call, Decision, ErrorCode, FetchRequest, Mode, Provider, Record, SearchRequest, SearchResult,
    SettingsStore, SettingsUpdate, Webwell,
};

use super::{KEY, code, json_reply, matches, message};
use crate::support::{self, Authority, Net, Reply, Site};

const HOST: &str = "api.deepseek.com";

async fn client(reply: Reply, options: impl FnOnce(Builder) -> Builder) -> (Webwell, Site, Net, Authority) {
    let (authority, net) = (Authority::new(), Net::default());
    let site = Site::tls(authority.server(HOST), move |_| reply.clone()).await;
    net.host(HOST, &site).host("a.test", &Site::always(Reply::text("local")).await);
    let settings = SettingsStore::in_memory().with_env([("WEBWELL_DEEPSEEK_BASE_URL", "http://a.test")]).unwrap();
    settings.update(SettingsUpdate::new().provider(Provider::DeepSeek).api_key(Provider::DeepSeek, KEY)).unwrap();
    let webwell = options(net.builder().settings(settings).ca_file(authority.ca_file())).build().unwrap();
    (webwell, site, net, authority)
}

fn page() -> Reply {
    json_reply(&json!({"title": "Tides", "content": "# Tides\n\nTwo a day."}))
}

fn choose(webwell: &Webwell, provider: Provider) {
    webwell.settings().update(SettingsUpdate::new().provider(provider)).unwrap();
}

#[tokio::test]
async fn the_limit_counts_characters_and_filters_and_sends_nothing() {
    let (webwell, site, _, _authority) = client(matches(&[]), |builder| builder).await;
    for request in
        [SearchRequest::new("潮".repeat(129)), SearchRequest::new("潮".repeat(120)).domain_filter(["a.test"])]
    {
        let refusal = message(&webwell.search(request).await);
        assert!(
            refusal.starts_with("INVALID_ARGS") && refusal.contains("128") && refusal.contains("shorter"),
            "{refusal}"
        );
    }
    assert!(site.requests().is_empty());
    assert_eq!(code(&webwell.search("潮".repeat(128)).await), None);
}

#[tokio::test]
async fn fetch_goes_to_the_fixed_address_whatever_the_mode() {
    let (webwell, site, net, _authority) = client(page(), |builder| builder).await;
    let result = webwell.fetch(FetchRequest::new("http://a.test/x").mode(Mode::Raw)).await;
    assert_eq!([result.title, result.url, result.content], ["Tides", "http://a.test/x", "# Tides\n\nTwo a day."]);
    assert_eq!((site.paths(), net.lookups()), (vec!["/v1/tools/fetch".to_owned()], vec![HOST.to_owned()]));
    assert_eq!(site.headers("authorization"), [format!("Bearer {KEY}")]);
    assert_eq!(serde_json::from_slice::<Value>(site.requests()[0].body()).unwrap(), json!({"url": "http://a.test/x"}));
}

#[tokio::test]
async fn fetch_applies_the_policy_first() {
    let (webwell, _, net, _authority) = client(page(), |builder| builder.blocked_domains(["b.test"])).await;
    for (url, expected) in [
        ("http://b.test/", ErrorCode::BlockedUrl),
        ("http://localhost/", ErrorCode::SsrfBlockedUrl),
        ("http://user@a.test/", ErrorCode::InvalidUrl),
        (&format!("http://{KEY}.a.test/"), ErrorCode::InvalidArgs),
    ] {
        assert_eq!(support::code(&webwell.fetch(url).await), Some(expected));
    }
    assert!(net.lookups().is_empty());
}

#[tokio::test]
async fn a_failed_fetch_is_reported_and_never_made_locally() {
    let refusal = |status| json_reply(&json!({"error": {"message": format!("no: {KEY}")}})).status(status);
    for (reply, expected) in [
        (refusal(401), ErrorCode::ProviderAuth),
        (refusal(402), ErrorCode::ProviderQuota),
        (refusal(429).header("retry-after", "600"), ErrorCode::ProviderRateLimited),
        (refusal(403), ErrorCode::ProviderError),
        (refusal(404), ErrorCode::ProviderError),
        (Reply::redirect("http://a.test/"), ErrorCode::ProviderError),
        (json_reply(&json!({"title": "Tides"})), ErrorCode::ProviderError),
        (json_reply(&json!({"title": "", "content": "x".repeat(5 << 20)})), ErrorCode::ProviderError),
        (json_reply(&json!({"title": "", "content": " \n"})), ErrorCode::NoText),
    ] {
        let (webwell, _, net, _authority) = client(reply, |builder| builder).await;
        let result = webwell.fetch("http://a.test/").await;
        assert_eq!((support::code(&result), net.lookups()), (Some(expected), vec![HOST.to_owned()]));
        assert!(!support::message(&result).contains(KEY));
    }
    let (webwell, _, net, _authority) = client(page(), |builder| builder).await;
    webwell.settings().update(SettingsUpdate::new().api_key(Provider::DeepSeek, "")).unwrap();
    assert_eq!(support::code(&webwell.fetch("http://a.test/").await), Some(ErrorCode::ProviderNotConfigured));
    assert!(net.lookups().is_empty());
}

#[tokio::test]
async fn its_results_have_their_own_entries_and_outlive_a_switch() {
    let both = json_reply(
        &json!({"title": "", "content": "remote", "results": [{"url": "https://a.test/", "summary": "Long."}]}),
    );
    let (webwell, site, _, _authority) = client(both, |builder| builder.store_max_results(1).enable_cache(true)).await;
    let ids = [webwell.search("tides").await.response_id, webwell.fetch("http://a.test/").await.response_id];
    choose(&webwell, Provider::Auto);
    for _ in 0..2 {
        assert_eq!(webwell.fetch("http://a.test/").await.content, "local");
    }
    for (id, text) in ids.iter().zip(["Long.", "remote"]) {
        assert!(webwell.fetch(FetchRequest::stored(id)).await.content.ends_with(text));
    }
    assert_eq!(site.requests().len(), 2);
    choose(&webwell, Provider::DeepSeek);
    assert_eq!(webwell.fetch("http://a.test/").await.content, "remote");
}

#[tokio::test]
async fn it_keeps_its_latest_50_results() {
    // A filter answers, because 51 paced requests would take ten seconds.
    let answer: SearchResult =
        serde_json::from_value(json!({"queries": [{"query": "a", "provider": "deepseek"}]})).unwrap();
    let builder = Net::default().builder().store_max_results(1000);
    let webwell = builder.before_tool_callback(move |call| match call {
        Call::Search(_) => Decision::Answer(Record::Search(Box::new(answer.clone()))),
        _ => Decision::Continue,
    });
    let webwell = webwell.build().unwrap();
    let mut ids = Vec::new();
    for _ in 0..51 {
        ids.push(webwell.search("a").await.response_id);
    }
    assert_eq!(support::code(&webwell.fetch(FetchRequest::stored(&ids[0])).await), Some(ErrorCode::UnknownResponseId));
    assert_eq!(support::code(&webwell.fetch(FetchRequest::stored(&ids[1])).await), None);
}
