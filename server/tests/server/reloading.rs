//! SIGHUP.

use std::fs;

use hanoi_proto::v1::ErrorReason as R;
use rustix::process::Signal;
use tonic::Code;

use crate::harness::*;
use crate::secured::*;

#[tokio::test]
async fn new_tokens_end_the_streams_of_those_that_are_gone_and_bad_ones_change_nothing() {
    let class = Secured::start(&[]);
    let [owner, other, _] = class.clients();
    let id = owner.create(disks(3)).await;
    let (mut kept, mut ended) =
        (owner.watch(&id, Some(0)).await.unwrap(), other.watch(&id, None).await.unwrap());
    events(&mut ended, 1).await;
    let reload = |tokens: String| {
        fs::write(class.dir.path().join("tokens"), tokens).unwrap();
        class.server.signal(Signal::HUP);
    };

    reload(format!("owner {OWNER}\nnewcomer secret-of-the-newcomer"));
    assert_fails(ended.message().await, Code::Unauthenticated, R::BadToken);
    assert_fails(other.get(&id).await, Code::Unauthenticated, R::BadToken);
    Client::new(class.channel(), Some("secret-of-the-newcomer")).get(&id).await.unwrap();

    reload("a line with too many words".into());
    eventually(async || class.server.log().contains("kept the old tokens").then_some(())).await;
    owner.play(&id, "AC").await.unwrap();
    assert_eq!(revision(&events(&mut kept, 1).await[0]), 1);
}

#[tokio::test]
async fn a_new_certificate_serves_new_connections_and_a_bad_one_changes_nothing() {
    let class = Secured::start(&[]);
    let [connected, not_yet_connected, _] = class.clients();
    let id = connected.create(disks(3)).await;
    let renewed = files();
    let renew = |name| fs::copy(renewed.path().join(name), class.dir.path().join(name)).unwrap();

    renew("key.pem");
    class.server.signal(Signal::HUP);
    eventually(async || class.server.log().contains("kept the old certificate").then_some(()))
        .await;
    class.clients()[0].get(&id).await.unwrap();

    renew("cert.pem");
    class.server.signal(Signal::HUP);
    eventually(async || class.clients()[0].get(&id).await.ok()).await;
    connected.get(&id).await.unwrap();
    not_yet_connected.get(&id).await.unwrap_err();
}

#[tokio::test]
async fn a_server_with_nothing_to_reload_goes_on() {
    let server = Server::start(&[]);
    server.signal(Signal::HUP);
    assert!(is_serving(server.channel()).await);
    assert!(server.stop(Signal::TERM).success());
}
