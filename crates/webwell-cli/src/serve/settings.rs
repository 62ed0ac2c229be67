//! The settings API. No reply holds a key.

use std::sync::Arc;
use std::time::Instant;

use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use webwell::{Error, KeySource, Provider, SearchRequest, SettingsUpdate, SettingsView, Webwell};

use super::Service;
use super::refusal::Refusal;
use super::routes::{Admin, Object, Slot};

const TEST_QUERY: &str = "wikipedia";

/// The settings in force.
#[derive(Serialize, JsonSchema)]
pub(super) struct Current {
    web_access: SettingsView,
}

/// The settings after a save.
#[derive(Serialize, JsonSchema)]
pub(super) struct Saved {
    ok: bool,
    web_access: SettingsView,
}

/// How a provider is set up.
#[derive(Serialize, JsonSchema)]
pub(super) struct ProviderStatus {
    name: Provider,
    /// The variable that can hold its key; null if it takes none.
    key_variable: Option<&'static str>,
    /// `saved` or `environment`; null if it has no key.
    key_source: Option<&'static str>,
    /// Whether the operator has given it an address.
    has_address: bool,
}

/// What came of a test search.
#[derive(Serialize, JsonSchema)]
pub(super) struct Tested {
    /// Empty on success, otherwise `CODE: message`.
    error: String,
    /// How long the search took.
    duration_ms: u64,
}

pub(super) async fn read(State(service): State<Arc<Service>>, _: Admin) -> Json<Current> {
    Json(Current { web_access: service.webwell.settings().current().view() })
}

pub(super) async fn save(
    State(service): State<Arc<Service>>,
    _: Admin,
    Object(body): Object,
) -> Result<Json<Saved>, Refusal> {
    let update = parse(body)?;
    let saved = tokio::task::spawn_blocking(move || service.webwell.settings().update(update));
    let web_access = saved.await.map_err(|_| Refusal::internal())??.view();
    let SettingsView { search_enabled, fetch_enabled, provider, .. } = web_access;
    tracing::info!(search_enabled, fetch_enabled, provider = provider.as_str(), "settings saved");
    Ok(Json(Saved { ok: true, web_access }))
}

pub(super) async fn providers(State(service): State<Arc<Service>>, _: Admin) -> Json<Vec<ProviderStatus>> {
    let settings = service.webwell.settings().current();
    let source = |source| if source == KeySource::Environment { "environment" } else { "saved" };
    let status = |&name: &Provider| ProviderStatus {
        name,
        key_variable: name.key_variable(),
        key_source: settings.key_source(name).map(source),
        has_address: settings.base_url(name).is_some(),
    };
    Json(Provider::ALL.iter().map(status).collect())
}

/// Makes one search with the provider and key in the body, in place of the saved ones. Nothing is saved.
pub(super) async fn test(
    State(service): State<Arc<Service>>,
    _: Admin,
    _slot: Slot,
    Object(body): Object,
) -> Result<Json<Tested>, Refusal> {
    let update = parse(body.clone())?;
    let named = body["provider"].as_str().ok_or_else(|| Refusal::bad_request("name the provider to test"))?;
    let provider: Provider = named.parse()?;
    let has_new_key = body["api_keys"].as_object().is_some_and(|keys| !keys.is_empty());
    let webwell = if has_new_key { with_unsaved(&service, update)? } else { service.webwell.clone() };

    let started = Instant::now();
    let mut request = SearchRequest::new(TEST_QUERY).num_results(1);
    request.provider = Some(provider);
    let error = webwell.search(request).await.error.map(|error| error.to_string()).unwrap_or_default();
    Ok(Json(Tested { error, duration_ms: started.elapsed().as_millis() as u64 }))
}

/// A client like the service's, on which `update` beats what is saved.
fn with_unsaved(service: &Service, update: SettingsUpdate) -> Result<Webwell, Error> {
    service.builder.clone().settings(service.webwell.settings().clone().with_overrides(update)?).build()
}

fn parse(body: Value) -> Result<SettingsUpdate, Refusal> {
    serde_json::from_value(body).map_err(Refusal::bad_request)
}
