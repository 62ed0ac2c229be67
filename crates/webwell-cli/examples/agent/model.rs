//! A streaming client for the Chat Completions API.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use axum::http::Request;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use http_body_util::{BodyExt, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::{Client, connect::HttpConnector};
use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};
use webwell::rustls::crypto::aws_lc_rs;
use webwell::rustls::{ClientConfig, RootCertStore};

use crate::endpoint::Endpoint;

const REPLY_TIMEOUT: Duration = Duration::from_mins(5);
const MAX_REPLY_BYTES: usize = 32 << 20;
const MAX_ERROR_CHARS: usize = 500;

pub(crate) struct Model {
    client: Client<HttpsConnector<HttpConnector>, String>,
    endpoint: Endpoint,
}

/// One message from the model, put together from its pieces.
#[derive(Default)]
pub(crate) struct Reply {
    text: String,
    /// Some thinking models want theirs back with the tool results.
    reasoning: String,
    pub(crate) calls: Vec<RequestedCall>,
    /// Where in `calls` each of the stream's indices is.
    places: BTreeMap<u64, usize>,
    finish_reason: Option<String>,
}

#[derive(Default)]
pub(crate) struct RequestedCall {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) arguments: String,
}

impl Model {
    pub(crate) fn new(endpoint: Endpoint) -> anyhow::Result<Self> {
        let cryptography = Arc::new(aws_lc_rs::default_provider());
        let connector = if endpoint.url.scheme() == "https" {
            HttpsConnectorBuilder::new().with_provider_and_native_roots(cryptography)?
        } else {
            let tls = ClientConfig::builder_with_provider(cryptography).with_safe_default_protocol_versions()?;
            let no_roots = tls.with_root_certificates(RootCertStore::empty());
            HttpsConnectorBuilder::new().with_tls_config(no_roots.with_no_client_auth())
        };
        let client = Client::builder(TokioExecutor::new()).build(connector.https_or_http().enable_http1().build());
        Ok(Self { client, endpoint })
    }

    /// Gets the model's next message, and gives `show` its text as it comes.
    pub(crate) async fn reply(
        &self,
        messages: &[Value],
        tools: &[Value],
        show: impl FnMut(&str) -> io::Result<()>,
    ) -> anyhow::Result<Reply> {
        let mut body = json!({"model": self.endpoint.model, "messages": messages, "stream": true});
        if !tools.is_empty() {
            body["tools"] = tools.into();
        }
        let reply = tokio::time::timeout(REPLY_TIMEOUT, self.stream(&body, show)).await;
        reply.context("the model took over five minutes")?
    }

    async fn stream(&self, body: &Value, mut show: impl FnMut(&str) -> io::Result<()>) -> anyhow::Result<Reply> {
        let mut request = Request::post(self.endpoint.url.as_str()).header(CONTENT_TYPE, "application/json");
        if let Some(key) = &self.endpoint.key {
            request = request.header(AUTHORIZATION, format!("Bearer {key}"));
        }
        let response = self.client.request(request.body(body.to_string())?).await.context("cannot reach the model")?;
        let status = response.status();
        let mut body = Limited::new(response.into_body(), MAX_REPLY_BYTES);
        if !status.is_success() {
            let text = body.collect().await.map(http_body_util::Collected::to_bytes).unwrap_or_default();
            bail!("the endpoint answered {status}: {}", self.quote(&String::from_utf8_lossy(&text)));
        }

        let (mut reply, mut line) = (Reply::default(), Vec::new());
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(anyhow::Error::from_boxed).context("the model's reply broke off")?;
            for byte in frame.into_data().unwrap_or_default() {
                if byte != b'\n' {
                    line.push(byte);
                    continue;
                }
                match line.strip_prefix(b"data:").map(<[u8]>::trim_ascii) {
                    Some(b"[DONE]") => return reply.finished(),
                    None | Some(b"") => {}
                    Some(data) => {
                        let chunk: Value = serde_json::from_slice(data).context("the stream is not JSON")?;
                        ensure!(chunk["error"].is_null(), "the model failed: {}", self.quote(&chunk.to_string()));
                        show(reply.absorb(&chunk["choices"][0]))?;
                    }
                }
                line.clear();
            }
        }
        ensure!(reply.finish_reason.is_some(), "the model's reply was cut short, or was not a stream");
        reply.finished()
    }

    /// Endpoints repeat a wrong key in their errors.
    fn quote(&self, text: &str) -> String {
        let text = self.endpoint.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key, "<key>"));
        text.trim().chars().take(MAX_ERROR_CHARS).collect()
    }
}

impl Reply {
    /// Adds one chunk's pieces, and returns its text.
    fn absorb<'a>(&mut self, choice: &'a Value) -> &'a str {
        let text = |value: &'a Value| value.as_str().unwrap_or_default();
        let delta = &choice["delta"];
        for piece in delta["tool_calls"].as_array().into_iter().flatten() {
            let (index, id) = (piece["index"].as_u64().unwrap_or(0), text(&piece["id"]));
            // Some servers give every call the same index, or none, and tell them apart by id.
            if self.places.get(&index).is_none_or(|&place| !id.is_empty() && self.calls[place].id != id) {
                let id = if id.is_empty() { format!("call_{}", self.calls.len()) } else { id.to_owned() };
                self.places.insert(index, self.calls.len());
                self.calls.push(RequestedCall { id, ..RequestedCall::default() });
            }
            let call = &mut self.calls[self.places[&index]];
            if call.name.is_empty() {
                call.name += text(&piece["function"]["name"]);
            }
            call.arguments += text(&piece["function"]["arguments"]);
        }
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        self.reasoning += text(&delta["reasoning_content"]);
        self.text += text(&delta["content"]);
        text(&delta["content"])
    }

    fn finished(self) -> anyhow::Result<Self> {
        if let Some(reason @ ("length" | "content_filter")) = self.finish_reason.as_deref() {
            bail!("the endpoint stopped the model before its end ({reason})");
        }
        ensure!(!self.text.trim().is_empty() || !self.calls.is_empty(), "the model's reply was empty");
        Ok(self)
    }

    pub(crate) fn to_message(&self) -> Value {
        let mut message = json!({"role": "assistant", "content": self.text});
        if !self.calls.is_empty() {
            let entry = |RequestedCall { id, name, arguments }: &RequestedCall| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
            message["tool_calls"] = self.calls.iter().map(entry).collect();
            if !self.reasoning.is_empty() {
                message["reasoning_content"] = json!(self.reasoning);
            }
        }
        message
    }
}
