//! Printing rows of CSV.

use hanoi_puzzle::spreadsheet;
use serde_json::Value;

use crate::failure::Result;
use crate::output::Output;

/// A row of the values at `paths` in `object`, where `a/b` is the key `b` within `a`.
pub fn write_fields(out: &mut Output, object: &Value, paths: &[&str]) -> Result<()> {
    let field = |path| object.pointer(&format!("/{path}")).cloned().unwrap_or_default();
    write_row(out, paths.iter().map(field))
}

pub fn write_row(out: &mut Output, values: impl IntoIterator<Item = Value>) -> Result<()> {
    out.bytes(spreadsheet::row(values).as_bytes())
}
