//! Copying the data file while it is in use, and putting a copy in its place.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use tempfile::NamedTempFile;

use super::file::{self, FILE_NAME, INDEX_NAME, LOCK_NAME, LOG_NAME, OpenError, RESERVE_NAME};
use super::queries;

/// Why a backup was not made, or not restored. No session has been changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum BackupError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("there is no data of Hanoi's at {}", .0.display())]
    Missing(PathBuf),
    #[error("{} belongs to the data folder; name another file", .0.display())]
    OwnFile(PathBuf),
    #[error("{} holds sessions already; move it aside, or pass another --data-dir", .0.display())]
    HasSessions(PathBuf),
    #[error("{} is damaged, or is no backup of Hanoi's ({}); nothing was restored", .0.display(), .1)]
    BadBackup(PathBuf, String),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, String),
}

pub(super) fn unwritable<E: ToString>(path: &Path) -> impl Fn(E) -> BackupError {
    move |error| BackupError::Unwritable(path.to_owned(), error.to_string())
}

pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Writes one consistent, synced copy of the data in `dir`, and says how many sessions it holds.
///
/// A server may be using `dir`. A file at `target` is replaced only once the copy is whole.
pub fn backup(dir: &Path, target: &Path) -> Result<u64, BackupError> {
    let folder = folder_of(target);
    let is_own_name = target.file_name().is_some_and(|name| {
        [FILE_NAME, LOG_NAME, INDEX_NAME, LOCK_NAME, RESERVE_NAME].iter().any(|own| name == *own)
    });
    if is_own_name && folder.canonicalize().ok() == dir.canonicalize().ok() {
        return Err(BackupError::OwnFile(target.to_owned()));
    }
    file::check_log(dir)?;
    let (copy, sessions) = snapshot(&dir.join(FILE_NAME), folder)?;
    put_in_place(copy, target, folder).map(|()| sessions)
}

/// Checks the backup at `source`, makes it the data in `dir`, and says how many sessions it holds.
///
/// It refuses a folder that holds sessions, or that a server is using.
pub fn restore(dir: &Path, source: &Path) -> Result<u64, BackupError> {
    let (_lock, target) = (file::lock(dir)?, dir.join(FILE_NAME));
    file::check_log(dir)?;
    let (copy, sessions) = snapshot_of_backup(source, dir)?;
    if target.exists() {
        let (db, explain) = (open(&target)?, |error| file::explain(&target, error));
        if file::format(&db, &target)? > 0
            && db
                .prepare("SELECT 1 FROM sessions")
                .and_then(|mut any| any.exists([]))
                .map_err(explain)?
        {
            return Err(BackupError::HasSessions(target));
        }
        // A log that is left behind would be replayed into the restored file.
        if !file::checkpoint(&db, file::LOCK_WAIT).map_err(explain)? {
            return Err(OpenError::Locked(target).into());
        }
    }
    for name in [LOG_NAME, INDEX_NAME] {
        fs::remove_file(dir.join(name))
            .or_else(
                |error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) },
            )
            .map_err(unwritable(dir))?;
    }
    put_in_place(copy, &target, dir).map(|()| sessions)
}

/// Opens a file that is there, and will leave its log as it is.
pub(super) fn open(path: &Path) -> Result<Connection, BackupError> {
    if !path.is_file() {
        return Err(BackupError::Missing(path.to_owned()));
    }
    let explain = |error| file::explain(path, error);
    let db =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(explain)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(explain)?;
    Ok(db)
}

pub(super) fn temporary_file(folder: &Path) -> Result<NamedTempFile, BackupError> {
    // The whole error would name the temporary file, which the user has never heard of.
    NamedTempFile::with_prefix_in("hanoi-copy-", folder).map_err(|error| match folder.is_dir() {
        true => unwritable(folder)(error.kind()),
        false => unwritable(folder)("there is no such folder"),
    })
}

/// The advice for a damaged data file is to restore a backup, which is no help with a backup.
pub(super) fn snapshot_of_backup(
    source: &Path,
    folder: &Path,
) -> Result<(NamedTempFile, u64), BackupError> {
    snapshot(source, folder).map_err(|error| match error {
        BackupError::Open(OpenError::Damaged(path, why)) => BackupError::BadBackup(path, why),
        other => other,
    })
}

/// A checked copy of `source` under a temporary name in `folder`, and its number of sessions.
fn snapshot(source: &Path, folder: &Path) -> Result<(NamedTempFile, u64), BackupError> {
    let db = open(source)?;
    let version = file::format(&db, source)?;
    if version == 0 {
        return Err(BackupError::Missing(source.to_owned()));
    }
    let copy = temporary_file(folder)?;
    let name = copy.path().to_str().ok_or("its path is not UTF-8").map_err(unwritable(folder))?;
    // SQLite's backup API starts over at every write. This reads one snapshot, however long it takes.
    db.execute("VACUUM INTO ?1", [name]).map_err(|error| match file::explain(source, error) {
        OpenError::Unwritable(_, why) => BackupError::Unwritable(folder.to_owned(), why),
        other => other.into(),
    })?;
    let (db, mut sessions) = (open(copy.path())?, 0);
    let mut check = || {
        // A copy stays in its format, so that the release which wrote it can still open it.
        let _rolled_back = db.unchecked_transaction()?;
        file::migrate(&db, version)?;
        queries::each_session(&db, |_| {
            sessions += 1;
            Ok(())
        })
    };
    check().map_err(|error| file::explain(source, error))?;
    Ok((copy, sessions))
}

pub(super) fn put_in_place(
    copy: NamedTempFile,
    target: &Path,
    folder: &Path,
) -> Result<(), BackupError> {
    copy.as_file().sync_all().map_err(unwritable(target))?;
    copy.persist(target).map_err(|failed| failed.error).map_err(unwritable(target))?;
    file::sync_folder(folder).map_err(unwritable(folder))
}
