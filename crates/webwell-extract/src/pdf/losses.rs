//! Notes which pages could not be read, and words the warning, or the error if none could.

use super::paint::Painted;
use crate::Error;

/// A page under images with no more words than this has only a stamp or a page number as text.
const MAX_STAMP_WORDS: usize = 8;

/// Page numbers, ascending.
#[derive(Default)]
pub(super) struct Losses {
    scanned: Vec<usize>,
    undecoded: Vec<usize>,
    damaged: Vec<usize>,
    /// How many pages gave text and are in no list of pages without any.
    readable: usize,
}

impl Losses {
    pub(super) fn note(&mut self, number: usize, page: &Painted) {
        let decoded: usize = page.words.iter().map(|word| word.text.chars().count()).sum();
        let is_drawn = page.image_share > 0.05 || page.shapes.drawings.len() > 100;
        if page.partial {
            self.damaged.push(number);
        } else if page.undecoded * 10 > decoded && (decoded == 0 || page.undecoded > 20) {
            self.undecoded.push(number);
        } else if (decoded == 0 && is_drawn)
            || (page.image_share > 0.8 && page.words.len() <= MAX_STAMP_WORDS && decoded < 60)
        {
            self.scanned.push(number);
        }
        self.readable += usize::from(decoded > page.undecoded / 4 && self.scanned.last() != Some(&number));
    }

    /// Whether text that the file holds was lost. A scanned page holds none.
    pub(super) fn lost_text(&self) -> bool {
        !self.damaged.is_empty() || !self.undecoded.is_empty()
    }

    /// The reason that no page could be read, if none could.
    pub(super) fn error(&self, is_damaged: bool) -> Option<Error> {
        Some(if self.readable > 0 {
            return None;
        } else if is_damaged || !self.damaged.is_empty() {
            super::damaged()
        } else if !self.undecoded.is_empty() {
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
            (&self.scanned, "no text layer (a scan or a picture) on"),
            (&self.undecoded, "some text is missing, because its font does not say which characters it draws, on"),
            (&self.damaged, "some content is damaged or too complex to read on"),
        ];
        kinds
            .iter()
            .filter(|kind| !kind.0.is_empty())
            .map(|(pages, what)| format!("{what} {}", listed(pages)))
            .collect()
    }
}

/// `page 3` or `pages 1-4, 9`.
fn listed(pages: &[usize]) -> String {
    const MAX_RUNS: usize = 20;
    let mut runs = pages.chunk_by(|a, b| a + 1 == *b);
    let shown = runs.by_ref().take(MAX_RUNS).map(|run| match run {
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
