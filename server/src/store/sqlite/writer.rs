//! Committing many changes as one transaction, on the one connection that writes.

use std::any::Any;

use std::sync::Weak;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, Result};

use super::reserve::{Purpose, Reserve, is_lack_of_space};
use super::{file, inserts, queries};
use crate::clock::now;
use crate::error::Error;
use crate::model::{Counts, Request, Setup};
use crate::store::batcher::Answers;
use crate::store::interface::{Assigned, Change, Effect, LogKey, Receipt};
use crate::telemetry;

/// How long a checkpoint that must be made waits for the reads under way.
pub const WAIT_FOR_READS: Duration = Duration::from_millis(20);

pub enum Job {
    Create(Setup, Option<Request>),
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
    /// A database in memory has none.
    pub reserve: Option<Reserve>,
    pub sessions: u32,
    pub max_sessions: u32,
    /// Deleted sessions whose logs remain, each with whoever may still be reading it.
    pub trash: Vec<(LogKey, Weak<dyn Any + Send + Sync>)>,
    pub last_commit: Instant,
    /// SQLite's count of changes at the last whole checkpoint. A log left by a crash has had none.
    pub checkpointed: Option<u64>,
}

impl WriteConnection {
    pub fn commit(&mut self, jobs: &[Job]) -> Answers<Outcome> {
        let removes =
            |job: &Job| matches!(job, Job::Change(Change { effect: Effect::Remove { .. }, .. }));
        let purpose = if jobs.iter().all(removes) { Purpose::Removing } else { Purpose::Adding };
        match self.with_space(purpose, |writer| writer.commit_together(jobs)) {
            Ok(outcomes) => Ok(outcomes.into_iter().map(Ok).collect()),
            Err(error)
                if jobs.len() == 1
                    || error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) =>
            {
                Err(error.into())
            }
            // One at a time, a damaged row or a lack of space fails only the calls that it must.
            Err(_) => Ok(jobs.chunks(1).map(|one| self.commit(one)?.remove(0)).collect()),
        }
    }

    /// Runs a transaction. If that finds the disk full, it frees what it can and runs it once more.
    pub fn with_space<T>(
        &mut self,
        purpose: Purpose,
        transaction: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let attempt = |writer: &mut Self| {
            writer
                .reserve
                .as_mut()
                .map(|reserve| reserve.prepare(&writer.db, purpose))
                .transpose()?;
            transaction(writer)
        };
        match attempt(self) {
            Err(error) if is_lack_of_space(&error) => {
                self.reserve.iter_mut().for_each(Reserve::release);
                if file::log_bytes(&self.db) > 0 && self.checkpoint(WAIT_FOR_READS) {
                    self.reserve.iter_mut().for_each(Reserve::look_at_once);
                }
                attempt(self)
            }
            outcome => outcome,
        }
    }

    pub fn checkpoint(&self, wait: Duration) -> bool {
        let done = file::checkpoint(&self.db, wait);
        done.inspect_err(|error| tracing::debug!(%error, "could not checkpoint")).unwrap_or(false)
    }

    fn commit_together(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>> {
        let started = Instant::now();
        let transaction = self.db.unchecked_transaction()?;
        let mut sessions = self.sessions;
        let outcomes =
            jobs.iter().map(|job| self.apply(job, &mut sessions)).collect::<Result<Vec<_>>>()?;
        transaction.commit()?;

        for (job, outcome) in jobs.iter().zip(&outcomes) {
            if let (Job::Change(change), Outcome::Done(key)) = (job, outcome)
                && let Effect::Remove { readers, .. } = &change.effect
            {
                self.trash.push((*key, readers.clone()));
            }
        }
        self.note_commit(sessions, started);
        Ok(outcomes)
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
            Some(ErrorCode::DiskFull) => Self::StorageFull,
            _ => Self::StorageFailed(error.to_string()),
        }
    }
}
