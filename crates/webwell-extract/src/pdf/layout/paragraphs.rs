//! Splits a block where a new paragraph, list item or heading starts.

use super::Item;
use super::blocks::Block;
use crate::pdf::geometry::Rect;
use crate::pdf::paint::{Role, Style};
use crate::pdf::phrases::Phrase;
use crate::pdf::text::{ends_sentence, is_bullet, is_list_marker, section_depth, starts_lower};

pub(in crate::pdf) struct Paragraph {
    /// Never empty.
    pub lines: Vec<Phrase>,
    /// Whether it is a label in a chart or diagram.
    pub in_figure: bool,
    /// Its level, if it is a heading.
    pub heading: Option<u8>,
}

impl Paragraph {
    pub(in crate::pdf) fn style(&self) -> Style {
        self.lines[0].style
    }

    pub(in crate::pdf) fn last_line(&self) -> &Phrase {
        &self.lines[self.lines.len() - 1]
    }

    pub(in crate::pdf) fn is_code(&self) -> bool {
        self.lines.iter().all(is_code)
    }
}

fn is_code(line: &Phrase) -> bool {
    line.style.face.mono
        && line.words.iter().all(|word| word.style.face.mono || !word.text.contains(|c: char| c.is_ascii_alphabetic()))
}

pub(super) fn split(block: Block, figures: &[Rect], items: &mut Vec<Item>) {
    let lines = &block.lines;
    let mut starts = vec![true];
    let mut first = 0;
    for index in 1..lines.len() {
        // Text that flows round a picture has a right edge of its own.
        let nearby = &lines[index.saturating_sub(3)..lines.len().min(index + 2)];
        let right = nearby.iter().map(|line| line.rect.right).fold(f32::MIN, f32::max);
        starts.push(starts_paragraph(&lines[first..index], &lines[index], lines.get(index + 1), right));
        if starts[index] {
            first = index;
        }
    }
    for (line, starts) in block.lines.into_iter().zip(starts) {
        match items.last_mut() {
            Some(Item::Paragraph(paragraph)) if !starts => paragraph.lines.push(line),
            _ => {
                let in_figure = figures.iter().any(|figure| figure.holds(line.rect.center()));
                items.push(Item::Paragraph(Paragraph { lines: vec![line], in_figure, heading: None }));
            }
        }
    }
}

/// The weight and colour that all of a line's words share, if they do.
fn emphasis(line: &Phrase) -> Option<(bool, u32)> {
    let look = |style: Style| (style.face.bold, style.color);
    let mut words = line.words.iter().filter(|word| word.text.contains(char::is_alphabetic));
    words.all(|word| look(word.style) == look(line.style)).then_some(look(line.style))
}

fn starts_paragraph(above: &[Phrase], line: &Phrase, below: Option<&Phrase>, right: f32) -> bool {
    let last = &above[above.len() - 1];
    let size = last.size();
    let heading_tag = |line: &Phrase| Some(line.style.role).filter(|role| matches!(role, Role::Heading(_)));
    if heading_tag(last) != heading_tag(line) || last.leads() {
        return true;
    }
    if is_code(last) && is_code(line) {
        return false;
    }
    let opener = &line.words[0];
    let is_wrapped = right - last.rect.right < opener.rect.width().min(12.0 * size) + 1.5 * size;
    let is_closed = ends_sentence(&last.text);
    let in_list = is_list_marker(&above[0].words[0].text);
    if is_bullet(&opener.text)
        || (is_list_marker(&opener.text) && line.words.len() > 1 && (in_list || is_closed || !is_wrapped))
    {
        return true;
    }
    let ends_bold = last.words[last.words.len() - 1].style.face.bold;
    let changes_look = match (emphasis(last), emphasis(line)) {
        (Some(before), Some(after)) => before != after,
        (Some((true, _)), None) => !opener.style.face.bold,
        (None, Some((true, _))) => !ends_bold,
        _ => false,
    };
    if changes_look
        && line.words[0].link.is_none()
        && (above.len() <= 3 && !starts_lower(&line.text) || is_closed || !is_wrapped)
    {
        return true;
    }
    let is_centred =
        (last.rect.center().0 - line.rect.center().0).abs() < 0.3 * size && last.rect.left != line.rect.left;
    let is_title = emphasis(last).is_some_and(|look| look.0) && !changes_look && above.len() < 3;
    if (is_centred || is_title) && !is_closed && !is_wrapped {
        return section_depth(&opener.text).is_some();
    }
    if !is_wrapped {
        return is_closed || !starts_lower(&line.text) || is_code(last) != is_code(line);
    }
    let indent = line.rect.left - last.rect.left;
    let is_first_line = (0.6 * size..5.0 * size).contains(&indent)
        && below.is_none_or(|next| next.rect.left < line.rect.left - 0.5 * size);
    // After a hanging indent, the next entry starts further left.
    let is_next_entry =
        indent < -0.6 * size && above.len() > 1 && (above[0].rect.left - line.rect.left).abs() < 0.5 * size;
    (is_first_line && is_closed && !(in_list && above.len() == 1)) || (is_next_entry && !starts_lower(&line.text))
}
