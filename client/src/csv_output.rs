//! CSV that is safe to open in a spreadsheet, and to print.

use hanoi_puzzle::text::escape;
use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::output::Output;

/// A null is an empty cell. Text that a spreadsheet would run gets an apostrophe in front.
fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => return String::new(),
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::String(text) => escape(text),
        _ => escape(&value.to_string()),
    };
    match text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        true => format!("'{text}"),
        false => text,
    }
}

/// A row of the values at `paths` in `object`, where `a/b` is the key `b` within `a`.
pub fn write_fields(out: &mut Output, object: &Value, paths: &[&str]) -> Result<()> {
    let field = |path| object.pointer(&format!("/{path}")).cloned().unwrap_or_default();
    write_row(out, paths.iter().map(field))
}

pub fn write_row(out: &mut Output, values: impl IntoIterator<Item = Value>) -> Result<()> {
    let cells: Vec<String> = values.into_iter().map(|value| cell(&value)).collect();
    // Where the separator is a semicolon, an unquoted one would start a cell of its own.
    let style = if cells.iter().any(|cell| cell.contains(';')) {
        csv::QuoteStyle::NonNumeric
    } else {
        csv::QuoteStyle::Necessary
    };
    let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    writer.write_record(cells).map_err(Failure::usage)?;
    out.bytes(&writer.into_inner().map_err(Failure::usage)?)
}
