//! Edits an OpenDocument text or presentation for anydoc, and reads the styles that `ods` needs too.

use foldhash::{HashMap, HashSet};

use super::legibility::{self, WHITE, blends_in, is_tiny};
use super::marks::{self, Edits, SECTION, STRUCK, SUBSCRIPT, SUPERSCRIPT, SymbolFont, TITLE};
use super::odf_frames::{self, CONTENT};
use super::odf_masters::{self, MAX_STYLE_DEPTH};
use super::package::Package;
use super::running_lines::RunningLines;
use super::sections::{Outline, Section, comment};
use super::text_style::Font;
use crate::Error;
use crate::formats::limits;
use crate::formats::xml::{Node, Piece, Xml};

#[derive(Clone, Copy, Default)]
pub(super) struct TextStyle {
    pub(super) is_hidden: bool,
    /// The mark that shifts its text, or that makes it the title.
    mark: Option<char>,
    is_struck: Option<bool>,
    is_tiny: Option<bool>,
    is_white: Option<bool>,
    /// Whether it has a fill or a picture behind its text.
    has_ground: bool,
    font: Option<Font>,
}

pub(super) struct Styles {
    looks: HashMap<String, TextStyle>,
    /// Whether the pages have a colour, or something drawn on them.
    has_backdrop: bool,
    /// Where each starts.
    white_slides: HashSet<usize>,
}

/// The main part, the styles that it uses, and its headers and footers.
pub(super) fn open(package: &mut Package) -> Result<(Xml, Styles, RunningLines), Error> {
    let manifest = package.optional("META-INF/manifest.xml")?;
    if manifest.is_some_and(|xml| xml.root().first("encryption-data").is_some()) {
        return Err(limits::locked("document"));
    }
    let (content, shared) = (package.required(CONTENT)?, package.optional("styles.xml")?);
    let (root, other) = (content.root(), shared.as_ref().map(Xml::root));
    let has_backdrop = other.is_some_and(|other| {
        other.all("page-layout").any(has_ground) || other.child("master-styles").is_some_and(has_floating_shape)
    });
    let white_slides = other.map(|other| odf_masters::white_slides(root, other)).unwrap_or_default();
    let styles = Styles { looks: looks(other, root), has_backdrop, white_slides };
    let running_lines = other.map(|other| {
        let styles = Styles { looks: looks(Some(other), other), has_backdrop, white_slides: HashSet::default() };
        let is_on_paper = !has_backdrop && !styles.looks.values().any(|look| look.has_ground);
        odf_masters::running_lines(root, other, |node| {
            !styles.of(node).is_hidden && !styles.is_illegible(node, styles.of(node), is_on_paper)
        })
    });
    Ok((content, styles, running_lines.unwrap_or_default()))
}

/// The named styles and those of one part, which may have the same names as another part's.
fn looks(shared: Option<Node>, part: Node) -> HashMap<String, TextStyle> {
    let lists = [shared.and_then(|root| root.child("styles")), part.child("automatic-styles")];
    let styles = lists.into_iter().flatten().flat_map(Node::children).filter(|style| style.name() == "style");
    let styles: HashMap<_, _> = styles.filter_map(|style| Some((style.attr("name")?, style))).collect();
    let look = |style: Node| {
        let chain = || {
            std::iter::successors(Some(style), |style| styles.get(&*style.attr("parent-style-name")?).copied())
                .take(MAX_STYLE_DEPTH)
        };
        let property = |name| chain().flat_map(Node::children).find_map(|properties| properties.attr(name));
        let shift = property("text-position").and_then(|position| match position.split([' ', '%']).next()? {
            "super" => Some(SUPERSCRIPT),
            "sub" => Some(SUBSCRIPT),
            share => share
                .parse::<f32>()
                .ok()
                .filter(|share| share.is_normal())
                .map(|share| if share > 0.0 { SUPERSCRIPT } else { SUBSCRIPT }),
        });
        let is_title = chain()
            .find(|style| style.attr("parent-style-name").is_none() || style.attr_is("name", &["Title", "Subtitle"]));
        TextStyle {
            is_hidden: matches!(property("display").as_deref(), Some("none" | "false"))
                || property("visibility").as_deref() == Some("hidden"),
            mark: is_title.filter(|style| style.attr_is("name", &["Title"])).map(|_| TITLE).or(shift),
            is_struck: property("text-line-through-type")
                .or_else(|| property("text-line-through-style"))
                .map(|line| line != "none"),
            is_tiny: property("font-size")
                .map(|size| size.strip_suffix("pt").and_then(|points| points.parse().ok()).is_some_and(is_tiny)),
            is_white: property("color").map(|color| {
                blends_in(legibility::color(&color), Some(WHITE))
                    && property("use-window-font-color").as_deref() != Some("true")
            }),
            has_ground: chain().any(has_ground),
            font: property("font-name")
                .or_else(|| property("font-family"))
                .map(|name| symbol_font(name.trim_matches('\''))),
        }
    };
    styles.iter().map(|(name, &style)| (name.to_string(), look(style))).collect()
}

/// A second declaration of a font has a digit after its name.
fn symbol_font(name: &str) -> Option<SymbolFont> {
    marks::symbol_font(name).or_else(|| marks::symbol_font(name.strip_suffix(char::is_numeric)?))
}

fn has_ground(style: Node) -> bool {
    style.descendants().any(|properties| {
        properties.attr("background-color").is_some_and(|color| !matches!(&*color, "transparent" | "#ffffff"))
            || properties.attr("fill").is_some_and(|fill| fill != "none")
            || properties.attr("href").is_some()
    })
}

fn has_floating_shape(node: Node) -> bool {
    node.descendants()
        .any(|shape| shape.prefix() == "draw:" && shape.attr("anchor-type").is_some_and(|kind| kind != "as-char"))
}

impl Styles {
    pub(super) fn named_by(&self, node: Node, attribute: &str) -> Option<TextStyle> {
        self.looks.get(&*node.attr(attribute)?).copied()
    }

    pub(super) fn of(&self, node: Node) -> TextStyle {
        let mut look = self.named_by(node, "style-name").unwrap_or_default();
        look.is_hidden |= match node.name() {
            "section" => node.attr_is("display", &["none"]) || node.attr_is("is-hidden", &["true"]),
            "hidden-text" => !node.attr_is("is-hidden", &["false"]),
            "p" | "h" => node.child("hidden-paragraph").is_some_and(|field| field.attr_is("is-hidden", &["true"])),
            "table-row" | "table-column" => node.attr_is("visibility", &["collapse", "filter"]),
            _ => false,
        };
        look
    }

    /// Whether all of a node's text is tiny, or is white while `is_on_paper`.
    pub(super) fn is_illegible(&self, node: Node, look: TextStyle, is_on_paper: bool) -> bool {
        let inner = || node.descendants().map(|inner| self.of(inner));
        let is_tiny = look.is_tiny == Some(true) && inner().all(|look| look.is_tiny != Some(false));
        let is_white = is_on_paper
            && look.is_white == Some(true)
            && inner().chain([look]).all(|look| look.is_white != Some(false) && !look.has_ground);
        (is_tiny || is_white) && !node.descendants().any(|inner| inner.prefix() == "draw:" || inner.name() == "note")
    }

    /// The visible paragraphs of a cell or a comment, a line each, with marks.
    pub(super) fn text(&self, node: Node, look: TextStyle) -> String {
        let mut text = String::new();
        for paragraph in node.children().filter(|child| matches!(child.name(), "p" | "h" | "list")) {
            self.gather(paragraph, look, &mut text);
        }
        text.truncate(text.trim_end().len());
        text
    }

    fn gather(&self, node: Node, outer: TextStyle, text: &mut String) {
        let own = self.of(node);
        if own.is_hidden || node.name() == "annotation" {
            return;
        }
        let (mark, is_struck, font) =
            (own.mark.or(outer.mark), own.is_struck.or(outer.is_struck), own.font.or(outer.font));
        let look = TextStyle { mark, is_struck, font, ..own };
        let mark = if is_struck == Some(true) { Some(STRUCK) } else { mark };
        for piece in node.pieces() {
            match piece {
                Piece::Text(part) if part.is_empty() => {}
                Piece::Text(part) => {
                    text.extend(mark);
                    text.push_str(&look.font.flatten().map_or(part.clone(), |font| marks::in_font(&part, font).into()));
                    text.extend(mark.map(|_| marks::BASELINE));
                }
                Piece::Element(child) => self.gather(child, look, text),
            }
        }
        match node.name() {
            "s" | "tab" => text.push(' '),
            "p" | "h" | "line-break" => text.push('\n'),
            _ => {}
        }
    }
}

pub(super) fn prepare(package: &mut Package) -> Result<Outline, Error> {
    let (content, styles, running_lines) = open(package)?;
    let (mut outline, mut edits) = (Outline { running_lines, ..Outline::default() }, Edits::new());
    let Some(body) = content.root().child("body") else { return Ok(outline) };
    // What lies before this place is hidden.
    let mut shown_from = 0;
    // What lies before this place may have a colour behind it.
    let mut paper_from = if styles.has_backdrop || has_floating_shape(body) { usize::MAX } else { 0 };
    let mut is_on_white_slide = false;
    for node in body.descendants() {
        let look = styles.of(node);
        if matches!(node.name(), "page" | "notes") {
            is_on_white_slide = styles.white_slides.contains(&node.outer().start);
            paper_from = if is_on_white_slide { 0 } else { usize::MAX };
        }
        // The shapes on a white slide are known to be clear.
        if if node.prefix() == "draw:" { !is_on_white_slide } else { look.has_ground } {
            paper_from = paper_from.max(node.outer().end);
        }
        match (node.name(), look.mark) {
            _ if node.outer().start < shown_from => {}
            ("page", _) => {
                let text =
                    format!("<draw:text-box><text:p>{SECTION}{}</text:p></draw:text-box>", outline.sections.len());
                if !node.inner().is_empty() {
                    marks::prepend(
                        node,
                        format!("<draw:frame presentation:class=\"title\">{text}</draw:frame>"),
                        &mut edits,
                    );
                    outline.sections.push(Section { is_hidden: look.is_hidden, ..Section::default() });
                }
                outline.has_slides = true;
            }
            (name, _) if look.is_hidden || name == "tracked-changes" => {
                marks::remove(node, &mut edits);
                shown_from = node.outer().end;
            }
            ("p" | "h" | "span", _) if styles.is_illegible(node, look, node.outer().start >= paper_from) => {
                edits.extend((!node.inner().is_empty()).then(|| (node.inner(), " ".into())));
                shown_from = node.outer().end;
            }
            ("span", mark) if let Some(font) = look.font.flatten().filter(|_| !node.inner().is_empty()) => {
                let drawn = marks::in_font(&node.text(), font);
                edits.push((node.inner(), quick_xml::escape::escape(drawn).into_owned()));
                if let Some(mark) = mark {
                    marks::shift(node, mark, &mut edits);
                }
            }
            ("annotation", _) => {
                let author = node.child("creator").map(Node::text).unwrap_or_default();
                let comments = outline.sections.last_mut().map_or(&mut outline.comments, |slide| &mut slide.comments);
                comments.push(comment(&author, &marks::plain(&styles.text(node, look))));
                // anydoc would run its author, its date and its words into the text.
                marks::remove(node, &mut edits);
                shown_from = node.outer().end;
            }
            ("p", Some(TITLE)) => marks::prepend(node, TITLE.into(), &mut edits),
            ("span", Some(mark)) if mark != TITLE => marks::shift(node, mark, &mut edits),
            ("frame", _) => {
                edits.extend(
                    odf_frames::text_box(node, package, &mut outline.objects)?.map(|text| (node.inner(), text)),
                );
            }
            _ => {}
        }
    }
    // anydoc skips a frame that is anchored to the page, and not to a paragraph.
    for frame in body.child("text").into_iter().flat_map(Node::children).filter(|child| child.name() == "frame") {
        let (start, end) = (frame.outer().start, frame.outer().end);
        edits.extend([(start..start, "<text:p>".to_owned()), (end..end, "</text:p>".to_owned())]);
    }
    package.edit(CONTENT, &content, edits);
    Ok(outline)
}
