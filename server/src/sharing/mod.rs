//! The one rule for sharing the server: whatever costs more than a single move takes a permit, for
//! its weight, from its user's share.
//!
//! The gate charges every call for itself, its request and its replies, whichever RPC it is. A
//! handler reaches a worker, a table or the store's log only through the call's [`Share`].

mod fair;
mod pools;
mod replies;
mod uploads;
mod work;

use std::sync::Arc;

use parking_lot::Mutex;

use self::fair::Claimant;
pub use self::fair::{Permit, User};
pub use self::pools::Pools;
pub use self::replies::keeping;
pub use self::uploads::Upload;
pub use self::work::{SMALL_BYTES, slice_is_over};
use crate::error::Error;

/// What a call holds while it waits to keep more: mostly the buffer of its last message.
const WAITING_STREAM_BYTES: usize = 32 << 10;

/// One call's way to its user's share. Work that outlives the call has a clone, and so still counts.
#[derive(Clone)]
pub struct Share(Arc<Shared>);

struct Shared {
    pools: Arc<Pools>,
    claimant: Claimant,
    /// Its place among the user's calls.
    call: Option<Arc<Permit>>,
    /// For its largest message so far, since tonic keeps a buffer of that size until the call ends.
    request: Mutex<Option<Permit>>,
}

impl Pools {
    /// Fails at once if the user has all the calls that they may, since a call that waits costs as much.
    pub fn admit(self: &Arc<Self>, user: User, connection: u64) -> Result<Share, Error> {
        let claimant = Claimant { user, connection };
        let call = self.calls.try_acquire(&claimant, 1).ok_or(Error::OverShare("open calls"))?;
        Ok(self.share(claimant, Some(Arc::new(call))))
    }

    /// For the work that the server does by itself.
    pub fn own_share(self: &Arc<Self>) -> Share {
        self.share(Claimant { user: User::Server, connection: 0 }, None)
    }

    fn share(self: &Arc<Self>, claimant: Claimant, call: Option<Arc<Permit>>) -> Share {
        Share(Arc::new(Shared {
            pools: Arc::clone(self),
            claimant,
            call,
            request: Mutex::default(),
        }))
    }
}

impl Share {
    /// A permit for `bytes` that a stream is about to keep in memory while its reader may stall.
    pub async fn keep(&self, bytes: usize) -> Result<Permit, Error> {
        let Shared { pools, claimant, .. } = &*self.0;
        pools.reserve(&pools.streams, claimant, bytes, WAITING_STREAM_BYTES).await
    }

    /// A stream may last for hours, and no longer needs its request once it has begun.
    pub fn release_request(&self) {
        self.0.request.lock().take();
    }
}
