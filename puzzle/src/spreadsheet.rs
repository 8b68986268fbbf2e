//! CSV that is safe to open in a spreadsheet, and to print.

use serde_json::Value;

use crate::text::escape_name;

/// A line of CSV. A null is an empty cell, and text that a spreadsheet would run gets an
/// apostrophe in front.
pub fn row(values: impl IntoIterator<Item = Value>) -> String {
    let cells: Vec<String> = values.into_iter().map(|value| cell(&value)).collect();
    // Where the separator is a semicolon, an unquoted one would start a cell of its own.
    let style = if cells.iter().any(|cell| cell.contains(';')) {
        csv::QuoteStyle::NonNumeric
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut line = Vec::new();
    let written =
        csv::WriterBuilder::new().quote_style(style).from_writer(&mut line).write_record(cells);
    written.expect("a write to memory cannot fail");
    String::from_utf8(line).expect("the cells are text")
}

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::String(text) => escape_name(text),
        _ => escape_name(&value.to_string()),
    };
    match text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        true => format!("'{text}"),
        false => text,
    }
}
