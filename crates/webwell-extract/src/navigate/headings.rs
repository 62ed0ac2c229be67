//! Finds the headings of a Markdown text.

use crate::lines::{Line, Part, after_list_marker, atx_heading, lines};

/// A longer line is a paragraph that happens to look like a heading.
const MAX_HEADING_BYTES: usize = 1000;

/// A heading in a Markdown text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// From 1 to 6.
    pub level: u8,
    /// Its words, without links or emphasis.
    pub text: String,
    /// Where its line starts.
    pub byte_offset: usize,
}

/// The `#` and underlined headings outside code blocks, in order.
///
/// ```
/// let found = webwell_extract::navigate::headings("Intro\n\n## The [`run`](https://example.com) call\n");
/// assert_eq!((found[0].level, &*found[0].text, found[0].byte_offset), (2, "The run call", 7));
/// ```
pub fn headings(content: &str) -> Vec<Heading> {
    let mut found = Vec::new();
    // The line before this one, if it is a paragraph by itself.
    let mut lone_line: Option<Line> = None;
    let mut at_block_start = true;
    for line in lines(content) {
        let above = lone_line.take();
        if line.part != Part::Prose || line.is_blank() {
            at_block_start = true;
            continue;
        }
        let heading = match atx_heading(line.text) {
            Some((level, text)) => Some((level, text, line.start)),
            None => above.and_then(|above| Some((underline_level(line.text)?, above.text, above.start))),
        };
        // reStructuredText draws a line above a title too.
        let is_rule = underline_level(line.text).is_some();
        let is_text = !line.text.starts_with([' ', '\t', '>', '|', '<']) && after_list_marker(line.text).is_none();
        if heading.is_none() && at_block_start && is_text && !is_rule {
            lone_line = Some(line);
        }
        at_block_start = heading.is_some() || is_rule;
        if let Some((level, text, byte_offset)) = heading.filter(|heading| heading.1.len() <= MAX_HEADING_BYTES) {
            let text = plain(text);
            if !text.is_empty() {
                found.push(Heading { level, text, byte_offset });
            }
        }
    }
    found
}

fn underline_level(line: &str) -> Option<u8> {
    let line = line.trim_ascii_end();
    let is_all = |mark| line.len() >= 2 && line.bytes().all(|byte| byte == mark);
    is_all(b'=').then_some(1).or_else(|| is_all(b'-').then_some(2))
}

/// Drops link targets, emphasis, the tags of subscripts and superscripts, backticks, escapes and a trailing `{#id}`.
fn plain(marked: &str) -> String {
    let marked = marked.trim();
    let mut rest = marked.strip_suffix('}').and_then(|text| text.rsplit_once("{#")).map_or(marked, |(text, _)| text);
    let mut text = String::with_capacity(rest.len());
    let mut brackets = Vec::new();
    let (mut in_code, mut in_emphasis) = (false, false);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '`' => in_code = !in_code,
            _ if in_code => text.push(c),
            '\\' if rest.starts_with(|next: char| next.is_ascii_punctuation()) => {
                text.push_str(&rest[..1]);
                rest = &rest[1..];
            }
            '*' if in_emphasis || rest.trim_start_matches('*').contains('*') => {
                in_emphasis = !in_emphasis;
                rest = rest.trim_start_matches('*');
            }
            '<' if ["sub>", "sup>"].iter().any(|tag| rest.trim_start_matches('/').starts_with(tag)) => {
                rest = &rest.trim_start_matches('/')["sub>".len()..];
            }
            '!' if rest.starts_with('[') => {}
            '[' => {
                brackets.push(text.len());
                text.push(c);
            }
            ']' => match (brackets.pop(), after_target(rest)) {
                (Some(opener), Some(after)) => {
                    text.remove(opener);
                    rest = after;
                }
                _ => text.push(c),
            },
            _ => text.push(c),
        }
    }
    text.trim().to_owned()
}

/// What follows a parenthesised link target at the start of `text`.
fn after_target(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?;
    let mut depth = 0;
    let length = inside.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0
    })?;
    Some(&inside[length + 1..])
}
