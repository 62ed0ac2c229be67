//! The entry point: sniff, decode, convert, and check what every document promises.

use std::borrow::Cow;

use crate::invisible::{strip, strip_in_place};
use crate::{Document, Error, Input, Kind, Mode, charset, html, pdf, served_markdown, sniff};

/// Converts a page or file.
///
/// ```
/// let document = webwell_extract::extract(&webwell_extract::Input::new(b"Plain words."))?;
/// assert_eq!((&*document.content, &*document.content_type), ("Plain words.", "text/plain"));
/// # Ok::<(), webwell_extract::Error>(())
/// ```
///
/// # Errors
///
/// Whenever there is no text to return: see [`Error`] for the causes.
pub fn extract(input: &Input) -> Result<Document, Error> {
    input.stop.check()?;
    let (kind, content_type) = sniff::identify(input.content_type, input.bytes)?;
    let mut document = match (kind, input.mode) {
        (Kind::Pdf, Mode::Raw) => {
            return Err(Error::Unsupported("a PDF has no raw text; use the readable mode".into()));
        }
        (Kind::Pdf, _) => pdf::convert(input)?,
        (_, Mode::Raw) => Document { content: charset::decode(input, kind).into_owned(), ..Document::default() },
        (Kind::Html, _) => html::convert(&charset::decode(input, kind), input)?,
        (Kind::Text, _) => {
            let text = charset::decode(input, kind);
            if matches!(&*content_type, "text/markdown" | "text/x-markdown") {
                served_markdown::convert(&strip(&text), input.url)
            } else {
                Document { content: text.into_owned(), ..Document::default() }
            }
        }
    };
    if input.mode != Mode::Raw {
        strip_document(&mut document);
    }
    if document.content.trim().is_empty() {
        return Err(Error::NoText("the body holds no text".into()));
    }
    document.content_type = content_type;
    Ok(document)
}

fn strip_document(document: &mut Document) {
    if let Cow::Owned(stripped) = strip(&document.content) {
        // Anchors stand at the start of a line, where stripping a part gives the same as stripping the whole.
        let (mut old, mut new) = (0, 0);
        for anchor in &mut document.anchors {
            new += document.content.get(old..anchor.byte_offset).map_or(0, |part| strip(part).len());
            old = std::mem::replace(&mut anchor.byte_offset, new);
        }
        document.content = stripped;
    }
    strip_in_place(&mut document.title);
    let about = &mut document.metadata;
    [&mut about.author, &mut about.published, &mut about.language, &mut about.site_name, &mut about.description]
        .into_iter()
        .flatten()
        .for_each(strip_in_place);
}
