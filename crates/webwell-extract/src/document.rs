//! What a conversion produces.

use serde::{Deserialize, Serialize};

/// A converted page or file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Document {
    /// Markdown, or the text itself for other text types and raw mode. Never blank.
    pub content: String,
    /// The media type that the bytes were read as: lower case, without parameters.
    pub content_type: String,
    /// Empty if the source states none.
    pub title: String,
    /// What the source says about itself.
    pub metadata: Metadata,
    /// The source's ids for its headings, in document order.
    pub anchors: Vec<Anchor>,
    /// Whether only a part of the source was read.
    pub incomplete: bool,
    /// Short notes for the reader.
    pub warnings: Vec<String>,
}

/// Facts that a page states about itself. Each is `None` where it does not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Metadata {
    /// The author or authors.
    pub author: Option<String>,
    /// The date of publication.
    pub published: Option<String>,
    /// A language tag, such as `en-GB`.
    pub language: Option<String>,
    /// The name of the site.
    pub site_name: Option<String>,
    /// The page's own summary.
    pub description: Option<String>,
}

/// A URL fragment that names a heading.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Anchor {
    /// The fragment, without `#`.
    pub id: String,
    /// Where the heading's line starts in [`Document::content`], in bytes.
    pub byte_offset: usize,
}
