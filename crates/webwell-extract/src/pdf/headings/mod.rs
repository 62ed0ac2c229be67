//! Decides which paragraphs are headings, and their levels: from bookmarks, tags, section numbers and type.

mod levels;

use std::collections::{BTreeMap, HashMap};

use unpdf::parser::backend::RawOutlineItem;

use self::levels::Counter;
use super::layout::{Item, Paragraph};
use super::paint::{Face, Role, Style};
use super::phrases::Phrase;
use super::text::{
    bare, ends_sentence, is_caption, is_enumerator, is_list_marker, is_note, is_wide, section_depth, starts_lower,
};

/// The level of a heading until the others are known.
const UNRANKED: u8 = 0;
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

    /// Small capitals count at the size of their initials.
    fn of(paragraph: &Paragraph) -> Self {
        let (line, mut style) = (&paragraph.lines[0], paragraph.style());
        if is_capitals(&line.text) {
            let sizes = line.words.iter().filter(|word| word.text.contains(char::is_alphabetic));
            style.size = sizes.map(|word| word.style.size).fold(style.size, f32::max).min(1.3 * style.size);
        }
        Self::new(style)
    }

    fn rank(self) -> (u32, bool, bool) {
        (self.half_points, self.bold, self.upright)
    }
}

fn is_capitals(text: &str) -> bool {
    text.len() > 3 && text.contains(char::is_uppercase) && text.chars().all(|c| c.is_uppercase() || !c.is_alphabetic())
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
    let is_outlined = levels::is_outlined(pages);
    for page in pages.iter_mut() {
        // A page of larger text has its own body; one of small print does not make the usual text a heading.
        let own =
            commonest(paragraphs(page)).filter(|&(look, length)| length > 400 && look.half_points > body.half_points);
        let body = own.map_or(body, |(look, _)| look);
        let largest = paragraphs(page).map(|paragraph| paragraph.style().size).fold(0.0, f32::max);
        for index in (0..page.len()).rev() {
            if let [Item::Paragraph(paragraph), rest @ ..] = &mut page[index..] {
                let context =
                    Context { body, is_outlined, is_largest: paragraph.style().size >= largest, next: rest.first() };
                paragraph.heading = Candidate::new(paragraph).and_then(|text| text.level(&context, &bookmarks));
            }
        }
        join_labels(page);
    }
    if let Some(first) = pages.first_mut() {
        unmark_authors(first);
    }
    if is_outlined && bookmarks.is_empty() {
        levels::follow_counters(pages);
    }
    levels::follow_looks(pages);
    levels::close_gaps(pages);
}

/// What stands between a paper's title and its abstract names its authors.
fn unmark_authors(page: &mut [Item]) {
    let is_abstract = |item: &Item| {
        let Item::Paragraph(paragraph) = item else { return false };
        ["abstract", "摘要"].iter().any(|word| bare(&paragraph.lines[0].text).starts_with(word))
    };
    let Some(end) = page.iter().position(is_abstract) else { return };
    let mut title_size = 0.0;
    for item in &mut page[..end] {
        let Item::Paragraph(paragraph) = item else { continue };
        let (size, line) = (paragraph.style().size, &paragraph.lines[0]);
        if size < 0.95 * title_size {
            paragraph.heading = None;
        } else if paragraph.heading.is_some() && (line.text.contains(' ') || line.text.contains(is_wide)) {
            title_size = size;
        }
    }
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

struct Context<'a> {
    body: Look,
    /// Whether the document numbers its sections with Roman numerals or Chinese ones.
    is_outlined: bool,
    /// Whether no text on the page is larger.
    is_largest: bool,
    /// What follows on the page. If it is a heading, it has been marked.
    next: Option<&'a Item>,
}

/// A paragraph that is short and wordy enough to be a heading.
struct Candidate<'a> {
    paragraph: &'a Paragraph,
    /// Without its section number.
    title: String,
    number: String,
    look: Look,
}

impl<'a> Candidate<'a> {
    fn new(paragraph: &'a Paragraph) -> Option<Self> {
        let is_sideways = |line: &Phrase| line.rect.height() > 3.0 * line.size();
        if paragraph.lines.len() > MAX_LINES
            || paragraph.lines.iter().any(|line| line.ends_with_page() || is_sideways(line))
        {
            return None;
        }
        let text = paragraph.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join(" ");
        let (number, title) =
            text.split_once(' ').filter(|(first, _)| section_depth(first).is_some()).unwrap_or(("", &text));
        let length: usize = title.chars().map(|c| 1 + usize::from(is_wide(c))).sum();
        let letters = title.chars().filter(|c| c.is_alphabetic()).count();
        let opener = &paragraph.lines[0].words[0].text;
        let is_item = is_list_marker(opener) && !is_enumerator(opener);
        (length <= MAX_CHARS
            && letters > 1
            && letters * 4 > length
            && !is_item
            && !is_caption(&text)
            && !is_note(&text))
        .then(|| Self { paragraph, title: title.to_owned(), number: number.to_owned(), look: Look::of(paragraph) })
    }

    /// `None` if it is no heading after all.
    fn level(&self, context: &Context, bookmarks: &HashMap<String, u8>) -> Option<u8> {
        if let Role::Heading(level) = self.paragraph.style().role {
            return Some(level);
        }
        let (look, body, title) = (self.look, context.body, &self.title);
        let depth = section_depth(&self.number);
        let scale = look.half_points as f32 / body.half_points as f32;
        let words = || {
            self.paragraph
                .lines
                .iter()
                .flat_map(|line| &line.words)
                .filter(|word| word.text.contains(char::is_alphabetic))
        };
        let is_bold = !body.bold && look.bold && words().all(|word| word.style.face.bold || word.style.face.mono);
        let is_coloured =
            look.face != body.face && words().all(|word| word.style.color != body.color && word.link.is_none());
        let is_counted = context.is_outlined && Counter::of(&self.paragraph.lines[0].text).is_some();
        let is_italic = body.upright && words().all(|word| word.style.face.italic);
        let is_marked = is_bold
            || is_coloured
            || is_capitals(title)
            || ((depth.is_some() || is_counted) && (is_italic || scale > 1.05));
        if look.face.mono && !body.face.mono && depth.is_none() && !is_bold {
            return None;
        }

        let bookmark = bookmarks.get(&(bare(&self.number) + &bare(title))).or_else(|| bookmarks.get(&bare(title)));
        let stands_out = is_marked || is_italic || scale > 1.05 || look.face.family != body.face.family;
        if let Some(&level) = bookmark.filter(|_| stands_out && scale > 0.85) {
            return Some(level.max(depth.unwrap_or(0)));
        }
        let length = title.chars().count();
        let is_lead_in = matches!(context.next, Some(Item::Paragraph(next)) if next.lines[0].stroke == self.paragraph.last_line().stroke);
        let is_sentence =
            title.ends_with(['.', ',', ';', '。', '，', '：']) && (length > 40 || scale < LARGE) && !is_lead_in;
        if self.paragraph.in_figure
            || is_sentence
            || title.contains(['=', '@', '©'])
            || (starts_lower(title) && scale < 1.3)
        {
            return None;
        }
        let is_short = self.paragraph.lines.len() <= 2
            && length <= 100
            && (depth.is_some() || !ends_sentence(title) || length < 60);
        let is_heading = if scale >= LARGE {
            context.is_largest || depth.is_some() || self.opens(context)
        } else {
            scale > 0.88 && is_marked && is_short && (is_lead_in || self.opens(context) || depth > Some(1))
        };
        is_heading.then_some(depth.unwrap_or(UNRANKED))
    }

    /// Whether what follows can be its section. Authors' names and the like are followed only by more of the same.
    fn opens(&self, context: &Context) -> bool {
        match context.next {
            Some(Item::Paragraph(next)) => {
                let (look, is_numbered) = (Look::new(next.style()), !self.number.is_empty());
                let is_lesser = look.rank() < self.look.rank()
                    || (look.rank() == self.look.rank()
                        && next.heading.is_none()
                        && (look != self.look || next.lines.len() > 1));
                let is_text = look.half_points <= context.body.half_points.max(self.look.half_points * 9 / 10)
                    || next.heading.is_some();
                let is_small_print = look.half_points * 5 < self.look.half_points.min(context.body.half_points) * 4;
                let is_body = look == context.body && next.heading.is_none();
                next.lines[0].baseline > self.paragraph.last_line().baseline
                    && !is_small_print
                    && (is_numbered || is_body || (is_lesser && is_text))
            }
            Some(Item::Table(_)) => self.look.half_points >= context.body.half_points,
            None => false,
        }
    }
}

/// Makes one heading of `Chapter 3` and the title below it.
fn join_labels(page: &mut Vec<Item>) {
    let is_label = |text: &str| match text.to_lowercase().split(' ').collect::<Vec<_>>()[..] {
        ["chapter" | "appendix" | "part" | "kapitel" | "chapitre", number] => number.len() < 5,
        _ => text.starts_with('第') && text.ends_with('章'),
    };
    page.dedup_by(|title, label| {
        let (Item::Paragraph(title), Item::Paragraph(label)) = (title, label) else { return false };
        let joins = title.heading.is_some() && label.lines.len() == 1 && is_label(&label.lines[0].text);
        if joins {
            (label.heading, label.lines[0].style) = (title.heading, title.style());
            label.lines.append(&mut title.lines);
        }
        joins
    });
}
