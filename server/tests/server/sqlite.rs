use std::fs;
use std::path::Path;

use hanoi_proto::v1::{self, ErrorReason as R, SessionStatus};
use rusqlite::Connection;
use rustix::process::Signal;
use tempfile::TempDir;

use crate::harness::*;

fn copy_of_fixture(name: &str) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    fs::copy(fixture, dir.path().join("hanoi.db")).unwrap();
    dir
}

fn refusal_of(dir: &Path) -> String {
    refusal(command(BINARY).arg("--data-dir").arg(dir))
}

/// Every later release must pass this as it stands. `fixtures/README.md` says what the file holds.
#[tokio::test]
async fn a_file_of_format_1_opens_whole() {
    let dir = copy_of_fixture("format-1.db");
    let server = Server::on_disk(dir.path(), &[]);
    let client = server.client();
    let sessions = client.list(Default::default()).await.unwrap();
    let summary = |s: &v1::Session| {
        let p = s.puzzle.as_ref().unwrap();
        format!(
            "{:?} {} {} {:?} {} {} {} {} r{} m{}",
            s.label,
            s.owner,
            s.shared,
            p.rules(),
            p.allow_reverse,
            p.start,
            s.position,
            p.goal,
            s.revision,
            s.moves
        )
    };
    assert_eq!(
        sessions.iter().map(summary).collect::<Vec<_>>(),
        [
            r#""solved" student false Classic false 2,1// //2,1 //2,1 r1 m3"#,
            r#""undone 塔" student true Cyclic true 3/2/1 3,1/2/ 2,1//3 r3 m1"#,
            r#""" teacher false Classic false 4,3,2,1/// 4,3,2,1/// ///4,3,2,1 r0 m0"#,
            r#""dead end" teacher false Adjacent false /2,1/ /2/1 //2,1 r1 m1"#,
        ]
    );
    assert_eq!(sessions[3].status(), SessionStatus::DeadEnd);
    assert!(sessions.iter().all(|session| session.created_at.unwrap().seconds > 1_798_000_000));

    let id = &sessions[1].id;
    let log: Vec<_> = client
        .log(id)
        .await
        .into_iter()
        .map(|event| (event.played.len(), event.undone, event.by))
        .collect();
    assert_eq!(log, [(2, 0, "student".into()), (1, 0, "teacher".into()), (0, 2, "student".into())]);
    assert_eq!(client.history(id).await, [v1::Move { disk: 1, from_peg: 3, to_peg: 1 }]);
    assert_eq!(client.undo(id, 1).await.unwrap().position, "3/2/1");
}

#[tokio::test]
async fn a_newer_or_damaged_file_is_refused_and_left_alone() {
    let sql = |statement: &'static str| {
        move |file: &Path| Connection::open(file).unwrap().execute_batch(statement).unwrap()
    };
    let bytes = |change: fn(&mut Vec<u8>)| {
        move |file: &Path| {
            let mut content = fs::read(file).unwrap();
            change(&mut content);
            fs::write(file, content).unwrap();
        }
    };
    let refused = |harm: &dyn Fn(&Path), expected: &str| {
        let dir = copy_of_fixture("format-1.db");
        let file = dir.path().join("hanoi.db");
        harm(&file);
        let before = fs::read(&file).unwrap();
        let message = refusal_of(dir.path());
        assert!(message.contains(expected), "{message}");
        assert!(fs::read(&file).unwrap() == before, "{message}");
    };
    refused(&sql("PRAGMA user_version = 99"), "has format 99");
    refused(&sql("PRAGMA application_id = 0"), "another program's");
    refused(&sql("UPDATE revisions SET position = '1,2//'"), "is damaged");
    refused(&sql("DROP TABLE receipts"), "is damaged");
    refused(&bytes(|content| *content = b"my notes, and no database".repeat(9)), "is damaged");
    refused(&bytes(|content| content.truncate(content.len() / 2)), "is damaged");
    refused(
        &bytes(|content| content.iter_mut().rev().take(9000).for_each(|byte| *byte = 0xff)),
        "is damaged",
    );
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
        db.query_row("SELECT count(*) + (SELECT count(*) FROM trash) FROM revisions", [], |row| {
            row.get::<_, u32>(0)
        })
        .unwrap()
    };
    assert_eq!(rows(), 102);
    let server = Server::on_disk(dir.path(), &[]);
    eventually(async || (rows() == 1).then_some(())).await;
    assert_eq!(server.client().history(&kept).await.len(), 1);
}

#[tokio::test]
async fn a_request_id_is_kept_for_ten_minutes_and_not_for_ever() {
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let id = server.client().create(disks(2)).await;
    let write = |request_id: &str| v1::SubmitMovesRequest {
        request_id: request_id.into(),
        ..submission(&id, circling(0, 3))
    };
    for request_id in ["old", "recent"] {
        server.client().submit(write(request_id)).await.unwrap();
    }
    server.stop(Signal::KILL);

    let db = Connection::open(dir.path().join("hanoi.db")).unwrap();
    db.execute_batch(
        "UPDATE receipts SET written_at = written_at - 60000 * iif(request_id = 'old', 60, 10)",
    )
    .unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    eventually(async || {
        (db.query_row("SELECT count(*) FROM receipts", [], |row| row.get(0)) == Ok(1)).then_some(())
    })
    .await;
    assert_eq!(server.client().submit(write("recent")).await.unwrap().session.unwrap().revision, 2);
}
