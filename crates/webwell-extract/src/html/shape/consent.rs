//! Finds the cookie notices that no known class or id names.

use super::Shaper;
use super::widget::is_named;
use crate::html::tree::{Attr, BODY, Dom, NodeId, Tag};

/// An element with more nodes or text than this is more than a notice.
const MAX_NOTICE_NODES: usize = 80;
const MAX_NOTICE_BYTES: usize = 1500;

#[rustfmt::skip]
const ACCEPTING: [&str; 20] = [
    "accept", "allow all", "allow cookies", "agree", "i agree", "i accept", "i understand", "got it", "confirm my choices",
    "alle akzeptieren", "akzeptieren", "zustimmen", "einverstanden", "tout accepter", "j'accepte", "aceptar", "accetta",
    "aceitar", "同意", "接受",
];

impl Shaper<'_> {
    pub(super) fn consent_notice(&mut self, id: NodeId) {
        // Some sites put such a name on a wrapper of the whole page while the notice is up.
        if !holds_landmark(self.dom, id) {
            self.edits.remove(id);
        }
    }

    pub(super) fn dialog(&mut self, id: NodeId) {
        let label = self.dom.attr(id, Attr::AriaLabel).unwrap_or_default().to_ascii_lowercase();
        let is_dialog = self.dom.attr(id, Attr::Role) != Some("region");
        let named = || label.contains("cookie") || is_named(self.dom, id, &["cookie", "cookies", "consent", "gdpr"]);
        if label.contains("consent") || ((is_dialog || label.contains("banner")) && named()) {
            self.consent_notice(id);
        }
    }

    /// Removes the smallest box that holds a button which accepts, and sentences about cookies.
    pub(super) fn accepting_button(&mut self, button: NodeId) {
        let dom = self.dom;
        let texts = dom.descendants(button).take(4).map(|node| dom.text(node).trim_ascii());
        let accepts = |text: &str| {
            let opens_with = |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
            (1..30).contains(&text.len()) && ACCEPTING.into_iter().any(opens_with)
        };
        if !texts.into_iter().any(accepts) {
            return;
        }
        let boxes = dom.ancestors(button).take(6).take_while(|&node| dom.end(node) - node <= MAX_NOTICE_NODES);
        for notice in boxes.take_while(|&node| node > BODY) {
            let text = dom.line(notice, MAX_NOTICE_BYTES);
            if text.len() > MAX_NOTICE_BYTES || dom.descendants(notice).any(|node| dom.tag(node) == Tag::H1) {
                return;
            }
            if text.len() > 70 && text.to_ascii_lowercase().contains("cookie") {
                return self.consent_notice(notice);
            }
        }
    }
}

fn holds_landmark(dom: &Dom, id: NodeId) -> bool {
    (id..dom.end(id)).take(2000).any(|node| matches!(dom.tag(node), Tag::Main | Tag::Article))
}
