//! Values read as a person sees them. Each row is markup and all of its Markdown.

use super::full;

#[track_caller]
fn check(rows: &[(&str, &str)]) {
    let wrong: Vec<_> = rows.iter().map(|row| (row.0, full(row.0), row.1)).filter(|row| row.1 != row.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn neighbours_stay_apart_and_split_words_stay_whole() {
    check(&[
        ("<div style='display:grid'><b>Row 4</b><i>12</i><span>seats</span></div>", "**Row 4** *12* seats"),
        ("<div class=flex><span>3</span><span>40</span></div>", "3 40"),
        ("<p><span class=a>12</span><span class=b>340</span>", "12 340"),
        ("<p><span>Gate 7</span><span>15 min</span>", "Gate 7 15 min"),
        ("<p><span>3.4.19</span><span>09:15</span>", "3.4.19 09:15"),
        ("<p><span class=key>colour</span><span class=value>red</span>", "colour red"),
        ("<p><span>2.5</span><span>4.0</span>", "2.5 4.0"),
        ("<p><code>2<sup>n+1</sup>x</code>", "`2^(n+1)x`"),
        ("<p><time>7/9/05</time><time>7:57</time>", "7/9/05 7:57"),
        ("<p>left<span style='display:block'>middle</span>right", "left middle right"),
        ("<p><span style='font-size:12pt'>19</span><span style='font-size:12pt'>84</span>", "1984"),
        ("<p><span style='font-family:a'>Java</span><span style='font-family:a'>Script</span>", "JavaScript"),
        ("<p><span class=initial>O</span><span class=rest>nce</span>", "Once"),
        ("<p class=flex><span>H</span><span>i</span>", "Hi"),
        ("<p><code><span>utf</span><span>8</span><span>Decode</span></code>", "`utf8Decode`"),
        ("<p><b>one</b> <i>two</i><span> </span><code>three</code>", "**one** *two* `three`"),
    ]);
}

#[test]
fn cents_keep_their_decimal_mark() {
    check(&[
        ("<p>Now £7<sup>49</sup> each", "Now £7.49 each"),
        ("<p><sup>$</sup>7<sup>.49</sup>", "$7.49"),
        ("<p>1.299<sup>00</sup> €", "1.299,00 €"),
        ("<p class=flex><span>$</span><span>31</span><span class=price__fraction>05</span>", "$31.05"),
        ("<p><span>$31<span>.</span></span><span class=fraction>05</span>", "$31.05"),
        ("<p><span class=sr-only>$9.10</span><span class=a>$9</span><span class=b>10</span>", "$9.10"),
        ("<p>CHF 7<sup>20</sup> or 31<sup>50</sup> zł", "CHF 7.20 or 31.50 zł"),
        ("<p class=price><span>$</span><span>6</span><span>75</span>", "$6.75"),
        ("<p>About 10<sup>23</sup> atoms", "About 10<sup>23</sup> atoms"),
        ("<p>It cost $4.50<sup>12</sup>", "It cost $4.50<sup>12</sup>"),
    ]);
}

#[test]
fn struck_text_stays_struck() {
    check(&[
        ("<ul><li style='text-decoration:line-through'>Buy <b>oars</b><li>Sail</ul>", "- ~~Buy **oars**~~\n- Sail"),
        ("<style>.was b{text-decoration:line-through}</style><p class=was>Was <b>80</b>", "Was ~~**80**~~"),
        ("<div class=line-through><p>One<p>Two</div>", "~~One~~\n\n~~Two~~"),
        (
            "<table><tr><th>A<th>B<tr style='text-decoration:line-through'><td>1<td>2</table>",
            "| A | B |\n| --- | --- |\n| ~~1~~ | ~~2~~ |",
        ),
        ("<pre>run(<del>old, </del>new)</pre>", "```\nrun([-old, -]new)\n```"),
    ]);
}

#[test]
fn icons_and_ticks_keep_their_meaning() {
    let row = |cells: &str| {
        full(&format!("<table><tr><th>A<th>B<th>C<tr><td>x{cells}</table>")).lines().last().unwrap().to_owned()
    };
    for (cells, expected) in [
        ("<td><i class='fa fa-check'></i><td><i class='fa fa-times'></i>", "| x | ✓ | ✗ |"),
        ("<td><svg><use href='#icon-x'/></svg><td><svg><title>Partly</title></svg>", "| x | ✗ | Partly |"),
        ("<td><svg aria-label=No></svg><td><span class=material-icons>done</span>", "| x | No | ✓ |"),
        (
            "<td><i class=icon-x title='Sold apart, to teams of ten or more'></i><td>9",
            "| x | Sold apart, to teams of ten or more | 9 |",
        ),
        ("<td><img src=/i/tick.png><td><input type=checkbox disabled>", "| x | ✓ | ☐ |"),
        ("<td style='visibility:hidden'>canary<td>9", "| x | | 9 |"),
        ("<td><span class=sr-only>canary</span><td>9", "| x | | 9 |"),
    ] {
        assert_eq!(row(cells), expected, "{cells}");
    }
    check(&[
        (
            "<ul><li><i class=bi-check></i> Sync<li><svg class='lucide lucide-x'></svg>Backups</ul>",
            "- ✓ Sync\n- ✗ Backups",
        ),
        (
            "<ul><li><label><input type=checkbox checked></label><b>Paint</b><li><p><input type=checkbox disabled name=a> Launch</ul>",
            "- [x] **Paint**\n- [ ] Launch",
        ),
        (
            "<p>Rated<span role=img aria-label='3.5 out of 5 stars'><i></i></span>by nine",
            "Rated 3.5 out of 5 stars by nine",
        ),
    ]);
}

#[test]
fn a_long_cell_is_referred_to_in_the_other_rows_that_it_spans() {
    let table = full(&format!("<table><tr><th>A<th>B<tr><td>1<td rowspan=2>{}<tr><td>2</table>", "word ".repeat(50)));
    assert!(table.ends_with("| 2 | (as above) |"), "{table}");
}

#[test]
fn list_labels_stay() {
    check(&[
        ("<ol type=I start=3><li>Oars<li>Sails</ol>", "- III. Oars\n- IV. Sails"),
        ("<ol reversed><li>Bronze<li>Silver<li>Gold</ol>", "3. Bronze\n2. Silver\n1. Gold"),
        ("<ol><li>One<li value=70000>Many<li>More</ol>", "1. One\n70000. Many\n70001. More"),
        ("<ol style='list-style:lower-alpha' start=26><li><b>Last</b><li>Next</ol>", "- z. **Last**\n- aa. Next"),
        ("<ol class=upperalpha><li><p>Rule</ol>", "- A. Rule"),
    ]);
}

#[test]
fn diffs_keep_their_signs() {
    check(&[
        (
            "<pre><div class=ec-line>if a:</div><div class='ec-line del'>  b</div><div class='ec-line ins'>  c</div></pre>",
            "```\n if a:\n-  b\n+  c\n```",
        ),
        ("<pre>a\n<del>b</del>\n<ins>c</ins>\n</pre>", "```\n a\n-b\n+c\n```"),
        ("<pre><span class='line deleted'>-b</span>\n<span class='line inserted'>+c</span></pre>", "```\n-b\n+c\n```"),
    ]);
}

#[test]
fn drawn_formulas_keep_their_structure() {
    check(&[
        (
            "<p><mjx-container><mjx-math><mjx-msup><mjx-mi><mjx-c class='mjx-c1D465 TEX-I'></mjx-c></mjx-mi><mjx-script>\
             <mjx-mn><mjx-c class=mjx-c32></mjx-c></mjx-mn></mjx-script></mjx-msup><mjx-msqrt><mjx-sqrt><mjx-surd>√</mjx-surd>\
             <mjx-box><mjx-c>7</mjx-c></mjx-box></mjx-sqrt></mjx-msqrt></mjx-math></mjx-container>",
            "$x^{2}\\sqrt{7}$",
        ),
        (
            "<p><span class=katex><span class=katex-html><span class=mfrac><span class=vlist><span>b</span>\
             <span><span class=frac-line></span></span><span>a</span></span></span></span></span>",
            "$\\frac{a}{b}$",
        ),
        ("<p>Add <span class=sfrac><span>3</span><span class=sr-only>/</span><span>4</span></span> cup", "Add 3/4 cup"),
    ]);
}

#[test]
fn fixed_fields_and_masked_addresses_give_their_values() {
    check(&[
        (
            "<p>Key: <input disabled value='a&amp;b'> <input value=canary> <input readonly hidden value=canary>",
            "Key: `a&b`",
        ),
        ("<textarea readonly>one\n  two</textarea><form><textarea>canary</textarea></form>", "```\none\n  two\n```"),
        ("<textarea>port = 80</textarea><textarea>&lt;p>canary</textarea>", "```\nport = 80\n```"),
        (
            "<p><a href='/cdn-cgi/l/email-protection#016041632f6e7366'><span data-cfemail=016041632f6e7366>[email protected]</span></a>",
            "[a@b.org](mailto:a@b.org)",
        ),
    ]);
}

#[test]
fn shadow_roots_and_frames_are_read_in_place() {
    check(&[
        (
            "<x-a><i slot=b>two</i><template shadowrootmode=open><p><slot>none</slot> then <slot name=b></slot> and \
             <slot name=c>three</slot></template>one<b slot=unused>canary</b></x-a>",
            "one then *two* and three",
        ),
        (
            "<p class=n>Before</p><iframe srcdoc='<style>.n{display:none}</style><p class=n>canary<h2>A &amp;amp; B</h2>'></iframe>After",
            "Before\n\n## A & B\n\nAfter",
        ),
        (
            "<p>Map:</p><iframe src=/map?a=1 title='The piers'></iframe><iframe src=/t width=1></iframe>\
             <iframe src='//ads.example.net/a'></iframe><iframe src=/h hidden></iframe>",
            "Map:\n\n[Embedded: The piers](https://example.com/map?a=1)",
        ),
        ("<p>One</p><iframe src='about:blank'/><script src='a.js'/><p>Two</p>", "One\n\nTwo"),
    ]);
}

#[test]
fn a_generators_names_mean_nothing_on_other_pages() {
    let item = "<section><span class=rightside><span class=since>1.4.0</span> · <a href=/s>Source</a></span><h4>fn a()</h4></section><p>Text";
    check(&[
        (&format!("<body class=rustdoc>{item}"), "#### fn a()\n\nStable since 1.4.0\n\nText"),
        ("<p class=hideme>One<p class=sortkey>Two<div id=ccc>Three</div>", "One\n\nTwo\n\nThree"),
        ("<div class=code-copy><pre>make</pre><a class=copy-btn>Take</a></div>", "```\nmake\n```"),
        ("<h2><a role=doc-backlink href=#id3>Why?</a></h2>", "## Why?"),
    ]);
}

#[test]
fn a_callouts_title_is_no_heading() {
    check(&[
        ("<div class=tip><h3>Save time</h3><p>Text</div>", "**Save time**\n\nText"),
        ("<div class=x1><h2>Warning</h2><p>Text</div>", "**Warning**\n\nText"),
        ("<section><h2>Warning</h2><p>Text</section>", "## Warning\n\nText"),
        ("<div class=sect1><h2 id=_note>NOTE</h2><p>Text</div>", "## NOTE\n\nText"),
    ]);
}
