//! All that users share, and how much of it there is. One user gets at most half of each.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use hanoi_puzzle::Tables;
use parking_lot::Mutex;

use super::fair::{Claimant, FairSemaphore, Permit};
use crate::config::Limits;
use crate::error::Error;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
/// One user's calls at once, beyond the limit on streams.
const CALLS_BESIDE_STREAMS: usize = 2048;
/// As many as SQLite has connections to read with.
const READS: usize = 4;
/// A call that waits is told to retry once none of its user's other calls has moved on for this long.
const PATIENCE: Duration = Duration::from_secs(10);

type BuildLock = Arc<Mutex<()>>;

pub struct Pools {
    pub(super) calls: Arc<FairSemaphore>,
    /// Requests, with all that is made of them before the reply.
    pub(super) requests: ByteBudget,
    /// What streams keep between their messages.
    pub(super) streams: ByteBudget,
    /// Replies that have not been written to their socket.
    pub(super) replies: ByteBudget,
    /// What calls hold already while they wait for one of those three budgets.
    waiting: Arc<FairSemaphore>,
    /// Workers for slices of some milliseconds.
    pub(super) slices: Arc<FairSemaphore>,
    /// Workers for what cannot be sliced, and may take a second or two.
    pub(super) long_work: Arc<FairSemaphore>,
    pub(super) reads: Arc<FairSemaphore>,
    pub(super) tables: Tables,
    /// A lock for each number of pegs and of disks, so that a table is built once.
    pub(super) builds: Mutex<HashMap<(u8, u8), BuildLock>>,
}

/// Small weights have a semaphore of their own, so they pass even their own user's large ones.
pub(super) struct ByteBudget {
    largest_small: usize,
    small: Arc<FairSemaphore>,
    large: Arc<FairSemaphore>,
    /// What an error calls it.
    name: &'static str,
}

impl Pools {
    pub fn new(limits: Limits) -> Arc<Self> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        // One user gets all cores but one, which is left for single moves.
        let workers = || FairSemaphore::new(2 * (cores - 1).max(1));
        let budget = |name, largest_small, small, large| ByteBudget {
            largest_small,
            small: FairSemaphore::new(small),
            large: FairSemaphore::new(large),
            name,
        };
        Arc::new(Self {
            calls: FairSemaphore::new(
                (limits.streams as usize).saturating_add(CALLS_BESIDE_STREAMS).saturating_mul(2),
            ),
            requests: budget("memory for requests", 256 * KIB, 64 * MIB, 224 * MIB),
            streams: budget("memory for streams", 256 * KIB, 32 * MIB, 96 * MIB),
            replies: budget("memory for unread replies", 24 * KIB, 32 * MIB, 96 * MIB),
            waiting: FairSemaphore::new(96 * MIB),
            slices: workers(),
            long_work: workers(),
            reads: FairSemaphore::new(READS),
            tables: Tables::default(),
            builds: Mutex::default(),
        })
    }

    /// A permit for `bytes` of `budget`. If the call must wait for it, it has `held` bytes meanwhile.
    pub(super) async fn reserve(
        &self,
        budget: &ByteBudget,
        claimant: &Claimant,
        bytes: usize,
        held: usize,
    ) -> Result<Permit, Error> {
        let semaphore = budget.semaphore(bytes);
        if let Some(permit) = semaphore.try_acquire(claimant, bytes) {
            return Ok(permit);
        }
        let _waiting =
            self.waiting.try_acquire(claimant, held).ok_or(Error::OverShare(budget.name))?;
        let permit = semaphore.acquire_unless_stuck(claimant, bytes, PATIENCE).await;
        permit.ok_or(Error::OverShare(budget.name))
    }
}

impl ByteBudget {
    pub fn semaphore(&self, bytes: usize) -> &Arc<FairSemaphore> {
        if bytes <= self.largest_small { &self.small } else { &self.large }
    }
}
