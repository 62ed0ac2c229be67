//! Finds the part of a document that a name or a URL fragment stands for.

use std::ops::Range;

use super::{Heading, headings};
use crate::Document;

/// The section with this name, from its heading to the next one of the same or a higher level.
///
/// The name is a heading's text, anchor or slug. Case, punctuation and section numbers are forgiven, and a part
/// of the text will do. In a PDF it may also be a page or a range of pages: `p3`, `p3-5`.
pub fn section(document: &Document, name: &str) -> Option<Range<usize>> {
    let name = name.trim().trim_start_matches('#').trim();
    if let Some(range) = page_numbers(name).and_then(|(first, last)| pages(document, first, last)) {
        return Some(range);
    }
    let all = headings(&document.content);
    let start = (all.iter().find(|heading| heading.text == name).map(|heading| heading.byte_offset))
        .or_else(|| by_id(document, &all, name))
        .or_else(|| by_words(&all, name))?;
    let mut rest = all.iter().skip_while(|heading| heading.byte_offset < start).peekable();
    let level = rest.next_if(|heading| heading.byte_offset == start).map_or(u8::MAX, |heading| heading.level);
    let end = rest.find(|heading| heading.level <= level).map_or(document.content.len(), |next| next.byte_offset);
    Some(start..end)
}

/// Where the heading starts that a percent-decoded URL fragment names, or for `page=3`, that page of a PDF.
///
/// Unlike [`section`] it takes only an anchor or a slug, since most fragments name no heading at all.
pub fn fragment(document: &Document, fragment: &str) -> Option<usize> {
    let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
    let id = fragment.split_once(":~:").map_or(fragment, |(id, _)| id);
    let page = id.split('&').find_map(|parameter| parameter.strip_prefix("page=")?.parse().ok());
    if let Some(page) = page {
        return pages(document, page, page).map(|range| range.start);
    }
    let (all, id) = (headings(&document.content), id.strip_prefix("nameddest=").unwrap_or(id));
    by_id(document, &all, id).or_else(|| by_latex_destination(&all, id))
}

/// LaTeX names the place of section 3.1 in a PDF `subsection.3.1`.
fn by_latex_destination(all: &[Heading], id: &str) -> Option<usize> {
    let number = id.trim_start_matches("sub").strip_prefix("section.")?;
    let has_number = |heading: &&Heading| {
        heading.text.split_once(' ').is_some_and(|(first, _)| first.trim_end_matches('.') == number)
    };
    all.iter().find(has_number).map(|heading| heading.byte_offset)
}

/// Reads `p3`, `p3-5`, `pp. 3-5`, `page 3` and the like.
fn page_numbers(name: &str) -> Option<(usize, usize)> {
    let number = |text: &str| text.trim_matches([' ', '.', '=']).parse().ok();
    let page = |text: &str| ["pages", "page", "pp", "p"].iter().find_map(|word| number(text.strip_prefix(word)?));
    let name = name.to_ascii_lowercase();
    match name.split_once(['-', '–']) {
        Some((first, "")) => Some((page(first)?, usize::MAX)),
        Some((first, last)) => Some((page(first)?, number(last).or_else(|| page(last.trim()))?)),
        None => page(&name).map(|only| (only, only)),
    }
}

fn pages(document: &Document, first: usize, last: usize) -> Option<Range<usize>> {
    if document.content_type != "application/pdf" || last < first {
        return None;
    }
    let content = &document.content;
    let start_of = |page| {
        let marker = crate::pdf::page_marker(page);
        content.match_indices(&marker).map(|(at, _)| at).find(|&at| at == 0 || content[..at].ends_with("\n\n"))
    };
    let start = start_of(first)?;
    Some(start..start_of(last.saturating_add(1)).filter(|&end| end > start).unwrap_or(content.len()))
}

fn by_id(document: &Document, all: &[Heading], id: &str) -> Option<usize> {
    let content = &document.content;
    let anchor = |matches: &dyn Fn(&str) -> bool| {
        let found = document.anchors.iter().find(|anchor| matches(&anchor.id));
        found.map(|anchor| anchor.byte_offset).filter(|&at| at < content.len() && content.is_char_boundary(at))
    };
    let written = format!("{{#{id}}}");
    let has_written_id =
        |heading: &&Heading| content[heading.byte_offset..].lines().next().is_some_and(|line| line.contains(&written));
    // Sites differ in what their slugs do with punctuation, so only letters and digits are compared.
    let slug = |slug: &str, repeat: usize| {
        let wanted = words(slug).concat();
        let mut same = all.iter().filter(|heading| !wanted.is_empty() && words(&heading.text).concat() == wanted);
        same.nth(repeat).map(|heading| heading.byte_offset)
    };
    anchor(&|other| other == id)
        .or_else(|| anchor(&|other| other.strip_prefix("user-content-").unwrap_or(other).eq_ignore_ascii_case(id)))
        .or_else(|| all.iter().find(has_written_id).map(|heading| heading.byte_offset))
        .or_else(|| slug(id, 0))
        .or_else(|| id.rsplit_once('-').and_then(|(stem, repeat)| slug(stem, repeat.parse().ok()?)))
}

fn by_words(all: &[Heading], name: &str) -> Option<usize> {
    // A heading path, as a passage shows it, names its last heading.
    if let Some((parent, child)) = name.rsplit_once(" > ") {
        let parent = parent.rsplit(" > ").next().and_then(|parent| closest(all, parent)).unwrap_or(0);
        return closest(&all[all.partition_point(|heading| heading.byte_offset <= parent)..], child)
            .or_else(|| closest(all, child));
    }
    closest(all, name)
}

fn closest(all: &[Heading], name: &str) -> Option<usize> {
    let mut wanted = words(name);
    let labelled = wanted.len() > 1 && ["section", "chapter"].contains(&&*wanted[0]) && is_number(&wanted[1]);
    let as_written = all.iter().filter_map(|heading| Some((distance(&words(&heading.text), &wanted)?, heading)));
    if let Some((_, heading)) = as_written.min_by_key(|(distance, _)| *distance) {
        return Some(heading.byte_offset);
    }
    labelled.then(|| closest(all, &wanted.split_off(1).join(" "))).flatten()
}

/// How far a heading is from the wanted words: the kind of match, then the words left over.
fn distance(heading: &[String], wanted: &[String]) -> Option<(u8, usize)> {
    let numbers = |words: &[String]| words.iter().take_while(|word| is_number(word)).count();
    let (number, title) = heading.split_at(numbers(heading));
    let (wanted_number, wanted_title) = wanted.split_at(numbers(wanted));
    let spare = title.len().abs_diff(wanted_title.len());
    let same = |a: &String, b: &String| a.trim_end_matches('s') == b.trim_end_matches('s');
    let has = |word: &String| heading.iter().any(|own| same(own, word) || (!word.is_ascii() && own.contains(word)));
    if heading == wanted && !wanted.is_empty() {
        Some((0, 0))
    } else if wanted_title.is_empty() {
        // A bare number names the section that carries it, wherever in the heading.
        let carries = !wanted.is_empty() && heading.windows(wanted.len()).any(|run| run == wanted);
        carries.then_some((u8::from(number != wanted_number), 0))
    } else if title == wanted_title && (number.is_empty() || wanted_number.is_empty()) {
        Some((1, 0))
    } else {
        let opens = title.iter().zip(wanted_title).all(|(a, b)| same(a, b));
        wanted.iter().all(has).then_some((if opens { 2 } else { 3 }, spare))
    }
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
