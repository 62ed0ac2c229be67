//! Arabic and Hebrew, which a page holds as they are seen. Their lines are put in the order of reading, and a page of them
//! is mirrored, so that what follows can take all text to run from the left.

use unicode_bidi::{BidiInfo, Level};
use unicode_bidi_mirroring::get_mirrored;
use unicode_normalization::UnicodeNormalization;

use super::geometry::Rect;
use super::paint::Word;
use super::phrases::{Phrase, is_parted};
use super::text::{is_right_to_left, is_vowel_mark};
use super::text_runs::gap;

/// In ems.
const MIN_GAP: f32 = 0.05;

/// A character, or with no word the gap between two.
#[derive(Clone, Copy)]
struct Place {
    character: char,
    word: Option<usize>,
    width: f32,
}

/// The share of the letters that run from the right.
pub(super) fn share(words: &[Word]) -> f32 {
    let (mut own, mut others) = (0, 0);
    for word in words {
        if word.text.is_ascii() {
            others += word.text.bytes().filter(u8::is_ascii_alphabetic).count();
        } else {
            own += word.text.chars().filter(|&c| is_right_to_left(c)).count();
            others += word.text.chars().filter(|&c| c.is_alphabetic() && !is_right_to_left(c)).count();
        }
    }
    own as f32 / (own + others).max(1) as f32
}

pub(super) fn mirrored(rect: Rect, page: Rect) -> Rect {
    let sum = page.left + page.right;
    Rect { left: sum - rect.right, right: sum - rect.left, ..rect }
}

/// The line with its words in the order of reading. `mirror` has the bounds of a page that runs from the right.
pub(super) fn in_reading_order(line: Phrase, mirror: Option<Rect>) -> Phrase {
    let has_own = !line.text.is_ascii() && line.text.contains(is_right_to_left);
    if !has_own && mirror.is_none() {
        return line;
    }
    let mut places = places(&line.words);
    if has_own {
        places = reordered(&places, &line.words, share(&line.words) > if mirror.is_some() { 0.3 } else { 0.5 });
        face_brackets(&mut places);
    }
    let (mut left, mut spaced) = (mirror.map_or(line.rect, |page| mirrored(line.rect, page)).left, false);
    let mut words = Vec::new();
    for run in places.chunk_by(|one, next| one.word == next.word) {
        let right = left + run.iter().map(|place| place.width).sum::<f32>();
        if let Some(word) = run[0].word.map(|index| &line.words[index]) {
            let (text, rect) =
                (run.iter().flat_map(|place| plain(place.character)).collect(), Rect { left, right, ..word.rect });
            words.push(Word { text, rect, spaced, link: word.link.clone(), ..*word });
        }
        (left, spaced) = (right, run[0].word.is_none());
    }
    if words.is_empty() { line } else { Phrase::new(words, line.order, line.run) }
}

/// The letters that a shaped form stands for.
fn plain(character: char) -> Vec<char> {
    if is_right_to_left(character) { std::iter::once(character).nfkc().collect() } else { vec![character] }
}

fn places(words: &[Word]) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // A space that was drawn before a word may lie at the other end of its run.
        let is_apart = |before: &&Word| is_parted(before, word) && gap(before, word) > MIN_GAP;
        if let Some(before) = words[..index].last().filter(is_apart) {
            places.push(Place { character: ' ', word: None, width: (word.rect.left - before.rect.right).max(0.0) });
        }
        let width = word.rect.width() / word.text.chars().count() as f32;
        places.extend(word.text.chars().map(|character| Place { character, word: Some(index), width }));
    }
    places
}

/// The algorithm that lays text out also undoes that, but for rare mixtures of numbers and signs.
fn reordered(places: &[Place], words: &[Word], starts_right: bool) -> Vec<Place> {
    let is_formula = |word: &Word| word.text.len() > 2 && word.text.starts_with('$') && word.text.ends_with('$');
    let stand_in = |place: &Place| match place.character {
        _ if place.word.is_some_and(|index| is_formula(&words[index])) => 'a',
        // A mark takes the direction of what is before it, and here its letter comes after it.
        own if is_vowel_mark(own) => 'א',
        other => other,
    };
    let text: String = places.iter().map(stand_in).collect();
    let info = BidiInfo::new(&text, Some(if starts_right { Level::rtl() } else { Level::ltr() }));
    let levels: Vec<_> = text.char_indices().map(|(at, _)| info.levels[at]).collect();
    let place = |index: usize| {
        let turned = get_mirrored(places[index].character).filter(|_| levels[index].is_rtl());
        Place { character: turned.unwrap_or(places[index].character), ..places[index] }
    };
    BidiInfo::reorder_visual(&levels).into_iter().map(place).collect()
}

/// Some producers name a bracket by its look and some by its meaning, so only its place shows which way it faces.
fn face_brackets(places: &mut [Place]) {
    for index in 0..places.len() {
        let touches = |other: Option<usize>| {
            other
                .and_then(|at| places.get(at))
                .is_some_and(|place| place.character.is_alphanumeric() || place.character == '%')
        };
        let (opens, closes) = (touches(Some(index + 1)), touches(index.checked_sub(1)));
        let pair = [['(', ')'], ['[', ']']].into_iter().find(|pair| pair.contains(&places[index].character));
        if let Some(pair) = pair.filter(|_| opens != closes) {
            places[index].character = pair[usize::from(closes)];
        }
    }
}
