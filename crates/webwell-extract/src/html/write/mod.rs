//! Writes the kept part of a tree as Markdown.

use super::tree::{Dom, Tag};

pub(super) fn markdown(dom: &Dom, keep: &[bool]) -> String {
    let mut out = String::new();
    let mut ends = Vec::new();
    for id in 0..dom.len() {
        let mut boundary = dom.tag(id).is_block() || dom.tag(id) == Tag::Br;
        while ends.pop_if(|end| *end <= id).is_some() {
            boundary = true;
        }
        if dom.tag(id).is_block() {
            ends.push(dom.end(id));
        }
        if boundary && !out.is_empty() && !out.ends_with('\n') {
            out.push_str("\n\n");
        }
        if keep[id] {
            out.extend(dom.text(id).chars().map(|c| if c.is_whitespace() { ' ' } else { c }));
        }
    }
    out
}
