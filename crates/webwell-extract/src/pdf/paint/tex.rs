//! TeX's mathematics fonts, whose glyph names are not Adobe's. Without a map in the file, a prime would read as `0`.

/// Each table has the character for each code from 0, or `_` to leave a code alone.
const SYMBOLS: &str = "−·×∗÷⋄±∓⊕⊖⊗⊘⊙○∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻_→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u{338}_∀∃¬∅ℜℑ⊤⊥ℵ\
                       __________________________∪___∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡_____";
const ITALICS: &str = "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχ_ωεϑϖϱςφ_______________________⋆∂\
                       _______________________________ℓ";
const LARGE_SYMBOLS: &str = "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\_)[]⌊⌋⌈⌉{}⟨⟩/\\/\\\
                             ____________________⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√";

/// The table for a font's name in lower case, without its subset tag.
pub(super) fn table(name: &str) -> Option<&'static str> {
    let starts = |parts: &[&str]| parts.iter().any(|part| name.starts_with(part));
    if starts(&["cmsy", "cmbsy"]) || ["txsy", "txsys", "txbsy", "txbsys", "pxsy", "pxsys"].contains(&name) {
        Some(SYMBOLS)
    } else if starts(&["cmmi", "rtxmi", "rpxmi"]) {
        Some(ITALICS)
    } else if starts(&["cmex"]) || ["txex", "txexs", "pxex"].contains(&name) {
        Some(LARGE_SYMBOLS)
    } else {
        None
    }
}

/// The character at `code`, if the file gave none, or only the code itself read as ASCII.
pub(super) fn character(table: &str, code: u8, decoded: &str) -> Option<char> {
    let is_unmapped = decoded.is_empty() || decoded.as_bytes() == [code];
    table.chars().nth(code.into()).filter(|&c| c != '_' && is_unmapped)
}
