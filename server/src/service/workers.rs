//! Long computations, kept off the threads that answer players.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;

use hanoi_puzzle::{Guide, Puzzle, Tables};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use crate::error::Error;

#[derive(Clone)]
pub(super) struct Workers(Arc<Shared>);

struct Shared {
    /// One fewer than the cores, which leaves one for players.
    cores: Arc<Semaphore>,
    tables: Tables,
    /// A turn for each size of table: it is built once, and a small one waits for no other.
    builds: Mutex<HashMap<(u8, u8), Arc<Semaphore>>>,
}

impl Workers {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let cores = Arc::new(Semaphore::new((cores - 1).max(1)));
        Self(Arc::new(Shared { cores, tables: Tables::default(), builds: Mutex::default() }))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        in_turn(Arc::clone(&self.0.cores), work).await
    }

    /// For work that needs many tables, and builds any that are missing in its own turn.
    pub async fn run_with_tables<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Tables) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let shared = Arc::clone(&self.0);
        self.run(move || work(&shared.tables)).await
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
        in_turn(turn, move || shared.tables.guide(&puzzle)).await
    }
}

/// Waits in a task of its own: a stalled stream is not polled, and would sit on its turn.
async fn in_turn<T: Send + 'static>(
    turns: Arc<Semaphore>,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    let task = tokio::spawn(async move {
        let turn = turns.acquire_owned().await;
        tokio::task::spawn_blocking(move || (work(), turn).0).await
    });
    AbortOnDropHandle::new(task).await.flatten().map_err(|_| Error::Internal)
}
