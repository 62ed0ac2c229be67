//! Writes the kept part of a shaped tree as GitHub Flavored Markdown, in one walk.

mod blocks;
mod escape;
mod images;
mod inline;
mod leaves;
mod links;
mod table;

use std::borrow::Cow;
use std::ops::Range;

use url::Url;

use super::tree::{Attr, Dom, NodeId, Tag};
use crate::{Anchor, Error, Stop};
use blocks::{Blocks, Kind};
use inline::{Gap, Inline, Mark};
pub(super) use links::destination;
use table::Grid;

/// Markdown may be this many times the size of its source, beyond a small page's allowance.
const MAX_GROWTH: usize = 4;
const SMALL_OUTPUT_BYTES: usize = 1 << 20;

const MAX_PREFIXED_BYTES: usize = 32 << 10;

/// The most ids that name one heading.
const MAX_IDS: usize = 6;

/// The Markdown for the nodes to `keep`, and the ids of its headings. Links are resolved against `base`.
pub(super) fn markdown(
    dom: &Dom,
    keep: &[bool],
    base: Option<&Url>,
    stop: &Stop,
) -> Result<(String, Vec<Anchor>), Error> {
    let mut writer = Writer::new(dom, keep, base, stop);
    writer.walk(0..dom.len())?;
    writer.end_block();
    writer.check()?;
    Ok((writer.blocks.out, writer.anchors))
}

/// A place that has room for one line only.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flat {
    Heading,
    Cell,
}

/// What the end of an element must undo.
#[derive(Clone, Copy)]
enum Close {
    Nothing,
    Space,
    Marks(u8),
    Text(&'static str),
    Block,
    /// A block with a mark on all of it.
    MarkedBlock,
    Containers(u8),
    Heading(usize),
}

struct Writer<'w> {
    dom: &'w Dom<'w>,
    keep: &'w [bool],
    base: Option<&'w Url>,
    stop: &'w Stop,
    /// For each id, how many kept texts and images come before it.
    kept_before: Vec<u32>,
    blocks: Blocks,
    inline: Inline,
    flat: Option<Flat>,
    /// The marker of a list item in a cell, until the item has text.
    bullet: Option<String>,
    /// Before this node, line breaks in text are shown.
    keep_lines_until: NodeId,
    /// Whether an element has opened right where another closed.
    touching: bool,
    /// The ids met since the last text.
    ids: Vec<&'w str>,
    anchors: Vec<Anchor>,
    images: images::Run,
    /// The bytes of link destinations and images, which count against the limit before they are written.
    spent: usize,
}

impl<'w> Writer<'w> {
    fn new(dom: &'w Dom, keep: &'w [bool], base: Option<&'w Url>, stop: &'w Stop) -> Self {
        let mut kept = 0;
        let mut kept_before = vec![0];
        kept_before.extend((0..dom.len()).map(|id| {
            kept += u32::from(keep[id] && (dom.tag(id) == Tag::Img || (dom.tag(id) == Tag::Text && !dom.is_blank(id))));
            kept
        }));
        Self {
            dom,
            keep,
            base,
            stop,
            kept_before,
            blocks: Blocks::default(),
            inline: Inline::default(),
            flat: None,
            bullet: None,
            keep_lines_until: 0,
            touching: false,
            ids: Vec::new(),
            anchors: Vec::new(),
            images: images::Run::default(),
            spent: 0,
        }
    }

    fn check(&self) -> Result<(), Error> {
        if self.blocks.out.len().max(self.spent) > SMALL_OUTPUT_BYTES + MAX_GROWTH * self.dom.source_len() {
            return Err(Error::Failed(
                "the page's Markdown would be over four times its size; read it in raw mode".into(),
            ));
        }
        self.stop.check()
    }

    fn has_kept(&self, nodes: Range<NodeId>) -> bool {
        self.kept_before[nodes.end] > self.kept_before[nodes.start]
    }

    /// Writes whole subtrees. A table calls this for its parts, in which tables are flat, so it nests once at most.
    fn walk(&mut self, nodes: Range<NodeId>) -> Result<(), Error> {
        let dom = self.dom;
        let mut open: Vec<(NodeId, Close)> = Vec::new();
        let mut id = nodes.start;
        while id < nodes.end {
            self.check()?;
            match self.enter(id, nodes.start == 0)? {
                Some(close) => {
                    open.push((dom.end(id), close));
                    id += 1;
                }
                None => id = dom.end(id),
            }
            while let Some((_, close)) = open.pop_if(|element| element.0 <= id) {
                self.leave(close);
                self.touching = id < nodes.end && dom.tag(id) != Tag::Text;
            }
        }
        Ok(())
    }

    /// Starts a node. `None` if it has been written or skipped whole.
    fn enter(&mut self, id: NodeId, allow_grid: bool) -> Result<Option<Close>, Error> {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        if tag == Tag::Text {
            self.text(id);
            return Ok(None);
        }
        self.note_attrs(id);
        match tag {
            Tag::Br => self.line_break(),
            Tag::Input => self.checkbox(id),
            Tag::Hr => self.rule(id),
            _ if !self.has_kept(id..dom.end(id)) => self.skip(id),
            Tag::Img => self.image(id),
            Tag::Pre => self.code_block(id)?,
            Tag::Math => self.math(id)?,
            Tag::NoteRef => self.note_ref(id),
            Tag::Table
                if allow_grid
                    && self.flat.is_none()
                    && let Some(grid) = Grid::new(dom, id) =>
            {
                self.end_block();
                self.table(&grid)?;
            }
            _ if tag.is_block() => return Ok(Some(self.enter_block(id))),
            _ => return Ok(Some(self.enter_inline(id))),
        }
        Ok(None)
    }

    fn note_attrs(&mut self, id: NodeId) {
        let dom = self.dom;
        for (name, value) in dom.attrs(id) {
            if (name == Attr::Id || (name == Attr::Name && dom.tag(id) == Tag::A)) && !self.ids.contains(&value) {
                if self.ids.len() == MAX_IDS {
                    self.ids.remove(0);
                }
                self.ids.push(value);
            } else if name == Attr::KeepLines {
                self.keep_lines_until = self.keep_lines_until.max(dom.end(id));
            }
        }
    }

    /// Passes an element with nothing kept in it. It still separates its neighbours, and may hold a heading's id.
    fn skip(&mut self, id: NodeId) {
        let dom = self.dom;
        let inside = || (id..dom.end(id)).take(8);
        if inside().any(|node| dom.tag(node).is_block()) {
            self.boundary();
        } else if inside().any(|node| dom.tag(node) == Tag::Br) {
            self.line_break();
        } else if inside().any(|node| !dom.text(node).is_empty()) {
            self.inline.gap(Gap::Space);
        }
        let has_text = dom.end(id) - id > 8 || inside().any(|node| dom.tag(node) == Tag::Text && !dom.is_blank(node));
        if !has_text {
            dom.descendants(id).for_each(|node| self.note_attrs(node));
        } else if self.flat.is_none() {
            self.ids.clear();
            if dom.tag(id) == Tag::Li {
                self.blocks.next_marker();
            }
        }
    }

    /// A rule is written only between two kept parts of one container.
    fn rule(&mut self, id: NodeId) {
        self.boundary();
        let parent = self.dom.parent(id);
        let is_between = self.has_kept(parent..id) && self.has_kept(id..self.dom.end(parent));
        if is_between
            && self.flat.is_none()
            && !self.blocks.starts_item()
            && !self.blocks.out.is_empty()
            && !self.blocks.out.ends_with("---")
        {
            self.blocks.start_block();
            self.blocks.out.push_str("---");
        }
    }

    fn enter_inline(&mut self, id: NodeId) -> Close {
        let dom = self.dom;
        let mark = match dom.tag(id) {
            Tag::A => return self.enter_link(id),
            Tag::B | Tag::Strong if self.flat != Some(Flat::Heading) => Mark::Strong,
            Tag::Em | Tag::I => Mark::Emphasis,
            Tag::Del => Mark::Struck,
            Tag::Sup if self.inline.is_open(Mark::Code) => return self.bracket("^", ""),
            Tag::Sup => Mark::Sup,
            Tag::Sub => Mark::Sub,
            // Links in code, as in a signature, are worth less than its exact text, unless one link is all of it.
            Tag::Code if dom.tag(id + 1) == Tag::A && dom.end(id + 1) == dom.end(id) => return Close::Nothing,
            Tag::Code | Tag::Kbd => Mark::Code,
            Tag::Q => return self.bracket("“", "”"),
            Tag::Sidenote => return self.bracket("(", ")"),
            Tag::Button | Tag::Label | Tag::Option => {
                self.inline.gap(Gap::Space);
                return Close::Space;
            }
            _ => return Close::Nothing,
        };
        Close::Marks(u8::from(self.inline.open(mark, String::new())))
    }

    fn bracket(&mut self, open: &str, close: &'static str) -> Close {
        self.inline.push(open);
        Close::Text(close)
    }

    fn enter_link(&mut self, id: NodeId) -> Close {
        let dom = self.dom;
        // A heading that links to itself is just a heading.
        let href = dom.attr(id, Attr::Href).filter(|href| self.flat != Some(Flat::Heading) || !href.starts_with('#'));
        let href = href.filter(|href| !images::is_enlargement(dom, id, href));
        let url = href.and_then(|href| links::destination(href, self.base));
        self.spent += url.as_ref().map_or(0, String::len);
        let linked = url.is_some_and(|url| self.inline.open(Mark::Link, url));
        let is_code = dom.tag(id - 1) == Tag::Code && dom.parent(id) == id - 1 && dom.end(id) == dom.end(id - 1);
        Close::Marks(u8::from(linked) + u8::from(is_code && self.inline.open(Mark::Code, String::new())))
    }

    fn enter_block(&mut self, id: NodeId) -> Close {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        if self.flat.is_some() {
            return self.enter_flat_block(id);
        }
        self.end_block();
        if let Some(level) = tag.heading_level().filter(|_| !is_overlong_heading(dom, id)) {
            self.flat = Some(Flat::Heading);
            self.inline.renew_link();
            return Close::Heading(level);
        }
        let mut opened = 0;
        let kind = match tag {
            _ if let Some(label) = dom.attr(id, Attr::Note) => Kind::Item(format!("[^{label}]: "), 4),
            Tag::Blockquote => Kind::Quote,
            Tag::Ul | Tag::Ol => {
                if self.blocks.follows_item() {
                    self.blocks.reopen_item();
                    opened += 1;
                }
                let start = dom.attr(id, Attr::Start).and_then(|start| start.parse::<u16>().ok()).unwrap_or(1);
                Kind::List((tag == Tag::Ol).then_some(usize::from(start)))
            }
            Tag::Li => {
                let marker = self.blocks.next_marker();
                // An item that opens with a heading is a section: a card, a post or a question.
                if marker == "- " && dom.descendants(id).take(40).any(|node| dom.tag(node).is_heading()) {
                    return Close::Block;
                }
                let width = marker.len();
                Kind::Item(marker, width)
            }
            Tag::Dt | Tag::Summary | Tag::Legend
                if dom.tag(id + 1) != Tag::Code
                    && !dom.descendants(id).take(12).any(|node| dom.tag(node).is_heading())
                    && self.inline.open(Mark::Strong, String::new()) =>
            {
                return Close::MarkedBlock;
            }
            _ => return Close::Block,
        };
        Close::Containers(opened + u8::from(self.blocks.open(kind)))
    }

    fn enter_flat_block(&mut self, id: NodeId) -> Close {
        let dom = self.dom;
        if dom.tag(id).is_cell() {
            self.inline.gap(Gap::Space);
            return Close::Space;
        }
        self.boundary();
        if dom.tag(id) == Tag::Li && self.flat == Some(Flat::Cell) {
            let list = dom.parent(id);
            let number =
                dom.children(list).take(200).filter(|&node| dom.tag(node) == Tag::Li).position(|node| node == id);
            let number = number.filter(|_| dom.tag(list) == Tag::Ol);
            self.bullet = Some(number.map_or_else(|| "- ".to_owned(), |number| format!("{}. ", number + 1)));
        }
        Close::Block
    }

    fn leave(&mut self, close: Close) {
        match close {
            Close::Nothing => {}
            Close::Space => self.inline.gap(Gap::Space),
            Close::Marks(count) => (0..count).for_each(|_| self.inline.close()),
            Close::Text(text) => self.inline.push(text),
            Close::Block => self.boundary(),
            Close::MarkedBlock => {
                self.inline.close();
                self.boundary();
            }
            Close::Containers(count) => {
                self.end_block();
                (0..count).for_each(|_| self.blocks.close());
            }
            Close::Heading(level) => self.end_heading(level),
        }
    }

    /// The edge of a block element.
    fn boundary(&mut self) {
        if self.flat.is_some() {
            self.line_break();
        } else {
            self.end_block();
        }
    }

    fn end_block(&mut self) {
        if !self.inline.is_empty() {
            self.blocks.start_block();
            // A paragraph's later lines may go without the prefix, which must not multiply a huge one.
            let prefix = if self.inline.len() < MAX_PREFIXED_BYTES { self.blocks.prefix() } else { "" };
            let line_break = if prefix.is_empty() { Cow::Borrowed("  \n") } else { ["  \n", prefix].concat().into() };
            self.inline.write(&mut self.blocks.out, &line_break, None);
        }
    }

    fn end_heading(&mut self, level: usize) {
        self.flat = None;
        if self.inline.is_empty() {
            return;
        }
        let byte_offset = self.blocks.start_block();
        let out = &mut self.blocks.out;
        out.extend([&"######"[..level], " "]);
        self.inline.write(out, " ", Some(Flat::Heading));
        let bare = out.trim_end_matches('#').len();
        if bare < out.len() && out[..bare].ends_with(' ') {
            out.insert(bare, '\\');
        }

        let ids = self.ids.drain(..).map(|id| id.strip_prefix("user-content-").unwrap_or(id));
        let usable = ids.filter(|id| (1..=200).contains(&id.len()));
        self.anchors.extend(usable.map(|id| Anchor { id: crate::invisible::strip(id).into_owned(), byte_offset }));
    }
}

/// A heading that was never closed holds the paragraphs after it.
fn is_overlong_heading(dom: &Dom, id: NodeId) -> bool {
    let is_body = |&node: &NodeId| matches!(dom.tag(node), Tag::P | Tag::Li | Tag::Pre | Tag::Table);
    dom.descendants(id).take(100).filter(is_body).nth(1).is_some()
}
