//! Spreadsheets.

use std::fmt::Write;

use super::office::saved;
use super::{read, refusal, zip};

/// A workbook with one sheet. The cell style 1 has the number format `code`.
fn xlsx(cells: &str, code: &str) -> Vec<u8> {
    let styles = match code.parse::<u32>() {
        Ok(id @ 1..) => format!("<styleSheet><cellXfs><xf/><xf numFmtId='{id}'/></cellXfs></styleSheet>"),
        _ => format!(
            "<styleSheet><numFmts><numFmt numFmtId='170' formatCode='{code}'/></numFmts>\
             <cellXfs><xf/><xf numFmtId='170'/></cellXfs></styleSheet>"
        ),
    };
    styled_xlsx(cells, &styles, "")
}

/// `more` follows the cells in the sheet.
fn styled_xlsx(cells: &str, styles: &str, more: &str) -> Vec<u8> {
    let links = "<Relationships><Relationship Id='a' Type='x/worksheet' Target='/xl/s.xml'/>\
                 <Relationship Id='b' Type='x/styles' Target='styles.xml'/></Relationships>";
    zip(&[
        ("xl/workbook.xml", "<workbook><sheets><sheet name='S' sheetId='1' r:id='a'/></sheets></workbook>"),
        ("xl/_rels/workbook.xml.rels", links),
        ("xl/styles.xml", styles),
        ("xl/s.xml", &format!("<worksheet><sheetData>{cells}</sheetData>{more}</worksheet>")),
    ])
}

fn shown(cells: &str, code: &str) -> String {
    read(&xlsx(cells, code)).unwrap().content.strip_prefix("## S\n\n").unwrap().to_owned()
}

/// Rows are parted by `/` and cells by `,`.
fn laid_out(grid: &str) -> String {
    let mut cells = String::new();
    for row in grid.split('/') {
        let row = row.split(',').map(|text| ["<c t='inlineStr'><is><t>", text, "</t></is></c>"].concat());
        write!(cells, "<row>{}</row>", row.collect::<String>()).unwrap();
    }
    shown(&cells, "").replace("| --- ", "").replace("\n|\n", "\n=\n").replace(' ', "")
}

#[test]
fn a_workbook_reads_the_same_in_every_format() {
    for name in ["counts.xlsx", "counts.ods", "counts.xls"] {
        let document = read(&saved(name)).unwrap();
        assert_eq!(
            document.content.replace("(row 2)", "(B2)"),
            "## Counts\n\nTable S1. Eels\n\n| Site | Day | Share | Change |\n| --- | --- | --- | --- |\n\
             | North | 2024-02-29 | 12.5% | -3.5 |\n| North | 2024-03-01 | 87.5% | 1234567 |\n\n## Notes\n\nCounted at dusk.\n\n\
             ## Doses\n\n| Cells | Dose | [Gauge](https://example.com/gauge#top) |\n| --- | --- | --- |\n\
             | 10<sup>3</sup> | 5 μg | ~~4.2~~ 4.5 |\n\n> Comment (B2): Per eel.\n\n<!-- Header or footer: Survey 4471 -->",
            "{name}"
        );
        let counted = |warning: &String| format!("{} {}", &warning[..12], &warning[warning.len() - 1..]);
        let warnings: Vec<_> = document.warnings.iter().map(counted).collect();
        assert_eq!(warnings, ["hidden sheet 1", "cells in hid 2", "cells with t 2"], "{name}");
    }
}

#[test]
fn a_binary_workbook_is_read_without_its_hidden_sheet() {
    let document = read(&saved("days.xlsb")).unwrap();
    assert_eq!(
        document.content,
        "## Days\n\n| Site | Day | Change |\n| --- | --- | --- |\n| North | 2024-02-29 | -3.5 |"
    );
    assert_eq!(document.warnings, ["hidden sheets were left out: 1"]);
}

#[test]
fn white_and_tiny_cells_stay_out_and_struck_ones_are_marked() {
    let styles = "<styleSheet><fonts><font><color rgb='FFFFFFFF'/></font><font><sz val='1'/></font><font><strike/></font></fonts>\
        <fills><fill><patternFill/></fill><fill><patternFill patternType='solid'><fgColor rgb='FF000080'/></patternFill></fill></fills>\
        <cellXfs><xf fontId='0'/><xf fontId='1'/><xf fontId='2'/><xf fontId='0' fillId='1'/></cellXfs></styleSheet>";
    let cells = [0, 1, 2, 3].map(|style| format!("<c s='{style}'><v>{style}</v></c>")).concat();
    let with = |more| read(&styled_xlsx(&format!("<row>{cells}</row>"), styles, more)).unwrap();
    assert_eq!(with("").content, "## S\n\n| ~~2~~ | 3 |\n| --- | --- |");
    assert_eq!(with("").warnings, ["cells with tiny text, or text in the colour of its ground, were left out: 2"]);
    assert!(with("<conditionalFormatting/>").content.contains("| 0 | ~~2~~ | 3 |"));
}

#[test]
fn a_number_is_shown_as_its_format_says() {
    for (stored, code, expected) in [
        ("0.30000000000000004", "General", "0.3"),
        ("123456789012345", "General", "123456789012345"),
        ("1.5E-12", "General", "1.5E-12"),
        ("45351", "14", "2024-02-29"),
        ("45351.75", "22", "2024-02-29 18:00"),
        ("45351", "d mmm yyyy", "29 Feb 2024"),
        ("45351", "yyyy\"年\"m\"月\"d\"日\"", "2024年2月29日"),
        ("45351", "[$-409]mmmm\\ d\\,\\ yyyy;@", "February 29, 2024"),
        ("1.5", "[h]:mm", "36:00"),
        ("0.0456", "10", "4.56%"),
        ("-1234.5", "#,##0.00", "-1,234.50"),
        ("-1234.5", "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        ("-1234.5", "#,##0.0;[Red]#,##0.0", "-1,234.5"),
        ("1234.5", "_(\"$\"* #,##0.00_);_(\"$\"* \\(#,##0.00\\);_(\"$\"* \"-\"??_);_(@_)", "$1,234.50"),
        ("1234.5", "#,##0.00\\ [$€-407]", "1,234.50 €"),
        ("0.00001234", "0.00E+00", "1.23E-05"),
        ("-0.00001234", "0.00E+00", "-1.23E-05"),
        ("501", "00000", "00501"),
        ("1.005", "0.00", "1.01"),
        ("1234567", "#,##0,\"K\"", "1,235K"),
        ("1E+20", "#,##0", "1E20"),
        ("0.123456789012", "0.000000000000", "0.123456789012"),
        ("2.675", "0.00", "2.68"),
        ("-2.5", "General\" kg\"", "-2.5 kg"),
    ] {
        assert_eq!(shown(&format!("<row><c s='1'><v>{stored}</v></c></row>"), code), expected, "{code}");
    }
}

#[test]
fn other_values_are_shown_too() {
    for (cell, expected) in [
        ("<c t='b'><v>1</v></c>", "TRUE"),
        ("<c t='e'><f>1/0</f><v>#DIV/0!</v></c>", "#DIV/0!"),
        ("<c><f>SUM(B1:B3)</f><v/></c>", "=SUM(B1:B3)"),
        ("<c><is><r><t>m</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>2</t></r></is></c>", "m<sup>2</sup>"),
        ("<c><is><t>東京_x0021_</t><rPh><t>トウキョウ</t></rPh></is></c>", "東京!"),
    ] {
        assert_eq!(shown(&format!("<row>{cell}</row>"), ""), expected);
    }
}

#[test]
fn text_takes_the_words_of_its_format_and_each_run_its_own_font() {
    assert_eq!(shown("<row><c s='1' t='str'><v>12b</v></c></row>", "\"Lot \"@"), "Lot 12b");
    let styles = "<styleSheet><fonts><font><color rgb='FFFFFFFF'/></font></fonts><fills><fill><patternFill/></fill></fills>\
                  <cellXfs><xf fontId='0'/></cellXfs></styleSheet>";
    let cell = "<row><c><is><r><t>CONCEALED</t></r><r><rPr><rFont val='Wingdings'/></rPr><t>ü</t></r></is></c></row>";
    let footer = "<headerFooter><oddFooter>&amp;L&amp;\"Arial,Bold\"&amp;12R&amp;&amp;D&amp;R&amp;KFF0000Draft &amp;P</oddFooter></headerFooter>";
    assert_eq!(
        read(&styled_xlsx(cell, styles, footer)).unwrap().content,
        "## S\n\n✓\n\n<!-- Header or footer: R&D Draft -->"
    );
}

#[test]
fn a_check_box_stands_in_the_cell_under_it() {
    let shape = |column, state| {
        format!(
            "<v:shape><v:textbox><div>Paid<br></div></v:textbox><x:ClientData ObjectType='Checkbox'>\
             <x:Anchor>{column}, 5, 0, 5</x:Anchor>{state}</x:ClientData></v:shape>"
        )
    };
    let link = |kind, target| {
        format!("<Relationships><Relationship Id='a' Type='x/{kind}' Target='{target}'/></Relationships>")
    };
    let file = zip(&[
        ("xl/workbook.xml", "<workbook><sheets><sheet name='S' r:id='a'/></sheets></workbook>"),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "s.xml")),
        ("xl/s.xml", "<worksheet><sheetData><row><c><v>7</v></c></row></sheetData></worksheet>"),
        ("xl/_rels/s.xml.rels", &link("vmlDrawing", "d.vml")),
        ("xl/d.vml", &format!("<xml>{}{}</xml>", shape(0, ""), shape(1, "<x:Checked>1</x:Checked>"))),
    ]);
    assert_eq!(read(&file).unwrap().content, "## S\n\n| 7 ☐ Paid | ☒ Paid |\n| --- | --- |");
}

#[test]
fn tables_are_parted_only_where_they_are_separate() {
    for (grid, expected) in [
        ("Title//a,b/1,2//3,4", "Title\n\n|a|b|\n=\n|1|2|\n|3|4|"),
        ("a,b/1,2//c,d/3,4", "|a|b|\n=\n|1|2|\n\n|c|d|\n=\n|3|4|"),
        ("a,b/1,2//x,3E-9//y,NA", "|a|b|\n=\n|1|2|\n|x|3E-9|\n|y|NA|"),
        ("a,b,,c,d/x,y,,1,2", "|a|b|c|d|\n=\n|x|y|1|2|"),
        ("a,b/1,2/3,4,,c,d/5,6,,7,8", "|a|b|\n=\n|1|2|\n|3|4|\n|5|6|\n\n|c|d|\n=\n|7|8|"),
    ] {
        assert_eq!(laid_out(grid), expected);
    }
}

#[test]
fn a_far_cell_costs_nothing_and_a_vast_grid_is_refused() {
    assert_eq!(
        shown("<row r='1'><c><v>1</v></c></row><row r='1048576'><c r='XFD1048576'><v>2</v></c></row>", ""),
        "1\n\n2"
    );
    let mut cells = format!("<row>{}</row>", "<c><v>1</v></c>".repeat(5000));
    cells.push_str(&"<row><c><v>1</v></c></row>".repeat(5000));
    assert!(refusal(&xlsx(&cells, "")).contains("places in a table"));
}
