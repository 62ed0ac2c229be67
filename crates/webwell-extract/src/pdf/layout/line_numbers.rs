//! Removes the numbers that run down the margin of a manuscript or a legal text.

use crate::pdf::geometry::median;
use crate::pdf::phrases::Phrase;
use crate::pdf::text::starts_lower;

const MIN_LINES: usize = 10;
/// Lines of a manuscript's text are at least this many ems wide.
const LINE_EMS: f32 = 20.0;
/// How far in points a number may be from its line's baseline.
const SLACK: f32 = 2.0;

/// Numbered code, lists and table rows stay: their lines are short, or each starts afresh.
pub(super) fn remove_line_numbers(phrases: &mut Vec<Phrase>) {
    let prose = || phrases.iter().filter(|phrase| phrase.ems() > LINE_EMS && !phrase.style.face.mono);
    let Some(margin) = median(prose().map(|line| line.rect.left)) else { return };
    let number = |phrase: &Phrase| phrase.text.parse::<u16>().ok().filter(|_| phrase.rect.right < margin);
    let mut numbers: Vec<(f32, u16)> =
        phrases.iter().filter_map(|phrase| Some((phrase.baseline, number(phrase)?))).collect();
    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let counted = numbers.windows(2).filter(|pair| pair[1].1.checked_sub(pair[0].1) == Some(1)).count();
    let is_numbered = |line: &&Phrase| {
        let nearest = numbers.get(numbers.partition_point(|number| number.0 < line.baseline - SLACK));
        nearest.is_some_and(|number| number.0 < line.baseline + SLACK)
    };
    let lines = prose().count();
    let wrapped = prose().filter(is_numbered).filter(|line| starts_lower(&line.text)).count();
    let is_running_text = wrapped > 3 && wrapped * 4 > lines && wrapped < lines;
    let is_outermost = phrases.iter().filter(|phrase| phrase.rect.right < margin).count() < numbers.len() + 3;
    if counted >= MIN_LINES && counted * 10 >= numbers.len() * 8 && is_running_text && is_outermost {
        phrases.retain(|phrase| number(phrase).is_none());
    }
}
