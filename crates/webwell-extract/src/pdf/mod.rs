//! PDF to Markdown.

mod limits;
mod worker;

pub use worker::serve_pdf_worker;

use crate::{Document, Error, Input, Stop};

pub(crate) fn convert(input: &Input) -> Result<Document, Error> {
    match input.pdf_worker {
        Some((program, arguments)) => worker::convert(program, arguments, input),
        None => convert_here(input.bytes, input.max_pdf_pages, &input.stop),
    }
}

fn convert_here(bytes: &[u8], max_pages: usize, stop: &Stop) -> Result<Document, Error> {
    let failed = |error: unpdf::Error| match error.kind() {
        unpdf::ErrorKind::Encrypted => Error::Failed("the PDF is locked with a password".into()),
        _ => Error::Failed("the PDF is damaged".into()),
    };
    let mut parsed = unpdf::parse_bytes(bytes).map_err(failed)?;
    stop.check()?;
    let incomplete = parsed.pages.len() > max_pages;
    parsed.pages.truncate(max_pages);
    if parsed.plain_text().trim().is_empty() {
        return Err(Error::NoText("the PDF has no text layer".into()));
    }
    let options = unpdf::RenderOptions::new().with_page_markers(unpdf::render::PageMarkerStyle::Comment);
    let content = unpdf::render::to_markdown(&parsed, &options).map_err(failed)?.replace("<!-- page ", "<!-- Page ");
    Ok(Document { content, incomplete, title: parsed.metadata.title.unwrap_or_default(), ..Document::default() })
}

/// The line that opens a page.
pub(crate) fn page_marker(page: usize) -> String {
    format!("<!-- Page {page} -->")
}
