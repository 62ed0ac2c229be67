//! Edits an RTF file for anydoc.

use foldhash::{HashMap, HashSet};

use super::legibility::{WHITE, blends_in, is_tiny};
use super::marks::{self, BASELINE, MIN_SCRIPT_RISE, SUBSCRIPT, SUPERSCRIPT, SymbolFont};
use crate::Error;
use crate::formats::limits::{self, MAX_NESTING};

/// Control words that stand for text.
const TEXT_WORDS: [&[u8]; 9] =
    [b"u", b"tab", b"emdash", b"endash", b"bullet", b"lquote", b"rquote", b"ldblquote", b"rdblquote"];

/// What holds until a group ends.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
struct TextStyle {
    is_hidden: bool,
    is_deleted: bool,
    is_tiny: bool,
    is_white: bool,
    font: Option<SymbolFont>,
    lacks_stand_ins: bool,
    shift: Option<char>,
    /// Whether this is a table of fonts or styles, whose text is names.
    is_table: bool,
}

/// The file without its hidden and deleted text and with marks, and whether it is whole.
pub(super) fn prepare(bytes: &[u8]) -> Result<(Vec<u8>, bool), Error> {
    let mut out = Vec::with_capacity(bytes.len());
    let (mut look, mut outer, mut is_shifted) = (TextStyle::default(), Vec::new(), false);
    let mark =
        |out: &mut Vec<u8>, mark: char| out.extend(format!("{{\\uc0\\u{} }}", (mark as u16).cast_signed()).bytes());
    let declared = Declared::new(bytes);
    let mut follows_unicode = false;
    for (token, word, number) in tokens(bytes) {
        let is_text = match token {
            [b'\r' | b'\n'] => {
                out.extend(token);
                continue;
            }
            [b'{' | b'}'] | [b'\\', b'*' | b'\r' | b'\n'] => false,
            _ => word.is_empty() || TEXT_WORDS.contains(&word),
        };
        if is_text && !look.is_table && (look.is_hidden || look.is_deleted || look.is_tiny || look.is_white) {
            // Tiny and white spaces still part words.
            out.extend(if look.is_hidden || look.is_deleted || !token.contains(&b' ') { &b""[..] } else { b" " });
            continue;
        }
        let shift = look.shift.filter(|_| is_text && !look.is_table);
        if std::mem::replace(&mut is_shifted, shift.is_some()) != shift.is_some() {
            mark(&mut out, shift.unwrap_or(BASELINE));
        }
        // The text after a Unicode character is only its stand-in.
        let is_stand_in = std::mem::replace(&mut follows_unicode, word == b"u") && !look.lacks_stand_ins;
        let font = look.font.filter(|_| !look.is_table && is_text && !is_stand_in);
        match font.and_then(|font| in_font(token, word, font)) {
            Some(drawn) if word == b"u" => {
                out.extend(drawn.encode_utf16().flat_map(|unit| format!("\\u{}", unit.cast_signed()).into_bytes()));
            }
            Some(drawn) => drawn.chars().for_each(|character| mark(&mut out, character)),
            None => out.extend(token),
        }
        // What follows may now be a letter, which must not lengthen the word.
        if !word.is_empty() && word != b"bin" && !out.ends_with(b" ") {
            out.push(b' ');
        }
        match (token, word) {
            (b"{", _) if outer.len() == MAX_NESTING => {
                return Err(limits::over(format_args!("{MAX_NESTING} levels of nesting")));
            }
            (b"{", _) => outer.push(look),
            (b"}", _) => look = outer.pop().unwrap_or_default(),
            (_, b"v") => look.is_hidden = number != Some(0),
            (_, b"deleted") => look.is_deleted = number != Some(0),
            (_, b"fs") => look.is_tiny = number.is_some_and(|halves| is_tiny(halves as f32 / 2.0)),
            (_, b"cf") => look.is_white = number.is_some_and(|index| declared.unseen_colors.contains(&index)),
            (_, b"f") => look.font = number.and_then(|index| declared.symbol_fonts.get(&index)).copied(),
            (_, b"super") => look.shift = Some(SUPERSCRIPT),
            (_, b"sub") => look.shift = Some(SUBSCRIPT),
            (_, b"up" | b"dn") if number >= Some(MIN_SCRIPT_RISE as usize) => {
                look.shift = Some(if word == b"up" { SUPERSCRIPT } else { SUBSCRIPT });
            }
            (_, b"up" | b"dn") if number == Some(0) => look.shift = None,
            (_, b"nosupersub") => look.shift = None,
            (_, b"plain") => {
                look = TextStyle {
                    is_table: look.is_table,
                    lacks_stand_ins: look.lacks_stand_ins,
                    ..TextStyle::default()
                };
            }
            (_, b"uc") => look.lacks_stand_ins = number == Some(0),
            (_, b"fonttbl" | b"colortbl" | b"stylesheet" | b"listtable" | b"pict" | b"fldinst") => look.is_table = true,
            _ => {}
        }
    }
    Ok((out, outer.is_empty()))
}

/// What the tables of colours and fonts say, by the numbers that the text uses.
#[derive(Default)]
struct Declared {
    /// The whites, unless anything in the file is shaded or drawn.
    unseen_colors: HashSet<usize>,
    symbol_fonts: HashMap<usize, SymbolFont>,
}

impl Declared {
    fn new(bytes: &[u8]) -> Self {
        let mut declared = Self::default();
        let (mut table, mut index, mut color, mut has_ground) = (&b""[..], 0, 0, false);
        for (token, word, number) in tokens(bytes) {
            match (table, word) {
                (_, b"fonttbl" | b"colortbl" | b"stylesheet") => (table, index) = (word, 0),
                (b"fonttbl", b"f") => index = number.unwrap_or(0),
                (b"fonttbl", b"") if !matches!(token, b"{" | b"}") => {
                    let font = str::from_utf8(token)
                        .ok()
                        .and_then(|name| marks::symbol_font(name.trim().trim_end_matches(';')));
                    declared.symbol_fonts.extend(font.map(|font| (index, font)));
                }
                (b"colortbl", b"red" | b"green" | b"blue") => color = color << 8 | number.unwrap_or(0) as u32 & 0xFF,
                (b"colortbl", b"") if token == b"}" => table = b"",
                (b"colortbl", b"") => {
                    for _ in token.iter().filter(|&&byte| byte == b';') {
                        declared.unseen_colors.extend(blends_in(Some(color), Some(WHITE)).then_some(index));
                        (index, color) = (index + 1, 0);
                    }
                }
                (_, b"pard") => table = b"",
                (_, b"shp" | b"background" | b"do") => has_ground = true,
                (_, b"cb" | b"highlight" | b"chcbpat" | b"cbpat" | b"clcbpat" | b"clcbpatraw" | b"trcbpat") => {
                    has_ground |= number.is_some_and(|index| index > 0 && !declared.unseen_colors.contains(&index));
                }
                (_, b"shading" | b"chshdng" | b"clshdng") => has_ground |= number > Some(0),
                _ => {}
            }
        }
        declared.unseen_colors.retain(|_| !has_ground);
        declared
    }
}

/// What a token of text is in a font of symbols.
fn in_font(token: &[u8], word: &[u8], font: SymbolFont) -> Option<String> {
    let token = str::from_utf8(token).ok()?;
    let stored = match (word, token.strip_prefix("\\'")) {
        (b"u", _) => char::from_u32(token[2..].trim().parse::<i32>().ok()?.rem_euclid(1 << 16).cast_unsigned())?.into(),
        (b"", Some(hex)) => char::from(u8::from_str_radix(hex, 16).ok()?).into(),
        _ if token.starts_with('\\') => return None,
        _ => token.to_owned(),
    };
    Some(marks::in_font(&stored, font))
}

/// Each token, with its control word and that word's number.
pub(super) fn tokens(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], Option<usize>)> {
    let mut follows_unicode = false;
    std::iter::from_fn(move || {
        let (length, word, number) = (!rest.is_empty()).then(|| token(rest))?;
        // A Unicode character's stand-in is a token of its own.
        let length = if std::mem::replace(&mut follows_unicode, word == b"u") && rest[0] != b'\\' { 1 } else { length };
        let first;
        (first, rest) = rest.split_at(length.min(rest.len()));
        Some((first, word, number))
    })
}

/// The length of the first token, and its control word and that word's number.
fn token(bytes: &[u8]) -> (usize, &[u8], Option<usize>) {
    let run =
        |from: usize, is_part: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|byte| is_part(byte)).count();
    match bytes {
        [b'\\', b'\'', ..] => (4, &[], None),
        [b'\\', letter, ..] if letter.is_ascii_alphabetic() => {
            let word_end = run(1, u8::is_ascii_alphabetic);
            let is_negative = matches!(bytes[word_end..], [b'-', b'0'..=b'9', ..]);
            let end = run(word_end + usize::from(is_negative), u8::is_ascii_digit);
            let number = str::from_utf8(&bytes[word_end..end]).ok().and_then(|digits| digits.parse().ok());
            let (word, end) = (&bytes[1..word_end], end + usize::from(bytes.get(end) == Some(&b' ')));
            (end.saturating_add(if word == b"bin" { number.unwrap_or(0) } else { 0 }), word, number)
        }
        [b'\\', ..] => (2, &[], None),
        _ => (run(0, |byte| !b"\\{}\r\n".contains(byte)).max(1), &[], None),
    }
}
