//! What floats over a sheet in XLSX and XLSB, which both keep it as XML.

use super::grid::Grid;
use crate::Error;
use crate::formats::office::package::{Package, Relationship};
use crate::formats::office::pptx::is_hidden;
use crate::formats::xml::{Node, Xml};

pub(super) fn read(package: &mut Package, links: &[Relationship], grid: &mut Grid) -> Result<(), Error> {
    for link in links.iter().filter(|link| link.kind == "drawing") {
        let Some(drawing) = package.optional(&link.target)? else { continue };
        for paragraph in drawing.root().all("sp").filter(|&shape| !is_hidden(shape)).flat_map(|shape| shape.all("p")) {
            grid.text_box(&words(paragraph, "t"));
        }
        for link in package.relationships(&link.target)?.iter().filter(|link| link.kind == "chart") {
            let Some(xml) = package.optional(&link.target)? else { continue };
            let title = xml.root().child("chart").and_then(|chart| chart.child("title")).map(|title| words(title, "t"));
            let series = xml.root().all("ser").filter_map(|series| Some(words(series.child("tx")?, "v")));
            grid.chart(title.into_iter().chain(series).collect());
        }
    }
    for link in links.iter().filter(|link| link.kind == "vmlDrawing") {
        for shape in package.optional(&link.target)?.iter().map(Xml::root).flat_map(|root| root.all("shape")) {
            check_box(shape, grid);
        }
    }
    Ok(())
}

pub(super) fn words(node: Node, name: &'static str) -> String {
    node.all(name).map(Node::text).collect()
}

fn check_box(shape: Node, grid: &mut Grid) -> Option<()> {
    let is_shown = shape.attr("style").is_none_or(|style| !style.replace(' ', "").contains("visibility:hidden"));
    let control =
        shape.child("ClientData").filter(|data| is_shown && data.attr_is("ObjectType", &["Checkbox", "Radio"]))?;
    let anchor = control.child("Anchor")?.text();
    let field = |index| anchor.split(',').nth(index)?.trim().parse().ok();
    let is_checked = control.child("Checked").is_some_and(|state| state.text().trim() == "1");
    grid.check_box(
        (field(2)?, field(0)?),
        is_checked,
        shape.child("textbox").map(Node::text).unwrap_or_default().trim(),
    );
    Some(())
}
