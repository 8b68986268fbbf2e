//! What only a PostgreSQL has: several servers, and a database that can be away.

use futures_util::StreamExt;
use futures_util::future::join_all;
use hanoi_proto::v1::{self, ErrorReason as R, WatchEnd};
use hanoi_testkit::{Cluster, psql};
use rustix::process::Signal;
use tokio::sync::mpsc;
use tokio_postgres::{AsyncMessage, NoTls};
use tonic::Code;

use crate::harness::*;
use crate::retries::as_retry;

/// A connection of the test's own, and the payloads of the notifications that it gets.
pub async fn connect(store: &Store) -> (tokio_postgres::Client, mpsc::UnboundedReceiver<String>) {
    let (client, mut socket) = tokio_postgres::connect(store.flags()[1], NoTls).await.unwrap();
    let (heard, payloads) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut messages = futures_util::stream::poll_fn(|cx| socket.poll_message(cx));
        while let Some(Ok(message)) = messages.next().await {
            if let AsyncMessage::Notification(note) = message {
                let _ = heard.send(note.payload().to_owned());
            }
        }
    });
    (client, payloads)
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn servers_that_start_at_once_share_one_set_of_tables_and_one_limit() {
    let store = Store::database();
    let start = || Server::on(&store, &["--max-sessions", "10"]);
    let servers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(start)).map(|it| it.join().unwrap())
    });
    let clients = servers.each_ref().map(Server::client);
    let made = join_all(
        clients.iter().cycle().take(100).map(|client| client.try_create(Default::default())),
    )
    .await;
    assert_eq!(made.iter().flatten().count(), 10);

    // Each page comes from another server.
    let (mut request, mut listed) =
        (v1::ListSessionsRequest { page_size: 3, ..Default::default() }, Vec::new());
    for client in &clients {
        let page = client.rpc().list_sessions(request.clone()).await.unwrap().into_inner();
        listed.extend(page.sessions);
        request.page_token = page.next_page_token;
    }
    assert!(listed.len() == 10 && made.iter().flatten().all(|session| listed.contains(session)));
    clients[0].delete(&listed[0].id).await.unwrap();
    clients[1].create(disks(3)).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn no_server_answers_from_a_cache_that_another_has_overtaken() {
    let store = Store::database();
    let servers = [Server::on(&store, &[]), Server::on(&store, &[])];
    let [one, other] = servers.each_ref().map(Server::client);
    let id = one.create(disks(3)).await;
    let mut watcher = other.watch(&id, Some(0)).await.unwrap();

    let first = v1::SubmitMovesRequest { request_id: "r".into(), ..submission(&id, moves("AB")) };
    assert_eq!(one.submit(first.clone()).await.unwrap(), other.submit(first).await.unwrap());
    assert_eq!(other.play(&id, "BC").await.unwrap().accepted, 1);
    // Legal only after the move that `one` has not heard of, and then the other way round.
    assert_eq!(one.play(&id, "CA").await.unwrap().accepted, 1);
    other.undo(&id, 1).await.unwrap();
    assert_eq!(one.play(&id, "BA").await.unwrap().session.unwrap().revision, 4);
    other.hint(&id).await.unwrap();
    let stats = v1::SessionStats { refused: 1, undone: 1, hints: 1, solutions: 0 };
    assert_eq!(one.play(&id, "AB").await.unwrap().session.unwrap().stats, Some(stats));

    one.delete(&id).await.unwrap();
    assert_fails(other.play(&id, "CB").await, Code::NotFound, R::SessionNotFound);
    assert!(events(&mut watcher, 5).await.iter().map(revision).eq(1..=5));
    assert_eq!(drain(watcher).await.last().unwrap().end(), WatchEnd::Deleted);

    assert_fails(one.watch(&id, Some(3)).await, Code::NotFound, R::SessionNotFound);
    let resumed = v1::WatchSessionRequest {
        session_id: id,
        after_revision: Some(3),
        resuming: true,
        ..Default::default()
    };
    let rest = drain(one.rpc().watch_session(resumed).await.unwrap().into_inner()).await;
    assert!(rest.iter().flat_map(|message| &message.events).map(revision).eq(4..=5));

    store.tamper("", "UPDATE hanoi_sessions SET kept_until = 0");
    let rows = "SELECT count(*) + (SELECT count(*) FROM hanoi_revisions) FROM hanoi_sessions";
    eventually(async || (psql(store.flags()[1], rows) == "0").then_some(())).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn only_changes_to_a_watched_session_are_announced() {
    let store = Store::database();
    let servers = [Server::on(&store, &[]), Server::on(&store, &[])];
    let [one, other] = servers.each_ref().map(Server::client);
    let (unwatched, watched) = (one.create(disks(3)).await, one.create(disks(3)).await);
    let (db, mut payloads) = connect(&store).await;
    db.batch_execute("LISTEN hanoi").await.unwrap();

    let _watcher = other.watch(&watched, None).await.unwrap();
    one.play(&unwatched, "AB").await.unwrap();
    one.play(&watched, "AB").await.unwrap();
    let first = tokio::time::timeout(HANG_LIMIT, payloads.recv()).await.unwrap().unwrap();
    assert_eq!(first.split_once(' ').unwrap().1, watched);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn copies_of_a_write_that_meet_in_the_database_get_one_answer() {
    let store = Store::database();
    let servers = [Server::on(&store, &[]), Server::on(&store, &[])];
    let [one, other] = servers.each_ref().map(Server::client);
    let (db, _) = connect(&store).await;
    let waiting = "SELECT count(*) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%hanoi_change%'";
    // A refusal leaves the head as it is, so only its receipt can stop the second copy.
    for (played, accepted) in [("AB", 1), ("BC", 0)] {
        let id = one.create(disks(3)).await;
        let write =
            v1::SubmitMovesRequest { request_id: "r".into(), ..submission(&id, moves(played)) };
        let send = async |client: &Client| {
            client.rpc().submit_moves(as_retry(write.clone())).await.unwrap().into_inner()
        };
        db.batch_execute("BEGIN; LOCK hanoi_revisions IN EXCLUSIVE MODE").await.unwrap();
        let release = async {
            eventually(async || (psql(store.flags()[1], waiting) == "2").then_some(())).await;
            db.batch_execute("COMMIT").await.unwrap();
        };
        let (first, second, ()) = tokio::join!(send(&one), send(&other), release);
        assert_eq!((first.accepted, second.accepted), (accepted, accepted));
        assert_eq!(first.refusal, second.refusal);
        let session = one.get(&id).await.unwrap();
        assert_eq!((session.revision, session.stats.unwrap().refused), (accepted, 1 - accepted));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_watcher_hears_of_a_write_that_nobody_announced() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    let watcher =
        server.client().watch(&server.client().create(disks(3)).await, None).await.unwrap();
    store.tamper("", "UPDATE hanoi_sessions SET ended = 1, kept_until = hanoi_now() + 300000");
    assert_eq!(drain(watcher).await.last().unwrap().end(), WatchEnd::Deleted);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_cache_that_is_ahead_of_the_database_is_not_believed() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    client.play(&id, "AB").await.unwrap();
    store.tamper("", "DELETE FROM hanoi_revisions; UPDATE hanoi_sessions SET revision = 0, written_at = created_at");
    assert_eq!(client.play(&id, "BC").await.unwrap().accepted, 0);
    assert_eq!(client.play(&id, "AC").await.unwrap().session.unwrap().revision, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn while_the_database_is_away_only_sessions_are_and_they_come_back_with_it() {
    let cluster = Cluster::start();
    let server = Server::on(&Store::Database(cluster.url()), &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    let mut watcher = client.watch(&id, None).await.unwrap();
    events(&mut watcher, 1).await;

    cluster.crash();
    assert_fails(watcher.message().await, Code::Unavailable, R::DatabaseUnavailable);
    eventually(async || (!is_serving(server.channel()).await).then_some(())).await;
    assert_fails(client.get(&id).await, Code::Unavailable, R::DatabaseUnavailable);
    assert_fails(client.play(&id, "BC").await, Code::Unavailable, R::DatabaseUnavailable);
    assert!(!drain(client.solve(solving(disks(3))).await.unwrap()).await.is_empty());
    client
        .rpc()
        .check_text(v1::CheckTextRequest { text: "AC".into(), ..Default::default() })
        .await
        .unwrap();

    cluster.resume();
    eventually(async || is_serving(server.channel()).await.then_some(())).await;
    assert_eq!(client.play(&id, "AC").await.unwrap().accepted, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_newer_format_stops_a_running_server_from_serving_and_a_new_one_from_starting() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    store.tamper("", "UPDATE hanoi_state SET format = 99");
    assert!(refusal(command(BINARY).args(store.flags())).contains("has format 99"));
    eventually(async || (!is_serving(server.channel()).await).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn sessions_move_from_a_folder_to_a_database_and_back_whole() {
    let (stores, root) =
        ([Store::folder(), Store::database(), Store::folder()], tempfile::tempdir().unwrap());
    let (file, server) = (root.path().join("backup.db"), Server::on(&stores[0], &[]));
    let client = server.client();
    let create = v1::CreateSessionRequest {
        label: "a\0b".into(),
        shared: true,
        request_id: "c".into(),
        ..Default::default()
    };
    let id = client.try_create(create.clone()).await.unwrap().id;
    let play =
        v1::SubmitMovesRequest { request_id: "p".into(), ..submission(&id, circling(0, 9000)) };
    client.submit(play.clone()).await.unwrap();
    client.undo(&id, 10).await.unwrap();
    client.hint(&id).await.unwrap();
    client.delete(&client.create(disks(2)).await).await.unwrap();
    client
        .create(v1::Puzzle { pegs: Some(4), allow_reverse: true, scramble: Some(7), ..disks(5) })
        .await;

    let everything = async |client: Client| {
        let retries = (
            client.try_create(create.clone()).await.unwrap(),
            client.submit(play.clone()).await.unwrap(),
        );
        (
            retries,
            client.list(Default::default()).await.unwrap(),
            client.log(&id).await,
            client.history(&id).await,
        )
    };
    let before = everything(client).await;
    server.stop(Signal::TERM);
    for pair in stores.windows(2) {
        succeeds(copying("backup", &file, &pair[0]));
        succeeds(copying("restore", &file, &pair[1]));
        let server = Server::on(&pair[1], &["--max-sessions", "3"]);
        assert!(everything(server.client()).await == before);
        let third = server.client().create(disks(2)).await;
        assert_fails(
            server.client().try_create(Default::default()).await,
            Code::ResourceExhausted,
            R::TooManySessions,
        );
        server.client().delete(&third).await.unwrap();
    }
}
