//! Running one statement on a pooled connection, for as long as the database is there.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use deadpool::managed::{self, Metrics, Object, RecycleError, RecycleResult};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_postgres::Row;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;

use super::connect::{Connection, Connector};
use super::error::DatabaseError;
use super::rows::Parameter;
use crate::error::Error;

/// One for each kind of grouped statement, and the rest for reads.
pub const CONNECTIONS: usize = 10;
/// A backend that waits for a lock does not notice that its client has left, so it must give up by itself.
pub const LOCK_WAIT: Duration = Duration::from_secs(2);
/// For a connection that has gone dead while the database still answers others.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(15);
/// A statement that meets a key that was committed after it began does nothing. Run again, it sees that key.
const TRIES: usize = 16;

#[derive(Clone)]
pub struct Pool {
    connections: managed::Pool<Manager>,
    pub connector: Arc<Connector>,
    is_available: watch::Sender<bool>,
    /// A write was given up on, and its backend may still be waiting for the standby.
    has_abandoned_write: Arc<AtomicBool>,
}

/// What each of a running server's connections is set to. The statements count on seeing a row's
/// latest version once they have locked it, and compiling one takes far longer than running it.
pub fn settings() -> String {
    let millis = LOCK_WAIT.as_millis();
    format!(
        "SET default_transaction_isolation = 'read committed'; SET jit = off; SET lock_timeout = {millis}"
    )
}

struct Manager(Arc<Connector>);

impl managed::Manager for Manager {
    type Type = Connection;
    type Error = DatabaseError;

    async fn create(&self) -> Result<Connection, DatabaseError> {
        let connection = self.0.connect(None).await?;
        connection.client.batch_execute(&settings()).await?;
        Ok(connection)
    }

    async fn recycle(
        &self,
        connection: &mut Connection,
        _: &Metrics,
    ) -> RecycleResult<DatabaseError> {
        if connection.client.is_closed() {
            Err(RecycleError::message("it has closed"))
        } else {
            Ok(())
        }
    }
}

impl Pool {
    pub fn new(connector: Connector) -> Result<Self, DatabaseError> {
        let connector = Arc::new(connector);
        // The connections are used in rotation, so that none is idle for long enough to be dropped on the way.
        let connections =
            managed::Pool::builder(Manager(Arc::clone(&connector))).max_size(CONNECTIONS).build();
        let connections = connections.map_err(|error| DatabaseError::Failed(error.to_string()))?;
        Ok(Self {
            connections,
            connector,
            is_available: watch::Sender::new(true),
            has_abandoned_write: Arc::default(),
        })
    }

    /// For a statement that commits with `hanoi_commit_synced`, and so may wait for the standby.
    ///
    /// Such a backend stays until the standby answers, whatever its client does. Cancelling it would
    /// show a write that the standby lacks. So while one is left, no other write is begun.
    pub async fn write(&self, sql: &str, parameters: &[Parameter]) -> Result<Vec<Row>, Error> {
        if self.has_abandoned_write.load(Relaxed) {
            let stuck = "SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND datname = current_database()
                         AND usename = session_user AND query_start < now() - interval '1 second'";
            if !self.query(stuck, &[]).await?.is_empty() {
                return Err(Error::DatabaseUnavailable);
            }
            self.has_abandoned_write.store(false, Relaxed);
        }
        let rows = self.query(sql, parameters).await;
        if matches!(rows, Err(Error::DatabaseUnavailable)) {
            self.has_abandoned_write.store(true, Relaxed);
        }
        rows
    }

    pub async fn query(&self, sql: &str, parameters: &[Parameter]) -> Result<Vec<Row>, Error> {
        let parameters: Vec<_> = parameters
            .iter()
            .map(|(value, kind)| (&**value as &(dyn ToSql + Sync), kind.clone()))
            .collect();
        let (mut availability, mut held) = (self.availability(), None);
        let query = async {
            let connection = self.connections.get().await.map_err(|error| {
                tracing::warn!("{error}");
                Error::DatabaseUnavailable
            })?;
            let connection = held.insert(connection);
            let mut tries = 1..TRIES;
            let rows = loop {
                match connection.client.query_typed(sql, &parameters).await {
                    Err(error)
                        if error.code() == Some(&SqlState::UNIQUE_VIOLATION)
                            && tries.next().is_some() => {}
                    rows => break rows?,
                }
            };
            if connection.has_skipped_the_standby() {
                tracing::warn!("a wait for the standby was cancelled, so a write is in doubt");
                return Err(Error::DatabaseUnavailable);
            }
            Ok(rows)
        };
        let rows = tokio::select! {
            biased;
            _ = availability.wait_for(|is_available| !is_available) => Err(Error::DatabaseUnavailable),
            rows = timeout(STATEMENT_TIMEOUT, query) => rows.unwrap_or_else(|_| {
                tracing::warn!("a statement got no answer in {STATEMENT_TIMEOUT:?}; a write may be waiting for a synchronous standby");
                Err(Error::DatabaseUnavailable)
            }),
        };
        if let (Err(Error::DatabaseUnavailable), Some(connection)) = (&rows, held) {
            drop(Object::take(connection));
        }
        rows
    }

    pub fn availability(&self) -> watch::Receiver<bool> {
        self.is_available.subscribe()
    }

    /// While it is not, every statement fails at once. Says whether this is a change.
    pub fn set_available(&self, is_available: bool) -> bool {
        self.is_available
            .send_if_modified(|was| std::mem::replace(was, is_available) != is_available)
    }

    pub fn close_idle_connections(&self) {
        self.connections.retain(|_, _| false);
    }
}
