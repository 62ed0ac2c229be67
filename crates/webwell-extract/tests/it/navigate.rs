//! Headings, sections, fragments, passages and slices.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use webwell_extract::navigate::{fragment, headings, passages, section, slice_end};
use webwell_extract::{Anchor, Document, Input, extract};

const MANUAL: &str = "# Pump\n\n## 1. Set-up\n\nUnpack.\n\n### Options\n\nFew.\n\n## 2. Daily use & care {#care}\n\n\
                      Oil it.\n\n### Options\n\nMany.\n\n## 维护说明\n\n滤网。\n";

fn manual() -> Document {
    let mut document = Document::default();
    document.content = MANUAL.into();
    let mut anchor = Anchor::default();
    (anchor.id, anchor.byte_offset) = ("s-17".into(), MANUAL.find("## 1.").unwrap());
    document.anchors.push(anchor);
    document
}

/// `wanted` between sections about other things.
fn among_others(wanted: &str) -> String {
    let other =
        |n| format!("## Part {n}\n\nThe max number of redirects is small, and part {n} can run in any order.\n\n");
    let others: String = (0..30).map(other).collect();
    format!("# Guide\n\n{others}## Middle\n\n{wanted}\n\n{others}")
}

fn best(content: &str, query: &str, budget: usize) -> String {
    let shown = |passage: &webwell_extract::navigate::Passage| {
        format!("{}{}", &content[passage.table_header.clone().unwrap_or(0..0)], &content[passage.range.clone()])
    };
    passages(content, query, budget).iter().map(shown).collect()
}

#[test]
fn headings_skip_code_and_front_matter() {
    let text = "---\n# note: a\n---\nTitle\r\n===\r\n\n````\n```\n# code\n````\n- ```\n  # code\n  ```\n#tag\n\n\
                - item\n---\n\n## **C#** \\[x\\] [y](z) ##\n\nCO<sub>2</sub>\n---\n";
    let found: Vec<_> = headings(text).into_iter().map(|heading| (heading.level, heading.text)).collect();
    assert_eq!(found, [(1, "Title".into()), (2, "C# [x] y".into()), (2, "CO2".into())]);
}

#[test]
fn a_section_is_found_by_any_of_its_names() {
    let text = |name| section(&manual(), name).map(|range| &MANUAL[range]);
    for name in ["1. Set-up", "SET UP", "#s-17", "1-set-up", "1", "section 1"] {
        assert_eq!(text(name), Some("## 1. Set-up\n\nUnpack.\n\n### Options\n\nFew.\n\n"), "{name}");
    }
    for name in ["options-1", "Pump > Daily use > Options"] {
        assert_eq!(text(name), Some("### Options\n\nMany.\n\n"), "{name}");
    }
    assert_eq!(text("维护"), Some("## 维护说明\n\n滤网。\n"));
    for name in ["", "#", "warranty", "p1", "7"] {
        assert_eq!(text(name), None, "{name}");
    }
}

#[test]
fn a_fragment_must_name_a_heading_exactly() {
    for name in ["care", "2-daily-use--care", "care:~:text=oil", "nameddest=section.2"] {
        assert_eq!(fragment(&manual(), name), MANUAL.find("## 2."), "{name}");
    }
    for name in ["", "daily", "page=1", "subsection.2.1"] {
        assert_eq!(fragment(&manual(), name), None, "{name}");
    }
}

#[test]
fn pdf_pages_are_sections() {
    let pages = ["One.", "Two.", "Three."].map(|words| crate::pdf_builder::text(72, 600, words));
    let document = extract(&Input::new(&crate::pdf_builder::pdf(&pages))).unwrap();
    let text = |name| section(&document, name).map(|range| &document.content[range]);
    assert_eq!(text("p2"), Some("<!-- Page 2 -->\n\nTwo.\n\n"));
    for name in ["p2-3", "pages 2-9", "P2-p3", "p2-"] {
        assert_eq!(text(name), Some("<!-- Page 2 -->\n\nTwo.\n\n<!-- Page 3 -->\n\nThree."), "{name}");
    }
    assert_eq!([text("p0"), text("p4"), text("p3-2")], [None; 3]);
    assert_eq!(fragment(&document, "page=3&zoom=50"), document.content.find("<!-- Page 3"));
}

#[test]
fn a_passage_is_found_by_stem_identifier_phrase_or_bigram() {
    for (wanted, query) in [
        ("Stopped retries are logged.", "stopping a retry"),
        ("Set `max_redirects` to nine.", "max_redirects"),
        ("Call setDialTimeout first.", "dial timeout"),
        ("A small number is fine.", "\"small number\""),
        ("Write `a => b` here.", "=>"),
        ("每九十天更换一次进水滤网。", "滤网多久更换"),
        ("Le café ferme à midi.", "CAFE"),
        ("Замена фильтров раз в год.", "фильтры"),
    ] {
        assert_eq!(best(&among_others(wanted), query, 90), format!("## Middle\n\n{wanted}"), "{query}");
    }
}

#[test]
fn nothing_matches_through_stop_words_link_targets_or_one_character() {
    let content = among_others("See [this](https://example.com/walrus). 网络很好。");
    for query in ["what is the walrus", "", "  ", "滤网"] {
        assert_eq!(passages(&content, query, 1000), [], "{query}");
    }
}

#[test]
fn a_code_block_stays_whole() {
    let code = format!("```\n{0}\nwalrus()\n\n{0}```", "step();\n".repeat(60));
    assert!(best(&among_others(&code), "walrus", 1200).ends_with(&code));
}

#[test]
fn a_table_row_comes_with_its_header_and_headings() {
    let rows: String = (0..200).flat_map(|n| ["| pump", &n.to_string(), " | 5 |\n"].map(String::from)).collect();
    let content = among_others(&format!("| Name | Bar |\n| --- | --- |\n{rows}"));
    let shown = best(&content, "pump150", 300);
    assert!(shown.starts_with("| Name | Bar |\n| --- | --- |\n| pump") && shown.contains("| pump150 | 5 |"), "{shown}");
    assert_eq!(passages(&content, "pump150", 300)[0].heading_path, ["Guide", "Middle"]);
}

#[test]
fn a_heading_opens_the_next_slice_and_does_not_end_this_one() {
    let text = format!("{}\n\n## Terns\n\n{}", "a".repeat(85), "b".repeat(50));
    assert!(text[slice_end(&text, 0, 100)..].starts_with("## Terns"));
}

#[test]
fn a_slice_ends_at_a_block_only_in_its_last_fifth() {
    let text = format!("{0}\n\n{0}\n\n{0}", "é".repeat(45));
    assert_eq!(text[..slice_end(&text, 0, 100)].chars().count(), 94);
    assert_eq!(text[..slice_end(&text, 0, 80)].chars().count(), 80);
    assert_eq!(slice_end(&text, 0, 139), text.len());
}

const MARKDOWN: &str =
    "(# |## |```\n|\\| a \\| é \\|\n|\\|-\\|\n|\n|\n\n|tern|terns nest|中文|é|\\. | |===|\\[|\\]\\(http){0,150}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn slices_rebuild_the_text(text in MARKDOWN, limit in 0..40_usize) {
        let mut start = 0;
        while start < text.len() {
            let end = slice_end(&text, start, limit);
            prop_assert!((1..=limit.max(1)).contains(&text[start..end].chars().count()));
            start = end;
        }
    }

    #[test]
    fn passages_are_in_order_and_within_budget(text in MARKDOWN, query in "(tern|a|中文|é|\"| ){0,4}", budget in 0..400_usize) {
        let found = passages(&text, &query, budget);
        prop_assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        prop_assert!(found.iter().all(|passage| !passage.range.is_empty()));
        prop_assert!(best(&text, &query, budget).chars().count() <= budget);
    }
}
