//! Writes the nodes that hold content: text, images, code blocks, formulas and footnote marks.

use super::escape::{Place, longest_backticks, push_text};
use super::inline::{Gap, Mark};
use super::{Flat, Writer, links};
use crate::Error;
use crate::html::tree::{Attr, NodeId, Tag};
use crate::invisible;

/// An image with no description and a side shorter than this is an icon or a tracker.
const MIN_IMAGE_PX: u32 = 40;

const MAX_ALT_BYTES: usize = 1000;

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
    fn put_bullet(&mut self) {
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

    pub(super) fn image(&mut self, id: NodeId) {
        let dom = self.dom;
        let alt = invisible::strip(dom.attr(id, Attr::Alt).unwrap_or_default());
        let alt = alt[..alt.floor_char_boundary(MAX_ALT_BYTES)].split_whitespace().collect::<Vec<_>>().join(" ");
        let smallest =
            [Attr::Width, Attr::Height].iter().filter_map(|&side| dom.attr(id, side)?.parse::<u32>().ok()).min();
        let url =
            [Attr::LazySrc, Attr::Src].iter().find_map(|&name| links::destination(dom.attr(id, name)?, self.base));
        let is_useless = if alt.is_empty() {
            url.is_none() || self.flat == Some(Flat::Heading) || smallest.is_some_and(|side| side < MIN_IMAGE_PX)
        } else {
            smallest.is_some_and(|side| side <= 1)
        };
        if is_useless || self.inline.is_open(Mark::Code) {
            return;
        }
        let mut image = String::from("![");
        push_text(
            &mut image,
            &alt,
            0..alt.len(),
            Place { in_link: true, flat: Some(Flat::Heading), tildes_pair: true, marker: None },
        );
        image.extend(["](", &url.unwrap_or_default(), ")"]);
        self.spent += image.len();
        self.put_bullet();
        self.inline.push_verbatim(&image);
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
        || (before.is_lowercase() && (after.is_ascii_digit() || after == '$'))
}
