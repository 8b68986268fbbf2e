//! Doing as one the requests that arrive while an earlier batch is under way.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::error::Error;

const BATCH_ITEMS: usize = 1024;
/// A batch takes one item of this many bytes at most, and takes it after the smaller ones.
const LARGE_BYTES: usize = 16 << 10;

/// One answer for each item, in order, or one failure for all.
pub type Answers<A> = Result<Vec<Result<A, Error>>, Error>;
type Waiter<I, A> = (I, oneshot::Sender<Result<A, Error>>);
type SharedQueue<I, A> = Arc<Mutex<Queue<I, A>>>;

/// No item joins a batch that has begun, so a read is never older than its request.
pub struct Batcher<I, A> {
    queue: SharedQueue<I, A>,
    /// Starts a task that works until the queue is empty.
    start: Box<dyn Fn(SharedQueue<I, A>) + Send + Sync>,
}

struct Queue<I, A> {
    small: VecDeque<Waiter<I, A>>,
    large: VecDeque<Waiter<I, A>>,
    is_running: bool,
}

impl<I: Send + 'static, A: Send + 'static> Batcher<I, A> {
    pub fn new<F>(work: impl Fn(Vec<I>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Answers<A>> + Send + 'static,
    {
        let work = Arc::new(work);
        Self::started_by(move |queue| {
            let work = Arc::clone(&work);
            tokio::spawn(async move {
                loop {
                    // Calls that have arrived, and have not run yet, can still join.
                    tokio::task::yield_now().await;
                    let Some((items, senders)) = take_batch(&mut queue.lock()) else { return };
                    reply(senders, AssertUnwindSafe(work(items)).catch_unwind().await);
                }
            });
        })
    }

    /// Its thread goes straight from one batch to the next, while others answer the callers.
    pub fn blocking(work: impl Fn(Vec<I>) -> Answers<A> + Send + Sync + 'static) -> Self {
        let work = Arc::new(work);
        Self::started_by(move |queue| {
            let work = Arc::clone(&work);
            tokio::task::spawn_blocking(move || {
                loop {
                    let Some((items, senders)) = take_batch(&mut queue.lock()) else { return };
                    let answers = catch_unwind(AssertUnwindSafe(|| work(items)));
                    tokio::spawn(async move { reply(senders, answers) });
                }
            });
        })
    }

    fn started_by(start: impl Fn(SharedQueue<I, A>) + Send + Sync + 'static) -> Self {
        let queue = Queue { small: VecDeque::new(), large: VecDeque::new(), is_running: false };
        Self { queue: Arc::new(Mutex::new(queue)), start: Box::new(start) }
    }

    pub async fn submit(&self, item: I) -> Result<A, Error> {
        self.submit_sized(item, 0).await
    }

    /// The queue needs no bound of its own: each item belongs to a call, and those are bounded.
    pub async fn submit_sized(&self, item: I, bytes: usize) -> Result<A, Error> {
        let (answer, answered) = oneshot::channel();
        let was_running = {
            let queue = &mut *self.queue.lock();
            let line = if bytes < LARGE_BYTES { &mut queue.small } else { &mut queue.large };
            line.push_back((item, answer));
            std::mem::replace(&mut queue.is_running, true)
        };
        if !was_running {
            (self.start)(Arc::clone(&self.queue));
        }
        answered.await.map_err(|_| Error::Internal)?
    }
}

/// A panic fails only its own batch.
fn reply<A>(
    senders: Vec<oneshot::Sender<Result<A, Error>>>,
    answers: std::thread::Result<Answers<A>>,
) {
    match answers.unwrap_or(Err(Error::Internal)) {
        Ok(answers) => senders.into_iter().zip(answers).for_each(|(to, one)| drop(to.send(one))),
        Err(error) => senders.into_iter().for_each(|to| drop(to.send(Err(error.clone())))),
    }
}

type Batch<I, A> = (Vec<I>, Vec<oneshot::Sender<Result<A, Error>>>);

fn take_batch<I, A>(queue: &mut Queue<I, A>) -> Option<Batch<I, A>> {
    let count = queue.small.len().min(BATCH_ITEMS);
    let batch: Batch<I, A> = queue.small.drain(..count).chain(queue.large.pop_front()).unzip();
    queue.is_running = !batch.0.is_empty();
    queue.is_running.then_some(batch)
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    #[tokio::test]
    async fn small_items_share_a_batch_and_pass_large_ones() {
        let batcher =
            Batcher::new(async |items: Vec<usize>| Ok(vec![Ok(items.clone()); items.len()]));
        let sizes = [LARGE_BYTES, LARGE_BYTES + 1, 1, 2];
        let batches = join_all(sizes.map(|size| batcher.submit_sized(size, size))).await;
        assert_eq!(batches[2].as_ref().unwrap(), &[1, 2, LARGE_BYTES]);
        assert_eq!(batches[1].as_ref().unwrap(), &[LARGE_BYTES + 1]);
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_batch() {
        let batcher = Batcher::new(async |items: Vec<u8>| Ok(vec![Ok(10 / items[0])]));
        assert!(matches!(batcher.submit(0).await, Err(Error::Internal)));
        assert_eq!(batcher.submit(2).await.unwrap(), 5);
    }
}
