//! The file's objects, for what the PDF crate's own interface leaves out: labels, annotations and glyph names.

use std::collections::BTreeMap;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, SHIFT_JIS};
use unpdf::parser::backend::ResourceScope;
use unpdf::parser::raw::{PdfDict, PdfObject, RawDocument, stream};

/// It ends a loop of parents or kids.
pub(super) const MAX_TREE_DEPTH: usize = 64;

/// A dictionary whose references are followed.
#[derive(Clone, Copy)]
pub(super) struct Dict<'a> {
    file: &'a RawDocument,
    entries: &'a PdfDict,
}

impl<'a> Dict<'a> {
    pub(super) fn of(file: &'a RawDocument, object: &'a PdfObject) -> Option<Self> {
        file.resolve(object).as_dict().map(|entries| Self { file, entries })
    }

    pub(super) fn at(file: &'a RawDocument, id: (u32, u16)) -> Option<Self> {
        file.get_dict(id).ok().map(|entries| Self { file, entries })
    }

    pub(super) fn trailer(file: &'a RawDocument) -> Self {
        Self { file, entries: file.trailer() }
    }

    /// The font that a name stands for on a page or in a form.
    pub(super) fn font(file: &'a RawDocument, scope: ResourceScope, name: &[u8]) -> Option<Self> {
        let pages = Self::at(file, scope.page).into_iter().flat_map(Self::lineage);
        let mut holders = scope.form.and_then(|form| Self::at(file, form)).into_iter().chain(pages);
        holders.find_map(|holder| holder.dict(b"Resources")?.dict(b"Font")?.dict(name))
    }

    /// The same for every reference to one dictionary.
    pub(super) fn identity(self) -> usize {
        std::ptr::from_ref(self.entries).addr()
    }

    pub(super) fn get(self, key: &[u8]) -> Option<&'a PdfObject> {
        self.entries.get(key).map(|value| self.file.resolve(value))
    }

    pub(super) fn dict(self, key: &[u8]) -> Option<Self> {
        Self::of(self.file, self.entries.get(key)?)
    }

    pub(super) fn name(self, key: &[u8]) -> Option<&'a [u8]> {
        self.get(key)?.as_name()
    }

    pub(super) fn integer(self, key: &[u8]) -> Option<i64> {
        self.get(key)?.as_i64()
    }

    pub(super) fn text(self, key: &[u8]) -> Option<String> {
        text(self.get(key)?)
    }

    pub(super) fn items(self, key: &[u8]) -> impl Iterator<Item = &'a PdfObject> + use<'a> {
        self.get(key).and_then(PdfObject::as_array).unwrap_or_default().iter().map(move |item| self.file.resolve(item))
    }

    pub(super) fn dicts(self, key: &[u8]) -> impl Iterator<Item = Self> + use<'a> {
        self.items(key).filter_map(move |item| self.nested(item))
    }

    pub(super) fn nested(self, object: &'a PdfObject) -> Option<Self> {
        Self::of(self.file, object)
    }

    /// Itself, and then each parent.
    pub(super) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |child| child.dict(b"Parent")).take(MAX_TREE_DEPTH)
    }

    /// The names that a simple font's dictionary gives its codes.
    pub(super) fn glyph_names(self) -> BTreeMap<u8, String> {
        let (mut names, mut code) = (BTreeMap::new(), 0_i64);
        for item in self.dict(b"Encoding").into_iter().flat_map(|encoding| encoding.items(b"Differences")) {
            if let (PdfObject::Name(name), Ok(code)) = (item, u8::try_from(code)) {
                names.insert(code, String::from_utf8_lossy(name).into_owned());
            }
            code = item.as_i64().unwrap_or(code.saturating_add(1));
        }
        names
    }

    /// Whether a composite font says that each of its codes is a character, which the PDF crate does not heed.
    pub(super) fn has_unicode_codes(self) -> bool {
        // Without a map to its glyphs, the codes are the glyphs' numbers, whatever it says.
        let maps_glyphs = |font: Self| font.get(b"CIDToGIDMap").is_some_and(|map| map.as_stream().is_some());
        self.dicts(b"DescendantFonts").any(maps_glyphs)
            && self.name(b"ToUnicode").is_some_and(|name| name.starts_with(b"Identity"))
    }

    /// For an East Asian font whose encoding the PDF crate has no table for, such as `GB-EUC-H`.
    pub(super) fn legacy_charset(self) -> Option<&'static Encoding> {
        let cmap = String::from_utf8_lossy(self.name(b"Encoding")?);
        let charsets = [("GB", GB18030), ("B5", BIG5), ("RKSJ", SHIFT_JIS), ("KSC", EUC_KR)];
        let named = charsets.into_iter().find(|(part, _)| cmap.contains(part) && !cmap.starts_with("Uni"));
        named.map(|(_, charset)| charset).or_else(|| cmap.starts_with("EUC-").then_some(EUC_JP))
    }
}

/// A text string, which is in `PDFDocEncoding` unless it has a byte order mark.
pub(super) fn text(object: &PdfObject) -> Option<String> {
    /// Where it differs from Latin-1, from 0x80.
    const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €";
    // A form's long value may be a stream.
    let unpacked = object.as_stream().and_then(|text| stream::decompress(text).ok());
    let bytes = object.as_str_bytes().or(unpacked.as_deref())?;
    Some(match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => (bytes.iter())
            .map(|&byte| byte.checked_sub(0x80).and_then(|at| UPPER.chars().nth(at.into())).unwrap_or(byte.into()))
            .collect(),
    })
}

/// Text from the file's objects as one line, with an ellipsis after the first `most` characters.
pub(super) fn one_line(text: &str, most: usize) -> String {
    let visible = crate::invisible::strip(text);
    let words = visible.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(most) {
        line.replace_range(end.., "…");
    }
    line
}
