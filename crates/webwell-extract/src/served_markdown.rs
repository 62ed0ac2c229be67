//! Markdown that a site serves as such: its links become absolute and its `data:` payloads go. The rest is unchanged.

use url::Url;

use crate::lines::{Part, after_list_marker, front_matter, lines};
use crate::navigate::headings;
use crate::{Document, Metadata};

pub(crate) fn convert(text: &str, base: Option<&Url>) -> Document {
    let mut content = String::with_capacity(text.len());
    let (mut after_blank, mut in_list, mut indented_code) = (true, false, false);
    for line in lines(text) {
        if !line.is_blank() {
            let indented = line.text.starts_with("    ") || line.text.starts_with('\t');
            indented_code = indented && !in_list && (after_blank || indented_code);
            let item = after_list_marker(line.text.trim_start()).is_some();
            in_list = (item && !indented_code) || (in_list && (!after_blank || line.text.starts_with([' ', '\t'])));
        }
        after_blank = line.is_blank();
        if line.part == Part::Prose && !indented_code {
            rewrite_line(line.text, base, &mut content);
        } else {
            content.push_str(line.text);
        }
    }
    let field = |name| front_matter_field(text, name);
    let metadata = Metadata {
        author: field("author"),
        published: field("date"),
        language: field("lang"),
        description: field("description"),
        ..Metadata::default()
    };
    let first_heading = || headings(text).into_iter().next().map(|heading| heading.text);
    let title = field("title").or_else(first_heading).unwrap_or_default();
    Document { content, title, metadata, ..Document::default() }
}

fn front_matter_field(text: &str, name: &str) -> Option<String> {
    let value = front_matter(text).lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?.trim();
    let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    // `>` and `|` open a value of several lines, which is not read.
    (!value.is_empty() && !value.starts_with(['>', '|'])).then(|| unquoted.unwrap_or(value).to_owned())
}

fn rewrite_line(line: &str, base: Option<&Url>, out: &mut String) {
    let bytes = line.as_bytes();
    let (mut copied, mut at) = (0, 0);
    let mut open_brackets = 0_usize;
    let mut in_tag = false;
    // Once a search for closing backticks has failed, others are not tried: that would be quadratic.
    let mut spans_close = true;
    while at < bytes.len() {
        let byte = bytes[at];
        at += 1;
        let rest = &bytes[at..];
        let target = match byte {
            b'\\' => {
                at += 1;
                None
            }
            b'`' => {
                let ticks = &line[at - 1..at + rest.iter().take_while(|&&byte| byte == b'`').count()];
                at += ticks.len() - 1;
                let length = spans_close.then(|| line[at..].find(ticks)).flatten();
                spans_close = length.is_some();
                at += length.map_or(0, |length| length + ticks.len());
                None
            }
            b'[' => {
                open_brackets += 1;
                None
            }
            b']' if open_brackets > 0 => {
                open_brackets -= 1;
                let inline = rest.starts_with(b"(");
                (inline || (rest.starts_with(b":") && defines_link(line, at))).then(|| destination(line, at + 1))
            }
            b'<' | b'>' => {
                in_tag = byte == b'<';
                None
            }
            b'=' if in_tag && [" href=", " src=", " srcset="].iter().any(|name| line[..at].ends_with(name)) => {
                quoted(line, at)
            }
            _ => None,
        };
        if let Some(range) = target {
            at = at.max(range.end);
            if let Some(replacement) = resolve(&line[range.clone()], base) {
                out.push_str(&line[copied..range.start]);
                out.push_str(&replacement);
                copied = range.end;
            }
        }
    }
    out.push_str(&line[copied..]);
}

/// Whether the line is `[label]: destination "title"`, with its colon at `colon`.
fn defines_link(line: &str, colon: usize) -> bool {
    const MAX_LABEL: usize = 1000;
    if colon > MAX_LABEL {
        return false;
    }
    let label = line[..colon - 1].trim_start().strip_prefix('[');
    label.is_some_and(|label| !label.starts_with('^') && !label.contains(['[', ']']))
        && line[colon + 1..].split_whitespace().nth(1).is_none_or(|title| title.starts_with(['"', '\'', '(']))
}

fn destination(line: &str, from: usize) -> std::ops::Range<usize> {
    let start = line.len() - line[from..].trim_start_matches([' ', '\t']).len();
    if let Some(inside) = line[start..].strip_prefix('<') {
        return start + 1..start + 1 + inside.find(['>', '\r', '\n']).unwrap_or(inside.len());
    }
    let mut depth = 0;
    let length = line[start..].bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0 || byte.is_ascii_whitespace()
    });
    start..length.map_or(line.len(), |length| start + length)
}

fn quoted(line: &str, from: usize) -> Option<std::ops::Range<usize>> {
    let quote = line[from..].chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    Some(from + 1..from + 1 + line[from + 1..].find(quote)?)
}

/// What replaces a link's destination, if anything does.
fn resolve(target: &str, base: Option<&Url>) -> Option<String> {
    /// Each relative link grows by its base, so a long base would let a page multiply its own size.
    const MAX_BASE: usize = 512;
    if target.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
        return Some(String::new());
    }
    if target.is_empty() || Url::parse(target) != Err(url::ParseError::RelativeUrlWithoutBase) {
        return None;
    }
    let absolute = String::from(base?.join(target).ok()?);
    (absolute.len() <= target.len() * 3 + MAX_BASE).then_some(absolute)
}
