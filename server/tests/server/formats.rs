//! What each release stored, in either store. `fixtures/README.md` says what each file holds.

use std::path::{Path, PathBuf};

use hanoi_proto::v1;
use hanoi_testkit::psql;

use crate::assignments::School;
use crate::harness::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub async fn assert_holds_the_long_session(server: Server, undo_id: String) -> v1::Session {
    let client = server.client();
    let [session] = client.list(Default::default()).await.unwrap().try_into().unwrap();
    assert_eq!((session.revision, session.moves, session.label.as_str()), (3, 93, "long"));
    assert_eq!(client.history(&session.id).await, circling(0, 93));

    let retry = v1::UndoMovesRequest {
        session_id: session.id.clone(),
        count: 9,
        request_id: undo_id,
        expected_revision: None,
    };
    let first_answer = client.rpc().undo_moves(retry).await.unwrap().into_inner().session.unwrap();
    assert_eq!((first_answer.revision, first_answer.moves), (2, 90));
    assert_eq!(client.undo(&session.id, 52).await.unwrap().position, "3,2//1");
    session
}

/// The old sessions are there, are no set work, and leave their labels free for it.
async fn assert_takes_set_work(store: &Store, label: &str, old_sessions: usize) {
    let school = School::on(store, &[]);
    let all = v1::ListSessionsRequest { all_owners: true, ..Default::default() };
    let old = school.client("t").list(all).await.unwrap();
    assert_eq!(old.iter().filter(|session| !session.assigned).count(), old_sessions);
    let id = school.assign(label, 1, &["ben"]).await.unwrap().remove(0).session_id;
    school.client("b").play(&id, "AC").await.unwrap();
    assert_eq!(school.rows(label).await, ["ben,solved,1,1,1,0,0,0,0"]);
}

#[tokio::test]
async fn a_backup_of_each_format_is_restored_and_takes_set_work() {
    for (name, label, sessions) in [("format-1.db", "solved", 4), ("format-2.db", "long", 1)] {
        let (store, copy) = (Store::new(), tempfile::tempdir().unwrap());
        std::fs::copy(fixture(name), copy.path().join(name)).unwrap();
        succeeds(copying("restore", &copy.path().join(name), &store));
        assert_takes_set_work(&store, label, sessions).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn a_database_of_format_1_opens_whole_and_is_backed_up_as_it_is() {
    let (store, restored, dir) = (Store::database(), Store::folder(), tempfile::tempdir().unwrap());
    let (url, file) = (store.flags()[1], dir.path().join("backup.db"));
    psql(url, &std::fs::read_to_string(fixture("postgres-format-1.sql")).unwrap());
    psql(url, "UPDATE hanoi_receipts SET written_at = hanoi_now()");
    let undo_id =
        psql(url, "SELECT encode(request_id, 'escape') FROM hanoi_receipts WHERE revision = 2");
    succeeds(copying("backup", &file, &store));
    assert_eq!(psql(url, "SELECT format FROM hanoi_state"), "1");
    succeeds(copying("restore", &file, &restored));

    for store in [&store, &restored] {
        let session = assert_holds_the_long_session(Server::on(store, &[]), undo_id.clone()).await;
        assert_eq!(
            session.stats,
            Some(v1::SessionStats { refused: 1, undone: 9, hints: 2, solutions: 1 })
        );
        assert_takes_set_work(store, "long", 1).await;
    }
}
