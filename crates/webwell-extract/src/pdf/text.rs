//! What a piece of text looks like: a number, a list marker, a caption, the end of a sentence.

/// Chinese and Japanese characters and their punctuation, which take no spaces between them.
pub(super) fn is_wide(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FE30}'..='\u{FE4F}' | '\u{FF00}'..='\u{FF60}'
        | '\u{20000}'..='\u{3FFFF}')
}

/// A figure as tables hold it, with any sign, unit symbol or footnote mark, or a dash in place of one.
pub(super) fn is_numeric(text: &str) -> bool {
    // An inline formula, such as `$1.5\times 10^{-3}$` or `$<0.01$`.
    if let Some(tex) = text.strip_prefix('$').filter(|tex| tex.len() > 1 && tex.ends_with('$')) {
        let rest = ["\\pm", "\\sim", "\\approx", "\\leq", "\\geq"]
            .iter()
            .find_map(|sign| tex.strip_prefix(sign))
            .unwrap_or(tex);
        return rest.trim_start_matches(['-', '+', '<', '>', '(', ' ']).starts_with(|c: char| c.is_ascii_digit());
    }
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    if digits == 0 {
        return text.chars().all(|c| "-–—−†‡#*.…()".contains(c))
            || matches!(text, "NA" | "N/A" | "n/a" | "n.a." | "(X)");
    }
    letters == 0 || (letters <= 2 && letters <= digits && !text.starts_with(char::is_alphabetic))
}

pub(super) fn is_bullet(text: &str) -> bool {
    is_tick(text)
        || text
            .parse()
            .is_ok_and(|c| matches!(c, '•' | '‣' | '⁃' | '∙' | '·' | '■'..='◿' | '❖' | '❑' | '❒' | '➢' | '➤'))
}

/// A bullet that says whether its item is chosen.
pub(super) fn is_tick(text: &str) -> bool {
    matches!(text, "☐" | "☑" | "☒" | "□" | "✓" | "✔" | "✗" | "✘")
}

/// `1.`, `2)`, `(a)`, `iv.`, `[3]` and the like.
pub(super) fn is_enumerator(text: &str) -> bool {
    let Some(label) = text.trim_start_matches(['(', '[', '（']).strip_suffix(['.', ')', ']', '）', '、']) else {
        return false;
    };
    let is_all = |wanted: &str| label.chars().all(|c| wanted.contains(c));
    (1..=4).contains(&label.len())
        && ((label.len() < 4 && is_all("0123456789"))
            || is_all("ivx")
            || (label.len() == 1 && label.starts_with(char::is_alphabetic)))
}

pub(super) fn is_list_marker(text: &str) -> bool {
    is_bullet(text) || is_enumerator(text) || matches!(text, "-" | "–" | "—" | "*" | "o")
}

/// How many parts a section number such as `3.2.1` or `A.1` has.
pub(super) fn section_depth(word: &str) -> Option<u8> {
    let is_number = |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = word.strip_suffix('.').unwrap_or(word).split('.');
    let first = parts.next()?;
    let is_letter = first.len() == 1 && first.starts_with(|c: char| c.is_ascii_uppercase());
    let deeper = parts.try_fold(0_u8, |count, part| is_number(part).then_some(count.saturating_add(1)))?;
    (is_number(first) || (is_letter && deeper > 0)).then_some(deeper.saturating_add(1))
}

/// What follows the first of some lower-case labels that text opens with, in any case.
fn after_label<'a>(text: &'a str, labels: &[&str]) -> Option<&'a str> {
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let first = lower(text.chars().next()?);
    labels.iter().filter(|label| label.starts_with(first)).find_map(|label| {
        let mut rest = text.chars();
        label.chars().all(|c| rest.next().map(lower) == Some(c)).then_some(rest.as_str())
    })
}

/// Whether text opens like `Table 3` or `Fig. A-2`.
pub(super) fn is_caption(text: &str) -> bool {
    // As in `Table A.II-3`.
    const MAX_NUMBER_PREFIX: usize = 4;
    const LABELS: [&str; 20] = [
        "tableau",
        "tabelle",
        "table",
        "tabla",
        "tabel",
        "tab.",
        "figure",
        "figura",
        "figur",
        "fig.",
        "exhibit",
        "chart",
        "abbildung",
        "abb.",
        "listing",
        "таблица",
        "рис.",
        "表",
        "图",
        "図",
    ];
    let number = after_label(text, &LABELS).and_then(|rest| rest.split_whitespace().next());
    number.is_some_and(|number| {
        let roman = number.trim_end_matches(['.', ':']);
        number.chars().take(MAX_NUMBER_PREFIX + 1).any(|c| c.is_ascii_digit())
            || (!roman.is_empty() && roman.chars().all(|c| "ivxIVX".contains(c)))
    })
}

/// Whether text opens like a caption, and not like a sentence about a table or a figure.
pub(super) fn opens_caption(text: &str) -> bool {
    let mut words = text.split(' ').skip(1);
    is_caption(text)
        && (words.next().is_some_and(|number| number.ends_with([':', '.'])) || !words.next().is_some_and(starts_lower))
}

pub(super) fn opens_table_caption(text: &str) -> bool {
    opens_caption(text) && after_label(text, &["tab", "таб", "表"]).is_some()
}

/// Whether text opens like the note under a table.
pub(super) fn is_note(text: &str) -> bool {
    let rest = after_label(text, &["sources", "source", "notes", "note", "quelle", "注", "资料来源"]);
    rest.is_some_and(|rest| rest.trim_start().starts_with([':', '：', '.']))
}

pub(super) fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '»', '）']).ends_with(['.', '!', '?', ':', '。', '！', '？', '：'])
}

pub(super) fn starts_lower(text: &str) -> bool {
    text.starts_with(char::is_lowercase)
}

/// Letters and digits in lower case, for comparing two spellings of a title.
pub(super) fn bare(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Hebrew, Arabic and their neighbours in Unicode, and the shaped forms of their letters.
pub(super) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

pub(super) fn is_vowel_mark(c: char) -> bool {
    is_right_to_left(c) && unicode_normalization::char::is_combining_mark(c)
}
