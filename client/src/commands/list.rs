//! `list`.

use hanoi_client::remote::{Remote, Snapshot};
use hanoi_proto::{limits, v1};
use hanoi_puzzle::text::{escape, escape_name};

use crate::args::List;
use crate::csv_output::{write_fields, write_row};
use crate::failure::{Failure, Result};
use crate::output::{Output, note};
use crate::{describe, json};

/// Paths into a session's JSON, with what a teacher looks for first.
#[rustfmt::skip]
const CSV_KEYS: [&str; 27] = [
    "id", "owner", "label", "status", "moves", "optimal", "stats/refused", "stats/undone", "stats/hints",
    "stats/solutions", "created_at", "updated_at", "solved_at", "remaining", "rules", "disks", "pegs",
    "allow_reverse", "shared", "revision", "optimal_certainty", "certainty", "start", "position", "goal",
    "last_move", "legal_moves",
];

pub async fn run(remote: &Remote, args: List, out: &mut Output) -> Result<()> {
    out.check_format(args.csv)?;
    let is_filtered = args.label.is_some() || args.status.is_some();
    let request = v1::ListSessionsRequest {
        owner: args.owner.unwrap_or_default(),
        all_owners: args.all,
        label: args.label,
        status: args.status.map(v1::SessionStatus::from).unwrap_or_default().into(),
        ..Default::default()
    };
    let mut is_empty = true;
    for_each(remote, request, |snapshot| {
        if std::mem::take(&mut is_empty) {
            header(args.csv, out)?;
        }
        let object = json::Session::from(&snapshot);
        if !args.csv {
            return out.result(object, || summary(&snapshot));
        }
        write_fields(out, &serde_json::to_value(object).map_err(Failure::usage)?, &CSV_KEYS)
    })
    .await?;

    if is_empty && args.csv {
        header(true, out)?;
    }
    if is_empty && !out.json {
        note(match (is_filtered, args.all) {
            (false, _) => "no sessions; `hanoi new` makes one",
            (true, true) => "no session matches",
            (true, false) => "no session matches; an admin sees everyone's with --all",
        });
    }
    Ok(())
}

/// Goes through every page that `request` leads to.
pub async fn for_each(
    remote: &Remote,
    mut request: v1::ListSessionsRequest,
    mut take: impl FnMut(Snapshot) -> Result<()>,
) -> Result<()> {
    request.page_size = limits::PAGE_SIZE;
    loop {
        let page = remote.list(&request).await?;
        page.sessions.into_iter().try_for_each(|session| take(Snapshot::new(Some(session))?))?;
        if page.next_page_token.is_empty() {
            return Ok(());
        }
        request.page_token = page.next_page_token;
    }
}

fn header(is_csv: bool, out: &mut Output) -> Result<()> {
    match (is_csv, out.json) {
        (true, _) => write_row(out, CSV_KEYS.map(|key| key.trim_start_matches("stats/").into())),
        (_, true) => Ok(()),
        _ => out.line(row([
            &"ID", &"RULES", &"DISKS", &"PEGS", &"MOVES", &"STATUS", &"OWNER", &"LABEL",
        ])),
    }
}

fn summary(Snapshot { session, puzzle, .. }: &Snapshot) -> String {
    let owner = match (escape_name(&session.owner), session.shared) {
        (owner, _) if owner.is_empty() => "-".to_owned(),
        (owner, true) => owner + " (shared)",
        (owner, false) => owner,
    };
    let status = describe::status(session.status());
    row([
        &session.id,
        &puzzle.rules(),
        &puzzle.disks(),
        &puzzle.pegs(),
        &session.moves,
        &status,
        &owner,
        &escape(&session.label),
    ])
}

fn row(
    [id, rules, disks, pegs, moves, status, owner, label]: [&dyn std::fmt::Display; 8],
) -> String {
    let row = format!(
        "{id:10}  {rules:8}  {disks:>5}  {pegs:>4}  {moves:>8}  {status:8}  {owner:16}  {label}"
    );
    row.trim_end().to_owned()
}
