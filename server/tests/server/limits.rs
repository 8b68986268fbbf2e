use hanoi_proto::limits::{MOVES_PER_MESSAGE, MOVES_PER_SESSION};
use hanoi_proto::v1::{self, ErrorReason as R, WatchEnd};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tonic::Code;

use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn the_session_limit_is_exact_under_a_race() {
    let server = Server::in_memory(&["--max-sessions", "10"]);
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
    let server = Server::in_memory(&[]);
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
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let id = server.client().create(disks(2)).await;
    server.client().play(&id, "AB BC CA").await.unwrap();
    drop(server);
    // Playing all of them would take the test a minute.
    let db = rusqlite::Connection::open(dir.path().join("hanoi.db")).unwrap();
    db.execute("UPDATE revisions SET logged = ?", [MOVES_PER_SESSION - 2]).unwrap();

    let server = Server::on_disk(dir.path(), &[]);
    let client = server.client();
    assert_fails(client.play(&id, "AB BC CA").await, Code::ResourceExhausted, R::SessionLogFull);
    assert_eq!(client.play(&id, "AB BC").await.unwrap().accepted, 2);
    assert_eq!(client.undo(&id, 2).await.unwrap().moves, 3);
    assert_fails(client.play(&id, "AB").await, Code::ResourceExhausted, R::SessionLogFull);
}

#[tokio::test]
async fn a_stream_gives_its_place_back_when_its_reader_leaves() {
    let server = Server::in_memory(&["--max-streams", "2"]);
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
async fn a_connection_that_never_speaks_loses_its_place() {
    let server = Server::in_memory(&["--max-connections", "1"]);
    let mut silent = TcpStream::connect(&server.address).await.unwrap();
    assert_fails(
        server.client().list(Default::default()).await,
        Code::ResourceExhausted,
        R::TooManyConnections,
    );
    tokio::time::timeout(PATIENCE, silent.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
    eventually(async || server.client().list(Default::default()).await.ok()).await;
}

#[tokio::test]
async fn an_idle_session_expires_and_one_in_play_does_not() {
    let server = Server::in_memory(&["--session-ttl", "3s", "--max-sessions", "2"]);
    let client = server.client();
    let (busy, idle) = (client.create(disks(2)).await, client.create(disks(2)).await);
    let watcher = client.watch(&idle, None).await.unwrap();
    eventually(async || {
        client.submit(submission(&busy, circling(0, 3))).await.unwrap();
        // Looking at a session does not keep it.
        client.get(&idle).await.err()
    })
    .await;
    assert_eq!(drain(watcher).await.last().unwrap().end(), WatchEnd::Expired);
    client.create(disks(2)).await;
    assert!(client.get(&busy).await.unwrap().moves > 0);
}
