//! What survives when the server is killed, or a caller leaves, at any moment.

use std::time::Duration;

use hanoi_proto::v1::{self, ErrorReason};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tonic::Status;

use crate::harness::*;

const KILLS: usize = 50;
const SESSIONS: usize = 3;
const WRITERS_PER_SESSION: u64 = 3;

/// A client of whichever server is up, and whether that one is the last.
type Current = watch::Receiver<(Client, bool)>;

/// Waits out a failure of the connection. Any refusal by the server is a fault.
async fn next_server(current: &mut Current, status: &Status) {
    assert_eq!(ErrorReason::of(status), None, "{status}");
    assert!(!current.borrow().1 || current.has_changed().unwrap(), "{status}");
    current.changed().await.unwrap();
}

/// A full circle of disk 1 is legal whenever the last write was one too, and so is undoing one.
/// No revision is expected, so only the request id keeps a retry from being applied twice.
async fn write_until_the_end(mut current: Current, id: String, seed: u64) -> Vec<v1::SessionEvent> {
    let (mut random, mut acknowledged, mut own_circles) =
        (StdRng::seed_from_u64(seed), Vec::new(), 0);
    while !current.borrow().1 {
        let request_id = format!("{seed}-{}", acknowledged.len());
        let is_undo = own_circles > 0 && random.random_bool(0.2);
        let played = if is_undo { Vec::new() } else { circling(0, 3 * random.random_range(1..4)) };
        own_circles = if is_undo { own_circles - 1 } else { own_circles + played.len() / 3 };
        let session = loop {
            let (mut rpc, session_id, request_id) =
                (current.borrow_and_update().0.rpc(), id.clone(), request_id.clone());
            let reply = if is_undo {
                let request = v1::UndoMovesRequest {
                    session_id,
                    count: 3,
                    request_id,
                    expected_revision: None,
                };
                rpc.undo_moves(request).await.map(|reply| reply.into_inner().session)
            } else {
                let request = v1::SubmitMovesRequest {
                    request_id,
                    ..submission(&session_id, played.clone())
                };
                rpc.submit_moves(request).await.map(|reply| reply.into_inner().session)
            };
            match reply {
                Ok(session) => break session,
                Err(status) => next_server(&mut current, &status).await,
            }
        };
        acknowledged.push(v1::SessionEvent {
            session,
            played,
            undone: if is_undo { 3 } else { 0 },
            by: String::new(),
        });
    }
    acknowledged
}

async fn watch_until_deleted(
    mut current: Current,
    id: String,
    on_last: tokio::sync::mpsc::Sender<()>,
) -> Vec<v1::SessionEvent> {
    let mut seen: Vec<v1::SessionEvent> = Vec::new();
    loop {
        let (client, is_last) = current.borrow_and_update().clone();
        let follow = async {
            let mut stream = client.watch(&id, Some(seen.last().map_or(0, revision))).await?;
            if is_last {
                on_last.send(()).await.unwrap();
            }
            while let Some(message) = stream.message().await? {
                seen.extend(message.events);
                if message.end != 0 {
                    return Ok(());
                }
            }
            Err(Status::unavailable("cut off"))
        };
        match follow.await {
            Ok(()) => return seen,
            Err(status) => next_server(&mut current, &status).await,
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_kills_lose_nothing_and_repeat_nothing() {
    let store = Store::new();
    let mut server = Server::on(&store, &[]);
    let (announce, current) = watch::channel((server.client(), false));
    let (on_last, mut watchers_on_last) = tokio::sync::mpsc::channel(2 * SESSIONS);
    let mut games = Vec::new();
    for game in 0..SESSIONS as u64 {
        let id = server.client().create(disks(2)).await;
        let writer = |seed| write_until_the_end(current.clone(), id.clone(), 100 * game + seed);
        let writers: JoinSet<_> = (0..WRITERS_PER_SESSION).map(writer).collect();
        let watchers: JoinSet<_> = (0..2)
            .map(|_| watch_until_deleted(current.clone(), id.clone(), on_last.clone()))
            .collect();
        games.push((id, writers, watchers));
    }

    let mut random = StdRng::seed_from_u64(1883);
    for kill in 1..=KILLS {
        // Each server gets some work done first, however slow the machine.
        let (client, id) = (server.client(), &games[kill % SESSIONS].0);
        let before = client.get(id).await.unwrap().revision;
        let mut progress = client.watch(id, Some(before)).await.unwrap();
        timeout(Duration::from_secs(30), events(&mut progress, 1))
            .await
            .expect("the writers have failed");
        sleep(Duration::from_micros(random.random_range(0..40_000))).await;

        server.stop(Signal::KILL);
        server = Server::on(&store, &[]);
        announce.send((server.client(), kill == KILLS)).unwrap();
    }

    for _ in 0..2 * SESSIONS {
        timeout(HANG_LIMIT, watchers_on_last.recv()).await.unwrap();
    }
    let client = server.client();
    for (id, writers, watchers) in games {
        let mut acknowledged = writers.join_all().await.concat();
        acknowledged.sort_by_key(revision);
        let log = client.log(&id).await;
        assert!(log.iter().map(revision).eq(1..=log.len() as u64));
        assert!(
            acknowledged == log,
            "{} writes were acknowledged, and the log has {}",
            acknowledged.len(),
            log.len()
        );
        assert!(client.history(&id).await == circling(0, client.get(&id).await.unwrap().moves));

        client.delete(&id).await.unwrap();
        for seen in watchers.join_all().await {
            assert!(seen == log, "a watcher saw {} revisions of {}", seen.len(), log.len());
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn cancelled_calls_leave_memory_and_disk_agreeing() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let mut callers = JoinSet::new();
    for seed in 0..8 {
        let client = server.client();
        let id = client.create(disks(2)).await;
        callers.spawn(async move {
            let (mut random, mut cancelled) = (StdRng::seed_from_u64(seed), 0);
            for _ in 0..200 {
                let (kind, polls) = (random.random_range(0..10), 1 << random.random_range(0..12));
                let call = async {
                    match kind {
                        0 => drop(client.create(disks(3)).await),
                        1 => drop(client.delete(&client.create(disks(3)).await).await),
                        2 | 3 => drop(client.undo(&id, 3).await),
                        _ => drop(client.submit(submission(&id, circling(0, 6))).await),
                    }
                };
                // Timers are too coarse to fall within a call.
                let cancellation = async {
                    for _ in 0..polls {
                        tokio::task::yield_now().await;
                    }
                };
                tokio::select! {
                    () = call => {}
                    () = cancellation => cancelled += 1,
                }
            }
            // Whatever this connection sent before is decided by now.
            client.submit(submission(&id, circling(0, 3))).await.unwrap();
            cancelled
        });
    }
    let cancelled: u32 = callers.join_all().await.iter().sum();
    assert!(cancelled > 100, "only {cancelled} calls were cancelled");

    let everything = async |client: Client| {
        let mut found = Vec::new();
        for session in client.list(Default::default()).await.unwrap() {
            assert!(client.history(&session.id).await == circling(0, session.moves));
            found.push((client.log(&session.id).await, session));
        }
        found
    };
    let in_memory = everything(server.client()).await;
    server.stop(Signal::KILL);
    let server = Server::on(&store, &[]);
    assert!(everything(server.client()).await == in_memory);
}
