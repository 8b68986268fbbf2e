//! Data files of every format. `fixtures/README.md` says what each holds.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use hanoi_proto::v1::{self, SessionStatus};
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rustix::process::Signal;
use tempfile::TempDir;

use crate::formats::assert_holds_the_long_session;
use crate::harness::*;
use crate::sqlite::refusal_of;

fn copy_of_fixture(name: &str) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    fs::copy(&fixture, dir.path().join("hanoi.db")).unwrap();
    if fixture.with_extension("db-wal").exists() {
        fs::copy(fixture.with_extension("db-wal"), dir.path().join("hanoi.db-wal")).unwrap();
    }
    dir
}

/// Every later release must pass this as it stands.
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

/// Makes the receipts young again, and gives the id of the one for `revision`. The log stays a log.
fn renew_receipts(dir: &Path, revision: u64) -> String {
    let db = Connection::open(dir.join("hanoi.db")).unwrap();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    db.execute_batch("UPDATE receipts SET written_at = unixepoch() * 1000").unwrap();
    db.query_row("SELECT request_id FROM receipts WHERE revision = ?", [revision], |row| row.get(0))
        .unwrap()
}

#[tokio::test]
async fn a_folder_of_format_1_that_a_crash_left_opens_whole_with_its_receipts() {
    let dir = copy_of_fixture("format-1-crashed.db");
    let undo_id = renew_receipts(dir.path(), 2);
    assert_holds_the_long_session(Server::on_disk(dir.path(), &[]), undo_id).await;
}

#[tokio::test]
async fn a_file_of_format_2_opens_whole() {
    let dir = copy_of_fixture("format-2.db");
    let undo_id = renew_receipts(dir.path(), 2);
    let session = assert_holds_the_long_session(Server::on_disk(dir.path(), &[]), undo_id).await;
    assert_eq!(
        session.stats,
        Some(v1::SessionStats { refused: 1, undone: 9, hints: 2, solutions: 1 })
    );
}

/// A limit on the size of files kills the server at a known point: when the log has grown to it.
#[tokio::test]
async fn a_kill_during_the_migration_loses_nothing() {
    let dir = copy_of_fixture("format-1-crashed.db");
    let undo_id = renew_receipts(dir.path(), 2);
    let db = Connection::open(dir.path().join("hanoi.db")).unwrap();
    let deleted_long_session = "
        INSERT INTO trash VALUES (99);
        INSERT INTO revisions VALUES (99, 1, '', x'', 0, 0, 0, 0, 0, 0, '', zeroblob(4000000))";
    db.execute_batch(deleted_long_session).unwrap();
    drop(db);

    let script = r#"ulimit -c 0; ulimit -f 1024; exec "$0" --data-dir "$1""#;
    let killed = command("/bin/sh").args(["-c", script, BINARY]).arg(dir.path()).output().unwrap();
    assert_eq!((killed.status.signal(), killed.stdout.len()), (Some(Signal::XFSZ.as_raw()), 0));
    assert!(fs::metadata(dir.path().join("hanoi.db-wal")).unwrap().len() > 100_000);
    assert_holds_the_long_session(Server::on_disk(dir.path(), &[]), undo_id).await;
}
