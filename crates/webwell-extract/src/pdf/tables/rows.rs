//! Builds a table from lines of phrases whose cells are not all ruled off: which lines are the header, and which wrap.

use std::ops::RangeInclusive;

use super::columns::Columns;
use super::rules::{Rules, between, runs_across};
use super::{Cell, Table, bounds};
use crate::pdf::geometry::{Rect, median};
use crate::pdf::phrases::Phrase;
use crate::pdf::text::starts_lower;

const MAX_HEADER_LINES: usize = 9;

type Line<'a> = Vec<&'a Phrase>;

pub(super) fn table(lines: &[Line], rules: &Rules) -> Option<Table> {
    let rect = Rect::around(lines.iter().map(|line| bounds(line)));
    // Whether a rule or a change of shade runs across the table above each line.
    let parted: Vec<bool> = (0..lines.len())
        .map(|index| {
            let across = |rules: &[Rect]| {
                let found = between(rules, lines[index - 1][0].baseline, bounds(&lines[index]).center().1);
                runs_across(found, rect)
            };
            index > 0 && (across(&rules.levels) || across(&rules.shade_edges))
        })
        .collect();
    let (header, body) = lines.split_at(header_length(lines, &parted, rect));
    let columns = Columns::new(body, header)?;
    let mut rows = header_rows(header, &columns, rules);
    rows.extend(body_rows(body, &parted[header.len()..], &columns));
    Table::new(rows)
}

fn has_figures(line: &[&Phrase]) -> bool {
    let is_year = |phrase: &Phrase| phrase.text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let figures = line.iter().skip(1).filter(|phrase| phrase.is_numeric() && !is_year(phrase)).count();
    figures > 0 && figures * 2 >= line.len() - 1
}

fn header_length(lines: &[Line], parted: &[bool], rect: Rect) -> usize {
    let at_left = |line: &Line| line[0].rect.left < rect.left + 0.1 * rect.width();
    let first_data = lines.iter().skip(1).position(|line| has_figures(line) && at_left(line)).map(|index| index + 1);
    let limit = MAX_HEADER_LINES.min(lines.len() - 1);
    let first_rule = (1..=limit).find(|&index| parted[index] && lines[..index].iter().any(|line| line.len() > 1));
    match (first_rule, first_data) {
        (Some(rule), data) if data.is_none_or(|data| rule <= data + 1) => rule,
        (_, Some(data)) if data <= limit => {
            // Labels just above the first figures open the body.
            data - lines[1..data].iter().rev().take_while(|line| line.len() == 1 && at_left(line)).count()
        }
        _ => 0,
    }
}

/// Stacks the lines of each heading, and puts a heading one row below any that spans it.
fn header_rows(lines: &[Line], columns: &Columns, rules: &Rules) -> Vec<Vec<Cell>> {
    struct Heading {
        span: RangeInclusive<usize>,
        row: usize,
        lines: Cell,
    }
    let mut headings: Vec<Heading> = Vec::new();
    for line in lines {
        let line: Vec<Phrase> = line.iter().flat_map(|phrase| columns.split(phrase)).collect();
        let earlier = headings.len();
        for phrase in &line {
            let span = columns.span(phrase.rect);
            let overlaps = |other: &Heading| other.span.start() <= span.end() && span.start() <= other.span.end();
            let Some(above) = headings[..earlier].iter_mut().rfind(|other| overlaps(other)) else {
                headings.push(Heading { span, row: 0, lines: vec![phrase.clone()] });
                continue;
            };
            let last = &above.lines[above.lines.len() - 1];
            let rule = between(&rules.levels, last.baseline, phrase.rect.center().1)
                .iter()
                .find(|rule| rule.x_overlap(phrase.rect) > 0.0);
            let covers_several = line.iter().filter(|other| other.rect.x_overlap(last.rect) > 0.0).count() > 1;
            let is_near = phrase.baseline - last.baseline < 1.7 * phrase.size();
            if rule.is_none()
                && !covers_several
                && is_near
                && (above.span.clone().count() < 3 || span.clone().count() > 1)
            {
                above.span = *above.span.start().min(span.start())..=*above.span.end().max(span.end());
                above.lines.push(phrase.clone());
            } else {
                let row = above.row + 1;
                headings.push(Heading { span, row, lines: vec![phrase.clone()] });
            }
        }
        // A rule under a heading, or the walls beside it, show all the columns that it spans.
        for heading in &mut headings {
            let last = &heading.lines[heading.lines.len() - 1];
            let under = between(&rules.levels, last.baseline, last.baseline + last.size());
            let Some(mut extent) =
                under.iter().find(|rule| rule.x_overlap(last.rect) > 0.5 * last.rect.width()).copied()
            else {
                continue;
            };
            for wall in rules.uprights.iter().filter(|wall| wall.y_overlap(last.rect) > 0.0) {
                if wall.left < last.rect.center().0 {
                    extent.left = extent.left.max(wall.left);
                } else {
                    extent.right = extent.right.min(wall.left);
                }
            }
            let is_alone = line.iter().filter(|other| other.rect.x_overlap(extent) > 0.0).count() == 1;
            let span = columns.span(extent.grown(-2.0));
            if is_alone && *span.start() > 0 {
                heading.span = span;
            }
        }
    }
    let mut rows =
        vec![vec![Cell::new(); columns.0.len()]; headings.iter().map(|heading| heading.row + 1).max().unwrap_or(0)];
    for heading in headings {
        rows[heading.row][*heading.span.start()].extend(heading.lines);
    }
    rows
}

fn body_rows(lines: &[Line], parted: &[bool], columns: &Columns) -> Vec<Vec<Cell>> {
    let full_lines = lines.iter().filter(|line| has_figures(line)).count();
    let bands = parted.iter().skip(1).filter(|&&parted| parted).count() + 1;
    let labelled = lines.iter().filter(|line| line.len() > 1 && *columns.span(line[0].rect).start() == 0).count();
    let rules_part_rows =
        bands > 1 && bands * 4 >= full_lines.max(labelled / 2) * 3 && (bands > 2 || labelled <= bands);
    let pitch = median(lines.windows(2).map(|pair| pair[1][0].baseline - pair[0][0].baseline)).unwrap_or(0.0);

    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for (line, &parted) in lines.iter().zip(parted) {
        let mut cells = vec![Cell::new(); columns.0.len()];
        for phrase in line.iter().flat_map(|phrase| columns.split(phrase)) {
            cells[*columns.span(phrase.rect).start()].push(phrase);
        }
        match rows.last_mut() {
            Some(row) if !parted && continues(row, &cells, columns, rules_part_rows, pitch) => {
                row.iter_mut().zip(cells).for_each(|(cell, more)| cell.extend(more));
            }
            _ => rows.push(cells),
        }
    }
    rows
}

/// Whether a line is more of the row above it.
fn continues(row: &[Cell], line: &[Cell], columns: &Columns, rules_part_rows: bool, pitch: f32) -> bool {
    let stacked = || row.iter().zip(line).filter_map(|(above, below)| above.last().zip(below.first()));
    let filled = |cells: &[Cell]| cells.iter().filter(|cell| !cell.is_empty()).count();
    let Some(first) = line.iter().flatten().next() else { return true };
    let step = first.baseline - row.iter().flatten().map(|phrase| phrase.baseline).fold(f32::MIN, f32::max);
    let figures_stack = stacked().any(|(above, below)| above.is_numeric() && below.is_numeric());
    if rules_part_rows {
        return !figures_stack || line[0].is_empty();
    }
    if figures_stack || step > 1.6 * first.size() {
        return false;
    }
    // Cells that are centred on a wrapped neighbour sit between its lines.
    if step < 0.8 * first.size() {
        return true;
    }
    let Some((label, more)) = row[0].last().zip(line[0].first()) else {
        return line[0].is_empty() && stacked().count() == filled(line) && !first.is_numeric() && filled(row) > 1;
    };
    let reads_on = starts_lower(&more.text) && !starts_lower(&row[0][0].text)
        || (more.text.starts_with('(') && !label.text.starts_with('('))
        || label.text.ends_with([',', '-', '/', '&']);
    let room = columns.0[0].right.midpoint(columns.0[1].left) - label.rect.right;
    let was_full = room < more.words[0].rect.width() + label.size();
    if label.style.face != more.style.face || label.leads() || label.text.ends_with(':') {
        false
    } else if filled(row) == 1 {
        reads_on || (was_full && label.rect.right < columns.0[1].left && label.words.len() > 1)
    } else if filled(line) == 1 {
        let hangs = more.rect.left > row[0][0].rect.left + 1.0 || step < 0.9 * pitch;
        reads_on || (was_full && hangs)
    } else {
        (reads_on || step < 0.8 * pitch)
            && stacked().count() == filled(line)
            && !line.iter().flatten().any(Phrase::is_numeric)
    }
}
