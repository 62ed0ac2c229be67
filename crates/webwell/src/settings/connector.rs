//! Retires the connector record that gave web access before `web_access` existed.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::disk::Object;

const ID: &str = "mcp_builtin_web_access";

#[derive(Deserialize)]
struct Connector {
    enabled: Option<bool>,
    include_tools: Option<Vec<String>>,
    exclude_tools: Option<Vec<String>>,
    tool_decisions: Option<BTreeMap<String, String>>,
    credential_refs: Option<BTreeMap<String, String>>,
}

impl Connector {
    fn grants(&self, tool: &str) -> bool {
        let lists = |tools: &Vec<String>| tools.iter().any(|listed| listed == tool);
        let decision = self.tool_decisions.as_ref().and_then(|decisions| decisions.get(tool));
        self.enabled.unwrap_or(true)
            && self.include_tools.as_ref().is_none_or(|tools| tools.is_empty() || lists(tools))
            && !self.exclude_tools.as_ref().is_some_and(lists)
            && decision.is_none_or(|decision| matches!(decision.as_str(), "allow" | "ask"))
    }

    fn as_web_access(&self) -> Value {
        // The reference is filed under the provider's name, its variable or its header.
        let mut references = self.credential_refs.iter().flatten();
        let brave = references.find(|(name, _)| name.to_ascii_lowercase().contains("brave"));
        json!({
            "search_enabled": self.grants("web_search"),
            "fetch_enabled": self.grants("fetch_content"),
            "credential_refs": brave.map_or_else(|| json!({}), |(_, reference)| json!({ "brave": reference })),
        })
    }
}

/// Removes the record, carrying it over if there is no `web_access` yet. Returns whether there was one.
pub(super) fn retire(config: &mut Object) -> Result<bool, String> {
    let record = match config.get("mcp_connectors") {
        Some(Value::Object(connectors)) => connectors.get(ID),
        Some(Value::Array(connectors)) => connectors.iter().find(|connector| connector["id"] == ID),
        _ => None,
    };
    let Some(record) = record else { return Ok(false) };
    if config.get("web_access").is_none_or(Value::is_null) {
        let connector = Connector::deserialize(record)
            .map_err(|_| format!("mcp_connectors.{ID} has a field of the wrong type; correct or delete that record"))?;
        config.insert("web_access".to_owned(), connector.as_web_access());
    }
    config.values_mut().for_each(forget);
    Ok(true)
}

/// Drops the record and every project's grant for it. The JSON parser has bounded the depth.
fn forget(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.shift_remove(ID);
            fields.values_mut().for_each(forget);
        }
        Value::Array(items) => {
            items.retain(|item| item != ID && item["id"] != ID);
            items.iter_mut().for_each(forget);
        }
        _ => {}
    }
}
