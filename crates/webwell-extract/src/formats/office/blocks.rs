//! From anydoc's model of a document to ours.

use anydoc::model::{self, CellSlot, ImageSource, Inline, LinkTarget, MarkerKind, TableKind};
use foldhash::HashMap;

use super::marks::{self, SECTION, TITLE};
use crate::formats::limits::MAX_REPEATED_BYTES;
use crate::markdown::inline::Mark;
use crate::markdown::{Block, Span};

pub(super) struct Translator {
    /// The number of each footnote, by anydoc's id for it.
    notes: HashMap<String, String>,
    /// The ids met in the block that is being translated.
    ids: Vec<String>,
    shifted: Option<Mark>,
}

impl Translator {
    pub(super) fn new(document: &model::Document) -> Self {
        let notes = document.notes.iter().zip(1_usize..).map(|(note, number)| (note.id.clone(), number.to_string()));
        Self { notes: notes.collect(), ids: Vec::new(), shifted: None }
    }

    pub(super) fn note(&mut self, note: &model::Note) -> Block {
        Block::Note(self.notes.get(&note.id).cloned().unwrap_or_default(), self.blocks(&note.blocks))
    }

    pub(super) fn blocks(&mut self, blocks: &[model::Block]) -> Vec<Block> {
        let mut out = Vec::new();
        for block in blocks {
            let mut translated = self.block(block);
            out.extend(self.ids.drain(..).map(Block::Anchor));
            out.append(&mut translated);
        }
        out
    }

    fn block(&mut self, block: &model::Block) -> Vec<Block> {
        self.shifted = None;
        vec![match block {
            model::Block::Heading { content, .. } | model::Block::Paragraph(content)
                if opens_with(content, SECTION) =>
            {
                let index = model::inlines_to_plain_text(content).replace(marks::is_mark, "");
                Block::PageBreak { number: index.trim().parse().unwrap_or(usize::MAX), label: None }
            }
            model::Block::Heading { level, anchor, content } => {
                self.ids.extend(anchor.clone());
                Block::Heading((*level).into(), self.spans(content, false))
            }
            model::Block::Paragraph(content) if opens_with(content, TITLE) => {
                Block::Heading(1, self.spans(content, false))
            }
            model::Block::Paragraph(content) => {
                let spans = self.spans(content, true);
                let mut shown = spans.iter().filter(|span| !is_blank(span)).peekable();
                let formula =
                    |span: &Span| if let Span::Formula(tex) = span { Some(Block::Formula(tex.clone())) } else { None };
                if shown.peek().is_none() {
                    return Vec::new();
                } else if let Some(formulas) = shown.map(formula).collect() {
                    return formulas;
                }
                Block::Paragraph(spans)
            }
            model::Block::List(list) => self.list(list),
            model::Block::Table(table) if table.kind == TableKind::Layout || table.is_single_cell() => {
                return table
                    .grid
                    .iter()
                    .flatten()
                    .filter_map(origin)
                    .flat_map(|cell| self.blocks(&cell.blocks))
                    .collect();
            }
            model::Block::Table(table) => self.table(table),
            model::Block::BlockQuote(blocks) => Block::Quote(self.blocks(blocks)),
            model::Block::CodeBlock { lang, text } => {
                Block::Code { language: lang.clone().unwrap_or_default(), text: marks::plain(text) }
            }
            model::Block::Math(tex) => Block::Formula(tidy(tex)),
            model::Block::Rule => return Vec::new(),
        }]
    }

    /// Markdown numbers only in digits, so other labels become the start of a bullet's text.
    fn list(&mut self, list: &model::List) -> Block {
        let is_decimal =
            list.marker == MarkerKind::Decimal && list.items.iter().all(|item| item.marker_label.is_none());
        let items = list.items.iter().enumerate().map(|(index, item)| {
            let mut blocks = self.blocks(&item.blocks);
            if list.ordered() && !is_decimal {
                let number = list.start.saturating_add(index as u64);
                let label = Span::Text(item.marker_label.clone().unwrap_or_else(|| list.marker.label(number)) + " ");
                match blocks.iter_mut().find(|block| !matches!(block, Block::Anchor(_))) {
                    Some(Block::Paragraph(spans)) => spans.insert(0, label),
                    _ => blocks.insert(0, Block::Paragraph(vec![label])),
                }
            }
            blocks
        });
        let items = items.collect();
        Block::List { start: is_decimal.then_some(list.start.min(u32::MAX.into()) as usize), items }
    }

    /// A merged cell's text stands in each of its places, unless it is long or fills its row.
    fn table(&mut self, table: &model::Table) -> Block {
        let mut rows: Vec<Vec<Vec<Span>>> = Vec::new();
        let mut is_short: Vec<Vec<bool>> = Vec::new();
        for (index, row) in table.grid.iter().enumerate() {
            rows.push(Vec::new());
            is_short.push(Vec::new());
            let is_banner = row.first().and_then(origin).is_some_and(|cell| cell.col_span as usize >= row.len());
            for slot in row {
                let spans = match *slot {
                    CellSlot::Origin(ref cell) => {
                        let (blocks, mut spans) = (self.blocks(&cell.blocks), Vec::new());
                        flatten(blocks, &mut spans);
                        spans
                    }
                    CellSlot::Covered { origin_row, origin_col } => {
                        let repeats =
                            !is_banner && is_short.get(origin_row).and_then(|row| row.get(origin_col)) == Some(&true);
                        if repeats { rows[origin_row][origin_col].clone() } else { Vec::new() }
                    }
                };
                is_short[index].push(length(&spans) <= MAX_REPEATED_BYTES);
                rows[index].push(spans);
            }
        }
        rows.retain(|row| !row.iter().flatten().all(is_blank));
        Block::Table(rows)
    }

    fn spans(&mut self, inlines: &[Inline], shows_weight: bool) -> Vec<Span> {
        let mut spans = Vec::new();
        for inline in inlines {
            match inline {
                Inline::Text { text, style } => {
                    let mut run = marks::spans(text, &mut self.shifted);
                    let styles = [
                        (style.code, Mark::Code),
                        (style.strike, Mark::Struck),
                        (style.italic, Mark::Emphasis),
                        (style.bold && shows_weight, Mark::Strong),
                    ];
                    for (_, mark) in styles.into_iter().filter(|style| style.0) {
                        run = vec![Span::Marked(mark, run)];
                    }
                    spans.append(&mut run);
                }
                Inline::Link { content, target: LinkTarget::External(url) } => {
                    let text = self.spans(content, shows_weight);
                    spans.push(Span::Link(url.clone(), if text.is_empty() { Span::plain(url) } else { text }));
                }
                // A reader cannot follow a link to a place inside the file, or to a file beside it on the author's disk.
                Inline::Link { content, .. } => spans.append(&mut self.spans(content, shows_weight)),
                Inline::Image { alt, source } => {
                    let url = if let ImageSource::External(url) = source { url.clone() } else { String::new() };
                    let is_file_name = alt.trim().rsplit_once('.').is_some_and(|(_, ending)| {
                        ["png", "jpg", "jpeg", "gif", "emf", "wmf", "bmp"].contains(&&*ending.to_ascii_lowercase())
                    });
                    spans.push(Span::Image { alt: if is_file_name { String::new() } else { marks::plain(alt) }, url });
                }
                Inline::Anchor(id) => self.ids.push(id.clone()),
                Inline::NoteRef(id) => spans.extend(self.notes.get(id).cloned().map(Span::NoteRef)),
                Inline::LineBreak => spans.push(Span::LineBreak),
                Inline::Math(tex) => {
                    if matches!(spans.last(), Some(Span::Formula(_))) {
                        spans.push(Span::Text(" ".into()));
                    }
                    spans.push(Span::Formula(tidy(tex)));
                }
                Inline::Checkbox(is_checked) => spans.push(Span::Text(if *is_checked { "☒ " } else { "☐ " }.into())),
            }
        }
        spans
    }
}

pub(super) fn origin(slot: &CellSlot) -> Option<&model::Cell> {
    if let CellSlot::Origin(cell) = slot { Some(cell) } else { None }
}

fn opens_with(inlines: &[Inline], mark: char) -> bool {
    let mut texts = inlines.iter().filter(|inline| !matches!(inline, Inline::Anchor(_)));
    matches!(texts.next(), Some(Inline::Text { text, .. }) if text.starts_with(mark))
}

fn is_blank(span: &Span) -> bool {
    length(std::slice::from_ref(span)) == 0
}

/// About how many bytes it shows.
fn length(spans: &[Span]) -> usize {
    let of = |span: &Span| match span {
        Span::Text(text) | Span::Formula(text) | Span::NoteRef(text) | Span::Markdown(text) => text.trim().len(),
        Span::Marked(_, inner) => length(inner),
        Span::Link(url, inner) => url.len() + length(inner),
        Span::Image { alt, url } => alt.trim().len() + url.len(),
        Span::LineBreak => 0,
    };
    spans.iter().map(of).sum()
}

/// Blocks as the lines of one cell.
pub(super) fn flatten(blocks: Vec<Block>, out: &mut Vec<Span>) {
    for block in blocks {
        match block {
            Block::Heading(_, mut spans) | Block::Paragraph(mut spans) => out.append(&mut spans),
            Block::List { start, items } => {
                let is_alone = items.len() == 1 && start.is_none();
                for (index, item) in items.into_iter().enumerate() {
                    let marker = start.map_or("- ".to_owned(), |start| format!("{}. ", start + index));
                    // A lone dash before a number would read as its sign.
                    out.extend((!is_alone).then_some(Span::Text(marker)));
                    flatten(item, out);
                }
            }
            Block::Quote(inner) | Block::Note(_, inner) => flatten(inner, out),
            Block::Table(rows) => {
                for row in rows {
                    for (index, cell) in row.into_iter().enumerate() {
                        out.extend((index > 0).then(|| Span::Text(" / ".into())));
                        out.extend(
                            cell.into_iter()
                                .map(|span| if span == Span::LineBreak { Span::Text(" ".into()) } else { span }),
                        );
                    }
                    out.push(Span::LineBreak);
                }
            }
            Block::Code { text, .. } => out.push(Span::Marked(Mark::Code, marks::spans(&text, &mut None))),
            Block::Formula(tex) => out.push(Span::Formula(tex)),
            Block::Anchor(_) | Block::PageBreak { .. } | Block::Markdown(_) => continue,
        }
        out.push(Span::LineBreak);
    }
}

/// Word marks signs and digits as upright, which they are anyway.
fn tidy(tex: &str) -> String {
    const UPRIGHT: &str = "\\mathrm{";
    let tex = marks::plain(tex);
    let mut pieces = tex.split(UPRIGHT);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_command =
            |inside: &str| inside.strip_prefix('\\').is_some_and(|name| name.chars().all(char::is_alphabetic));
        match piece.split_once('}').filter(|_| !out.ends_with(['^', '_'])) {
            Some((inside, rest)) if !inside.contains(|c: char| c.is_alphabetic() || "{\\".contains(c)) => {
                out.extend([inside, rest]);
            }
            Some((inside, rest)) if inside.len() > 1 && is_command(inside) => out.extend([inside, " ", rest]),
            _ => out.extend([UPRIGHT, piece]),
        }
    }
    out
}
