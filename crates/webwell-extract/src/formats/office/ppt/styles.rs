//! What the style of a text in PowerPoint 97 does to its meaning. The names are those of the MS-PPT specification.

use super::backgrounds::Background;
use crate::formats::office::binary::number;
use crate::formats::office::legibility::{blends_in, is_tiny};
use crate::formats::office::marks::{self, BASELINE, SUBSCRIPT, SUPERSCRIPT};
use crate::formats::office::text_style::Font;

/// The optional fields of a paragraph's style before and after its tab stops, and of a character's before its
/// position: the bits that say that a field is there, and its size.
const PARAGRAPH_FIELDS: [(usize, usize); 12] = [
    (0xF, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];
const LAST_PARAGRAPH_FIELDS: [(usize, usize); 3] = [(0x1_0000, 2), (0xE_0000, 2), (0x20_0000, 2)];
const CHARACTER_FIELDS: [(usize, usize); 7] =
    [(0xFFFF, 2), (0x1_0000, 2), (0x20_0000, 2), (0x40_0000, 2), (0x80_0000, 2), (0x2_0000, 2), (0x4_0000, 4)];
const HAS_TAB_STOPS: usize = 0x10_0000;
const HAS_POSITION: usize = 0x8_0000;
// Places in `CHARACTER_FIELDS`.
const FLAGS: usize = 0;
const FONT: usize = 1;
const SYMBOL_FONT: usize = 4;
const POINTS: usize = 5;
const COLOR: usize = 6;
/// A shadow and a relief, with which letters show in any colour.
const EFFECTS: usize = 0x210;

/// What is drawn for each unit of a text: symbols for their letters, marks around what is raised or lowered, and nothing
/// for what cannot be seen.
pub(super) fn styled(mut units: &[u16], style: &[u8], fonts: &[Font], background: Background) -> Option<Vec<Vec<u16>>> {
    let size = |fields: &[(usize, usize)], mask: usize| {
        fields.iter().filter(|field| mask & field.0 != 0).map(|field| field.1).sum::<usize>()
    };
    let (mut at, mut covered) = (0, 0_usize);
    while covered <= units.len() {
        covered = covered.saturating_add(number(style, at, 4)?);
        let mask = number(style, at + 6, 4)?;
        at += 10 + size(&PARAGRAPH_FIELDS, mask);
        at += if mask & HAS_TAB_STOPS == 0 { 0 } else { 2 + 4 * number(style, at, 2)? };
        at += size(&LAST_PARAGRAPH_FIELDS, mask);
    }
    let mut drawn = Vec::with_capacity(units.len());
    while !units.is_empty() {
        let (count, mask) = (number(style, at, 4)?, number(style, at + 4, 4)?);
        let start = at + 8;
        let bytes = |place: usize| {
            style
                .get(start + size(&CHARACTER_FIELDS[..place], mask)..)
                .filter(|_| mask & CHARACTER_FIELDS[place].0 != 0)
        };
        let field = |place: usize| number(bytes(place)?, 0, 2);
        at = start + size(&CHARACTER_FIELDS, mask);
        let position = if mask & HAS_POSITION == 0 { 0 } else { (number(style, at, 2)? as u16).cast_signed() };
        at += size(&[(HAS_POSITION, 2)], mask);
        let (run, rest) = units.split_at(count.min(units.len()));
        let [text_font, symbol_font] = [FONT, SYMBOL_FONT].map(field);
        let color = bytes(COLOR).filter(|_| field(FLAGS).unwrap_or(0) & EFFECTS == 0);
        let is_illegible = field(POINTS).is_some_and(|points| is_tiny(points as f32))
            || blends_in(color.and_then(|color| background.text_color(color)), background.color);
        let first = drawn.len();
        drawn.extend(run.iter().map(|&unit| {
            // The symbol font is only for the codes that Windows keeps for such fonts.
            let font = symbol_font.filter(|_| unit >> 8 == 0xF0).or(text_font).and_then(|index| *fonts.get(index)?);
            match (char::from_u32(unit.into()), font) {
                (Some(space), _) if space.is_whitespace() => vec![unit],
                _ if is_illegible => Vec::new(),
                (Some(stored), Some(font)) => marks::in_font(&stored.to_string(), font).encode_utf16().collect(),
                _ => vec![unit],
            }
        }));
        if position != 0 && !run.is_empty() {
            drawn[first].insert(0, if position > 0 { SUPERSCRIPT } else { SUBSCRIPT } as u16);
            drawn[first + run.len() - 1].push(BASELINE as u16);
        }
        units = rest;
    }
    Some(drawn)
}
