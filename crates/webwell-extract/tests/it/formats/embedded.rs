//! The equations, workbooks, charts and documents that a file embeds.

use std::fmt::Write;

use super::binary_office::{compound, stream, words};
use super::office::{saved, unpacked};
use super::read;

const PORTS: &str =
    "> Embedded file:\n>\n> ## Ports\n>\n> | Port | Ships |\n> | --- | --- |\n> | Leith | 41 |\n> | Oban | 7.5 |";

/// What an RTF file reads as that embeds `file` between two words, in this style.
fn embedded(style: &str, file: &[u8]) -> String {
    let mut rtf = format!(r"{{\rtf1\ansi So {{{style}{{\object\objemb{{\*\objdata 0105");
    for byte in file {
        write!(rtf, "{byte:02x}").unwrap();
    }
    read((rtf + r"}{\result{\pict\wmetafile8 00}}}} here\par}").as_bytes()).unwrap().content
}

fn equation(records: &[u8]) -> Vec<u8> {
    let preferences = [18, 0, 1, 0x21, 0x2F, 1, 0x41, 0x50, 0xF0, 2, 1, 0, 0];
    let body =
        [b"\x05\x01\0\x06\0DSMT6\0\x01\x11\x05Times\0", &preferences[..], &[10, 1, 0], records, &[0, 0]].concat();
    compound(&[("Equation Native", &[words(&[28, 0, 2, 0, body.len() as u16]), vec![0; 18], body].concat())])
}

fn characters(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(|code| [[2, 0, 0x83].to_vec(), words(&[code])].concat()).collect()
}

fn template(selector: u8, variation: u8, slots: &[&str], drawn: &str) -> Vec<u8> {
    let slots = slots.iter().flat_map(|text| [vec![1, 0], characters(text), vec![0]].concat()).collect();
    [vec![3, 0, selector, variation, 0], slots, characters(drawn), vec![0]].concat()
}

#[test]
fn an_equation_of_equation_editor_is_tex() {
    let text = read(&saved("embedding.doc")).unwrap().content;
    let formulas: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("So $")?.strip_suffix("$.")).collect();
    let expected = [
        r"1.5\times10^{-3}",
        r"\frac{a+b}{2c}",
        r"\sum_{i=1}^{N}a_{i}",
        r"\sqrt[3]{8}",
        r"\hat{x}+\vec{v}+\overline{y}+\overline{AB}+\underline{z}+\dot{x}+\tilde{n}",
        r"[\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}]",
        r"f(x)=\{\begin{matrix}1 \\ 0\end{matrix}",
        "{}_{6}^{14}C",
        r"{\underbrace{a+b}}_{n}",
    ];
    assert_eq!(formulas, expected);
    assert!(read(&saved("embedding.ppt")).unwrap().content.contains("$$\n\\frac{a+b}{2c}\n$$"));
}

#[test]
fn an_equation_of_mathtype_is_tex_or_says_that_it_is_not() {
    for (records, text) in [
        ([characters("10"), template(28, 0, &["", "−3"], "")].concat(), "$10^{-3}$"),
        (template(16, 0x30, &["a", "i", "n"], "∑"), r"$\sum_{i}^{n}a$"),
        (template(4, 3, &["x"], "\u{EC07}\u{EC08}"), "$|x|$"),
        (template(2, 2, &["x"], "}"), r"$x\}$"),
        (characters("1\u{EF05}2"), r"$1\ 2$"),
        // Long division, a record that is unknown, and a list that ends too early.
        (template(26, 0, &["8", ""], ""), "[formula]"),
        (vec![50], "[formula]"),
        ([characters("1"), vec![0, 0], characters("+2")].concat(), "[formula]"),
        ([1, 0].repeat(5000), "[formula]"),
    ] {
        assert_eq!(embedded(r"\dn6\b", &equation(&records)).replace("**", ""), format!("So {text} here"));
    }
    assert_eq!(embedded(r"\v", &equation(&characters("x"))), "So here");
}

#[test]
fn a_workbook_stands_where_it_is_shown() {
    for name in ["embedding.doc", "embedding.docx", "embedding.odt"] {
        assert!(read(&saved(name)).unwrap().content.ends_with(&format!("{PORTS}\n\nAfter.")), "{name}");
    }
    for name in ["embedding.ppt", "embedding.pptx"] {
        assert!(read(&saved(name)).unwrap().content.ends_with(PORTS), "{name}");
    }
}

#[test]
fn a_chart_of_microsoft_graph_gives_its_numbers() {
    let record = |kind, body: Vec<u8>| [words(&[kind, body.len() as u16]), body].concat();
    let string = |text: &str| [vec![text.len() as u8, 0], text.into()].concat();
    let label = |row, column, text| record(4, [words(&[row, column]), vec![0; 3], string(text)].concat());
    let records = [
        record(0x0809, words(&[0x0680, 0x8000])),
        label(0, 0, "Use"),
        label(0, 1, "Share"),
        label(1, 0, "Power"),
        record(3, [words(&[1, 1]), vec![0, 9, 0], 0.39_f64.to_le_bytes().into()].concat()),
        record(0x100D, [vec![0; 2], string("Share")].concat()),
        record(0x100D, [vec![0; 2], string("Fuel")].concat()),
    ];
    let text = embedded("", &compound(&[("Workbook", &records.concat())]));
    assert!(text.ends_with("> ## Chart: Fuel\n>\n> | Use | Share |\n> | --- | --- |\n> | Power | 39% |"), "{text}");
}

#[test]
fn a_document_is_quoted_with_its_own_notes_and_no_pages() {
    let text = embedded("", &compound(&[("Package", &unpacked("report.docx"))]));
    assert!(text.contains("\n> [^1-1]: ") && !text.contains("[^1]"), "{text}");
    let slides = ["PowerPoint Document", "Current User"].map(|name| (name, stream("talk.ppt", name)));
    let text = embedded("", &compound(&slides.each_ref().map(|(name, bytes)| (*name, &bytes[..]))));
    assert!(text.contains("\n> ## ") && !text.contains("<!-- Page"), "{text}");
    assert_eq!(embedded("", &compound(&[("CONTENTS", b"a drawing")])), "So [embedded file] here");
}
