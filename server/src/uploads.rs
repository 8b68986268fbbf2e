//! A bound on the bytes of the requests in flight, which acts before they are decoded.
//!
//! An upload pays for its bytes as they arrive, so one that stalls holds only what it has sent.
//! Small messages have a pool of their own, and so pass large ones. When a pool runs out, an upload
//! waits in line for room for the whole of its message, which it can then always finish.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use http_body_util::BodyExt;
use parking_lot::Mutex;
use prost::bytes::{Buf, Bytes, BytesMut};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tonic::Status;
use tonic::body::Body;

use crate::error::Error;
use crate::workers::SMALL_BYTES;

const SMALL_POOL: usize = 64 << 20;
const LARGE_POOL: usize = 16 << 20;
const RESERVE: usize = 16 << 20;
/// Each holds up to one HTTP/2 window while it waits.
const WAITING: usize = 1024;
/// What a call costs beside its message.
const CALL_BYTES: usize = 2 << 10;
/// While others wait, an upload that sends less than this in [`STALL`] is told to retry.
const PROGRESS_BYTES: usize = 16 << 10;
const STALL: Duration = Duration::from_secs(2);
/// Enough for a single move.
const USUAL_BYTES: usize = 128;
/// A flag and a length.
const PREFIX_BYTES: usize = 5;

pub struct Uploads {
    small: Arc<Semaphore>,
    large: Arc<Semaphore>,
    reserve: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Default for Uploads {
    fn default() -> Self {
        let pool = |bytes| Arc::new(Semaphore::new(bytes));
        let waiting = Semaphore::new(WAITING);
        Self { small: pool(SMALL_POOL), large: pool(LARGE_POOL), reserve: pool(RESERVE), waiting }
    }
}

/// The room of a call's largest message, since tonic keeps a buffer of that size until the call ends.
#[derive(Clone, Default)]
pub struct Room(Arc<Mutex<Vec<OwnedSemaphorePermit>>>);

impl Room {
    fn bytes(&self) -> usize {
        self.0.lock().iter().map(OwnedSemaphorePermit::num_permits).sum()
    }
}

/// The body of a request, read one whole message at a time.
pub struct Upload {
    uploads: Arc<Uploads>,
    body: Body,
    /// Received, and not yet part of a message.
    unread: Bytes,
    pub room: Room,
    limit: usize,
    too_large: Error,
}

impl Upload {
    /// A message of more than `limit` bytes fails with `too_large`.
    pub fn new(uploads: Arc<Uploads>, body: Body, limit: usize, too_large: Error) -> Self {
        Self { uploads, body, unread: Bytes::new(), room: Room::default(), limit, too_large }
    }

    /// The first message, once the body has ended.
    pub async fn only_message(&mut self) -> Result<Bytes, Status> {
        let message = self.next_message().await?;
        while message.is_some() && self.receive(&mut None).await? {}
        Ok(message.unwrap_or_default())
    }

    /// The next message with its prefix. One that is cut short is passed on, for tonic to refuse.
    pub async fn next_message(&mut self) -> Result<Option<Bytes>, Status> {
        let mut message = BytesMut::with_capacity(USUAL_BYTES);
        self.read_into(&mut message, PREFIX_BYTES, false).await?;
        if let Some([_, length @ ..]) = message.first_chunk::<PREFIX_BYTES>() {
            let length = u32::from_be_bytes(*length) as usize;
            if length > self.limit {
                return Err(self.too_large.clone().into());
            }
            self.read_into(&mut message, PREFIX_BYTES + length, true).await?;
        }
        Ok(Some(message.freeze()).filter(|message| !message.is_empty()))
    }

    /// Until `message` has `length` bytes, or the body ends.
    async fn read_into(
        &mut self,
        message: &mut BytesMut,
        length: usize,
        pays: bool,
    ) -> Result<(), Status> {
        let mut progress = None;
        loop {
            let count = self.unread.len().min(length - message.len());
            if pays {
                self.make_room(message.len() + count, length).await?;
            }
            message.extend_from_slice(&self.unread[..count]);
            self.unread.advance(count);
            if message.len() == length || !self.receive(&mut progress).await? {
                return Ok(());
            }
        }
    }

    /// Room for `bytes` of a message of `length`.
    async fn make_room(&mut self, bytes: usize, length: usize) -> Result<(), Error> {
        let Uploads { small, large, reserve, waiting } = &*self.uploads;
        let missing = (CALL_BYTES + bytes).saturating_sub(self.room.bytes());
        if missing == 0 {
            return Ok(());
        }
        let pool = if length <= SMALL_BYTES { small } else { large };
        if let Ok(more) = Arc::clone(pool).try_acquire_many_owned(missing as u32) {
            self.room.0.lock().push(more);
            return Ok(());
        }

        let _place =
            waiting.try_acquire().map_err(|_| Error::Busy("too many calls are waiting"))?;
        // Nobody waits for the reserve while holding some of it.
        self.room.0.lock().retain(|held| !Arc::ptr_eq(held.semaphore(), reserve));
        let whole = Arc::clone(reserve).acquire_many_owned((CALL_BYTES + length) as u32).await;
        *self.room.0.lock() = vec![whole.map_err(|_| Error::Internal)?];
        Ok(())
    }

    /// Says whether there was more. `progress` is the time waited and the bytes got in this period.
    async fn receive(&mut self, progress: &mut Option<(Duration, usize)>) -> Result<bool, Status> {
        let (waited, received) = progress.get_or_insert_default();
        // Most requests arrive whole, and need no timer.
        let mut frame = self.body.frame().now_or_never();
        while frame.is_none() {
            let started = tokio::time::Instant::now();
            frame = timeout(STALL.saturating_sub(*waited), self.body.frame()).await.ok();
            *waited += started.elapsed();
            if *waited >= STALL {
                if *received < PROGRESS_BYTES && frame.is_none() && self.is_in_the_way() {
                    return Err(Error::Busy("this upload stalled while others were waiting").into());
                }
                (*waited, *received) = Default::default();
            }
        }
        let Some(Ok(data)) = frame.flatten().transpose()?.map(|frame| frame.into_data()) else {
            return Ok(false);
        };
        *received += data.len();
        self.unread = data;
        Ok(true)
    }

    fn is_in_the_way(&self) -> bool {
        let Uploads { small, waiting, .. } = &*self.uploads;
        let holds_scarce_room = self.room.0.lock().iter().any(|held| {
            !Arc::ptr_eq(held.semaphore(), small) || small.available_permits() < SMALL_BYTES
        });
        holds_scarce_room && waiting.available_permits() < WAITING
    }
}
