//! Turns an equation of Equation Editor or MathType into MathML, and that into TeX.

mod records;
mod templates;

use self::records::Item;
use self::templates::{Template, character, embellishment, space};
use crate::html::markup_to_tex;

// What a character is typed as.
const TEXT: [u8; 2] = [1, 12];
const FUNCTION: u8 = 2;
const VECTOR: u8 = 7;
const MARKER: u8 = 23;

const MAX_EMBELLISHMENTS: usize = 8;
const EMPTY: &str = "<mrow></mrow>";

/// `None` if any of it cannot be read.
pub(super) fn tex(stream: &[u8]) -> Option<String> {
    let (items, is_version_3) = records::parse(stream)?;
    let writer = Writer { template: if is_version_3 { Template::of_version_3 } else { Template::of_version_5 } };
    Some(markup_to_tex(&element("math", &[&writer.line(&items)?])))
}

#[derive(Clone, Copy)]
struct Writer {
    template: fn(u8, u16) -> Option<Template>,
}

/// `tag` is a name, with any attributes after it.
fn element(tag: &str, children: &[&str]) -> String {
    format!("<{tag}>{}</{}>", children.concat(), tag.split(' ').next().unwrap_or_default())
}

fn token(tag: &str, text: &str) -> String {
    element(tag, &[&htmlize::escape_text(text)])
}

fn sign(sign: char) -> String {
    token("mo", sign.encode_utf8(&mut [0; 4]))
}

/// The style and the code of a character that can be one of a word.
fn letter(item: &Item) -> Option<(u8, u16)> {
    let Item::Char { style, code, embellishments } = item else { return None };
    let is_worded = TEXT.contains(style) || *style == FUNCTION && character(*code).is_some_and(char::is_alphabetic);
    (is_worded && embellishments.is_empty() && space(*code).is_none()).then_some((*style, *code))
}

fn word(letters: &[(u8, u16)]) -> String {
    let text: String = letters.iter().map(|letter| character(letter.1).unwrap_or('?')).collect();
    let is_text = letters[0].0 != FUNCTION && text.contains(|c: char| c.is_alphabetic() || c.is_whitespace());
    token(
        if is_text {
            "mtext"
        } else if letters[0].0 == FUNCTION {
            "mi"
        } else {
            "mn"
        },
        &text,
    )
}

impl Writer {
    fn line(self, items: &[Item]) -> Option<String> {
        let mut parts: Vec<String> = Vec::new();
        for run in items.chunk_by(|one, next| letter(one).zip(letter(next)).is_some_and(|(one, next)| one.0 == next.0))
        {
            let part = match &run[0] {
                first if letter(first).is_some() => word(&run.iter().filter_map(letter).collect::<Vec<_>>()),
                Item::Template { selector, variation, parts: inner } => {
                    let template = (self.template)(*selector, *variation)?;
                    // Scripts do not hold their base. One that has scripts already is not wrapped again and again.
                    let is_base = |last: &mut String| !last.starts_with("<msubsup");
                    let base = parts.pop_if(|last| matches!(template, Template::Scripts(false)) && is_base(last));
                    self.template(template, inner, base.as_deref().unwrap_or(EMPTY))?
                }
                item => self.item(item)?,
            };
            parts.push(part);
        }
        Some(element("mrow", &[&parts.concat()]))
    }

    fn item(self, item: &Item) -> Option<String> {
        Some(match item {
            Item::Line(items) => self.line(items)?,
            Item::Char { code, .. } if let Some(width) = space(*code) => {
                element(&format!("mspace width={width}em"), &[])
            }
            Item::Char { code, .. } if character(*code).is_some_and(char::is_whitespace) => element("mspace", &[]),
            Item::Char { style: MARKER, .. } | Item::Embellishment(_) | Item::Template { .. } => EMPTY.into(),
            Item::Char { style, code, embellishments } => {
                let text = character(*code).unwrap_or('?').to_string();
                let base = token(if *style == VECTOR { "mi mathvariant=bold" } else { "mi" }, &text);
                embellishments.iter().take(MAX_EMBELLISHMENTS).fold(base, |base, mark| match mark {
                    Item::Embellishment(kind) => {
                        let (tag, mark) = embellishment(*kind);
                        element(tag, &[&base, &token("mo", mark)])
                    }
                    _ => base,
                })
            }
            Item::Matrix { cells, .. } if cells.len() == 1 => self.line(cells)?,
            Item::Matrix { columns, cells } => {
                let row = |row: &[Item]| Some(element("mtr", &[&self.each(row.iter())?.concat()]));
                element("mtable", &[&cells.chunks(*columns).map(row).collect::<Option<String>>()?])
            }
        })
    }

    fn each<'a>(self, items: impl Iterator<Item = &'a Item>) -> Option<Vec<String>> {
        items
            .map(
                |item| {
                    if let Item::Line(inner) = item { self.line(inner) } else { self.line(std::slice::from_ref(item)) }
                },
            )
            .collect()
    }

    fn template(self, template: Template, parts: &[Item], base: &str) -> Option<String> {
        let code = |part: &Item| if let Item::Char { code, .. } = part { Some(*code) } else { None };
        let slots = self.each(parts.iter().filter(|part| code(part).is_none()))?;
        let codes: Vec<_> = parts.iter().filter_map(code).collect();
        let slot = |index: usize| slots.get(index).map_or(EMPTY, String::as_str);
        let row = |children: &[&str]| element("mrow", children);
        Some(match template {
            Template::Fence(usual, lacks_left) => {
                let side =
                    |side: usize| match codes.get(side.checked_sub(usize::from(lacks_left && codes.len() < 2))?)? {
                        0 => None,
                        &code => Some(sign(character(code).unwrap_or(usual[side]))),
                    };
                row(&[&side(0).unwrap_or_default(), slot(0), &side(1).unwrap_or_default()])
            }
            Template::Root if slot(1) == EMPTY => element("msqrt", &[slot(0)]),
            Template::Root => element("mroot", &[slot(0), slot(1)]),
            Template::Fraction => element("mfrac", &[slot(0), slot(1)]),
            Template::Marked(tag, mark) => element(tag, &[slot(0), &sign(mark)]),
            Template::Braced(tag, mark) => element(tag, &[&element(tag, &[slot(0), &sign(mark)]), slot(1)]),
            Template::Arrow(arrow, is_under) => {
                element("msubsup", &[&sign(arrow), slot(usize::from(!is_under)), slot(usize::from(is_under))])
            }
            Template::Operator => {
                let drawn: String = codes.iter().filter_map(|&code| character(code)).collect();
                let operator = slots.get(3).cloned().unwrap_or_else(|| token("mo", &drawn));
                row(&[&element("msubsup", &[&operator, slot(1), slot(2)]), slot(0)])
            }
            Template::Limit => element("msubsup", &[slot(0), slot(1), slot(2)]),
            Template::Scripts(_) => element("msubsup", &[base, slot(0), slot(1)]),
            Template::BraKet => {
                let [left, right] = [0, 1].map(|index| slot(index) != EMPTY);
                let bracket = |is_there, bracket| if is_there { sign(bracket) } else { String::new() };
                row(&[&bracket(left, '⟨'), slot(0), &sign('|'), slot(1), &bracket(right, '⟩')])
            }
            Template::Enclosed(notation) => element(&format!("menclose notation={notation}"), &[slot(0)]),
        })
    }
}
