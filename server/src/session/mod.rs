//! A session: its puzzle, and the live state that its log leads to.

mod id;
mod live;
mod registry;
mod revision;

use std::sync::Arc;

use hanoi_puzzle::Puzzle;

pub use self::id::SessionId;
pub use self::live::{End, Live, News, Subscription};
pub use self::registry::Registry;
pub use self::revision::{Cursor, Head, Millis, Revision, now};

/// All but `live` is fixed at creation.
#[derive(Debug)]
pub struct Session {
    /// Its place in the order of creation, and its key in the log. Never used again.
    pub key: i64,
    pub id: SessionId,
    pub puzzle: Puzzle,
    pub label: Box<str>,
    pub owner: Option<Arc<str>>,
    pub shared: bool,
    pub created_at: Millis,
    pub live: Live,
}

impl Session {
    pub fn first_head(&self) -> Head {
        Head::first(&self.puzzle, self.created_at)
    }
}
