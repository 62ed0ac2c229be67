//! Turns the bytes of a shown string into glyphs, and a font's name into its style.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;
use unpdf::parser::backend::{BackendFontInfo, GlyphAdvance, PdfBackend, RawBackend, ResourceScope, TextSuppression};

use super::legacy::LegacyCharsets;
use super::ligatures::{Truncated, is_suspect};
use super::tex;
use crate::pdf::geometry::median;
use crate::pdf::text::is_wide;

/// Longer strings rarely recur.
const MAX_CACHED_BYTES: usize = 12;

/// How a font looks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::pdf) struct Face {
    /// A hash of the family's name.
    pub family: u32,
    pub bold: bool,
    pub italic: bool,
    pub mono: bool,
}

pub(super) struct Glyph {
    /// Empty if the font gives the code no character.
    pub text: Box<str>,
    /// In ems.
    pub advance: f32,
    pub takes_word_spacing: bool,
}

pub(super) struct Font {
    pub face: Face,
    pub vertical: bool,
    /// The size of its em when the font size is 1.
    pub em: f32,
    is_symbols: bool,
    tex: Option<&'static str>,
    truncated: OnceCell<Option<Truncated>>,
    scope: ResourceScope,
    name: Vec<u8>,
    cache: HashMap<Vec<u8>, Rc<[Glyph]>>,
}

/// The fonts of one page.
#[derive(Default)]
pub(super) struct Fonts {
    pub loaded: Vec<Font>,
    listed: HashMap<ResourceScope, Vec<(BackendFontInfo, Option<usize>)>>,
}

impl Fonts {
    /// The index in `loaded` of the font with this resource name.
    pub(super) fn select(&mut self, file: &RawBackend, scope: ResourceScope, name: &[u8]) -> Option<usize> {
        let list = || file.page_fonts(scope).unwrap_or_default().into_iter().map(|info| (info, None)).collect();
        let (info, index) =
            self.listed.entry(scope).or_insert_with(list).iter_mut().find(|font| font.0.name == name)?;
        Some(*index.get_or_insert_with(|| {
            let lower = info.base_font.to_ascii_lowercase();
            let untagged = lower.split_once('+').map_or(&*lower, |(_, name)| name);
            self.loaded.push(Font {
                face: face(info, untagged),
                tex: tex::table(untagged),
                truncated: OnceCell::new(),
                vertical: file.is_vertical_font(scope, name),
                em: em(file, scope, name),
                is_symbols: ["wingding", "webding"].iter().any(|name| lower.contains(name)),
                scope,
                name: name.to_vec(),
                cache: HashMap::new(),
            });
            self.loaded.len() - 1
        }))
    }
}

/// 1, except for bitmap fonts, whose unit is a pixel. Their em is taken to be twice the usual width.
fn em(file: &RawBackend, scope: ResourceScope, name: &[u8]) -> f32 {
    let glyphs = file.glyph_advances(scope, name, &std::array::from_fn::<u8, 128, _>(|code| code as u8));
    let widths = glyphs.into_iter().flatten().map(|glyph| glyph.width / 1000.0).filter(|&width| width > 0.0);
    median(widths).filter(|width| !(0.1..3.0).contains(width)).map_or(1.0, |width| 2.0 * width)
}

fn face(info: &BackendFontInfo, name: &str) -> Face {
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let starts = |parts: &[&str]| parts.iter().any(|part| name.starts_with(part));
    let mut family = DefaultHasher::new();
    name.bytes().take_while(u8::is_ascii_alphabetic).take(8).for_each(|byte| byte.hash(&mut family));
    let named_regular = name.ends_with("regular") || name.ends_with("roman") || has(&["light", "-book"]);
    Face {
        family: family.finish() as u32,
        bold: has(&["bold", "black", "heavy", "demi", "-bd", "-sb", "l-medi", "simhei"])
            || starts(&["cmbx", "cmb1", "cmssbx", "sfbx", "sfsx", "ecbx", "linlibertinetb", "linbiolinumtb"])
            || (info.bold && !named_regular),
        italic: info.italic || has(&["ital", "oblique", "-it"]) || starts(&["cmti", "cmsl", "sfti"]),
        mono: (has(&["courier", "mono", "consol", "menlo", "nimbusmon"]) && !has(&["monotype"]))
            || starts(&["cmtt", "cmsltt", "sftt", "ectt", "txtt", "t1xtt"])
            // East Asian fonts are of fixed pitch, and are not code.
            || (info.fixed_pitch && name.is_ascii() && !has(&["sun", "song", "kai", "hei", "ming", "minch", "gothic"])),
    }
}

impl Font {
    pub(super) fn glyphs(&mut self, file: &RawBackend, legacy: &LegacyCharsets, bytes: &[u8]) -> Rc<[Glyph]> {
        if let Some(glyphs) = self.cache.get(bytes) {
            return Rc::clone(glyphs);
        }
        let mut glyphs = self.decode_tex(file, legacy, bytes).unwrap_or_else(|| self.decode(file, legacy, bytes));
        for glyph in glyphs.iter_mut().filter(|glyph| !self.face.mono && is_suspect(glyph)) {
            if let Some(truncated) = self.truncated.get_or_init(|| Truncated::new(&self.repertoire(file, legacy))) {
                truncated.mend(glyph);
            }
        }
        let glyphs: Rc<[Glyph]> = glyphs.into();
        if bytes.len() <= MAX_CACHED_BYTES {
            self.cache.insert(bytes.to_vec(), Rc::clone(&glyphs));
        }
        glyphs
    }

    /// The glyphs of the low codes, where a font's Latin letters and ligatures are.
    fn repertoire(&self, file: &RawBackend, legacy: &LegacyCharsets) -> Vec<Glyph> {
        let is_simple = file.glyph_advances(self.scope, &self.name, b"  ").is_some_and(|glyphs| glyphs.len() == 2);
        let codes: Vec<u8> =
            if is_simple { (0..=u8::MAX).collect() } else { (0..1024_u16).flat_map(u16::to_be_bytes).collect() };
        codes.chunks(if is_simple { 1 } else { 2 }).flat_map(|code| self.decode(file, legacy, code)).collect()
    }

    /// `None` unless this is one of TeX's mathematics fonts, with a byte for each glyph.
    fn decode_tex(&self, file: &RawBackend, legacy: &LegacyCharsets, bytes: &[u8]) -> Option<Vec<Glyph>> {
        let table = self.tex?;
        file.glyph_advances(self.scope, &self.name, bytes).filter(|glyphs| glyphs.len() == bytes.len())?;
        let mut glyphs = Vec::new();
        for &code in bytes {
            let mut decoded = self.decode(file, legacy, &[code]);
            if let [glyph] = &mut decoded[..]
                && let Some(character) = tex::character(table, code, &glyph.text)
            {
                glyph.text = character.to_string().into();
            }
            glyphs.append(&mut decoded);
        }
        Some(glyphs)
    }

    fn decode(&self, file: &RawBackend, legacy: &LegacyCharsets, bytes: &[u8]) -> Vec<Glyph> {
        let mut run = file.decode_run(self.scope, &self.name, bytes);
        if run.decoded.suppressed == Some(TextSuppression::CompositeUnresolved)
            && let Some(charset) = legacy.of_font(self.scope, &self.name)
        {
            (run.decoded.text, run.clusters) = (charset.decode_without_bom_handling(bytes).0.into_owned(), None);
        }
        let text = &run.decoded.text;
        let advance = |glyph: &GlyphAdvance| glyph.vertical.map_or(glyph.width, |down| -down.advance) / 1000.0;
        let measured = |text: &str, glyphs: &[GlyphAdvance]| Glyph {
            text: self.mend(text),
            advance: glyphs.iter().map(advance).sum(),
            takes_word_spacing: glyphs.iter().any(|glyph| glyph.is_word_space),
        };
        let characters = text.split_inclusive(|_| true);
        match (&run.glyphs, &run.clusters) {
            (Some(glyphs), Some(clusters)) => (clusters.iter())
                .filter_map(|part| Some(measured(text.get(part.text.clone())?, glyphs.get(part.glyphs.clone())?)))
                .collect(),
            (Some(glyphs), None) if text.is_empty() => glyphs.chunks(1).map(|glyph| measured("", glyph)).collect(),
            (Some(glyphs), None) if glyphs.len() == text.chars().count() => {
                characters.zip(glyphs.chunks(1)).map(|(text, glyph)| measured(text, glyph)).collect()
            }
            (None, _) if text.is_empty() => bytes.chunks(2).map(|_| measured("", &[])).collect(),
            (glyphs, _) => {
                let total = glyphs.as_ref().map(|glyphs| glyphs.iter().map(advance).sum::<f32>());
                let even = total.map(|total| total / text.chars().count() as f32);
                let guess = |text: &str| if text.starts_with(is_wide) { 1.0 } else { 0.5 };
                characters.map(|text| Glyph { advance: even.unwrap_or(guess(text)), ..measured(text, &[]) }).collect()
            }
        }
    }

    /// Spells out ligatures, and swaps look-alikes that fonts substitute for the characters people type.
    fn mend(&self, text: &str) -> Box<str> {
        if text.is_ascii() && !self.is_symbols {
            return text.into();
        }
        let mut mended = String::new();
        for c in text.chars() {
            match c {
                _ if c.is_whitespace() || c == '\u{F020}' => mended.push(' '),
                '\u{F0B7}' | '\u{F0A7}' | '\u{F0D8}' | '\u{F0FC}' | '\u{F076}' | '\u{F06E}' => mended.push('•'),
                _ if self.is_symbols && !matches!(c, '\u{2190}'..='\u{2BFF}') => mended.push('•'),
                '\u{2010}' | '\u{2011}' => mended.push('-'),
                '\u{FB00}'..='\u{FB06}' | '\u{2F00}'..='\u{2FDF}' | '\u{F900}'..='\u{FAFF}' => mended.extend(c.nfkc()),
                '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' => {}
                _ => mended.push(c),
            }
        }
        mended.into()
    }
}
