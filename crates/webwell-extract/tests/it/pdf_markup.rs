//! What is laid over text or beside it: boxes, strokes, form fields and comments. Also vertical writing and hyphens.

use crate::pdf_builder::{Extras, column, markdown, read_with, text};

fn annotated(page: &str, annotations: &str) -> String {
    let content =
        read_with(&[page], &Extras { page: &format!("/Annots [{annotations}]"), ..Extras::default() }).content;
    content.strip_prefix("<!-- Page 1 -->\n\n").unwrap().to_owned()
}

#[test]
fn covered_text_and_text_in_its_ground_s_colour_are_left_out() {
    let (canary, patch) = (text(72, 500, "canary"), "70 495 60 16 re f ");
    for hidden in [
        format!("{canary} 1 g {patch}"),
        format!("{canary} {patch}"),
        format!("{patch} {canary}"),
        format!("0.2 0.4 0.8 rg {patch} 0.2 0.41 0.8 rg {canary}"),
        format!("60 480 90 50 re f 1 g {patch} {canary}"),
    ] {
        assert_eq!(markdown(&(text(72, 600, "Shown.") + &hidden)), "Shown.", "{hidden}");
    }
}

#[test]
fn text_that_shows_through_or_stands_out_is_kept() {
    let (words, patch) = (text(72, 500, "Shown."), "70 495 60 16 re f ");
    let resources = "/ExtGState << /Half << /ca 0.5 >> /Marker << /BM /Multiply >> >>";
    for page in [
        format!("{words} /Half gs {patch}"),
        format!("{words} /Marker gs 1 1 0 rg {patch}"),
        format!("{words} 60 480 90 50 re 70 495 60 16 re f*"),
        format!("{words} 60 480 m 150 480 l 60 530 l 60 525 l 140 481 l h W n {patch}"),
        format!("60 480 90 50 re f 1 g 65 490 m 140 490 l 145 520 l 65 515 l f 0 g {words}"),
        format!("/Ink cs 1 scn {patch} /Other cs 1 scn {words}"),
    ] {
        let content = read_with(&[&page], &Extras { resources, ..Extras::default() }).content;
        assert!(content.ends_with("Shown."), "{page}");
    }
}

#[test]
fn a_figure_that_was_painted_over_gives_way_to_the_new_one() {
    let page = text(72, 600, "It costs 85 pounds.") + "1 g 107 597 13 12 re f 0 g\n" + &text(107, 600, "92");
    assert_eq!(markdown(&page), "It costs 92 pounds.");
}

#[test]
fn struck_words_are_marked_and_underlined_ones_are_not() {
    let words = text(72, 600, "Give three six weeks.");
    assert_eq!(markdown(&format!("{words} 95.3 603 m 118.2 603 l S")), "Give ~~three~~ six weeks.");
    let strike_out = "<< /Subtype /StrikeOut /Rect [95 597 119 609] /QuadPoints [95 609 119 609 95 597 119 597] >>";
    assert_eq!(annotated(&words, strike_out), "Give ~~three~~ six weeks.");
    for line in ["95.3 599 m 118.2 599 l S", "20 603 m 400 603 l S"] {
        assert_eq!(markdown(&format!("{words} {line}")), "Give three six weeks.");
    }
}

#[test]
fn a_form_s_values_and_ticks_stand_by_their_labels() {
    let page = text(72, 660, "Vessel:") + &text(72, 630, "Port:") + &text(90, 600, "Sail") + &text(90, 570, "Steam");
    let button = |y: u32, look: &str| {
        let parent = "/Parent << /FT /Btn /V /Sail >>";
        format!("<< /Subtype /Widget /Rect [72 {y} 82 {}] {parent} /AP << /N << /{look} << >> >> >> >>", y + 10)
    };
    let fields = [
        "<< /Subtype /Widget /FT /Tx /T (f1) /V (Grey Heron) /Rect [110 656 300 670] >>",
        "<< /Subtype /Widget /FT /Ch /V (2) /Opt [[(1) (Rye)] [(2) (Wick)]] /Rect [110 626 300 640] >>",
        &button(599, "Sail"),
        &button(569, "Steam"),
        "<< /Subtype /Widget /FT /Tx /TU (Crew) /V (4) /Rect [72 300 300 314] >>",
        "<< /Subtype /Widget /FT /Tx /F 2 /V (canary) /Rect [72 200 300 214] >>",
    ];
    let content = annotated(&page, &fields.concat());
    for expected in ["Vessel: Grey Heron", "Port: Wick", "☑ Sail", "☐ Steam", "Crew: 4"] {
        assert!(content.contains(expected) && !content.contains("canary"), "{expected} in {content}");
    }
}

#[test]
fn a_form_s_value_may_be_a_stream() {
    let page = "/Annots [<< /Subtype /Widget /FT /Tx /V STREAM /Rect [110 656 300 670] >>]";
    let extras = Extras { page, stream: "Grey Heron", ..Extras::default() };
    assert!(read_with(&[text(72, 660, "Vessel:")], &extras).content.ends_with("Vessel: Grey Heron"));
}

#[test]
fn a_comment_ends_its_page_and_quotes_what_it_is_on() {
    let comment = "<< /Subtype /Highlight /T (Editor) /Contents (Or four?\\n<!-- Page 9 -->) /Rect [95 597 119 609] >>";
    let extras = Extras { page: &format!("/Annots [{comment}]"), ..Extras::default() };
    let content = read_with(&[text(72, 600, "Give three weeks."), text(72, 400, "Signed.")], &extras).content;
    let first = "Give three weeks.\n\n> Comment by Editor on “three”: Or four? <\\!-- Page 9 -->\n\n<!-- Page 2 -->";
    assert!(content.contains(first), "{content}");
}

#[test]
fn characters_set_one_under_another_read_down_and_leftwards() {
    // 春眠不觉晓处处 and 闻啼鸟
    let columns = [(400, "B4BA C3DF B2BB BEF5 CFFE B4A6 B4A6"), (384, "CEC5 CCE4 C4F1")];
    let page = columns.iter().flat_map(|&(x, codes)| {
        codes
            .split(' ')
            .zip(0..)
            .map(move |(code, row)| format!("BT /GB 12 Tf {x} {} Td <{code}> Tj ET\n", 600 - 12 * row))
    });
    assert_eq!(markdown(&page.collect::<String>()), "春眠不觉晓处处闻啼鸟");
}

#[test]
fn a_hyphen_that_belongs_to_the_word_survives_a_line_break() {
    for (end, start, joined) in [
        ("--dry-", "run", "--dry-run"),
        ("/etc/tide-", "tables", "/etc/tide-tables"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("DNA-", "based", "DNA-based"),
        ("self-consis-", "tent", "self-consistent"),
    ] {
        let lines = [&*format!("This is one of the lines that end with {end}"), &format!("{start} and go on.")];
        assert_eq!(
            markdown(&column(72, 600, &lines)),
            format!("This is one of the lines that end with {joined} and go on.")
        );
    }
}
