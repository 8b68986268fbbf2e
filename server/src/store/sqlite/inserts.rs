//! The statements that add rows.

use rusqlite::{Connection, Result, params};

use crate::model::{Counts, Millis, Request, Revision, Setup};
use crate::store::columns::{last_move_bytes, name_text, tries_values};
use crate::store::interface::{LogKey, NEVER_IDLE, Receipt};

/// The most moves that a row of `revisions` holds itself.
const INLINE_MOVES: usize = 32;

/// With no `key`, the session gets the next.
pub fn session(
    db: &Connection,
    key: Option<LogKey>,
    setup: &Setup,
    counts: Counts,
) -> Result<LogKey> {
    let Setup { id, puzzle, label, owner, shared, assigned, created_at } = setup;
    db.prepare_cached(
        "INSERT INTO sessions (key, id, rules, allow_reverse, start, last_move, goal, label, owner, shared,
                               created_at, idle_since, refused, hints, solutions, assigned)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .insert(params![
        key,
        id.0,
        puzzle.rules().name(),
        puzzle.allow_reverse(),
        puzzle.start().to_string(),
        last_move_bytes(puzzle.start_state().last_move),
        puzzle.goal().to_string(),
        label,
        name_text(owner.as_ref()),
        shared,
        created_at,
        if *assigned { NEVER_IDLE } else { *created_at },
        counts.refused,
        counts.hints,
        counts.solutions,
        assigned,
    ])
}

pub fn revision(db: &Connection, key: LogKey, revision: &Revision) -> Result<()> {
    let Revision { head, played, undone, beneath, by } = revision;
    let (inline, listed) = match played.len() <= INLINE_MOVES {
        true => (played.as_bytes(), 0),
        false => {
            db.prepare_cached(
                "INSERT INTO move_lists (session, revision, played) VALUES (?, ?, ?)",
            )?
            .execute(params![key, head.revision, played.as_bytes()])?;
            (&[][..], played.len())
        }
    };
    let [tries, try_started_at, best_moves, best_millis, best_revision] = tries_values(&head.tries);
    let sql = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.prepare_cached(sql)?.execute(params![
        key,
        head.revision,
        head.state.position.to_string(),
        last_move_bytes(head.state.last_move),
        head.standing.moves,
        head.standing.top,
        head.logged,
        head.written_at,
        beneath,
        undone,
        name_text(by.as_ref()),
        inline,
        listed,
        tries,
        try_started_at,
        best_moves,
        best_millis,
        best_revision,
    ])?;
    Ok(())
}

/// Says whether it was new.
pub fn receipt(
    db: &Connection,
    request: &Request,
    receipt: Receipt,
    written_at: Millis,
) -> Result<bool> {
    let Receipt { fingerprint, session, revision, refused } = receipt;
    let (by, target) = (name_text(request.by.as_ref()), request.target.map_or(0, |id| id.0));
    let added = db
        .prepare_cached(
            "INSERT INTO receipts (request_id, author, target, fingerprint, session, revision, refused, written_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        )?
        .execute(params![request.id, by, target, fingerprint, session.0, revision, refused, written_at])?;
    Ok(added > 0)
}
