//! Copying sessions between PostgreSQL and a backup file, which is in SQLite's format.

use std::path::Path;
use std::pin::pin;

use futures_util::TryStreamExt;
use tokio::runtime::Runtime;
use tokio_postgres::binary_copy::BinaryCopyInWriter;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{IsolationLevel, Row, Transaction};

use super::connect::{Connection, Connector};
use super::error::DatabaseError;
use super::rows::{self, blob, flag, number, text};
use super::schema::{self, SERVER_LOCK};
use super::url::DatabaseUrl;
use crate::model::{Head, Millis, Request, Revision, Setup};
use crate::store::columns::{
    self, Columns, TRIES_COLUMNS, last_move_bytes, name_text, tries_values,
};
use crate::store::interface::{LogKey, NEVER_IDLE, Receipt, State, StoredSession};
use crate::store::sqlite::{BackupReader, BackupWriter};

type Result<T> = std::result::Result<T, DatabaseError>;

/// As `pg_dump` does. Row security then fails a statement, where it would otherwise hide rows from it.
const WHOLE_TABLES: &str =
    "SET row_security = off; SET statement_timeout = 0; SET lock_timeout = 0;
                            SET idle_in_transaction_session_timeout = 0";

/// Writes one consistent, synced copy of the database's sessions, and says how many it holds.
///
/// Servers may be using the database. A file at `target` is replaced only once the copy is whole.
pub fn backup_database(url: &DatabaseUrl, target: &Path) -> Result<u64> {
    // A database that is full, or on standby, can still be read.
    let read_only = |error| match error {
        DatabaseError::Unreachable(_) => back_up(&url.with_read_only_hosts(), target),
        other => Err(other),
    };
    back_up(url, target).or_else(read_only)
}

fn back_up(url: &DatabaseUrl, target: &Path) -> Result<u64> {
    Connector::new(url)?.blocking(|runtime, Connection { client, .. }| {
        runtime.block_on(client.batch_execute(WHOLE_TABLES))?;
        let snapshot = client
            .build_transaction()
            .isolation_level(IsolationLevel::RepeatableRead)
            .read_only(true);
        let snapshot = runtime.block_on(snapshot.start())?;
        let format = runtime.block_on(schema::format(&snapshot))?;
        if format == 0 {
            return Err(DatabaseError::Missing);
        }
        let mut file = BackupWriter::create(target)?;
        runtime.block_on(export(&snapshot, format, &mut file))?;
        Ok(file.finish()?)
    })
}

/// A backup is made before an upgrade, so it reads an older format without migrating it.
async fn export(snapshot: &Transaction<'_>, format: usize, file: &mut BackupWriter) -> Result<()> {
    let lacking = TRIES_COLUMNS.into_iter().chain(["assigned"]).filter(|_| format < 2);
    let defaults: String = lacking.map(|column| format!(", 0::bigint AS {column}")).collect();
    let sessions = format!("SELECT *{defaults} FROM hanoi_sessions WHERE ended = 0 ORDER BY key");
    each_row(snapshot, &sessions, |row| Ok(file.add_session(&rows::session(row)?)?)).await?;
    let revisions = format!(
        "SELECT *{defaults} FROM hanoi_revisions
         WHERE session IN (SELECT key FROM hanoi_sessions WHERE ended = 0) ORDER BY session, revision"
    );
    each_row(snapshot, &revisions, |row| {
        Ok(file.add_revision(row.key("session")?, &columns::revision(row)?)?)
    })
    .await?;
    each_row(snapshot, "SELECT * FROM hanoi_receipts ORDER BY written_at", |row| {
        Ok(file.add_receipt(
            &columns::request(row)?,
            columns::receipt(row)?,
            row.number("written_at")?,
        )?)
    })
    .await
}

async fn each_row(
    db: &Transaction<'_>,
    sql: &str,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut rows = pin!(db.query_typed_raw(sql, [(0, Type::INT4); 0]).await?);
    while let Some(row) = rows.try_next().await? {
        take(&row)?;
    }
    Ok(())
}

/// Checks the backup at `source`, puts it in the database, and says how many sessions it holds.
///
/// It refuses a database that holds sessions, or that a server is using. It is one transaction.
pub fn restore_database(url: &DatabaseUrl, source: &Path) -> Result<u64> {
    Connector::new(url)?.blocking(|runtime, connection| {
        let (file, client) = (BackupReader::open(source)?, &mut connection.client);
        runtime.block_on(client.batch_execute(WHOLE_TABLES))?;
        runtime.block_on(schema::migrate(client))?;
        let transaction = runtime.block_on(client.transaction())?;
        runtime.block_on(claim(&transaction))?;

        let copier = Copier { runtime, db: &transaction };
        copier.copy("hanoi_sessions", |add| {
            file.each_session(|session| add(session_row(&session)))
        })?;
        copier.copy("hanoi_revisions", |add| {
            file.each_revision(|key, revision| add(revision_row(key, &revision)))
        })?;
        copier.copy("hanoi_receipts", |add| {
            file.each_receipt(|request, receipt, written_at| {
                add(receipt_row(&request, receipt, written_at))
            })
        })?;
        let count = "UPDATE hanoi_state SET sessions = (SELECT count(*) FROM hanoi_sessions),
                            last_key = greatest(last_key, (SELECT max(key) FROM hanoi_sessions));
                     ANALYZE hanoi_sessions, hanoi_revisions, hanoi_receipts";
        runtime.block_on(transaction.batch_execute(count))?;
        runtime.block_on(transaction.commit())?;
        match connection.has_skipped_the_standby() {
            true => Err(DatabaseError::Failed(
                "the sessions were restored, but the wait for the standby was cancelled".into(),
            )),
            false => Ok(file.sessions),
        }
    })
}

/// Keeps servers out until the commit, and clears away what deleted sessions have left.
async fn claim(db: &Transaction<'_>) -> Result<()> {
    let sql = format!(
        "SELECT sessions, pg_try_advisory_xact_lock({SERVER_LOCK}) AS is_free FROM hanoi_state FOR UPDATE"
    );
    let state = db.query_typed_one(&sql, &[]).await?;
    match (state.number("is_free")?, state.number("sessions")?) {
        (0, _) => Err(DatabaseError::InUse),
        (_, 1..) => Err(DatabaseError::HasSessions),
        _ => Ok(db.batch_execute("SELECT hanoi_commit_synced(); TRUNCATE hanoi_sessions, hanoi_revisions, hanoi_receipts").await?),
    }
}

/// A row, with the name of each column.
type NamedValues = Vec<(&'static str, rows::Parameter)>;

struct Copier<'a> {
    runtime: &'a Runtime,
    db: &'a Transaction<'a>,
}

impl Copier<'_> {
    /// `fill` adds rows that all have the same columns.
    fn copy(
        &self,
        table: &str,
        fill: impl FnOnce(&mut dyn FnMut(NamedValues) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let mut copy = None;
        fill(&mut |row| {
            let writer = match &mut copy {
                Some(writer) => writer,
                None => {
                    let (names, types): (Vec<_>, Vec<_>) =
                        row.iter().map(|(name, (_, kind))| (*name, kind.clone())).unzip();
                    let sql = format!("COPY {table} ({}) FROM STDIN BINARY", names.join(", "));
                    let sink = self.runtime.block_on(self.db.copy_in(&sql))?;
                    copy.insert(Box::pin(BinaryCopyInWriter::new(sink, &types)))
                }
            };
            let values = row.iter().map(|(_, (value, _))| &**value as &dyn ToSql);
            Ok(self.runtime.block_on(writer.as_mut().write_raw(values))?)
        })?;
        copy.map(|mut writer| self.runtime.block_on(writer.as_mut().finish())).transpose()?;
        Ok(())
    }
}

fn head_values(head: &Head) -> NamedValues {
    let mut values = vec![
        ("revision", number(head.revision)),
        ("position", text(head.state.position)),
        ("last_move", blob(last_move_bytes(head.state.last_move))),
        ("moves", number(head.standing.moves)),
        ("top", number(head.standing.top)),
        ("logged", number(head.logged)),
        ("written_at", number(head.written_at)),
    ];
    values.extend(TRIES_COLUMNS.into_iter().zip(tries_values(&head.tries).map(number)));
    values
}

fn session_row(StoredSession { key, setup, state }: &StoredSession) -> NamedValues {
    let (
        Setup { id, puzzle, label, owner, shared, assigned, created_at },
        State { head, counts, .. },
    ) = (setup, state);
    let mut row = head_values(head);
    row.extend([
        ("key", number(*key)),
        ("id", number(id.0)),
        ("rules", text(puzzle.rules().name())),
        ("allow_reverse", flag(puzzle.allow_reverse())),
        ("start", text(puzzle.start())),
        ("start_last_move", blob(last_move_bytes(puzzle.start_state().last_move))),
        ("goal", text(puzzle.goal())),
        ("label", blob(&**label)),
        ("owner", blob(name_text(owner.as_ref()))),
        ("shared", flag(*shared)),
        ("assigned", flag(*assigned)),
        ("created_at", number(*created_at)),
        ("refused", number(counts.refused)),
        ("hints", number(counts.hints)),
        ("solutions", number(counts.solutions)),
        ("touched_at", number(head.written_at)),
        ("idle_since", number(if *assigned { NEVER_IDLE } else { head.written_at })),
    ]);
    row
}

fn revision_row(
    key: LogKey,
    Revision { head, played, undone, beneath, by }: &Revision,
) -> NamedValues {
    let mut row = head_values(head);
    row.extend([
        ("session", number(key)),
        ("beneath", number(*beneath)),
        ("undone", number(*undone)),
        ("author", blob(name_text(by.as_ref()))),
        ("played", blob(played.as_bytes())),
    ]);
    row
}

fn receipt_row(request: &Request, receipt: Receipt, written_at: Millis) -> NamedValues {
    vec![
        ("request_id", blob(&*request.id)),
        ("author", blob(name_text(request.by.as_ref()))),
        ("target", number(request.target.map_or(0, |id| id.0))),
        ("fingerprint", blob(receipt.fingerprint)),
        ("session", number(receipt.session.0)),
        ("revision", number(receipt.revision)),
        ("refused", flag(receipt.refused)),
        ("written_at", number(written_at)),
    ]
}
