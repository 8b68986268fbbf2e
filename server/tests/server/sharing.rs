//! That one user cannot hold up another. These go by the order of the answers; the benchmark has the times.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hanoi_proto::limits::MOVES_PER_MESSAGE;
use hanoi_proto::v1::{self, ErrorReason as R};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tonic::Code;

use crate::assignments::School;
use crate::harness::*;

/// Calls of one user, and how many of them have been answered.
struct Crowd {
    _calls: JoinSet<()>,
    answered: Arc<AtomicUsize>,
}

impl Crowd {
    /// Each answer is kept, unread, for as long as the crowd is.
    fn start<F: Future<Output: Send> + Send + 'static>(count: usize, call: impl Fn() -> F) -> Self {
        let answered = Arc::new(AtomicUsize::new(0));
        let one = |_| {
            let (call, answered) = (call(), Arc::clone(&answered));
            async move {
                let _answer = call.await;
                answered.fetch_add(1, Relaxed);
                std::future::pending().await
            }
        };
        Self { _calls: (0..count).map(one).collect(), answered }
    }

    async fn has_begun(&self) {
        eventually(async || (self.answered.load(Relaxed) > 0).then_some(())).await;
    }
}

/// A task, a small check and a long write.
async fn light_work(client: &Client) {
    let work = async {
        let tasks = client.rpc().generate_tasks(v1::GenerateTasksRequest::default()).await;
        assert_eq!(drain(tasks.unwrap().into_inner()).await[0].tasks.len(), 10);
        client
            .rpc()
            .check_text(v1::CheckTextRequest { text: "AC".into(), ..Default::default() })
            .await
            .unwrap();
        let id = client.create(disks(3)).await;
        client.submit(submission(&id, circling(0, MOVES_PER_MESSAGE as u64))).await.unwrap();
    };
    timeout(HANG_LIMIT, work).await.expect("the light user was starved");
}

fn large_tasks() -> v1::GenerateTasksRequest {
    v1::GenerateTasksRequest {
        puzzle: Some(disks(17)),
        min_distance: "90000".into(),
        max_distance: "100000".into(),
        count: Some(100),
        ..Default::default()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn streams_that_nobody_reads_hold_only_their_users_share() {
    let store = Store::new();
    let school = School::on(&store, &[]);
    let heavy = school.client("b");
    let crowd = Crowd::start(60, || {
        let mut rpc = heavy.rpc();
        async move { rpc.generate_tasks(large_tasks()).await.ok() }
    });
    crowd.has_begun().await;
    // One of the other's is as large, and the heavy user's own small work passes too.
    let mut own =
        school.client("z").rpc().generate_tasks(large_tasks()).await.unwrap().into_inner();
    assert!(crowd.answered.load(Relaxed) < 30);
    own.message().await.unwrap();
    light_work(&heavy).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_user_with_too_many_calls_waiting_is_told_to_retry() {
    let server = Server::start(&[]);
    let client = server.client();
    let open = |_| async { client.rpc().generate_tasks(large_tasks()).await };
    let (mut calls, mut unread) =
        (stream::iter(0..2000).map(open).buffer_unordered(2000), Vec::new());
    while let Some(call) = calls.next().await {
        if call.is_err() {
            return assert_fails(call, Code::Unavailable, R::ServerBusy);
        }
        unread.push(call);
        assert!(unread.len() < 100);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn searches_for_a_million_tasks_take_turns_with_even_their_own_users_work() {
    let server = Server::start(&[]);
    let client = server.client();
    let million = v1::GenerateTasksRequest {
        puzzle: Some(disks(64)),
        count: Some(1_000_000),
        split: v1::Split::Test.into(),
        skip: 999_999,
        ..Default::default()
    };
    let crowd = Crowd::start(5, || {
        let (mut rpc, request) = (client.rpc(), million.clone());
        async move { rpc.generate_tasks(request).await.is_ok() }
    });
    client.create(disks(3)).await;
    light_work(&client).await;
    assert_eq!(crowd.answered.load(Relaxed), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_that_trickle_after_a_large_message_leave_room_for_others() {
    let store = Store::new();
    let school = School::on(&store, &[]);
    let (heavy, trickling) = (school.client("b"), Arc::new(AtomicUsize::new(0)));
    let _crowd = Crowd::start(40, || {
        let (mut rpc, trickling) = (heavy.rpc(), Arc::clone(&trickling));
        let large = v1::CheckMovesRequest { moves: circling(0, 131_070), ..Default::default() };
        let trickle = stream::repeat(()).then(move |()| {
            trickling.fetch_add(1, Relaxed);
            async {
                sleep(Duration::from_millis(100)).await;
                v1::CheckMovesRequest { moves: circling(0, 3), ..Default::default() }
            }
        });
        async move { rpc.check_moves(stream::iter([large]).chain(trickle)).await.is_ok() }
    });
    eventually(async || (trickling.load(Relaxed) > 200).then_some(())).await;
    light_work(&school.client("z")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_check_passes_hundreds_of_another_users() {
    let store = Store::new();
    let school = School::on(&store, &[]);
    let (heavy, light) = (school.client("b"), school.client("z"));
    let text: String =
        (0..700).map(|at| format!("Then perhaps move disk {at} from A to {at}?\n")).collect();
    let request =
        v1::CheckTextRequest { text, extract: true, all_answers: true, ..Default::default() };
    light.create(disks(3)).await;
    let crowd = Crowd::start(600, || {
        let (mut rpc, request) = (heavy.rpc(), request.clone());
        async move { rpc.check_text(request).await.is_ok() }
    });
    eventually(async || (crowd.answered.load(Relaxed) > 50).then_some(())).await;
    let before = crowd.answered.load(Relaxed);
    light
        .rpc()
        .check_text(v1::CheckTextRequest { text: "AC".into(), ..Default::default() })
        .await
        .unwrap();
    assert!(crowd.answered.load(Relaxed) - before < 250);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_undo_finds_its_move_further_down_than_one_search_goes() {
    let store = Store::new();
    let id = {
        let server = Server::on(&store, &[]);
        let id = server.client().create(disks(3)).await;
        for first in [0, 3] {
            server.client().submit(submission(&id, circling(first, 3))).await.unwrap();
        }
        id
    };
    // Renumbering the second write stands in for the thousands between them.
    let renumber =
        |table| format!("UPDATE {table} SET revision = 9000, top = 9000 WHERE revision = 2;");
    store.tamper(
        &renumber("revisions"),
        &(renumber("hanoi_revisions") + &renumber("hanoi_sessions")),
    );
    assert_eq!(Server::on(&store, &[]).client().undo(&id, 4).await.unwrap().position, "3,2//1");
}
