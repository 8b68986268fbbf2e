//! `assign`, `results` and `unassign`.

use std::io::{self, IsTerminal, Write};

use hanoi_client::remote::{ErrorKind, Remote};
use hanoi_proto::ResultRow;
use hanoi_proto::v1::{GetResultsResponse, WorkStatus};
use hanoi_puzzle::text::{counted, escape, escape_name, excerpt};
use serde_json::{Value, json};

use crate::args::{Assign, Results, Unassign};
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::{describe, table};

const LABELS_IN_ADVICE: usize = 8;

pub async fn assign(remote: &Remote, args: Assign, out: &mut Output) -> Result<()> {
    let puzzle = args.puzzle.resolve().map_err(Failure::usage)?;
    let sessions = remote.assign(&puzzle, &args.label, args.names).await?;
    if out.json {
        return sessions.iter().try_for_each(|one| {
            out.object(json!({"name": one.name, "session": one.session_id, "new": one.is_new}))
        });
    }
    let made = sessions.iter().filter(|one| one.is_new).count();
    let others = match sessions.len() - made {
        0 => String::new(),
        others => format!("; {others} had it already"),
    };
    let (label, puzzle) = (escape(&args.label), describe::puzzle(&puzzle));
    out.line(format_args!("set {label} ({puzzle}) for {}{others}", counted(made, "student")))
}

pub async fn results(remote: &Remote, args: Results, out: &mut Output) -> Result<()> {
    out.check_format(args.csv)?;
    let results = fetch(remote, &args.label).await?;
    if args.csv {
        return out.bytes(results.to_csv().as_bytes());
    }
    if out.json {
        return results.rows().try_for_each(|row| out.object(row));
    }
    let text = |cell: Value| match cell {
        Value::Null => "-".to_owned(),
        Value::String(text) => escape_name(&text),
        number => number.to_string(),
    };
    let header = Vec::from(ResultRow::COLUMNS.map(String::from));
    let rows = results.rows().map(|row| Vec::from(row.cells().map(text)));
    table::print(out, &Vec::from_iter(std::iter::once(header).chain(rows)), 2)
}

pub async fn unassign(remote: &Remote, args: Unassign, out: &mut Output) -> Result<()> {
    let results = fetch(remote, &args.label).await?.results;
    let count = |status| results.iter().filter(|one| one.status() == status).count();
    let (students, solved, playing) =
        (results.len(), count(WorkStatus::Solved), count(WorkStatus::Playing));
    let (label, not_started) = (escape(&args.label), students - solved - playing);
    let at_stake = format!(
        "{label} is set for {}: {solved} solved, {playing} playing, {not_started} not started",
        counted(students, "student")
    );
    if out.json {
        note(at_stake)
    } else {
        out.line(at_stake)?
    }
    out.flush()?;

    if !args.dry_run {
        if solved + playing > 0 && !args.yes && io::stdin().is_terminal() && !is_confirmed() {
            return Err(Failure::new(Exit::Refused, "nothing was deleted"));
        }
        remote.unassign(&args.label).await?;
    }
    let summary = json!({"students": students, "solved": solved, "playing": playing, "deleted": !args.dry_run});
    out.result(summary, || match args.dry_run {
        true => "without --dry-run, their moves and results would be deleted".to_owned(),
        false => format!("deleted {label}, with its moves and results"),
    })
}

fn is_confirmed() -> bool {
    let _ = write!(io::stderr(), "Delete their moves and results? [y/N] ");
    let answer = io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default();
    ["y", "yes"].contains(&&*answer.trim().to_lowercase())
}

/// For a label that has no work, the error names those that have.
async fn fetch(remote: &Remote, label: &str) -> Result<GetResultsResponse> {
    let error = match remote.results(label).await {
        Err(error) if error.kind == ErrorKind::AssignmentNotFound => error,
        found => return Ok(found?),
    };
    let latest = remote.assignments().await?.into_iter().take(LABELS_IN_ADVICE);
    let labels: Vec<_> = latest.map(|one| format!("\"{}\"", excerpt(&one.label))).collect();
    Err(match labels.is_empty() {
        true => Failure::from(error).and("`hanoi assign` sets some"),
        false => {
            Failure::from(error).and(format_args!("the latest labels are {}", labels.join(", ")))
        }
    })
}
