//! What the font and the fill of a cell do to its text.

use crate::formats::office::legibility::{blends_in, is_tiny};
use crate::formats::office::marks::{self, BASELINE, STRUCK, SUBSCRIPT, SUPERSCRIPT, SymbolFont};
use crate::formats::office::numbers::Numbers;

#[derive(Clone, Copy, Default)]
pub(super) struct Font {
    pub(super) points: f32,
    pub(super) color: Option<u32>,
    pub(super) is_struck: bool,
    pub(super) shift: Option<char>,
    pub(super) symbols: Option<SymbolFont>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct CellStyle {
    pub(super) format_id: u32,
    pub(super) font: Font,
    pub(super) ground: Option<u32>,
}

/// By the index that cells give.
pub(super) struct Styles {
    pub(super) cells: Vec<CellStyle>,
    pub(super) numbers: Numbers,
}

impl Font {
    /// From the fields that open a font's record in both binary formats. `script` is 1 for raised and 2 for lowered.
    pub(super) fn from_fields(twips: usize, flags: usize, script: usize, name: &str) -> Self {
        Self {
            points: twips as f32 / 20.0,
            color: None,
            is_struck: flags & 0x08 != 0,
            shift: [None, Some(SUPERSCRIPT), Some(SUBSCRIPT)].get(script).copied().flatten(),
            symbols: marks::symbol_font(name),
        }
    }

    pub(super) fn is_illegible(self, ground: Option<u32>) -> bool {
        is_tiny(self.points) || blends_in(self.color, ground)
    }

    /// The text with marks, if this font changes it.
    pub(super) fn draw(self, text: &str) -> Option<String> {
        let drawn = self.symbols.map(|font| marks::in_font(text, font));
        let Some(mark) = self.is_struck.then_some(STRUCK).or(self.shift) else { return drawn };
        Some(format!("{mark}{}{BASELINE}", drawn.as_deref().unwrap_or(text)))
    }
}

impl Styles {
    /// `codes` has the number formats that the file defines, by their ids.
    pub(super) fn new(
        mut cells: Vec<CellStyle>,
        codes: &foldhash::HashMap<u32, String>,
        counts_from_1904: bool,
    ) -> Self {
        // A format such as `[Red]0` gives the text another colour.
        for cell in cells.iter_mut().filter(|cell| codes.get(&cell.format_id).is_some_and(|code| code.contains('['))) {
            cell.ground = None;
        }
        let formats = cells.iter().map(|cell| (cell.format_id, codes.get(&cell.format_id).map(String::as_str)));
        Self { numbers: Numbers::new(formats, counts_from_1904), cells }
    }
}
