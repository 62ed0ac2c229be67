//! What is laid over a page: links, the values and ticks of a form, typed notes and comments.

use unpdf::parser::backend::{PageId, PdfBackend, RawBackend};
use unpdf::parser::bidi::reorder_bidi;
use unpdf::parser::raw::PdfObject;

use super::words::Word;
use crate::pdf::geometry::{Rect, median};
use crate::pdf::glyphs::{Role, Style};
use crate::pdf::limits::{MAX_ANNOTATIONS, MAX_FIELD_CHARS, MAX_QUOTED_CHARS};
use crate::pdf::objects::{self, Dict, one_line};

/// Words past this many links on a page, or with longer addresses, stay plain.
const MAX_LINK_AREAS: usize = 1000;
const MAX_TARGET_BYTES: usize = 2048;
/// The annotation flags Hidden and `NoView`.
const UNSEEN: i64 = 1 << 1 | 1 << 5;
/// The field flags Password and Pushbutton.
const NO_VALUE: i64 = 1 << 13 | 1 << 16;

pub(super) fn add_links(file: &RawBackend, page: PageId, words: &mut [Word]) {
    let links = file.link_annotations(page).annotations;
    let usable = links.iter().filter(|link| link.target.len() <= MAX_TARGET_BYTES && link.target.starts_with("http"));
    for (link, area) in usable.flat_map(|link| link.areas.iter().map(move |area| (link, area))).take(MAX_LINK_AREAS) {
        let area = Rect::around(area.points.map(|(x, y)| Rect::between((x, -y), (x, -y))));
        for word in words.iter_mut().filter(|word| area.turned(word.turns).holds(word.rect.center())) {
            word.link = Some(link.target.clone());
        }
    }
}

/// Puts values and typed notes among the words. Returns the comments, and whether there were too many to read.
pub(super) fn read(page: Dict, words: &mut Vec<Word>) -> (Vec<String>, bool) {
    let is_shown = |annotation: &Dict| {
        !matches!(annotation.name(b"Subtype"), Some(b"Link" | b"Popup"))
            && annotation.integer(b"F").unwrap_or(0) & UNSEEN == 0
    };
    let mut annotations = page.dicts(b"Annots").filter(is_shown);
    let mut comments = Vec::new();
    for annotation in annotations.by_ref().take(MAX_ANNOTATIONS) {
        let corners: Vec<f32> = annotation.items(b"Rect").filter_map(PdfObject::as_f32).collect();
        let [x0, y0, x1, y1] = corners[..] else { continue };
        let area = Rect::between((x0, -y0), (x1, -y1));
        let contents =
            annotation.text(b"Contents").map(|text| one_line(&text, MAX_FIELD_CHARS)).filter(|text| !text.is_empty());
        match (annotation.name(b"Subtype"), contents) {
            (Some(b"Widget"), _) if area.area() > 0.0 => {
                if let Some(value) = value(annotation) {
                    let name = [&b"TU"[..], b"T"]
                        .iter()
                        .find_map(|key| annotation.lineage().find_map(|field| field.text(key)));
                    place(value, name.map(|name| one_line(&name, MAX_QUOTED_CHARS)), area, words);
                }
            }
            (Some(b"FreeText"), Some(text)) => place(text, None, area, words),
            (Some(kind), Some(text)) if kind != b"Widget" => {
                comments.push(comment(annotation, kind, &text, area, words));
            }
            _ => {}
        }
    }
    (comments, annotations.next().is_some())
}

fn value(widget: Dict) -> Option<String> {
    let inherited = |key: &[u8]| widget.lineage().find_map(|field| field.get(key));
    if inherited(b"Ff").and_then(PdfObject::as_i64).unwrap_or(0) & NO_VALUE != 0 {
        return None;
    }
    if inherited(b"FT")?.as_name()? == b"Btn" {
        let chosen = inherited(b"V").and_then(PdfObject::as_name);
        // Of a group of buttons, the chosen one has a look of that name.
        let has_look = |name: &&[u8]| {
            widget.dict(b"AP").and_then(|looks| looks.dict(b"N")).is_none_or(|looks| looks.get(name).is_some())
        };
        let state = widget.name(b"AS").or(chosen.filter(has_look));
        return Some(if state.is_some_and(|state| state != b"Off") { "☑" } else { "☐" }.to_owned());
    }
    let stored: Vec<String> = match inherited(b"V")? {
        PdfObject::Array(values) => values.iter().filter_map(objects::text).collect(),
        value => vec![objects::text(value)?],
    };
    // A list may store one thing and show another.
    let shown = |stored: String| {
        let mut options = widget.lineage().flat_map(|field| field.items(b"Opt")).filter_map(PdfObject::as_array);
        let option = options.find(|option| option.first().and_then(objects::text).as_ref() == Some(&stored));
        option.and_then(|option| objects::text(option.get(1)?)).unwrap_or(stored)
    };
    let text = stored.into_iter().map(shown).collect::<Vec<_>>().join(", ");
    Some(one_line(&text, MAX_FIELD_CHARS)).filter(|text| !text.is_empty())
}

/// Adds text as if it had been drawn in `area`, right after its label. With no label near, it gets its `name`.
fn place(mut text: String, name: Option<String>, area: Rect, words: &mut Vec<Word>) {
    let turns = words.first().map_or(0, |word| word.turns);
    let area = area.turned(turns);
    let is_tick = matches!(&*text, "☑" | "☐");
    let nearest = |distance: &dyn Fn(&Word) -> Option<f32>| {
        let near = words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.turns == turns)
            .filter_map(|(index, word)| Some((index, distance(word)?)));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    };
    let is_level = |word: &Word| area.y_overlap(word.rect) > 0.4 * word.rect.height().min(area.height());
    let within = |distance: f32, word: &Word, ems: f32| {
        (-0.5 * word.style.size..ems * word.style.size).contains(&distance).then_some(distance)
    };
    let left = nearest(&|word| within(area.left - word.rect.right, word, 40.0).filter(|_| is_level(word)));
    let right = nearest(&|word| within(word.rect.left - area.right, word, 2.5).filter(|_| is_level(word) && is_tick));
    let above = nearest(&|word| {
        within(area.top - word.baseline, word, 1.5)
            .filter(|_| area.x_overlap(word.rect) > 0.0)
            .map(|down| down - word.rect.right / 1000.0)
    });
    // A label over the box is its own, unless another is right beside it.
    let left = left.filter(|&left| {
        above.is_none()
            || area.left - words[left].rect.right < 2.0 * words[left].style.size
            || words[left].text.ends_with(':')
    });
    let beside = right.or(left).map(|index| &words[index]);
    let usual = median(words.iter().step_by(8).map(|word| word.style.size)).unwrap_or(10.0);
    let mut style = beside.map_or(Style { size: usual, ..Style::default() }, |word| word.style);
    (style.role, style.struck) = (Role::Unknown, false);
    let baseline = beside.map_or(area.top + area.height().min(1.1 * style.size), |word| word.baseline);
    if let (None, None, Some(name)) = (beside, above, name) {
        text = if is_tick { format!("{text} {name}") } else { format!("{name}: {text}") };
    }
    let width = if is_tick { area.width() } else { area.width().min(0.5 * style.size * text.chars().count() as f32) };
    let rect =
        Rect::between((area.left, baseline - 0.75 * style.size), (area.left + width, baseline + 0.2 * style.size));
    let at = right.or(left.or(above).map(|index| index + 1)).unwrap_or(words.len());
    if let Some(right) = right {
        words[right].spaced = true;
    }
    // The words of a page are as they are seen, and a value is stored as it is read.
    let text = reorder_bidi(&text);
    words.insert(at, Word { text, rect, baseline, style, turns, spaced: true, leads: false, link: None });
}

fn comment(annotation: Dict, kind: &[u8], text: &str, area: Rect, words: &[Word]) -> String {
    let corners: Vec<f32> = annotation.items(b"QuadPoints").filter_map(PdfObject::as_f32).collect();
    let quad = |quad: &[f32]| {
        Rect::around(quad.chunks_exact(2).map(|point| Rect::between((point[0], -point[1]), (point[0], -point[1]))))
    };
    let mut marked: Vec<Rect> = corners.chunks_exact(8).take(MAX_QUOTED_CHARS).map(quad).collect();
    if marked.is_empty() && matches!(kind, b"Highlight" | b"Underline" | b"Squiggly" | b"StrikeOut") {
        marked.push(area);
    }
    let under = words.iter().filter(|word| marked.iter().any(|area| area.turned(word.turns).holds(word.rect.center())));
    let quoted = one_line(&under.map(|word| &*word.text).collect::<Vec<_>>().join(" "), MAX_QUOTED_CHARS);
    let part =
        |before: &str, text: String, after: &str| if text.is_empty() { text } else { format!("{before}{text}{after}") };
    let author = part(" by ", one_line(&annotation.text(b"T").unwrap_or_default(), MAX_QUOTED_CHARS), "");
    format!("> Comment{author}{}: {text}", part(" on “", quoted, "”")).replace("<!--", "<\\!--")
}
