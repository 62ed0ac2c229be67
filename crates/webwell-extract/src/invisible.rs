//! Removes characters that a model would read and a person would not see.

use std::borrow::Cow;

/// Scripts and emoji need at most a selector and a joiner in a row. A longer run is a payload.
const MAX_NEEDED_RUN: usize = 2;

/// The flags of England, Scotland and Wales follow U+1F3F4. No other use of tag characters is displayed.
const FLAG_TAGS: [&str; 3] = [
    "\u{E0067}\u{E0062}\u{E0065}\u{E006E}\u{E0067}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    "\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}",
];

/// Removes control codes, Unicode tag characters, bidi overrides, zero-width characters and variation selectors.
///
/// Tabs and line ends stay, and so does a lone joiner, mark or selector where a script or an emoji needs it.
///
/// ```
/// assert_eq!(webwell_extract::strip_invisible("a\u{200B}\u{E0041}b"), "ab");
/// assert_eq!(webwell_extract::strip_invisible("👩\u{200D}🚀"), "👩\u{200D}🚀");
/// ```
pub fn strip(text: &str) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut copied = 0;
    let mut at = 0;
    while let Some(start) = find_invisible(text, at) {
        at = text[start..].find(|c| !is_invisible(c)).map_or(text.len(), |length| start + length);
        let run = &text[start..at];
        let needed = needed_part(text[..start].chars().next_back(), run, text[at..].chars().next());
        if needed != run {
            kept.push_str(&text[copied..start]);
            kept.push_str(needed);
            copied = at;
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    kept.push_str(&text[copied..]);
    Cow::Owned(kept)
}

/// [`strip`], in place.
pub(crate) fn strip_in_place(text: &mut String) {
    if let Cow::Owned(stripped) = strip(text) {
        *text = stripped;
    }
}

fn find_invisible(text: &str, from: usize) -> Option<usize> {
    const CHUNK: usize = 32;
    for (index, chunk) in text.as_bytes()[from..].chunks(CHUNK).enumerate() {
        // A fold has no early exit, so it is vectorised.
        if !chunk.iter().fold(false, |any, &byte| any | may_start_invisible(byte)) {
            continue;
        }
        let found = chunk
            .iter()
            .zip(from + index * CHUNK..)
            .find(|&(&byte, at)| may_start_invisible(byte) && text[at..].chars().next().is_some_and(is_invisible));
        if let Some((_, at)) = found {
            return Some(at);
        }
    }
    None
}

#[expect(clippy::needless_bitwise_bool, reason = "branches would stop vectorisation")]
fn may_start_invisible(byte: u8) -> bool {
    ((byte < 0x20) & (byte != b'\n'))
        | (byte == 0x7F)
        | (byte == 0xC2)
        | (byte == 0xCD)
        | (byte == 0xD8)
        | (byte.wrapping_sub(0xE1) <= 2)
        | (byte >= 0xEF)
}

fn is_invisible(c: char) -> bool {
    matches!(c,
        '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\x7F'..='\u{9F}' | '\u{AD}' | '\u{34F}' | '\u{61C}'
        | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}'
        | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}' | '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}'
        | '\u{E0000}'..='\u{E0FFF}')
}

/// What stands in for a run of invisible characters between two visible ones.
fn needed_part(before: Option<char>, run: &str, after: Option<char>) -> &str {
    if before == Some('\u{1F3F4}')
        && let Some(flag) = FLAG_TAGS.iter().find(|&&tags| run.starts_with(tags))
    {
        return flag;
    }
    if run.contains(['\x0B', '\x0C', '\u{85}']) {
        // These break a line, so the words on either side must stay apart.
        let between_words = [before, after].iter().all(|c| c.is_some_and(|c| !c.is_whitespace()));
        return if between_words { " " } else { "" };
    }
    if run.chars().nth(MAX_NEEDED_RUN).is_some() {
        return "";
    }
    let (before, after) = (before.unwrap_or(' '), after.unwrap_or(' '));
    let rest = run.strip_prefix(|c| selects_variant(before, c, after)).unwrap_or(run);
    let rest = rest.strip_prefix(|c| shapes_text(before, c, after)).unwrap_or(rest);
    &run[..run.len() - rest.len()]
}

fn selects_variant(base: char, selector: char, after: char) -> bool {
    match selector {
        '\u{FE0E}' | '\u{FE0F}' => is_pictograph(base) || after == '\u{20E3}',
        '\u{FE00}'..='\u{FE02}' => base >= '\u{1000}',
        '\u{180B}'..='\u{180F}' => matches!(base, '\u{1800}'..='\u{18AF}'),
        // Registered ideographic variants use only the first few selectors.
        '\u{E0100}'..='\u{E011F}' => matches!(base, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..),
        _ => false,
    }
}

fn shapes_text(before: char, c: char, after: char) -> bool {
    match c {
        '\u{200D}' if is_pictograph(before) && is_pictograph(after) => true,
        '\u{200C}' | '\u{200D}' | '\u{200E}' | '\u{200F}' | '\u{61C}' | '\u{34F}' => {
            is_shaped(before) || is_shaped(after)
        }
        // Thai, Lao, Myanmar and Khmer mark the ends of words with it.
        '\u{200B}' => matches!(before, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}'),
        _ => false,
    }
}

/// Letters of the right-to-left, Indic and South-East Asian scripts.
fn is_shaped(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{109F}' | '\u{1700}'..='\u{1CFF}' | '\u{A800}'..='\u{ABFF}' | '\u{FB1D}'..='\u{FEFC}'
        | '\u{10800}'..='\u{11FFF}' | '\u{1E800}'..='\u{1EFFF}')
}

fn is_pictograph(c: char) -> bool {
    matches!(c, '©' | '®' | '\u{203C}'..='\u{2BFF}' | '〰' | '〽' | '㊗' | '㊙' | '\u{1F000}'..='\u{1FAFF}')
}
