//! Reading and writing a backup row by row, for a store that is not SQLite.

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::backup::{
    BackupError, folder_of, open, put_in_place, snapshot_of_backup, temporary_file, unwritable,
};
use super::queries::{self, NamedRow, REVISIONS};
use super::{file, inserts};
use crate::model::{Millis, Request, Revision};
use crate::store::columns::{self, Columns};
use crate::store::interface::{LogKey, Receipt, StoredSession};

/// Leaves nothing behind unless it is finished.
pub struct BackupWriter {
    db: Connection,
    copy: NamedTempFile,
    target: PathBuf,
    sessions: u64,
}

impl BackupWriter {
    pub fn create(target: &Path) -> Result<Self, BackupError> {
        let folder = folder_of(target);
        let copy = temporary_file(folder)?;
        let db = open(copy.path())?;
        // The file is synced once, when it is whole.
        let start =
            "PRAGMA page_size = 2048; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN";
        db.execute_batch(start).and_then(|()| file::migrate(&db, 0)).map_err(unwritable(target))?;
        Ok(Self { db, copy, target: target.to_owned(), sessions: 0 })
    }

    pub fn add_session(&mut self, session: &StoredSession) -> Result<(), BackupError> {
        self.sessions += 1;
        let added =
            inserts::session(&self.db, Some(session.key), &session.setup, session.state.counts);
        added.map(drop).map_err(unwritable(&self.target))
    }

    pub fn add_revision(&self, key: LogKey, revision: &Revision) -> Result<(), BackupError> {
        inserts::revision(&self.db, key, revision).map_err(unwritable(&self.target))
    }

    /// Oldest first.
    pub fn add_receipt(
        &self,
        request: &Request,
        receipt: Receipt,
        written_at: Millis,
    ) -> Result<(), BackupError> {
        inserts::receipt(&self.db, request, receipt, written_at)
            .map(drop)
            .map_err(unwritable(&self.target))
    }

    /// Says how many sessions the file holds.
    pub fn finish(self) -> Result<u64, BackupError> {
        let Self { db, copy, target, sessions } = self;
        db.execute_batch("COMMIT").map_err(unwritable(&target))?;
        drop(db);
        put_in_place(copy, &target, folder_of(&target)).map(|()| sessions)
    }
}

/// A checked copy of a backup, in the latest format.
pub struct BackupReader {
    db: Connection,
    _copy: NamedTempFile,
    source: PathBuf,
    pub sessions: u64,
}

/// Why reading stopped: the file, or whoever takes its rows.
enum Stop<E> {
    File(rusqlite::Error),
    Taker(E),
}

impl<E> From<rusqlite::Error> for Stop<E> {
    fn from(error: rusqlite::Error) -> Self {
        Self::File(error)
    }
}

impl BackupReader {
    pub fn open(source: &Path) -> Result<Self, BackupError> {
        let (copy, sessions) = snapshot_of_backup(source, &std::env::temp_dir())?;
        let db = open(copy.path())?;
        file::migrate(&db, file::format(&db, source)?)
            .map_err(|error| file::explain(source, error))?;
        Ok(Self { db, _copy: copy, source: source.to_owned(), sessions })
    }

    pub fn each_session<E: From<BackupError>>(
        &self,
        mut take: impl FnMut(StoredSession) -> Result<(), E>,
    ) -> Result<(), E> {
        queries::each_session(&self.db, |session| take(session).map_err(Stop::Taker))
            .map_err(|stop| self.explain(stop))
    }

    pub fn each_revision<E: From<BackupError>>(
        &self,
        mut take: impl FnMut(LogKey, Revision) -> Result<(), E>,
    ) -> Result<(), E> {
        let sql = format!("{REVISIONS} WHERE session IN (SELECT key FROM sessions)");
        self.each_row(&sql, |row| Ok(take(row.key("session")?, columns::revision(row)?)))
    }

    pub fn each_receipt<E: From<BackupError>>(
        &self,
        mut take: impl FnMut(Request, Receipt, Millis) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_row("SELECT * FROM receipts", |row| {
            Ok(take(columns::request(row)?, columns::receipt(row)?, row.number("written_at")?))
        })
    }

    fn each_row<E: From<BackupError>>(
        &self,
        sql: &str,
        mut take: impl FnMut(&NamedRow<'_>) -> rusqlite::Result<Result<(), E>>,
    ) -> Result<(), E> {
        let read = queries::each_row(&self.db, sql, [], |row| {
            take(row)?.map(|()| true).map_err(Stop::Taker)
        });
        read.map_err(|stop| self.explain(stop))
    }

    fn explain<E: From<BackupError>>(&self, stop: Stop<E>) -> E {
        match stop {
            Stop::File(error) => BackupError::from(file::explain(&self.source, error)).into(),
            Stop::Taker(error) => error,
        }
    }
}
