//! What every call passes on its way in and out: the connection limit, tokens, room and metrics.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use futures_util::future::BoxFuture;
use futures_util::stream;
use hanoi_proto::limits;
use http::{HeaderMap, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use tonic::body::Body;
use tonic::{Code, Status};
use tower::Service;

use crate::access::Access;
use crate::error::Error;
use crate::listener::Admission;
use crate::service::EncodedReplies;
use crate::telemetry::Call;
use crate::uploads::{Upload, Uploads};
use crate::workers::{SMALL_BYTES, Workers};

/// Room for the puzzle beside the longest text.
pub const MESSAGE_BYTES: usize = limits::TEXT_BYTES + (64 << 10);
/// Health needs no token, so it gets no room to speak of.
const HEALTH_BYTES: usize = 1 << 10;

/// What the gates of all connections share.
pub struct Guards {
    pub access: Arc<Access>,
    pub uploads: Arc<Uploads>,
    pub workers: Workers,
    pub measure_calls: bool,
}

#[derive(Clone)]
pub struct Gate<S> {
    pub inner: S,
    pub guards: Arc<Guards>,
}

impl<S> Service<Request<Body>> for Gate<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Future: Send + 'static, Error: Send>,
    S: Clone + Send + 'static,
{
    type Response = Response<Body>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response<Body>, S::Error>>;

    /// tonic's routes are always ready, so a clone of them is too.
    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let path = request.uri().path();
        tracing::debug!(?path, "call");
        let call = self.guards.measure_calls.then(|| Call::start(path));
        let Self { inner, guards } = self.clone();
        Box::pin(async move {
            let served = guards.serve(inner, request).await;
            let mut response = served.unwrap_or_else(|status| Ok(status.into_http()))?;
            if let Some(body) = response.extensions().get().and_then(EncodedReplies::take) {
                *response.body_mut() = body;
            }
            Ok(match call {
                Some(call) => measured(response, call),
                None => response,
            })
        })
    }
}

impl Guards {
    /// The token is checked before the body is read, so a stranger takes no room.
    async fn serve<S>(
        &self,
        mut inner: S,
        mut request: Request<Body>,
    ) -> Result<Result<Response<Body>, S::Error>, Status>
    where
        S: Service<
                Request<Body>,
                Response = Response<Body>,
                Future: Send + 'static,
                Error: Send + 'static,
            >,
    {
        if request.extensions().get() == Some(&Admission::TurnedAway) {
            return Err(Error::TooManyConnections.into());
        }
        let path = request.uri().path();
        let is_health = path.starts_with("/grpc.health.v1.Health/");
        let method = path.strip_prefix("/hanoi.v1.HanoiService/");
        let sends_one_message = method.is_some_and(|method| method != "CheckMoves");
        let too_large =
            if method == Some("CheckText") { Error::TextTooLong } else { Error::MessageTooLarge };
        if !is_health {
            let pass = self.access.admit(bearer(request.headers()))?;
            request.extensions_mut().insert(pass);
        }

        let (parts, body) = request.into_parts();
        let limit = if is_health { HEALTH_BYTES } else { MESSAGE_BYTES };
        let mut upload = Upload::new(Arc::clone(&self.uploads), body, limit, too_large);
        let _room = upload.room.clone();
        let (body, is_large) = if sends_one_message {
            let message = upload.only_message().await?;
            let is_large = message.len() > SMALL_BYTES;
            (Body::new(Full::new(message)), is_large)
        } else {
            let frames = stream::try_unfold(upload, |mut upload| async move {
                Ok::<_, Status>(
                    upload.next_message().await?.map(|message| (Frame::data(message), upload)),
                )
            });
            (Body::new(StreamBody::new(frames)), false)
        };

        let mut reply = Box::pin(inner.call(Request::from_parts(parts, body)));
        if is_large {
            // The first poll decodes the message, which would keep other calls from their thread.
            let poll =
                move || (reply.as_mut().poll(&mut Context::from_waker(Waker::noop())), reply);
            reply = match self.workers.run(poll).await? {
                (Poll::Ready(response), _) => return Ok(response),
                (Poll::Pending, reply) => reply,
            };
        }
        Ok(reply.await)
    }
}

fn bearer(headers: &HeaderMap) -> Option<&[u8]> {
    let value = headers.get(http::header::AUTHORIZATION)?.as_bytes();
    let (scheme, secret) = value.split_at_checked("bearer ".len())?;
    scheme.eq_ignore_ascii_case(b"bearer ").then(|| secret.trim_ascii())
}

fn code(headers: &HeaderMap) -> Option<Code> {
    headers.get(Status::GRPC_STATUS).map(|value| Code::from_bytes(value.as_bytes()))
}

/// A call's code comes in the headers if it fails at once, and otherwise after the last message.
fn measured(response: Response<Body>, mut call: Call) -> Response<Body> {
    if let Some(code) = code(response.headers()) {
        call.ends_with(code);
        return response;
    }
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            if let Some(code) = frame.trailers_ref().and_then(code) {
                call.ends_with(code);
            }
            frame
        }))
    })
}
