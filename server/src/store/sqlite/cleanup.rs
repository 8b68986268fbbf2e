//! Work that nobody waits for, done a little at a time between commits.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use rusqlite::{Connection, Result, params};

use super::file;
use super::reserve::Purpose;
use super::writer::{WAIT_FOR_READS, WriteConnection};
use crate::clock::ago;
use crate::model::{Counts, Millis, SessionId};
use crate::store::interface::{IDLE_BATCH, Idle, LogKey, RECEIPTS_KEPT};

/// How long each kind of work may keep the next commit waiting.
const TIME_SLICE: Duration = Duration::from_millis(2);
/// The most deleted sessions that one round of cleaning up looks at.
const PURGE_BATCH: usize = 1024;
/// After this long with no write, the log is moved into the file, where damage can be detected.
const CHECKPOINT_AFTER: Duration = Duration::from_secs(1);
/// Reads that overlap keep SQLite from ever starting its log over. Past this, writes wait for them.
const LONGEST_LOG: u64 = 128 << 20;

impl WriteConnection {
    /// Says whether more is waiting.
    pub fn clean_up(&mut self, counts: &HashMap<LogKey, Counts>) -> Result<bool> {
        let is_behind = self.with_space(Purpose::Removing, |writer| writer.tidy_tables(counts));
        // If that failed for lack of space, this may make some.
        self.checkpoint_if_due();
        is_behind
    }

    /// Stores `counts`, and forgets old receipts and deleted logs.
    fn tidy_tables(&mut self, counts: &HashMap<LogKey, Counts>) -> Result<bool> {
        let Self { db, trash, .. } = self;
        let transaction = db.unchecked_transaction()?;

        for (key, Counts { refused, hints, solutions }) in counts {
            let sql = "UPDATE sessions SET refused = refused + ?, hints = hints + ?, solutions = solutions + ?
                       WHERE key = ?";
            db.prepare_cached(sql)?.execute(params![refused, hints, solutions, key])?;
        }

        let (started, mut is_behind) = (Instant::now(), false);
        while !is_behind && forget_some_receipts(db, ago(RECEIPTS_KEPT))? {
            is_behind = started.elapsed() > TIME_SLICE;
        }

        let (started, mut purged) = (Instant::now(), 0);
        let unread = Vec::from_iter(
            trash
                .iter()
                .filter(|(_, readers)| readers.strong_count() == 0)
                .map(|(key, _)| *key)
                .take(PURGE_BATCH),
        );
        while let Some(key) = unread.get(purged).filter(|_| started.elapsed() <= TIME_SLICE) {
            purged += usize::from(!purge_some(db, *key)?);
        }
        transaction.commit()?;
        let gone: HashSet<_> = unread[..purged].iter().collect();
        trash.retain(|(key, _)| !gone.contains(key));
        Ok(is_behind || !unread.is_empty())
    }

    fn checkpoint_if_due(&mut self) {
        let changes = Some(self.db.total_changes());
        let wait = if self.last_commit.elapsed() >= CHECKPOINT_AFTER && changes != self.checkpointed
        {
            Duration::ZERO
        } else if file::log_bytes(&self.db) > LONGEST_LOG {
            WAIT_FOR_READS
        } else {
            return;
        };
        self.checkpointed = changes.filter(|_| self.checkpoint(wait));
    }

    pub fn idle(&self, ttl: Duration) -> Result<Idle> {
        let sql = "
            UPDATE sessions SET idle_since = coalesce(
                (SELECT written_at FROM revisions WHERE session = key ORDER BY revision DESC LIMIT 1), created_at)
            WHERE key IN (SELECT key FROM sessions WHERE idle_since <= ? ORDER BY idle_since LIMIT ?)
            RETURNING id, idle_since, (SELECT coalesce(max(revision), 0) FROM revisions WHERE session = key) AS revision";
        let (since, mut statement) = (ago(ttl), self.db.prepare_cached(sql)?);
        let mut rows = statement.query(params![since, IDLE_BATCH])?;
        let (mut sessions, mut seen) = (Vec::new(), 0);
        while let Some(row) = rows.next()? {
            seen += 1;
            if row.get::<_, Millis>("idle_since")? <= since {
                sessions.push((SessionId(row.get("id")?), row.get("revision")?));
            }
        }
        Ok(Idle { sessions, has_more: seen == IDLE_BATCH })
    }
}

/// Says whether any were that old.
pub fn forget_some_receipts(db: &Connection, before: Millis) -> Result<bool> {
    let sql = "DELETE FROM receipts WHERE written_at < ? AND seq IN (SELECT seq FROM receipts ORDER BY seq LIMIT 64)";
    Ok(db.prepare_cached(sql)?.execute([before])? > 0)
}

/// Removes a little of a deleted session's log, and says whether there may be more.
fn purge_some(db: &Connection, key: LogKey) -> Result<bool> {
    let steps = [
        "DELETE FROM move_lists WHERE session = ?1
         AND revision = (SELECT max(revision) FROM move_lists WHERE session = ?1)",
        "DELETE FROM revisions WHERE session = ?1
         AND revision > (SELECT max(revision) FROM revisions WHERE session = ?1) - 64",
    ];
    for sql in steps {
        if db.prepare_cached(sql)?.execute([key])? > 0 {
            return Ok(true);
        }
    }
    db.prepare_cached("DELETE FROM trash WHERE session = ?")?.execute([key])?;
    Ok(false)
}
