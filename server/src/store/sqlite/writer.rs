//! Committing many changes as one transaction, on the one connection that writes.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Weak;
use std::time::Instant;

use rusqlite::{Connection, Result};

use super::{inserts, queries};
use crate::clock::now;
use crate::error::Error;
use crate::model::{Counts, Request, Setup};
use crate::store::batcher::Answers;
use crate::store::interface::{Assigned, Change, Effect, LogKey, Receipt};
use crate::telemetry;

pub enum Job {
    Create(Box<Setup>, Option<Request>),
    Change(Change),
}

#[derive(Clone, Copy)]
pub enum Outcome {
    /// With the key of the session.
    Done(LogKey),
    Repeated,
    Full,
}

pub struct WriteConnection {
    pub db: Connection,
    pub sessions: u32,
    pub max_sessions: u32,
    /// Deleted sessions whose logs remain, each with whoever may still be reading it.
    pub trash: VecDeque<(LogKey, Weak<dyn Any + Send + Sync>)>,
    pub last_commit: Instant,
    /// SQLite's count of changes at the last whole checkpoint. A log left by a crash has had none.
    pub checkpointed: Option<u64>,
}

impl WriteConnection {
    pub fn commit(&mut self, jobs: &[Job]) -> Answers<Outcome> {
        let started = Instant::now();
        let transaction = self.db.unchecked_transaction()?;
        let mut sessions = self.sessions;
        let outcomes: Result<Vec<_>> =
            jobs.iter().map(|job| self.apply(job, &mut sessions)).collect();
        let outcomes = match outcomes {
            Ok(outcomes) => outcomes,
            Err(error) if jobs.len() == 1 => return Err(error.into()),
            // Nothing is committed. One at a time, a damaged row fails only its own call.
            Err(_) => {
                drop(transaction);
                return Ok(jobs.chunks(1).map(|one| self.commit(one)?.remove(0)).collect());
            }
        };
        transaction.commit()?;

        for (job, outcome) in jobs.iter().zip(&outcomes) {
            if let (Job::Change(change), Outcome::Done(key)) = (job, outcome)
                && let Effect::Remove { readers, .. } = &change.effect
            {
                self.trash.push_back((*key, readers.clone()));
            }
        }
        self.note_commit(sessions, started);
        Ok(outcomes.into_iter().map(Ok).collect())
    }

    /// One transaction of its own, which makes all of the missing sessions or none.
    pub fn assign(&mut self, setups: &[Setup]) -> Result<Assigned> {
        let (db, started) = (&self.db, Instant::now());
        let transaction = db.unchecked_transaction()?;
        if let Some(first) = setups.first()
            && queries::has_other_puzzle(db, first)?
        {
            return Ok(Assigned::OtherPuzzle);
        }
        let (mut keys, mut sessions) = (Vec::new(), self.sessions);
        for setup in setups {
            if queries::is_assigned(db, setup)? {
                keys.push(None);
            } else if sessions < self.max_sessions {
                keys.push(Some(inserts::session(db, None, setup, Counts::default())?));
                sessions += 1;
            } else {
                return Ok(Assigned::Full);
            }
        }
        transaction.commit()?;
        self.note_commit(sessions, started);
        Ok(Assigned::Done(keys))
    }

    fn note_commit(&mut self, sessions: u32, started: Instant) {
        (self.sessions, self.last_commit) = (sessions, Instant::now());
        telemetry::sessions(sessions.into());
        telemetry::commit(started.elapsed());
    }

    /// No other server writes here, so the head that a change was decided against is still current.
    fn apply(&self, job: &Job, sessions: &mut u32) -> Result<Outcome> {
        let receipt = match job {
            Job::Create(..) if *sessions >= self.max_sessions => return Ok(Outcome::Full),
            Job::Create(setup, request) => {
                request.as_ref().map(|request| (request, Receipt::of_creation(request, setup.id)))
            }
            Job::Change(change) => change.receipt(),
        };
        if let Some((request, receipt)) = receipt
            && !inserts::receipt(&self.db, request, receipt, now())?
        {
            return Ok(Outcome::Repeated);
        }
        let Change { key, effect, .. } = match job {
            Job::Create(setup, _) => {
                *sessions += 1;
                return inserts::session(&self.db, None, setup, Counts::default())
                    .map(Outcome::Done);
            }
            Job::Change(change) => change,
        };
        match effect {
            Effect::Append(revision) => inserts::revision(&self.db, *key, revision)?,
            // The log stays for now: removing a long one at once would stall every other write.
            Effect::Remove { .. } => {
                *sessions = sessions.saturating_sub(1);
                self.db.prepare_cached("DELETE FROM sessions WHERE key = ?")?.execute([key])?;
                self.db.prepare_cached("INSERT INTO trash (session) VALUES (?)")?.execute([key])?;
            }
            Effect::Refuse => {}
        }
        Ok(Outcome::Done(*key))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        tracing::error!(%error, "the data file failed");
        match error.sqlite_error_code() {
            Some(rusqlite::ErrorCode::DiskFull) => Self::StorageFull,
            _ => Self::StorageFailed(error.to_string()),
        }
    }
}
