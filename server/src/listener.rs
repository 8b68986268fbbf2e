//! Accepting connections, up to a limit.

use std::convert::Infallible;
use std::io::{self, IoSlice};
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, Sleep, sleep};
use tokio_stream::Stream;
use tonic::transport::server::Connected;

/// Connections past the limit that are kept just long enough to be told so. More wait in the backlog.
const TURNED_AWAY: usize = 64;
const TURNED_AWAY_FOR: Duration = Duration::from_secs(2);
/// A connection that has not sent as much as HTTP/2's preface by then is dropped.
pub const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const GREETING_BYTES: usize = 24;
/// A connection on which no byte moves for a whole period of this length is dropped. HTTP/2's pings
/// come more often, so that ends only HTTP/1.1, and a client that is silent after its TLS handshake.
const QUIET_PERIOD: Duration = Duration::from_secs(45);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// The other end of a connection. tonic attaches this to each of its requests.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub address: IpAddr,
    /// Tells the connections of one address apart.
    pub connection: u64,
    /// It is past the limit on connections, and is kept only to be told so.
    pub is_turned_away: bool,
}

pub struct Connection {
    socket: TcpStream,
    peer: Peer,
    greeting_left: usize,
    /// Ends the time for the greeting, and then each quiet period.
    timer: Pin<Box<Sleep>>,
    /// A byte has moved in this period.
    is_active: bool,
    _permit: OwnedSemaphorePermit,
}

pub fn connections(
    listener: TcpListener,
    limit: u32,
) -> impl Stream<Item = Result<Connection, Infallible>> {
    let within_limit = Arc::new(Semaphore::new(limit as usize));
    let spare = Arc::new(Semaphore::new(TURNED_AWAY));
    async_stream::stream! {
        for connection in 0.. {
            let (socket, address) = match listener.accept().await {
                Ok((socket, address)) => (socket, address.ip().to_canonical()),
                Err(error) => {
                    // Out of file descriptors, an immediate retry would only spin.
                    tracing::warn!(%error, "could not accept a connection");
                    sleep(PAUSE_AFTER_ERROR).await;
                    continue;
                }
            };
            let (permit, is_turned_away) = tokio::select! {
                biased;
                Ok(permit) = within_limit.clone().acquire_owned() => (permit, false),
                Ok(permit) = spare.clone().acquire_owned() => (permit, true),
            };
            // tonic leaves this to whoever brings the listener. Without it calls stall for 40 ms.
            if socket.set_nodelay(true).is_ok() {
                yield Ok(Connection::new(socket, Peer { address, connection, is_turned_away }, permit));
            }
        }
    }
}

impl Connection {
    fn new(socket: TcpStream, peer: Peer, permit: OwnedSemaphorePermit) -> Self {
        let timer =
            Box::pin(sleep(if peer.is_turned_away { TURNED_AWAY_FOR } else { GREETING_TIMEOUT }));
        Self {
            socket,
            peer,
            greeting_left: GREETING_BYTES,
            timer,
            is_active: false,
            _permit: permit,
        }
    }

    fn check_timer(&mut self, cx: &mut Context<'_>) -> io::Result<()> {
        while self.timer.as_mut().poll(cx).is_ready() {
            let may_stay = self.greeting_left == 0 && !self.peer.is_turned_away;
            if !may_stay || !std::mem::take(&mut self.is_active) {
                return Err(io::ErrorKind::TimedOut.into());
            }
            self.timer.as_mut().reset(Instant::now() + QUIET_PERIOD);
        }
        Ok(())
    }
}

impl Connected for Connection {
    type ConnectInfo = Peer;

    fn connect_info(&self) -> Peer {
        self.peer
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buf.filled().len();
        let polled = Pin::new(&mut self.socket).poll_read(cx, buf);
        let count = buf.filled().len() - before;
        self.greeting_left = self.greeting_left.saturating_sub(count);
        self.is_active |= count > 0;
        if polled.is_pending() || self.peer.is_turned_away {
            self.check_timer(cx)?;
        }
        polled
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(buf)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bufs: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Poll::Ready(written) = Pin::new(&mut self.socket).poll_write_vectored(cx, bufs) else {
            self.check_timer(cx)?;
            return Poll::Pending;
        };
        self.is_active = true;
        Poll::Ready(written)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio_stream::StreamExt;

    use super::*;

    #[tokio::test]
    async fn a_connection_that_never_speaks_is_dropped() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let started = Instant::now();
        let Ok(mut connection) = pin!(connections(listener, 1)).next().await.unwrap();
        tokio::time::pause();
        assert_eq!(connection.read_u8().await.unwrap_err().kind(), io::ErrorKind::TimedOut);
        assert!((GREETING_TIMEOUT..QUIET_PERIOD).contains(&started.elapsed()));
    }

    #[tokio::test]
    async fn a_connection_stays_while_bytes_move_and_is_dropped_once_it_is_quiet() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let Ok(mut connection) = pin!(connections(listener, 1)).next().await.unwrap();
        client.write_all(&[0; GREETING_BYTES]).await.unwrap();
        connection.read_exact(&mut [0; GREETING_BYTES]).await.unwrap();

        tokio::time::pause();
        let between_pings = Duration::from_secs(30);
        for _ in 0..10 {
            assert!(tokio::time::timeout(between_pings, connection.read_u8()).await.is_err());
            connection.write_u8(0).await.unwrap();
        }
        let started = Instant::now();
        assert_eq!(connection.read_u8().await.unwrap_err().kind(), io::ErrorKind::TimedOut);
        assert!((QUIET_PERIOD..=2 * QUIET_PERIOD).contains(&started.elapsed()));
    }
}
