//! PDF to Markdown.
//!
//! The `unpdf` crate opens the file and decodes its fonts. The rest is here, in this order: `paint` runs each page's
//! operators, `math` rebuilds its formulas, `phrases` and `tables` group its words, `layout` orders them, and
//! `headings` and `markdown` work on the whole document.

mod about;
mod geometry;
mod glyphs;
mod headings;
mod hyphens;
mod inline;
mod labels;
mod layout;
mod limits;
mod losses;
mod markdown;
mod math;
mod objects;
mod paint;
mod phrases;
mod right_to_left;
mod tables;
mod text;
mod text_runs;

use unpdf::ErrorKind;
use unpdf::parser::backend::{PdfBackend, RawBackend};
use unpdf::parser::raw::RawDocument;

use self::labels::Labels;
use self::layout::Layer;
use self::limits::MAX_WORDS;
pub(crate) use self::losses::listed;
use self::losses::{Losses, damaged};
use self::objects::Dict;
use crate::markdown::syntax;
use crate::{Document, Error, Metadata, Stop};

/// What the text of a PDF gave.
pub(crate) struct Reading {
    /// It has the marker of every page, even if there is an error.
    pub document: Document,
    /// The pages that only OCR can read, from 1: scans, and those whose fonts give no true text.
    pub unread: Vec<usize>,
    /// Why no page gave text, if none did.
    pub error: Option<Error>,
}

/// Reads the first `max_pages`, or all if that is 0.
pub(crate) fn read_pages(bytes: &[u8], max_pages: usize, stop: &Stop) -> Result<Reading, Error> {
    let bytes = &bytes[memchr::memmem::find(bytes, b"%PDF-").ok_or_else(damaged)?..];
    let unopened = |error: unpdf::Error| match error.kind() {
        ErrorKind::Encrypted | ErrorKind::InvalidPassword => {
            Error::Failed("the PDF is locked with a password; look for an unlocked copy".into())
        }
        _ => damaged(),
    };
    let file = RawBackend::load_bytes(bytes).map_err(unopened)?;
    // The crate does not share its own copy.
    let objects = RawDocument::load(bytes).map_err(unopened)?;
    let ids = file.pages();
    let mut painter = paint::PagePainter::new(&file, &objects);
    let (mut losses, mut labels, mut paper_ids) = (Losses::default(), Labels::default(), Metadata::default());
    let (mut pages, mut comments): (Vec<Vec<Layer>>, Vec<Vec<String>>) = Default::default();
    let mut words = 0;
    for (&id, number) in ids.values().zip(1..=if max_pages == 0 { usize::MAX } else { max_pages }) {
        stop.check()?;
        let mut page = painter.paint(id, number, stop)?;
        losses.note(number, &page);
        labels.note(number, &page);
        if number == 1 {
            paper_ids = about::paper_ids(&page.words);
        }
        words += page.words.len();
        comments.push(std::mem::take(&mut page.comments));
        pages.push(layout::layers(page));
        if words > MAX_WORDS {
            break;
        }
    }
    let is_cut =
        memchr::memmem::rfind(bytes, b"%%EOF").is_none_or(|end| bytes[end..].windows(3).any(|part| part == b"obj"));
    let is_damaged = ids.is_empty() || file.integrity().pages_incomplete() || is_cut;
    let mut warnings = losses.warnings();
    if is_damaged {
        warnings.push("the PDF is damaged or cut short, so some of it may be missing".into());
    }
    let is_capped = pages.len() < ids.len();
    if is_capped {
        let limit = if words > MAX_WORDS { "the limit on words" } else { "max_pdf_pages" };
        warnings.push(format!("only the first {} of {} pages were read ({limit})", pages.len(), ids.len()));
    }

    let trailer = Dict::trailer(&objects);
    let labels = labels.finish(trailer.dict(b"Root"), pages.len());
    let markers: Vec<String> =
        labels.iter().zip(1..).map(|(label, number)| syntax::page_marker(number, label.as_deref())).collect();
    warnings.extend(layout::warning(&pages));
    let mut pages = layout::arrange(pages, stop)?;
    headings::mark_headings(&mut pages, &file.outline().unwrap_or_default());
    layout::join_continuations(&mut pages);
    let fence_code = !headings::is_typewritten(&pages);
    let content = with_comments(markdown::write(&pages, &labels, fence_code), &markers, &comments);
    if ids.len() == 1 && content.contains("If this message is not eventually replaced by the proper contents") {
        return Err(Error::NoText("the PDF is an XFA form, whose pages only Adobe Reader can draw".into()));
    }
    let first_page_end = page_end(&content, markers.get(1));
    let incomplete = is_damaged || is_capped || losses.is_incomplete();
    let mut document = Document { content, incomplete, warnings, ..Document::default() };
    about::describe(trailer.dict(b"Info"), paper_ids, first_page_end, &mut document);
    let error = losses.error(is_damaged);
    Ok(Reading { document, unread: losses.unread, error })
}

fn page_end(content: &str, next_marker: Option<&String>) -> usize {
    next_marker.and_then(|marker| content.find(&format!("\n\n{marker}"))).unwrap_or(content.len())
}

/// Ends each page with its comments.
fn with_comments(content: String, markers: &[String], comments: &[Vec<String>]) -> String {
    if comments.iter().all(Vec::is_empty) {
        return content;
    }
    let (mut out, mut rest) = (String::new(), &*content);
    for (index, comments) in comments.iter().enumerate() {
        let page;
        (page, rest) = rest.split_at(page_end(rest, markers.get(index + 1)));
        out.push_str(page);
        out.extend(comments.iter().flat_map(|comment| ["\n\n", comment]));
    }
    out
}
