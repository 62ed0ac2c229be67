//! Reads the HTML that MathJax draws. Its elements are named after MathML's, with boxes between them.

use super::drawn::{Pieces, character, children, element, ems, fraction, gap, multiscripts, nodes, row, token};
use crate::html::tree::{Dom, NodeId, Tag};

pub(super) fn rebuild(dom: &Dom, id: NodeId) -> Pieces {
    let parts = children(dom, id);
    let slot = |name| row(find_slot(dom, id, name));
    let has_child = |test: fn(&str) -> bool| parts.iter().any(|&part| test(name(dom, part)));
    match (name(dom, id), &parts[..]) {
        _ if dom.tag(id) == Tag::Text => token("mo", dom.text(id)),
        ("mi", &[glyph]) if dom.has_class(glyph, "TEX-C") => token("mi mathvariant=script", &text(dom, id)),
        (kind @ ("mi" | "mn" | "mo" | "ms" | "mtext" | "c"), _) => token(kind, &text(dom, id)),
        ("mphantom" | "surd", _) => Vec::new(),
        ("mspace", _) => gap(ems(dom, id, "width")),
        ("frac", _) => fraction(dom.source_attr(id, "atop").is_none(), [slot("num"), slot("den")]),
        ("msqrt", _) => element("msqrt", [nodes(parts)]),
        ("mroot", &[index, body]) => element("mroot", [row([body]), row([index])]),
        ("menclose", _) if has_child(|name| name.ends_with("strike")) => {
            element("menclose notation=strike", [nodes(parts)])
        }
        (kind, &[base, script]) if name(dom, script) == "script" => match children(dom, script)[..] {
            [upper, _, lower] if matches!(kind, "msubsup" | "munderover") => {
                element("msubsup", [base, lower, upper].map(|part| row([part])))
            }
            _ => element(if matches!(kind, "msub" | "munder") { "msub" } else { "msup" }, [row([base]), row([script])]),
        },
        ("mover", _) => element("mover", [slot("base"), slot("over")]),
        ("munder", _) => element("munder", [slot("base"), slot("under")]),
        ("munderover", _) => element("munderover", [slot("base"), slot("under"), slot("over")]),
        ("mmultiscripts", _) => {
            let side = |wanted| parts.iter().find(|&&part| name(dom, part) == wanted).map(|&side| children(dom, side));
            let pair = |rows: Vec<NodeId>| [row(rows.get(2).copied()), row(rows.first().copied())];
            let base = parts.iter().copied().filter(|&part| !matches!(name(dom, part), "scripts" | "prescripts"));
            multiscripts(row(base), pair(side("scripts").unwrap_or_default()), side("prescripts").map(pair))
        }
        ("labels", _) => [gap(None), nodes(parts)].into_iter().flatten().collect(),
        ("itable", _) if name(dom, dom.parent(id)) != "labels" => element("mtable", [nodes(parts)]),
        ("mtr" | "mlabeledtr", _) => element("mtr", [nodes(parts)]),
        ("mtd", _) => row(parts),
        _ => nodes(parts),
    }
}

fn name<'d>(dom: &Dom<'d>, id: NodeId) -> &'d str {
    dom.source_name(id).strip_prefix("mjx-").unwrap_or_default()
}

/// An element's own box of this name, and not one inside another of its arguments.
fn find_slot(dom: &Dom, id: NodeId, wanted: &str) -> Option<NodeId> {
    let next = |&node: &NodeId| {
        let is_box = matches!(name(dom, node), "box" | "dbox" | "dtable" | "row" | "munder");
        Some(if node == id || is_box { node + 1 } else { dom.end(node) }).filter(|&next| next < dom.end(id))
    };
    std::iter::successors(Some(id), next).find(|&node| name(dom, node) == wanted)
}

/// A style sheet draws the character that a class names, and the pieces of a stretched one.
fn text(dom: &Dom, token: NodeId) -> String {
    let (mut text, mut node) = (String::new(), token);
    while node < dom.end(token) {
        let named = dom.classes(node).find_map(|class| character(class.strip_prefix("mjx-c")?));
        let named = named.filter(|_| name(dom, node) != "c" || dom.end(node) == node + 1);
        text.extend(named.into_iter().chain(dom.text(node).chars()));
        node = if named.is_some() { dom.end(node) } else { node + 1 };
    }
    text
}
