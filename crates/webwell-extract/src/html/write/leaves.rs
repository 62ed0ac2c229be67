//! Writes the nodes that hold content: text, code blocks, formulas and footnote marks.

use super::escape::longest_backticks;
use super::inline::{Gap, Mark};
use super::{Flat, Writer};
use crate::Error;
use crate::html::tree::{Attr, NodeId, Tag};
use crate::invisible;

impl Writer<'_> {
    pub(super) fn text(&mut self, id: NodeId) {
        let text = self.dom.text(id);
        if text.trim_ascii_start().is_empty() && id >= self.keep_lines_until {
            return self.inline.gap(if text.is_empty() { Gap::None } else { Gap::Space });
        }
        if self.flat != Some(Flat::Heading) && !text.trim_start().is_empty() {
            self.ids.clear();
        }
        if !self.keep[id] {
            return self.inline.gap(Gap::Space);
        }
        self.images.end();
        let text = invisible::strip(text);
        if std::mem::take(&mut self.touching) && are_apart(self.inline.last_char(), text.chars().next()) {
            self.inline.gap(Gap::Space);
        }
        self.put_bullet();
        if id >= self.keep_lines_until {
            return self.inline.push(&text);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.inline.push(line);
        }
    }

    /// In a table's cell, a list item's marker is plain text.
    pub(super) fn put_bullet(&mut self) {
        if let Some(bullet) = self.bullet.take() {
            self.inline.push(&bullet);
        }
    }

    pub(super) fn line_break(&mut self) {
        match self.flat {
            Some(Flat::Heading) => self.inline.gap(Gap::Space),
            None if self.inline.ends_line() => self.end_block(),
            _ => self.inline.gap(Gap::Line),
        }
    }

    pub(super) fn code_block(&mut self, id: NodeId) -> Result<(), Error> {
        let code = self.kept_text(id);
        let code = code.trim_end();
        // Blank lines at the start go, and the first line's indentation stays.
        let code = &code[code[..code.len() - code.trim_start().len()].rfind('\n').map_or(0, |at| at + 1)..];
        if code.is_empty() {
            return Ok(());
        }
        self.boundary();
        if self.flat.is_some() {
            let opened = self.inline.open(Mark::Code, String::new());
            for line in code.lines() {
                self.inline.push(line);
                self.line_break();
            }
            if opened {
                self.inline.close();
            }
            return Ok(());
        }
        let fence = "`".repeat(longest_backticks(code).max(2) + 1);
        self.fenced(&fence, self.dom.attr(id, Attr::Language).unwrap_or_default(), code)
    }

    pub(super) fn math(&mut self, id: NodeId) -> Result<(), Error> {
        let tex = self.kept_text(id);
        // A comment would swallow the rest of a formula that is put on one line.
        let lines = tex.lines().map(|line| line.strip_suffix('%').filter(|rest| !rest.ends_with('\\')).unwrap_or(line));
        let tex = lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        // TeX ignores spaces, and with one `<` cannot open a tag, nor `](` a link.
        let mut safe = String::with_capacity(tex.len());
        for c in tex.chars() {
            if (safe.ends_with('<') && (c.is_ascii_alphabetic() || "/!?".contains(c)))
                || (safe.ends_with(']') && c == '(')
            {
                safe.push(' ');
            }
            safe.push(c);
        }
        if safe.is_empty() {
            return Ok(());
        }
        if self.dom.attr(id, Attr::Display).is_some() && self.flat.is_none() {
            self.end_block();
            if safe.starts_with(['#', '`', '~', '>', '=', '-', '+', '*']) {
                safe.insert_str(0, "{}");
            }
            return self.fenced("$$", "", &safe);
        }
        self.put_bullet();
        self.inline.push_verbatim(&format!("${safe}$"));
        Ok(())
    }

    pub(super) fn note_ref(&mut self, id: NodeId) {
        let label = self.kept_text(id);
        if !label.is_empty() {
            self.inline.push_verbatim(&format!("[^{label}]"));
        }
    }

    pub(super) fn checkbox(&mut self, id: NodeId) {
        let dom = self.dom;
        let is_task = self.inline.is_empty() && self.blocks.starts_item() && dom.attr(id, Attr::Name).is_none();
        if is_task
            && dom
                .following(id)
                .take(2)
                .any(|node| dom.tag(node) == Tag::Text && !dom.is_blank(node) && self.keep[node])
        {
            self.inline.push_verbatim(if dom.attr(id, Attr::Checked).is_some() { "[x]" } else { "[ ]" });
            self.inline.gap(Gap::Space);
        }
    }

    fn kept_text(&mut self, id: NodeId) -> String {
        self.ids.clear();
        self.images.end();
        let mut text =
            self.dom.descendants(id).filter(|&node| self.keep[node]).map(|node| self.dom.text(node)).collect();
        invisible::strip_in_place(&mut text);
        text
    }

    fn fenced(&mut self, fence: &str, language: &str, text: &str) -> Result<(), Error> {
        self.blocks.start_block();
        self.blocks.out.extend([fence, language]);
        for line in text.lines() {
            self.blocks.line(line);
            self.check()?;
        }
        self.blocks.line(fence);
        Ok(())
    }
}

/// Whether two elements that touch in the source are separate words, which a style sheet sets apart.
fn are_apart(before: Option<char>, after: Option<char>) -> bool {
    let (Some(before), Some(after)) = (before, after) else { return false };
    (after.is_uppercase()
        && (before.is_lowercase() || before.is_ascii_digit() || matches!(before, ':' | '!' | '?' | ')')))
        || (before.is_lowercase() && after.is_ascii_digit())
        || (before.is_alphanumeric() && matches!(after, '$' | '£' | '€' | '¥'))
}
