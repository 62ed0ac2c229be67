//! Decides what each element is, by its tag, style, role and names, and hands it to the step that reads it.

use super::shaper::Shaper;
use super::traits::Traits;
use super::values::shows_text;
use super::widget::{Widget, is_named};
use super::{code, notes};
use crate::html::css::{Flag, Style};
use crate::html::limits::{
    MAX_CALLOUT_NODES, MAX_CONTROL_BYTES, MAX_CONTROLS_NODES, MAX_NOTICE_BYTES, MAX_ROLE_HEADING_BYTES,
    MAX_ROLE_HEADING_NODES, NEAR_NODES, NEAR_SIBLINGS,
};
use crate::html::tree::{Attr, BODY, NodeId, Part, Tag};

#[rustfmt::skip]
const CALLOUT_TITLES: [&str; 24] = [
    "note", "warning", "caution", "tip", "important", "info", "information", "danger", "hint", "attention", "pitfall",
    "deprecated", "hinweis", "warnung", "achtung", "remarque", "avertissement", "nota", "注意", "警告", "提示", "小心", "重要",
    "примечание",
];

impl Shaper<'_> {
    /// Records the edits for one element.
    pub(super) fn element(&mut self, id: NodeId) {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        match tag {
            Tag::Script => return self.script(id),
            Tag::Math | Tag::MathJax if self.formula(id) => return,
            Tag::Svg if self.svg_formula(id) => return,
            Tag::Svg => return self.drawing(id),
            Tag::Link => {
                self.hidden.has_linked_sheet |= dom.attr(id, Attr::Rel).is_some_and(|rel| rel.contains("stylesheet"));
                return self.edits.remove(id);
            }
            Tag::Input if dom.attr(id, Attr::Type) == Some("checkbox") => {}
            Tag::Input | Tag::Textarea if dom.attr(id, Attr::Readonly).is_some() => {}
            Tag::Textarea if shows_text(dom, id) => {}
            Tag::Base
            | Tag::Fallback
            | Tag::Frame
            | Tag::Input
            | Tag::Media
            | Tag::Meta
            | Tag::Rp
            | Tag::Rt
            | Tag::Select
            | Tag::Style
            | Tag::Template
            | Tag::Textarea
            | Tag::Title
            | Tag::Void => return self.edits.remove(id),
            _ => {}
        }
        let Some(traits) = self.visible_traits(id) else { return };
        if let Some(part) = traits.part {
            self.edits.set_part(id, part);
        }
        if !traits.style.is_plain() {
            self.by_style(id, traits.style);
        }
        self.by_tag(id, traits.style);
        // What replaces an element would stay, even if the element proves to be hidden.
        let is_undecided = [&self.hidden.undecided, &self.hidden.answers].iter().any(|ids| ids.last() == Some(&id));
        let replaces = |widget: &Widget| {
            matches!(widget, Widget::Formula | Widget::DrawnFormula | Widget::Emoji | Widget::Picture | Widget::Since)
        };
        if let Some(widget) = traits.widget.filter(|widget| !(is_undecided && replaces(widget))) {
            self.by_widget(id, widget);
        }
        match tag {
            _ if dom.end(id) > id + 2 || is_undecided || self.edits.is_removed(id) => {}
            Tag::A | Tag::Span if dom.attr(id, Attr::MaskedAddress).is_some() => self.unmask(id),
            Tag::Span | Tag::Sup | Tag::Small | Tag::Div => self.cents(id, traits.style),
            Tag::Img => self.formula_image(id),
            _ => {}
        }
    }

    /// What is known of an element, or `None` once it has been removed as hidden.
    pub(super) fn visible_traits(&mut self, id: NodeId) -> Option<Traits> {
        let traits = self.traits.read(id);
        let style = traits.style;
        if style.colour.is_some() || style.background.is_some() {
            self.note_background(id, style);
        }
        if traits.widget == Some(Widget::ScreenReader) {
            self.screen_reader_text(id);
            return None;
        } else if let Some(hiding) = style.hiding() {
            self.hide(id, hiding, style);
        } else if self.dom.tag(id) == Tag::Noscript {
            self.hidden.undecided.push(id);
        } else if style.colour.is_some_and(|colour| self.is_camouflaged(id, colour)) {
            self.conceal(id, style);
        }
        (!self.edits.is_removed(id)).then_some(traits)
    }

    fn by_style(&mut self, id: NodeId, style: Style) {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        if style.has(Flag::Unselectable) {
            self.gutter(id);
        }
        if self.in_code(id) {
            if tag == Tag::Span && style.has(Flag::Block) {
                self.edits.retag(id, Tag::Div);
            }
            return;
        }
        if style.has(Flag::KeepsLines) && tag == Tag::Div && style.has(Flag::Monospace) {
            return self.code_block(id);
        } else if style.has(Flag::KeepsLines) && tag != Tag::Pre {
            self.edits.set_attr(id, Attr::KeepLines, "");
        }
        if style.has(Flag::SeparatesChildren) && !matches!(tag, Tag::Pre | Tag::Code) {
            self.separate_children(id);
        }
        if style.has(Flag::Block) && !tag.is_block() {
            self.separate(id);
            if dom.end(id) < dom.end(dom.parent(id)) {
                self.separate(dom.end(id));
            }
        }
        // Icons are aligned in the same way as exponents.
        let has_text = || dom.opening(id, NEAR_SIBLINGS).any(|node| dom.trimmed_len(node) > 0);
        let is_plain = matches!(tag, Tag::Span | Tag::Font);
        if style.has(Flag::Struck) && tag != Tag::Del {
            if is_plain { self.edits.retag(id, Tag::Del) } else { self.edits.set_attr(id, Attr::Struck, "") }
        } else if is_plain && (style.has(Flag::Raised) || style.has(Flag::Lowered)) && has_text() {
            self.edits.retag(id, if style.has(Flag::Raised) { Tag::Sup } else { Tag::Sub });
        }
    }

    fn by_tag(&mut self, id: NodeId, style: Style) {
        let dom = self.dom;
        match dom.tag(id) {
            Tag::Pre => self.code_block(id),
            Tag::Code => self.code_span(id),
            Tag::Table => self.code_table(id),
            Tag::A => self.link(id),
            Tag::Label => self.radio_label(id),
            Tag::Button if code::is_copy_button(dom, id) => self.edits.remove(id),
            Tag::Button => {
                self.accepting_button(id);
                self.row_of_buttons(id);
            }
            Tag::Iframe => self.frame(id),
            Tag::Input | Tag::Textarea if dom.attr(id, Attr::Type) != Some("checkbox") => self.field(id, style),
            Tag::Ol => self.number_items(id, style),
            Tag::Ul if style.has(Flag::LetterMarkers) || style.has(Flag::RomanMarkers) => self.number_items(id, style),
            Tag::Li => self.icon_item(id),
            Tag::Td | Tag::Th => self.icon_cell(id),
            tag if tag.is_heading() && tag != Tag::H1 => self.callout_title(id),
            _ => {}
        }
    }

    /// The title of a box such as a warning does not start a section, as the text after the box is not part of it.
    fn callout_title(&mut self, heading: NodeId) {
        let (dom, parent) = (self.dom, self.dom.parent(heading));
        let is_box =
            matches!(dom.tag(parent), Tag::Div | Tag::Aside | Tag::Blockquote | Tag::Header | Tag::Td | Tag::Th);
        if !is_box || heading - parent > 2 * NEAR_NODES || dom.end(parent) - parent > MAX_CALLOUT_NODES {
            return;
        }
        let is_callout = |node| {
            matches!(dom.attr(node, Attr::Role), Some("note" | "alert"))
                || dom.classes(node).any(|class| CALLOUT_TITLES[..5].contains(&class))
                || is_named(dom, node, &["admonition", "callout"])
        };
        let has_title = || {
            let label = dom.label(heading).unwrap_or_default().to_lowercase();
            CALLOUT_TITLES.contains(&label.trim_matches(|c: char| !c.is_alphabetic()))
                && dom.attr(heading, Attr::Id).is_none()
                && !is_named(dom, parent, &["section", "sect", "refsect", "refsection"])
        };
        let is_small = |&node: &NodeId| node > BODY && dom.end(node) - node <= MAX_CALLOUT_NODES;
        if (parent..heading).all(|node| dom.trimmed_len(node) == 0)
            && (has_title()
                || ([parent, dom.parent(parent)].into_iter().filter(is_small).any(is_callout)
                    && !(dom.end(heading)..dom.end(parent)).any(|node| dom.tag(node) == dom.tag(heading))))
        {
            self.edits.set_attr(heading, Attr::Callout, "");
        }
    }

    /// Text for screen readers is not shown, but a lone sign in it is one that the page draws, as a fraction's bar.
    fn screen_reader_text(&mut self, id: NodeId) {
        let dom = self.dom;
        if !(dom.end(id) == id + 2 && matches!(dom.text(id + 1), "/" | "⁄" | "+" | "−")) {
            self.conceal(id, Style::default());
        }
    }

    /// Gives a plain box the tag that its role stands for.
    fn by_role(&mut self, id: NodeId, tag: Tag) {
        const HEADINGS: [Tag; 6] = [Tag::H1, Tag::H2, Tag::H3, Tag::H4, Tag::H5, Tag::H6];
        let dom = self.dom;
        let level = || dom.attr(id, Attr::AriaLevel).and_then(|level| level.parse().ok()).unwrap_or(2_usize);
        let outer = self.edits.tag(dom.parent(id));
        let fits = match tag {
            Tag::Tbody => outer == Some(Tag::Table),
            Tag::Tr => matches!(outer, Some(Tag::Table | Tag::Tbody)),
            Tag::Td | Tag::Th => outer == Some(Tag::Tr),
            // Some sites give the role to whole comments, so that a screen reader can jump between them.
            Tag::H2 => {
                dom.end(id) - id < MAX_ROLE_HEADING_NODES
                    && dom
                        .descendants(id)
                        .all(|node| dom.tag(node) != Tag::P && dom.trimmed_len(node) < MAX_ROLE_HEADING_BYTES)
            }
            _ => true,
        };
        if fits && matches!(dom.tag(id), Tag::Div | Tag::P | Tag::Span) {
            if tag.is_cell() {
                self.icon_cell(id);
            }
            self.edits.retag(id, if tag.is_heading() { HEADINGS[level().clamp(1, 6) - 1] } else { tag });
        }
    }

    fn by_widget(&mut self, id: NodeId, widget: Widget) {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        match widget {
            Widget::Controls | Widget::Ligature if dom.end(id) - id < MAX_CONTROLS_NODES => self.edits.remove(id),
            Widget::SmallControl if self.is_small_control(id) => self.edits.remove(id),
            Widget::ControlOf(generator) if self.is_made_by(generator) => {
                if let Some(mark) = dom.children(id).find(|&node| dom.has_class(node, "since")) {
                    self.stable_since(mark, id);
                }
                self.edits.remove(id);
            }
            Widget::Since => self.stable_since(id, id),
            Widget::PossibleConsent if dom.line(id, MAX_NOTICE_BYTES).to_ascii_lowercase().contains("cookie") => {
                self.consent_notice(id);
            }
            Widget::DiffLine(sign) if dom.end(id) > id + 1 && !self.in_code(id) => {
                self.edits.insert(id + 1, Tag::Text, None, &format!("{sign} "));
            }
            Widget::Consent => self.consent_notice(id),
            Widget::Dialog => self.dialog(id),
            Widget::Role(tag) => self.by_role(id, tag),
            Widget::TabPanel => self.self_labelled_panel(id),
            // phpBB's name for the text of a post is a common word.
            Widget::Content
                if [dom.parent(id), dom.parent(dom.parent(id))].iter().any(|&node| dom.has_class(node, "postbody")) =>
            {
                self.edits.set_part(id, Part::Post);
            }
            Widget::Formula => _ = self.formula(id),
            Widget::DrawnFormula => self.drawn_formula(id),
            Widget::Picture if tag != Tag::Img => self.rating_picture(id),
            Widget::Gutter => self.gutter(id),
            Widget::Listing => self.listing(id),
            Widget::Signature => self.signature(id),
            Widget::TabList => self.tab_list(id, |_| true),
            Widget::TabLabel => self.edits.retag(id, Tag::Summary),
            Widget::NoteRef if tag == Tag::A => self.note_ref(id),
            Widget::Sidenote if tag == Tag::Span => self.sidenote(id),
            Widget::Layout => self.edits.set_attr(id, Attr::Role, "presentation"),
            Widget::Emoji if tag == Tag::Img => {
                self.edits.replace(id, Tag::Text, None, dom.attr(id, Attr::Alt).unwrap_or_default());
            }
            _ => {}
        }
    }

    /// Sphinx gives the same role to a heading's link back to the contents as to the arrow after a footnote.
    fn is_small_control(&self, id: NodeId) -> bool {
        let dom = self.dom;
        let fills_heading = dom.tag(id) == Tag::A && dom.tag(dom.parent(id)).is_heading();
        !fills_heading
            && dom.label(id).is_some_and(|label| label.len() <= MAX_CONTROL_BYTES)
            && !(id..dom.end(id)).any(|node| matches!(dom.tag(node), Tag::Pre | Tag::Code))
    }

    /// Links within the page: footnote marks, and the permalinks of headings.
    fn link(&mut self, id: NodeId) {
        let dom = self.dom;
        let Some((page, fragment)) = dom.attr(id, Attr::Href).and_then(|href| href.split_once('#')) else { return };
        if page.ends_with("/email-protection") {
            return self.unmask_link(id, fragment);
        }
        let Some(label) = dom.label(id) else { return };
        let label = label.trim_matches(['\u{200B}', '\u{FE0E}', '\u{FE0F}', ' ']);
        let raised = dom.tag(dom.parent(id)) == Tag::Sup || dom.children(id).any(|child| dom.tag(child) == Tag::Sup);
        let is_symbol = matches!(label, "¶" | "§" | "#" | "🔗" | "⚓" | "◆" | "↩" | "\u{F0C1}");
        if is_symbol
            || (label.is_empty() && page.is_empty())
            || dom.has_class(id, "headerlink") && page.is_empty() && label.len() < 5
        {
            for child in dom.children(id).filter(|&child| dom.tag(child) != Tag::Img) {
                self.edits.remove(child);
            }
            // The permalink, in the heading or just after it, may be the only place that has its id.
            let heading =
                [Some(dom.parent(id)), dom.previous(id)].into_iter().flatten().find(|&node| dom.tag(node).is_heading());
            let Some(heading) = heading else { return };
            if dom.attr(heading, Attr::Id).is_none() {
                self.edits.set_attr(heading, Attr::Id, fragment);
            }
            // Sphinx and MkDocs name their permalinks so, whatever the theme.
            if dom.has_class(id, "headerlink") && dom.parent(heading) > BODY {
                self.edits.set_part(dom.parent(heading), Part::Body);
            }
        } else if raised || (page.is_empty() && notes::is_mark(dom, id, label)) {
            self.note_ref(id);
        } else if page.is_empty() && dom.tag(dom.parent(id)).is_heading() {
            // A heading that links to itself or back to the contents is just a heading.
            self.edits.retag(id, Tag::Span);
            if let Some(name) = dom.attr(id, Attr::Name).filter(|_| dom.attr(id, Attr::Id).is_none()) {
                self.edits.set_attr(id, Attr::Id, name);
            }
        }
    }
}
