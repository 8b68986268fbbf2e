//! Printing verdicts, and the table that sums them up.

use std::collections::BTreeMap;

use hanoi_puzzle::Outcome;
use hanoi_puzzle::grade::Grade;
use hanoi_puzzle::text::{escape, excerpt};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::answer::Identity;
use super::words;
use crate::args::Check;
use crate::csv_output::{write_fields, write_row};
use crate::failure::{Exit, Failure, Result};
use crate::json;
use crate::output::{Output, note};

/// The last is shown only if there are any.
const COLUMNS: [&str; 5] = ["solved", "unfinished", "illegal", "unreadable", "bad record"];
/// Paths into a verdict's JSON.
#[rustfmt::skip]
const CSV_KEYS: [&str; 24] = [
    "id", "outcome", "score", "disks", "pegs", "rules", "accepted", "optimal", "optimal_certainty", "remaining",
    "certainty", "first_detour", "first_wrong_board", "position", "refusal/index", "refusal/line", "refusal/reason",
    "refusal/message", "cause", "error", "meta", "model", "tokens", "truncated",
];
const LONGEST_NAME: usize = 1000;

pub struct Printer {
    is_many: bool,
    is_csv: bool,
    require_shortest: bool,
    /// By number of disks, which a bad record may lack, and in the order of `COLUMNS`.
    tally: BTreeMap<Option<u8>, [u64; COLUMNS.len()]>,
    progress: ProgressBar,
}

impl Printer {
    pub fn new(args: &Check) -> Self {
        let is_many = args.batch || args.files.len() > 1;
        let progress =
            match ProgressStyle::with_template("{spinner} {human_pos} checked, {per_sec:0}") {
                Ok(style) if is_many => {
                    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
                }
                _ => ProgressBar::hidden(),
            };
        Self {
            is_many,
            is_csv: args.csv,
            require_shortest: args.require_shortest,
            tally: BTreeMap::new(),
            progress,
        }
    }

    pub fn add(&mut self, identity: &Identity, grade: &Grade, out: &mut Output) -> Result<()> {
        let is_too_long = self.require_shortest
            && grade.result.as_ref().is_ok_and(|judged| !judged.is_shortest());
        let (exit, column) = match grade.outcome() {
            Some(Outcome::Solved) => (if is_too_long { Exit::Refused } else { Exit::Done }, 0),
            Some(Outcome::Unfinished) => (Exit::Refused, 1),
            Some(Outcome::Illegal) => (Exit::Refused, 2),
            None => (Exit::Usage, if grade.is_bad_record() { 4 } else { 3 }),
        };
        out.raise(exit);
        if self.is_csv && self.tally.is_empty() {
            write_row(out, CSV_KEYS.map(|key| key.replace('/', "_").into()))?;
        }
        self.tally.entry(grade.puzzle.map(|puzzle| puzzle.disks())).or_default()[column] += 1;

        let name = name(identity);
        self.progress.inc(1);
        self.progress.suspend(|| {
            let Identity { id, meta, completion } = identity;
            let object = json::Verdict { id, grade, meta: meta.as_deref(), completion };
            if self.is_csv {
                let object = serde_json::to_value(object).unwrap_or_else(|_| json!(grade));
                write_fields(out, &object, &CSV_KEYS)?;
            } else {
                out.result(object, || format!("{name}: {}", words::verdict(grade, self.is_many)))?;
            }
            // Whoever feeds records through a pipe may be waiting for this one.
            out.flush()?;
            if !out.json && !self.is_csv {
                let cut = (completion.truncated == Some(true)).then_some("it ran out of tokens");
                let notes = grade.notes.iter().map(String::as_str).chain(cut);
                notes.for_each(|text| note(format_args!("note: {name}: {text}")));
            }
            Ok(())
        })
    }

    pub fn finish(self, out: &mut Output) -> Result<()> {
        self.progress.finish_and_clear();
        if self.tally.is_empty() {
            return Err(Failure::usage("there are no records to check"));
        }
        if !self.is_many || out.json || self.is_csv {
            return Ok(());
        }
        let all: [u64; COLUMNS.len()] =
            std::array::from_fn(|column| self.tally.values().map(|counts| counts[column]).sum());
        let shown = COLUMNS.len() - usize::from(all[COLUMNS.len() - 1] == 0);
        let row = |disks: &str, cells: [String; COLUMNS.len()]| {
            format!("{disks:>5}{}", cells.map(|cell| format!("{cell:>12}"))[..shown].concat())
        };
        out.line(format_args!("\n{}", row("disks", COLUMNS.map(str::to_owned))))?;
        for (disks, counts) in &self.tally {
            out.line(row(
                &disks.map_or("?".to_owned(), |disks| disks.to_string()),
                counts.map(|count| count.to_string()),
            ))?;
        }
        out.line(row("all", all.map(|count| count.to_string())))
    }
}

fn name(Identity { id, .. }: &Identity) -> String {
    let name = serde_json::from_str(id.get()).unwrap_or_else(|_| id.get().to_owned());
    match name.as_str() {
        "-" => "stdin".to_owned(),
        long if long.len() > LONGEST_NAME => excerpt(long),
        name => escape(name),
    }
}
