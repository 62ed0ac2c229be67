//! The exact text of a block of code, whose lines may be text, breaks or elements of their own.

use super::style::Style;
use super::widget::is_named;
use crate::html::tree::{Attr, Dom, Edits, NodeId, Tag};

pub(super) fn text(dom: &Dom, edits: &Edits, block: NodeId) -> String {
    let mut lines = read(dom, edits, block, &[]);
    // Numbers that count the lines, each in an element of its own, are a gutter under a name that is not known.
    let numbers = &lines.numbers;
    let counts = numbers.windows(2).all(|pair| pair[0].1 + 1 == pair[1].1);
    if numbers.len() > 1 && counts && numbers.len() == lines.text.trim().lines().count() {
        lines = read(dom, edits, block, numbers);
    }
    lines.finish()
}

fn read(dom: &Dom, edits: &Edits, block: NodeId, gutter: &[(NodeId, u64)]) -> Lines {
    let mut lines = Lines::default();
    let mut gutter = gutter.iter().map(|number| number.0).peekable();
    // The end of each open line element, and the length of the text at its start.
    let mut open: Vec<(NodeId, usize)> = Vec::new();
    // WeChat has a `code` for each line, and Medium a `span` with an id for each run of lines.
    let is_piece =
        |child| dom.tag(child) == Tag::Code || (dom.tag(child) == Tag::Span && dom.attr(child, Attr::Id).is_some());
    let is_in_pieces = dom.children(block).nth(1).is_some() && dom.children(block).all(is_piece);
    let mut id = block + 1;
    while id < dom.end(block) {
        let tag = dom.tag(id);
        let between_rows =
            matches!(dom.tag(dom.parent(id)), Tag::Table | Tag::Tbody | Tag::Tr | Tag::Ol) && dom.is_blank(id);
        if edits.is_removed(id)
            || between_rows
            || matches!(tag, Tag::Button | Tag::Caption)
            || gutter.next_if_eq(&id).is_some()
        {
            id = dom.end(id);
        } else {
            let is_box = edits.tag(id) == Some(Tag::Div) && matches!(dom.tag(dom.parent(id)), Tag::Pre | Tag::Code);
            let is_line = is_box || is_line(dom, id) || (is_in_pieces && dom.parent(id) == block);
            if tag == Tag::Br && dom.previous(id).is_some_and(|node| dom.tag(node) == Tag::Div && dom.end(node) == id) {
                lines.start_line();
            }
            if is_line || tag.is_block() {
                lines.start_line();
                open.push((dom.end(id), if is_line { lines.text.len() } else { usize::MAX }));
            }
            if lines.owed || lines.text.is_empty() || lines.text.ends_with('\n') {
                lines.numbers.extend(line_number(dom, id).map(|number| (id, number)));
            }
            lines.push(match tag {
                Tag::Br => "\n",
                Tag::Sup => "^",
                _ => dom.text(id),
            });
            id += 1;
        }
        while let Some((_, start)) = open.pop_if(|line| line.0 <= id) {
            lines.end_line(start);
        }
    }
    lines
}

/// The number in a text that is all of its element, unless the element marks it as a literal or is the whole line.
fn line_number(dom: &Dom, text: NodeId) -> Option<u64> {
    let number: u32 = dom.text(text).trim().parse().ok()?;
    let element = dom.parent(text);
    let is_literal = is_named(dom, element, &["token", "hljs", "mi", "dv", "numeric", "constant", "lit", "pl"])
        || dom.has_class(element, "m")
        || dom.has_class(element, "number");
    let is_marked = dom.attr(element, Attr::Class).is_some() || dom.tag(element) == Tag::A;
    (dom.end(element) == element + 2
        && is_marked
        && !is_literal
        && !is_line(dom, element)
        && !dom.text(text).contains('\n'))
    .then_some(number.into())
}

/// Whether an element is one line of code, even if it is empty.
fn is_line(dom: &Dom, id: NodeId) -> bool {
    let in_block = || dom.tag(dom.parent(id)) == Tag::Code || dom.tag(dom.parent(id)).is_block();
    match dom.tag(id) {
        Tag::Tr | Tag::Li => true,
        Tag::Span | Tag::Div if in_block() => dom.attrs(id).any(|(name, value)| match name {
            Attr::Line => dom.end(id) > id + 1 || value.is_empty(),
            Attr::Style => {
                value.contains("display") && !value.contains("inline") && Style::parse(value).hiding().is_none()
            }
            Attr::Class => value.len() > 3 && names_line(value),
            _ => false,
        }),
        _ => false,
    }
}

/// Such as `line`, `token-line`, `codeLine` or `line_x4f`, and not a token such as `comment line`.
fn names_line(classes: &str) -> bool {
    let is_line = |class: &str| {
        matches!(class, "line" | "giallo-l" | "block" | "table-row")
            || ["-line", "_line", "Line"].iter().any(|end| class.ends_with(end))
            || (class.starts_with("line_") && !class.contains("num"))
    };
    let mut classes = classes.split_ascii_whitespace();
    classes.clone().any(is_line)
        && !classes.any(|class| class.contains("comment") || matches!(class, "token" | "command-line"))
}

/// Code text under construction, where an element may or may not bring its own line break.
#[derive(Default)]
struct Lines {
    text: String,
    /// A line has ended, and no break has come for it yet.
    owed: bool,
    /// The texts that start a line and could be its number.
    numbers: Vec<(NodeId, u64)>,
}

impl Lines {
    fn push(&mut self, text: &str) {
        if !text.is_empty() {
            if std::mem::take(&mut self.owed) && !text.starts_with(['\n', '\r']) {
                self.text.push('\n');
            }
            self.text.push_str(text);
        }
    }

    fn start_line(&mut self) {
        if std::mem::take(&mut self.owed) || !(self.text.is_empty() || self.text.ends_with('\n')) {
            self.text.push('\n');
        }
    }

    /// A line element with no text is a blank line.
    fn end_line(&mut self, start: usize) {
        self.owed |= self.text.len() == start || !(self.text.is_empty() || self.text.ends_with('\n'));
    }

    fn finish(mut self) -> String {
        if self.text.contains(['\r', '\u{A0}']) {
            self.text = self.text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', " ");
        }
        self.text
    }
}
