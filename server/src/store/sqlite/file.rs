//! Opening the data file: its lock, its format version, and its soundness.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

pub(super) const FILE_NAME: &str = "hanoi.db";
pub(super) const LOG_NAME: &str = "hanoi.db-wal";
pub(super) const INDEX_NAME: &str = "hanoi.db-shm";
pub(super) const RESERVE_NAME: &str = "hanoi.reserve";
pub(super) const LOCK_NAME: &str = "hanoi.lock";
/// How long a write waits for another program's lock.
pub(super) const LOCK_WAIT: Duration = Duration::from_secs(5);
/// "HNOI".
const APPLICATION_ID: i32 = 0x484e_4f49;
/// Entry `n` takes a file from format `n` to `n + 1`. One that is released is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

/// Why the data folder cannot be used. The data file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum OpenError {
    #[error("cannot write in {}: {}; pass another --data-dir, or --in-memory", .0.display(), .1)]
    Unwritable(PathBuf, String),
    #[error("another hanoi-server is using {}; stop it, or pass another --data-dir", .0.display())]
    InUse(PathBuf),
    #[error("{} has format {}, and this release reads up to {}; upgrade hanoi-server", .0.display(), .1, MIGRATIONS.len())]
    Newer(PathBuf, i64),
    #[error("{} is damaged, or is not Hanoi's ({}); it was left as it is: restore a backup, or move it aside", .0.display(), .1)]
    Damaged(PathBuf, String),
    #[error("another program has locked {}; close it, and try again", .0.display())]
    Locked(PathBuf),
    #[error("{} is missing or empty, but its log is there; put the file back, or move the log aside", .0.display())]
    OnlyLog(PathBuf),
}

/// Opens the file in `dir`, or a database in memory, and has `load` read it.
pub(super) fn open(
    dir: Option<&Path>,
    load: impl FnOnce(&Connection) -> rusqlite::Result<()>,
) -> Result<Connection, OpenError> {
    let path = dir.map(|dir| dir.join(FILE_NAME)).unwrap_or_default();
    let explain = |error| explain(&path, error);
    dir.map(check_log).transpose()?;
    let db = if dir.is_some() { Connection::open(&path) } else { Connection::open_in_memory() }
        .map_err(explain)?;

    // Closing would otherwise fold the write-ahead log into a file that is being refused.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(explain)?;
    let version = format(&db, &path)?;
    if db.is_readonly(rusqlite::MAIN_DB).map_err(explain)? {
        return Err(OpenError::Unwritable(path, "the file is read-only".to_owned()));
    }
    prepare(&db, version, load).map_err(explain)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map_err(explain)?;
    if let Some(dir) = dir.filter(|_| version == 0) {
        sync_folder(dir)
            .map_err(|error| OpenError::Unwritable(dir.to_owned(), error.to_string()))?;
    }
    Ok(db)
}

/// A further connection to the file that [`open`] has prepared.
pub(super) fn open_reader(dir: &Path) -> Result<Connection, OpenError> {
    let path = dir.join(FILE_NAME);
    Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .map_err(|error| explain(&path, error))
}

pub(super) fn log_bytes(db: &Connection) -> u64 {
    let log = db.path().filter(|path| !path.is_empty()).map(|path| format!("{path}-wal"));
    log.and_then(|log| fs::metadata(log).ok()).map_or(0, |log| log.len())
}

pub(super) fn explain(path: &Path, error: rusqlite::Error) -> OpenError {
    use ErrorCode::{
        CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure,
    };
    match error.sqlite_error_code() {
        Some(DatabaseBusy) => OpenError::Locked(path.to_owned()),
        Some(CannotOpen | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure) => {
            OpenError::Unwritable(path.to_owned(), error.to_string())
        }
        _ => OpenError::Damaged(path.to_owned(), error.to_string()),
    }
}

/// The format of a sound file, where 0 is an empty one.
pub(super) fn format(db: &Connection, path: &Path) -> Result<usize, OpenError> {
    match inspect(db).map_err(|error| explain(path, error))? {
        Found::Format(version) => Ok(version),
        Found::Newer(version) => Err(OpenError::Newer(path.to_owned(), version)),
        Found::Damage(damage) => Err(OpenError::Damaged(path.to_owned(), damage)),
    }
}

/// SQLite would delete a log that has no file, and start afresh. Even an empty log shows that there
/// was a file, since SQLite writes the file's first page before it makes the log.
pub(super) fn check_log(dir: &Path) -> Result<(), OpenError> {
    let has_bytes = fs::metadata(dir.join(FILE_NAME)).is_ok_and(|file| file.len() > 0);
    match dir.join(LOG_NAME).exists() && !has_bytes {
        true => Err(OpenError::OnlyLog(dir.join(FILE_NAME))),
        false => Ok(()),
    }
}

/// Makes a new file's name last, and that of its folder, which may be new too.
pub(super) fn sync_folder(dir: &Path) -> io::Result<()> {
    if cfg!(unix) {
        let dir = dir.canonicalize()?;
        File::open(&dir)?.sync_all()?;
        // The folder above need not be readable.
        dir.parent()
            .and_then(|parent| File::open(parent).ok())
            .map_or(Ok(()), |parent| parent.sync_all())?;
    }
    Ok(())
}

/// Moves the whole log into the file, and says whether it could. A reader keeps it from that.
pub(super) fn checkpoint(db: &Connection, wait: Duration) -> rusqlite::Result<bool> {
    db.busy_timeout(wait)?;
    let is_blocked =
        db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>("busy"));
    db.busy_timeout(LOCK_WAIT)?;
    Ok(!is_blocked?)
}

pub(super) fn lock(dir: &Path) -> Result<File, OpenError> {
    let unwritable = |error: io::Error| OpenError::Unwritable(dir.to_owned(), error.to_string());
    fs::create_dir_all(dir).map_err(unwritable)?;
    let file = File::create(dir.join(LOCK_NAME)).map_err(unwritable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(dir.to_owned())),
        Err(TryLockError::Error(error)) => Err(unwritable(error)),
    }
}

enum Found {
    Format(usize),
    Newer(i64),
    Damage(String),
}

/// Only reads.
fn inspect(db: &Connection) -> rusqlite::Result<Found> {
    let number = |sql| db.query_row(sql, [], |row| row.get::<_, i64>(0));
    let (id, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    if (id, version, number("SELECT count(*) FROM sqlite_schema")?) == (0, 0, 0) {
        return Ok(Found::Format(0));
    }
    if id != i64::from(APPLICATION_ID) || version < 1 {
        return Ok(Found::Damage("it is another program's database".to_owned()));
    }
    if version > MIGRATIONS.len() as i64 {
        return Ok(Found::Newer(version));
    }
    let report: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    let fault = report.lines().next_back().filter(|_| report != "ok");
    Ok(fault.map_or(Found::Format(version as usize), |fault| Found::Damage(fault.to_owned())))
}

/// Migrates and loads in one transaction, so a file that cannot be loaded keeps its old format.
fn prepare(
    db: &Connection,
    version: usize,
    load: impl FnOnce(&Connection) -> rusqlite::Result<()>,
) -> rusqlite::Result<()> {
    // `fullfsync` is what makes a sync reach the disk on macOS. A commit writes whole pages,
    // however little it changes, so small pages mean less to sync; their size is set only in a new file.
    // The cache is small because each commit walks all of it, and reads are served from memory.
    db.execute_batch(
        "PRAGMA page_size = 2048;
         PRAGMA journal_mode = WAL;
         PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON;
         PRAGMA wal_autocheckpoint = 16384;
         PRAGMA journal_size_limit = 67108864;
         PRAGMA cache_size = -2048;",
    )?;
    db.set_prepared_statement_cache_capacity(32);
    let transaction = db.unchecked_transaction()?;
    migrate(db, version)?;
    load(db)?;
    transaction.commit()
}

/// Takes a file from format `version` to the latest.
pub(super) fn migrate(db: &Connection, version: usize) -> rusqlite::Result<()> {
    for (reached, migration) in (1..).zip(MIGRATIONS).skip(version) {
        db.execute_batch(migration)?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", reached)?;
    }
    Ok(())
}
