use hanoi_proto::limits::{MOVES_PER_MESSAGE, MOVES_PER_SESSION};
use hanoi_proto::v1::{self, ErrorReason as R, WatchEnd};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tonic::Code;

use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn the_session_limit_is_exact_under_a_race() {
    let server = Server::start(&["--max-sessions", "10"]);
    let client = server.client();
    let create = |client: Client| async move { client.try_create(Default::default()).await };
    let racers: JoinSet<_> = (0..100).map(|_| create(client.clone())).collect();
    let (made, refused): (Vec<_>, Vec<_>) =
        racers.join_all().await.into_iter().partition(Result::is_ok);
    assert_eq!(made.len(), 10);
    refused
        .into_iter()
        .for_each(|refused| assert_fails(refused, Code::ResourceExhausted, R::TooManySessions));

    client.delete(&made[0].as_ref().unwrap().id).await.unwrap();
    create(client).await.unwrap();
}

#[tokio::test]
async fn one_call_holds_only_so_much() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(2)).await;
    let most = MOVES_PER_MESSAGE as u64;
    assert_fails(
        client.submit(submission(&id, circling(0, most + 1))).await,
        Code::InvalidArgument,
        R::TooManyMoves,
    );
    assert_fails(
        client.submit(submission(&id, circling(0, 1_000_000))).await,
        Code::InvalidArgument,
        R::MessageTooLarge,
    );
    assert_eq!(client.submit(submission(&id, circling(0, most))).await.unwrap().accepted, most);
    assert_eq!(client.log(&id).await[0].played.len(), MOVES_PER_MESSAGE);

    let create = |label: usize, id: usize| v1::CreateSessionRequest {
        label: "x".repeat(label),
        request_id: "x".repeat(id),
        ..Default::default()
    };
    client.try_create(create(256, 128)).await.unwrap();
    assert_fails(client.try_create(create(257, 0)).await, Code::InvalidArgument, R::InvalidRequest);
    assert_fails(client.try_create(create(0, 129)).await, Code::InvalidArgument, R::InvalidRequest);
}

#[tokio::test]
async fn undone_moves_count_towards_a_sessions_limit() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let id = server.client().create(disks(2)).await;
    server.client().play(&id, "AB BC CA").await.unwrap();
    drop(server);
    // Playing all of them would take the test a minute.
    let set = format!("SET logged = {}", MOVES_PER_SESSION - 2);
    store.tamper(&format!("UPDATE revisions {set}"), &format!("UPDATE hanoi_sessions {set}"));

    let server = Server::on(&store, &[]);
    let client = server.client();
    assert_fails(client.play(&id, "AB BC CA").await, Code::ResourceExhausted, R::SessionLogFull);
    assert_eq!(client.play(&id, "AB BC").await.unwrap().accepted, 2);
    assert_eq!(client.undo(&id, 2).await.unwrap().moves, 3);
    assert_fails(client.play(&id, "AB").await, Code::ResourceExhausted, R::SessionLogFull);
}

#[tokio::test]
async fn a_stream_gives_its_place_back_when_its_reader_leaves() {
    let server = Server::start(&["--max-streams", "2"]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    let held =
        (client.solve(solving(disks(64))).await.unwrap(), client.watch(&id, None).await.unwrap());
    assert_fails(client.watch(&id, None).await, Code::ResourceExhausted, R::TooManyStreams);
    assert_fails(
        client.rpc().check_text(v1::CheckTextRequest::default()).await,
        Code::ResourceExhausted,
        R::TooManyStreams,
    );
    assert_eq!(client.play(&id, "AC").await.unwrap().accepted, 1);

    drop(held);
    let _first = eventually(async || client.watch(&id, None).await.ok()).await;
    let _second = eventually(async || client.watch(&id, None).await.ok()).await;
}

#[tokio::test]
async fn a_connection_past_the_limit_is_told_so_until_another_closes() {
    let server = Server::start(&["--max-connections", "1"]);
    let silent = TcpStream::connect(&server.address).await.unwrap();
    assert_fails(
        server.client().list(Default::default()).await,
        Code::ResourceExhausted,
        R::TooManyConnections,
    );
    drop(silent);
    eventually(async || server.client().list(Default::default()).await.ok()).await;
}

#[tokio::test]
async fn a_session_past_its_time_to_live_takes_no_write_before_the_sweep_reaches_it() {
    let store = Store::new();
    let id = Server::on(&store, &[]).client().create(disks(2)).await;
    // The sweep goes by `idle_since`, so it will never come.
    store.tamper(
        "UPDATE sessions SET created_at = created_at - 7200000, idle_since = 2 * idle_since",
        "UPDATE hanoi_sessions SET touched_at = touched_at - 7200000, idle_since = 2 * idle_since",
    );
    let server = Server::on(&store, &["--session-ttl", "1h"]);
    assert_fails(server.client().play(&id, "AB").await, Code::NotFound, R::SessionNotFound);
}

#[tokio::test]
async fn a_session_expires_by_its_last_write_and_time_that_the_server_is_down_counts() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let [unplayed, idle, played] = [(); 3].map(|()| client.create(disks(2)));
    let [unplayed, idle, played] = [unplayed.await, idle.await, played.await];
    client.play(&idle, "AB").await.unwrap();
    let pass_minutes = |minutes: u64| {
        let ago = minutes * 60_000;
        store.tamper(
            &format!(
                "UPDATE sessions SET created_at = created_at - {ago}, idle_since = idle_since - {ago};
                 UPDATE revisions SET written_at = written_at - {ago}"
            ),
            &format!("UPDATE hanoi_sessions SET touched_at = touched_at - {ago}, idle_since = idle_since - {ago}"),
        );
    };
    pass_minutes(20);
    client.play(&played, "AB").await.unwrap();
    // Neither looking at a session nor a refusal keeps it.
    client.hint(&idle).await.unwrap();
    assert_eq!(client.play(&idle, "CA").await.unwrap().accepted, 0);
    drop(server);
    pass_minutes(50);

    let server = Server::on(&store, &["--session-ttl", "1h", "--max-sessions", "2"]);
    let client = server.client();
    for id in [&unplayed, &idle] {
        eventually(async || client.get(id).await.err()).await;
    }
    client.create(disks(2)).await;
    let watcher = client.watch(&played, None).await.unwrap();
    pass_minutes(10);
    assert_eq!(drain(watcher).await.last().unwrap().end(), WatchEnd::Expired);
    assert_eq!(client.list(Default::default()).await.unwrap().len(), 1);
}
