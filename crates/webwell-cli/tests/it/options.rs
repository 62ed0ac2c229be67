//! Options from flags, the environment and `config.json`.

use crate::support::{Home, Origin, Run};

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let (home, origin) = (Home::new(), Origin::serving("text/plain", "0123456789"));
    let options = serde_json::json!({"options": {"max_content_length": 2, "allowed_addresses": [origin.address]}});
    home.write("config.json", format!("\u{feff}{options:#}").replace('\n', "\r\n"));
    let mut command = home.command(&["fetch", &origin.url]);
    assert_eq!(Run::of(&mut command).stdout, "01\n");
    assert_eq!(Run::of(command.env("WEBWELL_MAX_CONTENT_LENGTH", "3")).stdout, "012\n");
    assert_eq!(Run::of(command.args(["--max-content-length", "4"])).stdout, "0123\n");
}

#[test]
fn a_list_is_gathered_from_both_sides_of_the_command() {
    let urls = ["http://a.test/", "http://b.test/", "http://c.test/"];
    let run = Home::new()
        .run(&[&["--block-domain", "a.test", "check", "--block-domain", "b.test,c.test"], &urls[..]].concat());
    assert_eq!(run.stdout.matches("BLOCKED_URL").count(), 3);
}

#[test]
fn a_switch_takes_a_value_but_never_swallows_a_url() {
    let origin = Origin::redirecting("/again");
    for flags in [&["--follow-redirects=false", "--cache"][..], &["--follow-redirects", "false", "--cache"]] {
        let run = Home::new().run(&[&["fetch", "--allow-address", &origin.address], flags, &[&origin.url]].concat());
        assert!(run.stderr.starts_with("HTTP_STATUS: 302"), "{}", run.stderr);
    }
}

#[test]
fn a_bad_option_stops_start_up_and_is_named_wherever_it_was_set() {
    let (clean, misspelt) = (Home::new(), Home::new());
    misspelt.write("config.json", r#"{"options": {"max_redirect": 1}}"#);
    for (run, name) in [
        (clean.run(&["check", "http://a.test/", "--timeout", "soon"]), "`timeout`"),
        (Run::of(clean.command(&["check", "http://a.test/"]).env("WEBWELL_READ_PDF", "2")), "`read_pdf`"),
        (misspelt.run(&["check", "http://a.test/"]), "`max_redirect`"),
        (clean.run(&["mcp", "--tools", "fetch"]), "\"fetch\""),
    ] {
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains(name), "{}", run.stderr);
    }
}
