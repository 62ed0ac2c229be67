//! Splits text into words and reduces them to stems, the same way for a query and a document.

/// Cutting long words short joins most of their forms, in any language that inflects at the end.
const STEM_CHARS: usize = 6;

/// Calls `visit` with each word. A character of an unspaced script is a word.
///
/// Link targets are skipped: their words are not the page's own.
pub(super) fn for_each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let bytes = text.as_bytes();
    let char_at = |at: usize| text[at..].chars().next().unwrap_or_default();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        let first = if byte.is_ascii() { char::from(byte) } else { char_at(at) };
        at += first.len_utf8();
        if byte == b']' && bytes[at..].starts_with(b"(http") {
            at += memchr::memchr3(b')', b' ', b'\n', &bytes[at..]).unwrap_or(bytes.len() - at);
        } else if is_unspaced(first) {
            visit(&text[start..at]);
        } else if is_letter(first) {
            loop {
                at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                match bytes.get(at).filter(|byte| !byte.is_ascii()).map(|_| char_at(at)) {
                    Some(c) if is_letter(c) && !is_unspaced(c) => at += c.len_utf8(),
                    _ => break,
                }
            }
            visit(&text[start..at]);
        }
    }
}

/// By range, since the Unicode tables cost more than all the rest of a search. Combining marks count.
fn is_letter(c: char) -> bool {
    match c {
        '\0'..='\x7F' => c.is_ascii_alphanumeric(),
        '×' | '÷' | '،' | '؛' | '؟' | '۔' | '।' | '॥' | '\u{2000}'..='\u{2BFF}' | '\u{3000}'..='\u{303F}' => {
            false
        }
        'À'..='\u{1FFF}' => true,
        _ => c.is_alphanumeric(),
    }
}

/// Thai, Lao, Myanmar, Khmer, kana and Han have no spaces, and Hangul joins its particles to the word.
pub(super) fn is_unspaced(c: char) -> bool {
    c >= '\u{E00}'
        && matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}'
            | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{3FFFF}')
}

/// The parts of a `camelCase` word, or nothing if it has only one.
pub(super) fn camel_parts(word: &str) -> impl Iterator<Item = &str> {
    let bytes = word.as_bytes();
    let mut start = 0;
    (1..=bytes.len()).filter_map(move |at| {
        let ends =
            bytes.get(at).map_or(start > 0, |next| next.is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase());
        ends.then(|| &word[std::mem::replace(&mut start, at)..at])
    })
}

/// Lower case, without the accents that people leave out when they type.
pub(super) fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    let lower = match c {
        'а'..='я' | '\u{590}'..='\u{109F}' | '\u{3000}'..='\u{9FFF}' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    };
    match lower {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        'ё' => 'е',
        _ => lower,
    }
}

/// The stem of a folded word.
pub(super) fn stem(word: &str) -> &str {
    const MIN_STEM: usize = 3;
    fn without<'a>(word: &'a str, endings: &[&str]) -> &'a str {
        let mut rests = endings.iter().filter_map(|ending| word.strip_suffix(ending));
        rests.find(|rest| rest.len() >= MIN_STEM).unwrap_or(word)
    }
    if word.bytes().any(|byte| byte.is_ascii_digit()) {
        return word;
    }
    let mut stem = word;
    if word.is_ascii() {
        if !word.ends_with("ss") {
            stem = without(stem, &["s"]);
        }
        stem = without(stem, &["ation", "ing", "ied", "ed", "ion", "ly", "ie"]);
        stem = without(stem, &["e", "y"]);
        if let [_, _, .., before, last] = stem.as_bytes()
            && before == last
        {
            stem = &stem[..stem.len() - 1];
        }
    } else if word.chars().nth(MIN_STEM).is_some() {
        stem = word.strip_suffix(['s', 'e', 'а', 'я', 'ы', 'и', 'у', 'ю', 'е', 'о', 'ь', 'й']).unwrap_or(word);
    }
    stem.char_indices().nth(STEM_CHARS).map_or(stem, |(end, _)| &stem[..end])
}

/// English words that say nothing about a subject.
pub(super) fn is_stop_word(word: &str) -> bool {
    const WORDS: &str = "a about an and any are as at be been but by can could did do does for from had has have he \
        her his how i if in into is it its many me much my of on or our s she should so that the their them there \
        these they this to us was we were what when where which who whom whose why will with would you your";
    WORDS.split(' ').any(|stop| stop == word)
}
