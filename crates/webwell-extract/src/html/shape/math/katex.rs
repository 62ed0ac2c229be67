//! Reads the HTML that KaTeX draws. Whatever stands above something else is a stack, which lists its rows from the bottom up.

use std::collections::BTreeMap;

use super::drawn::{
    Pieces, children, element, ems, fraction, gap, multiscripts, nodes, row, styled, token, whole_bracket,
};
use crate::html::limits::{MAX_FORMULA_COLUMNS, NEAR_NODES, WRAPPERS};
use crate::html::tree::{Attr, Dom, NodeId, Tag};

/// A class, and the token that it makes of its text.
const FONTS: [(&str, &str); 7] = [
    ("mathbf", "mi mathvariant=bold"),
    ("boldsymbol", "mi mathvariant=bold"),
    ("mathbb", "mi mathvariant=double-struck"),
    ("mathcal", "mi mathvariant=script"),
    ("mathscr", "mi mathvariant=script"),
    ("mathfrak", "mi mathvariant=fraktur"),
    ("mathrm", "mi"),
];
/// A tall bracket is a drawing, which only its width tells apart.
const TALL_BRACKETS: [(&str, [&str; 2]); 4] =
    [("0.875em", ["(", ")"]), ("0.667em", ["[", "]"]), ("0.333em", ["|", "|"]), ("0.556em", ["‖", "‖"])];

pub(super) fn rebuild(dom: &Dom, id: NodeId) -> Pieces {
    let (parts, is) = (children(dom, id), |class| has_class(dom, id, class));
    match &parts[..] {
        _ if dom.tag(id) == Tag::Text => token(token_name(dom, dom.parent(id)), dom.text(id)),
        _ if is("vlist-s") || dom.tag(id) == Tag::Svg || styled(dom, id, "color") == Some("transparent") => Vec::new(),
        _ if is("mop") && is_word(dom, id) => token("mi", &dom.line(id, usize::MAX)),
        // It also spaces every operator, as TeX will again.
        [] if is("mspace") => {
            let sides = [dom.previous(id), dom.following(id).next()];
            let parts_values = sides.iter().all(|side| side.is_some_and(|side| dom.has_class(side, "mord")));
            if parts_values { gap(ems(dom, id, "margin-right")) } else { Vec::new() }
        }
        _ if is("tag") => [gap(None), token("mtext", &dom.line(id, usize::MAX))].into_iter().flatten().collect(),
        _ if is("mult") => token("mo", &tall_bracket(dom, id)),
        _ if is("mtable") => table(dom, &parts),
        [base @ .., scripts] if has_class(dom, *scripts, "msupsub") => {
            let rows = stack(dom, *scripts);
            // Only a stack that reaches under the line has this class.
            let has_lower = rows.len() > 1 || dom.opening(*scripts, 1).any(|list| dom.has_class(list, "vlist-t2"));
            let (lower, upper) = rows.split_at(rows.len().min(has_lower.into()));
            multiscripts(row(base.to_vec()), [row(lower.to_vec()), row(upper.to_vec())], None)
        }
        &[index, body] if has_class(dom, index, "root") => element("mroot", [row([body]), row([index])]),
        _ if is("sqrt") => element("msqrt", [nodes(parts)]),
        &[list] if dom.classes(list).any(|class| matches!(class, "vlist" | "vlist-t")) => {
            stacked(dom, id).unwrap_or_else(|| nodes(parts))
        }
        _ => nodes(parts),
    }
}

/// Newer versions put a prefix before common words.
fn has_class(dom: &Dom, id: NodeId, wanted: &str) -> bool {
    dom.classes(id).any(|class| class.trim_start_matches("katex-") == wanted)
}

fn token_name(dom: &Dom, span: NodeId) -> &'static str {
    let font = FONTS.iter().find(|font| dom.has_class(span, font.0)).map(|font| font.1);
    if dom.has_class(dom.parent(span), "text") { "mtext" } else { font.unwrap_or("mo") }
}

/// Whether it is a name such as `log`, some of whose letters may have a box each.
fn is_word(dom: &Dom, id: NodeId) -> bool {
    dom.end(id) - id <= NEAR_NODES && dom.descendants(id).all(|node| dom.attr(node, Attr::Class).is_none())
}

/// The rows of the first stack in an element.
fn stack(dom: &Dom, id: NodeId) -> Vec<NodeId> {
    let list = dom.opening(id, NEAR_NODES).find(|&node| dom.attr(node, Attr::Class) == Some("vlist"));
    list.map(|list| children(dom, list)).unwrap_or_default()
}

/// An element that is one stack. `None` if its rows can be read as they come.
fn stacked(dom: &Dom, id: NodeId) -> Option<Pieces> {
    let (rows, is) = (stack(dom, id), |class| has_class(dom, id, class));
    // A row opens with a strut.
    let holds = |row, class| dom.opening(row, WRAPPERS).any(|node| has_class(dom, node, class));
    let marked = |tag, base, mark| element(tag, [row([base]), token("mo", mark)]);
    Some(match rows[..] {
        [lower, .., upper] if is("mfrac") => fraction(rows.len() > 2, [row([upper]), row([lower])]),
        [base, _] if is("overline") => marked("mover", base, "‾"),
        [_, base] if is("underline") => marked("munder", base, "‾"),
        [brace, base] if is("munder") && holds(brace, "stretchy") => marked("munder", base, "⏟"),
        [base, brace] if is("mover") && holds(brace, "stretchy") => marked("mover", base, "⏞"),
        [label, base] if is("munder") => element("munder", [row([base]), row([label])]),
        [base, label] if is("mover") => element("mover", [row([base]), row([label])]),
        [base, mark] if is("accent") && holds(mark, "overlay") => marked("mover", base, "→"),
        [base, mark] if is("accent") && holds(mark, "accent-body") => element("mover", [row([base]), row([mark])]),
        // Nothing names a wide accent.
        [base, _] if is("accent") => marked("mover", base, "?"),
        [body, frame] if holds(frame, "fbox") => element("menclose notation=box", [row([body])]),
        [body, line] if drawing(dom, line).is_some_and(|svg| dom.attr(svg, Attr::Width) == Some("100%")) => {
            element("menclose notation=strike", [row([body])])
        }
        _ if is("op-limits") => {
            let base = rows.iter().position(|&row| !holds(row, "sizing"))?;
            multiscripts(row([rows[base]]), [row(rows[..base].to_vec()), row(rows[base + 1..].to_vec())], None)
        }
        [upper, arrow, ref lower @ ..] if is("x-arrow") => {
            let ends = |side| dom.descendants(arrow).any(|node| dom.source_attr(node, "preserveaspectratio") == side);
            let sign = match (ends(Some("xMinYMin slice")), ends(Some("xMaxYMin slice"))) {
                (true, true) => "↔",
                (true, false) => "←",
                _ => "→",
            };
            multiscripts(token("mo", sign), [row(lower.to_vec()), row([upper])], None)
        }
        _ => return None,
    })
}

fn drawing(dom: &Dom, id: NodeId) -> Option<NodeId> {
    dom.opening(id, NEAR_NODES).find(|&node| dom.tag(node) == Tag::Svg)
}

fn tall_bracket(dom: &Dom, id: NodeId) -> String {
    let drawn = || {
        let width = dom.attr(drawing(dom, id)?, Attr::Width)?;
        let pair = TALL_BRACKETS.iter().find(|known| known.0 == width)?.1;
        Some(pair[usize::from(dom.has_class(dom.parent(id), "mclose"))].to_owned())
    };
    let piece = || dom.descendants(id).find_map(|node| dom.text(node).chars().find(|c| ('∣'..='⎭').contains(c)));
    // Of a square bracket in pieces, the first is its foot.
    let whole = |piece| match piece {
        '⎣' => '[',
        '⎦' => ']',
        other => whole_bracket(other),
    };
    piece().map(|piece| whole(piece).into()).or_else(drawn).unwrap_or_else(|| "?".into())
}

/// Each column is a stack, so the cells of a row are those at one height.
fn table(dom: &Dom, parts: &[NodeId]) -> Pieces {
    let columns = parts.iter().filter(|&&part| dom.classes(part).any(|class| class.starts_with("col-align")));
    let mut rows: BTreeMap<i32, Vec<Option<NodeId>>> = BTreeMap::new();
    for (column, &part) in columns.enumerate() {
        for (cell, index) in stack(dom, part).into_iter().zip(0..) {
            let strut = || ems(dom, dom.children(cell).next()?, "height");
            let level = ems(dom, cell, "top").zip(strut()).map_or(index, |(top, strut)| ((top + strut) * 100.0) as i32);
            let level =
                rows.range(level.saturating_sub(1)..=level.saturating_add(1)).next().map_or(level, |row| *row.0);
            let cells = rows.entry(level).or_default();
            cells.resize(column.min(MAX_FORMULA_COLUMNS).max(cells.len()), None);
            cells.push(Some(cell));
        }
    }
    element("mtable", rows.into_values().map(|cells| element("mtr", cells.into_iter().map(row))))
}
