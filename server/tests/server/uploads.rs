//! The bound on what is in flight.

use futures_util::stream::{self, FuturesUnordered, StreamExt};
use hanoi_proto::limits::MOVES_PER_MESSAGE;
use hanoi_proto::v1::ErrorReason as R;
use http_body::Frame;
use http_body_util::StreamBody;
use tonic::body::Body;
use tonic::codegen::Bytes;
use tonic::{Code, Status};
use tower::ServiceExt;

use crate::harness::*;

/// Sends all but the last byte of 4 MiB, and then nothing.
async fn stalled_upload(server: &Server) -> Result<(), Status> {
    let length = 4_u32 << 20;
    let start = [&[0][..], &length.to_be_bytes(), &vec![0; length as usize - 1]].concat();
    let body =
        stream::iter([Ok::<_, Status>(Frame::data(Bytes::from(start)))]).chain(stream::pending());
    let request = http::Request::post("/hanoi.v1.HanoiService/CheckText")
        .header("content-type", "application/grpc");
    let reply = server
        .channel()
        .oneshot(request.body(Body::new(StreamBody::new(body))).unwrap())
        .await
        .unwrap();
    Status::from_header_map(reply.headers()).map_or(Ok(()), Err)
}

#[tokio::test(flavor = "multi_thread")]
async fn uploads_that_stall_are_told_to_retry_and_the_others_get_their_turn() {
    let server = Server::start(&[]);
    let client = server.client();
    let id = client.create(disks(3)).await;
    // These want more than their user's share.
    let mut stalled: FuturesUnordered<_> = (0..3).map(|_| stalled_upload(&server)).collect();
    let first = tokio::time::timeout(HANG_LIMIT, stalled.next()).await.unwrap().unwrap();
    assert_fails(first, Code::Unavailable, R::ServerBusy);

    assert_eq!(client.play(&id, "AB BC CA").await.unwrap().accepted, 3);
    let large = client.submit(submission(&id, circling(0, MOVES_PER_MESSAGE as u64)));
    assert_eq!(
        tokio::time::timeout(HANG_LIMIT, large).await.unwrap().unwrap().accepted,
        MOVES_PER_MESSAGE as u64
    );
}
