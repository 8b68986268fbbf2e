//! Long computations, kept off the threads that answer players.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;

use hanoi_puzzle::{Guide, Puzzle, Tables};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use crate::error::Error;

/// The largest message that counts as small work.
pub const SMALL_BYTES: usize = 32 << 10;

#[derive(Clone)]
pub struct Workers(Arc<Shared>);

struct Shared {
    /// One fewer than the cores, which leaves one for players.
    long_work: Arc<Semaphore>,
    /// Work of a millisecond or so, which must not wait for the long.
    short_work: Arc<Semaphore>,
    /// Counting the tasks of a request can take seconds, so it waits only for its like.
    searches: Arc<Semaphore>,
    tables: Tables,
    /// A turn for each size of table: it is built once, and a small one waits for no other.
    builds: Mutex<HashMap<(u8, u8), Arc<Semaphore>>>,
}

impl Workers {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let turns = || Arc::new(Semaphore::new((cores - 1).max(1)));
        Self(Arc::new(Shared {
            long_work: turns(),
            short_work: turns(),
            searches: turns(),
            tables: Tables::default(),
            builds: Mutex::default(),
        }))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        run_in_turn(Arc::clone(&self.0.long_work), work).await
    }

    /// For work in proportion to its input of so many `bytes`, where small passes large.
    pub async fn run_sized<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let turns = if bytes <= SMALL_BYTES { &self.0.short_work } else { &self.0.long_work };
        run_in_turn(Arc::clone(turns), work).await
    }

    /// For work that needs many tables, and builds any that are missing in its own turn.
    pub async fn run_with_tables<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tables) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let shared = Arc::clone(&self.0);
        run_in_turn(Arc::clone(&self.0.searches), move || work(&shared.tables)).await
    }

    pub async fn guide(&self, puzzle: &Puzzle) -> Result<Guide, Error> {
        if let Some(guide) = self.0.tables.ready_guide(puzzle) {
            return Ok(guide);
        }
        let size = (puzzle.pegs(), puzzle.disks());
        let turn = Arc::clone(
            self.0.builds.lock().entry(size).or_insert_with(|| Arc::new(Semaphore::new(1))),
        );
        let (shared, puzzle) = (Arc::clone(&self.0), Box::new(*puzzle));
        run_in_turn(turn, move || shared.tables.guide(&puzzle)).await
    }
}

/// Waits in a task of its own: a stalled stream is not polled, and would sit on its turn.
pub async fn run_in_turn<T: Send + 'static>(
    turns: Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let task = tokio::spawn(async move {
        let turn = turns.acquire_owned().await;
        tokio::task::spawn_blocking(move || (work(), turn).0).await
    });
    AbortOnDropHandle::new(task).await.flatten().map_err(|_| Error::Internal)
}
