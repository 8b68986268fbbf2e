//! The thread that owns the database.

use std::collections::VecDeque;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::Connection;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::batch::Batch;
use super::chores::Chores;
use super::file::{self, Database};
use super::write::{Write, Written};
use crate::error::Error;
use crate::session::{End, Registry, now};
use crate::telemetry;

const WRITES_PER_COMMIT: usize = 4096;
/// How long reads, and then chores, may keep the next commit waiting.
pub(super) const TURN: Duration = Duration::from_millis(2);
const CHORES_EVERY: Duration = Duration::from_millis(250);

/// After this long with no write, the log is moved into the file, where damage can be detected.
const IDLE: Duration = Duration::from_secs(1);

type Reply = oneshot::Sender<Result<Written, Error>>;
type Read = Box<dyn FnOnce(&Connection) + Send>;

pub(super) enum Job {
    Write(Box<Write>, Reply),
    Read(Read),
    Stop,
}

/// The handle to the thread. Dropping it stops the thread too, but does not wait.
pub struct Writer {
    jobs: mpsc::Sender<Job>,
    ended: CancellationToken,
    thread: Option<thread::JoinHandle<()>>,
}

impl Writer {
    /// The queue needs no bound of its own: each job in it belongs to a call, and those are bounded.
    pub(super) fn start(
        database: Database,
        registry: Registry,
        chores: Chores,
        max_sessions: u32,
    ) -> (mpsc::Sender<Job>, Self) {
        let (jobs, queue) = mpsc::channel();
        let ended = CancellationToken::new();
        let signal = ended.clone().drop_guard();
        telemetry::sessions(registry.len());
        let thread = thread::spawn(move || {
            let _signal = signal;
            Worker { database, registry, chores, max_sessions }.run(&queue);
        });
        (jobs.clone(), Self { jobs, ended, thread: Some(thread) })
    }

    /// Completes if the thread ends by itself, which only a bug can cause.
    pub async fn ended(&self) {
        self.ended.cancelled().await;
    }

    /// Commits what is waiting, and closes the file.
    pub async fn stop(mut self) -> Result<(), Error> {
        let _ = self.jobs.send(Job::Stop);
        self.ended().await;
        self.thread.take().map_or(Ok(()), |thread| thread.join().map_err(|_| Error::Internal))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let _ = self.jobs.send(Job::Stop);
    }
}

struct Worker {
    database: Database,
    registry: Registry,
    chores: Chores,
    max_sessions: u32,
}

impl Worker {
    fn run(mut self, queue: &mpsc::Receiver<Job>) {
        let mut reads = VecDeque::<Read>::new();
        let mut chores_due = Instant::now();
        let mut stopping = false;
        // A log that a crash left counts as changes.
        let (mut idle_at, mut checkpointed) = (Instant::now() + IDLE, None);
        while !stopping {
            let patience = if reads.is_empty() {
                chores_due.saturating_duration_since(Instant::now())
            } else {
                Duration::ZERO
            };
            let first = queue.recv_timeout(patience);
            stopping = matches!(first, Err(RecvTimeoutError::Disconnected));

            let mut writes = Vec::new();
            for job in first.into_iter().chain(queue.try_iter()).take(WRITES_PER_COMMIT) {
                match job {
                    // Nobody waits for a cancelled write, so it may as well be absent.
                    Job::Write(_, reply) if reply.is_closed() => {}
                    Job::Write(write, reply) => writes.push((write, reply)),
                    Job::Read(read) => reads.push_back(read),
                    Job::Stop => stopping = true,
                }
            }
            if !writes.is_empty() {
                self.commit(writes);
                idle_at = Instant::now() + IDLE;
            }

            let turn = Instant::now();
            while turn.elapsed() < TURN
                && let Some(read) = reads.pop_front()
            {
                read(&self.database.connection);
            }
            if turn >= chores_due {
                let is_behind = self.do_chores();
                chores_due = Instant::now() + if is_behind { Duration::ZERO } else { CHORES_EVERY };
            }
            let changes = Some(self.database.connection.total_changes());
            if turn >= idle_at && changes != checkpointed {
                checkpointed = changes.filter(|_| self.checkpoint(Duration::ZERO));
                idle_at = Instant::now() + IDLE;
            }
        }
        if !self.checkpoint(file::LOCK_WAIT) {
            tracing::warn!(
                "the latest writes are still in {}; keep it beside the data file",
                file::LOG_NAME
            );
        }
    }

    fn checkpoint(&self, wait: Duration) -> bool {
        let done = file::checkpoint(&self.database.connection, wait);
        done.inspect_err(|error| tracing::debug!(%error, "could not checkpoint")).unwrap_or(false)
    }

    fn commit(&mut self, writes: Vec<(Box<Write>, Reply)>) {
        let started = Instant::now();
        let committed = self.transact(|batch| {
            let apply = |(write, _): &(Box<Write>, Reply)| match batch.apply(write) {
                Err(error @ (Error::StorageFull | Error::StorageFailed(_))) => Err(error),
                answer => Ok(answer),
            };
            writes.iter().map(apply).collect::<Result<Vec<_>, Error>>()
        });
        telemetry::commit(started.elapsed());

        // Even a refusal waits for the commit: it may rest on an earlier write of the same batch.
        let replies = writes.into_iter().map(|(_, reply)| reply);
        match committed {
            Ok(answers) => {
                replies.zip(answers).for_each(|(reply, answer)| drop(reply.send(answer)))
            }
            Err(error) => replies.for_each(|reply| drop(reply.send(Err(error.clone())))),
        }
    }

    fn transact<T>(
        &mut self,
        work: impl FnOnce(&mut Batch<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let db = &self.database.connection;
        let transaction = db.unchecked_transaction()?;
        let mut batch = Batch::new(db, &self.registry, self.max_sessions, now());
        let outcome = work(&mut batch)?;
        transaction.commit()?;
        batch.publish(&mut self.chores);
        Ok(outcome)
    }

    /// Says whether more is waiting. What fails is logged, and tried again later.
    fn do_chores(&mut self) -> bool {
        let due = self.chores.due(&self.registry, now());
        let expired = !due.is_empty()
            && self
                .transact(|batch| {
                    due.into_iter().try_for_each(|session| batch.remove(session, End::Expired))
                })
                .is_ok();
        let swept = self.chores.sweep(&self.database.connection, now()).map_err(Error::from);
        expired || swept.unwrap_or(false)
    }
}
