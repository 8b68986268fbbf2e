//! The queries that only read. `migrations/` describes the tables.

use rusqlite::types::{Type, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Result, Row, params};

use crate::model::{Request, Revision, Scope, SessionId, Setup};
use crate::store::columns::{self, BadColumn, Columns, last_move_bytes, name_text};
use crate::store::interface::{
    LogKey, READ_MOVES, READ_REVISIONS, Receipt, SEARCHED_REVISIONS, StoredSession,
};

/// rusqlite would ask SQLite for the names again at each reading.
pub struct NamedRow<'a> {
    names: &'a [String],
    row: &'a Row<'a>,
}

impl NamedRow<'_> {
    fn value(&self, column: &str) -> Option<ValueRef<'_>> {
        self.row.get_ref(self.names.iter().position(|name| name == column)?).ok()
    }
}

impl Columns for NamedRow<'_> {
    fn integer(&self, column: &str) -> Option<i64> {
        self.value(column)?.as_i64().ok()
    }

    fn bytes(&self, column: &str) -> Option<&[u8]> {
        self.value(column)?.as_bytes().ok()
    }
}

impl From<BadColumn> for rusqlite::Error {
    fn from(bad: BadColumn) -> Self {
        Self::FromSqlConversionFailure(usize::MAX, Type::Null, bad.into())
    }
}

/// Hands each row to `take`, for as long as that says to go on.
pub fn each_row<E: From<rusqlite::Error>>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    mut take: impl FnMut(&NamedRow<'_>) -> Result<bool, E>,
) -> Result<(), E> {
    let mut statement = db.prepare_cached(sql)?;
    let names: Vec<String> = statement.column_names().map(Into::into).collect();
    let mut rows = statement.query(params)?;
    while let Some(row) = rows.next()?
        && take(&NamedRow { names: &names, row })?
    {}
    Ok(())
}

/// Reads each session with its last revision alone. It writes nothing, so it works on a full disk.
pub fn each_session<E: From<rusqlite::Error>>(
    db: &Connection,
    mut take: impl FnMut(StoredSession) -> Result<(), E>,
) -> Result<(), E> {
    let sql = "
        SELECT key, id, rules, allow_reverse, start, s.last_move AS start_last_move, goal, label,
               owner, shared, assigned, created_at, refused, hints, solutions, coalesce(revision, 0) AS revision,
               position, r.last_move AS last_move, moves, top, logged, written_at,
               tries, try_started_at, best_moves, best_millis, best_revision
        FROM sessions s LEFT JOIN revisions r
        ON session = key AND revision = (SELECT max(revision) FROM revisions WHERE session = key)";
    each_row(db, sql, [], |row| {
        take(columns::session(row).map_err(rusqlite::Error::from)?).map(|()| true)
    })
}

/// Each form reads only ranges of an index, so a page costs the same however many sessions exist.
pub fn list(
    db: &Connection,
    scope: &Scope,
    after: LogKey,
    count: u32,
) -> Result<Vec<(LogKey, SessionId)>> {
    let read = |row: &Row<'_>| Ok((row.get("key")?, SessionId(row.get("id")?)));
    let (sql, text) = match scope {
        Scope::All => {
            let sql = "SELECT key, id FROM sessions WHERE key > ?1 ORDER BY key LIMIT ?2";
            return db.prepare_cached(sql)?.query_map(params![after, count], read)?.collect();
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
        Scope::Assigned(label) => (
            "SELECT key, id FROM sessions INDEXED BY assigned_sessions
             WHERE assigned AND label = ?3 AND key > ?1 ORDER BY key LIMIT ?2",
            label,
        ),
    };
    db.prepare_cached(sql)?.query_map(params![after, count, text], read)?.collect()
}

pub fn assignments(db: &Connection, count: u32) -> Result<Vec<(SessionId, u64)>> {
    let sql = "SELECT id, students FROM sessions JOIN (
                   SELECT min(key) AS first_key, count(*) AS students FROM sessions INDEXED BY assigned_sessions
                   WHERE assigned GROUP BY label ORDER BY first_key DESC LIMIT ?)
               ON key = first_key ORDER BY key DESC";
    let read = |row: &Row<'_>| Ok((SessionId(row.get("id")?), row.get("students")?));
    db.prepare_cached(sql)?.query_map([count], read)?.collect()
}

/// Whether some puzzle other than that of `setup` is set under its label.
pub fn has_other_puzzle(db: &Connection, Setup { label, puzzle, .. }: &Setup) -> Result<bool> {
    let sql = "SELECT 1 FROM sessions WHERE assigned AND label = ?
               AND (rules, allow_reverse, start, last_move, goal) != (?, ?, ?, ?, ?)";
    db.prepare_cached(sql)?.exists(params![
        label,
        puzzle.rules().name(),
        puzzle.allow_reverse(),
        puzzle.start().to_string(),
        last_move_bytes(puzzle.start_state().last_move),
        puzzle.goal().to_string(),
    ])
}

pub fn is_assigned(db: &Connection, Setup { label, owner, .. }: &Setup) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM sessions WHERE assigned AND label = ? AND owner = ?")?
        .exists(params![label, name_text(owner.as_ref())])
}

/// The columns of a revision, with its moves from wherever they are.
pub const REVISIONS: &str = "
    SELECT session, revision, position, last_move, moves, top, logged, written_at, beneath, undone, author,
           tries, try_started_at, best_moves, best_millis, best_revision,
           iif(listed = 0, played,
               (SELECT played FROM move_lists l WHERE l.session = r.session AND l.revision = r.revision)) AS played
    FROM revisions r";

pub fn read_log(db: &Connection, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>> {
    let order = if first <= last { "ASC" } else { "DESC" };
    let sql = format!(
        "{REVISIONS} WHERE session = ?1 AND revision BETWEEN ?2 AND ?3 ORDER BY revision {order}"
    );
    let (mut found, mut moves) = (Vec::new(), 0);
    each_row(db, &sql, params![key, first.min(last), first.max(last)], |row| -> Result<bool> {
        let revision = columns::revision(row)?;
        moves += revision.played.len();
        found.push(revision);
        Ok(moves < READ_MOVES && (found.len() as u64) < READ_REVISIONS)
    })?;
    Ok(found)
}

pub fn last_play_below(db: &Connection, key: LogKey, top: u64, moves: u64) -> Result<Option<u64>> {
    let sql = "SELECT revision FROM revisions WHERE session = ?1 AND revision <= ?2 AND revision > ?2 - ?4
               AND undone = 0 AND moves - listed - length(played) / 2 < ?3 ORDER BY revision DESC LIMIT 1";
    let parameters = params![key, top, moves, SEARCHED_REVISIONS];
    db.prepare_cached(sql)?.query_row(parameters, |row| row.get("revision")).optional()
}

pub fn receipt(db: &Connection, request: &Request) -> Result<Option<Receipt>> {
    let sql = "SELECT fingerprint, session, revision, refused FROM receipts
               WHERE request_id = ? AND author = ? AND target = ?";
    let (by, target) = (name_text(request.by.as_ref()), request.target.map_or(0, |id| id.0));
    let mut found = None;
    each_row(db, sql, params![request.id, by, target], |row| -> Result<bool> {
        found = Some(columns::receipt(row)?);
        Ok(false)
    })?;
    Ok(found)
}
