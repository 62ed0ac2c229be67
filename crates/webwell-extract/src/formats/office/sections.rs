//! Makes each slide or chapter a section, with a heading of its own.

use super::objects::Objects;
use super::running_lines::RunningLines;
use crate::markdown::{Block, Span};

/// What editing a file found out, which anydoc's result lacks.
#[derive(Default)]
pub(super) struct Outline {
    /// The slides or chapters, each of which has had a mark put at its start.
    pub(super) sections: Vec<Section>,
    pub(super) has_slides: bool,
    /// Comments on the whole document.
    pub(super) comments: Vec<Block>,
    pub(super) running_lines: RunningLines,
    pub(super) objects: Objects,
    /// Whether a part could not be read.
    pub(super) is_damaged: bool,
}

#[derive(Default)]
pub(super) struct Section {
    /// The name that a book's contents give it.
    pub(super) title: Option<String>,
    pub(super) is_hidden: bool,
    pub(super) comments: Vec<Block>,
}

/// A reviewer's comment. `source` is who wrote it, or the cell that it is on.
pub(super) fn comment(source: &str, text: &str) -> Block {
    let source = if source.is_empty() { String::new() } else { format!(" ({source})") };
    Block::Quote(vec![Block::Paragraph(Span::plain(format!("Comment{source}: {text}")))])
}

impl Outline {
    /// `blocks` has a page break for each mark, with the section's index as its number.
    pub(super) fn arrange(&mut self, blocks: Vec<Block>) -> Vec<Block> {
        let (mut out, mut found) = (Vec::new(), 0);
        let (mut notes, blocks): (Vec<_>, Vec<_>) =
            blocks.into_iter().partition(|block| matches!(block, Block::Note(..)));
        let mut blocks = blocks.into_iter().peekable();
        while let Some(block) = blocks.next() {
            let Block::PageBreak { number: index, .. } = block else {
                out.push(block);
                continue;
            };
            let Some(section) = self.sections.get_mut(index) else { continue };
            found += 1;
            let mut body: Vec<_> =
                std::iter::from_fn(|| blocks.next_if(|next| !matches!(next, Block::PageBreak { .. }))).collect();
            if section.is_hidden {
                continue;
            }
            if self.has_slides {
                out.push(Block::PageBreak { number: index + 1, label: None });
                head_slide(&mut body, index + 1);
            } else if let Some(title) = section.title.take().filter(|_| lacks_heading(&body)) {
                out.push(Block::Heading(2, Span::plain(title)));
            }
            out.append(&mut body);
            out.append(&mut section.comments);
        }
        out.append(&mut notes);
        self.is_damaged |= found < self.sections.len();
        out.extend(self.running_lines.blocks());
        if !self.comments.is_empty() {
            out.push(Block::Heading(1, Span::plain("Comments")));
            out.append(&mut self.comments);
        }
        out
    }
}

fn head_slide(body: &mut Vec<Block>, number: usize) {
    // anydoc gives the speaker's notes as a quote at the end.
    if let Some(Block::Quote(notes)) = body.iter_mut().rfind(|block| !matches!(block, Block::Anchor(_))) {
        match notes.first_mut() {
            Some(Block::Paragraph(spans)) => spans.insert(0, Span::Text("Notes: ".into())),
            _ => notes.insert(0, Block::Paragraph(Span::plain("Notes:"))),
        }
    }
    let title = body.iter().position(|block| matches!(block, Block::Heading(..))).map(|at| body.remove(at));
    body.insert(0, title.unwrap_or_else(|| Block::Heading(2, Span::plain(format!("Slide {number}")))));
}

/// Whether a chapter has text, and no heading near its start, where an epigraph or an ornament may come first.
fn lacks_heading(body: &[Block]) -> bool {
    const OPENING_BLOCKS: usize = 4;
    let shown = || body.iter().filter(|block| !matches!(block, Block::Anchor(_)));
    shown().next().is_some() && !shown().take(OPENING_BLOCKS).any(|block| matches!(block, Block::Heading(..)))
}
