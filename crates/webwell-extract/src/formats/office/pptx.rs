//! Edits a PowerPoint presentation for anydoc.

use std::borrow::Cow;

use foldhash::HashMap;

use super::charts;
use super::legibility::is_tiny;
use super::marks::{self, Edits, SECTION, SUBSCRIPT, SUPERSCRIPT};
use super::package::{Package, by_id, link_id};
use super::sections::{Outline, Section, comment};
use super::slide_grounds::blended_runs;
use crate::Error;
use crate::formats::xml::Node;

const NAMESPACES: &str = "xmlns:p=\"http://schemas.openxmlformats.org/presentationml/2006/main\" \
                          xmlns:a=\"http://schemas.openxmlformats.org/drawingml/2006/main\"";

pub(super) fn prepare(package: &mut Package, main: &str) -> Result<Outline, Error> {
    let (presentation, links) = (package.required(main)?, package.relationships(main)?);
    let mut authors = HashMap::default();
    // Comments have an older form and a newer, threaded one.
    for kind in ["commentAuthors", "authors"] {
        let Some(xml) = package.related(&links, kind)? else { continue };
        let people = xml.root().children();
        authors.extend(people.filter_map(|who| Some((who.attr("id")?.into_owned(), who.attr("name")?.into_owned()))));
    }
    let mut outline = Outline { has_slides: true, ..Outline::default() };
    let links = by_id(&links);
    let listed = presentation.root().child("sldIdLst").into_iter().flat_map(Node::children);
    for (index, entry) in listed.enumerate() {
        let part = links.get(link_id(entry)).map_or("", |link| &link.target);
        let Some(slide) = package.optional(part)? else {
            outline.sections.push(Section::default());
            continue;
        };
        let mut edits = edits(slide.root());
        for text in blended_runs(package, part, slide.root())? {
            marks::remove(text, &mut edits);
        }
        if let Some(shapes) = slide.root().first("spTree") {
            marks::prepend(shapes, text_shape(&format!("{SECTION}{index}")), &mut edits);
        }
        let links = package.relationships(part)?;
        let targets = by_id(&links);
        for frame in slide.root().all("graphicFrame").filter(|&frame| !is_hidden(frame)) {
            if let Some(object) =
                frame.first("oleObj").map(|held| package.object(held, &targets)).transpose()?.flatten()
            {
                edits.push((frame.outer(), text_shape(&outline.objects.add(object)?)));
            }
        }
        package.edit(part, &slide, edits);
        let mut section = Section { is_hidden: slide.root().attr_is("show", &["0", "false"]), ..Section::default() };
        if !section.is_hidden {
            footers(slide.root()).for_each(|line| outline.running_lines.add(&line));
        }
        charts::prepare(package, &links)?;
        for link in links.iter().filter(|link| matches!(&*link.kind, "notesSlide" | "comments")) {
            let Some(xml) = package.optional(&link.target)? else {
                outline.is_damaged = true;
                continue;
            };
            for note in xml.root().descendants().filter(|node| matches!(node.name(), "cm" | "reply")) {
                let author = note.attr("authorId").and_then(|id| authors.get(&*id)).map_or("", String::as_str);
                let paragraphs =
                    note.child("txBody").into_iter().flat_map(|body| body.all("p")).chain(note.child("text"));
                section.comments.push(comment(author, &paragraphs.map(Node::text).collect::<Vec<_>>().join(" ")));
            }
            package.edit(&link.target, &xml, self::edits(xml.root()));
        }
        outline.sections.push(section);
    }
    Ok(outline)
}

fn text_shape(text: &str) -> String {
    let paragraph = format!("<a:p><a:pPr><a:buNone/></a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>");
    format!("<p:sp {NAMESPACES}><p:txBody>{paragraph}</p:txBody></p:sp>")
}

/// The text of a slide's footer and date, without the fields that change by themselves.
fn footers(slide: Node<'_>) -> impl Iterator<Item = String> {
    let is_footer = |shape: &Node| shape.first("ph").is_some_and(|holder| holder.attr_is("type", &["ftr", "dt"]));
    let line =
        |paragraph: Node| paragraph.all("r").filter_map(|run| run.child("t")).map(Node::text).collect::<String>();
    let shapes = slide.all("sp").filter(is_footer).filter(|&shape| !is_hidden(shape));
    shapes.map(move |shape| shape.all("p").map(line).collect::<Vec<_>>().join(" "))
}

fn edits(root: Node) -> Edits {
    let mut edits = Edits::new();
    for node in root.descendants() {
        match node.name() {
            "sp" | "grpSp" | "pic" | "cxnSp" | "graphicFrame" if is_hidden(node) => marks::remove(node, &mut edits),
            "r" => edit_run(node, &mut edits),
            _ => {}
        }
    }
    edits
}

fn edit_run(run: Node, edits: &mut Edits) {
    let Some((properties, text)) = run.child("rPr").zip(run.child("t")) else { return };
    if properties.number("sz").is_some_and(|hundredths| is_tiny(hundredths as f32 / 100.0)) {
        return marks::remove(text, edits);
    }
    let baseline = properties.attr("baseline").unwrap_or_default();
    if baseline.contains(|c| matches!(c, '1'..='9')) {
        marks::shift(text, if baseline.starts_with('-') { SUBSCRIPT } else { SUPERSCRIPT }, edits);
    }
    // One font draws the private characters, and another the rest.
    let [symbols, letters] =
        ["sym", "latin"].map(|name| marks::symbol_font(&properties.child(name)?.attr("typeface")?));
    let stored = text.text();
    let drawn = stored.split_inclusive(|_| true).map(|character| {
        let is_private = character.starts_with(|c| ('\u{F000}'..='\u{F0FF}').contains(&c));
        let font = if is_private { symbols } else { letters };
        font.map_or(Cow::Borrowed(character), |font| marks::in_font(character, font).into())
    });
    let drawn: String = drawn.collect();
    if drawn != stored {
        edits.push((text.inner(), quick_xml::escape::escape(drawn).into_owned()));
    }
}

pub(super) fn is_hidden(shape: Node) -> bool {
    shape.first("cNvPr").is_some_and(|properties| properties.attr_is("hidden", &["1", "true"]))
}
