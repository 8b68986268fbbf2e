use std::time::Duration;

use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_proto::v1::{self, Algorithm, Encoding, ErrorReason as R};
use tonic::{Code, Request};

use crate::harness::*;

/// The header and the moves as bytes, having checked each batch's index.
async fn solution(
    client: &Client,
    request: v1::StreamSolutionRequest,
) -> (v1::SolutionHeader, Vec<u8>) {
    let skip: u128 = request.skip.parse().unwrap_or(0);
    let mut messages = drain(client.solve(request).await.unwrap()).await.into_iter();
    let (header, mut bytes) = (messages.next().unwrap().header.unwrap(), Vec::new());
    for batch in messages {
        assert_eq!(batch.first_index, (skip + bytes.len() as u128).to_string());
        bytes.extend(
            batch
                .moves
                .iter()
                .map(|m| (m.from_peg << 4 | m.to_peg) as u8)
                .chain(batch.packed_moves),
        );
    }
    assert_eq!(header.count, bytes.len().to_string());
    (header, bytes)
}

#[tokio::test]
async fn encodings_algorithms_and_slices_agree() {
    let server = Server::start(&[]);
    let client = server.client();
    let (header, whole) = solution(&client, solving(disks(17))).await;
    assert_eq!((header.length.as_str(), &whole[..2]), ("131071", &[0x13, 0x12][..]));

    for algorithm in [Algorithm::Auto, Algorithm::Recursive, Algorithm::TaskStack] {
        let request = v1::StreamSolutionRequest {
            algorithm: algorithm.into(),
            encoding: Encoding::Packed.into(),
            ..solving(disks(17))
        };
        assert!(solution(&client, request).await.1 == whole, "{algorithm:?}");
    }
    for (skip, limit) in [(5, 70_000), (131_000, 500), (0, 0), (200_000, 5)] {
        let request = v1::StreamSolutionRequest {
            skip: skip.to_string(),
            limit: limit.to_string(),
            ..solving(disks(17))
        };
        assert!(solution(&client, request).await.1.iter().eq(whole.iter().skip(skip).take(limit)));
    }
}

#[tokio::test]
async fn the_middle_move_of_sixty_four_disks_is_the_largest_disk() {
    let server = Server::start(&[]);
    let request = v1::StreamSolutionRequest {
        skip: i64::MAX.to_string(),
        limit: "1".into(),
        ..solving(disks(64))
    };
    let messages = drain(server.client().solve(request).await.unwrap()).await;
    assert_eq!(messages[1].moves, [v1::Move { disk: 64, from_peg: 1, to_peg: 3 }]);
}

#[tokio::test]
async fn the_header_resumes_a_stream_after_its_session_has_moved_on() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(v1::Puzzle { start: "3/2/1".into(), ..Default::default() }).await;
    client.play(&id, "BA").await.unwrap();
    let request = v1::StreamSolutionRequest {
        source: Some(Source::SessionId(id.clone())),
        ..Default::default()
    };
    let (header, whole) = solution(&client, request).await;
    assert_eq!((whole.len(), client.get(&id).await.unwrap().revision), (9, 1));

    client.play(&id, "CB").await.unwrap();
    let resumed = v1::StreamSolutionRequest { skip: "2".into(), ..solving(header.puzzle.unwrap()) };
    assert_eq!(solution(&client, resumed).await.1, whole[2..]);
}

#[tokio::test]
async fn what_cannot_be_streamed_is_refused() {
    let server = Server::start(&[]);
    let client = server.client();
    let with = |algorithm: i32, skip: &str| v1::StreamSolutionRequest {
        algorithm,
        skip: skip.into(),
        ..Default::default()
    };
    assert_fails(
        client.solve(with(Algorithm::ThreeStacks.into(), "")).await,
        Code::InvalidArgument,
        R::AlgorithmNotApplicable,
    );
    assert_fails(
        client.solve(with(Algorithm::Recursive.into(), "1")).await,
        Code::InvalidArgument,
        R::AlgorithmCannotSeek,
    );
    assert_fails(client.solve(with(0, "-1")).await, Code::InvalidArgument, R::InvalidRequest);
    assert_fails(client.solve(with(77, "")).await, Code::InvalidArgument, R::InvalidRequest);
}

/// With one thread, anything that held on to it would stop the player for good.
#[tokio::test(flavor = "multi_thread")]
async fn endless_and_stalled_work_does_not_starve_a_player() {
    let server = Server::spawn(command(BINARY).arg("--in-memory").env("TOKIO_WORKER_THREADS", "1"));
    let client = server.client();
    let (mut stalled, mut busy) = (Vec::new(), tokio::task::JoinSet::new());
    for algorithm in [Algorithm::Auto, Algorithm::Recursive] {
        let request =
            v1::StreamSolutionRequest { algorithm: algorithm.into(), ..solving(disks(64)) };
        for _ in 0..4 {
            stalled.push(client.solve(request.clone()).await.unwrap());
        }
        let mut endless = client.solve(request).await.unwrap();
        busy.spawn(async move { while endless.message().await.unwrap().is_some() {} });
    }
    let upload = (0..)
        .map(|at| v1::CheckMovesRequest { moves: circling(at * 3000, 3000), ..Default::default() });
    let mut rpc = client.rpc();
    busy.spawn(async move { drop(rpc.check_moves(tokio_stream::iter(upload)).await) });
    let builder = client.clone();
    let table =
        tokio::spawn(
            async move { builder.create(v1::Puzzle { pegs: Some(4), ..disks(12) }).await },
        );

    let game = async {
        let id = client.create(v1::Puzzle { pegs: Some(4), ..disks(2) }).await;
        for at in 0..30 {
            assert_eq!(client.submit(submission(&id, circling(at, 1))).await.unwrap().accepted, 1);
        }
    };
    tokio::time::timeout(HANG_LIMIT, game).await.unwrap();
    assert_eq!(client.get(&table.await.unwrap()).await.unwrap().optimal(), "81");
    assert!(busy.try_join_next().is_none());
}

#[tokio::test]
async fn a_deadline_ends_a_stream_that_has_begun() {
    let server = Server::start(&[]);
    let client = server.client();
    let mut request = Request::new(v1::WatchSessionRequest {
        session_id: client.create(disks(3)).await,
        after_revision: None,
        ..Default::default()
    });
    request.set_timeout(Duration::from_secs(2));
    let mut stream = client.rpc().watch_session(request).await.unwrap().into_inner();
    events(&mut stream, 1).await;
    assert_fails(
        tokio::time::timeout(HANG_LIMIT, stream.message()).await.unwrap(),
        Code::DeadlineExceeded,
        R::DeadlineExceeded,
    );
}

#[tokio::test]
async fn an_explanation_has_the_moves_of_the_solution() {
    let server = Server::start(&[]);
    let client = server.client();
    let explain = async |count, algorithm: Algorithm| {
        let request =
            v1::ExplainSolutionRequest { puzzle: Some(disks(count)), algorithm: algorithm.into() };
        client.rpc().explain_solution(request).await.map(tonic::Response::into_inner)
    };
    let (_, solution) = solution(&client, solving(disks(8))).await;
    for algorithm in [Algorithm::Unspecified, Algorithm::TaskStack] {
        let reply = explain(8, algorithm).await.unwrap();
        let byte = |played: v1::Move| (played.from_peg << 4 | played.to_peg) as u8;
        assert_eq!(
            Vec::from_iter(reply.steps.iter().filter_map(|it| it.r#move).map(byte)),
            solution
        );
        assert_eq!(
            Vec::from_iter(reply.tree.iter().filter_map(|it| it.r#move).map(byte)),
            solution
        );
        assert_eq!(reply.steps[0].length as usize, reply.steps.len());
    }
    assert_fails(explain(64, Algorithm::Recursive).await, Code::InvalidArgument, R::PuzzleTooLarge);
    assert_fails(
        explain(3, Algorithm::ThreeStacks).await,
        Code::InvalidArgument,
        R::AlgorithmNotApplicable,
    );
}
