//! `new`, `show`, `list` and `hint`.

use hanoi_proto::{limits, v1};
use hanoi_puzzle::text::escape;

use crate::args::{List, New};
use crate::failure::{Failure, Result};
use crate::output::{Output, note};
use crate::{describe, json};
use hanoi_client::remote::{Remote, Snapshot};

pub async fn create(remote: &Remote, args: New) -> Result<Snapshot> {
    let puzzle = args.puzzle.resolve().map_err(Failure::usage)?;
    Ok(remote.create(&puzzle, args.label.unwrap_or_default(), args.shared).await?)
}

pub async fn new(remote: &Remote, args: New, out: &mut Output) -> Result<()> {
    let snapshot = create(remote, args).await?;
    out.result(json::Session::from(&snapshot), || &snapshot.session.id)
}

pub fn show(snapshot: &Snapshot, out: &mut Output) -> Result<()> {
    out.result(json::Session::from(snapshot), || describe::session(snapshot))
}

pub async fn hint(remote: &Remote, id: &str, out: &mut Output) -> Result<()> {
    let best = remote.hint(id).await?;
    out.result(json::Move::from(best), || best)
}

pub async fn list(remote: &Remote, args: List, out: &mut Output) -> Result<()> {
    let mut request = v1::ListSessionsRequest {
        page_size: limits::PAGE_SIZE,
        page_token: String::new(),
        owner: args.owner.unwrap_or_default(),
        all_owners: args.all,
        ..Default::default()
    };
    loop {
        let page = remote.list(&request).await?;
        if request.page_token.is_empty() && !out.json {
            match page.sessions.is_empty() {
                true => note("no sessions; `hanoi new` makes one"),
                false => out.line(row([
                    &"ID", &"RULES", &"DISKS", &"PEGS", &"MOVES", &"STATUS", &"OWNER", &"LABEL",
                ]))?,
            }
        }
        for session in page.sessions {
            let snapshot = Snapshot::new(Some(session))?;
            out.result(json::Session::from(&snapshot), || summary(&snapshot))?;
        }
        if page.next_page_token.is_empty() {
            return Ok(());
        }
        request.page_token = page.next_page_token;
    }
}

fn summary(Snapshot { session, puzzle, .. }: &Snapshot) -> String {
    let owner = match (escape(&session.owner), session.shared) {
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
