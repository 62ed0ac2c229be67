//! Documents, slides, books and archives. `tests/office/make.sh` has LibreOffice save the files.

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webwell_extract::is_markdown;

use super::{read, refusal, zip};

pub(super) fn saved(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/office/{name}.gz", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(super) fn unpacked(name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&saved(name)[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

fn docx(body: &str) -> Vec<u8> {
    let namespace = "xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'";
    zip(&[("word/document.xml", &format!("<w:document {namespace}><w:body>{body}</w:body></w:document>"))])
}

fn epub(second: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let book = "<package><metadata><title>Eels</title><creator>A. Angler</creator></metadata><manifest>\
        <item id='a' href='one%201.xhtml'/><item id='b' href='two.xhtml'/><item id='n' href='nav.xhtml' properties='nav'/>\
        </manifest><spine><itemref idref='a'/><itemref idref='b'/></spine></package>";
    let parts = [
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", "<container><rootfile full-path='x/book.opf'/></container>"),
        ("x/book.opf", book),
        (
            "x/nav.xhtml",
            "<html><body><a href='one%201.xhtml#top'>Arrival</a><a href='two.xhtml'>Other</a></body></html>",
        ),
        ("x/one 1.xhtml", "<html><body><p>10<sup>3</sup> came.</p><p hidden=''>CONCEALED</p></body></html>"),
        ("x/two.xhtml", second),
    ];
    zip(&[&parts, more].concat())
}

#[test]
fn a_text_reads_the_same_in_every_format() {
    for name in ["report.docx", "report.odt", "report.rtf", "report.doc"] {
        let document = read(&saved(name)).unwrap();
        assert_eq!(
            document.content.replace('\u{2011}', "-"),
            "# Tides\n\nThe bay holds 10<sup>3</sup> eels in 2019-20.[^1]\n\n## Method 潮汐\n\n1. Wade in 5 μm\n\
             2. Read the [gauge](https://example.com/gauge)\n\n| Site | Height |\n| --- | --- |\n\
             | North \\| South | 4.2<sup>a</sup> |\n\nCO<sub>2</sub> rose by ~~9~~ 10<sup>-2</sup> a day.\n\n\
             Up 10<sup>6</sup> ✓\n\n\\# is not a heading.\n\n[^1]: Counted at dusk.\n\n\
             <!-- Header or footer: Survey 4471 -->\n\n# Comments\n\n> Comment (Editor): Or seven?",
            "{name}"
        );
        assert!(document.title == "Tides" && !document.incomplete && is_markdown(&document.content_type), "{name}");
    }
}

#[test]
fn each_slide_is_a_section_with_its_notes() {
    for name in ["talk.pptx", "talk.odp", "talk.ppt"] {
        let document = read(&saved(name)).unwrap();
        assert_eq!(
            document.content,
            "<!-- Page 1 -->\n\n## Tides\n\nAbout 10<sup>3</sup> eels of 5 μg\n\n> Notes: Pause here.\n\n\
             <!-- Page 3 -->\n\n## Slide 3\n\nQuestions?\n\n<!-- Page 4 -->\n\n## Slide 4\n\nWhite on navy\n\n\
             | Site | Ebb | Flood |\n| --- | --- | --- |\n| North | | 7 |\n| North | 4 | 9 |\n\n\
             See the [gauge](https://example.com/gauge) daily.\n\n> Comment (Editor): Which year?\n\n\
             <!-- Header or footer: Survey 4471 -->",
            "{name}"
        );
        assert_eq!(document.warnings, ["hidden slides were left out: 1"]);
    }
}

#[test]
fn word_keeps_signs_and_rows_and_drops_deleted_ones() {
    let row =
        |mark: &str, text: &str| format!("<w:tr>{mark}<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc></w:tr>");
    let body = format!(
        "<w:p><w:r><w:t>5</w:t><w:sym w:font='Symbol' w:char='F0B1'/><w:t>1 </w:t><w:sym w:font='Symbol' w:char='F06D'/>\
         <w:t>g</w:t><w:noBreakHyphen/></w:r><w:r><w:rPr><w:vanish w:val='0'/></w:rPr><w:t>dose</w:t></w:r></w:p>\
         <w:tbl>{}{}<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt></w:tbl>",
        row("", "a"),
        row("<w:trPr><w:del/></w:trPr>", "gone"),
        row("", "b")
    );
    assert_eq!(read(&docx(&body)).unwrap().content, "5±1 μg-dose\n\n| a |\n| --- |\n| b |");
}

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

#[test]
fn word_s_white_and_tiny_text_stays_out_unless_something_is_behind_it() {
    let white = run("<w:color w:val='FFFFFF'/>", "b");
    let (navy, black) = ("<w:shd w:val='clear' w:fill='000080'/>", "<w:color w:val='000000'/><w:shd w:fill='000000'/>");
    for (body, is_shown) in [
        (format!("<w:p>{white}</w:p>"), false),
        (format!("<w:p>{}</w:p>", run("<w:sz w:val='2'/>", "b")), false),
        (format!("<w:p>{}</w:p>", run(black, "b")), false),
        (format!("<w:p>{}</w:p>", run("<w:sz w:val='8'/>", "b")), true),
        (format!("<w:p><w:pPr>{navy}</w:pPr>{white}</w:p>"), true),
        (format!("<w:tbl><w:tr><w:tc><w:tcPr>{navy}</w:tcPr><w:p>{white}</w:p></w:tc></w:tr></w:tbl>"), true),
        (
            format!(
                "<w:tbl><w:tblPr><w:tblStyle w:val='Dark'/></w:tblPr><w:tr><w:tc><w:p>{white}</w:p></w:tc></w:tr></w:tbl>"
            ),
            true,
        ),
        (format!("<w:p><w:r><w:drawing><w:anchor behindDoc='1'/></w:drawing></w:r>{white}</w:p>"), true),
    ] {
        let content = read(&docx(&format!("<w:p>{}</w:p>{body}", run("", "a")))).unwrap().content;
        assert_eq!(content, if is_shown { "a\n\nb" } else { "a" }, "{body}");
    }
}

#[test]
fn word_keeps_symbols_raised_figures_and_the_choices_of_a_form() {
    let field = |data: &str| {
        format!(
            "<w:r><w:fldChar w:fldCharType='begin'><w:ffData>{data}</w:ffData></w:fldChar><w:fldChar w:fldCharType='end'/></w:r>"
        )
    };
    let runs = [
        run("", "10"),
        run("<w:position w:val='8'/>", "6"),
        run("<w:rFonts w:ascii='Symbol'/>", " \u{F0B1} m"),
        run("", "g "),
        field("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>"),
        field("<w:ddList><w:result w:val='1'/><w:listEntry w:val='Low'/><w:listEntry w:val='High'/></w:ddList>"),
    ];
    assert_eq!(read(&docx(&format!("<w:p>{}</w:p>", runs.concat()))).unwrap().content, "10<sup>6</sup> ± μg ☒High");
}

#[test]
fn word_s_running_headers_are_kept_once() {
    let part = |text| format!("<w:hdr><w:p>{}</w:p></w:hdr>", run("", text));
    let links = [1, 2, 3].map(|id| format!("<Relationship Id='{id}' Type='x/header' Target='{id}.xml'/>")).concat();
    let namespace = "xmlns:w='http://schemas.openxmlformats.org/wordprocessingml/2006/main'";
    let file = zip(&[
        (
            "word/document.xml",
            &format!("<w:document {namespace}><w:body><w:p>{}</w:p></w:body></w:document>", run("", "a")),
        ),
        ("word/_rels/document.xml.rels", &format!("<Relationships>{links}</Relationships>")),
        ("word/1.xml", &part("Invoice 4471 --&gt;")),
        ("word/2.xml", &part("Invoice 4471 --&gt;")),
        ("word/3.xml", &part("Page 1 of 9")),
    ]);
    assert_eq!(read(&file).unwrap().content, "a\n\n<!-- Header or footer: Invoice 4471 – -->");
}

#[test]
fn rtf_and_open_document_keep_symbols_and_drop_what_cannot_be_seen() {
    let rtf = |shading: &str| {
        let tables =
            r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}";
        format!(r"{{\rtf1{tables}\pard{shading} 5 {{\f1 \'b1\u-3987?m}}g{{\fs2 X}}{{\cf1 W}}}}").into_bytes()
    };
    let odt = |shading: &str| {
        let style = |name, properties| {
            format!("<style:style style:name='{name}'><style:text-properties {properties}/></style:style>")
        };
        let styles = [
            style("s", "style:font-name='Symbol'"),
            style("t", "fo:font-size='1pt'"),
            style("w", "fo:color='#ffffff'"),
            style("p", shading),
        ];
        let span = |name, text| format!("<text:span text:style-name='{name}'>{text}</text:span>");
        let namespaces = ["office", "text", "style", "fo"]
            .map(|name| format!("xmlns:{name}='urn:oasis:names:tc:opendocument:xmlns:{name}:1.0' "));
        let content = format!(
            "<office:document-content {}><office:automatic-styles>{}</office:automatic-styles><office:body><office:text>\
             <text:p text:style-name='p'>5 {}g{}{}</text:p></office:text></office:body></office:document-content>",
            namespaces.concat(),
            styles.concat(),
            span("s", "±\u{F06D}m"),
            span("w", "W"),
            span("t", "X"),
        );
        zip(&[("mimetype", "application/vnd.oasis.opendocument.text"), ("content.xml", &content)])
    };
    for (file, expected) in [
        (rtf(""), "5 ±μμg"),
        (rtf(r"\cbpat2"), "5 ±μμgW"),
        (odt(""), "5 ±μμg"),
        (odt("fo:background-color='#000080'"), "5 ±μμgW"),
    ] {
        assert_eq!(read(&file).unwrap().content, expected);
    }
}

#[test]
fn a_chart_s_values_stay_with_their_categories_and_unseen_text_stays_off_a_slide() {
    let document = read(&saved("charts.pptx")).unwrap();
    assert_eq!(document.content, include_str!("../../office/charts.md").trim_end());
    assert_eq!(document.metadata.published, None);
}

#[test]
fn a_chapter_loses_only_the_text_that_its_styles_hide() {
    let chapter = "<html><head><title/><style>.off { position: absolute; left: -9999px }</style></head><body>\
        <p>One <span style='font-size:0'/>left<span style='font-size:1px'>CONCEALED</span> at dusk.</p>\
        <p class='off'>CONCEALED</p><p style='opacity:0'>CONCEALED &amp; <b>CONCEALED</b></p>\
        <p>Two<span style='color:#fff'>CONCEALED</span> stayed until the tide had turned for the second time.</p>\
        <p style='color:#fff;background:#003'>White on navy.</p></body></html>";
    let content = read(&epub(chapter, &[])).unwrap().content;
    let shown = "One left at dusk.\n\nTwo stayed until the tide had turned for the second time.\n\nWhite on navy.";
    assert_eq!(content.split_once("## Other\n\n").unwrap().1, shown);
}

#[test]
fn each_chapter_is_a_section() {
    let book = read(&epub("<html><body><h2>Leaving</h2><p>None stayed.</p></body></html>", &[])).unwrap();
    assert_eq!(book.content, "# Eels\n\n## Arrival\n\n10<sup>3</sup> came.\n\n## Leaving\n\nNone stayed.");
    assert_eq!((book.metadata.author.as_deref(), book.incomplete), (Some("A. Angler"), false));
    assert!(read(&epub("\u{1}\u{2}", &[])).unwrap().incomplete);
}

#[test]
fn an_archive_that_is_no_document_is_listed() {
    let listing = read(&zip(&[("data/a|b.csv", "1,2"), ("README", "")])).unwrap();
    assert_eq!(listing.content, "| File | Bytes |\n| --- | --- |\n| data/a\\|b.csv | 3 |\n| README | 0 |");
    assert_eq!(listing.content_type, "application/zip");
}

#[test]
fn a_locked_file_says_so() {
    let mut wrapper = cfb::CompoundFile::create(std::io::Cursor::new(Vec::new())).unwrap();
    wrapper.create_stream("EncryptedPackage").unwrap();
    let scrambled = ("META-INF/encryption.xml", "<encryption><CipherReference URI='x/two.xhtml'/></encryption>");
    let manifest = ("META-INF/manifest.xml", "<manifest><entry><encryption-data/></entry></manifest>");
    let odt = zip(&[("mimetype", "application/vnd.oasis.opendocument.text"), manifest]);
    for file in [wrapper.into_inner().into_inner(), epub("", &[scrambled]), odt] {
        assert!(refusal(&file).contains("locked"));
    }
}

#[test]
fn a_cut_file_is_never_a_complete_document() {
    for name in ["report.docx", "report.odt", "report.rtf", "counts.xlsx", "counts.xls", "talk.pptx", "talk.ppt"] {
        let whole = unpacked(name);
        for length in [whole.len() / 2, whole.len() - if name == "report.rtf" { 40 } else { 2000 }] {
            match read(&whole[..length]) {
                Ok(document) => assert!(document.incomplete, "{name}"),
                Err(error) => assert!(error.to_string().contains("damaged"), "{name}: {error}"),
            }
        }
    }
    assert!(refusal(&saved("report.rtf")[..900]).contains("gzip file is damaged"));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let mut bomb = docx("<w:p/>");
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    assert!(refusal(&bomb).contains("MiB in all when unpacked"));
    assert!(refusal(&docx(&"<w:sdt>".repeat(300))).contains("nesting"));
    assert!(refusal(format!("{{\\rtf1{}", "{".repeat(300)).as_bytes()).contains("nesting"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn hidden_rtf_stays_out_wherever_it_stands(pieces in prop::collection::vec(0..7_usize, 0..12)) {
        let forms = ["{\\v X}", "\\v X\\v0 ", "{\\deleted{\\b X}\\'58}", "\\v\\u88?\\plain ", "\\b a", "{\\super a}", "\\par "];
        let body: String = pieces.iter().map(|&piece| forms[piece]).collect();
        let content = read(format!("{{\\rtf1 start {body}}}").as_bytes()).unwrap().content;
        prop_assert!(!content.contains(['X', '?']), "{content}");
        prop_assert_eq!(content.matches('a').count(), 1 + pieces.iter().filter(|piece| (4..6).contains(*piece)).count());
    }
}

#[test]
fn every_body_of_a_joined_docx_is_read() {
    let [one, two] = ["One", "Two"].map(|text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"));
    assert_eq!(read(&docx(&format!("{one}</w:body><w:body>{two}"))).unwrap().content, "One\n\nTwo");
}

#[test]
fn a_module_of_macros_is_no_missing_sheet() {
    let document = read(&zip(&[
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='S' r:id='a'/><sheet name='M' r:id=''/></sheets></workbook>",
        ),
        (
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='a' Type='x/worksheet' Target='s.xml'/></Relationships>",
        ),
        ("xl/s.xml", "<worksheet><sheetData><row><c><v>3</v></c></row></sheetData></worksheet>"),
    ]))
    .unwrap();
    assert_eq!((&*document.content, document.incomplete), ("## S\n\n3", false));
}
