//! PDFs that cannot be read, or not in full, and the worker process.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webwell_extract::{Error, Input, Mode, extract};

use crate::pdf_builder::{Extras, SCAN, markdown, pdf, read, read_with, text};

const PAPER: &[u8] = include_bytes!("../pdfs/paper.pdf");
const LOST: &str = "BT /Lost 10 Tf 72 600 Td <000100020003> Tj ET";

#[test]
fn each_unreadable_file_gets_its_own_error() {
    let locked = extract(&Input::new(include_bytes!("../pdfs/locked.pdf")));
    assert!(matches!(locked, Err(Error::Failed(why)) if why.contains("password")));
    for damaged in [&PAPER[..200], b"%PDF-1.7\nnothing more"] {
        assert!(matches!(extract(&Input::new(damaged)), Err(Error::Failed(why)) if why.contains("damaged")));
    }
    let stamped_scan = format!("{SCAN}{}", text(300, 30, "Scanned with a phone"));
    for (page, cause) in [(SCAN, "scanned"), (&stamped_scan, "scanned"), (LOST, "fonts"), ("", "blank")] {
        assert!(matches!(read(&[page]), Err(Error::NoText(why)) if why.contains(cause)), "{cause}");
    }
}

#[test]
fn a_file_that_opens_without_a_password_is_read() {
    assert_eq!(
        extract(&Input::new(include_bytes!("../pdfs/restricted.pdf"))).unwrap(),
        extract(&Input::new(PAPER)).unwrap()
    );
}

#[test]
fn junk_around_a_file_is_skipped() {
    let bytes = [b"\xEF\xBB\xBF\r\n", PAPER, b"\0\0<p>served by a script</p>"].concat();
    assert_eq!(extract(&Input::new(&bytes)).unwrap(), extract(&Input::new(PAPER)).unwrap());
}

#[test]
fn pages_without_text_are_named() {
    let words = text(72, 600, "Readable.");
    let scans = read(&[&*words, SCAN, SCAN, "", SCAN]).unwrap();
    assert!(scans.content.ends_with("<!-- Page 4 -->\n\n<!-- Page 5 -->"));
    let lost = read(&[&*words, LOST]).unwrap();
    assert!(lost.incomplete && lost.warnings[0].contains("on page 2;"), "{lost:?}");
}

#[test]
fn the_page_cap_makes_a_document_incomplete() {
    let mut input = Input::new(PAPER);
    input.max_pdf_pages = 1;
    let document = extract(&input).unwrap();
    assert!(document.incomplete && !document.content.contains("Discussion"));
    assert_eq!(document.warnings, ["only the first 1 of 2 pages were read (max_pdf_pages)"]);
    input.max_pdf_pages = 2;
    assert!(!extract(&input).unwrap().incomplete);
}

#[test]
fn a_cut_file_is_never_a_complete_document() {
    let whole = pdf(&[text(72, 600, "First."), text(72, 600, "Second.")]);
    for length in (10..whole.len() - 10).step_by(37) {
        assert!(extract(&Input::new(&whole[..length])).ok().is_none_or(|document| document.incomplete), "{length}");
    }
}

#[test]
fn raw_mode_points_to_readable() {
    let mut input = Input::new(PAPER);
    input.mode = Mode::Raw;
    assert!(matches!(extract(&input), Err(Error::Unsupported(why)) if why.contains("readable")));
}

#[test]
fn deep_nesting_in_a_page_is_harmless() {
    let page = text(72, 600, "Shown.") + &["[", "q ", "<<", "/P BMC "].map(|opener| opener.repeat(100_000)).concat();
    assert_eq!(markdown(&page), "Shown.");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    /// A panic in layout would surface as a damaged file.
    #[test]
    fn any_arrangement_of_words_and_lines_is_read(
        marks in prop::collection::vec((0..8_u32, 0..24_u32, 0..14_usize), 0..120),
    ) {
        let mut page = text(72, 500, "Anchor");
        for (x, y, kind) in marks {
            let (x, y) = (60 + 45 * x, 200 + 7 * y);
            let mark = match ["12", "3.5", "word", "Two words", "a rather longer run of words-", "\\225", "....", "1.", "A"].get(kind) {
                Some(words) => text(x, y, words),
                None if kind < 11 => format!("55 {y} m {x} {y} l S\n"),
                None if kind < 13 => format!("{x} 195 m {x} {y} l S\n"),
                None => format!("{x} {y} 90 14 re B\n"),
            };
            page += &mark;
        }
        prop_assert!(read(&[page]).unwrap().content.contains("Anchor"));
    }
}

#[cfg(unix)]
mod worker {
    use std::path::Path;

    use super::*;

    fn with_worker(program: &str, script: &str, stop_soon: bool) -> Error {
        let arguments = ["-c".to_owned(), script.to_owned()];
        let mut input = Input::new(PAPER);
        input.pdf_worker = Some((Path::new(program), &arguments));
        let stop = input.stop.clone();
        if stop_soon {
            std::thread::spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(100));
                stop.raise();
            });
        }
        extract(&input).unwrap_err()
    }

    #[test]
    fn a_crash_blames_the_file_and_a_bad_program_blames_itself() {
        assert!(with_worker("/bin/sh", "kill -9 $$", false).to_string().contains("too complex"));
        assert!(with_worker("/bin/sh", "echo hello", false).to_string().contains("/bin/sh did not work"));
        assert!(with_worker("/no/such/worker", "", false).to_string().contains("/no/such/worker"));
    }

    #[test]
    fn stopping_kills_it() {
        assert_eq!(with_worker("/bin/sh", "while :; do :; done", true), Error::Stopped);
    }

    #[test]
    fn it_inherits_no_variables() {
        assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
        let script = r#"echo "{\"Err\":{\"Failed\":\"[$CARGO_MANIFEST_DIR]\"}}""#;
        assert_eq!(with_worker("/bin/sh", script, false), Error::Failed("[]".into()));
    }
}

#[test]
fn a_picture_on_a_page_is_named_and_a_blank_page_is_not_damaged() {
    let picture = "q 300 0 0 200 72 300 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n";
    let file = pdf(&[text(72, 600, "The tide") + picture, "X".repeat(13)]);
    let file = String::from_utf8(file).unwrap().replace("13 >>\nstream\nXXXXXXXXXXXXX", "0 /Filter /Fl >>\nstream\n  ");
    let document = extract(&Input::new(file.as_bytes())).unwrap();
    assert_eq!(
        document.warnings,
        ["pictures, and any text in them, are left out on page 1; mode \"image\" shows a page"]
    );
    assert!(!document.incomplete);
}

#[test]
fn a_font_whose_codes_are_characters_is_read_and_a_few_lost_words_are_told() {
    let font = |map| {
        format!(
            "/U << /Type /Font /Subtype /Type0 /BaseFont /Song /Encoding /Identity-H /ToUnicode {map} \
             /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 /BaseFont /Song /CIDToGIDMap STREAM >>] >>"
        )
    };
    let page = [text(72, 660, "Party A:") + "BT /U 10 Tf 72 600 Td <4e2d56fd996e65990037> Tj ET"];
    let ranges = [0x00, 0x4E, 0x56, 0x65, 0x99].map(|high| format!("<{high:02x}00> <{high:02x}ff> {} ", high << 8));
    let stream = &format!("5 begincidrange {} endcidrange", ranges.concat());
    let read = |map| read_with(&page, &Extras { fonts: &font(map), stream, ..Extras::default() });
    for map in ["/Identity-H", "STREAM"] {
        assert!(read(map).content.ends_with("中国饮料7") && !read(map).incomplete, "{map}");
    }
    assert!(read("null").incomplete);
}
