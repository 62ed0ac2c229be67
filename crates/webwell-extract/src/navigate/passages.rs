//! Picks the best chunks that fit a budget, and joins those that touch.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::chunks::{Chunk, chunks};
use super::query::Query;
use super::score::scores;
use super::{Heading, headings};

/// Chunks under this share of the best score are left out even if there is room.
const MIN_SHARE: f32 = 0.2;
/// The best chunks are not passed over for weaker, shorter ones more than this many times.
const MAX_MISFITS: usize = 16;

/// A part of a document that matches a query.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// Its place in the text.
    pub range: Range<usize>,
    /// The headings above its start, outermost first.
    pub heading_path: Vec<String>,
    /// If it starts inside a table: the header and delimiter rows, with their last line end, to show before it.
    pub table_header: Option<Range<usize>>,
}

/// The passages that best match `query`, in document order. Empty if nothing matches.
///
/// Their text and table headers have at most `budget_chars` characters together. A code block or table row is cut
/// only if it alone is over the budget.
///
/// ```
/// let text = "# Birds\n\n## Herons\n\nThey nest in trees.\n\n## Terns\n\nThey nest on shingle.\n";
/// let found = webwell_extract::navigate::passages(text, "where does a tern nest?", 40);
/// assert_eq!(&text[found[0].range.clone()], "## Terns\n\nThey nest on shingle.");
/// assert_eq!(found[0].heading_path, ["Birds", "Terns"]);
/// ```
pub fn passages(content: &str, query: &str, budget_chars: usize) -> Vec<Passage> {
    let mut query = Query::new(query);
    if query.terms.is_empty() || budget_chars == 0 {
        return Vec::new();
    }
    let headings = headings(content);
    let chunks = chunks(content, &headings, budget_chars);
    let heading_lines = headings.iter().map(|heading| {
        let start = heading.byte_offset;
        start..content[start..].find('\n').map_or(content.len(), |length| start + length)
    });
    let lengths = query.search(content, chunks.iter().map(|chunk| chunk.range.clone()).chain(heading_lines));
    if !query.terms.iter().any(|term| term.suffices && !term.hits.is_empty()) {
        return Vec::new();
    }
    let parents = parents(&headings);
    let chosen = choose(content, &chunks, &scores(&query.terms, &chunks, &lengths, &parents), budget_chars);

    let mut found: Vec<Passage> = Vec::new();
    for &index in &chosen {
        let chunk = &chunks[index];
        let end = chunk.range.start + content[chunk.range.clone()].trim_end().len();
        match found.last_mut() {
            Some(last) if continues(&chunks, index) && chosen.contains(&(index - 1)) => last.range.end = end,
            _ => {
                let path = std::iter::successors(chunk.heading, |&heading| parents[heading]);
                let mut heading_path: Vec<String> = path.map(|heading| headings[heading].text.clone()).collect();
                heading_path.reverse();
                let table_header = fitting_header(content, chunk, budget_chars);
                found.push(Passage { range: chunk.range.start..end, heading_path, table_header });
            }
        }
    }
    found
}

fn parents(headings: &[Heading]) -> Vec<Option<usize>> {
    let mut parents: Vec<Option<usize>> = Vec::with_capacity(headings.len());
    for (index, heading) in headings.iter().enumerate() {
        let mut above = std::iter::successors(index.checked_sub(1), |&other| parents[other]);
        let parent = above.find(|&other| headings[other].level < heading.level);
        parents.push(parent);
    }
    parents
}

/// Whether a chunk follows another under the same heading, so that the two can be one passage.
fn continues(chunks: &[Chunk], index: usize) -> bool {
    index > 0 && chunks.get(index).is_some_and(|chunk| chunk.heading == chunks[index - 1].heading)
}

fn fitting_header(content: &str, chunk: &Chunk, budget: usize) -> Option<Range<usize>> {
    let chars = |range: &Range<usize>| content[range.clone()].chars().count();
    chunk
        .table_header
        .clone()
        .filter(|header| header.len() / 4 <= budget && chars(header) + chars(&chunk.range) <= budget)
}

fn choose(content: &str, chunks: &[Chunk], scores: &[f32], budget: usize) -> BTreeSet<usize> {
    let floor = scores.iter().copied().fold(0.0, f32::max) * MIN_SHARE;
    let mut ranked: Vec<usize> = (0..chunks.len()).filter(|&index| scores[index] > floor).collect();
    ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let chars = |range: Range<usize>| content[range].chars().count();
    let header_chars = |index: usize| fitting_header(content, &chunks[index], budget).map_or(0, chars);
    let gap_chars = |index: usize| chars(chunks[index - 1].range.end..chunks[index].range.start);

    let mut chosen = BTreeSet::new();
    let mut texts = HashSet::new();
    let (mut used, mut misfits) = (0, 0);
    for index in ranked {
        let text = &content[chunks[index].range.clone()];
        let joins_previous = continues(chunks, index) && chosen.contains(&(index - 1));
        let joins_next = continues(chunks, index + 1) && chosen.contains(&(index + 1));
        // Pages repeat themselves, and a second copy tells the reader nothing.
        if text.trim().is_empty() || (!texts.insert(text.trim()) && !joins_previous && !joins_next) {
            continue;
        }
        let mut total =
            used + text.chars().count() + if joins_previous { gap_chars(index) } else { header_chars(index) };
        if joins_next {
            total = total + gap_chars(index + 1) - header_chars(index + 1);
        }
        if total <= budget {
            used = total;
            chosen.insert(index);
        } else if misfits == MAX_MISFITS {
            break;
        } else {
            misfits += 1;
        }
    }
    chosen
}
