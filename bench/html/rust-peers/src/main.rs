//! `rust-peers PEER MANIFEST OUT` writes `OUT/ID.txt` for each page, with the peer's default settings.

use std::error::Error;
use std::path::Path;
use std::{env, fs, panic};

use dom_smoothie::{Config, Readability, TextMode};

fn rs_trafilatura(html: &str, url: Option<&str>) -> Option<String> {
    let options = rs_trafilatura::Options { url: url.map(str::to_owned), ..Default::default() };
    Some(rs_trafilatura::extract_with_options(html, &options).ok()?.content_text)
}

fn dom_smoothie(html: &str, url: Option<&str>) -> Option<String> {
    let config = Config { text_mode: TextMode::Formatted, ..Default::default() };
    Some(Readability::new(html, url, Some(config)).ok()?.parse().ok()?.text_content.to_string())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [peer, manifest, out] = arguments.as_slice() else {
        return Err("usage: rust-peers rs-trafilatura|dom_smoothie MANIFEST OUT".into());
    };
    let extract = match peer.as_str() {
        "rs-trafilatura" => rs_trafilatura,
        "dom_smoothie" => dom_smoothie,
        _ => return Err(format!("unknown peer {peer}").into()),
    };
    for line in fs::read_to_string(manifest)?.lines() {
        let row: serde_json::Value = serde_json::from_str(line)?;
        let field = |name: &str| row[name].as_str().ok_or(format!("a manifest row has no {name}"));
        let html = fs::read_to_string(Path::new(manifest).with_file_name(field("path")?))?;
        let url = row["url"].as_str().filter(|url| !url.is_empty());
        let text = panic::catch_unwind(|| extract(&html, url)).ok().flatten().unwrap_or_default();
        fs::write(Path::new(out).join(format!("{}.txt", field("id")?)), text)?;
    }
    Ok(())
}
