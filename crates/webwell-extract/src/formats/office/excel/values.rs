//! What a cell can hold.

use std::rc::Rc;

use super::styles::Font;

#[derive(Clone)]
pub(super) enum Value {
    Number(f64),
    Text(Rc<str>),
    /// Runs of text. One without a font has that of its cell.
    Rich(Rc<[(String, Option<Font>)]>),
}

impl Value {
    pub(super) fn boolean(is_true: bool) -> Self {
        Self::Text(if is_true { "TRUE" } else { "FALSE" }.into())
    }

    pub(super) fn error(code: usize) -> Self {
        let name = match code {
            0x00 => "#NULL!",
            0x07 => "#DIV/0!",
            0x0F => "#VALUE!",
            0x17 => "#REF!",
            0x1D => "#NAME?",
            0x24 => "#NUM!",
            _ => "#N/A",
        };
        Self::Text(name.into())
    }

    pub(super) fn float(bytes: &[u8]) -> Option<Self> {
        bytes.first_chunk().map(|&bytes| Self::Number(f64::from_le_bytes(bytes)))
    }

    /// From the 30 bits of an integer or of a float's upper end, which may be a hundred times the value.
    pub(super) fn packed(bits: usize) -> Self {
        let bits = bits as u32;
        let number =
            if bits & 2 == 0 { f64::from_bits(u64::from(bits & !3) << 32) } else { (bits.cast_signed() >> 2).into() };
        Self::Number(if bits & 1 == 0 { number } else { number / 100.0 })
    }

    /// Text in the binary formats. `runs` has, for each change of font, two bytes each of its place and its font.
    pub(super) fn styled(units: &[u16], runs: &[u8], fonts: &[Font]) -> Self {
        if runs.is_empty() {
            return Self::Text(String::from_utf16_lossy(units).into());
        }
        let (mut pieces, mut start, mut font) = (Vec::new(), 0, None);
        for &[at_low, at_high, font_low, font_high] in runs.as_chunks().0 {
            let end = usize::from(u16::from_le_bytes([at_low, at_high])).clamp(start, units.len());
            pieces.push((String::from_utf16_lossy(&units[start..end]), font));
            (start, font) = (end, fonts.get(usize::from(u16::from_le_bytes([font_low, font_high]))).copied());
        }
        pieces.push((String::from_utf16_lossy(&units[start..]), font));
        Self::Rich(pieces.into_iter().filter(|piece| !piece.0.is_empty()).collect())
    }

    pub(super) fn is_blank(&self) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Text(text) => text.trim().is_empty(),
            Self::Rich(runs) => runs.iter().all(|run| run.0.trim().is_empty()),
        }
    }
}
