//! Backups, and keeping the data file whole.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;

use crate::harness::*;

fn copying(verb: &str, file: &Path, dir: &Path) -> Command {
    let mut command = command(BINARY);
    command.arg(verb).arg(file).arg("--data-dir").arg(dir);
    command
}

#[track_caller]
fn succeeds(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_under_load_holds_all_that_was_acknowledged_before_it() {
    let root = tempfile::tempdir().unwrap();
    let [old, new, file] = ["old", "new", "backup.db"].map(|name| root.path().join(name));
    let server = Server::on_disk(&old, &[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    client.submit(submission(&id, circling(0, 30))).await.unwrap();

    let is_done = AtomicBool::new(false);
    let play = async {
        for at in (30..100_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
            client.submit(submission(&id, circling(at, 1))).await.unwrap();
        }
    };
    let backup = copying("backup", &file, &old);
    let save = async {
        tokio::task::spawn_blocking(|| succeeds(backup)).await.unwrap();
        is_done.store(true, Ordering::Relaxed);
    };
    tokio::join!(play, save);

    // A folder that was used, and left with a log, but holds no session.
    drop(Server::on_disk(&new, &[]));
    succeeds(copying("restore", &file, &new));
    let restored = Server::on_disk(&new, &[]);
    let history = restored.client().history(&id).await;
    assert!(history.len() >= 30);
    assert_eq!(history, circling(0, history.len() as u64));
}

#[tokio::test]
async fn nothing_is_copied_over_sessions() {
    let root = tempfile::tempdir().unwrap();
    let [dir, file] = ["data", "backup.db"].map(|name| root.path().join(name));
    let server = Server::on_disk(&dir, &[]);
    succeeds(copying("backup", &file, &dir));
    let id = server.client().create(disks(3)).await;

    assert!(refusal(&mut copying("restore", &file, &dir)).contains("another hanoi-server"));
    assert!(
        refusal(&mut copying("backup", &dir.join("hanoi.db"), &dir)).contains("name another file")
    );
    server.stop(Signal::KILL);
    assert!(refusal(&mut copying("restore", &file, &dir)).contains("holds sessions already"));
    Server::on_disk(&dir, &[]).client().get(&id).await.unwrap();

    let (empty, whole) = (root.path().join("empty"), fs::read(&file).unwrap());
    for (bytes, words) in [(&whole[..whole.len() / 2], "damaged"), (&[], "no data")] {
        fs::write(&file, bytes).unwrap();
        assert!(refusal(&mut copying("restore", &file, &empty)).contains(words));
        assert!(!empty.join("hanoi.db").exists());
    }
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
    fs::write(dir.path().join("hanoi.db-wal"), "writes").unwrap();
    for _missing_and_then_empty in 0..2 {
        assert!(
            refusal(command(BINARY).arg("--data-dir").arg(dir.path())).contains("missing or empty")
        );
        fs::write(dir.path().join("hanoi.db"), "").unwrap();
    }
    assert_eq!(fs::read(dir.path().join("hanoi.db-wal")).unwrap(), b"writes");
}
