//! What browsers ask of the server's one port: the page, and gRPC-Web through the usual gate.

mod page;

use std::net::IpAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::{BoxFuture, Either, FutureExt, TryFutureExt, ready};
use futures_util::stream;
use http::header::{CONTENT_TYPE, HOST, ORIGIN};
use http::uri::Authority;
use http::{Method, Request, Response, StatusCode, Version};
use http_body_util::{BodyExt, StreamBody};
use parking_lot::Mutex;
use prost::bytes::Bytes;
use tokio::time::{Instant, timeout_at};
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, Service, ServiceExt};

use crate::error::Error;
use crate::listener::Peer;
use crate::sharing::keeping;

/// HTTP/1.1 has no pings, so a request's body gets this long to arrive. hyper limits its headers.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(60);

/// Which browsers are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browsers {
    None,
    /// Any site can point its own name at 127.0.0.1. With no tokens to stop it, only `Host` tells
    /// that site's scripts from the page's.
    OnLoopback,
    All,
}

/// Stands before the gate, and hands it plain gRPC untouched.
#[derive(Clone)]
pub struct Front<S> {
    pub gate: S,
    pub browsers: Browsers,
}

impl<S> Service<Request<Body>> for Front<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Future: Send, Error: Send>,
    S: Clone + Send + 'static,
{
    type Response = Response<Body>;
    type Error = S::Error;
    type Future = Either<S::Future, BoxFuture<'static, Result<Response<Body>, S::Error>>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.gate.poll_ready(cx)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let content_type = request.headers().get(CONTENT_TYPE).map(|value| value.as_bytes());
        let has_type =
            |start: &str| content_type.is_some_and(|it| it.starts_with(start.as_bytes()));
        let is_grpc_web = has_type("application/grpc-web");
        let is_post = request.method() == Method::POST;
        // tonic ignores the type, but a form of another site's must not pass for a call.
        let is_grpc = has_type("application/grpc") || !request.headers().contains_key(ORIGIN);
        if is_post && is_grpc && !is_grpc_web && request.version() == Version::HTTP_2 {
            return Either::Left(self.gate.call(request));
        }
        let response = if self.browsers == Browsers::None {
            page::refusal(StatusCode::NOT_FOUND, "This server speaks only gRPC.")
        } else if self.browsers == Browsers::OnLoopback && !is_for_loopback(&request) {
            let why = "This server has no tokens, so open it as localhost or 127.0.0.1.";
            page::refusal(StatusCode::FORBIDDEN, why)
        } else if is_post && is_grpc_web {
            return Either::Right(call_by_grpc_web(self.gate.clone(), request).boxed());
        } else if request.extensions().get().is_some_and(|peer: &Peer| peer.is_turned_away) {
            page::refusal(StatusCode::SERVICE_UNAVAILABLE, "The server is full. Try again soon.")
        } else {
            page::respond(&request)
        };
        Either::Right(ready(Ok(response)).boxed())
    }
}

/// gRPC-Web's text mode copies each frame, so the copy keeps the original, and with that its permit.
fn call_by_grpc_web<S>(
    gate: S,
    request: Request<Body>,
) -> impl Future<Output = Result<Response<Body>, S::Error>> + Send
where
    S: Service<Request<Body>, Response = Response<Body>, Future: Send> + Send,
{
    let original = Arc::new(Mutex::new(None));
    let noted = Arc::clone(&original);
    let note = move |bytes: Bytes| noted.lock().insert(bytes).clone();
    let keep = move |copy: Bytes| keeping(copy, original.lock().take());
    let gate = gate.map_response(move |reply| with_frames_changed(reply, note.clone()));
    let reply = GrpcWebLayer::new().layer(gate).oneshot(with_upload_timeout(request));
    reply.map_ok(|reply| with_frames_changed(reply, keep))
}

fn with_frames_changed(
    reply: Response<Body>,
    mut change: impl FnMut(Bytes) -> Bytes + Send + 'static,
) -> Response<Body> {
    reply.map(|body| Body::new(body.map_frame(move |frame| frame.map_data(&mut change))))
}

fn is_for_loopback(request: &Request<Body>) -> bool {
    let header = || Authority::try_from(request.headers().get(HOST)?.as_bytes()).ok();
    request.uri().authority().cloned().or_else(header).is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        let is_address = host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback());
        is_address || host.eq_ignore_ascii_case("localhost")
    })
}

fn with_upload_timeout(request: Request<Body>) -> Request<Body> {
    let deadline = Instant::now() + UPLOAD_TIMEOUT;
    request.map(|body| {
        let frames = stream::try_unfold(body, move |mut body| async move {
            let frame = timeout_at(deadline, body.frame()).await;
            let frame = frame.map_err(|_| Error::Busy("this upload took too long"))?;
            Ok::<_, tonic::Status>(frame.transpose()?.map(|frame| (frame, body)))
        });
        Body::new(StreamBody::new(frames))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_upload_that_trickles_is_ended() {
        let trickle = stream::unfold((), async |()| {
            tokio::time::sleep(Duration::from_secs(7)).await;
            Some((Ok::<_, tonic::Status>(http_body::Frame::data("x".into())), ()))
        });
        let request = with_upload_timeout(Request::new(Body::new(StreamBody::new(trickle))));
        let started = Instant::now();
        assert!(request.into_body().collect().await.is_err());
        assert_eq!(started.elapsed(), UPLOAD_TIMEOUT);
    }
}
