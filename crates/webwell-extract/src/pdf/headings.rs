//! Decides which paragraphs are headings, and their levels: from bookmarks, tags, section numbers and type.

use std::collections::{BTreeMap, HashMap};

use unpdf::parser::backend::RawOutlineItem;

use super::layout::{Item, Paragraph};
use super::paint::{Face, Role, Style};
use super::text::{bare, ends_sentence, is_bullet, is_caption, is_note, section_depth, starts_lower};

const MAX_LINES: usize = 4;
const MAX_CHARS: usize = 160;
/// Type this much larger than the body's makes a heading by itself.
const LARGE: f32 = 1.14;

/// A style, in a form that can be counted and ranked. Greater is more prominent.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    half_points: u32,
    bold: bool,
    upright: bool,
    face: Face,
    color: u32,
}

impl Look {
    fn new(style: Style) -> Self {
        let Style { face, color, .. } = style;
        Self { half_points: (style.size * 2.0).round() as u32, bold: face.bold, upright: !face.italic, face, color }
    }

    fn rank(self) -> (u32, bool, bool) {
        (self.half_points, self.bold, self.upright)
    }
}

fn paragraphs(items: &[Item]) -> impl Iterator<Item = &Paragraph> {
    items.iter().filter_map(|item| match item {
        Item::Paragraph(paragraph) => Some(paragraph),
        Item::Table(_) => None,
    })
}

/// The look of most of the text, and how many bytes have it.
fn commonest<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> Option<(Look, usize)> {
    let mut lengths = BTreeMap::new();
    for line in paragraphs.flat_map(|paragraph| &paragraph.lines) {
        *lengths.entry(Look::new(line.style)).or_insert(0) += line.text.len();
    }
    lengths.into_iter().max_by_key(|&(_, length)| length)
}

/// Whether most of the document is in a fixed-pitch font, which then says nothing about what is code.
pub(super) fn is_typewritten(pages: &[Vec<Item>]) -> bool {
    let lines = || pages.iter().flat_map(|page| paragraphs(page)).flat_map(|paragraph| &paragraph.lines);
    lines().filter(|line| line.style.face.mono).count() * 10 > lines().count() * 9
}

pub(super) fn mark_headings(pages: &mut [Vec<Item>], outline: &[RawOutlineItem]) {
    let all = || pages.iter().flat_map(|page| paragraphs(page));
    let Some((body, _)) = commonest(all().filter(|paragraph| !paragraph.is_code())).or_else(|| commonest(all())) else {
        return;
    };
    let bookmarks = bookmark_levels(outline);

    let mut found: Vec<(&mut Paragraph, Option<u8>)> = Vec::new();
    for page in pages.iter_mut() {
        // A page of larger text has its own body; one of small print does not make the usual text a heading.
        let own =
            commonest(paragraphs(page)).filter(|&(look, length)| length > 400 && look.half_points > body.half_points);
        let body = own.map_or(body, |(look, _)| look);
        let verdicts: Vec<Option<Option<u8>>> = (0..page.len())
            .map(|index| {
                let Item::Paragraph(paragraph) = &page[index] else { return None };
                judge(paragraph, page.get(index + 1), body, &bookmarks)
            })
            .collect();
        for (item, verdict) in page.iter_mut().zip(verdicts) {
            if let (Item::Paragraph(paragraph), Some(level)) = (item, verdict) {
                found.push((paragraph, level));
            }
        }
    }
    assign_levels(found);
}

fn bookmark_levels(outline: &[RawOutlineItem]) -> HashMap<String, u8> {
    let mut levels = HashMap::new();
    let mut pending: Vec<&RawOutlineItem> = outline.iter().collect();
    while let Some(bookmark) = pending.pop() {
        levels.insert(bare(&bookmark.title), bookmark.level.saturating_add(1));
        pending.extend(&bookmark.children);
    }
    levels
}

/// `Some` for a heading, with its level if the file states it or its number shows it.
#[expect(clippy::option_option, reason = "not a heading, a heading, or a heading of known level")]
fn judge(
    paragraph: &Paragraph,
    next: Option<&Item>,
    body: Look,
    bookmarks: &HashMap<String, u8>,
) -> Option<Option<u8>> {
    if paragraph.lines.len() > MAX_LINES
        || paragraph.lines.iter().any(|line| line.leads() || line.rect.height() > 3.0 * line.size())
    {
        return None;
    }
    let text = paragraph.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join(" ");
    let (opener, rest) = text.split_once(' ').unwrap_or((&text, ""));
    let length = text.chars().count();
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    if length > MAX_CHARS
        || letters < 2
        || letters * 3 < length
        || is_bullet(opener)
        || is_caption(&text)
        || is_note(&text)
    {
        return None;
    }
    let style = paragraph.style();
    let depth = section_depth(opener);
    if let Role::Heading(level) = style.role {
        return Some(Some(level));
    }
    let look = Look::new(style);
    let scale = look.half_points as f32 / body.half_points as f32;
    let words =
        || paragraph.lines.iter().flat_map(|line| &line.words).filter(|word| word.text.contains(char::is_alphabetic));
    let is_bold = !body.bold && words().all(|word| word.style.face.bold || word.style.face.mono) && look.bold;
    let is_coloured =
        words().all(|word| word.style.color != body.color && word.link.is_none()) && look.face != body.face;
    let is_capitals = letters > 3 && !text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_italic = body.upright && words().all(|word| word.style.face.italic);
    // An entry in a table of contents ends with its page number, far to the right.
    let last = &paragraph.last_line().words;
    if last.last_chunk().is_some_and(|[before, number]| number.rect.left - before.rect.right > 2.0 * style.size) {
        return None;
    }
    let stands_out =
        scale > 1.05 || is_bold || is_coloured || is_italic || is_capitals || look.face.family != body.face.family;
    let bookmark = bookmarks.get(&bare(&text)).or_else(|| depth.and_then(|_| bookmarks.get(&bare(rest))));
    if let Some(&level) = bookmark.filter(|_| stands_out && scale > 0.85 && !(look.face.mono && scale < 1.05)) {
        return Some(Some(depth.map_or(level, |depth| depth.max(level))));
    }
    let is_sentence = text.ends_with(['.', ',', ';', '。', '，']) && (length > 40 || scale < LARGE);
    if paragraph.in_figure || is_sentence || text.contains(['=', '@', '©']) || (starts_lower(&text) && scale < 1.3) {
        return None;
    }
    let opens_text = match next {
        Some(Item::Paragraph(next)) => {
            let is_below = next.lines[0].baseline > paragraph.last_line().baseline;
            let is_lesser = Look::new(next.style()).rank() < look.rank() || next.style().color != style.color;
            is_below
                && (is_lesser || depth.is_some() || is_capitals || next.lines.len() > 1)
                && next.style().size > 0.8 * style.size.min(body.half_points as f32 / 2.0)
        }
        Some(Item::Table(_)) => scale > 1.0 || depth.is_some(),
        None => false,
    };
    let is_short =
        paragraph.lines.len() <= 2 && length <= 100 && (depth.is_some() || !ends_sentence(&text) || length < 60);
    let is_marked =
        is_bold || is_coloured || (is_capitals && !look.face.mono) || (depth.is_some() && (is_italic || scale > 1.05));
    (scale >= LARGE || (scale > 0.88 && is_marked && is_short && opens_text)).then_some(depth)
}

/// A heading of unknown level takes that of others with its look, or else goes one below the next more prominent look.
fn assign_levels(found: Vec<(&mut Paragraph, Option<u8>)>) {
    let mut known: BTreeMap<(u32, bool, bool), Vec<u8>> = BTreeMap::new();
    for (paragraph, level) in &found {
        known.entry(Look::new(paragraph.style()).rank()).or_default().extend(level);
    }
    for levels in known.values_mut() {
        levels.sort_unstable();
    }
    let mut levels = BTreeMap::new();
    let mut above = 0;
    let mut rest = known.iter().rev();
    while let Some((rank, own)) = rest.next() {
        // A title page must not push the sections down.
        let ceiling = rest.clone().find_map(|(_, lower)| lower.get(lower.len() / 2)).copied().unwrap_or(6);
        above = own.get(own.len() / 2).copied().unwrap_or(ceiling.min(above + 1)).min(6);
        levels.insert(*rank, above);
    }
    for (paragraph, level) in found {
        paragraph.heading = Some(level.unwrap_or(levels[&Look::new(paragraph.style()).rank()]).min(6));
    }
}
