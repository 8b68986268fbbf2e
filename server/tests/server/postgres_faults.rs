//! What operators and their tools do to PostgreSQL.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::FutureExt;
use hanoi_proto::v1::{self, ErrorReason as R};
use hanoi_testkit::{Cluster, Proxy, Verdict, psql};
use tonic::Code;

use crate::harness::*;
use crate::postgres::connect;
use crate::retries::as_retry;

fn waiting_backends(url: &str, condition: &str) -> String {
    psql(
        url,
        &format!(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND {condition}"
        ),
    )
}

/// With a name that no standby has, every synced commit waits until it is taken away again.
async fn require_standby(url: &str, name: &str) {
    psql(url, &format!("ALTER SYSTEM SET synchronous_standby_names = '{name}'"));
    psql(url, "SELECT pg_reload_conf()");
    eventually(async || (psql(url, "SHOW synchronous_standby_names") == name).then_some(())).await;
    // The checkpointer is the one that passes the setting on to the backends.
    psql(url, "CHECKPOINT");
}

fn contains(bytes: &[u8], word: &str) -> bool {
    bytes.windows(word.len()).any(|found| found == word.as_bytes())
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_locked_row_holds_up_only_its_own_session() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let [locked, free, deleted] = [
        client.create(disks(2)).await,
        client.create(disks(3)).await,
        client.create(disks(3)).await,
    ];
    let (db, _) = connect(&store).await;
    let lock = "BEGIN; SELECT FROM hanoi_sessions WHERE key = 1 FOR UPDATE; SELECT FROM hanoi_state FOR UPDATE";
    db.batch_execute(lock).await.unwrap();

    let held_up = async {
        tokio::join!(client.play(&locked, "AB"), client.hint(&locked), client.delete(&deleted))
    };
    let mut held_up = Box::pin(held_up);
    for first in 0..10 {
        assert!((&mut held_up).now_or_never().is_none(), "the others have waited for the lock too");
        client.submit(submission(&free, circling(first, 1))).await.unwrap();
    }
    assert_eq!(client.play(&free, "CB").await.unwrap().accepted, 0);
    let (played, hint, deletion) = held_up.await;
    assert_fails(played, Code::Unavailable, R::ServerBusy);
    assert_fails(deletion, Code::Unavailable, R::DatabaseUnavailable);
    hint.unwrap();
    assert_eq!(waiting_backends(store.flags()[1], "wait_event_type = 'Lock'"), "0");

    let (played, _) = tokio::join!(client.play(&locked, "AB"), db.batch_execute("COMMIT"));
    assert_eq!(played.unwrap().session.unwrap().revision, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn while_a_write_that_was_given_up_waits_for_the_standby_no_other_joins_it() {
    let (cluster, cuts) = (Cluster::start(), Arc::new(AtomicBool::new(false)));
    let (url, is_cutting) = (cluster.url(), Arc::clone(&cuts));
    let link = Proxy::start(&format!("127.0.0.1:{}", cluster.port), move |_, bytes| {
        if is_cutting.load(Relaxed) && contains(bytes, "hanoi_change(") {
            Verdict::PassThenCut
        } else {
            Verdict::Pass
        }
    });
    let server =
        Server::on(&Store::Database(format!("postgres://hanoi@{}/postgres", link.address)), &[]);
    let client = server.client();
    let (first, second) = (client.create(disks(3)).await, client.create(disks(3)).await);
    require_standby(&url, "absent").await;
    cuts.store(true, Relaxed);

    assert_fails(client.play(&first, "AB").await, Code::Unavailable, R::DatabaseUnavailable);
    let long_waiting = "wait_event = 'SyncRep' AND query_start < now() - interval '1 second'";
    eventually(async || (waiting_backends(&url, long_waiting) == "1").then_some(())).await;
    for id in [&first, &second, &second] {
        assert_fails(client.play(id, "AC").await, Code::Unavailable, R::DatabaseUnavailable);
    }
    assert_eq!(client.get(&first).await.unwrap().revision, 0);
    assert_eq!(waiting_backends(&url, "wait_event IN ('SyncRep', 'transactionid')"), "1");

    cuts.store(false, Relaxed);
    require_standby(&url, "").await;
    eventually(async || client.play(&second, "AC").await.ok()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_write_whose_wait_for_the_standby_is_cancelled_is_in_doubt() {
    let cluster = Cluster::start();
    let url = cluster.url();
    psql(&url, "ALTER ROLE hanoi SET client_min_messages = error");
    let server = Server::on(&Store::Database(url.clone()), &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    let write = v1::SubmitMovesRequest { request_id: "r".into(), ..submission(&id, moves("AB")) };
    let send = async || client.rpc().submit_moves(as_retry(write.clone())).await;
    require_standby(&url, "absent").await;

    // The retry finds the write committed, and must wait for the standby in its place.
    for _first_try_and_then_retry in 0..2 {
        let cancel =
            "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
        let (reply, ()) =
            tokio::join!(send(), eventually(async || (psql(&url, cancel) == "t").then_some(())));
        assert_fails(reply, Code::Unavailable, R::DatabaseUnavailable);
    }
    require_standby(&url, "").await;
    assert_eq!(send().await.unwrap().into_inner().session.unwrap().revision, 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_publication_of_all_tables_stops_no_write() {
    let store = Store::database();
    store.tamper("", "CREATE PUBLICATION everything FOR ALL TABLES");
    let server = Server::on(&store, &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    assert_eq!(client.play(&id, "AB").await.unwrap().accepted, 1);
    client.delete(&id).await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_backup_is_whole_or_is_refused() {
    let (store, dir) = (Store::database(), tempfile::tempdir().unwrap());
    let (file, server) = (dir.path().join("backup.db"), Server::on(&store, &[]));
    server.client().create(disks(3)).await;
    let (url, role) = (store.flags()[1], format!("reader_{}", rand::random::<u64>()));
    let name = url.rsplit_once('/').unwrap().1;
    store.tamper(
        "",
        &format!(
            "CREATE ROLE {role} LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role};
         ALTER TABLE hanoi_sessions ENABLE ROW LEVEL SECURITY;
         ALTER DATABASE {name} SET default_transaction_read_only = on"
        ),
    );
    let reader = Store::Database(url.replace("hanoi@", &format!("{role}@")));
    assert!(refusal(&mut copying("backup", &file, &reader)).contains("row-level security"));
    assert!(!file.exists());
    let saved = copying("backup", &file, &store).output().unwrap().stdout;
    assert!(saved.starts_with(b"saved 1 session"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn health_notices_a_database_that_has_become_read_only() {
    let cluster = Cluster::start();
    let server = Server::on(&Store::Database(cluster.url()), &[]);
    psql(&cluster.url(), "ALTER SYSTEM SET default_transaction_read_only = on");
    psql(&cluster.url(), "SELECT pg_reload_conf()");
    eventually(async || (!is_serving(server.channel()).await).then_some(())).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn no_creation_is_compiled() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    store.tamper("", "ALTER TABLE hanoi_sessions ADD jit text DEFAULT current_setting('jit')");
    server.client().create(disks(3)).await;
    assert_eq!(psql(store.flags()[1], "SELECT jit FROM hanoi_sessions"), "off");
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_link_that_drops_notifications_as_a_pooler_does_gets_a_warning() {
    let store = Store::database();
    let direct = Server::on(&store, &[]);
    let (address, name) = store.flags()[1].split_once('@').unwrap().1.split_once('/').unwrap();
    // The link spoils the subscription, because a notification may share its packet with an answer that must arrive.
    let link = Proxy::start(address, |_, bytes| {
        let (asked, spoilt) = (b"LISTEN hanoi_test", b"LISTEN hanoi_lost");
        if let Some(at) = bytes.windows(asked.len()).position(|found| found == asked) {
            bytes[at..at + asked.len()].copy_from_slice(spoilt);
        }
        Verdict::Pass
    });
    let pooled =
        Server::on(&Store::Database(format!("postgres://hanoi@{}/{name}", link.address)), &[]);
    eventually(async || pooled.log().contains("pooler in transaction mode").then_some(())).await;
    assert!(!direct.log().contains("pooler"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn after_the_database_has_gone_back_no_watcher_goes_on_with_another_history() {
    let store = Store::database();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    let mut watcher = client.watch(&id, Some(0)).await.unwrap();
    let seen = client.play(&id, "AC").await.unwrap().session.unwrap();
    events(&mut watcher, 1).await;

    // Another session's log is swapped in, as if this one had been restored and then played on.
    let other = client.create(disks(3)).await;
    for played in ["AB", "AC"] {
        client.play(&other, played).await.unwrap();
    }
    let head = "revision, position, last_move, moves, top, logged, written_at";
    store.tamper(
        "",
        &format!(
            "DELETE FROM hanoi_revisions WHERE session = 1; UPDATE hanoi_revisions SET session = 1;
         UPDATE hanoi_sessions SET ({head}) = (SELECT {head} FROM hanoi_sessions WHERE key = 2)"
        ),
    );
    assert_fails(watcher.message().await, Code::OutOfRange, R::FutureRevision);

    let resume = |after_updated_at| v1::WatchSessionRequest {
        session_id: id.clone(),
        after_revision: Some(1),
        resuming: true,
        after_updated_at,
    };
    assert_fails(
        client.rpc().watch_session(resume(seen.updated_at)).await,
        Code::OutOfRange,
        R::FutureRevision,
    );
    let log = client.log(&id).await;
    assert_eq!(log[0].played[0].to_peg, 2);
    client.rpc().watch_session(resume(log[0].session.as_ref().unwrap().updated_at)).await.unwrap();
}
