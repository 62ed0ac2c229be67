//! The vowel marks of Arabic and Hebrew, which are drawn apart from their letters.

use crate::pdf::glyphs::Glyph;
use crate::pdf::text::{is_right_to_left, is_vowel_mark};

/// How many glyphs away its letter may have been drawn.
const REACH: usize = 3;

/// Puts each mark at the left edge of its letter, so that it follows the letter when the line is read from the right.
pub(super) fn attach(glyphs: &mut [Glyph]) {
    for index in 0..glyphs.len() {
        let mark = glyphs[index];
        if !is_vowel_mark(mark.character) {
            continue;
        }
        let distance = |&at: &usize| (glyphs[at].left - mark.left).max(mark.left - glyphs[at].right).max(0.0);
        let is_letter = |&at: &usize| is_right_to_left(glyphs[at].character) && !is_vowel_mark(glyphs[at].character);
        let near = (index + 1..glyphs.len())
            .take(REACH)
            .find(is_letter)
            .into_iter()
            .chain((0..index).rev().take(REACH).find(is_letter));
        let Some(at) = near.min_by(|one, other| distance(one).total_cmp(&distance(other))) else { continue };
        let letter = glyphs[at];
        glyphs[index] =
            Glyph { character: mark.character, right: letter.left, spaced: mark.spaced || letter.spaced, ..letter };
        glyphs[at].spaced = false;
        if at < index {
            glyphs[at..=index].rotate_right(1);
        }
    }
}
