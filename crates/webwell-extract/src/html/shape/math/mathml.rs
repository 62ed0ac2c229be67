//! TeX for a `math` element: the page's own if it gives one, otherwise written from the MathML.

use unicode_normalization::char::decompose_compatible;

use super::commands::{FUNCTIONS, accent, accent_below, enclosure, font, space, symbol};
use crate::Stop;
use crate::html::limits::WRAPPERS;
use crate::html::tree::{self, Attr, BODY, Dom, NodeId, Tag};
use Step::{Node, Symbols, Tex};

pub(super) fn tex(dom: &Dom, math: NodeId) -> String {
    let is_tex =
        |node| dom.attr(node, Attr::Encoding).is_some_and(|encoding| encoding.to_ascii_lowercase().ends_with("tex"));
    if let Some(annotation) = dom.descendants(math).find(|&node| is_tex(node)) {
        return dom.descendants(annotation).map(|node| dom.text(node)).collect();
    }
    // Some publishers put a spoken form or a file name in the alternative text.
    let alt = dom.attr(math, Attr::Alt).filter(|alt| alt.contains(['\\', '^', '_', '=']) || dom.end(math) == math + 1);
    alt.or_else(|| dom.attr(math, Attr::Tex)).map_or_else(|| convert(dom, math), str::to_owned)
}

/// The same for the source of one `math` element.
pub(crate) fn markup_to_tex(markup: &str) -> String {
    tree::parse(markup, true, &Stop::default()).map(|dom| convert(&dom, BODY + 1)).unwrap_or_default()
}

/// What is still to be written, last first.
enum Step<'d> {
    Node(NodeId),
    Tex(&'d str),
    Symbols(&'d str),
}

fn convert(dom: &Dom, math: NodeId) -> String {
    let mut out = String::new();
    let mut steps = vec![Node(math)];
    while let Some(step) = steps.pop() {
        match step {
            Tex(tex) => push(&mut out, tex),
            Symbols(text) => {
                for mut c in text.trim().chars() {
                    // TeX sets letters in italics by itself.
                    if matches!(c, '\u{1D434}'..='\u{1D467}' | '\u{1D6E2}'..='\u{1D71B}' | 'ℎ') {
                        decompose_compatible(c, |plain| c = plain);
                    }
                    push(&mut out, symbol(c).unwrap_or(c.encode_utf8(&mut [0; 4])));
                }
            }
            Node(id) => steps.extend(expand(dom, id).into_iter().rev()),
        }
    }
    out
}

/// Appends, keeping a command's name apart from a letter that follows.
fn push(out: &mut String, tex: &str) {
    const LONGEST_COMMAND: usize = 16;
    let name = out.bytes().rev().take(LONGEST_COMMAND).take_while(u8::is_ascii_alphabetic).count();
    if name > 0 && out[..out.len() - name].ends_with('\\') && tex.starts_with(char::is_alphabetic) {
        out.push(' ');
    }
    out.push_str(tex);
}

/// Without a prefix such as `mml:`.
fn name<'d>(dom: &Dom<'d>, id: NodeId) -> &'d str {
    dom.source_name(id).rsplit(':').next().unwrap_or_default()
}

/// The text of a token, also inside rows that hold nothing else. Empty for anything larger.
fn word<'d>(dom: &'d Dom, id: NodeId) -> &'d str {
    let only_child = |&node: &NodeId| {
        let mut children = dom.children(node).filter(|&child| !dom.is_blank(child));
        let is_plain = matches!(name(dom, node), "mi" | "mn" | "mo" | "mtext" | "mrow" | "mstyle");
        children.next().filter(|_| is_plain && children.next().is_none())
    };
    std::iter::successors(Some(id), only_child).take(WRAPPERS + 1).last().map_or("", |node| dom.text(node).trim())
}

fn expand<'d>(dom: &'d Dom, id: NodeId) -> Vec<Step<'d>> {
    let parts: Vec<_> = dom.children(id).filter(|&child| !dom.is_blank(child)).collect();
    let joined = |open, separator, close| {
        let parts = parts.iter().flat_map(|&part| [Tex(separator), Node(part)]).skip(1);
        std::iter::once(open).chain(parts).chain([close]).collect()
    };
    let enclosed = |command: Option<_>| joined(Tex(command.unwrap_or_default()), "", Tex(command.map_or("", |_| "}")));
    let attr = |name| dom.source_attr(id, name);
    match (name(dom, id), &parts[..]) {
        _ if dom.tag(id) == Tag::Text => vec![Symbols(dom.text(id))],
        ("annotation" | "annotation-xml" | "mphantom" | "script" | "style", _) => Vec::new(),
        ("mspace", _) => vec![Tex(space(attr("width")))],
        ("mtext", []) if dom.end(id) > id + 1 => vec![Tex("\\,")],
        ("mtext", &[text]) if dom.tag(text) == Tag::Text => vec![Tex("\\text{"), Tex(dom.text(text)), Tex("}")],
        ("mi" | "mo", _) if FUNCTIONS.contains(&word(dom, id)) => vec![Tex("\\"), Tex(word(dom, id))],
        ("mi", _) => enclosed(font(attr("mathvariant"), word(dom, id))),
        ("mfrac", _) if matches!(attr("linethickness"), Some("0" | "0pt" | "0px" | "0em")) => {
            joined(Tex("{"), "\\atop ", Tex("}"))
        }
        ("mfrac", _) => joined(Tex("\\frac{"), "}{", Tex("}")),
        ("msqrt", _) => enclosed(Some("\\sqrt{")),
        ("mroot", &[base, index]) => vec![Tex("\\sqrt["), Node(index), Tex("]{"), Node(base), Tex("}")],
        ("menclose", _) => enclosed(attr("notation").and_then(enclosure)),
        ("mover", &[base, mark]) if let Some(open) = accent(word(dom, mark)) => vec![Tex(open), Node(base), Tex("}")],
        ("munder", &[base, mark]) if let Some(open) = accent_below(word(dom, mark)) => {
            vec![Tex(open), Node(base), Tex("}")]
        }
        ("msup" | "mover", &[base, upper]) => with_base(dom, base).chain(script("^{", upper)).collect(),
        ("msub" | "munder" | "msubsup" | "munderover" | "mmultiscripts", [base, rest @ ..]) => {
            let mut sides = rest.split(|&part| name(dom, part) == "mprescripts");
            let (after, before) = (sides.next().unwrap_or_default(), sides.next());
            let before = before.into_iter().flat_map(|before| std::iter::once(Tex("{}")).chain(scripts(dom, before)));
            before.chain(with_base(dom, *base)).chain(scripts(dom, after)).collect()
        }
        ("mfenced", _) => {
            let side = |name, usual| Symbols(dom.attr(id, name).unwrap_or(usual));
            joined(side(Attr::Open, "("), ",", side(Attr::Close, ")"))
        }
        ("mtable", _) => joined(Tex("\\begin{matrix}"), " \\\\ ", Tex("\\end{matrix}")),
        ("mtr" | "mlabeledtr", _) => joined(Tex(""), " & ", Tex("")),
        _ => enclosed(None),
    }
}

fn with_base<'d>(dom: &Dom, base: NodeId) -> impl Iterator<Item = Step<'d>> + use<'d> {
    let [open, close] = if word(dom, base).is_empty() { ["{", "}"] } else { ["", ""] };
    [Tex(open), Node(base), Tex(close)].into_iter()
}

fn script(open: &str, id: NodeId) -> [Step<'_>; 3] {
    [Tex(open), Node(id), Tex("}")]
}

/// From pairs of a lower and an upper script, either of which may be empty. An empty base keeps each pair in its column.
fn scripts<'d>(dom: &Dom, pairs: &[NodeId]) -> Vec<Step<'d>> {
    let column = |pair: &[NodeId]| {
        let present = ["_{", "^{"].into_iter().zip(pair).filter(|&(_, &id)| dom.end(id) > id + 1);
        std::iter::once(Tex("{}")).chain(present.flat_map(|(open, &id)| script(open, id))).collect::<Vec<_>>()
    };
    pairs.chunks(2).flat_map(column).skip(1).collect()
}
