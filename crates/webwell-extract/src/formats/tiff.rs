//! Finds the pages of a TIFF file, such as a fax. The decoder reads only the one that the header names.

use std::ops::Range;

use foldhash::HashSet;

/// Where the header names the first page.
const FIRST: Range<usize> = 4..8;
const ENTRY_BYTES: usize = 12;
/// A fax numbers its pages in two bytes.
const MAX_PAGES: usize = 1 << 16;

/// The offset of each page's directory, in the file's order of bytes. A directory has a count, that many entries, and
/// then the offset of the next one.
pub(super) fn pages(file: &[u8]) -> Vec<[u8; 4]> {
    let number = |bytes: &[u8]| {
        let add = |all: usize, &byte: &u8| all << 8 | usize::from(byte);
        if file.starts_with(b"II") { bytes.iter().rfold(0, add) } else { bytes.iter().fold(0, add) }
    };
    let offset = |at: usize| file.get(at..)?.first_chunk::<4>().copied().filter(|&offset| offset != [0; 4]);
    let next = |place: &[u8; 4]| {
        let at = number(place);
        offset(at + 2 + ENTRY_BYTES * number(file.get(at..)?.get(..2)?))
    };
    // BigTIFF, whose version is 43, has wider fields.
    let (first, mut seen) = (offset(FIRST.start).filter(|_| number(&file[2..4]) == 42), HashSet::default());
    std::iter::successors(first, next).take(MAX_PAGES).take_while(|&place| seen.insert(place)).collect()
}

/// The file with this page as its first.
pub(super) fn opening_at(file: &[u8], place: [u8; 4]) -> Vec<u8> {
    [&file[..FIRST.start], &place, &file[FIRST.end..]].concat()
}
