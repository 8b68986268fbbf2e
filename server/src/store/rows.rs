//! Every query. `migrations/` describes the tables.

use std::sync::Arc;

use hanoi_puzzle::{Disk, Move, Position, Rules, Spec, State, Step};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use crate::access::Scope;
use crate::session::{Cursor, Head, Live, Millis, Revision, Session, SessionId};

/// Names a write that may be retried.
pub(super) struct Request<'a> {
    pub id: &'a str,
    pub by: Option<&'a Arc<str>>,
    pub target: Option<SessionId>,
}

/// What such a write came to.
pub(super) struct Receipt {
    pub fingerprint: [u8; 16],
    pub session: SessionId,
    pub revision: u64,
}

pub(super) fn insert_session(db: &Connection, session: &Session) -> Result<i64> {
    let Session { id, puzzle, label, owner, shared, created_at, .. } = session;
    db.prepare_cached(
        "INSERT INTO sessions (id, rules, allow_reverse, start, last_move, goal, label, owner, shared, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .insert(params![
        id.0,
        puzzle.rules().name(),
        puzzle.allow_reverse(),
        puzzle.start().to_string(),
        encode(puzzle.start_state().last_move.as_slice()),
        puzzle.goal().to_string(),
        label,
        name_text(owner.as_ref()),
        shared,
        created_at,
    ])
}

/// Reads each session with its last revision, and none of the rest of its log.
pub(super) fn each_session(db: &Connection, mut take: impl FnMut(Session)) -> Result<()> {
    let mut statement = db.prepare(
        "SELECT revision, position, r.last_move, moves, top, logged, written_at,
                rules, allow_reverse, start, s.last_move, goal, key, id, label, owner, shared, created_at
         FROM sessions s LEFT JOIN revisions r
         ON session = key AND revision = (SELECT max(revision) FROM revisions WHERE session = key)",
    )?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let spec = Spec {
            rules: Rules::from_name(row.get_ref(7)?.as_str()?).ok_or_else(|| malformed(7))?,
            allow_reverse: row.get(8)?,
            start: Some(position(row, 9)?),
            last_move: moves(row, 10)?.pop().map(Into::into),
            goal: Some(position(row, 11)?),
            ..Spec::default()
        };
        let puzzle = spec.resolve().map_err(|_| malformed(9))?;
        let created_at = row.get(17)?;
        let head = match row.get::<_, Option<u64>>(0)? {
            Some(_) => head(row)?,
            None => Head::first(&puzzle, created_at),
        };
        if (head.state.position.pegs(), head.state.position.disks())
            != (puzzle.pegs(), puzzle.disks())
        {
            return Err(malformed(1));
        }
        take(Session {
            key: row.get(12)?,
            id: SessionId(row.get(13)?),
            puzzle,
            label: row.get(14)?,
            owner: name(row, 15)?,
            shared: row.get(16)?,
            created_at,
            live: Live::new(head),
        });
    }
    Ok(())
}

/// Each form reads only ranges of an index, so a page costs the same however many sessions exist.
pub(super) fn list(
    db: &Connection,
    scope: &Scope,
    after: i64,
    count: u32,
) -> Result<Vec<SessionId>> {
    let id = |row: &Row<'_>| row.get(1).map(SessionId);
    let (sql, owner) = match scope {
        Scope::All => {
            let sql = "SELECT key, id FROM sessions WHERE key > ?1 ORDER BY key LIMIT ?2";
            return db.prepare_cached(sql)?.query_map(params![after, count], id)?.collect();
        }
        Scope::OwnedBy(owner) => (
            "SELECT key, id FROM sessions INDEXED BY sessions_by_owner
             WHERE owner = ?3 AND owner != '' AND key > ?1 ORDER BY key LIMIT ?2",
            owner,
        ),
        Scope::OwnedByOrShared(owner) => (
            "SELECT key, id FROM sessions INDEXED BY sessions_by_owner WHERE owner = ?3 AND owner != '' AND key > ?1
             UNION SELECT key, id FROM sessions INDEXED BY shared_sessions WHERE shared AND key > ?1
             ORDER BY key LIMIT ?2",
            owner,
        ),
    };
    db.prepare_cached(sql)?.query_map(params![after, count, owner], id)?.collect()
}

pub(super) fn insert_revision(db: &Connection, key: i64, revision: &Revision) -> Result<()> {
    let Revision { head, played, undone, beneath, by } = revision;
    db.prepare_cached("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            key,
            head.revision,
            head.state.position.to_string(),
            encode(head.state.last_move.as_slice()),
            head.standing.moves,
            head.standing.top,
            head.logged,
            head.written_at,
            beneath,
            undone,
            name_text(by.as_ref()),
            encode(played),
        ])?;
    Ok(())
}

pub(super) fn revision(db: &Connection, key: i64, revision: u64) -> Result<Revision> {
    let found = revisions_after(db, key, revision.saturating_sub(1), 1, usize::MAX)?.pop();
    found
        .filter(|found| found.head.revision == revision)
        .ok_or(rusqlite::Error::QueryReturnedNoRows)
}

/// At least one revision, and no more once either bound is reached. A gap is an error.
pub(super) fn revisions_after(
    db: &Connection,
    key: i64,
    seen: u64,
    most: usize,
    most_moves: usize,
) -> Result<Vec<Revision>> {
    let mut statement = db.prepare_cached(
        "SELECT revision, position, last_move, moves, top, logged, written_at, beneath, undone, author, played
         FROM revisions WHERE session = ? AND revision > ? ORDER BY revision",
    )?;
    let mut rows = statement.query(params![key, seen])?;
    let (mut found, mut moves_found) = (Vec::new(), 0);
    while found.len() < most
        && moves_found < most_moves
        && let Some(row) = rows.next()?
    {
        let revision = Revision {
            head: head(row)?,
            beneath: row.get(7)?,
            undone: row.get(8)?,
            by: name(row, 9)?,
            played: moves(row, 10)?,
        };
        if revision.head.revision != seen + 1 + found.len() as u64
            || revision.beneath >= revision.head.revision
        {
            return Err(malformed(0));
        }
        moves_found += revision.played.len();
        found.push(revision);
    }
    if found.is_empty() { Err(rusqlite::Error::QueryReturnedNoRows) } else { Ok(found) }
}

pub(super) fn insert_receipt(
    db: &Connection,
    request: &Request<'_>,
    receipt: &Receipt,
    now: Millis,
) -> Result<()> {
    let (Request { id, by, target }, Receipt { fingerprint, session, revision }) =
        (request, receipt);
    db.prepare_cached("INSERT INTO receipts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?.execute(
        params![
            id,
            name_text(*by),
            target.map_or(0, |id| id.0),
            fingerprint,
            session.0,
            revision,
            now
        ],
    )?;
    Ok(())
}

pub(super) fn receipt(db: &Connection, request: &Request<'_>) -> Result<Option<Receipt>> {
    db.prepare_cached("SELECT fingerprint, session, revision FROM receipts WHERE request_id = ? AND author = ? AND target = ?")?
        .query_row(params![request.id, name_text(request.by), request.target.map_or(0, |id| id.0)], |row| {
            Ok(Receipt { fingerprint: row.get(0)?, session: SessionId(row.get(1)?), revision: row.get(2)? })
        })
        .optional()
}

/// Says whether any were that old.
pub(super) fn forget_some_receipts(db: &Connection, before: Millis) -> Result<bool> {
    let sql = "DELETE FROM receipts WHERE written_at < ? AND seq IN (SELECT seq FROM receipts ORDER BY seq LIMIT 64)";
    Ok(db.prepare_cached(sql)?.execute([before])? > 0)
}

/// The log stays for now: removing a long one at once would stall every other write.
pub(super) fn move_to_trash(db: &Connection, key: i64) -> Result<()> {
    db.prepare_cached("DELETE FROM sessions WHERE key = ?")?.execute([key])?;
    db.prepare_cached("INSERT INTO trash VALUES (?)")?.execute([key])?;
    Ok(())
}

pub(super) fn trash(db: &Connection) -> Result<Vec<i64>> {
    db.prepare("SELECT session FROM trash")?.query_map([], |row| row.get(0))?.collect()
}

/// Removes a little of a deleted session's log, and says whether there may be more.
pub(super) fn purge_some(db: &Connection, key: i64) -> Result<bool> {
    let sql = "DELETE FROM revisions WHERE session = ?1
               AND revision > (SELECT max(revision) FROM revisions WHERE session = ?1) - 16";
    let removed = db.prepare_cached(sql)?.execute([key])?;
    if removed == 0 {
        db.prepare_cached("DELETE FROM trash WHERE session = ?")?.execute([key])?;
    }
    Ok(removed > 0)
}

/// From the first seven columns of a row.
fn head(row: &Row<'_>) -> Result<Head> {
    Ok(Head {
        revision: row.get(0)?,
        state: State { position: position(row, 1)?, last_move: moves(row, 2)?.pop() },
        standing: Cursor { moves: row.get(3)?, top: row.get(4)? },
        logged: row.get(5)?,
        written_at: row.get(6)?,
    })
}

fn position(row: &Row<'_>, column: usize) -> Result<Position> {
    row.get_ref(column)?.as_str()?.parse().map_err(|_| malformed(column))
}

fn encode(moves: &[Move]) -> Vec<u8> {
    moves.iter().flat_map(|played| [played.disk.number(), played.step().to_byte()]).collect()
}

fn moves(row: &Row<'_>, column: usize) -> Result<Vec<Move>> {
    let decode = |bytes: &[u8]| {
        let Step { from, to } = Step::from_byte(*bytes.get(1)?)?;
        Some(Move { disk: Disk::new(bytes[0].into())?, from, to })
    };
    let decoded: Option<_> = row.get_ref(column)?.as_blob()?.chunks(2).map(decode).collect();
    decoded.ok_or_else(|| malformed(column))
}

fn name_text(name: Option<&Arc<str>>) -> &str {
    name.map_or("", |name| name)
}

fn name(row: &Row<'_>, column: usize) -> Result<Option<Arc<str>>> {
    Ok(Some(row.get_ref(column)?.as_str()?).filter(|name| !name.is_empty()).map(Arc::from))
}

fn malformed(column: usize) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(
        column,
        Type::Text,
        "it holds a value that no release writes".into(),
    )
}
