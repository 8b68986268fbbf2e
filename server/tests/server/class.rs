//! Setting work, and seeing how it was done.

use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_proto::v1::{self, ErrorReason as R, SessionStatus};
use rustix::process::Signal;
use tonic::Code;

use crate::harness::*;
use crate::secured::*;

fn solution_of(id: &str) -> v1::StreamSolutionRequest {
    v1::StreamSolutionRequest { source: Some(Source::SessionId(id.into())), ..Default::default() }
}

#[tokio::test]
async fn only_an_admin_makes_a_session_for_a_name_and_only_its_players_add_to_its_counts() {
    let class = Secured::start(&[]);
    let [owner, other, admin] = class.clients();
    let owned_by =
        |name: &str| v1::CreateSessionRequest { owner: name.into(), ..Default::default() };
    assert_fails(other.try_create(owned_by("owner")).await, Code::PermissionDenied, R::NotAdmin);
    assert_fails(
        other.rpc().list_names(v1::ListNamesRequest {}).await,
        Code::PermissionDenied,
        R::NotAdmin,
    );
    assert_fails(admin.try_create(owned_by("nobody")).await, Code::InvalidArgument, R::UnknownName);
    let names = admin.rpc().list_names(v1::ListNamesRequest {}).await.unwrap().into_inner().names;
    assert!(names.iter().map(|name| (&*name.name, name.admin)).eq([
        ("owner", false),
        ("other", false),
        ("teacher", true)
    ]));

    let id = admin.try_create(owned_by("owner")).await.unwrap().id;
    for client in [&owner, &other, &admin] {
        client.hint(&id).await.unwrap();
        client.solve(solution_of(&id)).await.unwrap();
        let _ = client.play(&id, "BC").await;
    }
    let stats = v1::SessionStats { refused: 1, undone: 0, hints: 1, solutions: 1 };
    assert_eq!(admin.get(&id).await.unwrap().stats, Some(stats));
}

#[tokio::test]
async fn counts_and_times_outlast_a_restart_and_make_no_revision() {
    let store = Store::new();
    let server = Server::on(&store, &[]);
    let client = server.client();
    let id = client.create(disks(2)).await;
    client.play(&id, "AC AB AB").await.unwrap();
    client.undo(&id, 2).await.unwrap();
    client.hint(&id).await.unwrap();
    assert_eq!(client.get(&id).await.unwrap().solved_at, None);
    let solved = client.play(&id, "AB AC BC").await.unwrap().session.unwrap();
    assert_eq!(
        (solved.revision, solved.solved_at.is_some(), solved.solved_at),
        (3, true, solved.updated_at)
    );
    assert_eq!(
        solved.stats,
        Some(v1::SessionStats { refused: 1, undone: 2, hints: 1, solutions: 0 })
    );

    server.stop(Signal::TERM);
    assert_eq!(Server::on(&store, &[]).client().get(&id).await.unwrap(), solved);
}

#[tokio::test]
async fn a_list_is_filtered_by_label_and_status_across_its_pages() {
    let server = Server::start(&[]);
    let (client, mut ids) = (server.client(), Vec::new());
    for at in 0..12 {
        let label = ["", "week\0one", "week"][at % 3].into();
        let request =
            v1::CreateSessionRequest { puzzle: Some(disks(1)), label, ..Default::default() };
        ids.push(client.try_create(request).await.unwrap().id);
        if at % 2 == 0 {
            client.play(&ids[at], "AC").await.unwrap();
        }
    }
    for (label, status, expected) in [
        (Some("week\0one"), SessionStatus::Unspecified, &[1, 4, 7, 10][..]),
        (Some(""), SessionStatus::Playing, &[3, 9]),
        (None, SessionStatus::Solved, &[0, 2, 4, 6, 8, 10]),
        (None, SessionStatus::DeadEnd, &[]),
    ] {
        let request = v1::ListSessionsRequest {
            page_size: 3,
            label: label.map(Into::into),
            status: status.into(),
            ..Default::default()
        };
        let listed = client.list(request).await.unwrap();
        assert!(
            listed.iter().map(|session| &session.id).eq(expected.iter().map(|at| &ids[*at])),
            "{label:?} {status:?}"
        );
    }
}
