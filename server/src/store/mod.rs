//! Keeping sessions in SQLite.
//!
//! One thread owns the database. It judges the writes that are waiting, commits them as one
//! transaction, and only then changes the live sessions and replies. A caller merely queues a
//! write, so cancelling a call at any point cannot leave memory and disk apart.

mod backup;
mod batch;
mod chores;
mod file;
mod rows;
mod write;
mod writer;

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use hanoi_puzzle::Move;
use rusqlite::Connection;
use tokio::sync::oneshot;

pub use self::backup::{BackupError, backup, restore};
pub use self::file::OpenError;
pub use self::write::{Action, Write, Written};
use self::writer::Job;
pub use self::writer::Writer;
use crate::access::Scope;
use crate::error::Error;
use crate::session::{Cursor, Registry, Revision, Session};

/// The most that one read takes from the log, since writes wait for it.
const READ_REVISIONS: usize = 256;
const READ_MOVES: usize = 16_384;

#[derive(Clone)]
pub struct Store {
    registry: Registry,
    jobs: mpsc::Sender<Job>,
}

impl Store {
    pub fn open(
        dir: Option<&Path>,
        max_sessions: u32,
        ttl: Option<Duration>,
    ) -> Result<(Self, Writer), OpenError> {
        let registry = Registry::default();
        let mut chores = chores::Chores::new(ttl);
        let database = file::open(dir, |db| {
            chores.load(db)?;
            rows::each_session(db, |session| {
                chores.created(&session);
                registry.insert(Arc::new(session));
            })
        })?;
        let place = dir.map_or("memory".into(), Path::to_string_lossy);
        tracing::info!(sessions = registry.len(), "keeping sessions in {place}");
        let (jobs, writer) = Writer::start(database, registry.clone(), chores, max_sessions);
        Ok((Self { registry, jobs }, writer))
    }

    pub fn session(&self, id: &str) -> Result<Arc<Session>, Error> {
        let id = id.parse()?;
        self.registry.get(id).ok_or_else(|| id.not_found())
    }

    /// Returns once the write is on disk.
    pub async fn write(&self, write: Write) -> Result<Written, Error> {
        let (reply, replied) = oneshot::channel();
        self.jobs.send(Job::Write(Box::new(write), reply)).map_err(|_| Error::ShuttingDown)?;
        replied.await.map_err(|_| Error::ShuttingDown)?
    }

    /// Up to `count` sessions with keys above `after`, in the order of creation.
    pub async fn list(
        &self,
        scope: Scope,
        after: i64,
        count: u32,
    ) -> Result<Vec<Arc<Session>>, Error> {
        let registry = self.registry.clone();
        self.read(move |db| {
            Ok(rows::list(db, &scope, after, count)?
                .into_iter()
                .filter_map(|id| registry.get(id))
                .collect())
        })
        .await
    }

    /// The next few revisions after `seen`.
    pub async fn revisions_after(
        &self,
        session: &Session,
        seen: u64,
    ) -> Result<Vec<Revision>, Error> {
        let key = session.key;
        self.read(move |db| rows::revisions_after(db, key, seen, READ_REVISIONS, READ_MOVES)).await
    }

    /// The last few of the moves up to `cursor`, oldest first, and the cursor below them.
    pub async fn moves_up_to(
        &self,
        session: &Session,
        mut cursor: Cursor,
    ) -> Result<(Vec<Move>, Cursor), Error> {
        let key = session.key;
        self.read(move |db| {
            let mut moves = Vec::new();
            for _ in 0..READ_REVISIONS {
                if cursor.moves == 0 || moves.len() >= READ_MOVES {
                    break;
                }
                let entry = rows::revision(db, key, cursor.top)?;
                let standing = cursor.moves.saturating_sub(entry.below().moves) as usize;
                moves.extend(entry.played.iter().take(standing).rev());
                cursor = entry.below();
            }
            moves.reverse();
            Ok((moves, cursor))
        })
        .await
    }

    /// Runs between transactions, so it sees what is committed and no more.
    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, replied) = oneshot::channel();
        let job = move |db: &Connection| {
            if !reply.is_closed() {
                let _ = reply.send(query(db));
            }
        };
        self.jobs.send(Job::Read(Box::new(job))).map_err(|_| Error::ShuttingDown)?;
        Ok(replied.await.map_err(|_| Error::ShuttingDown)??)
    }
}
