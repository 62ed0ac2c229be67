//! What every conversion promises, whatever the input.

use url::Url;
use webwell_extract::{Document, Input, Mode, extract, navigate, strip_invisible};

/// Converts `bytes`, and panics if the document or a way into it breaks a promise.
pub fn convert(bytes: &[u8], content_type: &str, mode: Mode) {
    let url = Url::parse("https://a.test/docs/page").expect("it is absolute");
    let mut input = Input::new(bytes);
    (input.url, input.content_type, input.mode) = (Some(&url), Some(content_type), mode);
    if let Ok(document) = extract(&input) {
        check_text(&document);
        check_navigation(&document);
    }
}

fn check_text(Document { content, title, anchors, .. }: &Document) {
    assert!(!content.trim().is_empty(), "an empty success");
    assert_eq!(&strip_invisible(content), content, "invisible text in the content");
    assert_eq!(&strip_invisible(title), title, "invisible text in the title");
    assert!(anchors.iter().all(|anchor| content.is_char_boundary(anchor.byte_offset)), "an anchor inside a character");
}

fn check_navigation(document: &Document) {
    const SLICE_CHARS: usize = 200;
    let content = &document.content;
    let mut start = 0;
    while start < content.len() {
        let end = navigate::slice_end(content, start, SLICE_CHARS);
        assert!((1..=SLICE_CHARS).contains(&content[start..end].chars().count()), "a slice is empty or too long");
        start = end;
    }
    let opening = &content[..content.floor_char_boundary(30)];
    for name in navigate::headings(content).iter().take(2).map(|heading| &*heading.text).chain([opening]) {
        assert!(navigate::section(document, name).is_none_or(|range| content.get(range).is_some()));
        assert!(navigate::fragment(document, name).is_none_or(|offset| content.is_char_boundary(offset)));
    }
    let passages = navigate::passages(content, opening, SLICE_CHARS);
    assert!(passages.iter().all(|passage| content.get(passage.range.clone()).is_some()));
}
