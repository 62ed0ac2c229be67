//! What floats over an Excel 95 or 97 sheet: comments, text boxes, check boxes and charts.
//!
//! An object comes in up to three records: its shape, then its kind, then its text.

use encoding_rs::Encoding;
use foldhash::HashMap;

use super::biff::{EOF, Record, SERIES_TEXT};
use super::grid::{Grid, Place};
use crate::formats::office::art::{self, CLIENT_ANCHOR, SHAPE};
use crate::formats::office::binary::number;

const NOTE: usize = 0x001C;
const OBJ: usize = 0x005D;
const DRAWING: usize = 0x00EC;
const TEXT: usize = 0x01B6;

// Kinds of object.
const BUTTON: usize = 0x07;
const CHECK_BOX: usize = 0x0B;
const RADIO_BUTTON: usize = 0x0C;
const COMMENT: usize = 0x19;
/// The part of an object's record that says whether it is checked.
const STATE: usize = 0x12;

#[derive(Default)]
pub(super) struct Objects {
    encoding: Option<&'static Encoding>,
    // Of the latest object.
    corner: Place,
    is_hidden: bool,
    kind: usize,
    id: usize,
    is_checked: bool,
    /// By their objects' ids, until a later record names their cells.
    comments: HashMap<usize, String>,
    chart_names: Vec<String>,
}

impl Objects {
    pub(super) fn new(encoding: Option<&'static Encoding>) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub(super) fn read(&mut self, record: Record, grid: &mut Grid) -> Option<()> {
        match record.kind {
            SERIES_TEXT => self.chart_names.push(record.cursor(2, self.encoding).string(1)?),
            EOF => grid.chart(std::mem::take(&mut self.chart_names)),
            NOTE if self.encoding.is_some() => {
                grid.comment(record.place()?, &record.cursor(4, self.encoding).string(2)?);
            }
            NOTE => grid.comment(record.place()?, &self.comments.remove(&record.field(6)?)?),
            OBJ => {
                (self.kind, self.id) = (record.field(4)?, record.field(6)?);
                let mut parts = std::iter::successors(Some(0), |&at| Some(at + 4 + record.field(at + 2)?));
                self.is_checked = parts.any(|at| (record.field(at), record.field(at + 4)) == (Some(STATE), Some(1)));
            }
            TEXT => {
                let units = record.cursor(record.body.len(), None).characters(record.field(10)?, false)?;
                self.text(String::from_utf16_lossy(&units), grid);
            }
            // Past some size, the shapes come as continuations of other records.
            _ if record.kind == DRAWING || record.is_continuation() => self.shape(record.body)?,
            _ => {}
        }
        Some(())
    }

    fn shape(&mut self, bytes: &[u8]) -> Option<()> {
        for part in art::flattened(bytes) {
            match part.kind {
                SHAPE => self.is_hidden = false,
                CLIENT_ANCHOR => self.corner = (number(part.body, 6, 2)? as u32, number(part.body, 2, 2)? as u32),
                _ => self.is_hidden |= part.is_hidden(),
            }
        }
        Some(())
    }

    fn text(&mut self, text: String, grid: &mut Grid) {
        match self.kind {
            // A comment's shape is hidden until the pointer is on its cell.
            COMMENT => _ = self.comments.insert(self.id, text),
            _ if self.is_hidden || self.kind == BUTTON => {}
            CHECK_BOX | RADIO_BUTTON => grid.check_box(self.corner, self.is_checked, text.trim()),
            _ => text.lines().for_each(|paragraph| grid.text_box(paragraph)),
        }
    }
}
