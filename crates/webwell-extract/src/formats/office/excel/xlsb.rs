//! Reads an Excel workbook of binary parts. The names and offsets are those of the MS-XLSB specification.

use foldhash::HashMap;

use super::drawings;
use super::grid::{Grid, Place};
use super::styles::{CellStyle, Font, Styles};
use super::values::Value;
use crate::formats::office::binary::{has_flag, number, rgb, take_counted};
use crate::formats::office::legibility::WHITE;
use crate::formats::office::package::{Package, Relationship, by_id, damaged};
use crate::formats::office::sheet::Workbook;
use crate::{Document, Error, Stop};

const ROW: usize = 0;
const CELL_BLANK: usize = 1;
const CELL_RK: usize = 2;
const CELL_ERROR: usize = 3;
const CELL_BOOL: usize = 4;
const CELL_REAL: usize = 5;
const CELL_STRING: usize = 6;
const CELL_SHARED: usize = 7;
const FORMULA_STRING: usize = 8;
const FORMULA_NUMBER: usize = 9;
const FORMULA_BOOL: usize = 10;
const FORMULA_ERROR: usize = 11;
/// The same as those from `CELL_BLANK` on, for the next column.
const SHORT_BLANK: usize = 12;
const SHORT_SHARED: usize = 18;
const SHARED_STRING: usize = 19;
const FONT: usize = 43;
const FORMAT: usize = 44;
const FILL: usize = 45;
const XF: usize = 47;
const COLUMNS: usize = 60;
const CELL_RICH: usize = 62;
const END_SHEET: usize = 130;
const BOOK_PROPERTIES: usize = 153;
const SHEET: usize = 156;
const MERGE: usize = 176;
const HEADER_FOOTER: usize = 479;
const LINK: usize = 494;
const BEGIN_CELL_XFS: usize = 617;
const BEGIN_COMMENT: usize = 635;
const COMMENT_TEXT: usize = 637;
/// Conditional formats of two ages, a picture behind the cells, and a table.
const RESTYLING: [usize; 4] = [461, 1046, 562, 661];

pub(crate) fn read(package: &mut Package, main: &str, stop: &Stop) -> Result<Document, Error> {
    let (index, links) = (package.bytes(main)?.ok_or_else(damaged)?, package.relationships(main)?);
    let counts_from_1904 = records(&index).any(|(kind, body)| kind == BOOK_PROPERTIES && has_flag(body, 0, 1));
    let (fonts, styles) = styles(&related(package, &links, "styles")?, counts_from_1904).ok_or_else(damaged)?;
    let strings: Vec<_> = records(&related(package, &links, "sharedStrings")?)
        .filter(|record| record.0 == SHARED_STRING)
        .map(|(_, body)| rich_string(body, &fonts))
        .collect();
    let (mut book, links) = (Workbook::default(), by_id(&links));
    for (_, entry) in records(&index).filter(|record| record.0 == SHEET) {
        stop.check_now()?;
        if has_flag(entry, 0, 3) {
            book.hidden_sheets += 1;
            continue;
        }
        let mut rest = entry.get(8..).unwrap_or_default();
        let [id, name] = [(); 2].map(|()| take_string(&mut rest).unwrap_or_default());
        let part = links.get(&*id).map_or("", |link| &link.target);
        let (sheet, links) = (package.optional_bytes(part)?.unwrap_or_default(), package.relationships(part)?);
        book.is_damaged |= !records(&sheet).any(|record| record.0 == END_SHEET);
        let mut grid = Grid::new(&mut book, &styles, name, records(&sheet).any(|record| RESTYLING.contains(&record.0)));
        cells(&sheet, &strings, &fonts, &mut grid)?;
        let targets = by_id(&links);
        for (kind, body) in records(&sheet) {
            extra(kind, body, &targets, &mut grid);
        }
        drawings::read(package, &links, &mut grid)?;
        comments(&related(package, &links, "comments")?, &mut grid);
        grid.finish()?;
    }
    Ok(book.finish())
}

/// Empty if there is no such part.
fn related(package: &mut Package, links: &[Relationship], kind: &str) -> Result<Vec<u8>, Error> {
    let link = links.iter().find(|link| link.kind == kind);
    Ok(link.map(|link| package.bytes(&link.target)).transpose()?.flatten().unwrap_or_default())
}

/// Each record's kind and body. The kind and the length have seven bits in each byte.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let take = |rest: &mut &[u8]| {
        let digits = rest.split_off(..=rest.iter().take(4).position(|byte| byte & 0x80 == 0)?)?;
        Some(digits.iter().rev().fold(0, |number, &byte| number << 7 | usize::from(byte & 0x7F)))
    };
    std::iter::from_fn(move || {
        let (kind, length) = (take(&mut rest)?, take(&mut rest)?);
        Some((kind, rest.split_off(..length)?))
    })
}

/// One that is absent is empty.
fn take_string(rest: &mut &[u8]) -> Option<String> {
    if let Some(after) = rest.strip_prefix(&[0xFF; 4]) {
        *rest = after;
        return Some(String::new());
    }
    take_counted(rest, 4).map(|units| String::from_utf16_lossy(&units))
}

fn rich_string(body: &[u8], fonts: &[Font]) -> Option<Value> {
    let mut rest = body.get(1..)?;
    let units = take_counted(&mut rest, 4)?;
    let runs = if has_flag(body, 0, 1) { rest.get(4..)?.get(..number(rest, 0, 4)?.checked_mul(4)?)? } else { &[] };
    Some(Value::styled(&units, runs, fonts))
}

/// The first and the last place of an area.
fn corners(body: &[u8]) -> Option<[Place; 2]> {
    let field = |index: usize| number(body, 4 * index, 4).map(|number| number as u32);
    Some([(field(0)?, field(2)?), (field(1)?, field(3)?)])
}

fn cells(sheet: &[u8], strings: &[Option<Value>], fonts: &[Font], grid: &mut Grid) -> Result<(), Error> {
    let (mut row, mut next_column) = (0, 0);
    for (kind, body) in records(sheet) {
        let field = |at| number(body, at, 4).unwrap_or(0);
        let (kind, column, rest) = match kind {
            CELL_BLANK..=FORMULA_ERROR | CELL_RICH => (kind, field(0) as u16, body.get(4..).unwrap_or_default()),
            SHORT_BLANK..=SHORT_SHARED => (kind - SHORT_BLANK + CELL_BLANK, next_column, body),
            ROW => {
                (row, next_column) = (field(0) as u32, 0);
                if has_flag(body, 11, 0x10) {
                    grid.hide_row(row);
                }
                continue;
            }
            COLUMNS if has_flag(body, 16, 1) => {
                grid.hide_columns(field(0), field(4));
                continue;
            }
            _ => continue,
        };
        next_column = column.saturating_add(1);
        let mut stored = rest.get(4..).unwrap_or_default();
        let value = match kind {
            CELL_RK => number(stored, 0, 4).map(Value::packed),
            CELL_ERROR | FORMULA_ERROR => number(stored, 0, 1).map(Value::error),
            CELL_BOOL | FORMULA_BOOL => stored.first().map(|&byte| Value::boolean(byte != 0)),
            CELL_REAL | FORMULA_NUMBER => Value::float(stored),
            CELL_STRING | FORMULA_STRING => take_string(&mut stored).map(|text| Value::Text(text.into())),
            CELL_SHARED => number(stored, 0, 4).and_then(|index| strings.get(index)?.clone()),
            CELL_RICH => rich_string(stored, fonts),
            _ => continue,
        };
        grid.put((row, column.into()), number(rest, 0, 3).unwrap_or(0), value)?;
    }
    Ok(())
}

/// A merged area, a link, or the headers and footers.
fn extra(kind: usize, body: &[u8], links: &HashMap<&str, &Relationship>, grid: &mut Grid) -> Option<()> {
    match kind {
        MERGE => corners(body).map(|[from, to]| grid.merge(from.0..=to.0, from.1..=to.1))?,
        LINK => {
            let mut rest = body.get(16..)?;
            grid.link(corners(body)?[0], &links.get(&*take_string(&mut rest)?)?.target, &take_string(&mut rest)?);
        }
        HEADER_FOOTER => {
            let mut rest = body.get(2..)?;
            std::iter::from_fn(|| take_string(&mut rest)).for_each(|line| grid.running_line(&line));
        }
        _ => {}
    }
    Some(())
}

fn comments(part: &[u8], grid: &mut Grid) {
    let mut area: Option<[Place; 2]> = None;
    for (kind, body) in records(part) {
        match (kind, area) {
            (BEGIN_COMMENT, _) => area = body.get(4..).and_then(corners),
            (COMMENT_TEXT, Some([corner, _])) => {
                grid.comment(corner, &body.get(1..).and_then(|mut text| take_string(&mut text)).unwrap_or_default());
            }
            _ => {}
        }
    }
}

fn styles(part: &[u8], counts_from_1904: bool) -> Option<(Vec<Font>, Styles)> {
    let (mut fonts, mut grounds, mut cells, mut codes) = (Vec::new(), Vec::new(), Vec::new(), HashMap::default());
    for (kind, body) in records(part) {
        let field = |at| number(body, at, 2);
        match kind {
            FONT => {
                let name = take_string(&mut body.get(21..)?)?;
                let font = Font::from_fields(field(0)?, field(2)?, field(6)?, &name);
                fonts.push(Font { color: color(&body[12..]), ..font });
            }
            FILL => grounds.push(match number(body, 0, 4)? {
                0 => Some(WHITE),
                1 => color(&body[4..]),
                _ => None,
            }),
            FORMAT => _ = codes.insert(field(0)? as u32, take_string(&mut &body[2..])?),
            // Those before it belong to named styles.
            BEGIN_CELL_XFS => cells.clear(),
            XF => cells.push(CellStyle {
                format_id: field(2)? as u32,
                font: fonts.get(field(4)?).copied().unwrap_or_default(),
                ground: grounds.get(field(6)?).copied().flatten(),
            }),
            _ => {}
        }
    }
    Some((fonts, Styles::new(cells, &codes, counts_from_1904)))
}

/// The second flag of the first byte and those above it say whether it is given, or is one of the theme's.
fn color(bytes: &[u8]) -> Option<u32> {
    match (bytes.first()? >> 1, bytes.get(1)?, number(bytes, 2, 2)?) {
        (2, _, 0) => rgb(bytes, 4),
        // The first colour of a theme is that of the paper.
        (3, 0, 0) => Some(WHITE),
        _ => None,
    }
}
