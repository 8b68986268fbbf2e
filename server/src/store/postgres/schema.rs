//! Making the tables, and bringing them up to this release's format.

use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, GenericClient};

use super::error::DatabaseError;
use crate::store::columns::Columns;

/// Entry `n` takes a database from format `n` to `n + 1`. One that is released is never edited.
const MIGRATIONS: &[&str] = &[
    concat!(include_str!("migrations/1.sql"), include_str!("migrations/1_batches.sql")),
    concat!(include_str!("migrations/2.sql"), include_str!("migrations/2_batches.sql")),
];
const RETRIES_AFTER_DEADLOCK: u32 = 5;
/// The key of an advisory lock that each server shares, and that a restore needs for itself.
pub const SERVER_LOCK: &str = "'hanoi_state'::regclass::oid::bigint";

/// 0 for a database that has no tables of Hanoi's.
pub async fn format(db: &impl GenericClient) -> Result<usize, DatabaseError> {
    // `to_regclass` can answer from a cache that is older than the lock for which we have waited.
    let sql = "SELECT FROM pg_class WHERE relname = 'hanoi_state' AND pg_table_is_visible(oid)";
    if db.query_typed(sql, &[]).await?.is_empty() {
        return Ok(0);
    }
    known_format(db.query_typed_one("SELECT format FROM hanoi_state", &[]).await?.number("format")?)
}

pub fn known_format(found: u64) -> Result<usize, DatabaseError> {
    let known = MIGRATIONS.len();
    usize::try_from(found)
        .ok()
        .filter(|found| *found <= known)
        .ok_or(DatabaseError::Newer { found, known })
}

/// Servers that start at once take turns. One that freezes in its turn is cut off.
pub async fn migrate(client: &mut Client) -> Result<(), DatabaseError> {
    // The statements of an older server lock the tables in several orders, and may deadlock with this.
    let mut retries = 0..RETRIES_AFTER_DEADLOCK;
    while format(client).await? < MIGRATIONS.len() {
        let transaction = client.transaction().await?;
        transaction
            .batch_execute(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
                 SET LOCAL idle_in_transaction_session_timeout = '10s';
                 SELECT pg_advisory_xact_lock(hashtextextended('hanoi migration', 0))",
            )
            .await?;
        // The format is set once, at the end: before format 2, a publication forbids that update.
        let missing = MIGRATIONS[format(&transaction).await?..].concat();
        let sql = format!("{missing}; UPDATE hanoi_state SET format = {}", MIGRATIONS.len());
        match transaction.batch_execute(&sql).await {
            Ok(()) => return Ok(transaction.commit().await?),
            Err(error)
                if error.code() == Some(&SqlState::T_R_DEADLOCK_DETECTED)
                    && retries.next().is_some() => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
