//! Accepting connections, up to a limit.

use std::convert::Infallible;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Sleep, sleep};
use tokio_stream::Stream;
use tonic::transport::server::Connected;

/// Connections past the limit that are kept just long enough to be told so. More wait in the backlog.
const TURNED_AWAY: usize = 64;
const TURNED_AWAY_FOR: Duration = Duration::from_secs(2);
/// A connection that has not sent HTTP/2's preface by then loses its place. Pings start only later.
pub const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const GREETING_BYTES: usize = 24;
/// A write of this much is worth its system call.
const FULL_WRITE_BYTES: usize = 16 << 10;
/// These never give way, since TLS tries only once to say why a handshake has failed.
const FIRST_WRITES: u8 = 8;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// Whether a connection is within the limit. tonic attaches this to each of its requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Admission {
    Admitted,
    TurnedAway,
}

pub struct Connection {
    socket: TcpStream,
    admission: Admission,
    greeting_left: usize,
    closes_at: Option<Pin<Box<Sleep>>>,
    writes: u8,
    has_given_way: bool,
    _place: OwnedSemaphorePermit,
}

pub fn connections(
    listener: TcpListener,
    limit: u32,
) -> impl Stream<Item = Result<Connection, Infallible>> {
    let places = Arc::new(Semaphore::new(limit as usize));
    let spare = Arc::new(Semaphore::new(TURNED_AWAY));
    async_stream::stream! {
        loop {
            let socket = match listener.accept().await {
                Ok((socket, _)) => socket,
                Err(error) => {
                    // Out of file descriptors, an immediate retry would only spin.
                    tracing::warn!(%error, "could not accept a connection");
                    sleep(PAUSE_AFTER_ERROR).await;
                    continue;
                }
            };
            let (place, admission, greeting_time) = tokio::select! {
                biased;
                Ok(place) = places.clone().acquire_owned() => (place, Admission::Admitted, GREETING_TIMEOUT),
                Ok(place) = spare.clone().acquire_owned() => (place, Admission::TurnedAway, TURNED_AWAY_FOR),
            };
            // tonic leaves this to whoever brings the listener. Without it calls stall for 40 ms.
            if socket.set_nodelay(true).is_ok() {
                let closes_at = Some(Box::pin(sleep(greeting_time)));
                yield Ok(Connection { socket, admission, greeting_left: GREETING_BYTES, closes_at, writes: 0, has_given_way: false, _place: place });
            }
        }
    }
}

impl Connected for Connection {
    type ConnectInfo = Admission;

    fn connect_info(&self) -> Admission {
        self.admission
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.closes_at.as_mut().is_some_and(|timer| timer.as_mut().poll(cx).is_ready()) {
            return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
        }
        let before = buf.filled().len();
        let polled = Pin::new(&mut self.socket).poll_read(cx, buf);
        self.greeting_left = self.greeting_left.saturating_sub(buf.filled().len() - before);
        if self.greeting_left == 0 && self.admission == Admission::Admitted {
            self.closes_at = None;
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

    /// tokio runs a connection as soon as one reply is ready, so each would cost a system call.
    /// A small write therefore gives way once to the tasks that are ready, whose replies join it.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bufs: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let is_small = bufs.iter().map(|buf| buf.len()).sum::<usize>() < FULL_WRITE_BYTES;
        if is_small && self.writes >= FIRST_WRITES && !self.has_given_way {
            self.has_given_way = true;
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }
        let written = ready!(Pin::new(&mut self.socket).poll_write_vectored(cx, bufs));
        (self.writes, self.has_given_way) = (self.writes.saturating_add(1), false);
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
