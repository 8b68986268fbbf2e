//! Work that nobody waits for, done a little at a time between commits.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::rows;
use super::writer::TURN;
use crate::session::{Millis, Registry, Session, SessionId};

/// Callers are promised ten minutes.
const RECEIPTS_KEPT: Millis = 15 * 60 * 1000;
const EXPIRIES_PER_TURN: usize = 1024;

pub(super) struct Chores {
    ttl: Option<Millis>,
    /// Each session, by a time no later than its last write. Empty without a `ttl`.
    idle: BinaryHeap<Reverse<(Millis, SessionId)>>,
    /// Deleted sessions whose logs remain. One that is still held has a stream to finish.
    trash: VecDeque<(i64, Weak<Session>)>,
}

impl Chores {
    pub fn new(ttl: Option<Duration>) -> Self {
        let ttl = ttl.map(|ttl| Millis::try_from(ttl.as_millis()).unwrap_or(Millis::MAX));
        Self { ttl, idle: BinaryHeap::new(), trash: VecDeque::new() }
    }

    pub fn load(&mut self, db: &Connection) -> rusqlite::Result<()> {
        self.trash = rows::trash(db)?.into_iter().map(|key| (key, Weak::new())).collect();
        // This forgets nothing, but shows now rather than at the first write that the table works.
        rows::forget_some_receipts(db, 0).map(drop)
    }

    pub fn created(&mut self, session: &Session) {
        if self.ttl.is_some() {
            self.idle.push(Reverse((session.live.head().written_at, session.id)));
        }
    }

    pub fn deleted(&mut self, session: &Arc<Session>) {
        self.trash.push_back((session.key, Arc::downgrade(session)));
    }

    /// Some sessions that have outlived the `ttl`. They stay due until they are really gone.
    pub fn due(&mut self, registry: &Registry, now: Millis) -> Vec<Arc<Session>> {
        let Some(idle_since) = self.ttl.and_then(|ttl| now.checked_sub(ttl)) else {
            return Vec::new();
        };
        let (mut due, started) = (Vec::new(), Instant::now());
        while due.len() < EXPIRIES_PER_TURN
            && started.elapsed() < 4 * TURN
            && let Some(&Reverse((since, id))) = self.idle.peek()
            && since <= idle_since
        {
            self.idle.pop();
            match registry.get(id) {
                Some(session) if session.live.head().written_at <= idle_since => due.push(session),
                Some(session) => self.created(&session),
                None => {}
            }
        }
        due.iter().for_each(|session| self.created(session));
        due
    }

    /// Forgets old receipts and the logs of deleted sessions, and says whether more is waiting.
    pub fn sweep(&mut self, db: &Connection, now: Millis) -> rusqlite::Result<bool> {
        let transaction = db.unchecked_transaction()?;
        let mut is_behind = false;

        let started = Instant::now();
        while !is_behind && rows::forget_some_receipts(db, now.saturating_sub(RECEIPTS_KEPT))? {
            is_behind = started.elapsed() > TURN;
        }

        // Should the commit fail, the file's own list brings these back at the next start.
        let (started, mut held) = (Instant::now(), 0);
        while held < self.trash.len()
            && let Some((key, session)) = self.trash.front()
        {
            if started.elapsed() > TURN {
                is_behind = true;
                break;
            } else if session.strong_count() > 0 {
                self.trash.rotate_left(1);
                held += 1;
            } else if !rows::purge_some(db, *key)? {
                self.trash.pop_front();
            }
        }
        transaction.commit()?;
        Ok(is_behind)
    }
}
