//! Making the tables, and bringing them up to this release's format.

use tokio_postgres::{Client, GenericClient};

use super::error::DatabaseError;
use crate::store::columns::Columns;

/// Entry `n` takes a database from format `n` to `n + 1`. One that is released is never edited.
const MIGRATIONS: &[&str] = &[
    concat!(include_str!("migrations/1.sql"), include_str!("migrations/1_batches.sql")),
    concat!(include_str!("migrations/2.sql"), include_str!("migrations/2_batches.sql")),
];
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
    if format(client).await? == MIGRATIONS.len() {
        return Ok(());
    }
    let transaction = client.transaction().await?;
    transaction
        .batch_execute(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
             SET LOCAL idle_in_transaction_session_timeout = '10s';
             SELECT pg_advisory_xact_lock(hashtextextended('hanoi migration', 0))",
        )
        .await?;
    for (reached, migration) in (1..).zip(MIGRATIONS).skip(format(&transaction).await?) {
        transaction
            .batch_execute(&format!("{migration}; UPDATE hanoi_state SET format = {reached}"))
            .await?;
    }
    Ok(transaction.commit().await?)
}
