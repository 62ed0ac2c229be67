//! Chinese and Japanese that is written downwards by placing each character, with no vertical font.

use crate::pdf::glyphs::Glyph;
use crate::pdf::text::is_wide;

/// Fewer characters, one under another, may be a column of a table.
const MIN_COLUMN: usize = 6;
/// The most digits or letters that are set side by side in one square.
const MAX_IN_SQUARE: usize = 4;
/// The turns that make downward text level.
const DOWNWARD: u8 = 3;

/// Turns such characters, so that each column reads as a line and the rightmost comes first.
pub(super) fn turn_columns(glyphs: &mut [Glyph]) {
    if !glyphs.iter().any(|glyph| is_wide(glyph.character)) {
        return;
    }
    let (mut squares, counts): (Vec<_>, Vec<_>) = squares(glyphs).unzip();
    turn(&mut squares);
    let mut rest = glyphs;
    for (square, count) in squares.into_iter().zip(counts) {
        let (own, step) =
            (rest.split_off_mut(..count).unwrap_or_default(), (square.right - square.left) / count as f32);
        for (index, glyph) in own.iter_mut().enumerate().filter(|(_, glyph)| glyph.turns != square.turns) {
            (glyph.left, glyph.right) = (square.left + step * index as f32, square.left + step * (index + 1) as f32);
            (glyph.baseline, glyph.turns) = (square.baseline, square.turns);
        }
    }
}

/// A glyph for each place in a column, with the count of those that it stands for: a short number has one place.
fn squares(glyphs: &[Glyph]) -> impl Iterator<Item = (Glyph, usize)> {
    let is_narrow_pair = |a: &Glyph, b: &Glyph| a.character.is_ascii() && b.character.is_ascii() && is_beside(a, b);
    glyphs.chunk_by(is_narrow_pair).flat_map(|run| {
        let (first, right) = (run[0], run[run.len() - 1].right);
        let is_square = run.len() <= MAX_IN_SQUARE && right - first.left < 1.25 * first.style.size;
        run.chunks(if is_square { MAX_IN_SQUARE } else { 1 })
            .map(|part| (Glyph { right: part[part.len() - 1].right, ..part[0] }, part.len()))
    })
}

fn is_beside(one: &Glyph, next: &Glyph) -> bool {
    (next.baseline - one.baseline).abs() < 0.2 * one.style.size && (next.left - one.right).abs() < 0.3 * one.style.size
}

fn turn(glyphs: &mut [Glyph]) {
    let is_below = |above: &Glyph, below: &Glyph| {
        let size = above.style.size;
        // Marks sit in a corner of their squares.
        let is_mark = !above.character.is_alphanumeric() || !below.character.is_alphanumeric();
        let (across, down) = if is_mark { (0.75, 0.25..1.9) } else { (0.35, 0.85..1.18) };
        down.contains(&((below.baseline - above.baseline) / size))
            && (below.left - above.left).abs() < across * size
            && (above.turns, below.turns) == (0, 0)
            && (is_wide(above.character) || is_wide(below.character))
    };
    let in_columns: usize = glyphs.chunk_by(is_below).map(<[Glyph]>::len).filter(|&length| length >= MIN_COLUMN).sum();
    if in_columns == 0 {
        return;
    }
    let is_main = in_columns * 2 > glyphs.len();
    let lengths: Vec<usize> = glyphs.chunk_by(is_below).map(<[Glyph]>::len).collect();
    let mut start = 0;
    for length in lengths {
        let is_alone = || {
            !glyphs[start.max(1) - 1..glyphs.len().min(start + 2)].windows(2).any(|pair| is_beside(&pair[0], &pair[1]))
        };
        let is_short_column =
            is_main && glyphs[start].turns == 0 && is_wide(glyphs[start].character) && (length > 1 || is_alone());
        if length >= MIN_COLUMN || is_short_column {
            let column = &mut glyphs[start..start + length];
            let edge = column.iter().find(|glyph| glyph.character.is_alphanumeric()).unwrap_or(&column[0]).left;
            let (top, size) = (column[0].baseline - 0.88 * column[0].style.size, column[0].style.size);
            let step = (column[length - 1].baseline - column[0].baseline + size) / length as f32;
            for (index, glyph) in column.iter_mut().enumerate() {
                (glyph.left, glyph.right) = (top + step * index as f32, top + step * (index + 1) as f32);
                (glyph.baseline, glyph.turns) = (-(edge + 0.12 * size), DOWNWARD);
            }
        }
        start += length;
    }
}
