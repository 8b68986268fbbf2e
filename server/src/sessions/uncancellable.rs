//! Work that goes on to its end when its caller leaves.

use std::future::poll_fn;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use tokio::runtime::Handle;

/// Runs `work` in the caller's task, which is cheaper than spawning it. If the caller is dropped,
/// the rest of the work gets a task of its own.
pub fn uncancellable<T: Send + 'static>(work: BoxFuture<'static, T>) -> impl Future<Output = T> {
    let mut unfinished = Unfinished(Some(work));
    poll_fn(move |cx| unfinished.poll(cx))
}

struct Unfinished<T: Send + 'static>(Option<BoxFuture<'static, T>>);

impl<T: Send + 'static> Unfinished<T> {
    /// The work is taken out meanwhile, so that it is not run again after a panic.
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<T> {
        let Some(mut work) = self.0.take() else { return Poll::Pending };
        let polled = work.as_mut().poll(cx);
        self.0 = polled.is_pending().then_some(work);
        polled
    }
}

impl<T: Send + 'static> Drop for Unfinished<T> {
    fn drop(&mut self) {
        if let Some(work) = self.0.take()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(work);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::sync::oneshot;

    use super::*;

    #[tokio::test]
    async fn work_that_is_dropped_halfway_still_ends() {
        let ((go_on, paused), (done, ended)) = (oneshot::channel(), oneshot::channel());
        let work = uncancellable(async { done.send(paused.await) }.boxed());
        assert!(work.now_or_never().is_none());
        go_on.send(7).unwrap();
        assert_eq!(ended.await, Ok(Ok(7)));
    }
}
