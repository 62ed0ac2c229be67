//! Reads a table from a grid of lines. Where the lines leave out rows or columns, the text's alignment adds them.

use super::grid::Grid;
use super::lookalikes::{has_axis, is_bar_chart};
use super::rules::Rules;
use super::{Cell, Table, rows, text_lines};
use crate::pdf::phrases::Phrase;
use crate::pdf::text::{is_caption, is_list_marker, is_note, starts_lower};

/// The phrases between two neighbouring level lines, by column.
type Band<'a> = Vec<Vec<&'a Phrase>>;

pub(super) fn table(grid: &Grid, phrases: &[Phrase], rules: &Rules) -> Option<Table> {
    let (height, width) = (grid.ys.len() - 1, grid.xs.len() - 1);
    let mut bands: Vec<Band> = vec![vec![Vec::new(); width]; height];
    for phrase in phrases.iter().filter(|phrase| grid.rect.holds(phrase.rect.center())) {
        let (row, column) = grid.slot(phrase.rect.center());
        bands[row][column].push(phrase);
    }
    drop_captions(grid, &mut bands);
    let inside: Vec<&Phrase> = bands.iter().flatten().flatten().copied().collect();
    if inside.len() < 4 || rules.is_figure(grid.rect) || is_bar_chart(grid.rect, &inside, rules) {
        return None;
    }
    let table = if lacks_columns(&bands) || lacks_rows(grid, &bands) {
        rows::table(&text_lines(inside), rules)?
    } else {
        Table::new(cells(grid, &bands))?
    };
    let longest = table.cells().map(Vec::len).max()?;
    let is_page_frame = longest > 25 && table.cells().count() < 8;
    let drawn_slots = height * width;
    let is_sparse = table.fill() < 0.25 || table.cells().count() * 12 < drawn_slots;
    (table.full_rows() > 1 && !is_sparse && !is_page_frame && !has_axis(&table)).then_some(table)
}

/// Leaves out a title or notes that share the table's frame.
fn drop_captions(grid: &Grid, bands: &mut [Band]) {
    let is_undivided = |row: usize, band: &Band| {
        let filled: Vec<usize> = (0..band.len()).filter(|&column| !band[column].is_empty()).collect();
        let lines = text_lines(band.iter().flatten().copied().collect());
        let has_border = (1..band.len()).any(|column| {
            grid.has_left_border(row, column)
                && (grid.rect.left + 12.0..grid.rect.right - 12.0).contains(&grid.xs[column])
        });
        let is_labelled = lines.first().is_some_and(|line| is_caption(&line[0].text) || is_note(&line[0].text));
        let is_prose = lines.len() > 1
            && lines.iter().all(|line| line.len() < 3)
            && lines.iter().flatten().any(|p| p.ems() > 25.0);
        filled.is_empty() || (!has_border && (is_labelled || is_prose))
    };
    let top = (0..bands.len()).take_while(|&row| is_undivided(row, &bands[row])).count();
    let bottom = (top..bands.len()).rev().take_while(|&row| is_undivided(row, &bands[row])).count();
    let end = bands.len() - bottom;
    for (_, band) in bands.iter_mut().enumerate().filter(|(row, _)| !(top..end).contains(row)) {
        band.iter_mut().for_each(Vec::clear);
    }
}

/// Whether some ruled column holds several columns of figures.
fn lacks_columns(bands: &[Band]) -> bool {
    (0..bands[0].len()).any(|column| {
        let lines = text_lines(bands.iter().flat_map(|band| &band[column]).copied().collect());
        let is_divided = |line: &&Vec<&Phrase>| {
            let is_value =
                |phrase: &&&Phrase| phrase.text.contains(char::is_alphanumeric) && !is_list_marker(&phrase.text);
            line.iter().filter(is_value).count() > 1 && line[1..].iter().any(|phrase| phrase.is_numeric())
        };
        let divided = lines.iter().filter(is_divided).count();
        divided > 1 && divided * 2 > lines.len()
    })
}

/// Whether most of the lines share their band with other rows, as when only the header is ruled off.
fn lacks_rows(grid: &Grid, bands: &[Band]) -> bool {
    let stacked: usize = bands.iter().map(stacked_rows).filter(|&rows| rows > 2).sum();
    let lines = bands.iter().filter(|band| band.iter().any(|cell| !cell.is_empty())).count();
    stacked > lines || (grid.ys.len() <= 3 && stacked > 0) || grid.ys.len() == 2
}

/// How many lines of a band look like rows of their own: a label with figures, or short entries all across.
fn stacked_rows(band: &Band) -> usize {
    let filled = band.iter().filter(|cell| !cell.is_empty()).count();
    let lines = text_lines(band.iter().flatten().copied().collect());
    let is_figure = |phrase: &&&Phrase| phrase.is_numeric() && !is_list_marker(&phrase.text);
    let with_figures =
        lines.iter().filter(|line| line.len() > 1 && line[1..].iter().filter(is_figure).count() * 2 >= filled - 1);
    let with_figures = with_figures.filter(|line| line.len() * 2 > filled).count();
    let is_entry = |line: &&Vec<&Phrase>| line.len() == filled && filled > 1 && !is_list_marker(&line[0].text);
    let capitalised = lines.iter().filter(is_entry).filter(|line| !line.iter().any(|p| starts_lower(&p.text)));
    let capitalised = capitalised.count();
    if capitalised > 4 && capitalised * 4 > lines.len() * 3 { capitalised } else { with_figures }
}

fn cells(grid: &Grid, bands: &[Band]) -> Vec<Vec<Cell>> {
    let width = bands[0].len();
    // The top left slot of the cell that each slot is part of.
    let mut owners: Vec<Vec<(usize, usize)>> = Vec::new();
    let mut merged: Vec<Band> = vec![vec![Vec::new(); width]; bands.len()];
    for (row, band) in bands.iter().enumerate() {
        let mut owner_row: Vec<(usize, usize)> = Vec::new();
        for (column, slot) in band.iter().enumerate() {
            let left = owner_row.last().copied().filter(|_| !grid.has_left_border(row, column));
            let above = owners.last().map(|above| above[column]).filter(|_| !grid.has_top_border(row, column));
            // Text that stands apart in an open slot is a cell whose border was not drawn.
            let held = |&(row, column): &(usize, usize)| &merged[row][column];
            let stands_beside = |owner: &(usize, usize)| {
                held(owner).iter().any(|a| slot.iter().any(|b| a.rect.y_overlap(b.rect) > 0.0))
            };
            let starts_row = |owner: &(usize, usize)| {
                let gap = super::bounds(slot).top - super::bounds(held(owner)).bottom;
                let wraps = slot.first().is_some_and(|first| gap < 0.5 * first.size() && !first.is_numeric());
                !slot.is_empty() && !held(owner).is_empty() && !wraps
            };
            let owner = left
                .filter(|owner| !stands_beside(owner))
                .or(above.filter(|owner| owner.1 == column && !starts_row(owner)));
            let owner = owner.unwrap_or((row, column));
            merged[owner.0][owner.1].extend(slot);
            owner_row.push(owner);
        }
        owners.push(owner_row);
    }
    merged.iter().enumerate().flat_map(|(row, band)| split_band(band, row == 0)).collect()
}

/// One row, or one for each line of figures if the band holds several.
fn split_band(band: &Band, is_header: bool) -> Vec<Vec<Cell>> {
    let whole = |cell: &Vec<&Phrase>| cell.iter().copied().cloned().collect();
    let labels = text_lines(band.iter().find(|cell| !cell.is_empty()).cloned().unwrap_or_default());
    if is_header || labels.len() < 2 || stacked_rows(band) < 2 {
        return vec![band.iter().map(whole).collect()];
    }
    let lines = text_lines(band.iter().flatten().copied().collect());
    let starts: Vec<f32> =
        lines.iter().filter(|line| line.len() > 1).skip(1).map(|line| super::bounds(line).top).collect();
    let mut rows = vec![vec![Cell::new(); band.len()]; starts.len() + 1];
    for (column, cell) in band.iter().enumerate() {
        for &phrase in cell {
            rows[starts.partition_point(|&top| top < phrase.rect.center().1)][column].push(phrase.clone());
        }
    }
    rows
}
