//! Reads the numbers of a chart that Microsoft Graph made. The names and offsets are those of the MS-OGRAPH specification.

use foldhash::{HashMap, HashSet};

use super::biff::{BOF, DATE_1904, FORMAT, Record, SERIES_TEXT, all};
use crate::formats::office::binary::number;
use crate::formats::office::numbers::Numbers;
use crate::formats::office::sheet::{Cell, Sheet, Workbook};
use crate::{Document, Error};

const VERSION: usize = 0x0680;
const NUMBER: usize = 0x0003;
const LABEL: usize = 0x0004;

pub(crate) fn is_chart(stream: &[u8]) -> bool {
    (number(stream, 0, 2), number(stream, 4, 2)) == (Some(BOF), Some(VERSION))
}

pub(crate) fn read(stream: &[u8]) -> Result<Document, Error> {
    let of_kind = |kind| all(stream).filter(move |record| record.kind == kind);
    let code = |format: Record| Some((format.field(0)?, format.cursor(2, None).string(2)?));
    let codes: HashMap<_, _> = of_kind(FORMAT).filter_map(code).collect();
    let mut ids: Vec<_> = of_kind(NUMBER).filter_map(|cell| cell.field(5)).collect();
    ids.sort_unstable();
    ids.dedup();
    let formats = ids.iter().map(|id| (*id as u32, codes.get(id).map(String::as_str)));
    let numbers = Numbers::new(formats, of_kind(DATE_1904).any(|record| record.field(0) == Some(1)));
    let cell = |record: Record| {
        let text = match record.kind {
            NUMBER => {
                let value = f64::from_le_bytes(*record.body.get(7..)?.first_chunk()?);
                numbers.show(value, ids.binary_search(&record.field(5)?).ok()?)
            }
            LABEL => record.cursor(7, None).string(1)?,
            _ => return None,
        };
        let (row, column) = record.place().filter(|_| !text.trim().is_empty())?;
        Some(Cell { row, column, text: text.into(), link: None })
    };
    let mut sheet = Sheet::default();
    all(stream).filter_map(cell).try_for_each(|cell| sheet.push(cell))?;
    // The names of its series are in its cells too. The other texts are its title and those of its axes.
    let labels: HashSet<_> = sheet.cells.iter().map(|cell| &*cell.text).collect();
    let texts = of_kind(SERIES_TEXT).filter_map(|record| record.cursor(2, None).string(1));
    let titles: Vec<_> = texts.filter(|text| !labels.contains(&**text)).collect();
    sheet.name = if titles.is_empty() { "Chart".into() } else { format!("Chart: {}", titles.join("; ")) };
    let mut book = Workbook::default();
    book.add(sheet)?;
    Ok(book.finish())
}
