//! Starting, stopping, and what the server says of itself.

use hanoi_proto::v1::ErrorReason as R;
use rustix::process::Signal;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::harness::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_signal_stops_the_server_cleanly_despite_stalled_streams() {
    for signal in [Signal::TERM, Signal::INT] {
        let store = Store::new();
        let server = Server::on(&store, &[]);
        let client = server.client();
        let mut watcher = client.watch(&client.create(disks(3)).await, None).await.unwrap();
        events(&mut watcher, 1).await;
        let _stalled = server.client().solve(solving(disks(64))).await.unwrap();
        let mut health = HealthClient::new(server.channel())
            .watch(HealthCheckRequest::default())
            .await
            .unwrap()
            .into_inner();
        assert_eq!(health.message().await.unwrap().unwrap().status(), ServingStatus::Serving);

        let stopping = tokio::task::spawn_blocking(move || server.stop(signal));
        assert_eq!(
            tokio::time::timeout(HANG_LIMIT, stopping).await.unwrap().unwrap().code(),
            Some(0)
        );
        assert_fails(watcher.message().await, Code::Unavailable, R::ShuttingDown);
        assert_eq!(health.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
        if let Store::Folder(dir) = store {
            assert!(
                !dir.path().join("hanoi.db-wal").exists(),
                "a stopped server leaves one whole file"
            );
        }
    }
}

#[test]
fn a_taken_port_gets_one_line_that_says_what_to_do() {
    let server = Server::start(&[]);
    let message = refusal(command(BINARY).args(["--in-memory", "--listen", &server.address]));
    assert!(
        message.contains(&server.address) && message.contains("pass another --listen"),
        "{message}"
    );
}

macro_rules! services_by_reflection {
    ($server:expr, $version:ident) => {{
        use tonic_reflection::pb::$version::{
            server_reflection_request::*, server_reflection_response::*, *,
        };
        let message_request = Some(MessageRequest::ListServices(String::new()));
        let request =
            tokio_stream::once(ServerReflectionRequest { host: String::new(), message_request });
        let mut client = server_reflection_client::ServerReflectionClient::new($server.channel());
        match drain(client.server_reflection_info(request).await.unwrap().into_inner())
            .await
            .remove(0)
            .message_response
        {
            Some(MessageResponse::ListServicesResponse(list)) => {
                list.service.into_iter().map(|s| s.name).collect::<Vec<_>>()
            }
            other => panic!("{other:?}"),
        }
    }};
}

#[tokio::test]
async fn health_and_both_versions_of_reflection_are_served() {
    let (server, service) = (Server::start(&[]), "hanoi.v1.HanoiService".to_owned());
    assert!(services_by_reflection!(server, v1).contains(&service));
    assert!(services_by_reflection!(server, v1alpha).contains(&service));
    let health =
        HealthClient::new(server.channel()).check(HealthCheckRequest { service }).await.unwrap();
    assert_eq!(health.into_inner().status(), ServingStatus::Serving);
}

#[tokio::test]
async fn metrics_count_sessions_streams_calls_moves_and_commits() {
    let server = Server::start(&["--metrics-listen", "127.0.0.1:0"]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    client.play(&id, "AC AB AB").await.unwrap();
    client.get("nothing").await.unwrap_err();
    let _watcher = client.watch(&id, None).await.unwrap();
    drop(client.solve(solving(disks(64))).await.unwrap());

    let log = server.log();
    let address = log.split_once("metrics on ").unwrap().1.lines().next().unwrap();
    let expected = [
        "hanoi_sessions 1",
        "hanoi_open_streams 1",
        "hanoi_moves_accepted_total 2",
        r#"hanoi_moves_refused_total{reason="LARGER_ON_SMALLER"} 1"#,
        r#"hanoi_calls_total{method="SubmitMoves",code="OK"} 1"#,
        r#"hanoi_calls_total{method="GetSession",code="NOT_FOUND"} 1"#,
        r#"hanoi_calls_total{method="StreamSolution",code="CANCELLED"} 1"#,
        r#"hanoi_call_duration_seconds_bucket{method="CreateSession",le="+Inf"} 1"#,
        "hanoi_commit_duration_seconds_count 2",
    ];
    eventually(async || {
        let (mut socket, mut page) = (TcpStream::connect(address).await.unwrap(), String::new());
        socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").await.unwrap();
        socket.read_to_string(&mut page).await.unwrap();
        expected.iter().all(|figure| page.lines().any(|line| line == *figure)).then_some(())
    })
    .await;
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let empty = ["HANOI_DATA_DIR", "HANOI_TOKENS", "HANOI_SESSION_TTL", "HANOI_MAX_SESSIONS"]
        .map(|name| (name, ""));
    assert!(Server::spawn(command(BINARY).arg("--in-memory").envs(empty)).log().contains("memory"));
}

#[tokio::test]
async fn reflection_describes_the_details_of_errors() {
    use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
    use tonic_reflection::pb::v1::{
        ServerReflectionRequest, server_reflection_request, server_reflection_response,
    };
    let server = Server::start(&[]);
    let symbol = server_reflection_request::MessageRequest::FileContainingSymbol(
        "google.rpc.ErrorInfo".into(),
    );
    let request = tokio_stream::once(ServerReflectionRequest {
        host: String::new(),
        message_request: Some(symbol),
    });
    let replies = ServerReflectionClient::new(server.channel())
        .server_reflection_info(request)
        .await
        .unwrap();
    let reply = drain(replies.into_inner()).await.remove(0).message_response;
    assert!(matches!(
        reply,
        Some(server_reflection_response::MessageResponse::FileDescriptorResponse(_))
    ));
}

#[tokio::test]
async fn a_low_limit_on_files_lowers_the_limit_on_connections() {
    let script = r#"ulimit -n 200; exec "$0" --in-memory"#;
    let server = Server::spawn(command("/bin/sh").args(["-c", script, BINARY]));
    assert!(server.log().contains("room for 100 connections"), "{}", server.log());
    let mut held = Vec::new();
    for _ in 0..100 {
        held.push(server.client());
        held.last().unwrap().list(Default::default()).await.unwrap();
    }
    assert_fails(
        server.client().list(Default::default()).await,
        Code::ResourceExhausted,
        R::TooManyConnections,
    );
}

#[test]
fn a_url_in_the_wrong_place_is_not_quoted() {
    let message = command(BINARY).arg("postgres://me:hidden@db/name").output().unwrap().stderr;
    let message = String::from_utf8(message).unwrap();
    assert!(message.contains("--database-url") && !message.contains("hidden"), "{message}");
}
