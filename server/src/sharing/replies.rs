//! Charging a user for the bytes of a reply, until they have been written to the socket.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures_util::future::BoxFuture;
use http::HeaderMap;
use http_body::{Body as HttpBody, Frame};
use prost::bytes::Bytes;
use tonic::Status;
use tonic::body::Body;

use super::fair::{Claimant, Permit};
use super::{Pools, Share};
use crate::error::Error;

/// A call's own permit covers a first frame of this size. The reply to a write always fits, so no
/// write that was made is answered with an error that says it was not.
const PREPAID_BYTES: usize = 4 << 10;
/// What HTTP/2 keeps for each frame that it has yet to write.
const FRAME_BYTES: usize = 256;

/// The same bytes, which keep `kept` alive until the transport has dropped them.
pub fn keeping(bytes: Bytes, kept: impl Send + 'static) -> Bytes {
    struct Owner<T> {
        bytes: Bytes,
        _kept: T,
    }
    impl<T> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    Bytes::from_owner(Owner { bytes, _kept: kept })
}

impl Share {
    /// The body holds no permit for the request, so an unread reply does not keep that from others.
    pub fn charge_for_reply(&self, body: Body) -> Body {
        let (pools, claimant, call) =
            (Arc::clone(&self.0.pools), self.0.claimant.clone(), self.0.call.clone());
        Body::new(ChargedBody { body, pools, claimant, call, is_first_frame: true, waiting: None })
    }
}

struct ChargedBody {
    body: Body,
    pools: Arc<Pools>,
    claimant: Claimant,
    call: Option<Arc<Permit>>,
    is_first_frame: bool,
    /// A frame that waits for its permit.
    waiting: Option<BoxFuture<'static, Result<Bytes, Error>>>,
}

impl ChargedBody {
    /// Gives the bytes back with their permit, or else leaves them waiting for one.
    fn charge(&mut self, bytes: Bytes) -> Option<Bytes> {
        if std::mem::take(&mut self.is_first_frame) && bytes.len() <= PREPAID_BYTES {
            return Some(keeping(bytes, self.call.clone()));
        }
        let weight = bytes.len() + FRAME_BYTES;
        if let Some(permit) =
            self.pools.replies.semaphore(weight).try_acquire(&self.claimant, weight)
        {
            return Some(keeping(bytes, permit));
        }
        let (pools, claimant) = (Arc::clone(&self.pools), self.claimant.clone());
        self.waiting = Some(Box::pin(async move {
            Ok(keeping(bytes, pools.reserve(&pools.replies, &claimant, weight, weight).await?))
        }));
        None
    }

    /// Drops the rest of the reply, and ends it with `error`.
    fn cut_short(&mut self, error: Error) -> Result<Frame<Bytes>, Status> {
        self.body = Body::empty();
        let mut trailers = HeaderMap::new();
        Status::from(error).add_header(&mut trailers)?;
        Ok(Frame::trailers(trailers))
    }
}

impl HttpBody for ChargedBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        loop {
            if let Some(waiting) = &mut self.waiting {
                let charged = ready!(waiting.as_mut().poll(cx));
                self.waiting = None;
                return Poll::Ready(Some(
                    charged.map(Frame::data).or_else(|error| self.cut_short(error)),
                ));
            }
            let bytes = match ready!(Pin::new(&mut self.body).poll_frame(cx)?).map(Frame::into_data)
            {
                Some(Ok(bytes)) => bytes,
                Some(Err(trailers)) => return Poll::Ready(Some(Ok(trailers))),
                None => return Poll::Ready(None),
            };
            if let Some(charged) = self.charge(bytes) {
                return Poll::Ready(Some(Ok(Frame::data(charged))));
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        self.waiting.is_none() && self.body.is_end_stream()
    }
}
