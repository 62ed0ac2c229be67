//! Takes the values of a sheet, and keeps what a reader sees of them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use foldhash::HashSet;

use super::styles::{CellStyle, Font, Styles};
use super::values::Value;
use crate::Error;
use crate::formats::limits;
use crate::formats::office::sections::comment;
use crate::formats::office::sheet::{Cell, Sheet, Workbook};
use crate::markdown::{Block, Span};

/// Far past Excel's last row, and far from overflow.
pub(super) const LAST_ROW: u32 = 1 << 24;
const COLUMNS: usize = 1 << 14;
/// Four times what Excel allows.
const MAX_LINK_BYTES: usize = 8 << 10;

/// A row and a column, from 0.
pub(super) type Place = (u32, u32);

pub(super) struct Grid<'a> {
    book: &'a mut Workbook,
    styles: &'a Styles,
    sheet: Sheet,
    /// Whether rules, a table style or a picture may give cells other colours.
    is_restyled: bool,
    hidden_rows: HashSet<u32>,
    hidden_columns: Vec<bool>,
    /// Text that is made anew for each cell, though the file has it once.
    drawn_bytes: usize,
    check_boxes: BTreeMap<Place, String>,
    links: Vec<(Place, Rc<str>)>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(book: &'a mut Workbook, styles: &'a Styles, name: String, is_restyled: bool) -> Self {
        Self {
            book,
            styles,
            sheet: Sheet { name, ..Sheet::default() },
            is_restyled,
            hidden_rows: HashSet::default(),
            hidden_columns: Vec::new(),
            drawn_bytes: 0,
            check_boxes: BTreeMap::new(),
            links: Vec::new(),
        }
    }

    /// A row or a column must be hidden before its cells are put.
    pub(super) fn hide_row(&mut self, row: u32) {
        self.hidden_rows.insert(row.min(LAST_ROW));
    }

    pub(super) fn hide_columns(&mut self, first: usize, last: usize) {
        self.hidden_columns.resize(COLUMNS, false);
        self.hidden_columns.get_mut(first..=last.min(COLUMNS - 1)).unwrap_or_default().fill(true);
    }

    /// `None` is a value that could not be read.
    pub(super) fn put(&mut self, (row, column): Place, style: usize, value: Option<Value>) -> Result<(), Error> {
        self.book.is_damaged |= value.is_none();
        let Some(value) = value.filter(|value| !value.is_blank()) else { return Ok(()) };
        if self.is_hidden((row, column)) || self.styles.numbers.is_blank(style) {
            self.book.hidden_cells += 1;
        } else if let Some(text) = self.show(value, style) {
            limits::check_content(self.drawn_bytes)?;
            self.sheet.push(Cell { row: row.min(LAST_ROW), column, text, link: None })?;
        } else {
            self.book.illegible_cells += 1;
        }
        Ok(())
    }

    fn is_hidden(&self, (row, column): Place) -> bool {
        self.hidden_rows.contains(&row) || self.hidden_columns.get(column as usize) == Some(&true)
    }

    /// `None` if none of it can be seen.
    fn show(&mut self, value: Value, style: usize) -> Option<Rc<str>> {
        let CellStyle { font, ground, .. } = self.styles.cells.get(style).copied().unwrap_or_default();
        let ground = ground.filter(|_| !self.is_restyled);
        let drawn = match value {
            Value::Rich(runs) => {
                let draw = |(text, own): &(String, Option<Font>)| match own.unwrap_or(font) {
                    font if font.is_illegible(ground) => " ".to_owned(),
                    font => font.draw(text).unwrap_or_else(|| text.clone()),
                };
                Some(runs.iter().map(draw).collect::<String>()).filter(|text| !text.trim().is_empty())?
            }
            _ if font.is_illegible(ground) => return None,
            Value::Number(number) => {
                let text = self.styles.numbers.show(number, style);
                Font { symbols: None, ..font }.draw(&text).unwrap_or(text)
            }
            Value::Text(text) => {
                let labelled = self.styles.numbers.label(&text, style);
                match font.draw(labelled.as_deref().unwrap_or(&text)).or(labelled) {
                    Some(drawn) => drawn,
                    None => return Some(text),
                }
            }
        };
        self.drawn_bytes += drawn.len();
        Some(drawn.into())
    }

    pub(super) fn merge(&mut self, rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) {
        self.sheet.merges.push([rows, columns]);
    }

    /// A reader cannot follow a link to a place in the workbook, or to a file beside it.
    pub(super) fn link(&mut self, place: Place, target: &str, fragment: &str) {
        let url = || [target, if fragment.is_empty() { "" } else { "#" }, fragment].concat();
        self.links.extend((target.contains(':') && target.len() <= MAX_LINK_BYTES).then(|| (place, url().into())));
    }

    /// It goes into the cell under its corner.
    pub(super) fn check_box(&mut self, place: Place, is_checked: bool, caption: &str) {
        if !self.is_hidden(place) {
            let text = self.check_boxes.entry((place.0.min(LAST_ROW), place.1.min(COLUMNS as u32))).or_default();
            text.extend([if is_checked { " ☒ " } else { " ☐ " }, caption]);
        }
    }

    pub(super) fn comment(&mut self, (row, column): Place, text: &str) {
        let places = std::iter::successors(Some(column), |column| (column / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|column| char::from(b'A' + (column % 26) as u8)).collect();
        if !self.is_hidden((row, column)) {
            let name = format!("{}{}", letters.iter().rev().collect::<String>(), u64::from(row) + 1);
            self.sheet.notes.push(comment(&name, text));
        }
    }

    pub(super) fn text_box(&mut self, paragraph: &str) {
        self.sheet.notes.extend((!paragraph.trim().is_empty()).then(|| Block::Paragraph(Span::plain(paragraph))));
    }

    /// A chart's numbers are those of cells, so it is only named, by its title and its series.
    pub(super) fn chart(&mut self, mut names: Vec<String>) {
        names.retain(|name| !name.is_empty());
        if !names.is_empty() {
            self.text_box(&format!("Chart: {}", names.join(", ")));
        }
    }

    /// A header or a footer, in which `&` opens a code for a field, a font or a position.
    pub(super) fn running_line(&mut self, coded: &str) {
        let (mut text, mut rest) = (String::new(), coded);
        while let Some((before, code)) = rest.split_once('&') {
            let mut after = code.chars();
            text.push_str(before);
            rest = match after.next() {
                Some('"') => after.as_str().split_once('"').map_or("", |parts| parts.1),
                Some('[') => after.as_str().split_once(']').map_or("", |parts| parts.1),
                Some('0'..='9') => code.trim_start_matches(|c: char| c.is_ascii_digit()),
                Some('K') => after.as_str().get("RRGGBB".len()..).unwrap_or_default(),
                letter => {
                    text.extend(letter.filter(|&c| "&LCR".contains(c)).map(|c| if c == '&' { c } else { ' ' }));
                    after.as_str()
                }
            };
        }
        self.book.running_lines.add(&(text + rest));
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        let sheet = &mut self.sheet;
        sheet.sort();
        let boxes: Vec<_> = self.check_boxes.into_iter().map(|(at, text)| (sheet.find(at.0, at.1), at, text)).collect();
        for (place, target) in self.links {
            if let Some(index) = sheet.find(place.0, place.1) {
                sheet.cells[index].link = Some(target);
            }
        }
        for (index, (row, column), text) in boxes {
            match index {
                Some(index) => sheet.cells[index].text = [&*sheet.cells[index].text, &text].concat().into(),
                None => sheet.push(Cell { row, column, text: text.trim().into(), link: None })?,
            }
        }
        sheet.hidden_rows = self.hidden_rows.into_iter().map(|row| row..row + 1).collect();
        sheet.hidden_rows.sort_by_key(|rows| rows.start);
        self.book.add(self.sheet)
    }
}
