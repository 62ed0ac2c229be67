//! The page's own style sheets, as far as simple class and id rules go, on a desktop screen.
//!
//! Rules are filed under the class or id that they end with. Their declarations are read only if an element has it.

use foldhash::HashMap;
use memchr::{memchr2_iter, memchr3, memmem};

use super::style::{Style, pixels};
use crate::html::tree::{Attr, Dom, NameHash, NodeId, Tag};

const DESKTOP_WIDTH_PX: f32 = 1280.0;

/// The most selectors filed for one page.
const MAX_RULES: usize = 100_000;

/// The most rules such as `.a.b` that are tried for one class.
const MAX_COMPOUNDS: usize = 8;

const MAX_SELECTOR_BYTES: usize = 256;

struct Rule<'d> {
    selector: &'d str,
    /// An index into `Sheet::blocks`.
    block: usize,
    /// The rule filed before this one under the same name.
    earlier: Option<usize>,
}

/// What the rules for one class or id amount to.
#[derive(Default)]
struct Effect<'d> {
    /// Of the selectors that are just the name, with the position of the last.
    plain: (usize, Style),
    compounds: Vec<(&'d str, Style)>,
    /// What some state, such as `:hover` or an ancestor's class, would show.
    revealing: Style,
}

enum Entry<'d> {
    Filed(usize),
    Read(Box<Effect<'d>>),
}

#[derive(Default)]
pub(super) struct Sheet<'d> {
    blocks: Vec<(&'d str, Option<Style>)>,
    rules: Vec<Rule<'d>>,
    /// Classes, then ids.
    names: [HashMap<&'d str, Entry<'d>>; 2],
    matched: Vec<((bool, bool, usize), Style)>,
    revealing: Style,
}

impl<'d> Sheet<'d> {
    pub(super) fn new(dom: &'d Dom) -> Self {
        let mut sheet = Self::default();
        for id in (0..dom.len()).filter(|&id| dom.tag(id) == Tag::Style) {
            let applies = dom.attr(id, Attr::Media).is_none_or(media_applies)
                && !matches!(dom.tag(dom.parent(id)), Tag::Noscript | Tag::Template);
            if applies && let Some(text) = dom.children(id).next() {
                sheet.read(dom.text(text));
            }
        }
        sheet
    }

    /// Notes the rules for one class or id of an element.
    pub(super) fn look_up(&mut self, dom: &Dom, id: NodeId, name: &str, is_id: bool) {
        let Some(entry) = self.names[usize::from(is_id)].get_mut(name) else { return };
        if let Entry::Filed(last) = *entry {
            *entry = Entry::Read(Box::new(effect(&self.rules, &mut self.blocks, last, name)));
        }
        let Entry::Read(effect) = entry else { return };
        if !effect.plain.1.is_empty() {
            self.matched.push(((is_id, false, effect.plain.0), effect.plain.1));
        }
        for &(selector, style) in &effect.compounds {
            if compound_matches(dom, id, selector) {
                self.matched.push(((is_id, true, 0), style));
            } else {
                self.revealing = self.revealing.then(style.revealing());
            }
        }
        self.revealing = self.revealing.then(effect.revealing);
    }

    /// The style from the names looked up since the last call, and what some other state of the page would show.
    pub(super) fn take(&mut self) -> (Style, Style) {
        self.matched.sort_by_key(|rule| rule.0);
        let style = self.matched.drain(..).fold(Style::default(), |style, rule| style.then(rule.1));
        (style, std::mem::take(&mut self.revealing))
    }

    fn read(&mut self, css: &'d str) {
        self.names[0].reserve((css.len() / 256).min(MAX_RULES));
        let bytes = css.as_bytes();
        let (mut start, mut at) = (0, 0);
        while let Some(found) = memchr3(b'{', b'}', b'/', &bytes[at..]).filter(|_| self.rules.len() < MAX_RULES) {
            let (mark, next) = (at + found, at + found + 1);
            at = match bytes[mark] {
                b'/' if bytes.get(next) != Some(&b'*') => {
                    at = next;
                    continue;
                }
                b'/' => memmem::find(&bytes[next..], b"*/").map_or(css.len(), |len| next + len + 2),
                b'}' => next,
                _ => self.read_rule(&css[start..mark], css, next),
            };
            start = at;
        }
    }

    /// Takes the rule whose block starts at `open`, and returns where to go on.
    fn read_rule(&mut self, prelude: &'d str, css: &'d str, open: usize) -> usize {
        let mut prelude = prelude.trim_ascii().trim_start_matches("<!--").trim_ascii_start();
        if prelude.starts_with('@') {
            // Statements such as `@import` end with a semicolon.
            prelude = prelude.rsplit(';').next().unwrap_or_default().trim_ascii_start();
        }
        let enter = prelude.strip_prefix("@media").map_or(prelude.starts_with("@layer"), media_applies);
        if enter {
            return open;
        }
        let mut depth = 1;
        let close = memchr2_iter(b'{', b'}', &css.as_bytes()[open..]).map(|len| open + len).find(|&at| {
            depth += if css.as_bytes()[at] == b'{' { 1 } else { -1 };
            depth == 0
        });
        let Some(close) = close else { return css.len() };
        if !prelude.starts_with('@') {
            self.blocks.push((&css[open..close], None));
            let mut nesting = 0;
            let between_selectors = |&byte: &u8| {
                nesting += i32::from(byte == b'(') - i32::from(byte == b')');
                byte == b',' && nesting == 0
            };
            let mut start = 0;
            for selector in prelude.as_bytes().split(between_selectors).take(MAX_RULES) {
                self.file(prelude[start..start + selector.len()].trim_ascii());
                start += selector.len() + 1;
            }
        }
        close + 1
    }

    fn file(&mut self, selector: &'d str) {
        let bytes = selector.as_bytes();
        let Some(mark) = bytes.iter().rposition(|byte| matches!(byte, b'.' | b'#' | b' ' | b'>' | b'+' | b'~')) else {
            return;
        };
        if !matches!(bytes[mark], b'.' | b'#') || bytes.len() > MAX_SELECTOR_BYTES {
            return;
        }
        let (name, rest) = split_name(&selector[mark + 1..]);
        if rest.starts_with("::") || rest.ends_with(":before") || rest.ends_with(":after") {
            return;
        }
        let earlier = self.names[usize::from(bytes[mark] == b'#')].insert(name, Entry::Filed(self.rules.len()));
        let earlier = if let Some(Entry::Filed(rule)) = earlier { Some(rule) } else { None };
        self.rules.push(Rule { selector, block: self.blocks.len() - 1, earlier });
    }
}

fn effect<'d>(rules: &[Rule<'d>], blocks: &mut [(&str, Option<Style>)], last: usize, name: &str) -> Effect<'d> {
    let mut effect = Effect::default();
    for index in std::iter::successors(Some(last), |&index| rules[index].earlier) {
        let Rule { selector, block, .. } = rules[index];
        let (declarations, parsed) = &mut blocks[block];
        let style = *parsed.get_or_insert_with(|| Style::parse(declarations));
        if style.is_empty() {
            continue;
        }
        if selector.len() == name.len() + 1 {
            effect.plain = (effect.plain.0.max(index), style.then(effect.plain.1));
        } else if effect.compounds.len() < MAX_COMPOUNDS
            && selector.bytes().all(|byte| is_name_byte(byte) || byte == b'.' || byte == b'#')
        {
            effect.compounds.insert(0, (selector, style));
        } else {
            effect.revealing = effect.revealing.then(style.revealing());
        }
    }
    effect
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0x80..)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !is_name_byte(byte)).unwrap_or(text.len()))
}

/// Matches a selector such as `p.note.old`.
fn compound_matches(dom: &Dom, id: NodeId, selector: &str) -> bool {
    const MAX_CLASSES: usize = 32;
    let (tag, mut rest) = split_name(selector);
    let mut matches = tag.is_empty() || Tag::named(NameHash::of(tag.as_bytes())).unwrap_or(Tag::Other) == dom.tag(id);
    while matches && !rest.is_empty() {
        let (name, after) = split_name(&rest[1..]);
        matches = if rest.starts_with('#') {
            dom.attr(id, Attr::Id) == Some(name)
        } else {
            dom.classes(id).take(MAX_CLASSES).any(|class| class == name)
        };
        rest = after;
    }
    matches
}

fn media_applies(queries: &str) -> bool {
    queries.to_ascii_lowercase().split(',').any(|query| {
        query.split("and").all(|term| {
            let term = term.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')');
            let Some((feature, value)) = term.split_once([':', '<', '>']) else {
                return matches!(term, "" | "all" | "screen" | "only screen" | "not print");
            };
            let Some(limit) = pixels(value.trim_start_matches('=').trim()) else { return false };
            match feature.trim() {
                "min-width" | "min-device-width" => limit <= DESKTOP_WIDTH_PX,
                "max-width" | "max-device-width" => limit >= DESKTOP_WIDTH_PX,
                "width" => term.contains('>') == (limit <= DESKTOP_WIDTH_PX),
                _ => false,
            }
        })
    })
}
