//! What a PDF holds beside its pages: its title, author and date, and the values typed into its form.

use std::fmt::Write;

use unpdf::model::FieldValue;
use unpdf::parser::backend::{PdfBackend, RawBackend};

use crate::{Document, Metadata};

const MAX_FIELD_CHARS: usize = 2000;

pub(super) fn describe(file: &RawBackend, document: &mut Document) {
    let stated = file.metadata();
    let clean = |value: Option<String>| value.map(|value| one_line(&value)).filter(|value| !value.is_empty());
    let first_heading = || {
        let first_page = document.content.split(&super::page_marker(2)).next()?;
        crate::navigate::headings(first_page)
            .into_iter()
            .min_by_key(|heading| heading.level)
            .map(|heading| heading.text)
    };
    document.title =
        clean(stated.title).filter(|title| !is_placeholder(title)).or_else(first_heading).unwrap_or_default();
    document.metadata = Metadata {
        author: clean(stated.author),
        description: clean(stated.subject),
        published: stated.creation_date.as_deref().and_then(iso_date),
        ..Metadata::default()
    };
}

/// A list of the form's filled fields, which are not part of any page's content. Empty if there are none.
pub(super) fn form_values(file: &RawBackend) -> String {
    let mut list = String::new();
    for field in file.acroform_fields() {
        let value = one_line(&field.display_value());
        if !value.is_empty() && !matches!(field.value, None | Some(FieldValue::Boolean(false))) {
            let _ = write!(list, "\n- {}: {value}", one_line(&field.name));
        }
    }
    if list.is_empty() { list } else { format!("\n\n## Form fields\n{list}") }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_FIELD_CHARS).collect()
}

/// Programs fill the title with a file name when the author gives none.
fn is_placeholder(title: &str) -> bool {
    const EXTENSIONS: [&str; 12] =
        ["doc", "docx", "pdf", "dvi", "indd", "qxd", "qxp", "tex", "odt", "ppt", "pptx", "xls"];
    let lower = title.to_lowercase();
    ["untitled", "microsoft word - ", "powerpoint presentation"].iter().any(|start| lower.starts_with(start))
        || lower.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

/// `2024-03-09` from `D:20240309141500Z`.
fn iso_date(date: &str) -> Option<String> {
    let digits =
        date.trim_start_matches("D:").get(..8).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some(format!("{}-{}-{}", &digits[..4], &digits[4..6], &digits[6..]))
}
