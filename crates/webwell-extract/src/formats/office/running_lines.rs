//! What a file's headers and footers say. One may be an invoice number or a date that stands nowhere else.

use foldhash::HashSet;

use super::marks;
use crate::invisible;
use crate::markdown::Block;

#[derive(Default)]
pub(super) struct RunningLines {
    lines: Vec<String>,
    said: HashSet<String>,
}

impl RunningLines {
    /// Keeps each line once, unless it only numbers the page.
    pub(super) fn add(&mut self, text: &str) {
        let text = invisible::strip(&marks::plain(text)).replace("--", "–").replace(['<', '>'], " ");
        let words: Vec<_> = text.split_whitespace().collect();
        let is_numbering = words.iter().all(|word| word.len() < 3 || word.eq_ignore_ascii_case("page"));
        if !is_numbering && self.said.insert(words.join(" ")) {
            self.lines.push(words.join(" "));
        }
    }

    /// They belong to no place in the text, and so are written as page markers are.
    pub(super) fn blocks(&self) -> impl Iterator<Item = Block> {
        self.lines.iter().map(|line| Block::Markdown(format!("<!-- Header or footer: {line} -->")))
    }
}
