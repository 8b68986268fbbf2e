//! The store in one SQLite file, which this server has to itself.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;
use tokio::sync::Semaphore;

use super::file::{self, OpenError};
use super::reserve::{Purpose, Reserve};
use super::writer::{Job, Outcome, WriteConnection};
use super::{cleanup, queries};
use crate::clock::ago;
use crate::error::Error;
use crate::model::{Counts, Request, Revision, Scope, SessionId, Setup};
use crate::store::batcher::Batcher;
use crate::store::interface::{
    Assigned, Change, Changed, Created, Idle, LogKey, Receipt, Store, StoredSession,
};
use crate::telemetry;

const READERS: u32 = 4;

/// Empty once the store is closed.
type SharedConnection = Arc<Mutex<Option<WriteConnection>>>;

pub struct Sqlite {
    /// A database in memory has none, and is read through the writer's connection.
    readers: Arc<Mutex<Vec<Connection>>>,
    read_permits: Arc<Semaphore>,
    writer: SharedConnection,
    commits: Batcher<Job, Outcome>,
    unsaved_counts: Mutex<HashMap<LogKey, Counts>>,
    /// Released after the connections have closed, or by the system when the process dies.
    folder_lock: Mutex<Option<File>>,
}

impl Sqlite {
    /// Opens the file in `dir`, or a database in memory, and hands each session to `take`.
    pub fn open(
        dir: Option<&Path>,
        max_sessions: u32,
        mut take: impl FnMut(StoredSession),
    ) -> Result<Self, OpenError> {
        let folder_lock = dir.map(file::lock).transpose()?;
        let (mut sessions, mut trash) = (0, Vec::new());
        let db = file::open(dir, |db| {
            let mut statement = db.prepare("SELECT session FROM trash")?;
            trash = statement.query_map([], |row| row.get("session"))?.collect::<Result<_, _>>()?;
            // This forgets nothing, but shows now rather than at the first write that the table works.
            cleanup::forget_some_receipts(db, 0)?;
            queries::each_session(db, |session| {
                sessions += 1;
                take(session);
                Ok(())
            })
        })?;
        let readers = dir.iter().flat_map(|dir| (0..READERS).map(|_| file::open_reader(dir)));
        let readers = Arc::new(Mutex::new(readers.collect::<Result<_, _>>()?));

        let place = dir.map_or("memory".into(), Path::to_string_lossy);
        tracing::info!(sessions, "keeping sessions in {place}");
        telemetry::sessions(sessions.into());
        let trash = trash.into_iter().map(|key| (key, Weak::<()>::new() as Weak<_>)).collect();
        let (last_commit, checkpointed) = (Instant::now(), None);
        let writer = WriteConnection {
            db,
            reserve: dir.map(Reserve::new),
            sessions,
            max_sessions,
            trash,
            last_commit,
            checkpointed,
        };
        let writer = Arc::new(Mutex::new(Some(writer)));
        let shared = Arc::clone(&writer);
        Ok(Self {
            readers,
            read_permits: Arc::new(Semaphore::new(READERS as usize)),
            writer,
            commits: Batcher::blocking(move |jobs: Vec<Job>| {
                let mut writer = shared.lock();
                let outcomes = writer.as_mut().ok_or(Error::ShuttingDown)?.commit(&jobs);
                // Cleaning up gets the lock even if commits never pause.
                MutexGuard::unlock_fair(writer);
                outcomes
            }),
            unsaved_counts: Mutex::default(),
            folder_lock: Mutex::new(folder_lock),
        })
    }

    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let permit = Arc::clone(&self.read_permits).acquire_owned().await;
        let (readers, writer) = (Arc::clone(&self.readers), Arc::clone(&self.writer));
        let read = move || {
            let _permit = permit;
            let Some(db) = readers.lock().pop() else {
                return Ok(query(&writer.lock().as_ref().ok_or(Error::ShuttingDown)?.db)?);
            };
            let found = query(&db);
            readers.lock().push(db);
            Ok(found?)
        };
        tokio::task::spawn_blocking(read).await.map_err(|_| Error::Internal)?
    }
}

async fn with_writer<T: Send + 'static>(
    writer: SharedConnection,
    work: impl FnOnce(&mut WriteConnection) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let work = move || work(writer.lock().as_mut().ok_or(Error::ShuttingDown)?);
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Internal)?
}

#[tonic::async_trait]
impl Store for Sqlite {
    async fn create(&self, setup: Setup, request: Option<Request>) -> Result<Created, Error> {
        Ok(match self.commits.submit(Job::Create(setup, request)).await? {
            Outcome::Done(key) => Created::Done(key),
            Outcome::Repeated => Created::Conflict,
            Outcome::Full => Created::Full,
        })
    }

    async fn assign(&self, setups: Vec<Setup>) -> Result<Assigned, Error> {
        with_writer(Arc::clone(&self.writer), move |writer| {
            Ok(writer.with_space(Purpose::Adding, |writer| writer.assign(&setups))?)
        })
        .await
    }

    async fn assignments(&self, count: u32) -> Result<Vec<(SessionId, u64)>, Error> {
        self.read(move |db| queries::assignments(db, count)).await
    }

    async fn change(&self, change: Change) -> Result<Changed, Error> {
        if change.ttl.is_some_and(|ttl| change.after.written_at <= ago(ttl)) {
            return Ok(Changed::Expired);
        }
        let bytes = change.bytes();
        Ok(match self.commits.submit_sized(Job::Change(change), bytes).await? {
            Outcome::Done(_) => Changed::Done(None),
            Outcome::Repeated | Outcome::Full => Changed::Conflict,
        })
    }

    async fn add_counts(&self, key: LogKey, more: Counts) {
        *self.unsaved_counts.lock().entry(key).or_default() += more;
    }

    async fn receipt(&self, request: Request) -> Result<Option<Receipt>, Error> {
        self.read(move |db| queries::receipt(db, &request)).await
    }

    async fn list(
        &self,
        scope: Scope,
        after: LogKey,
        count: u32,
    ) -> Result<Vec<(LogKey, SessionId)>, Error> {
        self.read(move |db| queries::list(db, &scope, after, count)).await
    }

    async fn read_log(&self, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>, Error> {
        self.read(move |db| queries::read_log(db, key, first, last)).await
    }

    async fn last_play_below(
        &self,
        key: LogKey,
        top: u64,
        moves: u64,
    ) -> Result<Option<u64>, Error> {
        self.read(move |db| queries::last_play_below(db, key, top, moves)).await
    }

    async fn idle(&self, ttl: Duration) -> Result<Idle, Error> {
        with_writer(Arc::clone(&self.writer), move |writer| {
            Ok(writer.with_space(Purpose::Removing, |writer| writer.idle(ttl))?)
        })
        .await
    }

    async fn clean_up(&self) -> Result<bool, Error> {
        let counts = Arc::new(std::mem::take(&mut *self.unsaved_counts.lock()));
        let to_save = Arc::clone(&counts);
        let work = move |writer: &mut WriteConnection| Ok(writer.clean_up(&to_save)?);
        let outcome = with_writer(Arc::clone(&self.writer), work).await;
        for (key, more) in counts.iter().filter(|_| outcome.is_err()) {
            self.add_counts(*key, *more).await;
        }
        outcome
    }

    async fn close(&self) {
        // Its failure is logged, and the counts are all that it would have saved.
        let _ = self.clean_up().await;
        let _no_reads = self.read_permits.acquire_many(READERS).await;
        self.readers.lock().clear();
        let writer = Arc::clone(&self.writer);
        let close = move || writer.lock().take().is_none_or(|it| it.checkpoint(file::LOCK_WAIT));
        if !tokio::task::spawn_blocking(close).await.unwrap_or(false) {
            let log = file::LOG_NAME;
            tracing::warn!("the latest writes are still in {log}; keep it beside the data file");
        }
        self.folder_lock.lock().take();
    }
}
