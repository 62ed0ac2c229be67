//! Reads the SVG that MathJax draws. Each group names its MathML element, and each glyph its character.

use super::drawn::{
    self, Pieces, character, children, element, fraction, gap, multiscripts, nodes, row, token, whole_bracket,
};
use crate::Stop;
use crate::html::tree::{self, Attr, BODY, Dom, NodeId, Tag};

/// Stands for an `svg` inside the drawing, which the parser would jump over.
const INNER: &str = "inner";
const MARKS: [&str; 4] = ["data-mml-node", "MJMAIN", "MJMATHI", "MathJax-SVG"];

pub(super) fn is_formula(dom: &Dom, svg: NodeId) -> bool {
    let is_marked = |markup: &str| MARKS.iter().any(|mark| markup.contains(mark));
    dom.attr(svg, Attr::Width).is_some_and(|width| width.ends_with("ex")) && is_marked(dom.svg_content(svg))
}

/// A formula that may break at a line's end has a drawing for each of its parts.
pub(super) fn tex(dom: &Dom, drawings: impl Iterator<Item = NodeId>) -> String {
    let markup: String = drawings.filter(|&id| dom.tag(id) == Tag::Svg).map(|id| dom.svg_content(id)).collect();
    let markup = markup.replace("<svg", &format!("<{INNER}")).replace("</svg", &format!("</{INNER}"));
    let Ok(drawing) = tree::parse(&markup, true, &Stop::default()) else { return String::new() };
    let all = || 0..drawing.len();
    match all().find(|&node| kind(&drawing, node) == "math") {
        Some(math) => drawing.attr(math, Attr::Tex).map_or_else(|| drawn::tex(&drawing, BODY, rebuild), str::to_owned),
        // MathJax 2 names no elements, and on a server gives the source as the title.
        None => all().find(|&node| drawing.tag(node) == Tag::Title).map_or("", |title| drawing.text(title + 1)).into(),
    }
}

fn rebuild(dom: &Dom, id: NodeId) -> Pieces {
    let parts = children(dom, id);
    let (named, unnamed): (Vec<_>, Vec<_>) = parts.iter().partition(|&&part| !kind(dom, part).is_empty());
    let shapes = |name| unnamed.iter().copied().filter(move |&part| dom.source_name(part) == name);
    let rows = |parts: &[NodeId]| parts.iter().map(|&part| row([part])).collect::<Vec<_>>();
    match (kind(dom, id), &named[..]) {
        ("mi", _) if link(dom, id + 1).contains("-TEX-C-") => token("mi mathvariant=script", &text(dom, id)),
        (kind @ ("mi" | "mn" | "mo" | "ms" | "mtext"), _) => token(kind, &text(dom, id)),
        ("mspace", _) => gap(None),
        ("mfrac", &[upper, lower]) => fraction(shapes("rect").next().is_some(), [row([upper]), row([lower])]),
        ("msqrt", _) => element("msqrt", [nodes(shapes("g"))]),
        ("mroot", _) => element("mroot", [row(shapes("g")), row(parts.get(1).copied())]),
        ("menclose", _) if shapes("line").any(|line| dom.source_attr(line, "y1") != dom.source_attr(line, "y2")) => {
            element("menclose notation=strike", [nodes(parts)])
        }
        (kind @ ("msub" | "msup" | "munder" | "mover"), [_, _]) => element(kind, rows(&named)),
        ("msubsup" | "munderover", &[base, one, other]) => {
            let is_lower_first = height(dom, one) < height(dom, other);
            element("msubsup", rows(&if is_lower_first { [base, one, other] } else { [base, other, one] }))
        }
        ("mmultiscripts", &[base]) => {
            let (before, after): (Vec<_>, Vec<_>) = shapes("g").partition(|&side| side < base);
            let level = |side: &[NodeId], is_upper| {
                row(side.iter().copied().filter(|&scripts| (height(dom, scripts) > 0.0) == is_upper))
            };
            let pair = |side: &[NodeId]| [level(side, false), level(side, true)];
            multiscripts(row([base]), pair(&after), (!before.is_empty()).then(|| pair(&before)))
        }
        // A table with labels holds its rows and its labels in two drawings.
        ("mtable", [_, ..]) => element("mtable", [nodes(named)]),
        ("", [first, ..]) if kind(dom, *first).ends_with("tr") => element("mtable", [nodes(named)]),
        ("", [first, ..]) if kind(dom, *first) == "mtd" => {
            named.iter().flat_map(|&label| [gap(None), nodes([label])]).flatten().collect()
        }
        ("mtr" | "mlabeledtr", _) => element("mtr", [nodes(named)]),
        ("mtd", _) => row(parts),
        _ => nodes(parts),
    }
}

fn kind<'d>(dom: &Dom<'d>, id: NodeId) -> &'d str {
    dom.source_attr(id, "data-mml-node").unwrap_or_default()
}

/// The id of a shared glyph, which ends in its font and its character.
fn link<'d>(dom: &Dom<'d>, id: NodeId) -> &'d str {
    dom.source_attr(id, "xlink:href").unwrap_or_default()
}

/// How far a group is moved up.
fn height(dom: &Dom, id: NodeId) -> f32 {
    let moves = dom.source_attr(id, "transform").and_then(|all| all.strip_prefix("translate(")?.split_once(')'));
    moves.and_then(|(offsets, _)| offsets.split_once([',', ' '])?.1.trim().parse().ok()).unwrap_or(0.0)
}

fn text(dom: &Dom, token: NodeId) -> String {
    let (mut text, mut node) = (String::new(), token + 1);
    while node < dom.end(token) {
        let glyph = dom.source_attr(node, "data-c").or_else(|| link(dom, node).rsplit('-').next()).and_then(character);
        text.extend(glyph);
        if dom.source_name(dom.parent(node)) == "text" {
            text.push_str(dom.text(node));
        }
        // The parts of a glyph have other codes.
        node = if glyph.is_some() { dom.end(node) } else { node + 1 };
    }
    let is_stretched = dom.children(token).any(|part| dom.source_name(part) == INNER);
    match text.chars().next() {
        Some('⎡') if !text.contains('⎣') => "⌈".into(),
        Some('⎤') if !text.contains('⎦') => "⌉".into(),
        Some(first) if is_stretched || ('⎛'..='⎭').contains(&first) => whole_bracket(first).into(),
        _ => text,
    }
}
