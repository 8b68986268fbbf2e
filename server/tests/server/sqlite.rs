//! The data folder.

use std::fs;
use std::path::Path;

use hanoi_proto::v1::ErrorReason as R;
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rustix::process::Signal;

use crate::harness::*;

pub fn refusal_of(dir: &Path) -> String {
    refusal(command(BINARY).arg("--data-dir").arg(dir))
}

#[tokio::test]
async fn a_folder_in_use_or_unwritable_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let id = server.client().create(disks(3)).await;
    assert!(refusal_of(dir.path()).contains("another hanoi-server is using"));
    assert_eq!(server.client().play(&id, "AC").await.unwrap().accepted, 1);
    // Not even root can make a folder within a file.
    assert!(refusal_of(&dir.path().join("hanoi.db/data")).contains("cannot write in"));
}

#[tokio::test]
async fn sessions_go_to_the_platforms_data_folder() {
    let home = tempfile::tempdir().unwrap();
    let start = || Server::spawn(command(BINARY).env("HOME", home.path()));
    let server = start();
    let id = server.client().create(disks(3)).await;
    assert!(server.log().contains(home.path().to_str().unwrap()));
    assert!(server.stop(Signal::TERM).success());
    let server = start();
    assert_eq!(server.client().get(&id).await.unwrap().id, id);
}

/// A limit on the size of files stands in for a full disk, which a test cannot make unprivileged.
#[tokio::test]
async fn when_the_file_cannot_grow_writes_fail_and_nothing_acknowledged_is_lost() {
    let dir = tempfile::tempdir().unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1024; exec "$0" --data-dir "$1""#;
    let server = Server::spawn(command("/bin/sh").args(["-c", script, BINARY]).arg(dir.path()));
    let client = server.client();
    let id = client.create(disks(2)).await;
    let mut acknowledged = 0;
    let failure = loop {
        match client.submit(submission(&id, circling(0, 9000))).await {
            Ok(reply) => acknowledged += reply.accepted,
            Err(status) => break status,
        }
        assert!(acknowledged < 1_000_000);
    };
    assert!(matches!(R::of(&failure), Some(R::StorageFailed | R::StorageFull)), "{failure}");
    assert!(acknowledged > 0 && failure.message().contains("disk is full"));
    assert_eq!(client.get(&id).await.unwrap().moves, acknowledged);

    server.stop(Signal::KILL);
    let server = Server::on_disk(dir.path(), &[]);
    assert!(server.client().history(&id).await == circling(0, acknowledged));
}

#[tokio::test]
async fn when_the_file_cannot_grow_a_session_can_be_deleted_and_its_space_is_used_again() {
    let dir = tempfile::tempdir().unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1024; exec "$0" --data-dir "$1""#;
    let server = Server::spawn(command("/bin/sh").args(["-c", script, BINARY]).arg(dir.path()));
    let client = server.client();
    let (large, small) = (client.create(disks(2)).await, client.create(disks(2)).await);
    for count in [9000, 300, 3] {
        while client.submit(submission(&large, circling(0, count))).await.is_ok() {}
    }
    client.delete(&large).await.unwrap();
    for _ in 0..5 {
        eventually(async || client.submit(submission(&small, circling(0, 9000))).await.ok()).await;
    }
}

#[tokio::test]
async fn the_log_of_a_deleted_session_is_removed_even_across_a_crash() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let client = server.client();
    let (kept, deleted) = (client.create(disks(2)).await, client.create(disks(2)).await);
    client.play(&kept, "AB").await.unwrap();
    for _ in 0..100 {
        client.submit(submission(&deleted, circling(0, 9000))).await.unwrap();
    }
    // A watcher with much still to read keeps the log until the crash.
    let _stalled = client.watch(&deleted, Some(0)).await.unwrap();
    client.delete(&deleted).await.unwrap();
    server.stop(Signal::KILL);

    let db = Connection::open(dir.path().join("hanoi.db")).unwrap();
    let rows = || {
        let sql = "SELECT count(*) + (SELECT count(*) FROM trash) FROM revisions";
        db.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap()
    };
    assert_eq!(rows(), 102);
    let server = Server::on_disk(dir.path(), &[]);
    eventually(async || (rows() == 1).then_some(())).await;
    assert_eq!(server.client().history(&kept).await.len(), 1);
}

#[tokio::test]
async fn an_idle_server_empties_its_log_into_the_file() {
    let dir = tempfile::tempdir().unwrap();
    let (server, log) = (Server::on_disk(dir.path(), &[]), dir.path().join("hanoi.db-wal"));
    let id = server.client().create(disks(3)).await;
    eventually(async || (fs::metadata(&log).unwrap().len() == 0).then_some(())).await;
    server.stop(Signal::KILL);
    fs::remove_file(log).unwrap();
    Server::on_disk(dir.path(), &[]).client().get(&id).await.unwrap();
}

#[test]
fn a_log_with_no_file_is_refused_and_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    for log in ["writes", ""] {
        fs::write(dir.path().join("hanoi.db-wal"), log).unwrap();
        for _missing_and_then_empty in 0..2 {
            assert!(refusal_of(dir.path()).contains("missing or empty"));
            fs::write(dir.path().join("hanoi.db"), "").unwrap();
        }
        assert_eq!(fs::read_to_string(dir.path().join("hanoi.db-wal")).unwrap(), log);
        fs::remove_file(dir.path().join("hanoi.db")).unwrap();
    }
}

#[test]
fn a_backup_does_not_replace_the_data_file() {
    let store = Store::folder();
    let _server = Server::on(&store, &[]);
    let file = Path::new(store.flags()[1]).join("hanoi.db");
    assert!(refusal(&mut copying("backup", &file, &store)).contains("name another file"));
}

#[test]
fn a_locked_file_is_named_as_such() {
    let dir = tempfile::tempdir().unwrap();
    Server::on_disk(dir.path(), &[]).stop(Signal::TERM);
    let other = Connection::open(dir.path().join("hanoi.db")).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(refusal_of(dir.path()).contains("another program has locked"));
}

#[tokio::test]
async fn in_memory_sessions_can_be_played_undone_and_read() {
    let server = Server::spawn(command(BINARY).arg("--in-memory"));
    let client = server.client();
    let id = client.create(disks(3)).await;
    client.submit(submission(&id, circling(0, 100))).await.unwrap();
    client.undo(&id, 1).await.unwrap();
    assert_eq!(client.history(&id).await, circling(0, 99));
}

#[tokio::test]
async fn a_server_starts_and_reads_its_latest_moves_though_it_can_write_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let id = server.client().create(disks(2)).await;
    for first in 0..40 {
        server.client().submit(submission(&id, circling(first, 1))).await.unwrap();
    }
    server.stop(Signal::KILL);
    let db = Connection::open(dir.path().join("hanoi.db")).unwrap();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    db.execute_batch("INSERT INTO move_lists VALUES (99, 1, randomblob(300000))").unwrap();
    drop(db);

    // The limit leaves room for the index of the log, and is short of the log's end.
    assert!(dir.path().join("hanoi.db-wal").metadata().unwrap().len() > 128 << 10);
    let script = r#"trap '' XFSZ; ulimit -f 128; exec "$0" --data-dir "$1""#;
    let server = Server::spawn(command("/bin/sh").args(["-c", script, BINARY]).arg(dir.path()));
    assert_eq!(server.client().get(&id).await.unwrap().revision, 40);
    assert_eq!(server.client().history(&id).await, circling(0, 40));
}
