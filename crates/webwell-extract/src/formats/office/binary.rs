//! The numbers and strings of binary Office files.

/// A little-endian number of `width` bytes.
pub(super) fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..width)?.iter().rev().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
}

/// Whether any of `bits` is set in the byte at `at`.
pub(super) fn has_flag(bytes: &[u8], at: usize, bits: u8) -> bool {
    bytes.get(at).is_some_and(|byte| byte & bits != 0)
}

/// From the three bytes of red, green and blue.
pub(super) fn rgb(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().map(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
}

pub(super) fn utf16(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)
}

/// UTF-16 text, up to a zero if it has one.
pub(super) fn terminated(bytes: &[u8]) -> String {
    String::from_utf16_lossy(&utf16(bytes).take_while(|&unit| unit != 0).collect::<Vec<_>>())
}

/// Takes UTF-16 text that follows its length, which has `width` bytes.
pub(super) fn take_counted(bytes: &mut &[u8], width: usize) -> Option<Vec<u16>> {
    let text;
    (text, *bytes) = bytes.get(width..)?.split_at_checked(number(bytes, 0, width)?.checked_mul(2)?)?;
    Some(utf16(text).collect())
}
