//! The text of the codes that the PDF crate, or the file's own map to Unicode, gets wrong.

use std::collections::BTreeMap;

use foldhash::HashMap;
use read_fonts::ps::agl::name_to_chars;
use unpdf::parser::raw::{PdfObject, stream};

use crate::pdf::objects::Dict;

/// TeX's T1 encoding, from code 0 and from code 0x7F. The other codes are those of Latin-1.
const T1_LOW: &str = "`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—\u{200C}0ıȷﬀﬁﬂﬃﬄ␣";
const T1_HIGH: &str = "-ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£";
/// Its older OT1 encoding, from code 0.
const OT1_LOW: &str = "ΓΔΘΛΞΠΣΥΦΨΩﬀﬁﬂﬃﬄıȷ`´ˇ˘¯˚¸ßæœøÆŒØ";

/// `trusts_names` says whether the names of its glyphs are more reliable than its map.
pub(super) fn corrections(font: Dict, trusts_names: bool) -> HashMap<u16, String> {
    let map = font.get(b"ToUnicode").and_then(PdfObject::as_stream);
    // Other encodings have codes of several lengths.
    let is_fixed = font.name(b"Subtype") != Some(b"Type0")
        || font.name(b"Encoding").is_some_and(|name| name.starts_with(b"Identity"));
    let source = map.filter(|_| is_fixed).and_then(|map| stream::decompress(map).ok()).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let mut found = long_ranges(&source);
    found.extend(numbered_ranges(&source));
    match font.name(b"Subtype") {
        Some(b"Type3") => found.extend(tex_bitmaps(&font.glyph_names())),
        Some(b"Type1") if trusts_names && map.is_some() => {
            let named =
                font.glyph_names().into_iter().map(|(code, name)| (code.into(), name_to_chars(&name).collect()));
            found.extend(named.filter(|(_, text): &(u16, String)| !text.is_empty()));
        }
        _ => {}
    }
    found
}

/// The ranges of a map whose text is several UTF-16 units, as ligatures and mathematical letters are. The crate drops them.
fn long_ranges(map: &str) -> HashMap<u16, String> {
    let mut found = HashMap::default();
    for block in map.split("beginbfrange").skip(1).filter_map(|rest| rest.split("endbfrange").next()) {
        // An entry that ends with a list has only its two bounds left here.
        for entries in block.split(']').filter_map(|part| part.split('[').next()) {
            let strings: Vec<&str> = entries.split('<').filter_map(|rest| Some(rest.split_once('>')?.0)).collect();
            found.extend(strings.as_chunks().0.iter().filter_map(long_range).flatten());
        }
    }
    found
}

/// The ranges that give their first character as a decimal number, as if it were a glyph's. The crate drops them too.
fn numbered_ranges(map: &str) -> impl Iterator<Item = (u16, String)> {
    let blocks = map.split("begincidrange").skip(1).filter_map(|rest| rest.split("endcidrange").next());
    let range = |&[first, last, start]: &[&str; 3]| {
        let (codes, start) =
            (u16::from_str_radix(first, 16).ok()?..=u16::from_str_radix(last, 16).ok()?, start.parse::<u16>().ok()?);
        Some(
            codes.zip(start..=start.saturating_add(0xFF)).map(|(code, unit)| (code, String::from_utf16_lossy(&[unit]))),
        )
    };
    blocks.flat_map(move |block| {
        let fields: Vec<_> = block.split(|c: char| !c.is_ascii_hexdigit()).filter(|field| !field.is_empty()).collect();
        fields.as_chunks().0.iter().filter_map(range).flatten().collect::<Vec<_>>()
    })
}

fn long_range(&[first, last, text]: &[&str; 3]) -> Option<impl Iterator<Item = (u16, String)> + use<>> {
    let number = |hex: &str| u16::from_str_radix(hex, 16).ok();
    let digits = (text.len() > 4).then(|| text.replace(' ', ""))?;
    let units: Vec<u16> =
        (0..digits.len() / 4).map(|at| number(digits.get(4 * at..4 * at + 4)?)).collect::<Option<_>>()?;
    // Only the last byte counts up.
    Some((number(first)?..=number(last)?).zip(0..=0xFF).filter_map(move |(code, step)| {
        let (end, start) = units.split_last()?;
        Some((code, String::from_utf16(&[start, &[end.checked_add(step)?]].concat()).ok()?))
    }))
}

/// pdfTeX names the glyphs of a bitmap font after their codes, as `a65`. Those are also the names of dingbats.
fn tex_bitmaps(names: &BTreeMap<u8, String>) -> Vec<(u16, String)> {
    let is_numbered =
        |(code, name): (&u8, &String)| name.strip_prefix('a').is_some_and(|rest| rest.parse() == Ok(*code));
    let codes: Vec<u8> = names.iter().filter(|&glyph| is_numbered(glyph)).map(|(code, _)| *code).collect();
    let has = |code: u8| codes.contains(&code);
    let letters = codes.iter().filter(|code| code.is_ascii_alphabetic()).count();
    // The fonts of formulas have a minus at 0, or a comma where text has its semicolon.
    let is_text = letters > 3 && !has(0) && (has(b',') || !has(b';'));
    let is_ot1 = has(11) || has(12);
    let character = |code: u8| match code {
        _ if is_text && is_ot1 && code < 0x20 => OT1_LOW.chars().nth(code.into()),
        b'"' if is_text && is_ot1 => Some('”'),
        b'\\' if is_text && is_ot1 => Some('“'),
        b'{' if is_text && is_ot1 => Some('–'),
        b'|' if is_text && is_ot1 => Some('—'),
        ..=0x20 => T1_LOW.chars().nth(code.into()).filter(|_| is_text),
        0x21..0x7F => Some(code.into()),
        // A font with no letters is one of text symbols.
        _ if letters == 0 => match code {
            0x84 => Some('†'),
            0x85 => Some('‡'),
            0x88 => Some('•'),
            0xBF => Some('€'),
            0xD6 => Some('×'),
            0xF6 => Some('÷'),
            _ => (0xA2..0xBF).contains(&code).then_some(code.into()),
        },
        0x7F..0xC0 => T1_HIGH.chars().nth(usize::from(code - 0x7F)),
        0xD7 => Some('Œ'),
        0xF7 => Some('œ'),
        0xFF => Some('ß'),
        _ => Some(code.into()),
    };
    codes.iter().filter_map(|&code| Some((code.into(), character(code)?.into()))).collect()
}
