//! Request ids, and rows that are damaged.

use hanoi_proto::RETRY_HEADER;
use hanoi_proto::v1::{self, ErrorReason as R};
use rustix::process::Signal;
use tonic::{Code, Request};

use crate::harness::*;

fn named(request_id: &str, request: v1::SubmitMovesRequest) -> v1::SubmitMovesRequest {
    v1::SubmitMovesRequest { request_id: request_id.into(), ..request }
}

pub fn as_retry<T>(message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert(RETRY_HEADER, 1.into());
    request
}

#[tokio::test]
async fn a_request_id_is_kept_for_ten_minutes_and_not_for_ever() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let id = server.client().create(disks(2)).await;
    let write = |request_id| named(request_id, submission(&id, circling(0, 3)));
    for request_id in ["old", "recent"] {
        server.client().submit(write(request_id)).await.unwrap();
    }
    server.stop(Signal::KILL);
    let age =
        "SET written_at = written_at - 60000 * CASE request_id WHEN 'old' THEN 60 ELSE 10 END";
    store.tamper(&format!("UPDATE receipts {age}"), &format!("UPDATE hanoi_receipts {age}"));

    let server = Server::on(&store, &[]);
    let revision_of = async |request_id| {
        server.client().submit(write(request_id)).await.unwrap().session.unwrap().revision
    };
    eventually(async || (revision_of("old").await == 3).then_some(())).await;
    assert_eq!(revision_of("recent").await, 2);
}

#[tokio::test]
async fn a_copy_that_was_held_up_cannot_be_applied_once_its_retry_was_refused() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    let (play, plain) =
        (named("play", submission(&id, moves("BC"))), named("plain", submission(&id, moves("BC"))));
    let undo = v1::UndoMovesRequest {
        session_id: id.clone(),
        request_id: "undo".into(),
        ..Default::default()
    };
    let refused = client.rpc().submit_moves(as_retry(play.clone())).await.unwrap().into_inner();
    assert_fails(
        client.rpc().undo_moves(as_retry(undo.clone())).await,
        Code::FailedPrecondition,
        R::NothingToUndo,
    );
    assert_eq!(client.submit(plain.clone()).await.unwrap().accepted, 0);

    client.play(&id, "AB").await.unwrap();
    let late = client.submit(play).await.unwrap();
    assert_eq!(
        (late.accepted, late.refusal, late.session.unwrap().revision),
        (0, refused.refusal, 0)
    );
    assert_fails(client.rpc().undo_moves(undo).await, Code::FailedPrecondition, R::NothingToUndo);
    // A refusal that was no retry's is not remembered.
    assert_eq!(client.submit(plain).await.unwrap().accepted, 1);
}

#[tokio::test]
async fn a_history_resumes_at_its_revision_though_the_session_has_moved_on() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    for first in [0, 20_000] {
        client.submit(submission(&id, circling(first, 20_000))).await.unwrap();
    }
    client.undo(&id, 39_999).await.unwrap();
    let history = |at_revision, skip| v1::StreamHistoryRequest {
        session_id: id.clone(),
        at_revision,
        skip,
        resuming: true,
    };
    for (skip, left) in [(19_999, 20_001), (20_001, 19_999), (50_000, 0)] {
        let batches =
            drain(client.rpc().stream_history(history(Some(2), skip)).await.unwrap().into_inner())
                .await;
        assert_eq!(batches[0].skipped, 40_000 - left);
        assert!(batches.into_iter().flat_map(|batch| batch.moves).eq(circling(skip, left)));
    }
    assert_fails(
        client.rpc().stream_history(history(Some(4), 0)).await,
        Code::OutOfRange,
        R::FutureRevision,
    );
}

#[tokio::test]
async fn a_damaged_row_fails_only_the_calls_that_need_it() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let (damaged, sound) = (client.create(disks(3)).await, client.create(disks(3)).await);
    client.play(&damaged, "AC AB").await.unwrap();
    let set = "SET position = 'x'";
    store.tamper(&format!("UPDATE revisions {set}"), &format!("UPDATE hanoi_revisions {set}"));

    let (undo, play) = tokio::join!(client.undo(&damaged, 1), client.play(&sound, "AC"));
    assert_fails(undo, Code::Internal, R::StorageFailed);
    assert_eq!(play.unwrap().accepted, 1);
    assert_eq!(client.play(&damaged, "CB").await.unwrap().accepted, 1);
}
