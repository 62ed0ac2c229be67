//! Puts what each embedded file holds in the place of its mark: an equation as TeX, a workbook or a chart as tables, and
//! a document as a quotation.

use super::excel::{graph, xls};
use super::objects::{OBJECT, Object, Objects};
use super::package::Package;
use super::{equation, odf_frames, ods};
use crate::formats::limits;
use crate::html::markup_to_tex;
use crate::markdown::{Block, Span};
use crate::{Document, Error, Stop};

enum Content {
    Inline(Span),
    Document(Block),
}

struct Placer {
    /// Each is taken by its first mark.
    contents: Vec<Option<Content>>,
    /// A document cannot stand in a line or a cell, so it waits for the end of the outermost block.
    waiting: Vec<Block>,
}

/// `read` takes a whole file in any format. Also says whether any of them is damaged.
pub(super) fn place(
    blocks: Vec<Block>,
    objects: Objects,
    stop: &Stop,
    read: impl Fn(&[u8]) -> Option<Document>,
) -> Result<(Vec<Block>, bool), Error> {
    if objects.list.is_empty() {
        return Ok((blocks, false));
    }
    let (mut contents, mut size, mut is_damaged) = (Vec::new(), 0, false);
    for (index, object) in objects.list.into_iter().enumerate() {
        stop.check_now()?;
        contents.push(Some(if let Some(formula) = formula(&object) {
            Content::Inline(formula)
        } else if let Some(document) = document(&object, stop, &read).filter(|found| !found.content.trim().is_empty()) {
            (size, is_damaged) = (size + document.content.len(), is_damaged | document.incomplete);
            Content::Document(quotation(&document.content, index + 1))
        } else {
            Content::Inline(Span::Text("[embedded file]".into()))
        }));
        limits::check_content(size)?;
    }
    let (mut placer, mut out) = (Placer { contents, waiting: Vec::new() }, Vec::new());
    for mut block in blocks {
        placer.block(&mut block);
        out.push(block);
        out.append(&mut placer.waiting);
    }
    Ok((out, is_damaged))
}

/// `None` if it is another kind of object.
fn formula(object: &Object) -> Option<Span> {
    let tex = match object {
        Object::Equation(stream) => equation::tex(stream),
        // LibreOffice embeds MathML.
        Object::File(archive) => {
            let xml = Package::open(archive).ok()?.optional(odf_frames::CONTENT).ok()??;
            let math = Some(xml.root()).filter(|root| root.name() == "math")?;
            Some(markup_to_tex(math.source(math.outer())))
        }
        Object::Workbook(_) | Object::Other => return None,
    };
    Some(tex.filter(|tex| !tex.is_empty()).map_or_else(|| Span::Text("[formula]".into()), Span::Formula))
}

fn document(object: &Object, stop: &Stop, read: impl Fn(&[u8]) -> Option<Document>) -> Option<Document> {
    match object {
        Object::Workbook(stream) if graph::is_chart(stream) => graph::read(stream).ok(),
        Object::Workbook(stream) => xls::read_stream(stream, stop).ok(),
        Object::File(bytes) => {
            let book = Package::open(bytes).ok().and_then(|mut package| ods::read(&mut package, stop).ok());
            book.filter(|book| !book.content.is_empty()).or_else(|| read(bytes))
        }
        Object::Equation(_) | Object::Other => None,
    }
}

/// Its headings, pages and footnotes must not count as those of the document around it.
fn quotation(markdown: &str, number: usize) -> Block {
    let notes = markdown.lines().filter(|line| line.starts_with("[^") && line.contains("]: ")).count();
    let is_note = |rest: &str| {
        rest.split_once(']').and_then(|(label, _)| label.parse().ok()).is_some_and(|label| (1..=notes).contains(&label))
    };
    let mut parts = markdown.split("[^");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for rest in parts {
        text.extend(["[^", &if is_note(rest) { format!("{number}-") } else { String::new() }, rest]);
    }
    let blocks = text.split("\n\n").filter(|block| !block.starts_with("<!-- Page "));
    let text = blocks.collect::<Vec<_>>().join("\n\n");
    Block::Quote(vec![Block::Paragraph(Span::plain("Embedded file:")), Block::Markdown(text)])
}

/// With neighbouring runs of one style as one, since a mark may have come in several.
fn joined(spans: Vec<Span>) -> Vec<Span> {
    let mut joined = Vec::new();
    for span in spans {
        match (joined.last_mut(), span) {
            (Some(Span::Text(text)), Span::Text(more)) => text.push_str(&more),
            (Some(Span::Marked(mark, inner)), Span::Marked(same, mut more)) if *mark == same => inner.append(&mut more),
            (_, span) => joined.push(span),
        }
    }
    joined
}

impl Placer {
    fn block(&mut self, block: &mut Block) {
        match block {
            Block::Heading(_, spans) => self.spans(spans),
            Block::Paragraph(spans) => {
                self.spans(spans);
                let mut shown = spans.iter().filter(|span| !matches!(span, Span::Text(text) if text.trim().is_empty()));
                if let (Some(Span::Formula(tex)), None) = (shown.next(), shown.next()) {
                    *block = Block::Formula(tex.clone());
                }
            }
            Block::List { items, .. } => items.iter_mut().flatten().for_each(|inner| self.block(inner)),
            Block::Quote(blocks) | Block::Note(_, blocks) => blocks.iter_mut().for_each(|inner| self.block(inner)),
            Block::Table(rows) => rows.iter_mut().flatten().for_each(|cell| self.spans(cell)),
            Block::Code { text, .. } => *text = Span::text(&self.text(text)),
            Block::Formula(_) | Block::Anchor(_) | Block::PageBreak { .. } | Block::Markdown(_) => {}
        }
    }

    fn spans(&mut self, spans: &mut Vec<Span>) {
        for mut span in joined(std::mem::take(spans)) {
            match &mut span {
                Span::Text(text) if text.contains(OBJECT) => {
                    spans.append(&mut self.text(text));
                    continue;
                }
                Span::Marked(_, inner) | Span::Link(_, inner) => self.spans(inner),
                _ => {}
            }
            spans.push(span);
        }
    }

    fn text(&mut self, text: &str) -> Vec<Span> {
        let mut spans = Vec::new();
        for (place, part) in text.split(OBJECT).enumerate().filter(|(_, part)| !part.is_empty()) {
            let index = part.parse::<usize>().ok().filter(|_| place % 2 == 1);
            match index.map(|index| self.contents.get_mut(index)?.take()) {
                None => spans.push(Span::Text(part.into())),
                Some(Some(Content::Inline(span))) => spans.push(span),
                Some(Some(Content::Document(block))) => self.waiting.push(block),
                Some(None) => {}
            }
        }
        spans
    }
}
