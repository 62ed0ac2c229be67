//! Shows a cell's number as its format in Excel does.

use ssfmt::ast::FormatPart;
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// Excel keeps no more digits than this. The rest, in a file, are the noise of binary fractions.
const DIGITS: usize = 15;
/// Excel allows no longer format.
const MAX_CODE_BYTES: usize = 255;
/// ssfmt writes zeros from the eleventh decimal on.
const TOO_MANY_DECIMALS: &str = ".00000000000";
/// It overflows on larger numbers, unless they have an exponent.
const MAX_FORMATTED: f64 = 1e15;

enum Style {
    General,
    /// The format `;;;`, which shows nothing.
    Blank,
    /// A format, and whether it rounds a figure.
    Coded(NumberFormat, bool),
}

pub(super) struct Numbers {
    /// By the index that cells give.
    styles: Vec<Style>,
    options: FormatOptions,
}

impl Numbers {
    /// `formats` has, for each style, the id of its format, and its code if the file defines one.
    pub(super) fn new<'a>(formats: impl Iterator<Item = (u32, Option<&'a str>)>, counts_from_1904: bool) -> Self {
        let style = |(id, code): (u32, Option<&str>)| match code.or_else(|| built_in(id)) {
            Some(";;;") => Style::Blank,
            Some(code) if code.contains(TOO_MANY_DECIMALS) => Style::General,
            Some(code) if code != "@" && !code.eq_ignore_ascii_case("general") && code.len() <= MAX_CODE_BYTES => {
                let rounds = (code.contains("0.") || code.contains("0,")) && !code.contains(['=', '/', ':']);
                NumberFormat::parse(code).map_or(Style::General, |format| Style::Coded(format, rounds))
            }
            _ => Style::General,
        };
        let date_system = if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self {
            styles: formats.map(style).collect(),
            options: FormatOptions { date_system, ..FormatOptions::default() },
        }
    }

    pub(super) fn is_blank(&self, style: usize) -> bool {
        matches!(self.styles.get(style), Some(Style::Blank))
    }

    /// A number of days as a date in ISO 8601.
    pub(super) fn date(&self, stored: &str) -> String {
        let shown = |days: f64| {
            let code = if days.fract() == 0.0 { "yyyy-mm-dd" } else { "yyyy-mm-dd hh:mm" };
            NumberFormat::parse(code).ok()?.try_format(days, &self.options).ok()
        };
        stored.trim().parse().ok().and_then(shown).unwrap_or_else(|| stored.to_owned())
    }

    /// Text with the words that its format puts around it, if it has any.
    pub(super) fn label(&self, text: &str, style: usize) -> Option<String> {
        let Style::Coded(format, _) = self.styles.get(style)? else { return None };
        let section = format.sections().last().filter(|section| section.has_text_placeholder())?;
        let parts = section.parts.iter().map(|part| match part {
            FormatPart::TextPlaceholder => text,
            FormatPart::Literal(words) | FormatPart::EscapedLiteral(words) => words,
            _ => "",
        });
        Some(parts.collect::<String>()).filter(|shown| shown.trim() != text)
    }

    /// A number with no format.
    pub(super) fn plain(stored: &str) -> String {
        stored.trim().parse().map_or_else(|_| stored.to_owned(), general)
    }

    pub(super) fn show(&self, value: f64, style: usize) -> String {
        if let Some(Style::Coded(format, rounds)) = self.styles.get(style).filter(|_| value.is_finite())
            // ssfmt cuts a whole number short when it shows thousands, and rounds 1.005 down. The next float mends both.
            && let nudged = if *rounds && value != 0.0 { value.abs().next_up().copysign(value) } else { value }
            && let Ok(shown) = format.try_format(nudged, &self.options)
            && (value.abs() < MAX_FORMATTED || shown.contains(['E', 'e']))
            && (value == 0.0 || !shown.trim().is_empty())
        {
            // Some formats tell a negative number only by its colour.
            let lacks_sign =
                value < 0.0 && shown.contains(|c| matches!(c, '1'..='9')) && !shown.contains(['-', '−', '(', '▲', '△']);
            return [if lacks_sign { "-" } else { "" }, shown.trim()].concat();
        }
        general(value)
    }
}

fn general(value: f64) -> String {
    let written = |value: f64| {
        if value == 0.0 || (1e-5..1e15).contains(&value.abs()) { value.to_string() } else { format!("{value:E}") }
    };
    let exact = written(value);
    if exact.len() > DIGITS { format!("{value:.*e}", DIGITS - 1).parse().map_or(exact, written) } else { exact }
}

/// The formats that a file gives only by number. Those that follow the reader's country are shown in ISO 8601.
fn built_in(id: u32) -> Option<&'static str> {
    match id {
        14 | 27..=31 | 34..=36 | 50..=58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        32 | 33 => Some("h:mm:ss"),
        47 => Some("mm:ss.0"),
        5 | 6 | 41 | 42 => Some("#,##0"),
        7 | 8 | 43 | 44 => Some("#,##0.00"),
        _ => ssfmt::format_code_from_id(id),
    }
}
