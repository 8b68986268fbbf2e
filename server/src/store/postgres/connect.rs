//! Finding the host that takes writes, and connecting to it.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_postgres::error::Severity;
use tokio_postgres::tls::MakeTlsConnect;
use tokio_postgres::{AsyncMessage, Client};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::AbortOnDropHandle;

use super::error::{DatabaseError, describe};
use super::url::{DatabaseUrl, host_name};

/// For each host, unless the URL has a `connect_timeout`.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

type Socket = tokio_postgres::Connection<
    tokio_postgres::Socket,
    <MakeRustlsConnect as MakeTlsConnect<tokio_postgres::Socket>>::Stream,
>;

pub struct Connector {
    url: DatabaseUrl,
    tls: MakeRustlsConnect,
    /// The host that last worked, which is tried first.
    latest: AtomicUsize,
}

/// Dropping it closes the socket, even if a statement hangs.
pub struct Connection {
    pub client: Client,
    skipped_the_standby: Arc<AtomicBool>,
    _driver: AbortOnDropHandle<()>,
}

impl Connection {
    /// PostgreSQL reports success for a commit whose wait for the standby was cancelled, and only warns of that.
    pub fn has_skipped_the_standby(&self) -> bool {
        self.skipped_the_standby.load(Relaxed)
    }

    fn new(client: Client, mut socket: Socket, heard: Option<mpsc::Sender<String>>) -> Self {
        let skipped_the_standby = Arc::new(AtomicBool::new(false));
        let skipped = Arc::clone(&skipped_the_standby);
        let driver = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                match (message, &heard) {
                    (AsyncMessage::Notification(note), Some(heard)) => {
                        drop(heard.try_send(note.payload().to_owned()))
                    }
                    // The text of a warning depends on the database's language, and its routine does not.
                    (AsyncMessage::Notice(notice), _)
                        if notice.routine().is_some_and(|name| name.starts_with("SyncRep"))
                            && notice.parsed_severity() == Some(Severity::Warning) =>
                    {
                        skipped.store(true, Relaxed);
                    }
                    _ => {}
                }
            }
        });
        Self { client, skipped_the_standby, _driver: AbortOnDropHandle::new(driver) }
    }
}

impl Connector {
    pub fn new(url: &DatabaseUrl) -> Result<Self, DatabaseError> {
        Ok(Self { url: url.clone(), tls: url.tls.connector()?, latest: AtomicUsize::new(0) })
    }

    /// The payloads of notifications go to `heard`, as far as it has room.
    pub async fn connect(
        &self,
        heard: Option<&mpsc::Sender<String>>,
    ) -> Result<Connection, DatabaseError> {
        let (hosts, first, mut failures) = (&self.url.hosts, self.latest.load(Relaxed), Vec::new());
        for (index, host) in hosts.iter().enumerate().cycle().skip(first).take(hosts.len()) {
            let limit = host.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
            let why = match timeout(limit, host.connect(self.tls.clone())).await {
                Ok(Ok((client, socket))) => {
                    self.latest.store(index, Relaxed);
                    return Ok(Connection::new(client, socket, heard.cloned()));
                }
                Ok(Err(error)) => describe(&error),
                Err(_) => "it did not answer".to_owned(),
            };
            failures.push(format!("{}: {why}", host_name(host)));
        }
        Err(DatabaseError::Unreachable(failures.join("; or at ")))
    }

    /// For a caller that blocks. It may be within a runtime, so this has a thread of its own.
    pub fn blocking<T: Send>(
        &self,
        work: impl FnOnce(&Runtime, &mut Connection) -> Result<T, DatabaseError> + Send,
    ) -> Result<T, DatabaseError> {
        let connected = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.map_err(|error| DatabaseError::Failed(error.to_string()))?;
            work(&runtime, &mut runtime.block_on(self.connect(None))?)
        };
        let outcome = std::thread::scope(|scope| scope.spawn(connected).join());
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
