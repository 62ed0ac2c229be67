//! What the properties of a run in a Word document, and of what it is in, say, where they say anything.

use super::legibility::blends_in;
use super::marks::SymbolFont;

/// A colour, or `None` for one that is not known.
pub(super) type Paint = Option<u32>;

#[derive(Clone, Copy, Default)]
pub(super) struct TextStyle {
    pub(super) is_hidden: Option<bool>,
    pub(super) is_tiny: Option<bool>,
    /// The mark, or a space for the baseline.
    pub(super) shift: Option<char>,
    pub(super) color: Option<Paint>,
    pub(super) ground: Option<Paint>,
    pub(super) font: Option<Font>,
}

/// `None` for one of ordinary letters.
pub(super) type Font = Option<SymbolFont>;

impl TextStyle {
    pub(super) fn or(self, inherited: Self) -> Self {
        Self {
            is_hidden: self.is_hidden.or(inherited.is_hidden),
            is_tiny: self.is_tiny.or(inherited.is_tiny),
            shift: self.shift.or(inherited.shift),
            color: self.color.or(inherited.color),
            ground: self.ground.or(inherited.ground),
            font: self.font.or(inherited.font),
        }
    }

    pub(super) fn is_illegible(self) -> bool {
        self.is_tiny == Some(true) || blends_in(self.color.flatten(), self.ground.flatten())
    }
}
