//! The three files of a data folder, with a form feed between them.
#![no_main]

use std::fs;

use webwell::{Provider, SettingsStore, SettingsUpdate, Webwell};

const FILES: [&str; 3] = ["config.json", "credentials.json", "mcp/web-access/config.json"];

libfuzzer_sys::fuzz_target!(|folder: &[u8]| {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    fs::create_dir_all(home.path().join("mcp/web-access")).expect("it is writable");
    let files: Vec<_> = FILES.map(|name| home.path().join(name)).into_iter().zip(folder.split(|&b| b == 12)).collect();
    for (path, bytes) in &files {
        fs::write(path, bytes).expect("it is writable");
    }
    let Ok(store) = SettingsStore::open(home.path()) else {
        let is_untouched = files.iter().all(|(path, bytes)| fs::read(path).is_ok_and(|now| now == *bytes));
        assert!(is_untouched, "a malformed folder was written to");
        return;
    };
    let mut expected = store.current().view();
    // Malformed options are an error, and must be no more than that.
    drop(Webwell::builder().settings(store.clone()).build());

    store.update(SettingsUpdate::new().api_key(Provider::Jina, "a-new-key")).expect("what opens can be saved");
    expected.api_keys.insert(Provider::Jina, true);
    let reopened = SettingsStore::open(home.path()).expect("what was saved opens");
    assert_eq!(reopened.current().view(), expected, "a save changed what it was not given");
});
