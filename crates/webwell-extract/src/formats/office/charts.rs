//! Edits the charts of a document or a presentation for anydoc.
//!
//! anydoc pairs values with categories by counting, so a gap would move the rest up a row. It also skips scatter plots,
//! and gives dates as numbers. Here every series gets a value, or a blank, for each row.

use std::collections::BTreeMap;

use foldhash::HashMap;
use quick_xml::escape::escape;

use super::marks::Edits;
use super::numbers::Numbers;
use super::package::{Package, Relationship};
use crate::Error;
use crate::formats::limits::{self, MAX_CELLS};
use crate::formats::xml::Node;

pub(super) fn prepare(package: &mut Package, links: &[Relationship]) -> Result<(), Error> {
    for link in links.iter().filter(|link| link.kind == "chart") {
        if let Some(xml) = package.optional(&link.target)? {
            let edits = edits(xml.root())?;
            package.edit(&link.target, &xml, edits);
        }
    }
    Ok(())
}

fn edits(root: Node) -> Result<Edits, Error> {
    let numbers = Numbers::new(
        std::iter::empty(),
        root.child("date1904").is_some_and(|flag| !flag.attr_is("val", &["0", "false"])),
    );
    // Series share a row where they have the same label at the same index.
    let (mut rows, mut labels) = (HashMap::<(u32, String), usize>::default(), Vec::new());
    let mut columns = Vec::new();
    for series in root.all("ser") {
        let Some(values) = series.child("val").or(series.child("yVal")) else { continue };
        let (values, categories) = (points(values), series.child("cat").or(series.child("xVal")));
        let format = categories.and_then(|all| all.first("formatCode")).map(Node::text).unwrap_or_default();
        let is_date = format.to_ascii_lowercase().contains("yy") || format.contains("mmm");
        let mut levels: Vec<_> = categories.into_iter().flat_map(|all| all.all("lvl")).map(points).collect();
        if levels.is_empty() {
            levels.push(categories.map(points).unwrap_or_default());
        }
        let mut indexes: Vec<u32> = levels[0].keys().chain(values.keys()).copied().collect();
        indexes.sort_unstable();
        indexes.dedup();
        let mut column = HashMap::default();
        for index in indexes {
            let own = match levels[0].get(&index) {
                Some(stored) if is_date => numbers.date(stored),
                Some(stored) if !format.is_empty() => Numbers::plain(stored),
                Some(text) => text.clone(),
                None if categories.is_none() => (u64::from(index) + 1).to_string(),
                None => String::new(),
            };
            // An outer category holds until the next one.
            let outer = levels[1..].iter().rev().filter_map(|level| Some(&**level.range(..=index).next_back()?.1));
            let label = outer.chain([&*own]).collect::<Vec<_>>().join(" ");
            let row = *rows.entry((index, label.clone())).or_insert_with(|| {
                labels.push(label);
                labels.len() - 1
            });
            column.extend(values.get(&index).map(|stored| (row, Numbers::plain(stored))));
        }
        columns.push((series, column));
        if columns.len() * labels.len() > MAX_CELLS {
            return Err(limits::over(format_args!("{MAX_CELLS} places in a chart's table")));
        }
    }
    let edit = |(position, (series, column)): (usize, (Node, HashMap<usize, String>))| {
        let prefix = series.prefix();
        let list = |name: &str, texts: Vec<&str>| {
            let values: String = texts
                .iter()
                .flat_map(|&text| [format!("<{prefix}v>{}", escape(text)), format!("</{prefix}v>")])
                .collect();
            format!("<{prefix}{name}>{values}</{prefix}{name}>")
        };
        let name = series.child("tx").map_or("", |name| name.source(name.outer()));
        let categories = list("cat", labels.iter().filter(|_| position == 0).map(String::as_str).collect());
        let values = list("val", (0..labels.len()).map(|row| column.get(&row).map_or("", String::as_str)).collect());
        (series.inner(), [name, &categories, &values].concat())
    };
    Ok(columns.into_iter().enumerate().map(edit).collect())
}

fn points(list: Node) -> BTreeMap<u32, String> {
    list.all("pt").filter_map(|point| Some((point.number("idx")?, point.child("v")?.text().into_owned()))).collect()
}
