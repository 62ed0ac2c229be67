//! What the master pages of an OpenDocument file say: its headers and footers, and what lies behind a slide's text.

use foldhash::{HashMap, HashSet};

use super::legibility::{self, WHITE};
use super::running_lines::RunningLines;
use crate::formats::xml::{Node, Piece};

/// How far a style is followed to its parents.
pub(super) const MAX_STYLE_DEPTH: usize = 16;
/// Their saved text is that of some page, or a row of question marks.
const FIELDS: [&str; 4] = ["page-number", "page-count", "sheet-name", "file-name"];

/// `is_shown` says whether an element's text can be seen.
pub(super) fn running_lines(content: Node, shared: Node, is_shown: impl Fn(Node) -> bool) -> RunningLines {
    let masters: HashMap<_, _> =
        shared.all("master-page").filter_map(|page| Some((page.attr("name")?, page))).collect();
    // A file keeps master pages that it does not use, with the text of their template.
    let named = content.child("automatic-styles").into_iter().chain(shared.child("styles")).flat_map(Node::children);
    let mut used: HashSet<_> = named.filter_map(|style| style.attr("master-page-name")).collect();
    used.insert("Standard".into());
    let following: Vec<_> = used.iter().filter_map(|name| masters.get(name)?.attr("next-style-name")).collect();
    used.extend(following);

    let mut lines = RunningLines::default();
    let pages = shared.all("master-page").filter(|page| page.attr("name").is_some_and(|name| used.contains(&name)));
    let is_running = |part: &Node| part.name().starts_with("header") || part.name().starts_with("footer");
    let on_pages =
        pages.flat_map(Node::children).filter(is_running).filter(|part| !part.attr_is("display", &["false"]));
    let presentation = content.child("body").and_then(|body| body.child("presentation"));
    let on_slides = presentation.into_iter().flat_map(Node::descendants).filter(|part| {
        matches!(part.name(), "footer-decl" | "date-time-decl")
            || part.name() == "frame" && part.attr_is("class", &["footer"])
    });
    for part in on_pages.chain(on_slides) {
        let mut text = String::new();
        gather(part, &is_shown, &mut text);
        lines.add(&text);
    }
    lines
}

fn gather(node: Node, is_shown: &impl Fn(Node) -> bool, text: &mut String) {
    for piece in node.pieces() {
        match piece {
            Piece::Text(part) => text.push_str(&part),
            Piece::Element(child) if FIELDS.contains(&child.name()) || child.name() == "binary-data" => {}
            Piece::Element(child) if is_shown(child) => gather(child, is_shown, text),
            Piece::Element(_) => {}
        }
    }
    if matches!(node.name(), "p" | "h" | "s" | "tab" | "line-break") {
        text.push(' ');
    }
}

/// Where each slide starts that is white, and has no filled shape or picture on it or on its master.
pub(super) fn white_slides(content: Node, shared: Node) -> HashSet<usize> {
    let Some(slides) = content.child("body").and_then(|body| body.child("presentation")) else {
        return HashSet::default();
    };
    let [own, for_masters] = [content, shared].map(|part| {
        let lists = [shared.child("styles"), part.child("automatic-styles")].into_iter().flatten();
        lists.flat_map(Node::children).filter_map(|style| Some((style.attr("name")?, style))).collect::<HashMap<_, _>>()
    });
    let is_white = |page: Node, styles: &HashMap<_, Node>| {
        let is_clear = |node: Node, by_default: bool| {
            let first = node.attr("style-name").and_then(|name| styles.get(&name).copied());
            let chain = std::iter::successors(first, |style| styles.get(&style.attr("parent-style-name")?).copied());
            let property =
                |name| chain.clone().take(MAX_STYLE_DEPTH).flat_map(Node::children).find_map(|all| all.attr(name));
            match property("fill").as_deref() {
                None => by_default,
                Some("solid") => property("fill-color").and_then(|color| legibility::color(&color)) == Some(WHITE),
                Some(fill) => fill == "none",
            }
        };
        let mut shapes = page.children().filter(|shape| shape.prefix() == "draw:" || shape.prefix() == "dr3d:");
        is_clear(page, true) && shapes.all(|shape| shape.child("text-box").is_some() && is_clear(shape, false))
    };
    let masters = shared.all("master-page").filter(|&page| is_white(page, &for_masters));
    let masters: HashSet<_> = masters.filter_map(|page| page.attr("name")).collect();
    let has_white_master = |page: &Node| page.attr("master-page-name").is_some_and(|name| masters.contains(&name));
    slides
        .children()
        .filter(has_white_master)
        .filter(|&page| is_white(page, &own))
        .map(|page| page.outer().start)
        .collect()
}
