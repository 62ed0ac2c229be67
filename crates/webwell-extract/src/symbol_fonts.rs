//! Fonts that draw other characters than their codes say: an `m` in Symbol is μ. Word also writes a code as U+F0xx.

/// Adobe's Symbol font, from code 0x20 and from code 0xA0.
const ADOBE_SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεϕγηιφκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
];

pub(crate) fn symbol(stored: char) -> Option<char> {
    match code(stored)? {
        code @ 0x20..=0x7E => ADOBE_SYMBOL[0].chars().nth(usize::from(code - 0x20)),
        code @ 0xA0.. => ADOBE_SYMBOL[1].chars().nth(usize::from(code - 0xA0)),
        _ => None,
    }
}

/// The ticks, boxes, faces and arrows among the pictures of Wingdings.
pub(crate) fn wingding(stored: char) -> Option<char> {
    Some(match code(stored)? {
        0xFC => '✓',
        0xFB => '✗',
        0xFE => '☑',
        0xFD | 0x78 => '☒',
        0x6F | 0xA8 => '☐',
        0x4A => '☺',
        0x4C => '☹',
        0xDF | 0xE7 => '←',
        0xE0 | 0xE8 => '→',
        0xE1 | 0xE9 => '↑',
        0xE2 | 0xEA => '↓',
        _ => return None,
    })
}

/// The same for Wingdings 2.
pub(crate) fn wingding_2(stored: char) -> Option<char> {
    Some(match code(stored)? {
        0x50 => '✓',
        0x4F => '✗',
        0x52 => '☑',
        0x51 | 0x53 | 0x54 => '☒',
        0xA3 => '☐',
        _ => return None,
    })
}

fn code(stored: char) -> Option<u8> {
    u8::try_from(u32::from(stored).checked_sub(0xF000).unwrap_or(stored.into())).ok()
}
