//! Edits a Word document for anydoc.

use foldhash::{HashMap, HashSet};

use super::charts;
use super::legibility::{self, WHITE, is_tiny};
use super::marks::{self, Edits, SUBSCRIPT, SUPERSCRIPT};
use super::objects::Objects;
use super::package::{Package, by_id};
use super::sections::{Outline, comment};
use super::text_style::TextStyle;
use crate::Error;
use crate::formats::xml::{Node, Xml};

/// How far a style is followed to those that it is based on.
const MAX_STYLE_DEPTH: usize = 16;

/// A longer run that is moved up or down is no script.
const MAX_SCRIPT_BYTES: usize = 8;
/// Styles without any of these say nothing that a `TextStyle` holds.
const LOOK_WORDS: [&str; 7] =
    ["vanish", "vertAlign", "FFFFFF", ":shd", "\"Symbol\"", "sz w:val=\"2\"", "sz w:val=\"3\""];

fn text_style(properties: Option<Node>) -> TextStyle {
    let mut look = TextStyle::default();
    for property in properties.into_iter().flat_map(Node::children) {
        let value = || property.attr("val").unwrap_or_default();
        match property.name() {
            "vanish" => look.is_hidden = Some(!matches!(&*value(), "0" | "false" | "off")),
            "sz" => look.is_tiny = value().parse().ok().map(|halves: f32| is_tiny(halves / 2.0)),
            "vertAlign" if value() == "superscript" => look.shift = Some(SUPERSCRIPT),
            "vertAlign" => look.shift = Some(if value() == "subscript" { SUBSCRIPT } else { ' ' }),
            "color" => look.color = Some(legibility::color(&value())),
            "rFonts" => look.font = property.attr("ascii").map(|name| marks::symbol_font(&name)),
            "highlight" if value() != "none" => look.ground = Some(None),
            "shd" if look.ground.is_none() => {
                let fill = property.attr("fill").and_then(|fill| legibility::color(&fill));
                look.ground = if matches!(&*value(), "clear" | "nil" | "") { fill.map(Some) } else { Some(None) };
            }
            "tblStyle" if !matches!(&*value(), "TableGrid" | "TableNormal") => look.ground = Some(None),
            // Letters with an outline or a gradient show in any colour.
            "outline" | "shadow" | "emboss" | "imprint" | "textFill" => look.ground = Some(None),
            "textOutline" if property.child("noFill").is_none() => look.ground = Some(None),
            _ => {}
        }
    }
    look
}

pub(super) fn prepare(package: &mut Package, main: &str) -> Result<Outline, Error> {
    let links = package.relationships(main)?;
    let mut styles = HashMap::default();
    for link in links.iter().filter(|link| link.kind == "styles") {
        // Styles are the largest part of a short document, and few hide or shift text.
        let matters =
            |style: &str| !style.starts_with("w:type=\"table\"") && LOOK_WORDS.iter().any(|word| style.contains(word));
        let text = package.text(&link.target)?.filter(|text| text.split("<w:style ").any(matters));
        if let Some(xml) = text.map(Xml::parse).transpose()?.flatten() {
            styles = looks(xml.root());
        }
    }
    let mut outline = Outline::default();
    let mut is_covered = false;
    for link in links.iter().filter(|link| matches!(&*link.kind, "header" | "footer")) {
        let Some(xml) = package.optional(&link.target)? else { continue };
        is_covered |= has_backdrop(&xml);
        outline.running_lines.add(&visible_text(xml.root()));
    }
    let mut commented = HashSet::default();
    let notes = links.iter().filter(|link| matches!(&*link.kind, "footnotes" | "endnotes")).map(|link| &*link.target);
    for part in std::iter::once(main).chain(notes) {
        let Some(xml) = (if part == main { Some(package.required(part)?) } else { package.optional(part)? }) else {
            outline.is_damaged = true;
            continue;
        };
        let mut edits = Edits::new();
        let ground = Some((!is_covered && !has_backdrop(&xml)).then_some(WHITE));
        edit(xml.root(), TextStyle { ground, ..TextStyle::default() }, &styles, &mut edits);
        if xml.root().first("OLEObject").is_some() {
            mark_objects(package, part, xml.root(), &mut outline.objects, &mut edits)?;
        }
        commented.extend(xml.root().all("commentReference").filter_map(|mark| mark.number("id")));
        package.edit(part, &xml, edits);
    }
    if let Some(xml) = package.related(&links, "comments")? {
        let shown = xml.root().children().filter(|note| note.number("id").is_some_and(|id| commented.contains(&id)));
        outline.comments =
            shown.map(|note| comment(&note.attr("author").unwrap_or_default(), &visible_text(note))).collect();
    }
    charts::prepare(package, &links)?;
    Ok(outline)
}

/// The mark of one that is hidden or deleted goes with what `edits` already takes out.
fn mark_objects(
    package: &mut Package,
    part: &str,
    root: Node,
    objects: &mut Objects,
    edits: &mut Edits,
) -> Result<(), Error> {
    let links = package.relationships(part)?;
    let links = by_id(&links);
    for holder in root.descendants().filter(|node| matches!(node.name(), "object" | "pict")) {
        let Some(element) = holder.child("OLEObject") else { continue };
        if let Some(object) = package.object(element, &links)? {
            edits.push((holder.outer(), format!("<{0}t>{1}</{0}t>", holder.prefix(), objects.add(object)?)));
        }
    }
    Ok(())
}

/// Whether the page has a colour, or a picture or a shape may lie under the text.
fn has_backdrop(part: &Xml) -> bool {
    let source = part.root().source(part.root().inner());
    [":anchor ", "position:absolute", ":background "].iter().any(|mark| source.contains(mark))
}

fn looks(root: Node) -> HashMap<String, TextStyle> {
    let styles: HashMap<_, _> = root.children().filter_map(|style| Some((style.attr("styleId")?, style))).collect();
    let look = |style: Node| {
        let chain =
            std::iter::successors(Some(style), |style| styles.get(&*style.child("basedOn")?.attr("val")?).copied());
        chain.take(MAX_STYLE_DEPTH).fold(TextStyle::default(), |look, style| {
            look.or(text_style(style.child("rPr"))).or(text_style(style.child("pPr")))
        })
    };
    styles.iter().map(|(id, &style)| (id.to_string(), look(style))).collect()
}

fn edit(node: Node, mut inherited: TextStyle, styles: &HashMap<String, TextStyle>, edits: &mut Edits) {
    let style = |properties: Option<Node>, name| styles.get(&*properties?.child(name)?.attr("val")?).copied();
    match node.name() {
        "pPr" | "rPr" => return,
        "del" | "moveFrom" => return marks::remove(node, edits),
        "tr" if node.child("trPr").is_some_and(|row| row.child("del").is_some()) => return marks::remove(node, edits),
        "tbl" | "tc" => {
            inherited.ground = text_style(node.child("tblPr").or(node.child("tcPr"))).ground.or(inherited.ground);
        }
        // Some programs join documents by repeating the body. Word shows them all, and anydoc the first.
        "document" => {
            let bodies: Vec<_> =
                node.children().filter(|body| body.name() == "body" && !body.inner().is_empty()).collect();
            edits.extend(bodies.windows(2).map(|pair| (pair[0].inner().end..pair[1].inner().start, String::new())));
        }
        "txbxContent" => inherited = TextStyle::default(),
        "p" => {
            let own = text_style(node.child("pPr")).or(style(node.child("pPr"), "pStyle").unwrap_or_default());
            inherited = TextStyle { ground: own.ground.or(inherited.ground), ..own };
        }
        // anydoc does not look for rows inside a content control.
        "sdt" => {
            if let Some(rows) =
                node.child("sdtContent").filter(|content| content.child("tr").or(content.child("sdt")).is_some())
            {
                edits.push((node.outer().start..rows.inner().start, String::new()));
                edits.push((rows.inner().end..node.outer().end, String::new()));
            }
        }
        "r" => {
            let properties = node.children().filter(|child| child.name() == "rPr").last();
            let mut look = text_style(properties).or(style(properties, "rStyle").unwrap_or_default()).or(inherited);
            let rise = properties.and_then(|all| all.child("position")?.attr("val")?.parse::<i32>().ok());
            let is_short = || node.child("t").is_some_and(|text| text.inner().len() <= MAX_SCRIPT_BYTES);
            if let Some(mark) = rise.and_then(marks::of_rise).filter(|_| is_short()) {
                look.shift = Some(mark);
            }
            edit_run(node, look, edits);
        }
        _ => {}
    }
    for child in node.children() {
        edit(child, inherited, styles, edits);
    }
}

fn edit_run(run: Node, look: TextStyle, edits: &mut Edits) {
    let shift = look.shift.filter(|&mark| marks::is_mark(mark));
    for child in run.children() {
        // anydoc drops each of these, and a lost hyphen or sign changes a value.
        let text = match child.name() {
            // The ends of a field must stay in pairs.
            "fldChar" if look.is_hidden != Some(true) => {
                let (prefix, start) = (child.prefix(), child.outer().start);
                let choice = child.child("ffData").and_then(choice).map(quick_xml::escape::escape);
                edits.extend(choice.map(|text| (start..start, format!("<{prefix}t>{text}</{prefix}t>"))));
                continue;
            }
            "rPr" | "fldChar" | "instrText" => continue,
            _ if look.is_hidden == Some(true) => String::new(),
            // White letters also serve as spaces.
            "t" if look.is_illegible() => " ".into(),
            "t" if let Some(font) = look.font.flatten() => marks::in_font(&child.text(), font),
            "t" => {
                if let Some(mark) = shift {
                    marks::shift(child, mark, edits);
                }
                continue;
            }
            "noBreakHyphen" => "-".into(),
            "sym" => symbol(child),
            "ruby" => child.child("rubyBase").map(visible_text).unwrap_or_default(),
            _ => continue,
        };
        let (prefix, text) = (child.prefix(), quick_xml::escape::escape(text));
        let text = shift.map_or_else(|| text.to_string(), |mark| format!("{mark}{text}{}", marks::BASELINE));
        edits.push((child.outer(), format!("<{prefix}t>{text}</{prefix}t>")));
    }
}

fn symbol(node: Node) -> String {
    let code = node.attr("char").and_then(|code| u32::from_str_radix(&code, 16).ok());
    marks::inserted_symbol(code.unwrap_or(0), node.attr("font").and_then(|name| marks::symbol_font(&name))).into()
}

/// What a check box or a list in a form shows.
fn choice(field: Node) -> Option<String> {
    if let Some(boxed) = field.child("checkBox") {
        let state = boxed.child("checked").or(boxed.child("default"));
        return Some(
            if state.is_some_and(|flag| !flag.attr_is("val", &["0", "false", "off"])) { "☒" } else { "☐" }.into(),
        );
    }
    let list = field.child("ddList")?;
    let index = list.child("result").or(list.child("default")).and_then(|chosen| chosen.number("val")).unwrap_or(0);
    Some(list.all("listEntry").nth(index as usize)?.attr("val")?.into_owned())
}

/// Without what its runs' own properties hide on white paper.
fn visible_text(node: Node) -> String {
    let (mut text, mut shown_from) = (String::new(), 0);
    for part in node.descendants() {
        let is_hidden = || {
            let look =
                text_style(part.child("rPr")).or(TextStyle { ground: Some(Some(WHITE)), ..TextStyle::default() });
            look.is_hidden == Some(true) || look.is_illegible()
        };
        match part.name() {
            _ if part.outer().start < shown_from => {}
            "p" | "tab" | "ptab" | "br" => text.push(' '),
            "noBreakHyphen" => text.push('-'),
            "t" => text.push_str(&part.text()),
            "Fallback" => shown_from = part.outer().end,
            "r" if is_hidden() => shown_from = part.outer().end,
            _ => {}
        }
    }
    text
}
