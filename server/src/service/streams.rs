//! What every long call shares: a counted slot, the caller's deadline and token, and the server's stop.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use futures_util::stream::{self, BoxStream, Stream, StreamExt};
use http::HeaderMap;
use http_body::Frame;
use http_body_util::StreamBody;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tonic::body::Body;
use tonic::codegen::Bytes;
use tonic::metadata::MetadataMap;
use tonic::{Response, Status};

use crate::access::Pass;
use crate::config::Limits;
use crate::error::Error;
use crate::sharing::Share;
use crate::telemetry;

pub(super) type Replies<T> = BoxStream<'static, Result<T, Status>>;

/// The body of a reply whose messages are encoded already. tonic's handlers cannot return one, so
/// it travels as an extension, and the gate puts it in place.
#[derive(Clone)]
pub struct EncodedReplies(Arc<Mutex<Option<Body>>>);

impl EncodedReplies {
    pub fn take(&self) -> Option<Body> {
        self.0.lock().take()
    }
}

pub struct Streams {
    limits: Limits,
    counts: Arc<Mutex<Counts>>,
    stopping: CancellationToken,
}

#[derive(Default)]
struct Counts {
    all: u32,
    by_name: HashMap<Arc<str>, u32>,
}

impl Streams {
    pub fn new(limits: Limits, stopping: CancellationToken) -> Self {
        telemetry::open_streams(0);
        Self { limits, counts: Arc::default(), stopping }
    }

    pub(super) fn open(
        &self,
        pass: &Pass,
        share: &Share,
        metadata: &MetadataMap,
    ) -> Result<Slot, Error> {
        let Pass { caller, withdrawn } = pass;
        let mut counts = self.counts.lock();
        if counts.all >= self.limits.streams {
            return Err(Error::TooManyStreams(self.limits.streams));
        }
        if let Some(name) = caller.name() {
            let own = counts.by_name.entry(Arc::clone(name)).or_default();
            if *own >= self.limits.streams_per_name {
                return Err(Error::TooManyStreamsForName(self.limits.streams_per_name));
            }
            *own += 1;
        }
        counts.all += 1;
        telemetry::open_streams(counts.all);
        Ok(Slot {
            share: share.clone(),
            counts: Arc::clone(&self.counts),
            name: caller.name().cloned(),
            deadline: timeout(metadata).and_then(|timeout| Instant::now().checked_add(timeout)),
            // A token of its own, so that streams do not contend for one lock at every message.
            stopping: self.stopping.child_token(),
            withdrawn: withdrawn.as_ref().map(CancellationToken::child_token),
        })
    }
}

/// tonic applies `grpc-timeout` only until a reply begins, and keeps its parser private.
fn timeout(metadata: &MetadataMap) -> Option<Duration> {
    let text = metadata.get("grpc-timeout")?.to_str().ok()?;
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(digits.parse().ok()?)
}

/// One of the server's streams, given back when dropped.
pub(super) struct Slot {
    share: Share,
    counts: Arc<Mutex<Counts>>,
    name: Option<Arc<str>>,
    deadline: Option<Instant>,
    stopping: CancellationToken,
    withdrawn: Option<CancellationToken>,
}

impl Slot {
    /// `replies` is polled only as its reader takes more, and is dropped when the reader leaves.
    pub fn serve<T: Send + 'static>(
        self,
        replies: impl Stream<Item = Result<T, Error>> + Send + 'static,
    ) -> Response<Replies<T>> {
        self.share.release_request();
        let guarded = async_stream::stream! {
            let mut replies = pin!(replies);
            let mut replies = replies.as_mut().take_until(Box::pin(self.cut_short()));
            while let Some(reply) = replies.next().await {
                yield reply.map_err(Status::from);
                // This lets other calls run. It also makes tonic hand the message on, to be charged
                // for, before work on the next one begins.
                tokio::task::yield_now().await;
            }
            if let Some(error) = replies.take_result() {
                yield Err(error.into());
            }
        };
        Response::new(guarded.boxed())
    }

    /// The same for messages that come as bytes, perhaps in several pieces each.
    pub fn serve_encoded<T: Send + 'static>(
        self,
        pieces: impl Stream<Item = Result<Bytes, Error>> + Send + 'static,
    ) -> Response<Replies<T>> {
        let mut pieces = self.serve(pieces).into_inner();
        let frames = async_stream::try_stream! {
            let status = loop {
                match pieces.next().await {
                    Some(Ok(piece)) => yield Frame::data(piece),
                    Some(Err(status)) => break status,
                    None => break Status::ok(""),
                }
            };
            let mut trailers = HeaderMap::new();
            status.add_header(&mut trailers)?;
            yield Frame::trailers(trailers);
        };
        let frames: Replies<Frame<Bytes>> = frames.boxed();
        let body = Some(Body::new(StreamBody::new(frames)));
        let mut response = Response::new(stream::empty().boxed());
        response.extensions_mut().insert(EncodedReplies(Arc::new(Mutex::new(body))));
        response
    }

    pub async fn answer<T>(
        self,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<Response<T>, Status> {
        tokio::select! {
            error = self.cut_short() => Err(error.into()),
            reply = work => reply.map(Response::new),
        }
    }

    async fn cut_short(&self) -> Error {
        let withdrawn = self.withdrawn.as_ref().map(CancellationToken::cancelled);
        tokio::select! {
            () = self.stopping.cancelled() => Error::ShuttingDown,
            Some(()) = OptionFuture::from(withdrawn) => Error::TokenWithdrawn,
            Some(()) = OptionFuture::from(self.deadline.map(sleep_until)) => Error::DeadlineExceeded,
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut counts = self.counts.lock();
        counts.all -= 1;
        telemetry::open_streams(counts.all);
        if let Some(own) = self.name.as_ref().and_then(|name| counts.by_name.get_mut(name)) {
            *own -= 1;
        }
    }
}
