//! `report`.

mod plot;
mod printer;

use std::path::{Path, PathBuf};

use hanoi_puzzle::report::{Report, ReportError, ReportOptions};
use hanoi_puzzle::text::{escape, excerpt};
use serde_json::Value;

use self::plot::Plot;
use self::printer::{is_everywhere, print};
use crate::csv_output::write_row;
use crate::failure::{Failure, Result};
use crate::output::{Output, note};
use crate::{args, input};

pub fn run(args: &args::Report, out: &mut Output) -> Result<()> {
    out.check_format(args.csv)?;
    let is_other_format = |path: &&PathBuf| {
        path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
    };
    if args.plot.as_ref().filter(is_other_format).is_some() {
        return Err(Failure::usage("--plot writes SVG; end the file's name with .svg"));
    }
    let mut options = ReportOptions::default();
    (options.by, options.pass_at) = (args.by.clone(), args.pass_at.clone());
    options.compare.clone_from(&args.compare);
    let with_flag = |error| with_flag(error, args);
    let mut report = Report::new(options).map_err(with_flag)?;
    args.files.iter().try_for_each(|path| read(path, &mut report))?;
    let table = report.finish().map_err(with_flag)?;

    if let Some(path) = &args.plot {
        let svg = Plot::of(&table, args.y.as_deref())?.draw()?;
        std::fs::write(path, svg).map_err(|error| {
            let name = escape(&path.to_string_lossy());
            Failure::usage(format_args!("cannot write {name}: {error}"))
        })?;
    }
    if args.compare.is_some() && is_everywhere(&table, "tasks", |tasks, _| tasks == 0) {
        note("note: no task has verdicts on both sides; verdicts are paired by their id");
    }
    if out.json {
        table.objects().try_for_each(|row| out.object(row))
    } else if args.csv {
        write_row(out, table.columns.into_iter().map(Value::from))?;
        table.rows.into_iter().try_for_each(|row| write_row(out, row))
    } else {
        print(&table, out)
    }
}

fn with_flag(error: ReportError, args: &args::Report) -> Failure {
    let is_compared = |key: &str| args.compare.as_deref().map(excerpt).as_deref() == Some(key);
    let flag = match &error {
        ReportError::UnknownKey(key) if is_compared(key) => "--compare ",
        ReportError::ComparedValues { .. } => "--compare ",
        ReportError::UnknownKey(_) | ReportError::ColumnTwice(_) => "--by ",
        _ => "",
    };
    Failure::usage(format_args!("{flag}{error}"))
}

fn read(path: &Path, report: &mut Report) -> Result<()> {
    let name = escape(&path.to_string_lossy());
    let mut add = |line: String| {
        // Some editors end each line with a bare carriage return, which JSON takes for a space.
        let mut verdicts = serde_json::Deserializer::from_str(&line).into_iter::<Value>();
        match verdicts.all(|verdict| verdict.is_ok_and(|verdict| report.add(&verdict).is_ok())) {
            true => Ok(()),
            false => Err(format!(
                "\"{}\" is not a verdict; give the output of `hanoi check --json`, one object a line",
                excerpt(&line)
            )),
        }
    };
    let mut lines =
        input::records(path).map_err(|error| Failure::usage(format_args!("{name}: {error}")))?;
    lines.try_for_each(|(number, line)| {
        line.and_then(&mut add)
            .map_err(|why| Failure::usage(format_args!("{name}, line {number}: {why}")))
    })
}
