//! Finds the long strings in state that is written as JavaScript, as Nuxt, `SvelteKit` and React Router write it.

/// A shorter string is not a page's text.
const MIN_BYTES: usize = 150;

/// Each long string in double quotes, with the name before it if it is a field's value.
pub(super) fn strings(script: &str) -> impl Iterator<Item = (&str, String)> {
    let bytes = script.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr(b'"', &bytes[at..])?;
            at = start + 1;
            loop {
                at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
                if bytes[at - 1] == b'"' {
                    break;
                }
                at += 1;
            }
            if at - start >= MIN_BYTES
                && let Ok(text) = serde_json::from_str(&script[start..at])
            {
                return Some((field_name(&script[..start]), text));
            }
        }
    })
    .fuse()
}

fn field_name(before: &str) -> &str {
    let before = before.trim_end().strip_suffix(':').unwrap_or_default().trim_end_matches('"');
    &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len()..]
}
