//! Which model to talk to, from the environment or a `.env` file in the working directory.

use anyhow::{Context, bail};
use url::Url;

const OPENAI_URL: &str = "https://api.openai.com/v1";
/// Key, address and model. One family is used whole, so that a key never goes to the other's address.
const FAMILIES: [[&str; 3]; 2] = [
    ["OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"],
    ["TRPC_AGENT_API_KEY", "TRPC_AGENT_BASE_URL", "TRPC_AGENT_MODEL_NAME"],
];

pub(crate) struct Endpoint {
    pub(crate) url: Url,
    /// A local server may need none.
    pub(crate) key: Option<String>,
    pub(crate) model: String,
}

impl Endpoint {
    /// `None` if no variable is set.
    pub(crate) fn from_environment() -> anyhow::Result<Option<Self>> {
        match dotenvy::from_path(".env") {
            // The error would quote the line, which may hold a key.
            Err(dotenvy::Error::LineParse(..)) => bail!(".env has a line that is not NAME=value"),
            Err(error) if !error.not_found() => return Err(error).context("cannot read .env"),
            _ => {}
        }
        let variable = |name: &str| Some(std::env::var(name).ok()?.trim().to_owned()).filter(|text| !text.is_empty());
        let with_model = FAMILIES.into_iter().find(|[_, _, model]| variable(model).is_some());
        let begun = || FAMILIES.into_iter().find(|names| names.iter().any(|name| variable(name).is_some()));
        let Some([key_name, url_name, model_name]) = with_model.or_else(begun) else { return Ok(None) };

        let model = variable(model_name).with_context(|| format!("set {model_name} too, or pass --offline"))?;
        let key = variable(key_name);
        let url = match variable(url_name) {
            Some(url) => url,
            None if key_name != FAMILIES[0][0] => bail!("set {url_name} too, or pass --offline"),
            None if key.is_none() => bail!("set {key_name} or {url_name} too, or pass --offline"),
            None => OPENAI_URL.to_owned(),
        };
        Self::new(&url, key, model).with_context(|| format!("{url_name} must be like {OPENAI_URL}")).map(Some)
    }

    pub(crate) fn new(base_url: &str, key: Option<String>, model: String) -> anyhow::Result<Self> {
        let mut url = Url::parse(base_url)?;
        anyhow::ensure!(matches!(url.scheme(), "http" | "https"), "it is not an http(s) address");
        url.set_path(&format!("{}/chat/completions", url.path().trim_end_matches('/')));
        Ok(Self { url, key, model })
    }
}
