//! What every call passes on its way in and out: the connection limit, tokens, sharing and metrics.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use futures_util::future::BoxFuture;
use futures_util::stream;
use http::{HeaderMap, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use tonic::body::Body;
use tonic::{Code, Status};
use tower::Service;

use crate::access::Access;
use crate::error::Error;
use crate::listener::Peer;
use crate::methods::Method;
use crate::service::EncodedReplies;
use crate::sharing::{Pools, SMALL_BYTES, Share, Upload, User};
use crate::telemetry::CallTimer;

/// What the gates of all connections share.
pub struct Guards {
    pub access: Arc<Access>,
    pub pools: Arc<Pools>,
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
        let method = Method::of(path);
        let timer = self.guards.measure_calls.then(|| CallTimer::start(method.name));
        let Self { inner, guards } = self.clone();
        Box::pin(async move {
            let served = guards.serve(inner, method, request).await;
            let response = served.unwrap_or_else(|status| Ok(status.into_http()))?;
            Ok(match timer {
                Some(timer) => measured(response, timer),
                None => response,
            })
        })
    }
}

impl Guards {
    /// The token is checked before the body is read, so a stranger takes nothing from any share.
    fn admit(&self, method: &Method, request: &mut Request<Body>) -> Result<Share, Error> {
        let peer: Peer = *request.extensions().get().ok_or(Error::Internal)?;
        if peer.is_turned_away {
            return Err(Error::TooManyConnections);
        }
        if method.is_health {
            return self.pools.admit(User::HealthFrom(peer.address), peer.connection);
        }
        let pass = self.access.admit(bearer(request.headers()))?;
        let user = pass.caller.name().cloned().map_or(User::Address(peer.address), User::Name);
        let share = self.pools.admit(user, peer.connection)?;
        request.extensions_mut().insert((pass, share.clone()));
        Ok(share)
    }

    async fn serve<S>(
        &self,
        mut inner: S,
        method: &'static Method,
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
        let share = self.admit(method, &mut request)?;
        let (parts, body) = request.into_parts();
        let mut upload = Upload::new(share.clone(), method, body);
        let (body, is_large) = if method.is_client_stream {
            let frames = stream::try_unfold(upload, |mut upload| async move {
                Ok::<_, Status>(
                    upload.next_message().await?.map(|message| (Frame::data(message), upload)),
                )
            });
            (Body::new(StreamBody::new(frames)), false)
        } else {
            let message = upload.only_message().await?;
            let is_large = message.len() > SMALL_BYTES;
            (Body::new(Full::new(message)), is_large)
        };

        let mut reply = Box::pin(inner.call(Request::from_parts(parts, body)));
        let mut first_poll = Poll::Pending;
        if is_large {
            // The first poll decodes the message, which would keep other calls from their thread.
            let poll =
                move || (reply.as_mut().poll(&mut Context::from_waker(Waker::noop())), reply);
            (first_poll, reply) = share.slice(poll).await?;
        }
        let response = match first_poll {
            Poll::Ready(response) => response,
            Poll::Pending => reply.await,
        };
        Ok(response.map(|response| {
            let encoded = response.extensions().get().and_then(EncodedReplies::take);
            response.map(|body| share.charge_for_reply(encoded.unwrap_or(body)))
        }))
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
fn measured(response: Response<Body>, mut timer: CallTimer) -> Response<Body> {
    if let Some(code) = code(response.headers()) {
        timer.ends_with(code);
        return response;
    }
    response.map(|body| {
        Body::new(body.map_frame(move |frame| {
            if let Some(code) = frame.trailers_ref().and_then(code) {
                timer.ends_with(code);
            }
            frame
        }))
    })
}
