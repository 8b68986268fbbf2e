//! A report as a table for people.

use hanoi_puzzle::report::Table;
use hanoi_puzzle::text::{escape, excerpt};
use serde_json::Value;

use crate::failure::Result;
use crate::output::Output;

/// Whether the figure `name` is a share, and so runs from 0 to 1.
pub fn is_share(name: &str) -> bool {
    ["low", "high", "score"].contains(&name)
        || name.ends_with("rate")
        || name.starts_with("pass_at")
}

/// A value for people, short and escaped.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => excerpt(text),
        other => excerpt(&other.to_string()),
    }
}

/// Whether the figure `name` passes `test`, which also sees the row, in each row.
pub fn is_everywhere(table: &Table, name: &str, test: impl Fn(&Value, &[Value]) -> bool) -> bool {
    table.figure(name).is_some_and(|at| table.rows.iter().all(|row| test(&row[at], row)))
}

/// A table for people leaves out the columns that have nothing to say.
pub fn print(table: &Table, out: &mut Output) -> Result<()> {
    let count = table.figure("count");
    let is_dull = |name: &str| match name {
        "bad_records" | "truncated" | "unpaired" => is_everywhere(table, name, |it, _| it == 0),
        "tokens" => is_everywhere(table, name, |it, _| it.is_null()),
        "tasks" => is_everywhere(table, name, |it, row| count.is_some_and(|at| *it == row[at])),
        _ => false,
    };
    let shown: Vec<(usize, &String)> =
        table.columns.iter().enumerate().filter(|(_, name)| !is_dull(name)).collect();
    let cell = |at: usize, name: &str, value: &Value| match value.as_f64() {
        _ if at < table.keys => text(value),
        Some(share) if is_share(name) || name == "difference" => format!("{share:.3}"),
        Some(mean) if name == "tokens" => format!("{mean:.0}"),
        _ => text(value),
    };
    let header = shown.iter().map(|(_, name)| escape(name)).collect();
    let line =
        |row: &Vec<Value>| shown.iter().map(|(at, name)| cell(*at, name, &row[*at])).collect();
    let lines: Vec<Vec<String>> = [header].into_iter().chain(table.rows.iter().map(line)).collect();
    crate::table::print(out, &lines, 0)
}
