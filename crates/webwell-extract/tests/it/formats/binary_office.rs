//! What is particular to DOC, XLS and XLSB, some of it in files that are put together here.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::office::{saved, unpacked};
use super::{read, refusal, zip};

pub(super) fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

pub(super) fn stream(file: &str, name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    cfb::CompoundFile::open(Cursor::new(unpacked(file)))
        .unwrap()
        .open_stream(name)
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

pub(super) fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn wide(text: &str) -> Vec<u8> {
    words(&text.encode_utf16().collect::<Vec<_>>())
}

#[test]
fn a_doc_keeps_its_text_boxes_and_choices_and_loses_only_white_on_white() {
    for (name, expected) in [
        ("form.doc", "Before\n\nBoxed 10<sup>3</sup>\n\nTagged ☒weighed ☐\n\nAfter[^1]\n\n[^1]: 5 m<sup>2</sup>"),
        ("white.doc", "Low tide\n\nWhite on navy"),
        ("coloured.doc", "Low tide"),
    ] {
        assert_eq!(read(&saved(name)).unwrap().content, expected);
    }
}

#[test]
fn a_doc_s_text_of_one_byte_reads_the_same_in_any_language() {
    let text = b"\xBD cup at 40\xB0C \x96 5\xD72\r";
    for language in [0x0409, 0x0419, 0x0804] {
        let mut main = vec![0; 1024];
        main[..12].copy_from_slice(&words(&[0xA5EC, 0xC1, 0, language, 0, 0x200]));
        (main[0x4C], main[0x1A6]) = (text.len() as u8, 21);
        main.extend(text);
        let table = [&[2][..], &words(&[16, 0, 0, 0, text.len() as u16, 0, 0, 2048, 0x4000, 0])].concat();
        assert_eq!(
            read(&compound(&[("WordDocument", &main), ("1Table", &table)])).unwrap().content,
            "½ cup at 40°C – 5×2"
        );
    }
}

/// A workbook of one sheet. Each record is a kind and a body.
fn xls(version: u16, shared: &[(u16, Vec<u8>)], sheet: &[(u16, Vec<u8>)]) -> Vec<u8> {
    let substream = |kind, records: &[(u16, Vec<u8>)]| -> Vec<u8> {
        let all = [&[(0x0809, words(&[version, kind]))], records, &[(0x000A, Vec::new())]].concat();
        all.into_iter().flat_map(|(kind, body)| [words(&[kind, body.len() as u16]), body].concat()).collect()
    };
    let name: &[u8] = if version == 0x0600 { b"\x01\0S" } else { b"\x01S" };
    let globals = |start| substream(5, &[&[(0x0085, [&words(&[start, 0, 0]), name].concat())], shared].concat());
    compound(&[("Workbook", &[globals(globals(0).len() as u16), substream(0x10, sheet)].concat())])
}

#[test]
fn an_xls_gives_each_kind_of_value() {
    let cell = |kind, column, stored: &[u8]| (kind, [&words(&[0, column, 0]), stored].concat());
    let packed = |bits: i32| [&[0, 0][..], &bits.to_le_bytes()].concat();
    // The string goes on in a second record, with wider characters.
    let strings =
        [(0x00FC, [&words(&[1, 0, 1, 0, 4])[..], b"\0ab"].concat()), (0x003C, [vec![1], wide("潮汐")].concat())];
    let sheet = [
        cell(0x00FD, 0, &[0; 4]),
        (0x00BD, [words(&[0, 1]), packed(-1234 << 2 | 3), packed(0x3FF8_0000), words(&[2])].concat()),
        cell(0x0205, 3, &[7, 1]),
        cell(0x0006, 4, &[1, 0, 1, 0, 0, 0, 0xFF, 0xFF]),
        cell(0x0006, 5, &[0, 0, 0, 0, 0, 0, 0xFF, 0xFF]),
        (0x0207, b"\x02\0\0ok".to_vec()),
        cell(0x0006, 6, &(0.1_f64 + 0.2).to_le_bytes()),
    ];
    let document = read(&xls(0x0600, &strings, &sheet)).unwrap();
    assert_eq!(document.content.lines().nth(2), Some("| ab潮汐 | -12.34 | 1.5 | #DIV/0! | TRUE | ok | 0.3 |"));
    assert!(!document.incomplete && read(&xls(0x0600, &strings[..1], &sheet)).unwrap().incomplete);

    let older = xls(0x0500, &[(0x0042, words(&[1251]))], &[cell(0x0204, 0, b"\x03\0\xEC\xE8\xF0")]);
    assert_eq!(read(&older).unwrap().content, "## S\n\nмир");
}

#[test]
fn an_xlsb_keeps_scripts_and_comments_and_drops_what_cannot_be_seen() {
    let part = |records: &[(u16, Vec<u8>)]| -> Vec<u8> {
        let head = |kind: u16| if kind < 128 { vec![kind as u8] } else { vec![kind as u8 | 0x80, (kind >> 7) as u8] };
        records.iter().flat_map(|(kind, body)| [head(*kind), vec![body.len() as u8], body.clone()].concat()).collect()
    };
    let string = |text: &str| [words(&[text.len() as u16, 0]), wide(text)].concat();
    let font = |twips, script, color: [u8; 8]| {
        (43, [words(&[twips, 0, 400, script, 0, 0]), color.into(), vec![0], string("Arial")].concat())
    };
    let (black, paper) = ([5, 0, 0, 0, 0, 0, 0, 0xFF], [7, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF]);
    let style = |font| (47, words(&[0, 0, font, 0, 0, 0, 0, 0]));
    let fonts = [font(220, 0, black), font(220, 1, black), font(220, 0, paper), font(20, 0, black)];
    let styles =
        [&fonts[..], &[(45, vec![0; 68]), style(2), (617, words(&[3, 0])), style(0), style(2), style(3)]].concat();
    let sheet = [
        (0, vec![0; 17]),
        (62, [words(&[0; 4]), vec![1], string("103"), words(&[1, 0, 2, 1])].concat()),
        (16, [words(&[0, 0]), 2.5_f64.to_le_bytes().into()].concat()),
        (6, [words(&[2, 0, 1, 0]), string("CONCEALED")].concat()),
        (6, [words(&[3, 0, 2, 0]), string("CONCEALED")].concat()),
        (130, Vec::new()),
    ];
    let comments = [(635, words(&[0, 0, 0, 0, 0, 0, 1, 0, 1, 0])), (637, [vec![0], string("Per eel.")].concat())];
    let links = |all: &[&str]| {
        let link = |kind: &&str| format!("<Relationship Id='{kind}' Type='x/{kind}' Target='{kind}.bin'/>");
        format!("<Relationships>{}</Relationships>", all.iter().map(link).collect::<Vec<_>>().concat()).into_bytes()
    };
    let file = |sheet| {
        zip(&[
            ("xl/workbook.bin", part(&[(156, [vec![0; 8], string("worksheet"), string("S")].concat())])),
            ("xl/_rels/workbook.bin.rels", links(&["worksheet", "styles"])),
            ("xl/styles.bin", part(&styles)),
            ("xl/worksheet.bin", part(sheet)),
            ("xl/_rels/worksheet.bin.rels", links(&["comments"])),
            ("xl/comments.bin", part(&comments)),
        ])
    };
    let document = read(&file(&sheet)).unwrap();
    assert_eq!(document.content, "## S\n\n| 10<sup>3</sup> | 2.5 |\n| --- | --- |\n\n> Comment (B1): Per eel.");
    assert!(!document.incomplete && read(&file(&sheet[..3])).unwrap().incomplete);
}

#[test]
fn a_file_that_is_old_or_locked_is_not_called_damaged() {
    let word_6 = words(&[0xA5DC, 101]);
    for (streams, cause) in [
        (&[("WordDocument", &word_6[..])][..], "before Word 97"),
        (&[("PowerPoint Document", b"x"), ("Header", b"x")], "before PowerPoint 97"),
        (&[("WordDocument", b"x"), ("EncryptedPackage", b"x")], "password"),
    ] {
        assert!(refusal(&compound(streams)).contains(cause), "{cause}");
    }
}

#[test]
fn a_doc_that_counts_more_lists_than_it_has_is_damaged() {
    let (main, mut table) = (stream("report.doc", "WordDocument"), stream("report.doc", "1Table"));
    let count = u32::from_le_bytes(*main[0x2EA..].first_chunk().unwrap()) as usize;
    table[count..][..4].fill(0xFF);
    assert!(refusal(&compound(&[("WordDocument", &main), ("1Table", &table)])).contains("damaged"));
}

#[test]
fn a_file_for_two_versions_of_powerpoint_is_read_in_the_newer() {
    let mut file =
        cfb::CompoundFile::open(Cursor::new(compound(&[("PowerPoint Document", b"x"), ("Header", b"x")]))).unwrap();
    file.create_storage("PP97_DUALSTORAGE").unwrap();
    for name in ["PowerPoint Document", "Current User"] {
        file.create_stream(format!("PP97_DUALSTORAGE/{name}")).unwrap().write_all(&stream("talk.ppt", name)).unwrap();
    }
    assert_eq!(read(&file.into_inner().into_inner()).unwrap().content, read(&saved("talk.ppt")).unwrap().content);
}

#[test]
fn an_xls_may_extend_a_style_that_it_lacks_and_use_the_older_record_for_a_formula() {
    let record = |kind, body: &[u16]| [words(&[kind, 2 * body.len() as u16]), words(body)].concat();
    let extension = record(0x087D, &[0, 0, 0, 0, 0, 0, 0, 900, 0, 1, 4, 4]);
    let globals = |start| {
        [record(0x0809, &[0x0600, 5]), extension.clone(), record(0x85, &[start, 0, 0, 0x0101, 0x53]), record(0x0A, &[])]
            .concat()
    };
    let sheet = [record(0x0809, &[0x0600, 0x10]), record(0x0406, &[0, 0, 0, 0, 0, 0, 0x4008]), record(0x0A, &[])];
    let stream = [globals(globals(0).len() as u16), sheet.concat()].concat();
    assert_eq!(read(&compound(&[("Workbook", &stream)])).unwrap().content, "## S\n\n3");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_xls_whose_stream_is_cut_is_never_complete(length in any::<prop::sample::Index>()) {
        let whole = stream("counts.xls", "Workbook");
        match read(&compound(&[("Workbook", &whole[..length.index(whole.len())])])) {
            Ok(document) => prop_assert!(document.incomplete),
            Err(error) => prop_assert!(error.to_string().contains("damaged"), "{error}"),
        }
    }
}
