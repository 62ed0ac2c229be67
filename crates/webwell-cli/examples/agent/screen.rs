//! What the example prints. Text from pages and models passes through here, and its control characters do not.

use std::io::{self, Write};

use serde_json::Value;
use webwell::ToolOutput;

pub(crate) fn line(text: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", harmless(text))
}

/// Sums up a tool's output, a line for each page or query.
pub(crate) fn result(output: &ToolOutput) -> io::Result<()> {
    let record = &output.record;
    let parts = record["results"].as_array().or(record["queries"].as_array()).filter(|parts| !parts.is_empty());
    let parts = parts.map_or(std::slice::from_ref(record), Vec::as_slice);
    parts.iter().try_for_each(|part| line(&format!("  result {}", summary(part))))
}

fn summary(part: &Value) -> String {
    let text = |name: &str| part[name].as_str().unwrap_or_default();
    if !text("error").is_empty() {
        return text("error").to_owned();
    }
    if let Some(hits) = part["results"].as_array() {
        let urls: Vec<_> = hits.iter().filter_map(|hit| hit["url"].as_str()).collect();
        return format!("{} from {}: {}", hits.len(), text("provider"), urls.join(" "));
    }
    let (shown, cached) = (text("content").chars().count(), if part["cached"] == true { ", cached" } else { "" });
    format!(
        "{} {} {}, {shown} of {} characters{cached}",
        part["status_code"],
        text("url"),
        part["title"],
        part["total_chars"]
    )
}

/// A model's text, printed as it streams in.
#[derive(Default)]
pub(crate) struct Speech {
    started: bool,
}

impl Speech {
    pub(crate) fn say(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let label = if std::mem::replace(&mut self.started, true) { "" } else { "Agent: " };
        write!(io::stdout(), "{label}{}", harmless(text))?;
        io::stdout().flush()
    }

    pub(crate) fn end(self) -> io::Result<()> {
        if self.started { line("") } else { Ok(()) }
    }
}

pub(crate) fn harmless(text: &str) -> String {
    text.chars().filter(|character| !character.is_control() || matches!(character, '\n' | '\t')).collect()
}
