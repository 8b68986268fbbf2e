//! Reading a request one whole message at a time, each of which is charged before its bytes are read.

use std::time::Duration;

use futures_util::FutureExt;
use hanoi_proto::transport::SERVER_STREAM_WINDOW;
use http_body_util::BodyExt;
use prost::bytes::{Buf, Bytes, BytesMut};
use tokio::time::{Instant, timeout};
use tonic::Status;
use tonic::body::Body;

use super::Share;
use super::fair::Permit;
use crate::error::Error;
use crate::methods::Method;

/// A call's own permit covers a request of this weight, such as a few moves.
const PREPAID_WEIGHT: usize = 4 << 10;
/// While others wait, an upload that sends less than this in [`STALL`] is told to retry.
const PROGRESS_BYTES: usize = 16 << 10;
const STALL: Duration = Duration::from_secs(2);
/// Enough for a single move.
const USUAL_BYTES: usize = 128;
/// A flag and a length.
const PREFIX_BYTES: usize = 5;

pub struct Upload {
    share: Share,
    method: &'static Method,
    body: Body,
    /// Received, and not yet part of a message.
    unread: Bytes,
    longest_message: usize,
    /// The time spent waiting, and the bytes received, in this period of [`STALL`].
    waited: Duration,
    received: usize,
}

impl Upload {
    pub fn new(share: Share, method: &'static Method, body: Body) -> Self {
        let (unread, longest_message, waited, received) = Default::default();
        Self { share, method, body, unread, longest_message, waited, received }
    }

    /// The first message, once the body has ended.
    pub async fn only_message(&mut self) -> Result<Bytes, Status> {
        let message = self.next_message().await?;
        while message.is_some() && self.receive().await? {}
        Ok(message.unwrap_or_default())
    }

    /// The next message with its prefix. One that is cut short is passed on, for tonic to refuse.
    pub async fn next_message(&mut self) -> Result<Option<Bytes>, Status> {
        let mut message = BytesMut::with_capacity(USUAL_BYTES);
        self.read_into(&mut message, PREFIX_BYTES).await?;
        if let Some([_, length @ ..]) = message.first_chunk::<PREFIX_BYTES>() {
            let length = u32::from_be_bytes(*length) as usize;
            self.method.check_length(length)?;
            self.charge(length).await?;
            message.reserve(length);
            self.read_into(&mut message, PREFIX_BYTES + length).await?;
        }
        Ok(Some(message.freeze()).filter(|message| !message.is_empty()))
    }

    async fn charge(&mut self, length: usize) -> Result<(), Error> {
        let (shared, weight) = (&self.share.0, self.method.weight(length));
        if weight <= shared.request.lock().as_ref().map_or(PREPAID_WEIGHT, Permit::weight) {
            return Ok(());
        }
        // Nobody waits for a budget while holding some of it. The transport goes on receiving meanwhile.
        self.share.release_request();
        let held =
            self.longest_message + length.clamp(PREPAID_WEIGHT, SERVER_STREAM_WINDOW as usize);
        let permit =
            shared.pools.reserve(&shared.pools.requests, &shared.claimant, weight, held).await?;
        *shared.request.lock() = Some(permit);
        (self.longest_message, self.waited, self.received) = (length, Duration::ZERO, 0);
        Ok(())
    }

    /// Until `message` has `length` bytes, or the body ends.
    async fn read_into(&mut self, message: &mut BytesMut, length: usize) -> Result<(), Status> {
        loop {
            let count = self.unread.len().min(length - message.len());
            message.extend_from_slice(&self.unread[..count]);
            self.unread.advance(count);
            if message.len() == length || !self.receive().await? {
                return Ok(());
            }
        }
    }

    /// Says whether there was more.
    async fn receive(&mut self) -> Result<bool, Status> {
        // Most requests arrive whole, and need no timer.
        let mut frame = self.body.frame().now_or_never();
        while frame.is_none() {
            let started = Instant::now();
            frame = timeout(STALL.saturating_sub(self.waited), self.body.frame()).await.ok();
            self.waited += started.elapsed();
            if self.waited >= STALL {
                let is_in_the_way =
                    self.share.0.request.lock().as_ref().is_some_and(Permit::is_wanted);
                if self.received < PROGRESS_BYTES && is_in_the_way {
                    return Err(Error::Busy("this upload stalled while others were waiting").into());
                }
                (self.waited, self.received) = Default::default();
            }
        }
        let Some(Ok(data)) = frame.flatten().transpose()?.map(|frame| frame.into_data()) else {
            return Ok(false);
        };
        self.received += data.len();
        self.unread = data;
        Ok(true)
    }
}
