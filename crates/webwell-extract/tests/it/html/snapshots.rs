//! Each page in `tests/pages` gives the Markdown beside it. `UPDATE_SNAPSHOTS=1` rewrites those files.

use std::fs;

use super::full;

#[test]
fn pages_give_their_snapshots() {
    let mut changed = Vec::new();
    for name in ["api", "code", "discourse", "flight", "math", "notes", "rich-text", "streamed", "tables", "tabs"] {
        let path = format!("{}/tests/pages/{name}", env!("CARGO_MANIFEST_DIR"));
        let markdown = full(&fs::read_to_string(format!("{path}.html")).unwrap()) + "\n";
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(format!("{path}.md"), &markdown).unwrap();
        }
        if fs::read_to_string(format!("{path}.md")).unwrap().replace("\r\n", "\n") != markdown {
            changed.push(format!("{name}.md is now:\n{markdown}"));
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}
