//! The connection to one server, and telling a slow server from a frozen one.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioIo;
use tokio::time::{sleep, timeout};
use tokio_util::io::InspectReader;
use tonic::Status;
use tonic::transport::{Channel, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tower::ServiceExt;

/// When a server that says nothing counts as gone.
#[derive(Clone, Copy)]
pub(super) struct SilenceLimit {
    /// After this long it is asked for its health, which any living server answers at once.
    pub ask_after: Duration,
    /// How long it may then go on saying nothing.
    pub answer_within: Duration,
}

/// Made at the first call, and made again whenever it breaks.
pub(super) struct Connection {
    endpoint: Endpoint,
    channel: Mutex<Channel>,
    /// Any byte is a sign of life. During an upload, the server's flow control sends some.
    bytes_heard: Arc<AtomicU64>,
}

impl Connection {
    pub fn new(endpoint: Endpoint) -> Self {
        let bytes_heard = Arc::default();
        Self { channel: Mutex::new(connect(&endpoint, &bytes_heard)), endpoint, bytes_heard }
    }

    pub fn address(&self) -> &str {
        self.endpoint.uri().authority().map_or("", |authority| authority.as_str())
    }

    pub fn channel(&self) -> Channel {
        self.channel.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Waits for `reply` for as long as the server shows signs of life.
    pub async fn while_alive<T>(
        &self,
        limit: SilenceLimit,
        reply: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        tokio::select! {
            biased;
            reply = reply => reply,
            () = falls_silent(limit, &self.bytes_heard, || self.ask_for_health()) => {
                // A connection whose other end has vanished would not break for many minutes.
                *self.channel.lock().unwrap_or_else(PoisonError::into_inner) =
                    connect(&self.endpoint, &self.bytes_heard);
                let seconds = (limit.ask_after + limit.answer_within).as_secs();
                let silent = io::Error::new(io::ErrorKind::TimedOut, format!("it said nothing for {seconds} seconds"));
                let mut status = Status::unavailable("");
                status.set_source(Arc::new(silent));
                Err(status)
            }
        }
    }

    async fn ask_for_health(&self) {
        let _ =
            Box::pin(HealthClient::new(self.channel()).check(HealthCheckRequest::default())).await;
    }
}

/// Ends once `bytes_heard` has stood still, and `ask` has not finished, for as long as `limit` allows.
async fn falls_silent<F: Future>(
    limit: SilenceLimit,
    bytes_heard: &AtomicU64,
    ask: impl Fn() -> F,
) {
    loop {
        let heard = bytes_heard.load(Relaxed);
        let is_silent = || bytes_heard.load(Relaxed) == heard;
        sleep(limit.ask_after).await;
        if is_silent() && timeout(limit.answer_within, ask()).await.is_err() && is_silent() {
            return;
        }
    }
}

fn connect(endpoint: &Endpoint, bytes_heard: &Arc<AtomicU64>) -> Channel {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    let bytes_heard = Arc::clone(bytes_heard);
    endpoint.connect_with_connector_lazy(tcp.map_response(move |socket: TokioIo<_>| {
        let count = move |bytes: &[u8]| {
            bytes_heard.fetch_add(bytes.len() as u64, Relaxed);
        };
        TokioIo::new(InspectReader::new(socket.into_inner(), count))
    }))
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use tokio::time::Instant;

    use super::*;

    const LIMIT: SilenceLimit =
        SilenceLimit { ask_after: Duration::from_secs(1), answer_within: Duration::from_secs(9) };
    const HOUR: Duration = Duration::from_secs(3600);

    #[tokio::test(start_paused = true)]
    async fn a_server_is_silent_only_if_it_sends_no_byte_and_does_not_answer_for_its_health() {
        let (heard, started) = (AtomicU64::new(0), Instant::now());
        falls_silent(LIMIT, &heard, pending::<()>).await;
        assert_eq!(started.elapsed(), Duration::from_secs(10));

        assert!(timeout(HOUR, falls_silent(LIMIT, &heard, || ready(()))).await.is_err());
        let trickle = async {
            while started.elapsed() < 2 * HOUR {
                sleep(Duration::from_secs(7)).await;
                heard.fetch_add(1, Relaxed);
            }
        };
        tokio::select! {
            () = trickle => {}
            () = falls_silent(LIMIT, &heard, pending::<()>) => panic!("a slow link was taken for silence"),
        }
    }
}
