//! What every call passes on its way in and out: the connection limit, tokens and metrics.

use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::{HeaderMap, Request, Response};
use http_body_util::BodyExt;
use tonic::body::Body;
use tonic::{Code, Status};
use tower::Service;

use crate::access::Caller;
use crate::error::Error;
use crate::listener::Admission;
use crate::telemetry::Call;
use crate::tokens::Tokens;

#[derive(Clone)]
pub struct Gate<S> {
    pub inner: S,
    pub tokens: Option<Arc<Tokens>>,
    pub measure_calls: bool,
}

impl<S> Gate<S> {
    /// Runs before the request's body is read, so a stranger cannot make the server decode it.
    fn admit(&self, request: &mut Request<Body>) -> Result<(), Error> {
        if request.extensions().get() == Some(&Admission::TurnedAway) {
            return Err(Error::TooManyConnections);
        }
        let caller = match &self.tokens {
            _ if request.uri().path().starts_with("/grpc.health.v1.Health/") => return Ok(()),
            Some(tokens) => {
                bearer(request.headers()).and_then(|secret| tokens.identify(secret)).cloned()
            }
            None => Some(Caller::Anonymous),
        };
        request.extensions_mut().insert(caller.ok_or(Error::BadToken)?);
        Ok(())
    }
}

impl<S> Service<Request<Body>> for Gate<S>
where
    S: Service<Request<Body>, Response = Response<Body>, Future: Send + 'static>,
{
    type Response = Response<Body>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response<Body>, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        let path = request.uri().path();
        tracing::debug!(?path, "call");
        let call = self.measure_calls.then(|| Call::start(path));
        let too_large =
            if path.ends_with("/CheckText") { Error::TextTooLong } else { Error::MessageTooLarge };
        let admitted = self.admit(&mut request).map(|()| self.inner.call(request));
        Box::pin(async move {
            let refuse = |error| Status::from(error).into_http();
            let response = match admitted {
                Ok(reply) => Some(reply.await?)
                    .filter(|r| !is_tonics_size_limit(r.headers()))
                    .unwrap_or_else(|| refuse(too_large)),
                Err(error) => refuse(error),
            };
            Ok(match call {
                Some(call) => measured(response, call),
                None => response,
            })
        })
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

/// tonic refuses a long message before any handler runs. Ours always carry details.
fn is_tonics_size_limit(headers: &HeaderMap) -> bool {
    code(headers) == Some(Code::OutOfRange) && !headers.contains_key(Status::GRPC_STATUS_DETAILS)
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
