//! `extract`.

use std::fs::File;

use crate::support::{Home, Run};

const PAGE: &str = r#"<!doctype html><title>Tides</title><p>See the <a href="table">tide table</a>.</p>"#;

#[test]
fn standard_input_is_converted_against_the_given_url() {
    let home = Home::new();
    let page = File::open(home.write("page", PAGE)).unwrap();
    let run = Run::of(home.command(&["extract", "-", "--url", "https://a.test/x/"]).stdin(page));
    assert_eq!(run.stdout, "See the [tide table](https://a.test/x/table).\n");
}

#[test]
fn records_come_in_the_order_given_from_any_number_of_threads() {
    let home = Home::new();
    let names: Vec<_> = (0..20).map(|number| format!("{number}.txt")).collect();
    for (number, name) in names.iter().enumerate() {
        home.write(name, name.repeat((20 - number) * 500));
    }
    let run = Run::of(home.command(&["extract", "--json", "--jobs", "4"]).args(&names));
    assert_eq!(run.records().len(), 20);
    assert!(
        run.records().iter().zip(&names).all(|(record, name)| record["content"].as_str().unwrap().starts_with(name))
    );
}

#[test]
fn a_manifest_saved_on_windows_is_read_and_a_failed_file_stops_nothing() {
    let home = Home::new();
    home.write("in/a.v2.HTML", PAGE);
    let lines = [
        r#"{"path": "missing.html", "url": null}"#,
        "",
        r#"{"path": "a.v2.HTML", "url": "https://a.test/", "id": 7} "#,
    ];
    home.write("in/manifest.jsonl", format!("\u{feff}{}\r\n\r\n", lines.join("\r\n")));
    let run = home.run(&["extract", "--manifest", "in/manifest.jsonl", "--out", "out"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("missing.html") && run.stderr.contains("1 written to out, 1 failed"));
    assert_eq!(home.read("out/a.v2.md").trim_end(), "See the [tide table](https://a.test/table).");
}

#[test]
fn nothing_is_written_if_the_job_is_malformed_or_would_lose_a_file() {
    let home = Home::new();
    home.write("a.html", PAGE);
    home.write("notes.md", "mine");
    home.write("bad.jsonl", "{\"path\": \"a.html\"}\n{\"file\": \"b.html\"}\n");
    home.write("empty.jsonl", "\n");
    for (arguments, cause) in [
        (&["--manifest", "bad.jsonl"][..], "line 2: missing field `path`"),
        (&["--manifest", "empty.jsonl"], "lists no files"),
        (&["a.html", "other/a.pdf"], "would both be written"),
        (&["a.html", "notes.md"], "overwritten by its own result"),
    ] {
        let run = home.run(&[&["extract", "--out", "."], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(!home.0.path().join("a.md").exists());
    assert_eq!(home.read("notes.md"), "mine");
}

#[test]
fn explain_shows_each_block_with_its_score() {
    let home = Home::new();
    home.write("a.html", PAGE);
    let blocks = home.run(&["extract", "a.html", "--explain", "--json"]).records();
    assert_eq!((blocks.len(), &blocks[0]["text"]), (1, &"See the tide table.".into()));
    assert!((0.0..=1.0).contains(&blocks[0]["score"].as_f64().unwrap()));
}
