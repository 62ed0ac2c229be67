//! Sniffing, charsets, invisible characters and text that is not HTML.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use url::Url;
use webwell_extract::{Document, Error, Input, Kind, Mode, extract, sniff, strip_invisible};

fn read(content_type: &str, bytes: &[u8], mode: Mode) -> Result<Document, Error> {
    let url = Url::parse("https://example.com/docs/page").unwrap();
    let mut input = Input::new(bytes);
    (input.content_type, input.url, input.mode) = (Some(content_type), Some(&url), mode);
    extract(&input)
}

#[test]
fn the_first_bytes_settle_a_missing_generic_or_wrong_type() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0";
    let cases: [(&str, &[u8], Option<Kind>); 19] = [
        ("", b"\xEF\xBB\xBF <!DOCTYPE HTML><p>a", Some(Kind::Html)),
        ("", b"<!-- note --> <div>a", Some(Kind::Html)),
        ("", b"plain words", Some(Kind::Text)),
        ("", b"files open with %PDF-1.7", Some(Kind::Text)),
        ("", png, None),
        ("application/octet-stream", b"%PDF-1.7", Some(Kind::Pdf)),
        ("Text/HTML; charset=utf-8", b"%PDF-1.7", Some(Kind::Pdf)),
        ("text/html", b"<p>files open with %PDF-1.7", Some(Kind::Html)),
        ("text/html", b"{\"a\": 1}", Some(Kind::Text)),
        ("text/html", png, None),
        ("text/html; charset=utf-16le", b"<\0p\0>\0a\0", Some(Kind::Html)),
        ("text/plain", b"<html>source</html>", Some(Kind::Text)),
        ("text/plain", b"\x1b[31mred\x1b[0m", Some(Kind::Text)),
        ("application/pdf", b"<html>Sign in", Some(Kind::Html)),
        ("application/xml", b"<?xml version='1.0'?><html xmlns=''>", Some(Kind::Html)),
        ("application/ld+json", b"{}", Some(Kind::Text)),
        ("application/x-yaml", b"a: 1", Some(Kind::Text)),
        ("application/zip", b"PK", None),
        ("video/mp4", b"", None),
    ];
    for (content_type, bytes, kind) in cases {
        assert_eq!(sniff(Some(content_type), bytes).ok(), kind, "{content_type} {}", bytes.escape_ascii());
    }
}

#[test]
fn the_charset_comes_from_the_mark_the_header_the_meta_tag_or_the_detector() {
    let russian = encoding_rs::WINDOWS_1251.encode("Цапли стоят на мелководье и ждут отлива.").0;
    let cases: [(&str, &[u8], &str); 7] = [
        ("text/plain; charset=latin1", b"\xEF\xBB\xBFcaf\xC3\xA9", "café"),
        ("text/plain", b"\xFF\xFEh\0i\0", "hi"),
        ("text/html; Charset=\"ISO-8859-1\"", b"<meta charset=utf-8>caf\xE9", "café"),
        ("text/html; charset=nonsense", b"<!-- <meta charset=big5> --><meta charset=gb2312>\xD6\xD0", "中"),
        ("text/html", b"<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>\xC4\xC1", "да"),
        ("text/html", b"<meta charset=utf-16>caf\xC3\xA9", "café"),
        ("text/plain", &russian, "ждут отлива."),
    ];
    for (content_type, bytes, ending) in cases {
        let content = read(content_type, bytes, Mode::Raw).unwrap().content;
        assert!(content.ends_with(ending), "{content}");
    }
}

#[test]
fn other_text_is_unchanged_but_for_invisible_characters() {
    let source = "a: [1](b)\r\n\tc\u{E0041}\n";
    let document = read("Application/YAML; x=1", source.as_bytes(), Mode::Readable).unwrap();
    assert_eq!((&*document.content, &*document.content_type), ("a: [1](b)\r\n\tc\n", "application/yaml"));
    assert_eq!(read("text/plain", source.as_bytes(), Mode::Raw).unwrap().content, source);
}

#[test]
fn a_blank_body_is_an_error() {
    for body in ["", " \n", "\u{200B}"] {
        assert!(matches!(read("text/plain", body.as_bytes(), Mode::Full), Err(Error::NoText(_))));
    }
}

#[test]
fn served_markdown_gets_absolute_links_and_loses_payloads() {
    for (source, expected) in [
        ("[a](b \"t\") ![c](/d_(1).png)", "[a](https://example.com/docs/b \"t\") ![c](https://example.com/d_(1).png)"),
        ("[a]: ../b\r\n[^1]: note\r\n", "[a]: https://example.com/b\r\n[^1]: note\r\n"),
        ("- a\n\n    [b](<c d>)", "- a\n\n    [b](<https://example.com/docs/c%20d>)"),
        ("![a](data:image/png;base64,AAAA) <img src=\"DATA:x\">", "![a]() <img src=\"\">"),
    ] {
        assert_eq!(read("text/markdown", source.as_bytes(), Mode::Readable).unwrap().content, expected);
    }
    for code in ["`f[0](x)`", "```\nf[0](x)\n```", "a\n\n    f[0](x)", "\\[a](b)", "[a](mailto:b@example.com)"] {
        assert_eq!(read("text/markdown", code.as_bytes(), Mode::Readable).unwrap().content, code);
    }
}

#[test]
fn served_markdown_has_a_title() {
    let title = |source: &str| read("text/markdown", source.as_bytes(), Mode::Readable).unwrap().title;
    assert_eq!(title("---\ntitle: \"Tides\"\n---\n# Other"), "Tides");
    assert_eq!(title("```\n# code\n```\n\nThe *Tides*\n=====\n"), "The Tides");
}

#[test]
fn hidden_characters_go() {
    for hidden in
        ["\u{E0049}\u{E0047}", "\u{202E}", "\u{2066}", "\x1b", "\u{9B}", "\u{200B}", "\u{200D}", "\u{FE0F}", "\u{FEFF}"]
    {
        assert_eq!(strip_invisible(&format!("a{hidden}b")), "ab", "{hidden:?}");
    }
    assert_eq!(strip_invisible("😀\u{FE01}\u{E0150}\u{E0151} می\u{200C}\u{200D}\u{200C}رود"), "😀 میرود");
    assert_eq!(strip_invisible("🏴\u{E0068}\u{E0069}\u{E007F} a\x0Cb"), "🏴 a b");
}

#[test]
fn characters_that_scripts_and_emoji_need_stay() {
    for needed in [
        "می\u{200C}خواهم",
        "क्\u{200D}ष क्\u{200C}ष",
        "👨\u{200D}👩\u{200D}👧 🏳\u{FE0F}\u{200D}🌈 ❤\u{FE0F} 1\u{FE0F}\u{20E3} 🏃🏽\u{200D}♀\u{FE0F}",
        "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
        "葛\u{E0100}城 ไป\u{200B}ไหน",
    ] {
        assert_eq!(strip_invisible(needed), needed);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn served_markdown_with_only_absolute_links_is_unchanged(source in "a([\\[\\]`\\\\<>é \n#]|\\]\\(https://e\\.com/\\)){0,40}") {
        prop_assert_eq!(read("text/markdown", source.as_bytes(), Mode::Readable).unwrap().content, source);
    }

    #[test]
    fn any_served_markdown_is_read(source in "a([\\[\\]()`\\\\<>:\"é \n]| src=|data:){0,40}") {
        prop_assert!(read("text/markdown", source.as_bytes(), Mode::Readable).unwrap().content.starts_with('a'));
    }
}
