//! Replaces each formula, however it is drawn, with its TeX.

mod commands;
mod drawn;
mod katex;
mod mathjax_html;
mod mathjax_svg;
pub(super) mod mathml;

use super::shaper::Shaper;
use crate::html::limits::{
    MAX_DELIMITED, MAX_DELIMITED_BYTES, MAX_DELIMITER_TRIES, MAX_FORMULA_NODES, MAX_WRAPPER_CHILDREN, WRAPPERS,
};
use crate::html::tree::{Attr, BODY, Dom, NodeId, Tag};

/// Opening and closing delimiters, and whether they make a display.
const DELIMITERS: [(&str, &str, bool); 4] =
    [("$$", "$$", true), ("\\[", "\\]", true), ("\\(", "\\)", false), ("$", "$", false)];

impl Shaper<'_> {
    pub(super) fn script(&mut self, id: NodeId) {
        let dom = self.dom;
        self.edits.remove(id);
        let text = dom.children(id).next().map_or("", |text| dom.text(text));
        let kind = dom.attr(id, Attr::Type).unwrap_or_default();
        if kind.starts_with("math/tex") {
            // Kramdown wraps the TeX in a commented CDATA section.
            let tex = text.trim().trim_start_matches("% <![CDATA[").trim_end_matches("%]]>");
            self.put_math(id, tex, kind.contains("display"));
        } else if !self.typesets_math {
            let start = &text[..text.floor_char_boundary(100)];
            let named = [dom.attr(id, Attr::Src).unwrap_or(start), kind];
            self.typesets_math =
                named.iter().any(|text| ["athjax", "athJax", "katex"].iter().any(|name| text.contains(name)));
        }
    }

    /// Takes a `math` element or a wrapper of a formula. False if no formula is in it.
    pub(super) fn formula(&mut self, id: NodeId) -> bool {
        let dom = self.dom;
        if self.in_code(id) {
            return false;
        }
        let inside =
            || (id..dom.end(id)).take(if dom.tag(id) == Tag::Div { MAX_WRAPPER_CHILDREN } else { MAX_FORMULA_NODES });
        let is_display = |node| {
            matches!(dom.attr(node, Attr::Display), Some("block" | "true"))
                || dom.classes(node).any(|class| class.ends_with("display") || class.ends_with("Display"))
        };
        let display = dom.tag(id) == Tag::Div || inside().take(WRAPPERS + 2).any(is_display);
        // A class such as `math` may also name a section about the subject.
        if inside().any(|node| dom.tag(node).is_heading())
            || dom.children(id).filter(|&node| dom.tag(node) == Tag::P).nth(1).is_some()
        {
            return false;
        }
        if let Some(tex) = dom.attr(id, Attr::Tex).filter(|tex| !matches!(*tex, "" | "true" | "false")) {
            self.put_math(id, tex, display);
        } else if let Some(math) = inside().find(|&node| dom.tag(node) == Tag::Math) {
            if dom.tag(id) != Tag::Math && dom.children(id).any(|node| dom.trimmed_len(node) > 0) {
                return false;
            }
            self.put_math(id, &mathml::tex(dom, math), display || is_display(math));
        } else if let Some(tex) = inside().take(WRAPPERS).find_map(|node| dom.attr(node, Attr::Alt)) {
            self.put_math(id, tex, display);
        } else if dom.tag(id) == Tag::MathJax || (id + 1 < dom.end(id) && dom.has_class(id + 1, "katex-html")) {
            let stated = inside().take(WRAPPERS).find_map(|node| dom.attr(node, Attr::Tex));
            let rebuilt = || match dom.children(id).find(|&node| !dom.is_blank(node)).map(|node| dom.tag(node)) {
                Some(Tag::Svg) => mathjax_svg::tex(dom, dom.children(id)),
                Some(Tag::Span) => drawn::tex(dom, id, katex::rebuild),
                _ => drawn::tex(dom, id, mathjax_html::rebuild),
            };
            let display = display || dom.has_class(dom.parent(id), "katex-display");
            self.put_rebuilt(id, &stated.map_or_else(rebuilt, str::to_owned), display);
        } else {
            return self.written_formula(id, display);
        }
        true
    }

    /// Takes an `svg` that MathJax drew and that stands in no wrapper. False if it is another drawing, or is hidden.
    pub(super) fn svg_formula(&mut self, id: NodeId) -> bool {
        let is_formula = mathjax_svg::is_formula(self.dom, id) && self.traits.read(id).style.hiding().is_none();
        if is_formula {
            self.put_rebuilt(id, &mathjax_svg::tex(self.dom, std::iter::once(id)), false);
        }
        is_formula
    }

    fn put_rebuilt(&mut self, id: NodeId, tex: &str, display: bool) {
        if tex.is_empty() {
            self.edits.replace(id, Tag::Text, None, "[formula]");
        } else {
            self.put_math(id, tex, display);
        }
    }

    /// TeX that the page leaves for a script to typeset.
    fn written_formula(&mut self, id: NodeId, display: bool) -> bool {
        let dom = self.dom;
        let mut texts = dom.children(id).filter(|&node| !dom.is_blank(node) && !dom.has_class(node, "eqno"));
        let (Some(text), None) = (texts.next(), texts.next()) else { return false };
        let text = dom.text(text).trim();
        let delimited = DELIMITERS
            .iter()
            .find_map(|&(open, close, display)| Some((text.strip_prefix(open)?.strip_suffix(close)?, display)));
        let bare = (text.contains(['\\', '^', '_']) && !text.contains('$')).then_some((text, display));
        delimited.or(bare).map(|(tex, display)| self.put_math(id, tex, display)).is_some()
    }

    pub(super) fn drawn_formula(&mut self, id: NodeId) {
        let dom = self.dom;
        let is_source = |node| dom.attr(node, Attr::Type).is_some_and(|kind| kind.starts_with("math/tex"));
        if dom.following(id).take(WRAPPERS).any(is_source) {
            self.edits.remove(id);
        } else {
            self.formula(id);
        }
    }

    /// Takes an image that a service draws from the TeX in its address.
    pub(super) fn formula_image(&mut self, id: NodeId) {
        let Some((path, query)) = self.dom.attr(id, Attr::Src).and_then(|src| src.split_once('?')) else { return };
        let fields = if path.contains("latex.codecogs.com") {
            format!("tex={}", query.replace("&space;", " ").replace('+', "%2B").replace('&', "%26"))
        } else if ["/equation", "/latex.php", "/math"].iter().any(|end| path.ends_with(end)) {
            query.to_owned()
        } else {
            return;
        };
        let mut fields = url::form_urlencoded::parse(fields.as_bytes());
        if let Some((_, tex)) = fields.find(|field| matches!(&*field.0, "tex" | "latex" | "math" | "formula")) {
            self.put_math(id, &tex, false);
        }
    }

    /// Finds the TeX between delimiters in running text, which must not be escaped as prose is.
    pub(super) fn find_delimited_math(&mut self) {
        let dom: &Dom = self.dom;
        let (mut id, mut left) = (BODY, MAX_DELIMITED);
        while id < dom.len() {
            if self.edits.is_removed(id) || matches!(dom.tag(id), Tag::Pre | Tag::Code) {
                id = dom.end(id);
                continue;
            }
            let mut rest = if dom.trimmed_len(id) < 2 { "" } else { dom.text(id) };
            id += 1;
            // Without a typesetter in sight, only a command shows that a text is TeX.
            if rest.is_empty()
                || !(self.typesets_math || memchr::memchr(b'\\', rest.as_bytes()).is_some() || rest == "$$")
            {
                continue;
            }
            let text = id - 1;
            while left > 0
                && let Some((before, tex, display, after)) = split_formula(rest, self.typesets_math)
            {
                left -= 1;
                self.edits.insert(text, Tag::Text, None, before);
                self.put_math(text, tex, display);
                rest = after;
            }
            if self.edits.is_removed(text) {
                self.edits.insert(text, Tag::Text, None, rest);
            } else {
                self.broken_display(text);
            }
        }
    }

    /// Takes a paragraph that is one display, with the line breaks that a Markdown converter put in it.
    fn broken_display(&mut self, text: NodeId) {
        let (dom, paragraph) = (self.dom, self.dom.parent(text));
        let start = dom.text(text).trim_ascii_start();
        let Some((open, close, _)) = DELIMITERS[..2].iter().find(|delimiter| start.starts_with(delimiter.0)) else {
            return;
        };
        let is_plain = || dom.descendants(paragraph).all(|node| matches!(dom.tag(node), Tag::Text | Tag::Br));
        if text == paragraph + 1 && dom.tag(paragraph) == Tag::P && is_plain() {
            let line = dom.line(paragraph, MAX_DELIMITED_BYTES);
            if let Some(tex) = line[open.len()..].strip_suffix(close).filter(|tex| !tex.contains(close)) {
                self.put_math(paragraph, tex, true);
            }
        }
    }

    fn put_math(&mut self, id: NodeId, tex: &str, display: bool) {
        let tex = tex.trim();
        // MathJax numbers every formula for its own use.
        if !self.dom.attr(id, Attr::Id).is_some_and(|name| name.starts_with("MathJax")) {
            self.keep_id(id, id);
        }
        // MediaWiki wraps every formula in a style.
        let unwrapped =
            ["{\\displaystyle", "{\\textstyle"].iter().find_map(|style| tex.strip_prefix(style)?.strip_suffix('}'));
        self.edits.replace(id, Tag::Math, display.then_some((Attr::Display, "block")), unwrapped.unwrap_or(tex).trim());
    }
}

/// The text before the first formula, its TeX, whether it is a display, and the text after it.
fn split_formula(text: &str, is_typeset: bool) -> Option<(&str, &str, bool, &str)> {
    memchr::memchr2_iter(b'$', b'\\', text.as_bytes()).take(MAX_DELIMITER_TRIES).find_map(|at| {
        let (before, from) = text.split_at(at);
        let near = &from[..from.floor_char_boundary(MAX_DELIMITED_BYTES)];
        if let Some((name, _)) = near.strip_prefix("\\begin{").and_then(|rest| rest.split_once('}')) {
            let close = format!("\\end{{{name}}}");
            let (tex, after) = from.split_at(near.find(&close)? + close.len());
            return Some((before, tex, true, after));
        }
        let &(open, close, display) = DELIMITERS.iter().find(|delimiter| from.starts_with(delimiter.0))?;
        let (tex, _) = near[open.len()..].split_once(close)?;
        let after = &from[open.len() + tex.len() + close.len()..];
        // Pandoc's rule, which leaves prices alone.
        let is_price = open == "$" && (tex.trim() != tex || after.starts_with(|c: char| c.is_ascii_digit()));
        let has_command = || tex.split('\\').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
        (!tex.is_empty() && !is_price && (is_typeset || has_command())).then_some((before, tex, display, after))
    })
}
