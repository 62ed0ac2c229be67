//! Takes the embedded files out of an RTF file, where they are written in hexadecimal.

use std::borrow::Cow;

use memchr::memmem;

use super::objects::{OBJECT, Object, Objects};
use super::rtf::tokens;
use crate::Error;

/// The file with a mark after each object, in place of its data.
pub(super) fn take(bytes: &[u8]) -> Result<(Cow<'_, [u8]>, Objects), Error> {
    let mut objects = Objects::default();
    if memmem::find(bytes, b"\\objdata").is_none() {
        return Ok((bytes.into(), objects));
    }
    let (mut out, mut depth) = (Vec::new(), 0_usize);
    // The depth of the group with the data while it is open, and then the object until the group around that ends.
    let (mut data_depth, mut data, mut found) = (None, Vec::new(), None);
    let mut high_digit = None;
    for (token, word, _) in tokens(bytes) {
        match (token, word) {
            (b"{", _) => depth += 1,
            (b"}", _) => depth = depth.saturating_sub(1),
            (_, b"objdata") => (data_depth, high_digit) = (Some(depth), None),
            (_, b"bin") if data_depth.is_some() => {
                data.extend(token.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default());
                continue;
            }
            (_, b"") if data_depth.is_some() => {
                for digit in token.iter().filter_map(|&byte| char::from(byte).to_digit(16)) {
                    match high_digit.take() {
                        Some(high) => data.push((high << 4 | digit) as u8),
                        None => high_digit = Some(digit),
                    }
                }
                continue;
            }
            _ => {}
        }
        out.extend(token);
        if data_depth.take_if(|open| depth < *open).is_some() {
            found = Some((depth, Object::from_file(std::mem::take(&mut data))));
        } else if let Some((_, object)) = found.take_if(|(open, _)| depth < *open) {
            // An object is often lowered to sit on the line, and no font of symbols may change its mark.
            let mark = objects.add(object)?.replace(OBJECT, &format!("\\u{} ", (OBJECT as u16).cast_signed()));
            out.extend(format!("{{\\nosupersub\\f32767\\uc0 {mark}}}").bytes());
        }
    }
    Ok((out.into(), objects))
}
