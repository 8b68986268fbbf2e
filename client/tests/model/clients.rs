//! The clients: writers who race, two watchers for each session, and one who replaces sessions.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hanoi_client::remote::{ErrorKind, Remote, Result, Snapshot, Update, Watcher};
use hanoi_puzzle::{Attempt, Spec};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;

use crate::record::{Answer, Record, SessionRecord, State, Watch, Write};
use crate::servers::Server;

const WRITERS: u64 = 9;
const LIVE_SESSIONS: usize = 3;

struct Session {
    id: String,
    /// The latest revision that anyone has been told of.
    known: AtomicU64,
    answers: Mutex<Vec<Answer>>,
    is_deleted: AtomicBool,
    watchers: Mutex<Vec<JoinHandle<Watch>>>,
}

struct Shared {
    addresses: Vec<String>,
    live: Mutex<Vec<Arc<Session>>>,
    all: Mutex<Vec<Arc<Session>>>,
    calls: [AtomicU64; WRITERS as usize],
    is_over: AtomicBool,
}

pub struct Clients {
    shared: Arc<Shared>,
    tasks: Vec<JoinHandle<()>>,
    runtime: Runtime,
}

impl Clients {
    pub fn start(servers: &[Server]) -> Self {
        let addresses = servers.iter().map(|server| server.address.clone()).collect();
        let (live, all, calls, is_over) = Default::default();
        let (shared, runtime) =
            (Arc::new(Shared { addresses, live, all, calls, is_over }), Runtime::new().unwrap());
        for _ in 0..LIVE_SESSIONS {
            let session = runtime.block_on(async { shared.create(&shared.remote(0)).await });
            shared.live.lock().unwrap().push(session);
        }
        let tasks = (0..WRITERS)
            .map(|seed| runtime.spawn(Arc::clone(&shared).keep_writing(seed)))
            .collect();
        Self { shared, tasks, runtime }
    }

    /// Until every writer has had several more answers.
    pub fn wait_for_progress(&self) {
        let started = Instant::now();
        for (calls, task) in self.shared.calls.iter().zip(&self.tasks) {
            let enough = calls.load(SeqCst) + 4;
            while calls.load(SeqCst) < enough {
                assert!(!task.is_finished(), "a writer has failed");
                assert!(started.elapsed() < Duration::from_secs(120), "a writer hangs");
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    pub fn finish(self) -> Record {
        let Self { shared, tasks, runtime } = self;
        shared.is_over.store(true, SeqCst);
        runtime.block_on(async {
            for task in tasks {
                task.await.unwrap();
            }
            let (remote, live) = (shared.remote(0), shared.live.lock().unwrap().clone());
            for session in live {
                session.delete(&remote).await;
            }
            let (all, mut records) = (shared.all.lock().unwrap().clone(), Vec::new());
            for session in all {
                let watchers = std::mem::take(&mut *session.watchers.lock().unwrap());
                let watches = futures_util::future::try_join_all(watchers).await.unwrap();
                records.push(SessionRecord {
                    answers: session.answers.lock().unwrap().clone(),
                    watches,
                });
            }
            Record(records)
        })
    }
}

impl Shared {
    /// With one server, nothing can be done until it is back.
    fn remote(&self, first: usize) -> Remote {
        let mut addresses = self.addresses.clone();
        addresses.rotate_left(first % self.addresses.len());
        let remote = Remote::new(&addresses.join(","), None, None).unwrap();
        if addresses.len() == 1 { remote.retrying_forever() } else { remote }
    }

    async fn create(&self, remote: &Remote) -> Arc<Session> {
        let created =
            remote.create(&Spec::default().resolve().unwrap(), String::new(), false).await.unwrap();
        let (known, answers, is_deleted, watchers) = Default::default();
        let session =
            Arc::new(Session { id: created.session.id, known, answers, is_deleted, watchers });
        for first in 1..=2 {
            let remote = self.remote(first);
            remote.get_before_writing(&session.id).await.unwrap();
            let mut watcher = Watcher::new(remote, &session.id, Some(0));
            assert!(
                matches!(watcher.next().await.unwrap(), Update::Events(events) if events.is_empty())
            );
            session.watchers.lock().unwrap().push(tokio::spawn(follow(watcher)));
        }
        self.all.lock().unwrap().push(Arc::clone(&session));
        session
    }

    async fn keep_writing(self: Arc<Self>, seed: u64) {
        let (mut random, mut remote) = (StdRng::seed_from_u64(seed), self.remote(seed as usize));
        while !self.is_over.load(SeqCst) {
            let slot = random.random_range(0..LIVE_SESSIONS);
            let session = Arc::clone(&self.live.lock().unwrap()[slot]);
            match random.random_range(0..100) {
                0..2 => {
                    let new = self.create(&remote).await;
                    let old = std::mem::replace(&mut self.live.lock().unwrap()[slot], new);
                    old.delete(&remote).await;
                }
                // Clients would otherwise gather at whichever server has been up longest.
                2..10 if self.addresses.len() > 1 => {
                    remote = self.remote(random.random_range(0..3))
                }
                2..15 => session.read(&remote).await,
                kind => {
                    let count = if kind % 16 == 0 { 100 } else { random.random_range(1..5) };
                    let play = Write::Play { from: random.random_range(0..3), count };
                    session
                        .write(
                            &remote,
                            if kind < 35 { Write::Undo(count) } else { play },
                            kind % 5 == 0,
                        )
                        .await;
                }
            }
            self.calls[seed as usize].fetch_add(1, SeqCst);
        }
    }
}

fn state(snapshot: &Snapshot) -> State {
    State { revision: snapshot.session.revision, moves: snapshot.session.moves }
}

fn circling(index: u64) -> Attempt {
    Attempt { disk: Some(1), from: (index % 3 + 1) as u32, to: ((index + 1) % 3 + 1) as u32 }
}

impl Session {
    async fn write(&self, remote: &Remote, write: Write, expects_revision: bool) {
        let known = self.known.load(SeqCst);
        let expected = expects_revision.then_some(known);
        let answer = match write {
            Write::Undo(count) => remote
                .undo(&self.id, count, expected)
                .await
                .map(|after| Answer::Applied(write, state(&after))),
            Write::Play { from, count } => remote
                .submit(&self.id, (from..from + count).map(circling), expected)
                .await
                .map(|reply| {
                    assert_eq!(reply.accepted, if reply.refusal.is_some() { 0 } else { count });
                    let answer =
                        if reply.accepted == 0 { Answer::Refused } else { Answer::Applied };
                    answer(write, state(&reply.snapshot))
                }),
        };
        if let Ok(Answer::Applied(_, after)) = answer {
            assert!(if expects_revision {
                after.revision == known + 1
            } else {
                after.revision > known
            });
        }
        match answer {
            // These changed nothing, so a revision that one of them made would have no writer.
            Err(error) if matches!(error.kind, ErrorKind::StaleRevision | ErrorKind::Refused) => {}
            answer => {
                let answer = self.unless_gone(answer).unwrap_or(Answer::Gone(write));
                self.note(answer, known);
            }
        }
    }

    async fn read(&self, remote: &Remote) {
        let known = self.known.load(SeqCst);
        let history = async {
            let ((snapshot, mut stream), mut moves) = (remote.history(&self.id).await?, Vec::new());
            while (moves.len() as u64) < snapshot.session.moves {
                moves.extend(remote.more_history(&mut stream).await?);
            }
            assert!(
                moves.into_iter().map(Attempt::from).eq((0..snapshot.session.moves).map(circling))
            );
            Ok(Answer::Read(state(&snapshot)))
        };
        if let Some(answer) = self.unless_gone(history.await) {
            self.note(answer, known);
        }
    }

    async fn delete(&self, remote: &Remote) {
        self.read(remote).await;
        self.is_deleted.store(true, SeqCst);
        remote.delete(&self.id).await.unwrap();
        assert_eq!(remote.get(&self.id).await.unwrap_err().kind, ErrorKind::SessionNotFound);
    }

    /// Any other failure fails the test.
    fn unless_gone(&self, answer: Result<Answer>) -> Option<Answer> {
        match answer {
            Err(error)
                if error.kind == ErrorKind::SessionNotFound && self.is_deleted.load(SeqCst) =>
            {
                None
            }
            answer => Some(answer.unwrap()),
        }
    }

    /// `known` is a revision that had been acknowledged when the call began.
    fn note(&self, answer: Answer, known: u64) {
        if let Answer::Applied(_, state) | Answer::Refused(_, state) | Answer::Read(state) = answer
        {
            assert!(state.revision >= known, "{answer:?} is from before revision {known}");
            self.known.fetch_max(state.revision, SeqCst);
        }
        self.answers.lock().unwrap().push(answer);
    }
}

async fn follow(mut watcher: Watcher) -> Watch {
    let mut watch = Watch::default();
    loop {
        match watcher.next().await {
            Ok(Update::Events(events)) => watch.seen.extend(events.iter().map(|event| {
                let play = |first: &hanoi_proto::v1::Move| Write::Play {
                    from: u64::from(first.from_peg) - 1,
                    count: event.played.len() as u64,
                };
                (
                    event.played.first().map_or(Write::Undo(event.undone), play),
                    state(&event.snapshot),
                )
            })),
            Ok(Update::Lost) => {}
            Ok(Update::Ended(_)) => return Watch { saw_the_end: true, ..watch },
            Err(error) if error.kind == ErrorKind::SessionNotFound => return watch,
            Err(error) => panic!("{error}"),
        }
    }
}
