//! Reads an Excel workbook of XML parts.

use super::drawings::{self, words};
use super::grid::{Grid, LAST_ROW, Place};
use super::styles::{CellStyle, Font, Styles};
use super::values::Value;
use crate::formats::office::legibility::{self, WHITE};
use crate::formats::office::marks::{self, SUBSCRIPT, SUPERSCRIPT};
use crate::formats::office::package::{Package, Relationship, by_id, damaged, link_id};
use crate::formats::office::sheet::Workbook;
use crate::formats::xml::{Node, Xml};
use crate::{Document, Error, Stop};

const TRUE: &[&str] = &["1", "true"];

pub(crate) fn read(package: &mut Package, main: &str, stop: &Stop) -> Result<Document, Error> {
    let (index, links) = (package.required(main)?, package.relationships(main)?);
    let strings = match links.iter().find(|link| link.kind == "sharedStrings" && package.has(&link.target)) {
        Some(link) => package.required(&link.target)?.root().children().map(string).collect(),
        None => Vec::new(),
    };
    // Without its styles, a date would read as a plain number.
    let styles =
        links.iter().find(|link| link.kind == "styles").map(|link| package.required(&link.target)).transpose()?;
    let counts_from_1904 = index.root().child("workbookPr").is_some_and(|settings| settings.attr_is("date1904", TRUE));
    let styles = cell_styles(styles.as_ref().map(Xml::root), counts_from_1904);
    let (mut book, links) = (Workbook::default(), by_id(&links));
    // A module of macros is listed with no part.
    for entry in
        index.root().child("sheets").ok_or_else(damaged)?.children().filter(|&entry| !link_id(entry).is_empty())
    {
        stop.check_now()?;
        if entry.attr_is("state", &["hidden", "veryHidden"]) {
            book.hidden_sheets += 1;
            continue;
        }
        let part = links.get(link_id(entry)).map_or("", |link| &link.target);
        let Some(xml) = package.optional(part)? else {
            book.is_damaged = true;
            continue;
        };
        let (root, links) = (xml.root(), package.relationships(part)?);
        let is_restyled =
            root.children().any(|child| matches!(child.name(), "conditionalFormatting" | "tableParts" | "picture"))
                || root.child("extLst").is_some_and(|more| more.first("conditionalFormatting").is_some());
        let mut grid = Grid::new(&mut book, &styles, entry.attr("name").unwrap_or_default().into_owned(), is_restyled);
        cells(root, &strings, &mut grid)?;
        extras(root, &links, &mut grid);
        drop(xml);
        drawings::read(package, &links, &mut grid)?;
        for note in package.related(&links, "comments")?.iter().flat_map(|xml| xml.root().all("comment")) {
            grid.comment(note.attr("ref").and_then(|name| place(&name)).unwrap_or_default(), &words(note, "t"));
        }
        grid.finish()?;
    }
    Ok(book.finish())
}

/// The children of those children that have this name.
fn list<'a>(root: Node<'a>, name: &'static str) -> impl Iterator<Item = Node<'a>> {
    root.children().filter(move |child| child.name() == name).flat_map(Node::children)
}

fn cells(root: Node, strings: &[Value], grid: &mut Grid) -> Result<(), Error> {
    for columns in list(root, "cols").filter(|columns| columns.attr_is("hidden", TRUE)) {
        let bound = |name| columns.number(name).unwrap_or(1).saturating_sub(1) as usize;
        grid.hide_columns(bound("min"), bound("max"));
    }
    let mut next_row = 0;
    for line in list(root, "sheetData") {
        let row = line.number("r").map_or(next_row, |number| number.saturating_sub(1)).min(LAST_ROW);
        let mut next_column = 0;
        next_row = row + 1;
        if line.attr_is("hidden", TRUE) {
            grid.hide_row(row);
        }
        for cell in line.children() {
            let (mut column, mut kind, mut style) = (next_column, "", 0);
            for (name, value) in cell.attributes() {
                match name {
                    "r" => column = place(value).map_or(column, |place| place.1),
                    "t" => kind = value,
                    "s" => style = value.parse().unwrap_or(0),
                    _ => {}
                }
            }
            next_column = column + 1;
            let value = match (cell.child("is"), cell.child("v").map(Node::text)) {
                (Some(text), _) => Some(string(text)),
                (_, Some(stored)) if !stored.is_empty() || kind == "str" => value(&stored, kind, strings),
                // A program that writes formulas may leave it to the spreadsheet to work them out.
                _ => match cell.child("f").map(Node::text).filter(|formula| !formula.is_empty()) {
                    Some(formula) => Some(Value::Text(format!("={formula}").into())),
                    None => continue,
                },
            };
            grid.put((row, column), style, value)?;
        }
    }
    Ok(())
}

fn value(stored: &str, kind: &str, strings: &[Value]) -> Option<Value> {
    let text = || Value::Text(unescaped(stored).into());
    Some(match kind {
        "s" => strings.get(stored.trim().parse::<usize>().ok()?)?.clone(),
        "b" => Value::boolean(stored.trim() != "0"),
        "str" | "e" | "d" => text(),
        _ => stored.trim().parse().map_or_else(|_| text(), Value::Number),
    })
}

/// Merged areas, links, headers and footers.
fn extras(root: Node, links: &[Relationship], grid: &mut Grid) {
    let corners = |node: Node| {
        let area = node.attr("ref")?;
        let (from, to) = area.split_once(':').unwrap_or((&area, &area));
        place(from).zip(place(to))
    };
    for (from, to) in list(root, "mergeCells").filter_map(corners) {
        grid.merge(from.0..=to.0, from.1..=to.1);
    }
    let links = by_id(links);
    for link in list(root, "hyperlinks") {
        if let Some(((corner, _), to)) = corners(link).zip(links.get(link_id(link))) {
            grid.link(corner, &to.target, &link.attr("location").unwrap_or_default());
        }
    }
    for line in list(root, "headerFooter") {
        grid.running_line(&unescaped(&line.text()));
    }
}

/// From a reference such as `B7`.
fn place(reference: &str) -> Option<Place> {
    let (letters, digits) =
        reference.split_at(reference.find(|c: char| !c.is_ascii_uppercase()).filter(|at| (1..=3).contains(at))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A' + 1));
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column - 1))
}

/// Without the readings that Japanese text carries.
fn string(item: Node) -> Value {
    if item.child("r").is_none() {
        return Value::Text(unescaped(&item.child("t").map(Node::text).unwrap_or_default()).into());
    }
    let run = |part: Node| match part.name() {
        "t" => Some((unescaped(&part.text()), None)),
        "r" => Some((unescaped(&part.child("t")?.text()), part.child("rPr").map(font))),
        _ => None,
    };
    Value::Rich(item.children().filter_map(run).collect())
}

/// Excel writes a character that XML forbids as `_x000D_`.
fn unescaped(mut rest: &str) -> String {
    let mut out = String::new();
    while let Some((before, after)) = rest.contains('_').then(|| rest.split_once("_x")).flatten() {
        let code = after
            .get(..5)
            .and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok())
            .and_then(char::from_u32);
        out.push_str(before);
        match code {
            Some(character) => out.push(character),
            None => out.push_str("_x"),
        }
        rest = &after[if code.is_some() { 5 } else { 0 }..];
    }
    out + rest
}

fn cell_styles(root: Option<Node>, counts_from_1904: bool) -> Styles {
    let list = |name| root.into_iter().flat_map(move |root| list(root, name));
    let ground = |fill: Node| {
        let fill = fill.child("patternFill")?;
        match fill.attr("patternType").as_deref() {
            None | Some("none") => Some(WHITE),
            Some("solid") => color(fill.child("fgColor")?),
            Some(_) => None,
        }
    };
    let (fonts, grounds): (Vec<_>, Vec<_>) = (list("fonts").map(font).collect(), list("fills").map(ground).collect());
    let style = |style: Node| CellStyle {
        format_id: style.number("numFmtId").unwrap_or(0),
        font: style.number("fontId").and_then(|id| fonts.get(id as usize)).copied().unwrap_or_default(),
        ground: grounds.get(style.number("fillId").unwrap_or(0) as usize).copied().flatten(),
    };
    let code = |format: Node| Some((format.number("numFmtId")?, format.attr("formatCode")?.into_owned()));
    Styles::new(list("cellXfs").map(style).collect(), &list("numFmts").filter_map(code).collect(), counts_from_1904)
}

fn font(node: Node) -> Font {
    let value = |name| node.child(name)?.attr("val");
    Font {
        points: value("sz").and_then(|size| size.parse().ok()).unwrap_or(0.0),
        color: node.child("color").and_then(color),
        is_struck: node.child("strike").is_some_and(|flag| !flag.attr_is("val", &["0", "false"])),
        shift: match value("vertAlign").as_deref() {
            Some("superscript") => Some(SUPERSCRIPT),
            Some("subscript") => Some(SUBSCRIPT),
            _ => None,
        },
        symbols: value("name").or_else(|| value("rFont")).and_then(|name| marks::symbol_font(&name)),
    }
}

fn color(node: Node) -> Option<u32> {
    // The first colour of a theme is that of the paper.
    let paper = (node.number("theme") == Some(0)).then_some(WHITE);
    node.attr("rgb").and_then(|hex| legibility::color(&hex)).or(paper).filter(|_| node.attr("tint").is_none())
}
