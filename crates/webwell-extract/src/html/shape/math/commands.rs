//! The TeX commands for MathML's symbols, fonts and marks.

#[rustfmt::skip]
pub(super) const FUNCTIONS: [&str; 22] = [
    "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "log", "ln", "exp",
    "lim", "min", "max", "sup", "inf", "det", "gcd",
];

pub(super) fn font(variant: Option<&str>, word: &str) -> Option<&'static str> {
    match variant {
        Some("bold" | "bold-italic") => Some("\\mathbf{"),
        Some("double-struck") => Some("\\mathbb{"),
        Some("script") => Some("\\mathcal{"),
        Some("fraktur") => Some("\\mathfrak{"),
        _ => (word.len() > 1 && word.is_ascii()).then_some("\\mathrm{"),
    }
}

const LINES: [&str; 7] = ["¯", "ˉ", "‾", "―", "–", "_", "\u{304}"];

pub(super) fn accent(mark: &str) -> Option<&'static str> {
    Some(match mark {
        "^" | "ˆ" | "\u{302}" => "\\hat{",
        _ if LINES.contains(&mark) => "\\overline{",
        "⏞" => "\\overbrace{",
        "~" | "˜" | "\u{303}" => "\\tilde{",
        "→" | "\u{20D7}" => "\\vec{",
        "˙" | "." => "\\dot{",
        "¨" => "\\ddot{",
        _ => return None,
    })
}

pub(super) fn accent_below(mark: &str) -> Option<&'static str> {
    LINES.contains(&mark).then_some("\\underline{").or((mark == "⏟").then_some("\\underbrace{"))
}

pub(super) fn enclosure(notation: &str) -> Option<&'static str> {
    notation.split_ascii_whitespace().find_map(|word| match word {
        "box" | "roundedbox" | "circle" => Some("\\boxed{"),
        "radical" => Some("\\sqrt{"),
        "top" => Some("\\overline{"),
        "bottom" => Some("\\underline{"),
        _ => word.ends_with("strike").then_some("\\cancel{"),
    })
}

/// A gap has to show, or the numbers on its two sides would read as one.
pub(super) fn space(width: Option<&str>) -> &'static str {
    match width.and_then(|width| width.trim_end_matches(char::is_alphabetic).parse::<f32>().ok()) {
        Some(..=0.0) => "",
        Some(..0.3) => "\\,",
        _ if width.is_some_and(|width| width.starts_with("negative")) => "",
        _ => "\\ ",
    }
}

#[rustfmt::skip]
pub(super) fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        'α' => "\\alpha", 'β' => "\\beta", 'γ' => "\\gamma", 'δ' => "\\delta", 'ϵ' => "\\epsilon", 'ε' => "\\varepsilon",
        'ζ' => "\\zeta", 'η' => "\\eta", 'θ' => "\\theta", 'ι' => "\\iota", 'κ' => "\\kappa", 'λ' => "\\lambda",
        'μ' => "\\mu", 'ν' => "\\nu", 'ξ' => "\\xi", 'π' => "\\pi", 'ρ' => "\\rho", 'σ' => "\\sigma", 'τ' => "\\tau",
        'υ' => "\\upsilon", 'ϕ' => "\\phi", 'φ' => "\\varphi", 'χ' => "\\chi", 'ψ' => "\\psi", 'ω' => "\\omega",
        'Γ' => "\\Gamma", 'Δ' => "\\Delta", 'Θ' => "\\Theta", 'Λ' => "\\Lambda", 'Ξ' => "\\Xi", 'Π' => "\\Pi",
        'Σ' => "\\Sigma", 'Φ' => "\\Phi", 'Ψ' => "\\Psi", 'Ω' => "\\Omega",
        '∑' => "\\sum", '∏' => "\\prod", '∫' => "\\int", '∮' => "\\oint", '∂' => "\\partial", '∇' => "\\nabla",
        '∞' => "\\infty", '±' => "\\pm", '∓' => "\\mp", '×' => "\\times", '÷' => "\\div", '⋅' | '·' => "\\cdot",
        '∘' => "\\circ", '⊗' => "\\otimes", '⊕' => "\\oplus", '≤' => "\\leq", '≥' => "\\geq", '≠' => "\\neq",
        '≈' => "\\approx", '≡' => "\\equiv", '∼' => "\\sim", '∝' => "\\propto", '≪' => "\\ll", '≫' => "\\gg",
        '∈' => "\\in", '∉' => "\\notin", '⊂' => "\\subset", '⊆' => "\\subseteq", '∪' => "\\cup", '∩' => "\\cap",
        '∅' => "\\emptyset", '∀' => "\\forall", '∃' => "\\exists", '¬' => "\\neg", '∧' => "\\wedge", '∨' => "\\vee",
        '→' => "\\to", '←' => "\\leftarrow", '↦' => "\\mapsto", '⇒' => "\\Rightarrow", '⇔' => "\\Leftrightarrow",
        '…' => "\\ldots", '⋯' => "\\cdots", '‖' | '∥' => "\\|", '∣' => "\\mid",
        '⟨' | '\u{2329}' => "\\langle", '⟩' | '\u{232A}' => "\\rangle",
        'ℏ' => "\\hbar", 'ℓ' => "\\ell", 'ℝ' => "\\mathbb{R}", 'ℕ' => "\\mathbb{N}", 'ℤ' => "\\mathbb{Z}",
        'ℚ' => "\\mathbb{Q}", 'ℂ' => "\\mathbb{C}", '−' => "-", '∗' => "*", '′' => "'", '″' => "''",
        '{' => "\\{", '}' => "\\}", '%' => "\\%", '#' => "\\#", '&' => "\\&", '$' => "\\$", '_' => "\\_",
        '\\' => "\\backslash", '\u{2061}'..='\u{2064}' => "",
        // KaTeX's stroke through the sign that follows.
        '\u{E020}' => "\\not",
        _ => return None,
    })
}
