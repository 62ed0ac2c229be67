//! Writes small PDFs from content streams.
//!
//! The fonts are `/R` (regular), `/B` (bold), `/I` (italic), `/Math`, `/Cut`, `/GB`, `/Lost` and `/Bitmap`.

use std::fmt::Write;

use webwell_extract::{Document, Error, Input, extract};

/// Covers the page with an image.
pub(crate) const SCAN: &str = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n";

pub(crate) fn text(x: u32, y: u32, words: &str) -> String {
    format!("BT /R 10 Tf {x} {y} Td ({words}) Tj ET\n")
}

/// Lines of text, from the top.
pub(crate) fn column(x: u32, top: u32, lines: &[&str]) -> String {
    lines.iter().zip(0..).map(|(line, index)| text(x, top - 12 * index, line)).collect()
}

pub(crate) fn read(pages: &[impl AsRef<str>]) -> Result<Document, Error> {
    let file = pdf(pages);
    let mut input = Input::new(&file);
    // No time for OCR, so that the result is the same with tesseract and without.
    input.deadline = Some(std::time::Instant::now());
    extract(&input)
}

/// The Markdown of one page, without its marker.
pub(crate) fn markdown(page: &str) -> String {
    read(&[page]).unwrap().content.strip_prefix("<!-- Page 1 -->\n\n").unwrap().to_owned()
}

pub(crate) fn pdf(pages: &[impl AsRef<str>]) -> Vec<u8> {
    pdf_with(pages, &Extras::default())
}

/// Further entries for a file's dictionaries.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    pub catalog: &'a str,
    pub info: &'a str,
    pub fonts: &'a str,
    pub resources: &'a str,
    /// For every page.
    pub page: &'a str,
    /// A further stream, whose reference is `STREAM`.
    pub stream: &'a str,
}

pub(crate) fn read_with(pages: &[impl AsRef<str>], extras: &Extras) -> Document {
    extract(&Input::new(&pdf_with(pages, extras))).unwrap()
}

/// Fonts whose glyphs are half an em wide: TeX's italics and large signs, and the two that word processors use.
pub(crate) fn math_fonts() -> String {
    let font = |name: &str, glyphs: &str| {
        format!(
            "<< /Type /Font /Subtype /Type1 /BaseFont /{name} /FirstChar 0 /Widths [{}] \
             /Encoding << /Differences [{glyphs}] >> >>",
            "500 ".repeat(128)
        )
    };
    format!(
        "/It {} /Ex {} /Sym {} /Uni {}",
        font("CMMI10", "1 /squiggle"),
        font("CMEX10", "88 /summationdisplay"),
        font("SymbolMT", "97 /uniF061 /uniF0B3 /uniF06D"),
        font("CambriaMath", "65 /u1D465 /u1D6FC /uni211D /uni2208 /u1D42F"),
    )
}

pub(crate) fn pdf_with(pages: &[impl AsRef<str>], extras: &Extras) -> Vec<u8> {
    let Extras { catalog, info, fonts, resources, page: entries, stream } = extras;
    let simple = |name| format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>");
    let composite = |encoding, ordering| {
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /STSong /Encoding /{encoding} /DescendantFonts [<< /Type /Font \
             /Subtype /CIDFontType0 /BaseFont /STSong /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) \
             /Supplement 0 >> >>] >>"
        )
    };
    let bitmap = format!(
        "<< /Type /Font /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FirstChar 32 /Widths [{}] \
         /Encoding /WinAnsiEncoding >>",
        "42 ".repeat(95)
    );
    let math =
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /CMSY10 /FirstChar 0 /Widths [{}] >>", "500 ".repeat(128));
    // Its last three glyphs are the ligatures fi, fl and ffi, named by their last letters.
    let cut = "<< /Type /Font /Subtype /Type1 /BaseFont /Garamond /FirstChar 65 \
               /Widths [290 260 250 400 520 520 790] /Encoding << /Differences [65 /f /i /l /e /i /l /i] >> >>";
    let kids: Vec<String> = (0..pages.len()).map(|index| format!("{} 0 R", 3 + 2 * index)).collect();
    let mut objects = vec![
        format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>"),
        format!(
            "<< /Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 612 792] \
             /Resources << {resources} /Font << {fonts} /R {} /B {} /I {} \
             /Math {math} /Cut {cut} /GB {} /Lost {} /Bitmap {bitmap} >> >> >>",
            kids.join(" "),
            pages.len(),
            simple("Helvetica"),
            simple("Helvetica-Bold"),
            simple("Helvetica-Oblique"),
            composite("GB-EUC-H", "GB1"),
            composite("Identity-H", "Identity"),
        ),
    ];
    for page in pages.iter().map(AsRef::as_ref) {
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R {entries} >>", objects.len() + 2));
        objects.push(format!("<< /Length {} >>\nstream\n{page}\nendstream", page.len()));
    }
    objects.push(format!("<< /Length {} >>\nstream\n{stream}\nendstream", stream.len()));
    let reference = format!("{} 0 R", objects.len());
    let objects: Vec<_> = objects.iter().map(|object| object.replace("STREAM", &reference)).collect();
    let size = objects.len() + 1;
    let mut file = "%PDF-1.4\n".to_owned();
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        writeln!(table, "{:010} 00000 n ", file.len()).unwrap();
        writeln!(file, "{number} 0 obj\n{object}\nendobj").unwrap();
    }
    format!(
        "{file}{table}trailer\n<< /Size {size} /Root 1 0 R /Info << {info} >> >>\nstartxref\n{}\n%%EOF\n",
        file.len()
    )
    .into_bytes()
}
