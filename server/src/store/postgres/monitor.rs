//! Knowing whether the database is there, and telling other servers which watched sessions have changed.
//!
//! A notification is only a hint to look sooner. It is sent outside the write, because it takes a
//! lock that all writers would share.

use std::collections::HashSet;
use std::convert::Infallible;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};
use tokio_postgres::Client;

use super::error::DatabaseError;
use super::pool::{self, Pool};
use super::rows::texts;
use super::schema::{self, SERVER_LOCK};
use crate::model::SessionId;
use crate::store::columns::Columns;
use crate::store::interface::News;
use crate::telemetry;

const CHECK_EVERY: Duration = Duration::from_millis(250);
const ANSWER_WITHIN: Duration = Duration::from_secs(3);
const WAITING_PAYLOADS: usize = 256;
const TEST_NOTIFICATIONS: u32 = 12;
const BETWEEN_NOTIFICATIONS: Duration = Duration::from_millis(5);
/// A payload holds 8000 bytes.
const IDS_PER_NOTIFICATION: usize = 512;

/// Never ends. It keeps the availability of `pool` true to the facts, announces this server's
/// changes, and passes on most of those that other servers announce.
pub async fn keep_monitoring(pool: &Pool, announcer: &Announcer, news: &mpsc::Sender<News>) {
    let (heard, mut payloads) = mpsc::channel::<String>(WAITING_PAYLOADS);
    let has_heard = Notify::new();
    let listen = async {
        let mut batch = Vec::new();
        while payloads.recv_many(&mut batch, WAITING_PAYLOADS).await > 0 {
            has_heard.notify_one();
            let ids = batch.iter().flat_map(|payload| announcer.read(payload)).collect();
            batch.clear();
            let _ = news.send(News::Changed(ids)).await;
        }
    };
    let test = test_notifications(pool, &has_heard);
    tokio::join!(keep_checking(pool, heard), announcer.keep_announcing(pool), listen, test);
}

/// A pooler in transaction mode drops notifications, and gives no other sign of itself.
async fn test_notifications(pool: &Pool, has_heard: &Notify) {
    let mut sent = 0;
    while sent < TEST_NOTIFICATIONS {
        let sql = "SELECT hanoi_commit_unsynced(), pg_notify('hanoi_test', '') IS NULL";
        sent += u32::from(pool.query(sql, &[]).await.is_ok());
        if timeout(CHECK_EVERY, has_heard.notified()).await.is_ok() {
            return;
        }
    }
    tracing::warn!(
        "notifications from the database do not arrive, as behind a pooler in transaction mode; watchers will lag by a second, and `restore` cannot tell that this server runs: connect directly, or use session mode"
    );
}

/// Sets whether `pool` is available, and sends the payloads of notifications to `heard`.
async fn keep_checking(pool: &Pool, heard: mpsc::Sender<String>) -> Infallible {
    loop {
        let mut has_worked = false;
        let Err(error) = check_on_one_connection(pool, &heard, &mut has_worked).await;
        pool.close_idle_connections();
        // One connection that breaks is no sign that the database has gone.
        if !has_worked || matches!(error, DatabaseError::Unreachable(_)) {
            if pool.set_available(false) {
                tracing::error!("not serving sessions: {error}");
            }
            sleep(CHECK_EVERY).await;
        }
    }
}

async fn check_on_one_connection(
    pool: &Pool,
    heard: &mpsc::Sender<String>,
    has_worked: &mut bool,
) -> Result<Infallible, DatabaseError> {
    let silent = |_| DatabaseError::Unreachable("its address: it has stopped answering".to_owned());
    let connection = pool.connector.connect(Some(heard)).await?;
    // The timeout lets the database drop a frozen listener, for which it would keep notifications.
    let start = format!(
        "{}; SET tcp_user_timeout = '60s'; LISTEN hanoi; LISTEN hanoi_test; SELECT pg_advisory_lock_shared({SERVER_LOCK})",
        pool::settings()
    );
    timeout(ANSWER_WITHIN, connection.client.batch_execute(&start)).await.map_err(silent)??;
    loop {
        timeout(ANSWER_WITHIN, check(&connection.client)).await.map_err(silent)??;
        *has_worked = true;
        if pool.set_available(true) {
            tracing::info!("the database is back");
        }
        sleep(CHECK_EVERY).await;
    }
}

/// A newer release may have migrated the tables under this one, and a database that is full may have become read-only.
async fn check(client: &Client) -> Result<(), DatabaseError> {
    let sql = "SELECT format, sessions, current_setting('transaction_read_only')::bool AS is_read_only FROM hanoi_state";
    let state = client.query_typed_one(sql, &[]).await?;
    if state.number("is_read_only")? != 0 {
        return Err(DatabaseError::Failed("it has become read-only".to_owned()));
    }
    telemetry::sessions(state.number("sessions")?);
    schema::known_format(state.number("format")?).map(drop)
}

/// The sessions that this server has changed, and has yet to tell the others of.
pub struct Announcer {
    /// Starts each payload, so that a server can pass over its own.
    sender: String,
    changed: Mutex<HashSet<SessionId>>,
    wake: Notify,
}

impl Announcer {
    pub fn new() -> Self {
        Self {
            sender: SessionId::random().to_string(),
            changed: Mutex::default(),
            wake: Notify::new(),
        }
    }

    pub fn announce(&self, id: SessionId) {
        self.changed.lock().insert(id);
        self.wake.notify_one();
    }

    async fn keep_announcing(&self, pool: &Pool) -> Infallible {
        loop {
            self.wake.notified().await;
            let ids: Vec<_> = std::mem::take(&mut *self.changed.lock())
                .iter()
                .map(SessionId::to_string)
                .collect();
            let groups: Vec<_> = ids.chunks(IDS_PER_NOTIFICATION).collect();
            let payloads = texts(&groups, |ids| format!("{} {}", self.sender, ids.join(" ")));
            let sql = "SELECT hanoi_commit_unsynced(), pg_notify('hanoi', payload) IS NULL FROM unnest($1) AS payload";
            // The others poll as well.
            let _ = pool.query(sql, &[payloads]).await;
            sleep(BETWEEN_NOTIFICATIONS).await;
        }
    }

    /// The sessions that another server's notification names.
    fn read<'a>(&self, payload: &'a str) -> impl Iterator<Item = SessionId> + use<'a> {
        let ids = payload.split_once(' ').filter(|(sender, _)| *sender != self.sender);
        ids.into_iter().flat_map(|(_, ids)| ids.split(' ')).filter_map(|id| id.parse().ok())
    }
}
