//! The signals that stop the server, and the one that makes it reload.

use std::io;

use futures_util::stream::{self, Stream};

/// Listens from now on, so a signal that comes while sessions load is not fatal.
#[cfg(unix)]
pub fn stop() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

#[cfg(unix)]
pub fn hangups() -> io::Result<impl Stream<Item = ()>> {
    let mut hangup = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    Ok(stream::poll_fn(move |cx| hangup.poll_recv(cx)))
}

#[cfg(windows)]
pub fn hangups() -> io::Result<impl Stream<Item = ()>> {
    Ok(stream::empty())
}
