//! Running one statement on a pooled connection, for as long as the database is there.

use std::sync::Arc;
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
/// For a connection that has gone dead while the database still answers others.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(15);
/// A statement that meets a key that was committed after it began does nothing. Run again, it sees that key.
const TRIES: usize = 16;

#[derive(Clone)]
pub struct Pool {
    connections: managed::Pool<Manager>,
    pub connector: Arc<Connector>,
    is_available: watch::Sender<bool>,
}

struct Manager(Arc<Connector>);

impl managed::Manager for Manager {
    type Type = Connection;
    type Error = DatabaseError;

    async fn create(&self) -> Result<Connection, DatabaseError> {
        let connection = self.0.connect(None).await?;
        // The statements count on seeing a row's latest version once they have locked it.
        connection
            .client
            .batch_execute("SET default_transaction_isolation = 'read committed'")
            .await?;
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
        // They are used in turn, so that none is idle for long enough to be dropped on the way.
        let connections =
            managed::Pool::builder(Manager(Arc::clone(&connector))).max_size(CONNECTIONS).build();
        let connections = connections.map_err(|error| DatabaseError::Failed(error.to_string()))?;
        Ok(Self { connections, connector, is_available: watch::Sender::new(true) })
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
            let client = &held.insert(connection).client;
            for _ in 1..TRIES {
                match client.query_typed(sql, &parameters).await {
                    Err(error) if error.code() == Some(&SqlState::UNIQUE_VIOLATION) => {}
                    rows => return Ok(rows?),
                }
            }
            Ok(client.query_typed(sql, &parameters).await?)
        };
        let rows = tokio::select! {
            biased;
            _ = availability.wait_for(|is_available| !is_available) => Err(Error::DatabaseUnavailable),
            rows = timeout(STATEMENT_TIMEOUT, query) => rows.unwrap_or(Err(Error::DatabaseUnavailable)),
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
