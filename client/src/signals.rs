//! Hearing that the process is asked to stop.

use std::io;

/// The signals that would otherwise end the process before it has cleaned up.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use futures_util::future::{FutureExt, select_all};
    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [
        SignalKind::terminate(),
        SignalKind::interrupt(),
        SignalKind::hangup(),
        SignalKind::quit(),
    ];
    let listen = |kind| signal(kind).map(|mut signal| async move { signal.recv().await }.boxed());
    Ok(select_all(kinds.into_iter().map(listen).collect::<io::Result<Vec<_>>>()?).map(drop))
}

#[cfg(not(unix))]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}
