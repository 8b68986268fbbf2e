//! Backups, of either store.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;

use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_under_load_holds_all_that_was_acknowledged_before_it() {
    let (old, new, root) = (Store::new(), Store::new(), tempfile::tempdir().unwrap());
    let file = root.path().join("backup.db");
    let server = Server::on(&old, &[]);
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

    // A store that was used, and left by a crash, but holds no session.
    drop(Server::on(&new, &[]));
    eventually(async || {
        copying("restore", &file, &new).output().unwrap().status.success().then_some(())
    })
    .await;
    let restored = Server::on(&new, &[]);
    let history = restored.client().history(&id).await;
    assert!(history.len() >= 30);
    assert_eq!(history, circling(0, history.len() as u64));
}

#[tokio::test]
async fn nothing_is_copied_over_sessions() {
    let (store, root) = (Store::new(), tempfile::tempdir().unwrap());
    let file = root.path().join("backup.db");
    let server = Server::on(&store, &[]);
    succeeds(copying("backup", &file, &store));
    let id = server.client().create(disks(3)).await;

    let refused_for = async |words| {
        eventually(async || {
            refusal(&mut copying("restore", &file, &store)).contains(words).then_some(())
        })
        .await;
    };
    refused_for("hanoi-server is using").await;
    server.stop(Signal::KILL);
    refused_for("holds sessions already").await;
    Server::on(&store, &[]).client().get(&id).await.unwrap();

    let nowhere = file.with_file_name("absent").join("backup");
    assert!(refusal(&mut copying("backup", &nowhere, &store)).contains("no such folder"));

    let (empty, whole) = (Store::new(), fs::read(&file).unwrap());
    for (bytes, words) in
        [(&whole[..whole.len() / 2], "damaged, or is no backup"), (&[], "no data")]
    {
        fs::write(&file, bytes).unwrap();
        assert!(refusal(&mut copying("restore", &file, &empty)).contains(words));
        assert!(refusal(&mut copying("backup", &file, &empty)).contains("no data"));
    }
}
