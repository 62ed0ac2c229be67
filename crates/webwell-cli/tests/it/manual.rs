//! The manual's reference tables say what the code does.

use webwell::{ErrorCode, FetchResult, OptionInfo, Webwell};

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn has_row(page: &str, name: &str) -> bool {
    let first_cells = page.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    first_cells.into_iter().any(|cell| cell.contains(&format!("`{name}`")))
}

#[test]
fn the_table_of_options_is_the_one_in_the_code() {
    let row = |option: &OptionInfo| {
        let default = if option.default.is_empty() { "unset".to_owned() } else { format!("`{}`", option.default) };
        format!("| `{}` | {default} | {} |\n", option.name, option.help)
    };
    let table: String = OptionInfo::ALL.iter().map(row).collect();
    assert!(page("configuration.md").contains(&format!("|---|---|---|\n{table}\n")), "the table should be:\n{table}");
}

#[test]
fn every_argument_field_and_error_code_has_a_row() {
    let tools = page("tools.md");
    let keys = |object: &serde_json::Value| object.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let definitions = Webwell::builder().build().unwrap().tools().definitions();
    let arguments = definitions.iter().flat_map(|tool| keys(&tool.input_schema["properties"]));
    let codes = ErrorCode::ALL.iter().map(ToString::to_string);
    let names = arguments.chain(keys(&serde_json::json!(FetchResult::default()))).chain(codes);
    assert_eq!(names.filter(|name| !has_row(&tools, name)).collect::<Vec<_>>(), [""; 0]);
}
