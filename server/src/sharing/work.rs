//! Computing and reading the store, each in the user's turn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hanoi_puzzle::{Guide, Puzzle, Tables};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::Share;
use super::fair::FairSemaphore;
use crate::error::Error;

/// A message up to this size is decoded, and a text up to this size is judged, within a slice's time.
pub const SMALL_BYTES: usize = 32 << 10;
const SLICE: Duration = Duration::from_millis(5);
/// A table of up to this many positions is built within a slice's time.
const SMALL_TABLE: u64 = 1 << 16;

/// Whether work that began at `started` should end its slice.
pub fn slice_is_over(started: Instant) -> bool {
    started.elapsed() >= SLICE
}

impl Share {
    /// Runs some milliseconds of work on a worker. Longer work is a loop of these, which stops
    /// between two of them if the call is dropped.
    pub async fn slice<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        self.on_worker(&self.0.pools.slices, work).await
    }

    /// The same for work that takes less time than handing it to a worker would.
    pub async fn brief_slice<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let slices = &self.0.pools.slices;
        match slices.try_acquire(&self.0.claimant, 1) {
            Some(_turn) => Ok(work()),
            None => self.in_turn(slices, async { work() }).await,
        }
    }

    /// For work that cannot be sliced. If it is not small, it waits only for its like.
    pub async fn unsliced<T: Send + 'static>(
        &self,
        is_small: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let pools = &self.0.pools;
        self.on_worker(if is_small { &pools.slices } else { &pools.long_work }, work).await
    }

    /// A slice that looks up tables, which [`guide`](Self::guide) must have built before.
    pub async fn slice_with_tables<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tables) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let pools = Arc::clone(&self.0.pools);
        self.slice(move || work(&pools.tables)).await
    }

    pub async fn guide(&self, puzzle: &Puzzle) -> Result<Guide, Error> {
        if let Some(guide) = self.0.pools.tables.ready_guide(puzzle) {
            return Ok(guide);
        }
        let (pools, puzzle) = (Arc::clone(&self.0.pools), Box::new(*puzzle));
        let is_small = u64::from(puzzle.pegs()).pow(puzzle.disks().into()) <= SMALL_TABLE;
        let build = move || {
            let size = (puzzle.pegs(), puzzle.disks());
            let lock = Arc::clone(pools.builds.lock().entry(size).or_default());
            let _building = lock.lock();
            pools.tables.guide(&puzzle)
        };
        self.unsliced(is_small, build).await
    }

    /// One read of the store, of a bounded size.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.in_turn(&self.0.pools.reads, read).await?
    }

    async fn on_worker<T: Send + 'static>(
        &self,
        workers: &Arc<FairSemaphore>,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        self.in_turn(workers, async { spawn_blocking(work).await })
            .await?
            .map_err(|_| Error::Internal)
    }

    /// The work has a task of its own, since a stalled stream is not polled and would sit on its
    /// permit. If the call is dropped, work that has not begun never does.
    async fn in_turn<T: Send + 'static>(
        &self,
        turns: &Arc<FairSemaphore>,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Error> {
        let (share, turns, (mut answer, answered)) =
            (self.clone(), Arc::clone(turns), oneshot::channel());
        tokio::spawn(async move {
            let _turn = tokio::select! {
                biased;
                () = answer.closed() => return,
                turn = turns.acquire(&share.0.claimant, 1) => turn,
            };
            let _ = answer.send(work.await);
        });
        answered.await.map_err(|_| Error::Internal)
    }
}
