//! Turns the boxes that a typesetter drew for a formula back into MathML, and that into TeX.

use super::mathml;
use crate::html::tree::{Dom, NodeId};

pub(super) enum Piece {
    /// A part of the drawing that is still to be rebuilt.
    Node(NodeId),
    Markup(String),
}

pub(super) type Pieces = Vec<Piece>;

/// `rebuild` gives the MathML for one node.
pub(super) fn tex(dom: &Dom, formula: NodeId, rebuild: fn(&Dom, NodeId) -> Pieces) -> String {
    let (mut markup, mut left) = (String::new(), element("math", [row([formula])]));
    left.reverse();
    while let Some(piece) = left.pop() {
        match piece {
            Piece::Markup(text) => markup.push_str(&text),
            Piece::Node(id) => left.extend(rebuild(dom, id).into_iter().rev()),
        }
    }
    mathml::markup_to_tex(&markup)
}

/// `tag` is a name, with any attributes after it.
pub(super) fn element(tag: &str, children: impl IntoIterator<Item = Pieces>) -> Pieces {
    let close = Piece::Markup(format!("</{}>", tag.split(' ').next().unwrap_or_default()));
    std::iter::once(Piece::Markup(format!("<{tag}>"))).chain(children.into_iter().flatten()).chain([close]).collect()
}

/// The nodes one after another, with nothing around them.
pub(super) fn nodes(ids: impl IntoIterator<Item = NodeId>) -> Pieces {
    ids.into_iter().map(Piece::Node).collect()
}

/// The nodes as one argument.
pub(super) fn row(ids: impl IntoIterator<Item = NodeId>) -> Pieces {
    element("mrow", [nodes(ids)])
}

pub(super) fn token(tag: &str, text: &str) -> Pieces {
    element(tag, [vec![Piece::Markup(htmlize::escape_text(text).into_owned())]])
}

/// A gap of one em, unless its width is known.
pub(super) fn gap(ems: Option<f32>) -> Pieces {
    element(&format!("mspace width={}em", ems.unwrap_or(1.0)), [])
}

pub(super) fn fraction(has_rule: bool, parts: [Pieces; 2]) -> Pieces {
    element(if has_rule { "mfrac" } else { "mfrac linethickness=0" }, parts)
}

/// A base with the scripts after it and before it, each as the lower and the upper one.
pub(super) fn multiscripts(base: Pieces, after: [Pieces; 2], before: Option<[Pieces; 2]>) -> Pieces {
    let before = before.into_iter().flat_map(|pair| std::iter::once(element("mprescripts", [])).chain(pair));
    element("mmultiscripts", std::iter::once(base).chain(after).chain(before))
}

pub(super) fn children(dom: &Dom, id: NodeId) -> Vec<NodeId> {
    dom.children(id).filter(|&child| !dom.is_blank(child)).collect()
}

/// The value of a property in an element's own style.
pub(super) fn styled<'d>(dom: &Dom<'d>, id: NodeId, property: &str) -> Option<&'d str> {
    let mut declarations = dom.source_attr(id, "style")?.split(';').filter_map(|one| one.split_once(':'));
    declarations.find(|(name, _)| name.trim() == property).map(|(_, value)| value.trim())
}

/// The same as a number of ems, if it is a plain length.
pub(super) fn ems(dom: &Dom, id: NodeId, property: &str) -> Option<f32> {
    styled(dom, id, property)?.strip_suffix("em")?.parse().ok()
}

pub(super) fn character(hex: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(hex, 16).ok()?)
}

/// The bracket that is drawn in pieces, from the first of them.
pub(super) fn whole_bracket(piece: char) -> char {
    match piece {
        '⎛' | '⎝' => '(',
        '⎞' | '⎠' => ')',
        '⎡' => '[',
        '⎤' => ']',
        '⎣' => '⌊',
        '⎦' => '⌋',
        '⎧' | '⎩' => '{',
        '⎫' | '⎭' => '}',
        '∣' => '|',
        '\u{E150}' => '⏞',
        '\u{E152}' => '⏟',
        other => other,
    }
}
