//! Text in East Asian fonts whose encoding the PDF crate has no table for, such as `GB-EUC-H`.
//!
//! Their codes are those of an ordinary charset.

use std::cell::OnceCell;

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, SHIFT_JIS};
use unpdf::parser::backend::ResourceScope;
use unpdf::parser::raw::{PdfDict, PdfObject, RawDocument};

const MAX_TREE_DEPTH: usize = 64;

pub(in crate::pdf) struct LegacyCharsets<'a> {
    bytes: &'a [u8],
    /// The crate does not share its own copy, so the file is opened again if such a font turns up.
    objects: OnceCell<Option<RawDocument>>,
}

impl<'a> LegacyCharsets<'a> {
    pub(in crate::pdf) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, objects: OnceCell::new() }
    }

    pub(super) fn of_font(&self, scope: ResourceScope, name: &[u8]) -> Option<&'static Encoding> {
        let objects = self.objects.get_or_init(|| RawDocument::load(self.bytes).ok()).as_ref()?;
        let pages =
            std::iter::successors(objects.get_dict(scope.page).ok(), |page| child(objects, page, b"Parent")?.as_dict());
        let form = scope.form.and_then(|form| objects.get_dict(form).ok());
        let cmap = form.into_iter().chain(pages.take(MAX_TREE_DEPTH)).find_map(|holder| {
            let font = [b"Resources", &b"Font"[..], name]
                .iter()
                .try_fold(holder, |dict, key| child(objects, dict, key)?.as_dict())?;
            child(objects, font, b"Encoding")?.as_name()
        })?;
        let cmap = String::from_utf8_lossy(cmap);
        let charsets = [("GB", GB18030), ("B5", BIG5), ("RKSJ", SHIFT_JIS), ("KSC", EUC_KR)];
        let named = charsets.into_iter().find(|(part, _)| cmap.contains(part) && !cmap.starts_with("Uni"));
        named.map(|(_, charset)| charset).or_else(|| cmap.starts_with("EUC-").then_some(EUC_JP))
    }
}

fn child<'a>(objects: &'a RawDocument, dict: &'a PdfDict, key: &[u8]) -> Option<&'a PdfObject> {
    dict.get(key).map(|value| objects.resolve(value))
}
