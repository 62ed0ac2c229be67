//! Reads an OpenDocument spreadsheet, whose cells hold the text that they show.

use std::ops::Range;
use std::rc::Rc;

use super::marks;
use super::odf::{self, Styles};
use super::package::Package;
use super::sections::comment;
use super::sheet::{Cell, Sheet, Workbook};
use crate::formats::xml::Node;
use crate::{Document, Error, Stop};

/// Far past any program's last row, and far from overflow.
const LAST_PLACE: u32 = 1 << 30;
/// That of the cells in a row or a column that name none.
const DEFAULT_STYLE: &str = "default-cell-style-name";

pub(super) fn read(package: &mut Package, stop: &Stop) -> Result<Document, Error> {
    let (content, styles, running_lines) = odf::open(package)?;
    let mut book = Workbook::default();
    book.running_lines = running_lines;
    // A chart keeps its numbers in a table too.
    let holder = content.root().first("spreadsheet").or_else(|| content.root().first("chart")?.child("chart"));
    for table in holder.into_iter().flat_map(Node::children).filter(|node| node.name() == "table") {
        stop.check_now()?;
        if styles.of(table).is_hidden {
            book.hidden_sheets += 1;
        } else {
            let sheet = sheet(table, &styles, &mut book)?;
            book.add(sheet)?;
        }
    }
    Ok(book.finish())
}

fn sheet(table: Node, styles: &Styles, book: &mut Workbook) -> Result<Sheet, Error> {
    let mut sheet = Sheet { name: table.attr("name").unwrap_or_default().into_owned(), ..Sheet::default() };
    let defaults = placed(table.all("table-column"), "number-columns-repeated");
    let defaults: Vec<_> = defaults
        .map(|(column, places)| (places, styles.of(column).is_hidden, styles.named_by(column, DEFAULT_STYLE)))
        .collect();
    let of_column = |column: u32| defaults.get(defaults.partition_point(|default| default.0.end <= column));
    let is_on_paper = table.child("conditional-formats").is_none();
    let is_hidden = |column: u32| of_column(column).is_some_and(|default| default.1);
    for (line, rows) in placed(table.all("table-row"), "number-rows-repeated") {
        let (is_row_hidden, of_row) = (styles.of(line).is_hidden, styles.named_by(line, DEFAULT_STYLE));
        sheet.hidden_rows.extend(is_row_hidden.then(|| rows.clone()));
        for (cell, columns) in
            placed(line.children(), "number-columns-repeated").filter(|cell| cell.0.name() == "table-cell")
        {
            let look = styles
                .named_by(cell, "style-name")
                .or(of_row)
                .or_else(|| of_column(columns.start)?.2)
                .unwrap_or_default();
            let mut text = styles.text(cell, look);
            if text.is_empty() {
                let stored =
                    ["value", "date-value", "time-value", "boolean-value"].iter().find_map(|name| cell.attr(name));
                text = stored.unwrap_or_default().into_owned();
            }
            if is_row_hidden || (is_hidden(columns.start) && is_hidden(columns.end - 1)) {
                book.hidden_cells = book.hidden_cells.saturating_add(if text.is_empty() {
                    0
                } else {
                    rows.len().saturating_mul(columns.len())
                });
                continue;
            }
            if let Some(note) = cell.child("annotation") {
                sheet.notes.push(comment(
                    &format!("row {}", rows.start + 1),
                    &marks::plain(&styles.text(note, styles.of(note))),
                ));
            }
            if text.is_empty() {
                continue;
            }
            if styles.is_illegible(cell, look, is_on_paper) {
                book.illegible_cells += 1;
                continue;
            }
            let (text, link) = (
                Rc::<str>::from(text),
                cell.first("a").and_then(|link| link.attr("href")).filter(|url| url.contains(':')).map(Rc::<str>::from),
            );
            for row in rows.clone() {
                for column in columns.clone().filter(|&column| !is_hidden(column)) {
                    sheet.push(Cell { row, column, text: text.clone(), link: link.clone() })?;
                }
            }
            let span =
                |start: u32, name| start..=start.saturating_add(cell.number(name).unwrap_or(1).saturating_sub(1));
            let area = [span(rows.start, "number-rows-spanned"), span(columns.start, "number-columns-spanned")];
            if area.iter().any(|side| side.start() < side.end()) {
                sheet.merges.push(area);
            }
        }
    }
    Ok(sheet)
}

/// Each row, column or cell with the places that it fills. One element stands for a run of equal ones.
fn placed<'a>(
    nodes: impl Iterator<Item = Node<'a>>,
    count: &'static str,
) -> impl Iterator<Item = (Node<'a>, Range<u32>)> {
    nodes.scan(0, move |next: &mut u32, node| {
        let start = *next;
        *next = start + node.number(count).unwrap_or(1).clamp(1, LAST_PLACE);
        (start < LAST_PLACE).then_some((node, start..*next))
    })
}
