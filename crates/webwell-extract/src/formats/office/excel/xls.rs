//! Reads an Excel 95 or 97 workbook. The names and offsets are those of the MS-XLS specification.

use encoding_rs::{Encoding, WINDOWS_1252};
use foldhash::HashMap;

use super::biff::{BOF, DATE_1904, EOF, FORMAT, Record, substream};
use super::grid::{Grid, Place};
use super::styles::{CellStyle, Font, Styles};
use super::values::Value;
use super::xls_objects::Objects;
use crate::formats::limits;
use crate::formats::office::binary::{has_flag, number, rgb, terminated};
use crate::formats::office::compound::Compound;
use crate::formats::office::legibility::WHITE;
use crate::formats::office::package::damaged;
use crate::formats::office::sheet::Workbook;
use crate::{Document, Error, Stop};

const FORMULA: usize = 0x0006;
const HEADER: usize = 0x0014;
const FOOTER: usize = 0x0015;
const FILE_PASS: usize = 0x002F;
const FONT: usize = 0x0031;
const CODE_PAGE: usize = 0x0042;
const COL_INFO: usize = 0x007D;
const BOUND_SHEET: usize = 0x0085;
const PALETTE: usize = 0x0092;
const MUL_RK: usize = 0x00BD;
const RICH_LABEL: usize = 0x00D6;
const XF: usize = 0x00E0;
const MERGE_CELLS: usize = 0x00E5;
const SST: usize = 0x00FC;
const LABEL_SST: usize = 0x00FD;
const HLINK: usize = 0x01B8;
const NUMBER: usize = 0x0203;
const LABEL: usize = 0x0204;
const BOOL_ERR: usize = 0x0205;
const STRING: usize = 0x0207;
const ROW: usize = 0x0208;
const RK: usize = 0x027E;
/// Apple's Numbers writes this for `FORMULA`.
const OLDER_FORMULA: usize = 0x0406;
const XF_EXT: usize = 0x087D;
/// Conditional formats of two ages, a picture behind the cells, and a table.
const RESTYLING: [usize; 4] = [0x01B0, 0x0879, 0x00E9, 0x0872];

const EXCEL_97: usize = 0x0600;
const MACRO_MODULE: u8 = 6;
/// No font has this index.
const SKIPPED_FONT: usize = 4;
/// The index of the palette's first colour, and of the one that is white unless the file says otherwise.
const FIRST_COLOR: usize = 8;
const WHITE_INDEX: usize = 9;

/// What the sheets share.
struct Globals {
    encoding: Option<&'static Encoding>,
    fonts: Vec<Font>,
    styles: Styles,
    strings: Vec<Value>,
}

pub(crate) fn read(bytes: &[u8], stop: &Stop) -> Result<Document, Error> {
    let mut file = Compound::open(bytes).ok_or_else(damaged)?;
    let stream = file.stream(if file.has("Workbook") { "Workbook" } else { "Book" }).ok_or_else(damaged)?;
    read_stream(&stream, stop)
}

pub(crate) fn read_stream(stream: &[u8], stop: &Stop) -> Result<Document, Error> {
    let records: Vec<_> = substream(stream).map(|(record, _)| record).collect();
    if records.iter().any(|record| record.kind == FILE_PASS) {
        return Err(limits::locked("workbook"));
    }
    let globals = Globals::read(&records).filter(|_| ends(records.last())).ok_or_else(damaged)?;
    let entries = records.iter().filter(|entry| entry.kind == BOUND_SHEET && entry.body.get(5) != Some(&MACRO_MODULE));
    let entries: Vec<_> = entries.map(|entry| (number(entry.body, 0, 4).unwrap_or(0), entry)).collect();
    let mut starts: Vec<_> = entries.iter().map(|entry| entry.0).collect();
    starts.sort_unstable();
    // Sheets that shared their records would cost more time than the file's size accounts for.
    if starts.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(damaged());
    }
    let mut book = Workbook::default();
    for (start, entry) in entries {
        stop.check_now()?;
        if has_flag(entry.body, 4, 3) {
            book.hidden_sheets += 1;
        } else {
            let end = starts.get(starts.partition_point(|&other| other <= start)).map_or(usize::MAX, |&next| next);
            let name = entry.cursor(6, globals.encoding).string(1).unwrap_or_default();
            globals.sheet(stream.get(start..end.min(stream.len())).unwrap_or_default(), name, &mut book)?;
        }
    }
    Ok(book.finish())
}

/// Whether a substream with this last record is whole.
fn ends(last: Option<&Record>) -> bool {
    last.is_some_and(|record| record.kind == EOF)
}

impl Globals {
    fn read(records: &[Record]) -> Option<Self> {
        let all = |kind| records.iter().copied().filter(move |record| record.kind == kind);
        let encoding = (all(BOF).next()?.field(0)? != EXCEL_97)
            .then(|| all(CODE_PAGE).find_map(|page| codepage::to_encoding(page.field(0)? as u16)))
            .map(|stated| stated.filter(|encoding| encoding.is_ascii_compatible()).unwrap_or(WINDOWS_1252));
        // Later versions save the nearest colour of the palette, so two that are equal here may differ, unless white.
        let palette = all(PALETTE).next();
        let color = |index: usize| match palette {
            Some(palette) => rgb(palette.body, 2 + 4 * index.checked_sub(FIRST_COLOR)?).filter(|&color| color == WHITE),
            None => (index == WHITE_INDEX).then_some(WHITE),
        };
        let font = |record: Record| {
            let name = record.cursor(14, encoding).string(1).unwrap_or_default();
            let font = Font::from_fields(record.field(0)?, record.field(2)?, record.field(8)?, &name);
            Some(Font { color: color(record.field(4)?), ..font })
        };
        let mut fonts: Vec<_> = all(FONT).map(|record| font(record).unwrap_or_default()).collect();
        fonts.insert(SKIPPED_FONT.min(fonts.len()), Font::default());
        let ground = |style: Record| {
            let (pattern, paint) = match encoding {
                Some(_) => (style.field(10)? & 0x3F, style.field(8)?),
                None => (style.field(16)? >> 10, style.field(18)?),
            };
            [Some(WHITE), color(paint & 0x7F)].get(pattern).copied().flatten()
        };
        let style = |style: Record| CellStyle {
            format_id: style.field(2).unwrap_or(0) as u32,
            font: style.field(0).and_then(|index| fonts.get(index)).copied().unwrap_or_default(),
            ground: ground(style),
        };
        let mut cells: Vec<_> = all(XF).map(style).collect();
        for index in
            all(XF_EXT).filter(|&extension| has_own_fill(extension)).filter_map(|extension| extension.field(14))
        {
            // Excel keeps the extensions of styles that it has dropped.
            if let Some(cell) = cells.get_mut(index) {
                cell.ground = None;
            }
        }
        let code = |format: Record| Some((format.field(0)? as u32, format.cursor(2, encoding).label()?));
        let codes: HashMap<_, _> = all(FORMAT).filter_map(code).collect();
        let styles = Styles::new(cells, &codes, all(DATE_1904).any(|record| record.field(0) == Some(1)));
        let mut table = all(SST).next().map(|record| record.cursor(8, encoding));
        let strings = std::iter::from_fn(|| table.as_mut()?.rich_string(2));
        let strings = strings.map(|(units, runs)| Value::styled(&units, &runs, &fonts)).collect();
        Some(Self { encoding, fonts, styles, strings })
    }

    fn sheet(&self, stream: &[u8], name: String, book: &mut Workbook) -> Result<(), Error> {
        let own = || substream(stream).filter(|(_, is_in_chart)| !is_in_chart).map(|(record, _)| record);
        book.is_damaged |= !ends(own().last().as_ref());
        let mut grid = Grid::new(book, &self.styles, name, own().any(|record| RESTYLING.contains(&record.kind)));
        for record in own() {
            self.layout(record, &mut grid);
        }
        // A chart on a sheet of its own keeps copies of its numbers in the same kinds of record.
        if own().next().is_some_and(|start| start.field(2) != Some(0x20)) {
            self.cells(own(), &mut grid)?;
        }
        let mut objects = Objects::new(self.encoding);
        for (record, _) in substream(stream) {
            objects.read(record, &mut grid);
        }
        grid.finish()
    }

    /// Hidden rows and columns, merged areas, links, headers and footers.
    fn layout(&self, record: Record, grid: &mut Grid) -> Option<()> {
        match record.kind {
            ROW if has_flag(record.body, 12, 0x20) => grid.hide_row(record.field(0)? as u32),
            COL_INFO if has_flag(record.body, 8, 1) => grid.hide_columns(record.field(0)?, record.field(2)?),
            MERGE_CELLS => {
                for area in record.body.get(2..)?.chunks_exact(8) {
                    let field = |index: usize| number(area, 2 * index, 2).map(|number| number as u32);
                    grid.merge(field(0)?..=field(1)?, field(2)?..=field(3)?);
                }
            }
            HLINK => {
                let [target, fragment] = link_target(record.body)?;
                grid.link((record.field(0)? as u32, record.field(4)? as u32), &target, &fragment);
            }
            HEADER | FOOTER => grid.running_line(&record.cursor(0, self.encoding).label()?),
            _ => {}
        }
        Some(())
    }

    fn cells<'a>(&self, records: impl Iterator<Item = Record<'a>>, grid: &mut Grid) -> Result<(), Error> {
        // A formula's text comes in a later record.
        let mut formula: Option<(Place, usize)> = None;
        for record in records {
            let cell = record.place().zip(record.field(4));
            let stored = record.body.get(6..).unwrap_or_default();
            let kind = if record.kind == OLDER_FORMULA { FORMULA } else { record.kind };
            let (cell, value) = match (kind, stored) {
                (RK, _) => (cell, number(stored, 0, 4).map(Value::packed)),
                (LABEL_SST, _) => (cell, number(stored, 0, 4).and_then(|index| self.strings.get(index)).cloned()),
                (LABEL | RICH_LABEL, _) => (cell, self.label(record, 6)),
                (STRING, _) => (formula.take(), self.label(record, 0)),
                (BOOL_ERR, &[value, 0, ..]) | (FORMULA, &[1, _, value, _, _, _, 0xFF, 0xFF, ..]) => {
                    (cell, Some(Value::boolean(value != 0)))
                }
                (BOOL_ERR, &[code, ..]) | (FORMULA, &[2, _, code, _, _, _, 0xFF, 0xFF, ..]) => {
                    (cell, Some(Value::error(code.into())))
                }
                (FORMULA, [_, _, _, _, _, _, 0xFF, 0xFF, ..]) => {
                    formula = cell;
                    continue;
                }
                (NUMBER | FORMULA, _) => (cell, Value::float(stored)),
                (MUL_RK, _) => {
                    let (row, first) = record.place().unwrap_or_default();
                    for (entry, column) in record.body.get(4..).unwrap_or_default().chunks_exact(6).zip(first..) {
                        grid.put(
                            (row, column),
                            number(entry, 0, 2).unwrap_or(0),
                            number(entry, 2, 4).map(Value::packed),
                        )?;
                    }
                    continue;
                }
                _ => continue,
            };
            if let Some((place, style)) = cell {
                grid.put(place, style, value)?;
            }
        }
        Ok(())
    }

    fn label(&self, record: Record, at: usize) -> Option<Value> {
        let mut cursor = record.cursor(at, self.encoding);
        let (units, _) = cursor.rich_string(2)?;
        let runs = (record.kind == RICH_LABEL).then(|| cursor.runs()).flatten().unwrap_or_default();
        Some(Value::styled(&units, &runs, &self.fonts))
    }
}

/// Whether a style's extension gives it a colour or a gradient that the palette lacks.
fn has_own_fill(extension: Record) -> bool {
    const FILLS: [usize; 2] = [4, 6];
    let starts = std::iter::successors(Some(20), |&at| Some(at + extension.field(at + 2)?.max(4)));
    starts.filter_map(|at| extension.field(at)).any(|kind| FILLS.contains(&kind))
}

/// The web address in a hyperlink (MS-OSHARED, 2.3.7.1) and its fragment. A name and a frame may come first.
fn link_target(body: &[u8]) -> Option<[String; 2]> {
    const URL_MONIKER: [u8; 4] = [0xE0, 0xC9, 0xEA, 0x79];
    let (flags, mut at) = (number(body, 28, 4)?, 32);
    for _ in [0x10, 0x80].iter().filter(|&&flag| flags & flag != 0) {
        at += 4 + 2 * number(body, at, 2)?;
    }
    let moniker = body.get(at..).filter(|moniker| moniker.starts_with(&URL_MONIKER))?;
    let (address, after) = moniker.get(20..)?.split_at_checked(number(moniker, 16, 4)?)?;
    Some([address, after.get(4..).filter(|_| flags & 0x08 != 0).unwrap_or_default()].map(terminated))
}
