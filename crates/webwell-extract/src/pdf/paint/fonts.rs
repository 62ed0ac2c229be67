//! Turns the bytes of a shown string into glyphs, and a font's name into its style.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use encoding_rs::Encoding;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unpdf::parser::backend::{BackendFontInfo, GlyphAdvance, PdfBackend, RawBackend, ResourceScope, TextSuppression};
use unpdf::parser::raw::RawDocument;

use super::corrections::corrections;
use super::decoded::Decoded;
use super::glyph_names::private_symbol;
use super::ligatures::{Truncated, is_suspect};
use super::math_fonts::MathFont;
use crate::pdf::geometry::median;
use crate::pdf::glyphs::{Face, MathClass};
use crate::pdf::objects::Dict;
use crate::pdf::text::is_wide;
use crate::symbol_fonts::{wingding, wingding_2};

/// Longer strings rarely recur.
const MAX_CACHED_BYTES: usize = 12;
/// Fonts whose names start with the same letters are of one family.
const FAMILY_LETTERS: usize = 8;
/// With more decoded strings or fonts than this, the next page starts afresh.
const MAX_CACHED_STRINGS: usize = 100_000;
const MAX_CACHED_FONTS: usize = 1000;

/// Fonts whose characters are private ones, or are not what their codes suggest.
#[derive(Clone, Copy, PartialEq)]
enum Pictures {
    Wingdings,
    Wingdings2,
    Other,
    AdobeSymbol,
}

struct Font {
    face: Face,
    vertical: bool,
    /// The size of its em when the font size is 1.
    em: f32,
    /// Whether each glyph has one byte.
    is_simple: bool,
    pictures: Option<Pictures>,
    math: Option<MathFont>,
    legacy_charset: Option<&'static Encoding>,
    has_unicode_codes: bool,
    corrections: HashMap<u16, String>,
    truncated: OnceCell<Option<Truncated>>,
    /// Where it was first used, and under which name.
    scope: ResourceScope,
    name: Vec<u8>,
    cache: HashMap<Vec<u8>, Rc<[Decoded]>>,
}

/// The fonts of a document.
pub(super) struct Fonts<'a> {
    file: &'a RawBackend,
    objects: &'a RawDocument,
    loaded: Vec<Font>,
    /// Places in `loaded`, by the identity of the font's dictionary and by this page's names.
    known: HashMap<usize, usize>,
    named: HashMap<ResourceScope, HashMap<Vec<u8>, Option<usize>>>,
    listed: HashMap<ResourceScope, Vec<BackendFontInfo>>,
}

impl<'a> Fonts<'a> {
    pub(super) fn new(file: &'a RawBackend, objects: &'a RawDocument) -> Self {
        let (loaded, known, named, listed) = Default::default();
        Self { file, objects, loaded, known, named, listed }
    }

    pub(super) fn start_page(&mut self) {
        let strings: usize = self.loaded.iter().map(|font| font.cache.len()).sum();
        if strings > MAX_CACHED_STRINGS || self.loaded.len() > MAX_CACHED_FONTS {
            *self = Self::new(self.file, self.objects);
        }
        self.named.clear();
        self.listed.clear();
    }

    /// The number of the font with this resource name.
    pub(super) fn select(&mut self, scope: ResourceScope, name: &[u8]) -> Option<usize> {
        if let Some(&index) = self.named.get(&scope).and_then(|names| names.get(name)) {
            return index;
        }
        let dict = Dict::font(self.objects, scope, name);
        let index =
            dict.and_then(|dict| self.known.get(&dict.identity()).copied()).or_else(|| self.load(scope, name, dict));
        self.named.entry(scope).or_default().insert(name.to_vec(), index);
        index
    }

    fn load(&mut self, scope: ResourceScope, name: &[u8], dict: Option<Dict>) -> Option<usize> {
        let file = self.file;
        let info = dict.and_then(described).or_else(|| {
            let listed = self.listed.entry(scope).or_insert_with(|| file.page_fonts(scope).unwrap_or_default());
            listed.iter().find(|font| font.name == name).cloned()
        })?;
        let lower = info.base_font.to_ascii_lowercase();
        let untagged = lower.split_once('+').map_or(&*lower, |(_, name)| name);
        let face = face(&info, untagged);
        let is_simple = dict.is_none_or(|dict| dict.name(b"Subtype") != Some(b"Type0"));
        let mut math = MathFont::new(untagged, face);
        if let Some((math, dict)) = math.as_mut().zip(dict).filter(|_| is_simple) {
            math.read_names(dict);
        }
        let pictures = match untagged.split_once("dings") {
            Some(("wing", rest)) if rest.contains('2') => Some(Pictures::Wingdings2),
            Some(("wing", rest)) if !rest.contains('3') => Some(Pictures::Wingdings),
            Some(("wing" | "web", _)) => Some(Pictures::Other),
            _ => untagged.contains("symbol").then_some(Pictures::AdobeSymbol),
        };
        // Some versions of Ghostscript write wrong maps, so that β reads as ´.
        let producer = Dict::trailer(self.objects).dict(b"Info").and_then(|info| info.text(b"Producer"));
        let trusts_names = math.as_ref().is_some_and(MathFont::has_true_names)
            || (math.is_none() && producer.is_some_and(|name| name.contains("Ghostscript")));
        self.known.extend(dict.map(|dict| (dict.identity(), self.loaded.len())));
        self.loaded.push(Font {
            face,
            vertical: file.is_vertical_font(scope, name),
            em: em(file, scope, name),
            is_simple,
            pictures,
            math,
            legacy_charset: dict.and_then(Dict::legacy_charset),
            has_unicode_codes: dict.is_some_and(Dict::has_unicode_codes),
            corrections: dict.map(|dict| corrections(dict, trusts_names)).unwrap_or_default(),
            truncated: OnceCell::new(),
            scope,
            name: name.to_vec(),
            cache: HashMap::default(),
        });
        Some(self.loaded.len() - 1)
    }

    /// A font's face, whether it writes downwards, and the size of its em.
    pub(super) fn metrics(&self, font: usize) -> (Face, bool, f32) {
        (self.loaded[font].face, self.loaded[font].vertical, self.loaded[font].em)
    }

    pub(super) fn decode(&mut self, font: usize, bytes: &[u8]) -> Rc<[Decoded]> {
        self.loaded[font].glyphs(self.file, bytes)
    }
}

/// What a font's dictionary says of it, if its name leaves no doubt about its weight.
///
/// The crate unpacks the program of every font on the page to learn that, which is a tenth of all the work.
fn described(font: Dict) -> Option<BackendFontInfo> {
    const FIXED_PITCH: i64 = 1;
    const ITALIC: i64 = 1 << 6;
    const FORCE_BOLD: i64 = 1 << 18;
    let base_font = String::from_utf8_lossy(font.name(b"BaseFont")?).into_owned();
    let lower = base_font.to_ascii_lowercase();
    let name = lower.split_once('+').map_or(&*lower, |(_, name)| name);
    let is_among = |text: &str, starts: &str| starts.split(' ').any(|start| text.starts_with(start));
    let is_plain = match name.rsplit_once(['-', ',']) {
        Some((_, style)) => is_among(style, "regu roman ital oblique light bold"),
        None => is_among(
            name,
            "arial calibri cambria times helvetica symbol wingdings verdana cmr cmmi cmsy cmex cmti cmbx",
        ),
    };
    let descriptor = font.dicts(b"DescendantFonts").next().unwrap_or(font).dict(b"FontDescriptor");
    let number = |key: &[u8]| descriptor.and_then(|descriptor| descriptor.get(key)?.as_f32()).unwrap_or(0.0);
    let flags = descriptor.and_then(|descriptor| descriptor.integer(b"Flags")).unwrap_or(0);
    let bold = number(b"FontWeight") >= 600.0 || flags & FORCE_BOLD != 0;
    let italic = flags & ITALIC != 0 || number(b"ItalicAngle").abs() >= 1.0;
    (is_plain && flags & FIXED_PITCH == 0).then(|| BackendFontInfo {
        name: Vec::new(),
        base_font,
        bold,
        italic,
        fixed_pitch: false,
    })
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
    name.bytes().take_while(u8::is_ascii_alphabetic).take(FAMILY_LETTERS).for_each(|byte| byte.hash(&mut family));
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
    fn glyphs(&mut self, file: &RawBackend, bytes: &[u8]) -> Rc<[Decoded]> {
        if let Some(glyphs) = self.cache.get(bytes) {
            return Rc::clone(glyphs);
        }
        let code_length = if self.is_simple { 1 } else { 2 };
        let mut glyphs: Vec<Decoded> = match &self.math {
            // One by one, so that each is measured only once.
            Some(_) if bytes.len() > code_length => {
                bytes.chunks(code_length).flat_map(|code| self.glyphs(file, code).to_vec()).collect()
            }
            Some(_) if bytes.is_empty() => Vec::new(),
            Some(math) => vec![self.decode_math(file, math, bytes)],
            None => self.decode(file, bytes),
        };
        for glyph in glyphs.iter_mut().filter(|glyph| !self.face.mono && self.math.is_none() && is_suspect(glyph)) {
            if let Some(truncated) = self.truncated.get_or_init(|| Truncated::new(&self.repertoire(file))) {
                truncated.mend(glyph);
            }
        }
        let glyphs: Rc<[Decoded]> = glyphs.into();
        if bytes.len() <= MAX_CACHED_BYTES {
            self.cache.insert(bytes.to_vec(), Rc::clone(&glyphs));
        }
        glyphs
    }

    /// The glyphs of the low codes, where a font's Latin letters and ligatures are.
    fn repertoire(&self, file: &RawBackend) -> Vec<Decoded> {
        let codes: Vec<u8> =
            if self.is_simple { (0..=u8::MAX).collect() } else { (0..1024_u16).flat_map(u16::to_be_bytes).collect() };
        codes.chunks(if self.is_simple { 1 } else { 2 }).flat_map(|code| self.decode(file, code)).collect()
    }

    fn decode_math(&self, file: &RawBackend, math: &MathFont, code: &[u8]) -> Decoded {
        let parts = self.decode(file, code);
        let mut glyph = Decoded {
            text: parts.iter().map(|part| &*part.text).collect(),
            advance: match file.glyph_advances(self.scope, &self.name, code).as_deref() {
                Some([only]) => only.width / 1000.0,
                _ => parts.iter().map(|part| part.advance).sum(),
            },
            takes_word_spacing: code == b" ",
            math: MathClass::default(),
        };
        math.read(&mut glyph, code, || file.font_program(self.scope, &self.name));
        glyph
    }

    fn decode(&self, file: &RawBackend, bytes: &[u8]) -> Vec<Decoded> {
        let codes = || bytes.chunks(if self.is_simple { 1 } else { 2 });
        let corrected = |code: &[u8]| {
            let code = code.iter().fold(0, |all, &byte| all << 8 | u16::from(byte));
            let own = || self.has_unicode_codes.then(|| String::from_utf16_lossy(&[code]));
            self.corrections.get(&code).cloned().or_else(own)
        };
        if (self.corrections.is_empty() && !self.has_unicode_codes) || codes().all(|code| corrected(code).is_none()) {
            return self.decode_run(file, bytes);
        }
        let glyphs = |code: &[u8]| {
            let Some(text) = corrected(code) else { return self.decode_run(file, code) };
            let width = file.glyph_advances(self.scope, &self.name, code).and_then(|all| Some(all.first()?.width));
            let advance = width.map_or(0.5, |width| width / 1000.0);
            vec![Decoded {
                text: self.mend(&text),
                advance,
                takes_word_spacing: code == b" ",
                math: MathClass::default(),
            }]
        };
        codes().flat_map(glyphs).collect()
    }

    fn decode_run(&self, file: &RawBackend, bytes: &[u8]) -> Vec<Decoded> {
        let mut run = file.decode_run(self.scope, &self.name, bytes);
        if run.decoded.suppressed == Some(TextSuppression::CompositeUnresolved)
            && let Some(charset) = self.legacy_charset
        {
            (run.decoded.text, run.clusters) = (charset.decode_without_bom_handling(bytes).0.into_owned(), None);
        }
        let text = &run.decoded.text;
        let advance = |glyph: &GlyphAdvance| glyph.vertical.map_or(glyph.width, |down| -down.advance) / 1000.0;
        let measured = |text: &str, glyphs: &[GlyphAdvance]| Decoded {
            text: self.mend(text),
            advance: glyphs.iter().map(advance).sum(),
            takes_word_spacing: glyphs.iter().any(|glyph| glyph.is_word_space),
            math: MathClass::default(),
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
                characters.map(|text| Decoded { advance: even.unwrap_or(guess(text)), ..measured(text, &[]) }).collect()
            }
        }
    }

    /// Spells out ligatures, and swaps look-alikes that fonts substitute for the characters people type.
    fn mend(&self, text: &str) -> Box<str> {
        if text.is_ascii() && self.pictures.is_none() {
            return text.into();
        }
        let mut mended = String::new();
        for c in text.chars() {
            let c = private_symbol(c).filter(|_| self.pictures == Some(Pictures::AdobeSymbol)).unwrap_or(c);
            match c {
                _ if c.is_whitespace() || c == '\u{F020}' => mended.push(' '),
                _ if self.pictures.is_some_and(|font| font != Pictures::AdobeSymbol)
                    && !matches!(c, '\u{2190}'..='\u{2BFF}') =>
                {
                    let sign = match self.pictures {
                        Some(Pictures::Wingdings) => wingding(c),
                        Some(Pictures::Wingdings2) => wingding_2(c),
                        _ => None,
                    };
                    // An arrow is most often a bullet.
                    mended.push(sign.filter(|sign| !('←'..='↓').contains(sign)).unwrap_or('•'));
                }
                '\u{F0B7}' | '\u{F0A7}' | '\u{F0D8}' | '\u{F0FC}' | '\u{F076}' | '\u{F06E}' => mended.push('•'),

                '\u{2010}' | '\u{2011}' => mended.push('-'),
                // Ligatures, the forms of punctuation in vertical writing, and doubles of Chinese characters.
                '\u{FB00}'..='\u{FB06}'
                | '\u{FE10}'..='\u{FE19}'
                | '\u{FE35}'..='\u{FE44}'
                | '\u{2F00}'..='\u{2FDF}'
                | '\u{F900}'..='\u{FAFF}' => mended.extend(c.nfkc()),
                '\u{E000}'..='\u{F8FF}' | '\u{FFFD}' => {}
                _ => mended.push(c),
            }
        }
        mended.into()
    }
}
