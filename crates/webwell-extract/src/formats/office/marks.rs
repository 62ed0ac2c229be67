//! Characters that carry what anydoc's model has no place for. Unicode reserves them for such use inside a program.

use std::ops::Range;

use crate::formats::xml::Node;
use crate::markdown::Span;
use crate::markdown::inline::Mark;
use crate::symbol_fonts::{symbol, wingding, wingding_2};

pub(super) const SUPERSCRIPT: char = '\u{FDD0}';
pub(super) const SUBSCRIPT: char = '\u{FDD1}';
/// Ends either of them, and struck text.
pub(super) const BASELINE: char = '\u{FDD2}';
/// Opens a paragraph that holds only the index of the slide or chapter that starts there.
pub(super) const SECTION: char = '\u{FDD3}';
/// Opens a paragraph that is the document's title.
pub(super) const TITLE: char = '\u{FDD4}';
pub(super) const STRUCK: char = '\u{FDD5}';

/// Text that is moved up or down by this many half points is a script.
pub(super) const MIN_SCRIPT_RISE: u32 = 4;

/// Replacements for parts of an XML source.
pub(super) type Edits = Vec<(Range<usize>, String)>;

pub(super) fn is_mark(c: char) -> bool {
    (SUPERSCRIPT..=STRUCK).contains(&c)
}

/// The mark for text that is moved up, or below zero down, by this many half points.
pub(super) fn of_rise(half_points: i32) -> Option<char> {
    (half_points.unsigned_abs() >= MIN_SCRIPT_RISE).then_some(if half_points > 0 { SUPERSCRIPT } else { SUBSCRIPT })
}

/// Raises or lowers the content of an element.
pub(super) fn shift(node: Node, mark: char, edits: &mut Edits) {
    if !node.inner().is_empty() {
        prepend(node, mark.into(), edits);
        edits.push((node.inner().end..node.inner().end, BASELINE.into()));
    }
}

/// Puts `source` first in an element that has an end tag.
pub(super) fn prepend(node: Node, source: String, edits: &mut Edits) {
    if node.inner().end < node.outer().end {
        edits.push((node.inner().start..node.inner().start, source));
    }
}

pub(super) fn remove(node: Node, edits: &mut Edits) {
    edits.push((node.outer(), String::new()));
}

/// What a font of symbols draws for a character.
pub(super) type SymbolFont = fn(char) -> Option<char>;

pub(super) fn symbol_font(name: &str) -> Option<SymbolFont> {
    match name {
        "Symbol" => Some(symbol),
        "Wingdings" => Some(wingding),
        "Wingdings 2" => Some(wingding_2),
        _ => None,
    }
}

pub(super) fn in_font(text: &str, font: SymbolFont) -> String {
    let is_plain = |c: char| c.is_whitespace() || ('\u{100}'..'\u{F000}').contains(&c);
    text.chars().map(|c| font(c).unwrap_or(if is_plain(c) { c } else { '•' })).collect()
}

/// A symbol that Word keeps as a code and a font.
pub(super) fn inserted_symbol(code: u32, font: Option<SymbolFont>) -> char {
    let drawn = char::from_u32(code).and_then(|stored| match font {
        Some(font) => in_font(&stored.to_string(), font).chars().next(),
        None => ('\u{100}'..'\u{E000}').contains(&stored).then_some(stored),
    });
    drawn.unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Text with marks and line ends in it. `shifted` is the mark in force, which carries on from run to run.
pub(super) fn spans(text: &str, shifted: &mut Option<Mark>) -> Vec<Span> {
    let mut spans = Vec::new();
    for piece in text.split_inclusive(|c| is_mark(c) || c == '\n') {
        let plain = piece.trim_end_matches(is_mark);
        if !plain.is_empty() {
            spans.push(shifted.map_or_else(|| Span::Text(plain.into()), |mark| Span::Marked(mark, Span::plain(plain))));
        }
        match piece.chars().next_back() {
            Some(SUPERSCRIPT) => *shifted = Some(Mark::Sup),
            Some(SUBSCRIPT) => *shifted = Some(Mark::Sub),
            Some(STRUCK) => *shifted = Some(Mark::Struck),
            Some(BASELINE) => *shifted = None,
            Some('\n') => spans.push(Span::LineBreak),
            _ => {}
        }
    }
    spans
}

/// The same for code, where only characters can show a shift.
pub(super) fn plain(text: &str) -> String {
    text.replace(SUPERSCRIPT, "^").replace(is_mark, "")
}
