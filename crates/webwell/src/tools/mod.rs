//! The tools as a model sees them: definitions, JSON arguments in, text and a record out. Every face uses these.

mod arguments;
mod fetch;
mod search;

use serde::Serialize;
use serde_json::{Value, json};

use crate::settings::Settings;
use crate::{Cancel, Error, ErrorCode, Webwell};
pub(crate) use arguments::Arguments;

pub(crate) const FETCH: &str = "web_fetch";
pub(crate) const SEARCH: &str = "web_search";
const NAMES: [&str; 2] = [SEARCH, FETCH];

/// The tools that one agent may call.
///
/// ```
/// use serde_json::json;
/// use webwell::{ToolCall, Webwell};
///
/// # #[tokio::main] async fn main() -> Result<(), webwell::Error> {
/// let tools = Webwell::builder().build()?.tools().only(["web_fetch"])?;
/// let for_the_model: Vec<_> = tools.definitions().iter().map(|tool| tool.to_openai()).collect();
///
/// let output = tools.call(ToolCall::new("web_fetch", json!({"link": "https://a.test/"}))).await;
/// assert!(output.text.starts_with("INVALID_ARGS: unknown argument \"link\""));
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct ToolSet {
    webwell: Webwell,
    granted: Vec<&'static str>,
}

/// A tool's name, description and argument schema, in the subset of JSON Schema that every major model accepts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ToolDefinition {
    /// `web_search` or `web_fetch`.
    pub name: &'static str,
    /// What the model is told about it.
    pub description: &'static str,
    /// The JSON Schema of its arguments.
    pub input_schema: Value,
}

/// A model's call of a tool.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool's name.
    pub name: String,
    /// A JSON object, or a string that holds one.
    pub arguments: Value,
    /// Ends the call early.
    pub cancel: Cancel,
}

/// What came of a [`ToolCall`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolOutput {
    /// What to give the model.
    pub text: String,
    /// The same for a program: a fetch, batch or search result, as JSON.
    pub record: Value,
    /// Set if the call failed as a whole. For a batch that means every URL, and this is the first one's error.
    pub error: Option<Error>,
}

impl ToolSet {
    pub(crate) fn all(webwell: Webwell) -> Self {
        Self { webwell, granted: NAMES.to_vec() }
    }

    /// Keeps those of this set's tools that are named. A set can only shrink, and no names give an empty one.
    ///
    /// # Errors
    ///
    /// `INVALID_CONFIG` if a name is not that of a tool.
    pub fn only(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, Error> {
        let names: Vec<_> = names.into_iter().collect();
        if let Some(unknown) = names.iter().map(AsRef::as_ref).find(|name| !NAMES.contains(name)) {
            return Err(Error::new(ErrorCode::InvalidConfig, no_such_tool(unknown)));
        }
        let granted = self.granted.iter().copied().filter(|tool| names.iter().any(|name| name.as_ref() == *tool));
        Ok(Self { webwell: self.webwell.clone(), granted: granted.collect() })
    }

    /// The names of the tools that are in the set and switched on right now.
    pub fn names(&self) -> Vec<&'static str> {
        let settings = self.webwell.settings().current();
        self.granted.iter().copied().filter(|name| switched_on(&settings, name)).collect()
    }

    /// The definitions of the tools that [`names`](Self::names) lists.
    pub fn definitions(&self) -> Vec<ToolDefinition> {
        let names = self.names();
        [search::definition(), fetch::definition()].into_iter().filter(|tool| names.contains(&tool.name)).collect()
    }

    /// Runs a model's call. Whatever goes wrong, the output's text tells the model.
    pub async fn call(&self, call: ToolCall) -> ToolOutput {
        let ToolCall { name, arguments, cancel } = call;
        let arguments = self.permit(&name).and_then(|()| Arguments::new(arguments));
        match name.as_str() {
            SEARCH => search::call(&self.webwell, arguments, cancel, self.permit(FETCH).is_ok()).await,
            FETCH => fetch::call(&self.webwell, arguments, cancel).await,
            _ => {
                let error = Error::new(ErrorCode::InvalidArgs, no_such_tool(&name));
                ToolOutput { text: error.to_string(), record: json!({"error": error.to_string()}), error: Some(error) }
            }
        }
    }

    fn permit(&self, name: &str) -> Result<(), Error> {
        if !self.granted.contains(&name) {
            return Err(Error::new(ErrorCode::ToolDisabled, format!("{name} is not among this caller's tools")));
        }
        if switched_on(&self.webwell.settings().current(), name) { Ok(()) } else { Err(switched_off(name)) }
    }
}

impl ToolDefinition {
    /// As an entry of `tools` in OpenAI's Chat Completions API.
    pub fn to_openai(&self) -> Value {
        let function = json!({"name": self.name, "description": self.description, "parameters": self.input_schema});
        json!({"type": "function", "function": function})
    }

    /// As an entry of `tools` in Anthropic's Messages API.
    pub fn to_anthropic(&self) -> Value {
        json!({"name": self.name, "description": self.description, "input_schema": self.input_schema})
    }
}

impl ToolCall {
    /// A call of the tool `name`.
    pub fn new(name: impl Into<String>, arguments: impl Into<Value>) -> Self {
        Self { name: name.into(), arguments: arguments.into(), cancel: Cancel::default() }
    }

    /// Sets [`cancel`](Self#structfield.cancel).
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }
}

impl ToolOutput {
    pub(crate) fn new(text: String, record: &impl Serialize, error: Option<Error>) -> Self {
        Self { text, record: serde_json::to_value(record).expect("a record is plain data"), error }
    }
}

fn switched_on(settings: &Settings, name: &str) -> bool {
    if name == FETCH { settings.fetch_enabled() } else { settings.search_enabled() }
}

pub(crate) fn switched_off(name: &str) -> Error {
    Error::new(ErrorCode::ToolDisabled, format!("{name} is switched off in the settings"))
}

fn no_such_tool(name: &str) -> String {
    format!("there is no tool {:?}; the tools are {SEARCH} and {FETCH}", crate::fetch::excerpt(name, 60))
}
