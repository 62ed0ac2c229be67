//! Writes one line as Markdown, with its links, superscripts, subscripts and struck words.

use std::fmt::Write;

use super::paint::Word;
use super::phrases::{Phrase, is_parted};

pub(super) fn markdown(line: &Phrase) -> String {
    let mut out = String::with_capacity(line.text.len());
    let mut previous: Option<&Word> = None;
    for linked in line.words.chunk_by(|a, b| a.link == b.link) {
        let start = out.len() + usize::from(previous.is_some_and(|previous| is_parted(previous, &linked[0])));
        for run in linked.chunk_by(|a, b| marks(a, line) == marks(b, line)) {
            let is_text = |_: &&str| run.iter().any(|word| word.text.contains(char::is_alphanumeric));
            let (tag, struck) = marks(&run[0], line);
            let tag = tag.filter(is_text);
            for (index, word) in run.iter().enumerate() {
                // Two formulas that touch would open a displayed one.
                let is_next_formula = out.ends_with('$') && word.text.len() > 2 && word.text.starts_with('$');
                if previous.replace(word).is_some_and(|previous| is_parted(previous, word)) || is_next_formula {
                    out.push(' ');
                }
                out.push_str(if index == 0 { struck } else { "" });
                if let (Some(tag), 0) = (tag, index) {
                    let _ = write!(out, "<{tag}>");
                }
                let is_degree = matches!(&*word.text, "∘" | "◦") && script(word, line) == Some("sup");
                out.push_str(if is_degree { "°" } else { &word.text });
            }
            if let Some(tag) = tag {
                let _ = write!(out, "</{tag}>");
            }
            out.push_str(struck);
        }
        if let Some(target) = linked[0].link.as_deref().filter(|target| !spells_out(&out[start..], target)) {
            let label = out.split_off(start).replace('[', "\\[").replace(']', "\\]");
            let target = target.replace(char::is_whitespace, "%20").replace('(', "%28").replace(')', "%29");
            let _ = write!(out, "[{label}]({target})");
        }
    }
    out
}

fn marks(word: &Word, line: &Phrase) -> (Option<&'static str>, &'static str) {
    (script(word, line), if word.style.struck { "~~" } else { "" })
}

/// Without the mark, 10 cubed would read as 103.
fn script(word: &Word, line: &Phrase) -> Option<&'static str> {
    let rise = (line.baseline - word.baseline) / line.size();
    let tag = if rise > 0.0 { "sup" } else { "sub" };
    // A large bullet or arrow may have set the line's size.
    let is_base = |other: &Word| other.style.size >= 0.9 * line.size() && other.text.contains(char::is_alphanumeric);
    (word.style.size < 0.9 * line.size() && !(-0.1..0.2).contains(&rise) && line.words.iter().any(is_base))
        .then_some(tag)
}

/// An address that is written out needs no link, even if only a part of it is on this line.
fn spells_out(label: &str, target: &str) -> bool {
    let part = label.trim_matches(|c: char| !c.is_alphanumeric());
    label.contains("://") || (part.contains('/') && target.contains(part))
}
