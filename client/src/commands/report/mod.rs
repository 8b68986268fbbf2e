//! `report`.

mod groups;
mod plot;
mod summary;

use std::path::PathBuf;

use hanoi_puzzle::text::escape;
use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use self::groups::Groups;
use self::summary::Summary;
use crate::args::Report;
use crate::csv_output::write_row;
use crate::failure::{Failure, Result};
use crate::output::Output;

/// A group's keys and figures, in the order of the columns.
struct Row<'a>(Vec<(&'a str, Value)>);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

pub fn run(args: &Report, out: &mut Output) -> Result<()> {
    if args.csv && out.json {
        return Err(Failure::usage("give either --json or --csv, not both"));
    }
    let keys: Vec<&str> = args.by.iter().map(|key| key.trim()).collect();
    let names: Vec<&str> =
        keys.iter().copied().chain(Summary::default().figures().map(|(name, _)| name)).collect();
    if let Some((_, name)) = names.iter().enumerate().find(|(at, name)| names[..*at].contains(name))
    {
        return Err(Failure::usage(format_args!(
            "--by {}: the report has that column already",
            escape(name)
        )));
    }
    let is_other_format = |path: &&PathBuf| {
        path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
    };
    if args.plot.as_ref().filter(is_other_format).is_some() {
        return Err(Failure::usage("--plot writes SVG; end the file's name with .svg"));
    }
    let groups = groups::read(&args.files, &keys)?;
    if let Some(path) = &args.plot {
        let written = std::fs::write(path, plot::draw(&groups, &keys)?);
        written.map_err(|error| {
            Failure::usage(format_args!(
                "cannot write {}: {error}",
                escape(&path.to_string_lossy())
            ))
        })?;
    }

    let rows = rows(&groups, &names);
    if out.json {
        rows.iter().try_for_each(|row| out.object(row))
    } else if args.csv {
        write_row(out, names.iter().map(|name| Value::from(*name)))?;
        rows.into_iter()
            .try_for_each(|row| write_row(out, row.0.into_iter().map(|(_, value)| value)))
    } else {
        table(&names, keys.len(), &rows, out)
    }
}

fn rows<'a>(groups: &Groups, names: &[&'a str]) -> Vec<Row<'a>> {
    let row = |(key, summary): (&Vec<groups::Label>, &Summary)| {
        let values = key
            .iter()
            .map(|label| label.value.clone())
            .chain(summary.figures().map(|(_, value)| value));
        Row(names.iter().copied().zip(values).collect())
    };
    groups.iter().map(row).collect()
}

fn table(names: &[&str], keys: usize, rows: &[Row], out: &mut Output) -> Result<()> {
    let cell = |(column, (name, value)): (usize, &(&str, Value))| match value.as_f64() {
        Some(share) if column >= keys && summary::SHARES.contains(name) => format!("{share:.3}"),
        _ => groups::text(value),
    };
    let header = names.iter().map(|name| escape(name)).collect();
    let mut lines: Vec<Vec<String>> = std::iter::once(header)
        .chain(rows.iter().map(|row| row.0.iter().enumerate().map(cell).collect()))
        .collect();
    // The last column counts bad records, of which there are seldom any.
    let shown =
        names.len() - usize::from(lines[1..].iter().all(|line| line[names.len() - 1] == "0"));
    lines.iter_mut().for_each(|line| line.truncate(shown));
    crate::table::print(out, &lines, 0)
}
