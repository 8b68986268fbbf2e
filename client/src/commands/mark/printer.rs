//! The marks of all the programs: for people, for a spreadsheet, or as JSON.

use hanoi_puzzle::mark::{Diagnosis, End, Run};
use hanoi_puzzle::text::{escape, escape_name};
use serde_json::Value;

use super::program::Marked;
use crate::csv_output::write_row;
use crate::failure::Result;
use crate::output::Output;
use crate::table;

const COLUMNS: [&str; 5] = ["id", "solved", "diagnosis", "feedback", "runs"];
const WIDTH: usize = 80;

pub fn print(marked: &[Marked], sizes: usize, is_csv: bool, out: &mut Output) -> Result<()> {
    if out.json {
        marked.iter().try_for_each(|one| out.object(one))
    } else if is_csv {
        // Without the byte order mark, Excel reads the file in the system's code page.
        out.bytes("\u{feff}".as_bytes())?;
        write_row(out, COLUMNS.map(Value::from))?;
        marked.iter().try_for_each(|one| {
            let (marks, diagnosis) = (&one.marks, one.marks.diagnosis.map(Diagnosis::name));
            let row: [Value; 5] = [
                (&*one.id).into(),
                marks.solved.into(),
                diagnosis.into(),
                (&*marks.feedback).into(),
                runs(one).into(),
            ];
            write_row(out, row)
        })
    } else {
        let line = |one: &Marked| {
            let diagnosis = one.marks.diagnosis.map_or("-", Diagnosis::name).to_owned();
            vec![
                escape_name(&one.id),
                diagnosis,
                runs(one),
                format!("{} of {sizes}", one.marks.solved),
            ]
        };
        let header = ["id", "diagnosis", "runs", "solved"].map(str::to_owned).into();
        table::print(out, &Vec::from_iter([header].into_iter().chain(marked.iter().map(line))), 3)?;
        marked.iter().try_for_each(|one| print_feedback(one, sizes, out))
    }
}

/// `solved 1..2, illegal 3..6`.
fn runs(marked: &Marked) -> String {
    let result = |run: &Run| match run.end {
        End::Exited => run.verdict.outcome_name(),
        _ if run.is_solved() => run.verdict.outcome_name(),
        end => end.name(),
    };
    let span = |runs: &[Run]| match (runs[0].disks, runs[runs.len() - 1].disks) {
        (first, last) if first == last => format!("{} {first}", result(&runs[0])),
        (first, last) => format!("{} {first}..{last}", result(&runs[0])),
    };
    let spans = marked.marks.runs.chunk_by(|one, next| result(one) == result(next)).map(span);
    if marked.build_error.is_some() {
        "not built".to_owned()
    } else {
        Vec::from_iter(spans).join(", ")
    }
}

/// A program that solves every size in the fewest moves needs no paragraph.
fn print_feedback(
    Marked { id, marks, build_error }: &Marked,
    sizes: usize,
    out: &mut Output,
) -> Result<()> {
    let is_perfect = |run: &Run| {
        run.end == End::Exited && run.verdict.result.as_ref().is_ok_and(|it| it.is_shortest())
    };
    if marks.solved == sizes && marks.runs.iter().all(is_perfect) {
        return Ok(());
    }
    out.line(format_args!("\n{}", escape_name(id)))?;
    let wrapping = textwrap::Options::new(WIDTH).initial_indent("  ").subsequent_indent("  ");
    out.line(textwrap::fill(&marks.feedback, wrapping))?;
    let error = build_error.as_ref().or(marks.runs.iter().find_map(|run| run.stderr.as_ref()));
    let mut lines = error.into_iter().flat_map(|error| error.lines());
    lines.try_for_each(|line| {
        out.line(format_args!("  | {}", escape(&line.replace('\t', "    "))))
    })?;
    // What only the teacher can mend is an option for the reader.
    let failed =
        marks.runs.iter().rfind(|run| !run.is_solved()).filter(|_| marks.diagnosis.is_none());
    let suggestion =
        failed.and_then(|run| run.verdict.suggestions.iter().find(|it| it.option != "disks"));
    suggestion.iter().try_for_each(|it| out.line(format_args!("  note: {}", it.message)))
}
