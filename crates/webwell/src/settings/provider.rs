//! The names of the search providers, and the variables that set each one up.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// Who answers a search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// Each provider that is set up, in turn, until one has results. Never DeepSeek.
    #[default]
    Auto,
    /// Exa: its API with a key, its public route without.
    Exa,
    /// Brave Search.
    Brave,
    /// Tavily.
    Tavily,
    /// Perplexity's Search API.
    Perplexity,
    /// Jina Search.
    Jina,
    /// DeepSeek, which then serves `web_fetch` too.
    DeepSeek,
    /// A SearXNG instance of the operator's choice.
    Searxng,
    /// DuckDuckGo's HTML page.
    DuckDuckGo,
}

impl Provider {
    /// Every choice, [`Auto`](Self::Auto) first.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Exa,
        Self::Brave,
        Self::Tavily,
        Self::Perplexity,
        Self::Jina,
        Self::DeepSeek,
        Self::Searxng,
        Self::DuckDuckGo,
    ];

    /// The name used in settings and records, such as `brave`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Exa => "exa",
            Self::Brave => "brave",
            Self::Tavily => "tavily",
            Self::Perplexity => "perplexity",
            Self::Jina => "jina",
            Self::DeepSeek => "deepseek",
            Self::Searxng => "searxng",
            Self::DuckDuckGo => "duckduckgo",
        }
    }

    /// The variable that usually holds this provider's key, or `None` if it takes no key.
    pub fn key_variable(self) -> Option<&'static str> {
        match self {
            Self::Exa => Some("EXA_API_KEY"),
            Self::Brave => Some("BRAVE_API_KEY"),
            Self::Tavily => Some("TAVILY_API_KEY"),
            Self::Perplexity => Some("PERPLEXITY_API_KEY"),
            Self::Jina => Some("JINA_API_KEY"),
            Self::DeepSeek => Some("DEEPSEEK_API_KEY"),
            Self::Auto | Self::Searxng | Self::DuckDuckGo => None,
        }
    }

    pub(crate) fn base_url_variable(self) -> String {
        format!("WEBWELL_{}_BASE_URL", self.as_str().to_ascii_uppercase())
    }

    /// DeepSeek's address is fixed, because its key also opens the account's chat models.
    pub(super) fn can_move(self) -> bool {
        !matches!(self, Self::Auto | Self::DeepSeek)
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|provider| provider.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|provider| provider.as_str()).collect();
            let message =
                format!("unknown provider {}; use one of {}", super::secret::quote_name(name), names.join(", "));
            Error::new(ErrorCode::InvalidArgs, message)
        })
    }
}

impl Serialize for Provider {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Provider {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Provider".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "enum": Self::ALL})
    }
}

impl<'de> Deserialize<'de> for Provider {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|error: Error| serde::de::Error::custom(error.message()))
    }
}
