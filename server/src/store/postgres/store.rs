//! The store in PostgreSQL.

use std::time::Duration;

use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant, sleep};

use super::connect::Connector;
use super::error::DatabaseError;
use super::monitor::{self, Announcer};
use super::pool::{CONNECTIONS, LOCK_WAIT, Pool};
use super::queries::Load;
use super::rows::number;
use super::url::DatabaseUrl;
use super::writes::{ENDED_KEPT, Outcome};
use super::{queries, schema, writes};
use crate::error::Error;
use crate::model::{Counts, Request, Revision, Scope, SessionId, Setup};
use crate::store::batcher::Batcher;
use crate::store::columns::Columns;
use crate::store::interface::{
    Assigned, Change, Changed, Created, Effect, Idle, Latest, LogKey, News, RECEIPTS_KEPT, Receipt,
    State, Store,
};

/// The other connections are for the five kinds of batch, and for notifications.
const SINGLE_STATEMENTS: usize = CONNECTIONS - 6;
/// The longest that a watcher waits when a notification is lost.
const POLL_EVERY: Duration = Duration::from_secs(1);
/// There is time for several tries within [`ENDED_KEPT`].
const KEEP_LOGS_EVERY: Duration = Duration::from_secs(60);
const LONGEST_PAUSE_FOR_LOCK: Duration = Duration::from_millis(100);

pub struct Postgres {
    pool: Pool,
    max_sessions: u32,
    single_statements: Semaphore,
    announcer: Announcer,
    loads: Batcher<Load, Latest>,
    creations: Batcher<(Setup, Option<Request>), Created>,
    changes: Batcher<Change, Option<Outcome>>,
    /// A deletion also needs the one row of `hanoi_state`, for which no move must wait.
    deletions: Batcher<Change, Option<Outcome>>,
    counts: Batcher<(LogKey, Counts), bool>,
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
    /// Blocks while it connects, and makes or migrates the tables.
    pub fn open(url: &DatabaseUrl, max_sessions: u32) -> Result<Self, DatabaseError> {
        let connector = Connector::new(url)?;
        connector.blocking(|runtime, connection| {
            runtime.block_on(schema::migrate(&mut connection.client))
        })?;
        tracing::info!("keeping sessions in PostgreSQL at {url}");
        let pool = Pool::new(connector)?;
        Ok(Self {
            loads: batcher!(pool, |loads| queries::load(&pool, &loads).await),
            creations: batcher!(pool, |rows| writes::create(&pool, &rows, max_sessions).await),
            changes: batcher!(pool, |changes| writes::change(&pool, &changes).await),
            deletions: batcher!(pool, |changes| writes::change(&pool, &changes).await),
            counts: batcher!(pool, |rows| writes::add_counts(&pool, &rows).await),
            single_statements: Semaphore::new(SINGLE_STATEMENTS),
            announcer: Announcer::new(),
            pool,
            max_sessions,
        })
    }

    /// Runs a statement that is part of no batch, and leaves the batches their connections.
    async fn single<T>(&self, statement: impl Future<Output = T>) -> T {
        let _permit = self.single_statements.acquire().await;
        statement.await
    }
}

/// Statements pass over a row that is locked, so that it holds up no other. This makes `attempt`
/// again until it gives a value, or the row has been locked for too long.
async fn until_unlocked<T, F>(attempt: impl Fn() -> F) -> Result<T, Error>
where
    F: Future<Output = Result<Option<T>, Error>>,
{
    let started = Instant::now();
    loop {
        if let Some(value) = attempt().await? {
            return Ok(value);
        } else if started.elapsed() >= LOCK_WAIT {
            return Err(Error::Busy("this session is locked in the database"));
        }
        sleep(LONGEST_PAUSE_FOR_LOCK.min(started.elapsed() / 4)).await;
    }
}

async fn send_every(period: Duration, item: fn() -> News, news: &mpsc::Sender<News>) {
    loop {
        sleep(period).await;
        let _ = news.send(item()).await;
    }
}

#[tonic::async_trait]
impl Store for Postgres {
    async fn create(&self, setup: Setup, request: Option<Request>) -> Result<Created, Error> {
        self.creations.submit((setup, request)).await
    }

    async fn assign(&self, setups: Vec<Setup>) -> Result<Assigned, Error> {
        self.single(writes::assign(&self.pool, &setups, self.max_sessions)).await
    }

    async fn assignments(&self, count: u32) -> Result<Vec<(SessionId, u64)>, Error> {
        self.single(queries::assignments(&self.pool, count)).await
    }

    async fn change(&self, change: Change) -> Result<Changed, Error> {
        let is_deletion = matches!(change.effect, Effect::Remove { .. });
        let batcher = if is_deletion { &self.deletions } else { &self.changes };
        let Outcome { changed, may_be_watched } =
            until_unlocked(|| batcher.submit_sized(change.clone(), change.bytes())).await?;
        if may_be_watched {
            self.announcer.announce(change.id);
        }
        Ok(changed)
    }

    async fn add_counts(&self, key: LogKey, more: Counts) {
        // A count is not worth failing its call for.
        let _ =
            until_unlocked(|| async { Ok(self.counts.submit((key, more)).await?.then_some(())) })
                .await;
    }

    async fn receipt(&self, request: Request) -> Result<Option<Receipt>, Error> {
        self.single(queries::receipt(&self.pool, &request)).await
    }

    async fn list(
        &self,
        scope: Scope,
        after: LogKey,
        count: u32,
    ) -> Result<Vec<(LogKey, SessionId)>, Error> {
        self.single(queries::list(&self.pool, scope, after, count)).await
    }

    async fn read_log(&self, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>, Error> {
        self.single(queries::read_log(&self.pool, key, first, last)).await
    }

    async fn last_play_below(
        &self,
        key: LogKey,
        top: u64,
        moves: u64,
    ) -> Result<Option<u64>, Error> {
        self.single(queries::last_play_below(&self.pool, key, top, moves)).await
    }

    async fn idle(&self, ttl: Duration) -> Result<Idle, Error> {
        self.single(queries::idle(&self.pool, ttl)).await
    }

    async fn clean_up(&self) -> Result<bool, Error> {
        // A server that loaded a session at its last moment gets time to ask for it to be kept.
        let parameters =
            [number(RECEIPTS_KEPT.as_millis()), number(2 * KEEP_LOGS_EVERY.as_millis())];
        let found =
            self.single(self.pool.query(include_str!("sql/clean_up.sql"), &parameters)).await?;
        Ok(found.iter().any(|row| row.integer("is_behind") == Some(1)))
    }

    async fn load(&self, id: SessionId, known: Option<(LogKey, State)>) -> Result<Latest, Error> {
        self.loads.submit((id, known)).await
    }

    async fn expect_watcher(&self, id: SessionId) {
        let mark = || async {
            Ok(self.single(queries::mark_watched(&self.pool, id)).await?.then_some(()))
        };
        // Polling finds what is not announced.
        let _ = until_unlocked(mark).await;
    }

    async fn keep_logs(&self, keys: Vec<LogKey>) {
        let _ = self.single(queries::keep_logs(&self.pool, &keys, ENDED_KEPT)).await;
    }

    async fn follow(&self, news: mpsc::Sender<News>) {
        let availability = async {
            let mut availability = self.pool.availability();
            while availability.changed().await.is_ok() {
                let is_available = *availability.borrow();
                let _ = news.send(News::Available(is_available)).await;
            }
        };
        tokio::select! {
            _ = monitor::keep_monitoring(&self.pool, &self.announcer, &news) => {}
            () = send_every(POLL_EVERY, || News::TimeToPoll, &news) => {}
            () = send_every(KEEP_LOGS_EVERY, || News::TimeToKeepLogs, &news) => {}
            () = availability => {}
        }
    }

    async fn close(&self) {
        self.pool.set_available(false);
        self.pool.close_idle_connections();
    }
}
