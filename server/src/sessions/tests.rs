//! Writes in doubt, and a database that goes back in time, on a fake store and a paused clock.

use std::sync::Arc;
use std::time::Duration;

use hanoi_puzzle::{Attempt, Spec};
use tokio::time::{sleep, timeout};

use super::fake_store::{FakeStore, Fault};
use super::{Answer, Registry, Sessions, Subscription, Update};
use crate::config::Limits;
use crate::error::Error;
use crate::model::{Action, Caller, Creation, SessionId, Write};
use crate::sharing::Pools;

const MINUTE: Duration = Duration::from_secs(60);

/// Two servers with one session of three disks.
struct Cluster {
    store: Arc<FakeStore>,
    servers: [Arc<Sessions>; 2],
    id: SessionId,
}

impl Cluster {
    async fn start() -> Self {
        let store = Arc::new(FakeStore::default());
        let servers = [(); 2].map(|()| {
            let share = Pools::new(Limits::default()).own_share();
            let sessions =
                Arc::new(Sessions::new(Registry::cache(9), store.clone(), share, 9, None));
            let following = Arc::clone(&sessions);
            tokio::spawn(async move { following.follow_store(async |_| ()).await });
            sessions
        });
        let puzzle = Spec::default().resolve().unwrap();
        let creation = Creation {
            caller: Caller::Anonymous,
            request_id: None,
            puzzle,
            label: "".into(),
            shared: false,
            for_name: None,
        };
        let made = servers[0].create(Box::new(creation), &servers[0].own_share).await.unwrap();
        Self { store, servers, id: made.loaded.unwrap().session.setup.id }
    }

    fn fail_next(&self, fault: Fault) {
        self.store.faults.lock().push_back(fault);
    }

    async fn write(
        &self,
        server: usize,
        request: &str,
        is_retry: bool,
        action: Action,
    ) -> Result<Answer, Error> {
        let (sessions, write) = (
            &self.servers[server],
            Write::new(self.id, Caller::Anonymous, Some(request.into()), None, action),
        );
        sessions.write(Write { is_retry, ..write }, &sessions.own_share).await
    }

    async fn revision(&self, server: usize) -> u64 {
        self.servers[server].get(self.id).await.unwrap().state.head.revision
    }

    async fn watch(&self, server: usize) -> Subscription {
        Subscription::new(self.servers[server].get(self.id).await.unwrap().session)
    }
}

fn play(from: u32, to: u32) -> Action {
    Action::Play(vec![Attempt::between(from, to)])
}

#[tokio::test(start_paused = true)]
async fn the_retry_of_a_write_in_doubt_leaves_it_made_once_on_any_server() {
    for (fault, server) in
        [Fault::LoseReply, Fault::LoseChange].into_iter().flat_map(|it| [(it, 0), (it, 1)])
    {
        let cluster = Cluster::start().await;
        cluster.fail_next(fault);
        assert!(matches!(
            cluster.write(0, "r", false, play(1, 2)).await,
            Err(Error::DatabaseUnavailable)
        ));
        let answer = cluster.write(server, "r", true, play(1, 2)).await.unwrap();
        assert_eq!((answer.accepted, answer.refusal), (1, None));
        assert_eq!((cluster.revision(0).await, cluster.revision(1).await), (1, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_in_doubt_that_was_made_reaches_watchers_and_counts_for_the_next_move() {
    let cluster = Cluster::start().await;
    let mut watcher = cluster.watch(0).await;
    cluster.fail_next(Fault::LoseReply);
    assert!(cluster.write(0, "lost", false, play(1, 2)).await.is_err());
    let update = timeout(MINUTE, watcher.after(0)).await.unwrap();
    assert!(matches!(update, Update::Recent(revisions) if revisions.len() == 1));

    cluster.fail_next(Fault::LoseReply);
    assert!(cluster.write(0, "lost too", false, play(2, 3)).await.is_err());
    assert_eq!(cluster.write(0, "next", false, play(3, 1)).await.unwrap().accepted, 1);
}

#[tokio::test(start_paused = true)]
async fn a_copy_that_is_nine_minutes_late_changes_nothing_though_its_caller_has_left() {
    let cluster = Cluster::start().await;
    cluster.fail_next(Fault::Delay(9 * MINUTE));
    assert!(timeout(MINUTE, cluster.write(0, "r", false, play(1, 2))).await.is_err());
    cluster.write(1, "r", true, play(1, 2)).await.unwrap();
    cluster.write(1, "undo", false, Action::Undo(1)).await.unwrap();
    sleep(10 * MINUTE).await;
    assert_eq!((cluster.revision(0).await, cluster.revision(1).await), (2, 2));
}

#[tokio::test(start_paused = true)]
async fn a_write_whose_caller_has_left_is_finished_and_one_that_waited_behind_it_is_not_begun() {
    let cluster = Cluster::start().await;
    cluster.fail_next(Fault::Delay(2 * MINUTE));
    let both = async {
        tokio::join!(
            cluster.write(0, "a", false, play(1, 2)),
            cluster.write(0, "b", false, play(1, 3))
        )
    };
    assert!(timeout(MINUTE, both).await.is_err());
    sleep(10 * MINUTE).await;
    assert_eq!(cluster.revision(0).await, 1);
}

#[tokio::test(start_paused = true)]
async fn a_watcher_is_told_when_the_store_goes_back_even_if_it_has_passed_the_revision_again() {
    for moves_since in 0..4 {
        let cluster = Cluster::start().await;
        let backup = cluster.store.tables.lock().clone();
        let mut watcher = cluster.watch(0).await;
        cluster.write(0, "lost", false, play(1, 3)).await.unwrap();
        *cluster.store.tables.lock() = backup;
        for (from, to) in [(1, 2), (2, 3), (3, 1)].into_iter().take(moves_since) {
            cluster.write(1, &format!("{from}{to}"), false, play(from, to)).await.unwrap();
        }
        let update = timeout(MINUTE, watcher.after(1)).await.unwrap();
        assert!(matches!(update, Update::Abandoned(Error::HistoryLost)), "{moves_since}");
        assert_eq!(cluster.revision(0).await, moves_since as u64);
    }
}
