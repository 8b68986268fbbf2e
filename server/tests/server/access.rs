//! Tokens and ownership, over TLS.

use std::fs;

use hanoi_proto::v1::{self, ErrorReason as R};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;

use crate::harness::*;
use crate::secured::*;

async fn create(client: &Client, label: &str, shared: bool) -> String {
    client
        .try_create(v1::CreateSessionRequest { label: label.into(), shared, ..Default::default() })
        .await
        .unwrap()
        .id
}

#[tokio::test]
async fn every_call_but_health_needs_a_token_and_none_is_logged() {
    let class = Secured::start(&[]);
    let id = create(&class.clients()[0], "", true).await;
    for secret in [None, Some("secret-of-nobody"), Some("secret-of-the-owne")] {
        let client = Client::new(class.channel(), secret);
        let failures = [
            client.try_create(Default::default()).await.map(drop),
            client.get(&id).await.map(drop),
            client.list(Default::default()).await.map(drop),
            client.delete(&id).await,
            client.play(&id, "AB").await.map(drop),
            client.undo(&id, 1).await.map(drop),
            client.hint(&id).await.map(drop),
            client.solve(Default::default()).await.map(drop),
            client.watch(&id, None).await.map(drop),
            client
                .rpc()
                .stream_history(v1::StreamHistoryRequest {
                    session_id: id.clone(),
                    ..Default::default()
                })
                .await
                .map(drop),
            client.rpc().check_moves(tokio_stream::empty()).await.map(drop),
            client.rpc().check_text(v1::CheckTextRequest::default()).await.map(drop),
            ServerReflectionClient::new(class.channel())
                .server_reflection_info(tokio_stream::empty())
                .await
                .map(drop),
        ];
        failures
            .into_iter()
            .for_each(|failure| assert_fails(failure, Code::Unauthenticated, R::BadToken));
    }
    HealthClient::new(class.channel()).check(HealthCheckRequest::default()).await.unwrap();
    assert!(
        Client::new(class.server.channel(), Some(OWNER)).get(&id).await.is_err(),
        "plain text is not served"
    );

    let log = class.server.log();
    assert!(log.contains("GetSession") && !log.contains("secret-of"));
    let help = command(BINARY)
        .current_dir(&class.dir)
        .env("HANOI_TOKENS", "tokens")
        .arg("--help")
        .output()
        .unwrap();
    assert!(
        help.status.success() && !String::from_utf8(help.stdout).unwrap().contains("secret-of")
    );
}

#[tokio::test]
async fn anyone_may_look_but_only_the_owner_may_play_unless_shared() {
    let class = Secured::start(&[]);
    let [owner, other, admin] = class.clients();
    let (private, shared) = (create(&owner, "", false).await, create(&owner, "", true).await);
    owner.play(&private, "AC").await.unwrap();
    for stranger in [&other, &admin] {
        assert_eq!(stranger.get(&private).await.unwrap().owner, "owner");
        assert_eq!(
            (stranger.history(&private).await.len(), stranger.log(&private).await.len()),
            (1, 1)
        );
        assert_fails(stranger.play(&private, "AB").await, Code::PermissionDenied, R::NotOwner);
        assert_fails(stranger.undo(&private, 1).await, Code::PermissionDenied, R::NotOwner);
    }
    other.play(&shared, "AC").await.unwrap();
    admin.undo(&shared, 1).await.unwrap();
    assert_eq!(
        owner.log(&shared).await.into_iter().map(|event| event.by).collect::<Vec<_>>(),
        ["other", "teacher"]
    );

    assert_fails(other.delete(&shared).await, Code::PermissionDenied, R::NotOwner);
    owner.delete(&shared).await.unwrap();
    admin.delete(&private).await.unwrap();
}

#[tokio::test]
async fn a_list_shows_ones_own_and_the_shared_and_an_admin_anyones() {
    let class = Secured::start(&[]);
    let [owner, other, admin] = class.clients();
    for (client, label, shared) in
        [(&owner, "a", false), (&other, "b", true), (&other, "c", false), (&owner, "d", true)]
    {
        create(client, label, shared).await;
    }
    let labels = async |client: &Client, owner: &str, all_owners| {
        let request = v1::ListSessionsRequest {
            owner: owner.into(),
            all_owners,
            page_size: 2,
            ..Default::default()
        };
        client
            .list(request)
            .await
            .map(|sessions| sessions.into_iter().map(|session| session.label).collect::<String>())
    };
    assert_eq!(labels(&owner, "", false).await.unwrap(), "abd");
    assert_eq!(labels(&owner, "owner", false).await.unwrap(), "ad");
    assert_eq!(labels(&admin, "", false).await.unwrap(), "bd");
    assert_eq!(labels(&admin, "other", false).await.unwrap(), "bc");
    assert_eq!(labels(&admin, "", true).await.unwrap(), "abcd");
    assert_fails(labels(&owner, "other", false).await, Code::PermissionDenied, R::NotAdmin);
    assert_fails(labels(&owner, "", true).await, Code::PermissionDenied, R::NotAdmin);
}

#[tokio::test]
async fn one_names_request_id_does_not_fetch_anothers_session() {
    let class = Secured::start(&[]);
    let request = v1::CreateSessionRequest { request_id: "1".into(), ..Default::default() };
    for (client, name) in class.clients().iter().zip(["owner", "other", "teacher"]) {
        assert_eq!(client.try_create(request.clone()).await.unwrap().owner, name);
    }
}

#[tokio::test]
async fn streams_are_limited_for_each_name_and_connections_in_all() {
    let class = Secured::start(&["--max-streams-per-name", "1", "--max-connections", "2"]);
    let [owner, other, admin] = class.clients();
    let id = create(&owner, "", false).await;
    let _held = (owner.watch(&id, None).await.unwrap(), other.watch(&id, None).await.unwrap());
    assert_fails(owner.watch(&id, None).await, Code::ResourceExhausted, R::TooManyStreamsForName);
    assert_fails(admin.get(&id).await, Code::ResourceExhausted, R::TooManyConnections);
}

#[tokio::test]
async fn sessions_from_before_there_were_tokens_can_still_be_played() {
    let (dir, store) = (files(), Store::new());
    let server = Server::on(&store, &[]);
    let id = server.client().create(disks(3)).await;
    drop(server);
    let server = Server::on(&store, &["--tokens", dir.path().join("tokens").to_str().unwrap()]);
    assert!(server.log().contains("tokens without TLS"));
    let client = Client::new(server.channel(), Some(OTHER));
    assert_eq!(client.play(&id, "AC").await.unwrap().accepted, 1);
    assert_fails(client.delete(&id).await, Code::PermissionDenied, R::NotOwner);
}

#[test]
fn an_unsafe_or_broken_setup_is_refused() {
    let dir = files();
    let refused =
        |flags: &[&str]| refusal(command(BINARY).current_dir(&dir).arg("--in-memory").args(flags));
    assert!(refused(&["--listen", "0.0.0.0:0"]).contains("--allow-anonymous"));
    assert!(refused(&["--tokens", "absent"]).contains("cannot read absent"));
    assert!(refused(&["--tokens", "key.pem"]).contains("line 1 is not `NAME SECRET`"));
    assert!(refused(&["--tls-cert", "cert.pem", "--tls-key", "tokens"]).contains("matching pair"));
}

#[test]
fn a_der_certificate_is_named_as_such() {
    let dir = files();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(dir.path().join("cert.pem"), identity.cert.der()).unwrap();
    let flags = ["--in-memory", "--tls-cert", "cert.pem", "--tls-key", "key.pem"];
    assert!(refusal(command(BINARY).current_dir(&dir).args(flags)).contains("cert.pem is in DER"));
}

#[tokio::test]
async fn a_connection_that_never_finishes_its_handshake_loses_its_place() {
    let class = Secured::start(&["--max-connections", "2"]);
    let mut held = Vec::new();
    // Nothing at all, and the start of a long TLS record.
    for start in [&[][..], &[&[0x16, 3, 1, 1, 0][..], &[0; 40]].concat()] {
        held.push(TcpStream::connect(&class.server.address).await.unwrap());
        held.last_mut().unwrap().write_all(start).await.unwrap();
    }
    let list = async || class.clients()[0].list(Default::default()).await;
    assert_fails(list().await, Code::ResourceExhausted, R::TooManyConnections);
    for mut silent in held {
        tokio::time::timeout(HANG_LIMIT, silent.read_to_end(&mut Vec::new()))
            .await
            .unwrap()
            .unwrap();
    }
    eventually(async || list().await.ok()).await;
}
