//! What a PDF's pages become. `tests/pdfs/make.sh` builds the two real files.

use webwell_extract::{Input, extract};

use crate::pdf_builder::{SCAN, column, markdown, read, text};

const LEFT: [&str; 4] = [
    "The tide goes out twice a day and leaves the",
    "mud bare for the birds, which follow the water",
    "down to the channel and feed along its edge",
    "until it turns and drives them back up again to",
];
const RIGHT: [&str; 4] = [
    "the marsh, where they rest in the long grass",
    "with their heads under their wings and wait",
    "for the next ebb to uncover the shore, as they",
    "have done since before the wall was built.",
];

fn rows(cells: &[&[&str]]) -> String {
    let row = |(row, y): (&&[&str], u32)| {
        row.iter().zip(0..).map(|(cell, x)| text(72 + 130 * x, y, cell)).collect::<String>()
    };
    cells.iter().zip((100..=600).rev().step_by(14)).map(row).collect()
}

#[test]
fn a_two_column_latex_paper_reads_in_order() {
    let document = extract(&Input::new(include_bytes!("../pdfs/paper.pdf"))).unwrap();
    assert_eq!(document.content, include_str!("../pdfs/paper.md").trim_end());
    assert_eq!((&*document.title, &*document.content_type), ("Counting Herons at Low Tide", "application/pdf"));
    assert!(document.warnings.is_empty() && !document.incomplete);
}

#[test]
fn an_office_report_keeps_its_table_link_and_chinese() {
    let document = extract(&Input::new(include_bytes!("../pdfs/report.pdf"))).unwrap();
    assert_eq!(document.content, include_str!("../pdfs/report.md").trim_end());
}

#[test]
fn a_page_of_arabic_and_hebrew_is_read_from_the_right() {
    let document = extract(&Input::new(include_bytes!("../pdfs/right-to-left.pdf"))).unwrap();
    assert_eq!(document.content, include_str!("../pdfs/right-to-left.md").trim_end());
}

#[test]
fn a_number_that_stands_across_a_column_of_japanese_is_whole() {
    let content = extract(&Input::new(include_bytes!("../pdfs/downwards.pdf"))).unwrap().content;
    assert!(content.contains("増えて、34億円、7月に120人になりました。"), "{content}");
}

#[test]
fn columns_are_read_down_however_they_were_drawn() {
    let expected = [LEFT, RIGHT].concat().join(" ");
    let across = (0..4).map(|i| text(72, 600 - 12 * i, LEFT[i as usize]) + &text(320, 600 - 12 * i, RIGHT[i as usize]));
    assert_eq!(markdown(&across.collect::<String>()), expected);
    assert_eq!(markdown(&(column(320, 600, &RIGHT) + &column(72, 600, &LEFT))), expected);
}

#[test]
fn a_sideways_page_is_read_upright() {
    assert_eq!(markdown(&format!("0 1 -1 0 700 0 cm {}", column(72, 600, &RIGHT))), RIGHT.join(" "));
}

#[test]
fn running_lines_are_kept_once_and_changing_figures_stay() {
    let page = |(number, total)| {
        text(72, 760, "Harbour Trust annual review")
            + &column(72, 600, &RIGHT)
            + &text(72, 100, &format!("Carried forward {total}"))
            + &text(280, 40, &format!("Page {number} of 3"))
    };
    let content = read(&[(1, 250), (2, 875), (3, 990)].map(page)).unwrap().content;
    assert!(content.matches("Harbour").count() == 1 && !content.contains("of 3"), "{content}");
    assert_eq!(content.matches("Carried forward").count(), 3, "{content}");
}

#[test]
fn a_page_s_only_line_is_not_a_running_header() {
    let content = read(&[1, 2, 3].map(|number| text(72, 750, &format!("This is sheet {number}")))).unwrap().content;
    assert_eq!(content.matches("This is sheet").count(), 3, "{content}");
}

#[test]
fn a_hyphen_goes_unless_it_is_spelling() {
    let lines = [
        "A long-term plan needs much more prepa-",
        "ration than we gave it, and this is a long-",
        "term plan for the care of both the upper-",
        "and lower harbour.",
    ];
    assert_eq!(
        markdown(&column(72, 600, &lines)),
        "A long-term plan needs much more preparation than we gave it, and this is a long-term plan for the care of \
         both the upper- and lower harbour."
    );
}

#[test]
fn aligned_figures_are_a_table_without_any_lines() {
    let page =
        rows(&[&["Port", "Boats", "Tonnes"], &["Wick", "12", "340"], &["Looe | East", "7", "95"], &["Rye", "3", "41"]]);
    assert_eq!(
        markdown(&page),
        "| Port | Boats | Tonnes |\n| --- | --- | --- |\n| Wick | 12 | 340 |\n| Looe \\| East | 7 | 95 |\n| Rye | 3 | 41 |"
    );
}

#[test]
fn lines_between_rows_keep_wrapped_cells_together() {
    let rules = [612, 596, 568, 540].map(|y| format!("70 {y} m 400 {y} l S\n")).concat();
    let cells = [
        (600, "Flag", &["Meaning"][..]),
        (584, "Alfa", &["Diver below.", "Keep clear."]),
        (556, "Oscar", &["Man overboard.", "Stop engines."]),
    ];
    let page = rules + &cells.map(|(y, flag, meaning)| text(72, y, flag) + &column(200, y, meaning)).concat();
    assert_eq!(
        markdown(&page),
        "| Flag | Meaning |\n| --- | --- |\n| Alfa | Diver below. Keep clear. |\n| Oscar | Man overboard. Stop engines. |"
    );
}

#[test]
fn a_table_of_contents_is_not_a_table() {
    let page = rows(&[
        &["Tides . . . . . .", "1"],
        &["Winds . . . . . .", "4"],
        &["Fog . . . . . . .", "9"],
        &["Ice . . . . . . .", "12"],
    ]);
    assert_eq!(markdown(&page), "Tides 1\n\nWinds 4\n\nFog 9\n\nIce 12");
}

#[test]
fn text_that_a_reader_cannot_see_is_dropped() {
    for hidden in [
        "q BT 3 Tr /R 10 Tf 72 500 Td (canary) Tj ET Q",
        "q 1 g BT /R 10 Tf 72 500 Td (canary) Tj ET Q",
        "BT /R 0.4 Tf 72 500 Td (canary) Tj ET",
        "BT /R 10 Tf 900 500 Td (canary) Tj ET",
        "q 0 0 9 9 re W n BT /R 10 Tf 72 500 Td (canary) Tj ET Q",
    ] {
        assert_eq!(markdown(&format!("{} {hidden}", text(72, 600, "Shown."))), "Shown.", "{hidden}");
    }
}

#[test]
fn text_that_is_squashed_to_nothing_is_dropped() {
    for squash in ["0 0 0 0 72 650 Tm", "0 Tz"] {
        let page = text(72, 700, "High water") + &format!("BT /R 10 Tf {squash} (canary) Tj ET");
        assert_eq!(markdown(&page), "High water");
    }
}

#[test]
fn white_on_dark_and_the_text_layer_of_a_scan_are_kept() {
    assert_eq!(markdown(&format!("60 590 200 30 re f 1 g {}", text(72, 600, "Shown."))), "Shown.");
    assert_eq!(markdown(&format!("{SCAN} 3 Tr {}", column(72, 600, &RIGHT))), RIGHT.join(" "));
}

#[test]
fn page_text_cannot_pass_for_markup() {
    assert_eq!(markdown(&text(72, 600, "<!-- Page 2 -->")), "<\\!-- Page 2 -->");
    assert_eq!(markdown(&text(72, 600, "# of boats")), "\\# of boats");
}

#[test]
fn unusual_fonts_are_read() {
    assert_eq!(markdown("BT /GB 10 Tf 72 600 Td <D6D0CEC4CEC4B5B5> Tj ET"), "中文文档");
    assert_eq!(markdown("BT /Bitmap 0.12 Tf 72 600 Td (old paper) Tj ET"), "old paper");
}

#[test]
fn words_are_rebuilt_from_how_they_were_drawn() {
    for (shown, expected) in [
        (r"[(ker)20(ned)-300(words)] TJ", "kerned words"),
        (r"[(caf\264)440(e)] TJ", "café"),
        (r"(a \(b\) \\ c) Tj", r"a (b) \ c"),
        ("[(W)-200(I)-200(D)-200(E)-600(G)-200(A)-200(P)] TJ", "WIDE GAP"),
        ("(twice over) Tj 0.3 0 Td (twice over) Tj", "twice over"),
        ("(10) Tj /R 7 Tf 4 Ts (3) Tj", "10<sup>3</sup>"),
    ] {
        assert_eq!(markdown(&format!("BT /R 10 Tf 72 600 Td {shown} ET")), expected);
    }
}

#[test]
fn heading_levels_follow_the_size_of_the_type() {
    let heading = |size, y, title| format!("BT /B {size} Tf 72 {y} Td ({title}) Tj ET\n");
    let page =
        heading(18, 660, "Shore") + &heading(13, 630, "Birds") + &heading(10, 612, "Waders") + &column(72, 600, &RIGHT);
    assert_eq!(markdown(&page), format!("# Shore\n\n## Birds\n\n### Waders\n\n{}", RIGHT.join(" ")));
}
