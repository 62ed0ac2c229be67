//! Web search and guarded page reading for LLM agents.

mod error;
mod settings;

pub use error::{Error, ErrorCode};
pub use settings::{ImportReport, KeySource, Provider, Settings, SettingsStore, SettingsUpdate, SettingsView};
