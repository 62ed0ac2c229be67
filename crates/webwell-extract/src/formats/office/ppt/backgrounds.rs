//! Finds the colour behind the text of a PowerPoint 97 slide, where that is certain.

use foldhash::HashMap;

use crate::formats::office::art::{GROUP, Record, SHAPE};
use crate::formats::office::binary::{has_flag, number, rgb};

pub(super) const SLIDE_ATOM: usize = 0x03EF;
const DRAWING: [usize; 2] = [0x040C, 0xF002];
const COLOR_SCHEME: usize = 0x07F0;
const FILL_FLAGS: usize = 0x01BF;
const PICTURE: usize = 0x0104;
/// The flag, and the one that says that it is set. A shape is filled unless it says otherwise.
const FILLED: (usize, usize) = (0x10, 0x10_0000);
// What a slide takes from its master.
const MASTER_SCHEME: u8 = 2;
const MASTER_BACKGROUND: u8 = 4;

/// What a slide or a master says of the colours behind text.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    own: Record<'a>,
    scheme: &'a [u8],
    background: Option<Record<'a>>,
    /// Whether no shape on it has a fill or a picture.
    is_bare: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Background<'a> {
    pub(super) color: Option<u32>,
    scheme: &'a [u8],
}

impl<'a> Layer<'a> {
    pub(super) fn new(sheet: Record<'a>) -> Option<Self> {
        let drawing = sheet.child(DRAWING[0])?.child(DRAWING[1])?;
        // A group's first shape is the group itself.
        let mut shapes = drawing.child(GROUP)?.children().skip(1);
        let is_clear = |shape: Record| {
            shape.property(FILL_FLAGS).is_some_and(|flags| flags & (FILLED.0 | FILLED.1) == FILLED.1)
                && shape.property(PICTURE).is_none()
        };
        Some(Self {
            own: sheet.child(SLIDE_ATOM)?,
            scheme: sheet.children().find(|atom| atom.kind == COLOR_SCHEME && atom.instance() == 1)?.body,
            background: drawing.child(SHAPE),
            is_bare: shapes.all(is_clear),
        })
    }

    fn follows(self, what: u8) -> bool {
        has_flag(self.own.body, 20, what)
    }
}

impl<'a> Background<'a> {
    pub(super) fn of(slide: Record<'a>, masters: &HashMap<usize, Layer<'a>>) -> Option<Self> {
        let slide = Layer::new(slide)?;
        let master = *masters.get(&number(slide.own.body, 12, 4)?)?;
        // The master of title slides has one of its own.
        if !slide.is_bare || !master.is_bare || number(master.own.body, 12, 4) != Some(0) {
            return None;
        }
        let source = |what| if slide.follows(what) { master } else { slide };
        let colors = Self { color: None, scheme: source(MASTER_SCHEME).scheme };
        let color = match source(MASTER_BACKGROUND).background?.fill()? {
            [index, _, _, 0x08] => rgb(colors.scheme, 4 * usize::from(index)),
            bytes => rgb(&bytes, 0).filter(|_| bytes[3] == 0),
        };
        Some(Self { color, ..colors })
    }

    /// A text's colour is red, green and blue if its fourth byte is 0xFE. Otherwise that is an index into the scheme.
    pub(super) fn text_color(self, bytes: &[u8]) -> Option<u32> {
        match *bytes.get(3)? {
            0xFE => rgb(bytes, 0),
            index => rgb(self.scheme, 4 * usize::from(index)),
        }
    }
}
