//! Turns a query into weighted terms, and finds where each occurs. No index is built: a text is searched once.

use std::ops::Range;

use memchr::memmem;

use super::words::{camel_parts, fold, for_each_word, is_stop_word, is_unspaced, stem};

/// Words and literals past these many are ignored, which bounds the cost of a search.
const MAX_WORDS: usize = 64;
const MAX_LITERALS: usize = 16;

const STEM_WEIGHT: f32 = 1.0;
const EXACT_WEIGHT: f32 = 0.2;
const PAIR_WEIGHT: f32 = 0.3;
const CHARACTER_WEIGHT: f32 = 0.3;
const BIGRAM_WEIGHT: f32 = 0.8;
const LITERAL_WEIGHT: f32 = 1.5;
/// Two query words this close in the text count as a phrase, so a stop word may stand between them.
const PAIR_DISTANCE: usize = 3;

/// Something to look for, and where it was found.
pub(super) struct Term {
    pub weight: f32,
    /// Whether finding only this makes a text a match.
    pub suffices: bool,
    /// The index of the text for each occurrence, ascending.
    pub hits: Vec<u32>,
}

struct Word {
    exact: String,
    stem: String,
    unspaced: bool,
    stem_term: usize,
    exact_term: Option<usize>,
    /// The words that it follows in the query, each with the term for the pair.
    follows: Vec<(usize, usize)>,
}

pub(super) struct Query {
    pub terms: Vec<Term>,
    words: Vec<Word>,
    /// Identifiers and phrases in ASCII lower case, each with its term.
    literals: Vec<(String, usize)>,
    /// For each hash of a word's opening, a bit for each query word that opens so. It spares most words from stemming.
    openings: Vec<u64>,
}

impl Query {
    pub(super) fn new(text: &str) -> Self {
        let mut query = Self { terms: Vec::new(), words: Vec::new(), literals: Vec::new(), openings: vec![0; 1 << 12] };
        let mut words: Vec<String> = Vec::new();
        for_each_word(text, |word| words.push(word.chars().map(fold).collect()));
        if !words.iter().all(|word| is_stop_word(word)) {
            words.retain(|word| !is_stop_word(word));
        }
        words.truncate(MAX_WORDS);
        let mut previous = None;
        for word in &words {
            previous = Some(query.add_word(word, previous));
        }
        // One character of many is no match, unless the query offers no pair of them.
        if query.words.iter().any(|word| word.unspaced && word.follows.iter().any(|&(i, _)| query.words[i].unspaced)) {
            for word in query.words.iter().filter(|word| word.unspaced) {
                query.terms[word.stem_term].suffices = false;
            }
        }
        for literal in literals(text).take(MAX_LITERALS) {
            let literal = literal.to_ascii_lowercase();
            if query.literals.iter().all(|(known, _)| *known != literal) {
                let term = query.add_term(LITERAL_WEIGHT);
                query.literals.push((literal, term));
            }
        }
        query
    }

    fn add_term(&mut self, weight: f32) -> usize {
        self.terms.push(Term { weight, suffices: true, hits: Vec::new() });
        self.terms.len() - 1
    }

    fn add_word(&mut self, exact: &str, previous: Option<usize>) -> usize {
        let stem = stem(exact);
        let unspaced = exact.starts_with(is_unspaced);
        let index = self.words.iter().position(|word| word.stem == stem).unwrap_or_else(|| {
            let stem_term = self.add_term(if unspaced { CHARACTER_WEIGHT } else { STEM_WEIGHT });
            let exact_term = (!unspaced).then(|| self.add_term(EXACT_WEIGHT));
            self.openings[opening(exact)] |= 1 << self.words.len();
            let (exact, stem) = (exact.to_owned(), stem.to_owned());
            self.words.push(Word { exact, stem, unspaced, stem_term, exact_term, follows: Vec::new() });
            self.words.len() - 1
        });
        if let Some(previous) = previous.filter(|&i| self.words[index].follows.iter().all(|pair| pair.0 != i)) {
            let term =
                self.add_term(if unspaced && self.words[previous].unspaced { BIGRAM_WEIGHT } else { PAIR_WEIGHT });
            self.words[index].follows.push((previous, term));
        }
        index
    }

    /// Records the terms in each range of `content`, and returns each range's length in words.
    pub(super) fn search(&mut self, content: &str, ranges: impl Iterator<Item = Range<usize>>) -> Vec<u32> {
        let mut folded = String::new();
        let mut lower = Vec::new();
        let literals = std::mem::take(&mut self.literals);
        let finders: Vec<_> = literals.iter().map(|(literal, term)| (memmem::Finder::new(literal), *term)).collect();
        let mut last_seen = [0; MAX_WORDS];
        let mut position = 0;
        let lengths = ranges.zip(0..).map(|(range, index)| {
            let text = &content[range];
            position += PAIR_DISTANCE + 1;
            let start = position;
            for_each_word(text, |word| {
                position += 1;
                self.record(word, index, position, &mut last_seen, &mut folded);
                if word.as_bytes()[1..].iter().any(u8::is_ascii_uppercase) {
                    camel_parts(word).for_each(|part| self.record(part, index, position, &mut last_seen, &mut folded));
                }
            });
            if !finders.is_empty() {
                lower.clear();
                lower.extend_from_slice(text.as_bytes());
                lower.make_ascii_lowercase();
                if text.contains('\\') {
                    lower.retain(|&byte| byte != b'\\');
                }
            }
            for (finder, term) in &finders {
                let whole = finder.find_iter(&lower).filter(|&at| stands_alone(&lower, at..at + finder.needle().len()));
                self.terms[*term].hits.extend(whole.map(|_| index));
            }
            (position - start) as u32
        });
        let lengths = lengths.collect();
        self.literals = literals;
        lengths
    }

    #[inline]
    fn record(&mut self, word: &str, text: u32, position: usize, last_seen: &mut [usize], folded: &mut String) {
        let mut candidates = self.openings[opening(word)];
        if candidates == 0 {
            return;
        }
        folded.clear();
        folded.extend(word.chars().map(fold));
        let stem = stem(folded);
        while candidates != 0 {
            let index = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let wanted = &self.words[index];
            if wanted.stem != stem {
                continue;
            }
            let reach = |first: usize| if wanted.unspaced && self.words[first].unspaced { 1 } else { PAIR_DISTANCE };
            let pairs = wanted.follows.iter().filter(|&&(first, _)| position - last_seen[first] <= reach(first));
            let exact = wanted.exact_term.filter(|_| wanted.exact == *folded);
            for term in pairs.map(|pair| pair.1).chain(exact).chain([wanted.stem_term]) {
                self.terms[term].hits.push(text);
            }
            last_seen[index] = position;
        }
    }
}

/// A 12-bit hash of a word's first three folded characters, which stemming never changes.
#[inline]
fn opening(word: &str) -> usize {
    let mix = |hash: u32, c: char| (hash ^ u32::from(c)).wrapping_mul(0x9E37_79B1);
    let hash = match word.as_bytes().first_chunk::<3>().filter(|bytes| bytes.is_ascii()) {
        Some(bytes) => bytes.map(|byte| char::from(byte.to_ascii_lowercase())).into_iter().fold(0, mix),
        None => word.chars().take(3).map(fold).fold(0, mix),
    };
    (hash >> 20) as usize
}

/// Quoted phrases, identifiers, and a whole query of a few words.
fn literals(query: &str) -> impl Iterator<Item = &str> {
    let query = query.trim();
    let quoted = query.split(['"', '“', '”', '`']).skip(1).step_by(2).map(str::trim);
    let bare = query.split_whitespace().map(|token| {
        token
            .trim_start_matches(['"', '\'', '`', '('])
            .trim_end_matches(['"', '\'', '`', '(', ')', ',', '.', '?', ':', '!'])
    });
    let identifiers = bare.filter(|token| {
        let has_symbol = token.contains(|c: char| c.is_ascii_punctuation() && !matches!(c, '\'' | '-' | ','));
        let has_digit_and_dash = token.contains('-') && token.contains(|c: char| c.is_ascii_digit());
        token.len() > 1
            && (has_symbol || has_digit_and_dash || token.starts_with('-') || camel_parts(token).next().is_some())
    });
    let is_phrase = query.contains(|c: char| c == ' ' || is_unspaced(c)) || !query.contains(char::is_alphanumeric);
    quoted.chain(identifiers).chain(is_phrase.then_some(query)).filter(|literal| !literal.is_empty())
}

/// Whether a match is not just a part of a longer identifier.
fn stands_alone(text: &[u8], found: Range<usize>) -> bool {
    let in_word = |at: usize| text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let splits_word = |at: usize| at > 0 && in_word(at - 1) && in_word(at);
    !splits_word(found.start) && !splits_word(found.end)
}
