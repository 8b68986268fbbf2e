//! The statements that look something up.

use std::collections::HashMap;
use std::time::Duration;

use super::pool::Pool;
use super::rows::{self, blob, end_number, number, numbers};
use crate::error::Error;
use crate::model::{Request, Revision, Scope, SessionId};
use crate::store::batcher::Answers;
use crate::store::columns::{self, Columns, name_text};
use crate::store::interface::{
    IDLE_BATCH, Idle, Latest, LogKey, READ_MOVES, READ_REVISIONS, Receipt, SEARCHED_REVISIONS,
    State,
};

/// A session to load, and what the server has of it.
pub type Load = (SessionId, Option<(LogKey, State)>);

pub async fn load(pool: &Pool, loads: &[Load]) -> Answers<Latest> {
    let known = |value: fn(&State) -> u64| {
        numbers(loads, |(_, known)| known.as_ref().map_or(0, |(_, state)| value(state)))
    };
    let parameters = [
        numbers(loads, |(id, _)| id.0),
        // No session has the key 0.
        numbers(loads, |(_, known)| known.as_ref().map_or(0, |(key, _)| *key)),
        known(|state| state.head.revision),
        known(|state| state.head.written_at),
        known(|state| state.counts.refused),
        known(|state| state.counts.hints),
        known(|state| state.counts.solutions),
        known(|state| end_number(state.end).unsigned_abs()),
    ];
    let sql = "SELECT place, (stored).* FROM hanoi_load($1, $2, $3, $4, $5, $6, $7, $8)";
    let found = pool.query(sql, &parameters).await?;
    let by_place: HashMap<_, _> = found.iter().map(|row| (row.integer("place"), row)).collect();
    let latest = |place| match by_place.get(&Some(place)) {
        None => Ok(Latest::Same),
        Some(row) if row.integer("key").is_none() => Ok(Latest::Gone),
        Some(row) => Ok(Latest::Other(Box::new(rows::session(row)?))),
    };
    Ok((1..).take(loads.len()).map(latest).collect())
}

pub async fn list(
    pool: &Pool,
    scope: Scope,
    after: LogKey,
    count: u32,
) -> Result<Vec<(LogKey, SessionId)>, Error> {
    let page = |of| {
        format!(
            "(SELECT key, id FROM hanoi_sessions WHERE {of} AND ended = 0 AND key > $1 ORDER BY key LIMIT $2)"
        )
    };
    let (sql, text) = match scope {
        Scope::All => (page("true"), String::new()),
        Scope::OwnedBy(owner) => (page("owner = $3"), owner),
        Scope::OwnedByOrShared(owner) => (
            format!("{} UNION {} ORDER BY key LIMIT $2", page("owner = $3"), page("shared")),
            owner,
        ),
        Scope::Assigned(label) => (page("assigned AND label = $3"), label),
    };
    let found = pool.query(&sql, &[number(after), number(count), blob(text)]).await?;
    found.iter().map(|row| Ok((row.key("key")?, SessionId(row.number("id")?)))).collect()
}

pub async fn assignments(pool: &Pool, count: u32) -> Result<Vec<(SessionId, u64)>, Error> {
    let sql = "SELECT min(id) AS id, count(*) AS students FROM hanoi_sessions WHERE assigned AND ended = 0
               GROUP BY label ORDER BY min(key) DESC LIMIT $1";
    let found = pool.query(sql, &[number(count)]).await?;
    found.iter().map(|row| Ok((SessionId(row.number("id")?), row.number("students")?))).collect()
}

pub async fn read_log(
    pool: &Pool,
    key: LogKey,
    first: u64,
    last: u64,
) -> Result<Vec<Revision>, Error> {
    let (order, near) = match first <= last {
        true => ("ASC", first..=last.min(first + READ_REVISIONS - 1)),
        false => ("DESC", last.max(first.saturating_sub(READ_REVISIONS - 1))..=first),
    };
    let sql = format!(
        "SELECT * FROM (
             SELECT *, sum(length(played)) OVER (ORDER BY revision {order}) - length(played) AS bytes_before
             FROM hanoi_revisions WHERE session = $1 AND revision BETWEEN $2 AND $3) AS near
         WHERE bytes_before < $4 ORDER BY revision {order}"
    );
    let parameters =
        [number(key), number(*near.start()), number(*near.end()), number(2 * READ_MOVES)];
    pool.query(&sql, &parameters).await?.iter().map(|row| Ok(columns::revision(row)?)).collect()
}

pub async fn last_play_below(
    pool: &Pool,
    key: LogKey,
    top: u64,
    moves: u64,
) -> Result<Option<u64>, Error> {
    let sql = "SELECT revision FROM hanoi_revisions WHERE session = $1 AND revision <= $2 AND revision > $2 - $4
               AND undone = 0 AND moves - length(played) / 2 < $3 ORDER BY revision DESC LIMIT 1";
    let found = pool
        .query(sql, &[number(key), number(top), number(moves), number(SEARCHED_REVISIONS)])
        .await?;
    Ok(found.first().map(|row| row.number("revision")).transpose()?)
}

/// A commit whose wait for the standby was cut short is visible, and not yet safe. Rewriting its
/// receipt makes this statement wait for the standby in its place.
pub async fn receipt(pool: &Pool, request: &Request) -> Result<Option<Receipt>, Error> {
    let sql = "UPDATE hanoi_receipts SET refused = refused WHERE request_id = $1 AND author = $2 AND target = $3
               RETURNING fingerprint, session, revision, refused, hanoi_commit_synced()";
    let target = number(request.target.map_or(0, |id| id.0));
    let found = pool
        .write(sql, &[blob(&*request.id), blob(name_text(request.by.as_ref())), target])
        .await?;
    Ok(found.first().map(columns::receipt).transpose()?)
}

pub async fn idle(pool: &Pool, ttl: Duration) -> Result<Idle, Error> {
    let sql = "
        UPDATE hanoi_sessions SET idle_since = touched_at WHERE key = ANY (ARRAY(
            SELECT key FROM hanoi_sessions WHERE ended = 0 AND idle_since <= hanoi_now() - $1
            ORDER BY idle_since LIMIT $2 FOR UPDATE SKIP LOCKED))
        RETURNING id, revision, touched_at <= hanoi_now() - $1 AS is_idle, hanoi_commit_unsynced()";
    let found = pool.query(sql, &[number(ttl.as_millis()), number(IDLE_BATCH)]).await?;
    let idle = found.iter().filter(|row| row.integer("is_idle") == Some(1));
    let sessions = idle.map(|row| Ok((SessionId(row.number("id")?), row.number("revision")?)));
    Ok(Idle {
        sessions: sessions.collect::<Result<_, Error>>()?,
        has_more: found.len() == IDLE_BATCH,
    })
}

/// Has every server announce its changes to this session from now on, unless its row is locked.
/// Says whether that is so, or there is no such session.
pub async fn mark_watched(pool: &Pool, id: SessionId) -> Result<bool, Error> {
    let sql = "
        WITH marked AS (
            UPDATE hanoi_sessions SET was_watched = true WHERE key = (
                SELECT key FROM hanoi_sessions WHERE id = $1 AND NOT was_watched FOR NO KEY UPDATE SKIP LOCKED)
            RETURNING hanoi_commit_unsynced())
        SELECT FROM hanoi_sessions WHERE id = $1 AND NOT was_watched AND NOT EXISTS (SELECT FROM marked)";
    Ok(pool.query(sql, &[number(id.0)]).await?.is_empty())
}

pub async fn keep_logs(pool: &Pool, keys: &[LogKey], time: Duration) -> Result<(), Error> {
    let sql = "UPDATE hanoi_sessions SET kept_until = hanoi_now() + $2 WHERE key = ANY (ARRAY(
                   SELECT key FROM hanoi_sessions WHERE ended <> 0 AND key = ANY ($1) FOR UPDATE SKIP LOCKED))
               RETURNING hanoi_commit_unsynced()";
    pool.query(sql, &[numbers(keys, |key| *key), number(time.as_millis())]).await.map(drop)
}
