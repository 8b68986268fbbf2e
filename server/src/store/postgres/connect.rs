//! Finding the host that takes writes, and connecting to it.

use std::future::poll_fn;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_postgres::{AsyncMessage, Client};
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_util::task::AbortOnDropHandle;

use super::error::{DatabaseError, describe};
use super::url::{DatabaseUrl, host_name};

/// For each host, unless the URL has a `connect_timeout`.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Connector {
    url: DatabaseUrl,
    tls: MakeRustlsConnect,
    /// The host that last worked, which is tried first.
    latest: AtomicUsize,
}

/// Dropping it closes the socket, even if a statement hangs.
pub struct Connection {
    pub client: Client,
    _driver: AbortOnDropHandle<()>,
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
                Ok(Ok((client, mut socket))) => {
                    let heard = heard.cloned();
                    let driver = tokio::spawn(async move {
                        while let Some(Ok(message)) = poll_fn(|cx| socket.poll_message(cx)).await {
                            if let (AsyncMessage::Notification(note), Some(heard)) =
                                (message, &heard)
                            {
                                let _ = heard.try_send(note.payload().to_owned());
                            }
                        }
                    });
                    self.latest.store(index, Relaxed);
                    return Ok(Connection { client, _driver: AbortOnDropHandle::new(driver) });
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
        work: impl FnOnce(&Runtime, &mut Client) -> Result<T, DatabaseError> + Send,
    ) -> Result<T, DatabaseError> {
        let connected = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.map_err(|error| DatabaseError::Failed(error.to_string()))?;
            work(&runtime, &mut runtime.block_on(self.connect(None))?.client)
        };
        let outcome = std::thread::scope(|scope| scope.spawn(connected).join());
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
