use hanoi_proto::v1::{self, Certainty, ErrorReason as R, RefusalReason, SessionStatus};
use tonic::Code;

use crate::harness::*;

#[tokio::test]
async fn moves_are_played_up_to_the_first_refusal_as_one_revision() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(2)).await;

    let reply = client.play(&id, "AB AC AC BC").await.unwrap();
    let (session, refusal) = (reply.session.unwrap(), reply.refusal.unwrap());
    assert_eq!((reply.accepted, refusal.index, refusal.reason()), (2, 3, RefusalReason::EmptyPeg));
    assert_eq!(
        (session.revision, session.position.as_str(), session.remaining()),
        (1, "/1/2", "1")
    );

    let refused = client.play(&id, "CA").await.unwrap();
    let stats = Some(v1::SessionStats { refused: 2, ..Default::default() });
    assert_eq!(
        (refused.refusal.unwrap().reason(), refused.session),
        (RefusalReason::ReversesLastMove, Some(v1::Session { stats, ..session }))
    );

    let reply = client.play(&id.to_uppercase(), "BC CA").await.unwrap();
    assert_eq!(reply.refusal.unwrap().reason(), RefusalReason::AlreadySolved);
    let session = reply.session.unwrap();
    assert_eq!((session.status(), session.legal_moves.len()), (SessionStatus::Solved, 0));
    assert_fails(client.hint(&id).await, Code::FailedPrecondition, R::AlreadySolved);
}

#[tokio::test]
async fn undo_brings_back_the_position_and_its_last_move() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    assert_fails(client.undo(&id, 1).await, Code::FailedPrecondition, R::NothingToUndo);
    client.play(&id, "AC AB CB").await.unwrap();
    client.play(&id, "AC").await.unwrap();
    assert_fails(client.undo(&id, 5).await, Code::FailedPrecondition, R::NothingToUndo);

    let session = client.undo(&id, 3).await.unwrap();
    assert_eq!((session.position.as_str(), session.moves, session.revision), ("3,2//1", 1, 3));
    assert_eq!(client.play(&id, "CA").await.unwrap().accepted, 0);
    client.play(&id, "CB").await.unwrap();
    let steps: Vec<_> =
        client.history(&id).await.iter().map(|m| (m.disk, m.from_peg, m.to_peg)).collect();
    assert_eq!(steps, [(1, 1, 3), (1, 3, 2)]);
}

#[tokio::test]
async fn a_long_history_holds_just_what_stands() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(2)).await;
    let mut standing = 0;
    for round in 0..700 {
        let count = if round % 100 == 50 { 20_000 } else { 3 };
        client.submit(submission(&id, circling(standing, count))).await.unwrap();
        standing += count;
        if round % 7 == 6 {
            standing = client.undo(&id, 5).await.unwrap().moves;
        }
    }
    assert_eq!(standing, 693 * 3 + 7 * 20_000 - 500);
    assert!(client.history(&id).await == circling(0, standing));
}

#[tokio::test]
async fn undo_leads_out_of_a_dead_end() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client
        .create(v1::Puzzle { rules: v1::Rules::Adjacent.into(), from_peg: 2, ..disks(2) })
        .await;
    let session = client.play(&id, "BC").await.unwrap().session.unwrap();
    assert_eq!(
        (session.status(), &session.remaining, session.certainty()),
        (SessionStatus::DeadEnd, &None, Certainty::Exact)
    );
    assert_fails(client.hint(&id).await, Code::FailedPrecondition, R::DeadEnd);
    assert_eq!(client.undo(&id, 0).await.unwrap().remaining(), "4");
}

#[tokio::test]
async fn hints_solve_any_puzzle_in_its_fewest_moves() {
    let server = Server::start(&[]);
    let client = server.client();
    for (rules, pegs) in [
        (v1::Rules::Classic, 3),
        (v1::Rules::Adjacent, 3),
        (v1::Rules::Cyclic, 3),
        (v1::Rules::Classic, 5),
    ] {
        let id = client
            .create(v1::Puzzle {
                rules: rules.into(),
                pegs: Some(pegs),
                scramble: Some(7),
                ..disks(4)
            })
            .await;
        while let Ok(best) = client.hint(&id).await {
            assert_eq!(client.submit(submission(&id, vec![best])).await.unwrap().accepted, 1);
        }
        let session = client.get(&id).await.unwrap();
        assert_eq!(
            (session.status(), session.optimal()),
            (SessionStatus::Solved, &*session.moves.to_string())
        );
    }
}

#[tokio::test]
async fn past_the_table_the_referee_works_and_nothing_is_estimated() {
    let server = Server::start(&[]);
    let client = server.client();
    let puzzle = v1::Puzzle { pegs: Some(5), ..disks(20) };
    let id = client.create(puzzle.clone()).await;
    let session = client.get(&id).await.unwrap();
    assert_eq!((session.remaining(), session.certainty()), ("111", Certainty::Presumed));

    let session = client
        .submit(submission(&id, vec![client.hint(&id).await.unwrap()]))
        .await
        .unwrap()
        .session
        .unwrap();
    assert_eq!(
        (&session.remaining, session.certainty(), session.optimal_certainty()),
        (&None, Certainty::Unknown, Certainty::Presumed)
    );
    assert_fails(client.hint(&id).await, Code::InvalidArgument, R::PuzzleTooLarge);
    assert_fails(
        client.solve(solving(v1::Puzzle { scramble: Some(1), ..puzzle })).await,
        Code::InvalidArgument,
        R::PuzzleTooLarge,
    );
}

#[tokio::test]
async fn a_retry_gets_the_first_verdict_and_is_not_applied_again() {
    let server = Server::start(&[]);
    let client = server.client();
    let create = v1::CreateSessionRequest { request_id: "r".into(), ..Default::default() };
    let created = client.try_create(create.clone()).await.unwrap();
    let id = &created.id;

    let submit = v1::SubmitMovesRequest {
        request_id: "r".into(),
        expected_revision: Some(0),
        ..submission(id, moves("AC AB AB"))
    };
    let first = client.submit(submit.clone()).await.unwrap();
    let undo = v1::UndoMovesRequest {
        session_id: id.clone(),
        request_id: "u".into(),
        ..Default::default()
    };
    for _ in 0..2 {
        client.rpc().undo_moves(undo.clone()).await.unwrap();
        assert_eq!(client.submit(submit.clone()).await.unwrap(), first);
        assert_eq!(client.try_create(create.clone()).await.unwrap(), created);
    }
    assert_eq!(client.get(id).await.unwrap().revision, 2);

    let other = v1::SubmitMovesRequest { moves: moves("AB"), ..submit.clone() };
    assert_fails(client.submit(other).await, Code::InvalidArgument, R::RequestIdReused);
    let stale = v1::SubmitMovesRequest { request_id: "s".into(), ..submit };
    assert_fails(client.submit(stale).await, Code::Aborted, R::StaleRevision);

    let delete = v1::DeleteSessionRequest {
        session_id: id.clone(),
        request_id: "d".into(),
        expected_revision: Some(2),
    };
    for _ in 0..2 {
        client.rpc().delete_session(delete.clone()).await.unwrap();
    }
    assert_fails(client.delete(id).await, Code::NotFound, R::SessionNotFound);
}

#[tokio::test]
async fn pages_list_each_session_once_oldest_first() {
    let server = Server::start(&[]);
    let client = server.client();
    let mut ids = Vec::new();
    for _ in 0..25 {
        ids.push(client.create(disks(3)).await);
    }
    client.delete(&ids.remove(7)).await.unwrap();
    for page_size in [0, 1, 8, u32::MAX] {
        let listed =
            client.list(v1::ListSessionsRequest { page_size, ..Default::default() }).await.unwrap();
        assert_eq!(listed.into_iter().map(|session| session.id).collect::<Vec<_>>(), ids);
    }
    let bad = v1::ListSessionsRequest { page_token: "' OR 1".into(), ..Default::default() };
    assert_fails(client.list(bad).await, Code::InvalidArgument, R::InvalidRequest);
}

#[tokio::test]
async fn bad_requests_get_short_clear_errors() {
    let server = Server::start(&[]);
    let client = server.client();
    let long = "\u{1b}x".repeat(500_000);
    for puzzle in [
        disks(0),
        disks(65),
        v1::Puzzle { rules: 99, ..disks(3) },
        v1::Puzzle { to_peg: 9, ..disks(3) },
        v1::Puzzle { start: format!("{long}//"), ..disks(3) },
    ] {
        let request = v1::CreateSessionRequest { puzzle: Some(puzzle), ..Default::default() };
        assert_fails(client.try_create(request).await, Code::InvalidArgument, R::InvalidPuzzle);
    }
    let message = client.get(&long).await.unwrap_err().message().to_owned();
    assert!(
        message.starts_with(r#"there is no session "\u{1b}x"#) && message.len() < 300,
        "{message}"
    );

    let id = client.create(disks(3)).await;
    assert_fails(client.play(&id, "").await, Code::InvalidArgument, R::InvalidRequest);
    let unset = client.submit(submission(&id, vec![v1::Move::default()])).await.unwrap();
    assert_eq!(unset.refusal.unwrap().reason(), RefusalReason::NoSuchPeg);
}
