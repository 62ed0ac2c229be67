//! What the numbers of MTEF's templates, embellishments and private characters stand for.

#[derive(Clone, Copy)]
pub(super) enum Template {
    /// Its brackets, for when the file has them as private characters, and whether only the right one is there.
    Fence([char; 2], bool),
    Root,
    Fraction,
    /// The MathML element, and the mark that it puts over or under the slot.
    Marked(&'static str, char),
    /// The same with a label, for a brace.
    Braced(&'static str, char),
    /// Whether its first slot is under it.
    Arrow(char, bool),
    Operator,
    Limit,
    /// Whether they stand before their base.
    Scripts(bool),
    BraKet,
    Enclosed(&'static str),
}

const BRACKETS: [[char; 2]; 9] =
    [['⟨', '⟩'], ['(', ')'], ['{', '}'], ['[', ']'], ['|', '|'], ['‖', '‖'], ['⌊', '⌋'], ['⌈', '⌉'], ['⟦', '⟧']];

impl Template {
    pub(super) fn of_version_3(selector: u8, variation: u16) -> Option<Self> {
        let arrow = |index: usize| ['←', '→', '↔'].get(index).copied();
        Some(match selector {
            0..=7 => Self::Fence(BRACKETS[usize::from(selector)], variation == 2),
            8..=12 => Self::Fence(['?'; 2], false),
            13 => Self::Root,
            14 | 41 => Self::Fraction,
            15 | 44 => Self::Scripts(selector == 44),
            16 => Self::Marked("munder", '‾'),
            17 => Self::Marked("mover", '‾'),
            18..=20 => Self::Arrow(arrow(usize::from(selector) - 18)?, variation == 1),
            27 => Self::Braced("mover", '⏞'),
            28 => Self::Braced("munder", '⏟'),
            21..=26 | 29..=38 | 42 | 43 => Self::Operator,
            39 => Self::Limit,
            45 => Self::BraKet,
            46 | 47 => Self::Marked(if selector == 46 { "munder" } else { "mover" }, arrow(variation.into())?),
            _ => return None,
        })
    }

    pub(super) fn of_version_5(selector: u8, variation: u16) -> Option<Self> {
        let has = |bits| variation & bits != 0;
        let arrow = |left, right| match (has(left), has(right)) {
            (true, false) => '←',
            (false, true) => '→',
            _ => '↔',
        };
        Some(match selector {
            0..=8 => Self::Fence(BRACKETS[usize::from(selector)], !has(1)),
            9 => Self::Fence(['?'; 2], false),
            10 => Self::Root,
            11 => Self::Fraction,
            12 => Self::Marked("munder", '‾'),
            13 => Self::Marked("mover", '‾'),
            14 if has(3) => Self::Arrow(if has(2) { '⇌' } else { '⇄' }, false),
            14 => Self::Arrow(arrow(0x10, 0x20), false),
            15..=22 => Self::Operator,
            23 => Self::Limit,
            24 | 25 if has(1) => Self::Braced("mover", '⏞'),
            24 | 25 => Self::Braced("munder", '⏟'),
            27..=29 => Self::Scripts(has(1)),
            30 => Self::BraKet,
            31 => Self::Marked(if has(4) { "munder" } else { "mover" }, arrow(1, 2)),
            32..=34 => Self::Marked("mover", ['~', '^', '⌢'][usize::from(selector) - 32]),
            36 => Self::Enclosed("strike"),
            37 => Self::Enclosed("box"),
            _ => return None,
        })
    }
}

/// The MathML element that puts it on its base, and its mark. A stroke through the base has none.
pub(super) fn embellishment(kind: u8) -> (&'static str, &'static str) {
    match kind {
        2 => ("mover", "˙"),
        3 => ("mover", "¨"),
        4 => ("mover", "…"),
        5 => ("msup", "'"),
        6 => ("msup", "''"),
        18 => ("msup", "'''"),
        8 => ("mover", "~"),
        9 => ("mover", "^"),
        10 | 16 | 21..=23 => ("menclose notation=strike", ""),
        11 | 14 => ("mover", "→"),
        12 | 15 => ("mover", "←"),
        13 => ("mover", "↔"),
        17 => ("mover", "‾"),
        19 => ("mover", "⌢"),
        20 => ("mover", "⌣"),
        29 => ("munder", "‾"),
        25.. => ("munder", "?"),
        _ => ("mover", "?"),
    }
}

/// The width of a space, in ems.
pub(super) fn space(code: u16) -> Option<f32> {
    match code {
        0xEB00 | 0xEB01 | 0xEF00 | 0xEF01 => Some(0.0),
        0xEB02 | 0xEB08 | 0xEF02 | 0xEF08 => Some(0.2),
        0xEB03..=0xEB07 | 0xEF03..=0xEF07 => Some(1.0),
        _ => None,
    }
}

/// `None` for a private one that has no known meaning.
pub(super) fn character(code: u16) -> Option<char> {
    match code {
        0xE98F => Some('⋅'),
        0xE000..=0xF8FF | 0xFFFD => None,
        _ => char::from_u32(code.into()),
    }
}
