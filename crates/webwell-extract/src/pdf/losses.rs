//! Notes which pages could not be read, and words the warning, or the error if none could.

use std::ops::Range;

use super::limits::MAX_LISTED_RUNS;
use super::paint::Painted;
use crate::Error;

/// A page under images has only stamps as text if it has no more words than this in its body, and in its margins.
const MAX_STAMP_WORDS: usize = 8;
const MAX_MARGIN_WORDS: usize = 80;
/// Those margins, as a share of the page's height.
const MARGIN: f32 = 0.09;
/// How much of a page a picture covers. Less is a logo, and more is a background or the scan under an OCR layer.
const PICTURE_SHARES: Range<f32> = 0.05..0.8;

pub(super) fn damaged() -> Error {
    Error::Failed("the PDF is damaged or cut short, and no page of it can be read; look for another copy".into())
}

/// Page numbers, ascending.
#[derive(Default)]
pub(super) struct Losses {
    scanned: Vec<usize>,
    undecoded: Vec<usize>,
    garbled: Vec<usize>,
    damaged: Vec<usize>,
    pictured: Vec<usize>,
    /// The scans, and the pages whose fonts gave next to no true text.
    pub unread: Vec<usize>,
    /// How many other pages gave text.
    readable: usize,
}

impl Losses {
    pub(super) fn note(&mut self, number: usize, page: &Painted) {
        let decoded: usize = page.words.iter().map(|word| word.text.chars().count()).sum();
        let mut is_read = decoded > page.undecoded / 4 && page.garbled * 2 <= decoded;
        if page.partial {
            self.damaged.push(number);
        } else if page.undecoded * 10 > decoded && page.undecoded > (decoded / 2).min(20) {
            self.undecoded.push(number);
        } else if page.garbled > 0 {
            self.garbled.push(number);
        } else if is_scan(page) {
            self.scanned.push(number);
            is_read = false;
        } else if decoded == 0 {
            return;
        } else if PICTURE_SHARES.contains(&page.image_share) {
            self.pictured.push(number);
        }
        self.readable += usize::from(is_read);
        self.unread.extend((!is_read && !page.partial).then_some(number));
    }

    /// Whether text that the file holds was lost. A scanned page holds none.
    pub(super) fn is_incomplete(&self) -> bool {
        [&self.damaged, &self.undecoded, &self.garbled].iter().any(|pages| !pages.is_empty())
    }

    /// The reason that no page could be read, if none could.
    pub(super) fn error(&self, is_damaged: bool) -> Option<Error> {
        Some(if self.readable > 0 {
            return None;
        } else if is_damaged || !self.damaged.is_empty() {
            damaged()
        } else if !self.undecoded.is_empty() || !self.garbled.is_empty() {
            Error::NoText(
                "the PDF's fonts do not say which characters they draw; it needs OCR, or look for another copy".into(),
            )
        } else if !self.scanned.is_empty() {
            Error::NoText(
                "the PDF is scanned: its pages are images with no text layer; it needs OCR, or look for another copy"
                    .into(),
            )
        } else {
            Error::NoText("the PDF's pages are blank".into())
        })
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let kinds = [
            (&self.undecoded, "some text is missing, because its font does not say which characters it draws, on"),
            (&self.garbled, "some text is wrong, because its font gives other characters than it draws, on"),
            (&self.damaged, "some content is damaged or too complex to read on"),
            (&self.pictured, "pictures, and any text in them, are left out on"),
        ];
        kinds
            .iter()
            .filter(|kind| !kind.0.is_empty())
            .map(|(pages, what)| format!("{what} {}; mode \"image\" shows a page", listed(pages)))
            .collect()
    }
}

fn is_scan(page: &Painted) -> bool {
    if page.words.is_empty() {
        return page.image_share > 0.05 || page.shapes.drawings.len() > 100;
    }
    let body = page.bounds.grown(-MARGIN * page.bounds.height());
    let inside = || page.words.iter().filter(|word| body.turned(word.turns).holds(word.rect.center()));
    let is_stamp =
        || inside().count() <= MAX_STAMP_WORDS && inside().map(|word| word.text.chars().count()).sum::<usize>() < 60;
    page.words.len() <= MAX_MARGIN_WORDS
        && ((page.image_share > 0.8 && is_stamp()) || (page.image_share > 0.6 && inside().count() == 0))
}

/// `page 3` or `pages 1-4, 9`.
pub(crate) fn listed(pages: &[usize]) -> String {
    let mut runs = pages.chunk_by(|a, b| a + 1 == *b);
    let shown = runs.by_ref().take(MAX_LISTED_RUNS).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let list = shown.collect::<Vec<_>>().join(", ");
    match (pages.len(), runs.flatten().count()) {
        (1, _) => format!("page {list}"),
        (_, 0) => format!("pages {list}"),
        (_, more) => format!("pages {list} and {more} more"),
    }
}
