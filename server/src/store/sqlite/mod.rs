//! Keeping sessions in SQLite: one connection writes, many writes a commit, and others read.

mod backup;
mod backup_rows;
mod cleanup;
mod file;
mod inserts;
mod queries;
mod reserve;
mod store;
mod writer;

pub use self::backup::{BackupError, backup, restore};
pub use self::backup_rows::{BackupReader, BackupWriter};
pub use self::file::OpenError;
pub use self::store::Sqlite;
