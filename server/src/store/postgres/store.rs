//! The store in PostgreSQL.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

use super::connect::Connector;
use super::error::DatabaseError;
use super::monitor::{self, Announcer};
use super::pool::{CONNECTIONS, Pool};
use super::queries::{Latest, Load};
use super::rows::{number, numbers};
use super::url::DatabaseUrl;
use super::writes::{ENDED_KEPT, Outcome};
use super::{queries, schema, writes};
use crate::error::Error;
use crate::model::{Counts, Request, Revision, Scope, SessionId, Setup};
use crate::store::batcher::Batcher;
use crate::store::columns::Columns;
use crate::store::interface::{
    Assigned, Change, Changed, Created, Idle, LogKey, RECEIPTS_KEPT, Receipt, State, Store,
};

/// The others are for the four kinds of batch, and for notifications.
const READERS: usize = CONNECTIONS - 5;

pub struct Postgres {
    pool: Pool,
    max_sessions: u32,
    read_turns: Arc<Semaphore>,
    announcer: Announcer,
    loads: Batcher<Load, Latest>,
    creations: Batcher<(Setup, Option<Request>), Created>,
    changes: Batcher<Change, Outcome>,
    counts: Batcher<(LogKey, Counts), ()>,
}

/// A batcher whose work has its own handle to `$shared`.
macro_rules! batcher {
    ($shared:ident, |$items:ident| $work:expr) => {{
        let $shared = $shared.clone();
        Batcher::new(move |$items: Vec<_>| {
            let $shared = $shared.clone();
            async move { $work }
        })
    }};
}

impl Postgres {
    /// How often [`keep_logs`](Self::keep_logs) must be called for a session that is being read.
    pub const KEEP_LOGS_EVERY: Duration = Duration::from_secs(60);

    /// Blocks while it connects, and makes or migrates the tables.
    pub fn open(url: &DatabaseUrl, max_sessions: u32) -> Result<Self, DatabaseError> {
        let connector = Connector::new(url)?;
        connector.blocking(|runtime, client| runtime.block_on(schema::migrate(client)))?;
        tracing::info!("keeping sessions in PostgreSQL at {url}");
        let pool = Pool::new(connector)?;
        Ok(Self {
            loads: batcher!(pool, |loads| queries::load(&pool, &loads).await),
            creations: batcher!(pool, |rows| writes::create(&pool, &rows, max_sessions).await),
            changes: batcher!(pool, |changes| writes::change(&pool, &changes).await),
            counts: batcher!(pool, |rows| writes::add_counts(&pool, &rows).await),
            read_turns: Arc::new(Semaphore::new(READERS)),
            announcer: Announcer::new(),
            pool,
            max_sessions,
        })
    }

    /// The session as it is at some moment of this call. It may have ended a short while ago.
    pub async fn load(
        &self,
        id: SessionId,
        known: Option<(LogKey, State)>,
    ) -> Result<Latest, Error> {
        self.loads.submit((id, known)).await
    }

    /// Has every server announce its changes to this session from now on.
    pub async fn mark_watched(&self, id: SessionId) -> Result<(), Error> {
        let sql = "UPDATE hanoi_sessions SET was_watched = true WHERE id = $1 AND NOT was_watched
                   RETURNING hanoi_commit_unsynced()";
        self.read(|pool| async move { pool.query(sql, &[number(id.0)]).await.map(drop) }).await
    }

    /// Keeps the logs of those of `keys` that have ended for a while longer.
    pub async fn keep_logs(&self, keys: Vec<LogKey>) -> Result<(), Error> {
        let sql = "UPDATE hanoi_sessions SET kept_until = hanoi_now() + $2 WHERE key = ANY (ARRAY(
                       SELECT key FROM hanoi_sessions WHERE ended <> 0 AND key = ANY ($1) FOR UPDATE SKIP LOCKED))";
        let parameters = [numbers(&keys, |key| *key), number(ENDED_KEPT.as_millis())];
        self.read(|pool| async move { pool.query(sql, &parameters).await.map(drop) }).await
    }

    pub fn availability(&self) -> watch::Receiver<bool> {
        self.pool.availability()
    }

    /// Keeps [`availability`](Self::availability) true to the facts, and hands `changed` most of
    /// the watched sessions that other servers change.
    pub async fn monitor<F: Future<Output = ()>>(
        &self,
        changed: impl Fn(Vec<SessionId>) -> F,
    ) -> Infallible {
        const WAITING: usize = 256;
        let (heard, mut payloads) = mpsc::channel(WAITING);
        let listen = async {
            let mut batch = Vec::new();
            while payloads.recv_many(&mut batch, WAITING).await > 0 {
                let ids = batch
                    .iter()
                    .flat_map(|payload: &String| self.announcer.read(payload))
                    .collect();
                batch.clear();
                changed(ids).await;
            }
        };
        let checking = monitor::keep_checking(&self.pool, heard);
        tokio::join!(checking, self.announcer.keep_announcing(&self.pool), listen).0
    }

    /// In a task of its own: a stalled stream is not polled, and would sit on its connection.
    async fn read<T: Send + 'static, F>(&self, query: impl FnOnce(Pool) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        let (turns, query) = (Arc::clone(&self.read_turns), query(self.pool.clone()));
        let task = tokio::spawn(async move {
            let _turn = turns.acquire().await;
            query.await
        });
        AbortOnDropHandle::new(task).await.map_err(|_| Error::Internal)?
    }
}

#[tonic::async_trait]
impl Store for Postgres {
    async fn create(&self, setup: Setup, request: Option<Request>) -> Result<Created, Error> {
        self.creations.submit((setup, request)).await
    }

    async fn assign(&self, setups: Vec<Setup>) -> Result<Assigned, Error> {
        let max_sessions = self.max_sessions;
        self.read(|pool| async move { writes::assign(&pool, &setups, max_sessions).await }).await
    }

    async fn assignments(&self, count: u32) -> Result<Vec<(SessionId, u64)>, Error> {
        self.read(|pool| async move { queries::assignments(&pool, count).await }).await
    }

    async fn change(&self, change: Change) -> Result<Changed, Error> {
        let (id, bytes) = (change.id, change.bytes());
        let Outcome { changed, may_be_watched } = self.changes.submit_sized(change, bytes).await?;
        if may_be_watched {
            self.announcer.announce(id);
        }
        Ok(changed)
    }

    async fn add_counts(&self, key: LogKey, more: Counts) {
        // A count is not worth failing its call for.
        let _ = self.counts.submit((key, more)).await;
    }

    async fn receipt(&self, request: Request) -> Result<Option<Receipt>, Error> {
        self.read(|pool| async move { queries::receipt(&pool, &request).await }).await
    }

    async fn list(
        &self,
        scope: Scope,
        after: LogKey,
        count: u32,
    ) -> Result<Vec<(LogKey, SessionId)>, Error> {
        self.read(|pool| async move { queries::list(&pool, scope, after, count).await }).await
    }

    async fn read_log(&self, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>, Error> {
        self.read(|pool| async move { queries::read_log(&pool, key, first, last).await }).await
    }

    async fn last_play_below(
        &self,
        key: LogKey,
        top: u64,
        moves: u64,
    ) -> Result<Option<u64>, Error> {
        self.read(|pool| async move { queries::last_play_below(&pool, key, top, moves).await })
            .await
    }

    async fn idle(&self, ttl: Duration) -> Result<Idle, Error> {
        self.read(|pool| async move { queries::idle(&pool, ttl).await }).await
    }

    async fn clean_up(&self) -> Result<bool, Error> {
        // A server that loaded a session at its last moment gets time to ask for it to be kept.
        let parameters =
            [number(RECEIPTS_KEPT.as_millis()), number(2 * Self::KEEP_LOGS_EVERY.as_millis())];
        let query = |pool: Pool| async move {
            pool.query(include_str!("sql/clean_up.sql"), &parameters).await
        };
        Ok(self.read(query).await?.iter().any(|row| row.integer("is_behind") == Some(1)))
    }

    async fn close(&self) {
        self.pool.set_available(false);
        self.pool.close_idle_connections();
    }
}
