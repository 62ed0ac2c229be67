//! Reduces a parsed page to what a reader sees, in plain elements that the selector and the writer understand.
//!
//! One pass reads each element and records edits, and a second applies them. Afterwards nothing hidden is left,
//! a code block is a `Pre` around one text, a formula is a `Math` around its TeX, each tab opens with its label,
//! and footnotes carry their labels. Every look around an element is bounded, so the work is linear.

mod code;
mod hidden;
mod language;
mod lines;
mod math;
mod mathml;
mod notes;
mod sheet;
mod style;
mod tabs;
mod widget;

use std::cell::OnceCell;

use foldhash::HashMap;

use super::tree::{Attr, BODY, Dom, Edits, NodeId, Tag};
use crate::{Error, Stop};
use sheet::Sheet;
use style::{Hiding, Style};
use widget::Widget;

pub(super) fn shape(dom: &mut Dom, stop: &Stop) -> Result<(), Error> {
    let mut shaper = Shaper::new(dom);
    let mut sheet = Sheet::new(dom);
    let mut id = BODY + 1;
    while id < dom.len() {
        stop.check()?;
        if dom.tag(id) != Tag::Text && !shaper.edits.is_removed(id) && !shaper.element(id, &mut sheet) {
            id = dom.end(id);
        } else {
            id = if shaper.edits.is_removed(id) { dom.end(id) } else { id + 1 };
        }
    }
    shaper.settle_hidden();
    shaper.flatten_code(stop)?;
    shaper.find_delimited_math();
    let Shaper { mut edits, streams, .. } = shaper;
    for (placeholder, content) in streams {
        edits.fill(placeholder, content);
    }
    edits.apply(dom);
    Ok(())
}

struct Shaper<'d> {
    dom: &'d Dom<'d>,
    edits: Edits,
    ids: OnceCell<HashMap<&'d str, NodeId>>,
    hidden: hidden::Hidden,
    notes: notes::Notes,
    /// Blocks of code and signatures, to be flattened once it is known what is hidden in them.
    code: Vec<(NodeId, code::Form)>,
    /// Placeholders, each with the content that was streamed in for it.
    streams: Vec<(NodeId, NodeId)>,
    /// Whether the page loads a script that typesets TeX in its text.
    typesets_math: bool,
}

/// What an element's attributes and the style sheet say about it.
#[derive(Default)]
struct Traits {
    widget: Option<Widget>,
    style: Style,
    /// What another state of the page would show.
    revealing: Style,
}

impl<'d> Shaper<'d> {
    fn new(dom: &'d Dom<'d>) -> Self {
        Self {
            dom,
            edits: Edits::new(dom),
            ids: OnceCell::new(),
            hidden: hidden::Hidden::default(),
            notes: notes::Notes::default(),
            code: Vec::new(),
            streams: Vec::new(),
            typesets_math: false,
        }
    }

    /// The first element with this id, or the first anchor with this name.
    fn by_id(&self, name: &str) -> Option<NodeId> {
        let dom = self.dom;
        let named = |id| dom.attr(id, Attr::Id).or_else(|| dom.attr(id, Attr::Name).filter(|_| dom.tag(id) == Tag::A));
        let ids = self.ids.get_or_init(|| (0..dom.len()).rev().filter_map(|id| Some((named(id)?, id))).collect());
        ids.get(name).copied()
    }

    /// Records the edits for one element. False if its descendants need no visit.
    fn element(&mut self, id: NodeId, sheet: &mut Sheet) -> bool {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        match tag {
            Tag::Script => {
                self.script(id);
                return false;
            }
            Tag::Math | Tag::MathJax if self.formula(id) => return false,
            Tag::Template if dom.attr(id, Attr::ShadowRoot).is_some() => self.edits.retag(id, Tag::Other),
            Tag::Link => {
                self.hidden.has_linked_sheet |= dom.attr(id, Attr::Rel).is_some_and(|rel| rel.contains("stylesheet"));
                self.edits.remove(id);
            }
            Tag::Input if dom.attr(id, Attr::Type) == Some("checkbox") => {}
            Tag::Base
            | Tag::Fallback
            | Tag::Frame
            | Tag::Iframe
            | Tag::Input
            | Tag::Media
            | Tag::Meta
            | Tag::Rp
            | Tag::Rt
            | Tag::Select
            | Tag::Style
            | Tag::Svg
            | Tag::Template
            | Tag::Textarea
            | Tag::Title
            | Tag::Void => {
                self.edits.remove(id);
                return false;
            }
            _ => {}
        }
        let traits = self.traits(id, sheet);
        if let Some(hiding) = traits.style.hiding() {
            self.hide(id, hiding, &traits);
        } else if tag == Tag::Noscript {
            self.hidden.doubt(id);
        }
        if !self.edits.is_removed(id) {
            self.by_style(id, traits.style);
            self.by_tag(id);
            if let Some(widget) = traits.widget {
                self.by_widget(id, widget);
            }
        }
        !self.edits.is_removed(id)
    }

    fn traits(&self, id: NodeId, sheet: &mut Sheet) -> Traits {
        let dom = self.dom;
        let (mut widget, mut inline) = (None, Style::default());
        let closed_dialog = dom.tag(id) == Tag::Dialog && dom.attr(id, Attr::Open).is_none();
        let (mut hidden, mut shown, mut hidden_on_desktop) = (closed_dialog, false, false);
        for (name, value) in dom.attrs(id) {
            match name {
                Attr::Class => {
                    for class in value.split_ascii_whitespace() {
                        sheet.look_up(dom, id, class, false);
                        match widget::of_class(class) {
                            Some(Widget::Hidden) => hidden = true,
                            Some(Widget::ShownOnDesktop) => shown = true,
                            Some(Widget::HiddenOnDesktop) => hidden_on_desktop = true,
                            other => widget = widget.or(other),
                        }
                    }
                }
                Attr::Id => {
                    sheet.look_up(dom, id, value, true);
                    widget = widget::of_id(value).or(widget);
                }
                Attr::Style => inline = Style::parse(value),
                Attr::Hidden => hidden |= value != "until-found",
                Attr::Role if value == "tablist" => widget = Some(Widget::TabList),
                Attr::Role if value == "doc-noteref" => widget = Some(Widget::NoteRef),
                Attr::Role if value == "doc-backlink" => widget = Some(Widget::Chrome),
                Attr::Tex => widget = Some(Widget::Formula),
                _ => {}
            }
        }
        let (ruled, revealing) = sheet.take();
        let style = match (shown, hidden || hidden_on_desktop) {
            (true, _) if !hidden_on_desktop => ruled.then(Style::SHOWN),
            (_, true) => ruled.then(Style::HIDDEN),
            _ => ruled,
        };
        Traits { widget, style: style.then(inline), revealing }
    }

    fn by_style(&mut self, id: NodeId, style: Style) {
        if style.is_unselectable() {
            self.gutter(id);
        }
        if style.keeps_lines() && !self.in_code(id) {
            let tag = self.dom.tag(id);
            if tag == Tag::Div && style.is_monospace() {
                self.code_block(id);
            } else if tag != Tag::Pre {
                self.edits.set_attr(id, Attr::KeepLines, "");
            }
        }
    }

    fn by_tag(&mut self, id: NodeId) {
        let dom = self.dom;
        match dom.tag(id) {
            Tag::Pre => self.code_block(id),
            Tag::Code => self.code_span(id),
            Tag::Table => self.code_table(id),
            Tag::A => self.link(id),
            Tag::Button if code::is_copy_button(dom, id) => self.edits.remove(id),
            Tag::Div | Tag::P | Tag::Span => match dom.attr(id, Attr::Role) {
                Some("heading") => {
                    let level = dom.attr(id, Attr::AriaLevel).and_then(|level| level.parse().ok()).unwrap_or(2_usize);
                    self.edits.retag(id, [Tag::H1, Tag::H2, Tag::H3, Tag::H4, Tag::H5, Tag::H6][level.clamp(1, 6) - 1]);
                }
                Some("dialog" | "alertdialog" | "region") if self.is_consent_dialog(id) => self.edits.remove(id),
                Some("tabpanel") => self.self_labelled_panel(id),
                _ => {}
            },
            _ => {}
        }
    }

    fn by_widget(&mut self, id: NodeId, widget: Widget) {
        let (dom, tag) = (self.dom, self.dom.tag(id));
        match widget {
            Widget::Chrome if dom.end(id) - id < 1000 => self.edits.remove(id),
            // Some sites put such a class on a wrapper of the whole page while the notice is up.
            Widget::Consent if self.holds_main_landmark(id) => {}
            Widget::Consent | Widget::ScreenReader => self.edits.remove(id),
            Widget::KeepsLines if tag != Tag::Pre => self.edits.set_attr(id, Attr::KeepLines, ""),
            Widget::Formula => _ = self.formula(id),
            Widget::DrawnFormula => self.drawn_formula(id),
            Widget::Gutter => self.gutter(id),
            Widget::Listing => self.listing(id),
            Widget::Signature => self.signature(id),
            Widget::TabList => self.tab_list(id),
            Widget::TabLabel => self.edits.retag(id, Tag::Summary),
            Widget::NoteRef if tag == Tag::A => self.note_ref(id),
            Widget::Sidenote if tag == Tag::Span => self.sidenote(id),
            Widget::Layout => self.edits.set_attr(id, Attr::Role, "presentation"),
            Widget::Emoji if tag == Tag::Img => {
                self.edits.replace(id, Tag::Text, None, dom.attr(id, Attr::Alt).unwrap_or_default());
            }
            Widget::Struck if tag == Tag::Span => self.edits.retag(id, Tag::Del),
            _ => {}
        }
    }

    /// Links within the page: footnote marks, and the permalinks of headings.
    fn link(&mut self, id: NodeId) {
        let dom = self.dom;
        let Some((page, fragment)) = dom.attr(id, Attr::Href).and_then(|href| href.split_once('#')) else { return };
        let Some(label) = dom.label(id) else { return };
        let label = label.trim_matches(['\u{200B}', '\u{FE0E}', '\u{FE0F}', ' ']);
        let raised = dom.tag(dom.parent(id)) == Tag::Sup || dom.children(id).any(|child| dom.tag(child) == Tag::Sup);
        let is_symbol = matches!(label, "¶" | "§" | "#" | "🔗" | "⚓" | "↩" | "\u{F0C1}");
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
            if let Some(heading) = heading.filter(|&node| dom.attr(node, Attr::Id).is_none()) {
                self.edits.set_attr(heading, Attr::Id, fragment);
            }
        } else if raised || (page.is_empty() && label.starts_with('[') && label.ends_with(']')) {
            self.note_ref(id);
        }
    }

    fn is_consent_dialog(&self, id: NodeId) -> bool {
        let label = self.dom.attr(id, Attr::AriaLabel).unwrap_or_default().to_ascii_lowercase();
        let is_dialog = self.dom.attr(id, Attr::Role) != Some("region");
        let named = widget::is_named(self.dom, id, &["cookie", "cookies", "consent", "gdpr"])
            || label.contains("cookie")
            || label.contains("consent");
        named && (is_dialog || label.contains("banner") || label.contains("consent")) && !self.holds_main_landmark(id)
    }

    fn holds_main_landmark(&self, id: NodeId) -> bool {
        let dom = self.dom;
        (id..dom.end(id)).take(2000).any(|node| matches!(dom.tag(node), Tag::Main | Tag::Article))
    }
}
