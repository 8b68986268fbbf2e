//! What can go wrong with PostgreSQL.

use std::error::Error as _;

use tokio_postgres::error::SqlState;

use crate::error::Error;
use crate::store::columns::BadColumn;
use crate::store::sqlite::BackupError;

/// Why the database cannot be used, backed up or restored. No message holds the password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum DatabaseError {
    #[error("cannot use the database's URL: {0}")]
    Url(String),
    #[error("cannot connect to the database at {0}")]
    Unreachable(String),
    #[error(
        "the database has format {found}, and this release reads up to {known}; upgrade hanoi-server"
    )]
    Newer { found: u64, known: usize },
    #[error("the database failed: {0}")]
    Failed(String),
    #[error("there is no data of Hanoi's in the database")]
    Missing,
    #[error("the database holds sessions already; restore into one that has none")]
    HasSessions,
    #[error("a hanoi-server is using the database; stop it first")]
    InUse,
    #[error(transparent)]
    File(#[from] BackupError),
}

/// The driver's own message only names the kind of failure.
pub(super) fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(reported), _) => reported.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

impl From<tokio_postgres::Error> for DatabaseError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Failed(describe(&error))
    }
}

impl From<BadColumn> for DatabaseError {
    fn from(bad: BadColumn) -> Self {
        Self::Failed(bad.to_string())
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        tracing::warn!("a statement failed: {}", describe(&error));
        let Some(state) = error.code() else { return Self::DatabaseUnavailable };
        match state.code().get(..2) {
            _ if *state == SqlState::DISK_FULL => Self::StorageFull,
            _ if *state == SqlState::LOCK_NOT_AVAILABLE => Self::DatabaseUnavailable,
            // The classes of a lost connection, a primary that has become a standby, a rollback,
            // a lack of resources, and a shutdown.
            Some("08" | "25" | "40" | "53" | "57") => Self::DatabaseUnavailable,
            _ => Self::StorageFailed(describe(&error)),
        }
    }
}
