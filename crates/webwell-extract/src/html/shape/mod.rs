//! Reduces a parsed page to what a reader sees.

use super::tree::{Attr, BODY, Dom, Edits, Tag};

pub(super) fn shape(dom: &mut Dom) {
    let mut edits = Edits::new(dom);
    for id in dom.descendants(BODY) {
        let unseen = matches!(
            dom.tag(id),
            Tag::Script
                | Tag::Style
                | Tag::Title
                | Tag::Meta
                | Tag::Link
                | Tag::Template
                | Tag::Noscript
                | Tag::Select
                | Tag::Textarea
                | Tag::Svg
                | Tag::Media
        );
        if unseen
            || dom.attr(id, Attr::Hidden).is_some()
            || dom.attr(id, Attr::Style).is_some_and(|style| style.replace(' ', "").contains("display:none"))
        {
            edits.remove(id);
        }
    }
    edits.apply(dom);
}
