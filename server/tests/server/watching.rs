use hanoi_proto::v1::{self, ErrorReason as R, WatchEnd};
use tokio::task::JoinSet;
use tonic::Code;

use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn racing_players_make_one_order_that_every_watcher_sees() {
    let server = Server::start(&[]);
    let id = server.client().create(disks(20)).await;
    let (mut watchers, mut players) = (JoinSet::new(), JoinSet::new());
    for _ in 0..4 {
        watchers.spawn(drain(server.client().watch(&id, None).await.unwrap()));
    }
    for player in 0..8 {
        let (client, id) = (server.client(), id.clone());
        players.spawn(async move {
            let mut won = Vec::new();
            while won.len() < 20 {
                let seen = client.get(&id).await.unwrap();
                let chosen = seen.legal_moves[player % seen.legal_moves.len()];
                let request = v1::SubmitMovesRequest {
                    expected_revision: Some(seen.revision),
                    ..submission(&id, vec![chosen])
                };
                match client.submit(request).await {
                    Ok(reply) => won.push((reply.session.unwrap().revision, vec![chosen])),
                    lost => assert_fails(lost, Code::Aborted, R::StaleRevision),
                }
            }
            won
        });
    }
    let mut expected = players.join_all().await.concat();
    expected.push((0, Vec::new()));
    expected.sort_by_key(|(revision, _)| *revision);
    assert!(expected.iter().map(|(revision, _)| *revision).eq(0..=160));

    server.client().delete(&id).await.unwrap();
    for messages in watchers.join_all().await {
        assert_eq!(messages.last().unwrap().end(), WatchEnd::Deleted);
        let events = messages.into_iter().flat_map(|message| message.events);
        assert_eq!(
            events.map(|event| (revision(&event), event.played)).collect::<Vec<_>>(),
            expected
        );
    }
}

#[tokio::test]
async fn a_watch_starts_after_any_revision() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    client.play(&id, "AC AB").await.unwrap();
    client.undo(&id, 1).await.unwrap();
    let mut stream = client.watch(&id, Some(1)).await.unwrap();
    client.play(&id, "CB").await.unwrap();

    let seen: Vec<_> = events(&mut stream, 2)
        .await
        .iter()
        .map(|e| (revision(e), e.played.len(), e.undone))
        .collect();
    assert_eq!(seen, [(2, 0, 1), (3, 1, 0)]);
    assert_fails(client.watch(&id, Some(4)).await, Code::OutOfRange, R::FutureRevision);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_watcher_that_stops_reading_for_50_000_moves_gets_them_all() {
    const MOVES: u64 = 50_000;
    let dir = tempfile::tempdir().unwrap();
    let server = Server::on_disk(dir.path(), &[]);
    let client = server.client();
    let id = client.create(disks(2)).await;
    // On the player's own connection, which a stalled stream must not block or break.
    let stalled = client.watch(&id, Some(0)).await.unwrap();
    for at in 0..MOVES {
        assert_eq!(client.submit(submission(&id, circling(at, 1))).await.unwrap().accepted, 1);
    }
    client.delete(&id).await.unwrap();

    let messages = drain(stalled).await;
    assert_eq!(messages.last().unwrap().end(), WatchEnd::Deleted);
    let events: Vec<_> = messages.into_iter().flat_map(|message| message.events).collect();
    assert!(events.iter().map(revision).eq(1..=MOVES));
    assert!(events.into_iter().flat_map(|event| event.played).eq(circling(0, MOVES)));
}
