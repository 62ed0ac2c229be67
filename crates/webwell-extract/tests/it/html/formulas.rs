//! Formulas that come without their TeX.

use std::io::Read;

use flate2::read::GzDecoder;

use super::full;

/// Each file has the same formulas, one to a line, as MathJax 3.2, MathJax 4.1 and KaTeX's HTML output draw them. The
/// glyphs' outlines, and the source that MathJax 4 states, were taken out.
#[test]
fn every_typesetter_gives_the_same_tex() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formulas");
    let expected = std::fs::read_to_string(format!("{folder}/expected.txt")).unwrap();
    for name in ["mathml", "mathjax-3-svg", "mathjax-3-html", "mathjax-4-svg", "katex"] {
        let mut drawn = String::new();
        let file = std::fs::File::open(format!("{folder}/{name}.html.gz")).unwrap();
        GzDecoder::new(file).read_to_string(&mut drawn).unwrap();
        let found: Vec<_> = drawn.lines().map(|line| full(line).trim_matches(['$', '\n']).to_owned()).collect();
        assert_eq!(found, expected.lines().collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn mathml_keeps_what_changes_a_value() {
    for (markup, tex) in [
        ("<mn>1</mn><mspace width=1em></mspace><mn>2</mn>", r"1\ 2"),
        ("<mn>1</mn><mspace width=0.167em></mspace><mn>000</mn>", r"1\,000"),
        ("<mn>1</mn><mspace width=-0.2em></mspace><mi>x</mi>", "1x"),
        ("<menclose notation=updiagonalstrike><mn>5</mn></menclose><mn>6</mn>", r"\cancel{5}6"),
        ("<mml:mfrac><mml:mn>1</mml:mn><mml:mn>2</mml:mn></mml:mfrac>", r"\frac{1}{2}"),
        ("<mmultiscripts><mi>C</mi><none/><none/><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "{}_{6}^{14}C"),
        ("<mmultiscripts><mi>R</mi><mi>i</mi><none/><none/><mi>j</mi></mmultiscripts>", "R_{i}{}^{j}"),
    ] {
        assert_eq!(full(&format!("<p>So <math>{markup}</math>")), format!("So ${tex}$"));
    }
}

#[test]
fn a_drawing_with_no_wrapper_is_a_formula_too() {
    let glyph = "<g data-mml-node=math><g data-mml-node=mn><use xlink:href='#MJX-1-TEX-N-37'/></g></g>";
    for (drawing, text) in [
        (format!("<svg width=1ex>{glyph}</svg>"), "So $7$ here"),
        (format!("<svg width=1ex style='display:none'>{glyph}</svg>"), "So here"),
        ("<svg width=1ex><g data-mml-node=math data-latex='x^2'></g></svg>".into(), "So $x^2$ here"),
        ("<svg width=1ex><title id=MathJax-SVG-1-Title>x&gt;1</title></svg>".into(), "So $x>1$ here"),
        ("<svg width=1ex><use xlink:href='#E1-MJMAIN-31'/></svg>".into(), "So [formula] here"),
        ("<svg width=1ex><title>Logo</title></svg>".into(), "So here"),
    ] {
        assert_eq!(full(&format!("<p>So {drawing} here")), text);
    }
}
