//! The charts and other files that the frames of an OpenDocument text or presentation hold.

use super::objects::{Object, Objects};
use super::package::{Package, resolve};
use crate::Error;
use crate::formats::xml::Node;

/// The main part of a document, and of each that it holds.
pub(super) const CONTENT: &str = "content.xml";

/// What stands for the frame's content: a chart's title and numbers, or a file's mark. `None` leaves it to anydoc.
pub(super) fn text_box(frame: Node, package: &mut Package, objects: &mut Objects) -> Result<Option<String>, Error> {
    let held = |name| resolve("", frame.child(name)?.attr("href")?.trim_end_matches('/'));
    let boxed = |text: &str, table| format!("<draw:text-box><text:p>{text}</text:p>{table}</draw:text-box>");
    if let Some(part) = held("object-ole") {
        let object =
            package.optional_bytes(&part)?.map(Object::from_file).filter(|file| !matches!(file, Object::Other));
        return object.map(|object| Ok(boxed(&objects.add(object)?, ""))).transpose();
    }
    let Some(folder) = held("object") else { return Ok(None) };
    let Some(xml) = package.optional(&format!("{folder}/{CONTENT}"))? else { return Ok(None) };
    if xml.root().first("spreadsheet").is_some() {
        let book = package.folder(&folder, &[CONTENT, "styles.xml"])?;
        return Ok(Some(boxed(&objects.add(Object::File(book))?, "")));
    }
    let Some((chart, table)) = xml.root().first("chart").and_then(|chart| Some((chart, chart.first("table")?))) else {
        return Ok(None);
    };
    let title =
        chart.first("title").map(|title| format!(": {}", quick_xml::escape::escape(title.text()))).unwrap_or_default();
    Ok(Some(boxed(&format!("Chart{title}"), table.source(table.outer()))))
}
