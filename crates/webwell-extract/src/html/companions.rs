//! Adds to the chosen content what belongs with it: its formulas and code, its other tabs, and its footnotes.

use foldhash::HashSet;

use super::tree::{Attr, Dom, NodeId, Tag};

/// How many nodes away the text beside a block may be.
const REACH: usize = 40;

pub(super) fn add(dom: &Dom, keep: &mut [bool]) {
    let mut cited = HashSet::default();
    let mut tabs_end = 0;
    for id in 0..dom.len() {
        match dom.tag(id) {
            Tag::Math | Tag::Pre if dom.end(id) > id + 1 && !keep[id + 1] => {
                keep[id + 1] = is_among_kept(dom, keep, id)
            }
            Tag::NoteRef if keep[id + 1] => _ = cited.insert(dom.text(id + 1)),
            Tag::Summary if id >= tabs_end && is_tab(dom, id) => tabs_end = complete_tabs(dom, keep, id),
            Tag::Text => {}
            _ if !cited.is_empty() && dom.attr(id, Attr::Note).is_some_and(|label| cited.remove(label)) => {
                keep[id..dom.end(id)].fill(true);
            }
            _ => {}
        }
    }
}

fn is_word(dom: &Dom, id: NodeId) -> bool {
    dom.tag(id) == Tag::Text && !dom.is_blank(id)
}

/// A formula follows the text that leads to it. Code must also have kept text after it, or share its parent.
fn is_among_kept(dom: &Dom, keep: &[bool], id: NodeId) -> bool {
    let before = (0..id).rev().take(REACH).find(|&node| is_word(dom, node));
    let after = (dom.end(id)..dom.len()).take(REACH).find(|&node| is_word(dom, node));
    before.is_some_and(|before| {
        keep[before] && (dom.tag(id) == Tag::Math || before > dom.parent(id) || after.is_some_and(|after| keep[after]))
    })
}

fn is_tab(dom: &Dom, id: NodeId) -> bool {
    dom.tag(id) == Tag::Summary && dom.attr(id, Attr::Role) == Some("tab")
}

/// A kept panel has its label. Tabs of code are alternatives, so they are kept as a set. Returns where the set ends.
fn complete_tabs(dom: &Dom, keep: &mut [bool], first: NodeId) -> NodeId {
    let next = |id: NodeId| dom.following(id).find(|&node| !dom.is_blank(node));
    let labels = std::iter::successors(Some(first), |&label| next(next(label)?).filter(|&node| is_tab(dom, node)));
    let tabs: Vec<_> = labels.filter_map(|label| Some((label, next(label)?))).collect();
    let inside = |panel: NodeId| (panel..dom.end(panel)).take(2000);
    let has_kept = |keep: &[bool], panel| inside(panel).any(|node| keep[node] && is_word(dom, node));
    let is_wanted = tabs.iter().any(|tab| has_kept(keep, tab.1)) || is_among_kept(dom, keep, first);
    let has_code = tabs.iter().any(|tab| inside(tab.1).any(|node| dom.tag(node) == Tag::Pre));
    for &(label, panel) in &tabs {
        if is_wanted && has_code {
            keep[panel..dom.end(panel)].fill(true);
        }
        let kept = has_kept(keep, panel);
        keep[label..dom.end(label)].fill(kept);
    }
    tabs.last().map_or(first, |tab| tab.1)
}
