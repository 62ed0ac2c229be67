//! Removes running headers, footers and page numbers.

use std::collections::{HashMap, HashSet};

use super::Sheet;
use crate::pdf::geometry::{Rect, median};
use crate::pdf::paint::Role;
use crate::pdf::phrases::Phrase;
use crate::pdf::tables::MARGIN;
use crate::pdf::text::{bare, is_caption, is_note};

/// Within this share of the edge, a line that starts or ends with a number is taken as one without a second page.
const OUTER_MARGIN: f32 = 0.085;
const MAX_LINES: usize = 4;

/// A line in a margin, beyond all the text of the page's body.
struct Candidate {
    page: usize,
    line: usize,
    /// Its distance from the top edge, or minus that from the bottom, in steps of a few points.
    height: i32,
    /// Its text as it is, and with its first or last number counted from the page's.
    spellings: Vec<String>,
    /// Whether it is a page number, is beside one, or repeats a larger heading of its page.
    is_sure: bool,
    is_large: bool,
}

/// Takes the main sheet of each page.
pub(in crate::pdf) fn remove_furniture(sheets: &mut [&mut Sheet]) {
    let candidates: Vec<Candidate> =
        sheets.iter().enumerate().flat_map(|(page, sheet)| candidates(page, sheet)).collect();
    let mut by_text: HashMap<(i32, &str), HashSet<usize>> = HashMap::new();
    for candidate in &candidates {
        for height in candidate.height - 1..=candidate.height + 1 {
            for text in &candidate.spellings {
                by_text.entry((height, text)).or_default().insert(candidate.page);
            }
        }
    }
    let repeats = |candidate: &Candidate| {
        let pages_with = |text: &String| by_text[&(candidate.height, &**text)].len();
        let pages = candidate.spellings.iter().map(pages_with).max().unwrap_or(0);
        // All but the last spelling hold a number that counts the pages, as no title does.
        let counts_pages = candidate.spellings.iter().rev().skip(1).any(|text| pages_with(text) > 2);
        // Slides and chapters repeat their titles, but not on most pages.
        let needed = if candidate.is_large {
            (sheets.len() * 3 / 4).max(3)
        } else if sheets.len() < 6 {
            2
        } else {
            3
        };
        pages >= needed || counts_pages
    };
    let (sure, unsure): (Vec<_>, Vec<_>) = candidates.iter().partition(|line| line.is_sure || repeats(line));
    // A header that names its section may appear only once, but it stands where the others do.
    let mut pages_at: HashMap<i32, HashSet<usize>> = HashMap::new();
    for line in &sure {
        pages_at.entry(line.height).or_default().insert(line.page);
    }
    let is_usual_place = |line: &&Candidate| {
        !line.is_large
            && pages_at.get(&line.height).is_some_and(|pages| pages.len() > 2 && pages.len() * 3 > sheets.len())
    };
    let doomed: HashSet<(usize, usize)> =
        sure.into_iter().chain(unsure.into_iter().filter(is_usual_place)).map(|line| (line.page, line.line)).collect();

    let keeps = |(page, sheet): (usize, &&mut Sheet)| {
        let lines = sheet.lines.iter().enumerate();
        lines.map(|(index, line)| !is_tagged(line, sheet.bounds) && !doomed.contains(&(page, index))).collect()
    };
    let kept: Vec<Vec<bool>> = sheets.iter().enumerate().map(keeps).collect();
    // If most pages would be left empty, these lines are what the document says.
    let emptied = sheets.iter().zip(&kept).filter(|(sheet, kept)| !kept.contains(&true) && sheet.tables.is_empty());
    if emptied.count() * 2 > sheets.len() {
        return;
    }
    for (sheet, kept) in sheets.iter_mut().zip(kept) {
        let mut kept = kept.into_iter();
        sheet.lines.retain(|_| kept.next() == Some(true));
    }
}

fn is_tagged(line: &Phrase, page: Rect) -> bool {
    let margin = OUTER_MARGIN * page.height();
    match line.style.role {
        Role::Pagination => true,
        Role::Artifact => !(page.top + margin..page.bottom - margin).contains(&line.baseline),
        _ => false,
    }
}

fn candidates(page: usize, sheet: &Sheet) -> Vec<Candidate> {
    let Some(usual_size) = median(sheet.lines.iter().map(Phrase::size)) else { return Vec::new() };
    let mut found = Vec::new();
    for from_top in [true, false] {
        let bounds = sheet.bounds;
        let depth = |rect: Rect| {
            if from_top {
                (rect.top - bounds.top, rect.bottom - bounds.top)
            } else {
                (bounds.bottom - rect.bottom, bounds.bottom - rect.top)
            }
        };
        let lines = sheet.lines.iter().enumerate().filter(|(_, line)| line.rect.height() < 3.0 * line.size());
        let mut inwards: Vec<(Option<usize>, (f32, f32))> =
            lines.map(|(index, line)| (Some(index), depth(line.rect))).collect();
        inwards.extend(sheet.tables.iter().map(|table| (None, depth(table.rect))));
        inwards.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        // They end at the last gap that is clearly wider than the one between two lines.
        let (mut reach, mut count) = (f32::MIN, 0);
        for (index, &(line, (_, far))) in inwards.iter().enumerate().take(2 * MAX_LINES) {
            reach = reach.max(far);
            if line.is_none() || reach > MARGIN * bounds.height() {
                break;
            }
            if inwards.get(index + 1).is_none_or(|next| next.1.0 - reach > 0.7 * usual_size) {
                count = index + 1;
            }
        }
        let lines = || {
            inwards[..count].iter().filter_map(|&(index, (near, far))| Some((index?, &sheet.lines[index?], near, far)))
        };
        let outermost = lines().next().map_or(0.0, |(_, _, _, far)| far);
        let is_numbered = lines().any(|(_, line, near, _)| {
            let is_outer = near < OUTER_MARGIN * bounds.height() && line.size() <= 1.05 * usual_size;
            near < outermost && (is_page_number(&line.text) || (is_outer && has_page_number(line)))
        });
        found.extend(lines().filter(|(_, line, ..)| !is_caption(&line.text) && !is_note(&line.text)).map(
            |(index, line, near, _)| {
                let is_title =
                    line.style.face.bold && line.size() >= usual_size && near > OUTER_MARGIN * bounds.height();
                let is_large = (line.size() > 1.2 * usual_size || is_title) && !is_page_number(&line.text);
                let is_echo = from_top && near < outermost && is_echo(line, &sheet.lines);
                Candidate {
                    page,
                    line: index,
                    height: (near / 3.0) as i32 * if from_top { 1 } else { -1 },
                    spellings: spellings(&line.text, (!is_large || has_page_number(line)).then_some(page)),
                    is_sure: (is_numbered && near < outermost && !is_large) || is_echo,
                    is_large,
                }
            },
        ));
    }
    found
}

/// Whether the page says the same again in larger type.
fn is_echo(line: &Phrase, page: &[Phrase]) -> bool {
    let text = bare(&line.text);
    text.len() > 3 && page.iter().any(|other| other.size() > 1.2 * line.size() && bare(&other.text) == text)
}

/// A line whose figures change in any other way than by counting pages is data.
fn spellings(text: &str, page: Option<usize>) -> Vec<String> {
    let parts: Vec<&[u8]> = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let counted = |index: usize| {
        let number: usize = std::str::from_utf8(parts[index]).ok()?.parse().ok()?;
        let rest = [parts[..index].concat(), parts[index + 1..].concat()].concat();
        Some(format!("{} {}", number.wrapping_sub(page?), String::from_utf8_lossy(&rest).trim()))
    };
    let numbers: Vec<usize> = (0..parts.len()).filter(|&index| parts[index][0].is_ascii_digit()).collect();
    let outer = numbers.iter().take(1).chain(numbers.iter().skip(1).rev().take(2));
    outer.filter_map(|&index| counted(index)).chain([text.to_owned()]).collect()
}

/// `7`, `- 7 -`, `vii`, `A-7`, `Page 7 of 9`, `7/9` and the like.
fn is_page_number(text: &str) -> bool {
    const WORDS: [&str; 12] = ["page", "p", "of", "seite", "von", "side", "de", "sur", "página", "第", "页", "共"];
    let lower = text.to_lowercase();
    let parts: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let is_number = |part: &&str| {
        let part = part.trim_matches(['第', '页', '共']);
        (1..=4).contains(&part.len())
            && (part.bytes().all(|byte| byte.is_ascii_digit()) || part.chars().all(|c| "ivx".contains(c)))
    };
    let numbers = parts.iter().filter(|part| is_number(part)).count();
    (1..=2).contains(&numbers) && parts.iter().all(|part| is_number(part) || part.len() == 1 || WORDS.contains(part))
}

/// Whether a number stands apart at either end of a line.
fn has_page_number(line: &Phrase) -> bool {
    let stands_apart = |pair: &[crate::pdf::paint::Word], number: usize| {
        pair[1].rect.left - pair[0].rect.right > 0.9 * line.size()
            && is_page_number(&pair[number].text)
            && !pair[number].text.ends_with('.')
            && pair[number].style.size > 0.85 * line.size()
    };
    line.words.first_chunk::<2>().is_some_and(|pair| stands_apart(pair, 0))
        || line.words.last_chunk::<2>().is_some_and(|pair| stands_apart(pair, 1))
}
