//! The committed state of a session, and telling its watchers when that changes.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::Session;
use super::revision::{Head, Revision};

/// How much of a watched session's log is kept at hand. A watcher further behind reads the store.
const RECENT_REVISIONS: usize = 64;
const RECENT_MOVES: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Deleted,
    Expired,
}

/// Only the store's writer changes this, and only after a commit.
#[derive(Debug)]
pub struct Live(Mutex<Inner>);

#[derive(Debug)]
struct Inner {
    head: Head,
    /// A handle to a session outlives its removal from the registry.
    end: Option<End>,
    /// There only while someone watches.
    feed: Option<Box<Feed>>,
}

#[derive(Debug, Default)]
struct Feed {
    /// Consecutive, and ending at the head.
    recent: VecDeque<Arc<Revision>>,
    bell: watch::Sender<()>,
}

impl Live {
    pub fn new(head: Head) -> Self {
        Self(Mutex::new(Inner { head, end: None, feed: None }))
    }

    pub fn head(&self) -> Head {
        self.0.lock().head
    }

    pub fn advance(&self, revision: Revision) {
        self.change(|inner| {
            inner.head = revision.head;
            if let Some(Feed { recent, .. }) = inner.feed.as_deref_mut() {
                recent.push_back(Arc::new(revision));
                let moves = |recent: &VecDeque<Arc<Revision>>| {
                    recent.iter().map(|r| r.played.len()).sum::<usize>()
                };
                while recent.len() > RECENT_REVISIONS
                    || recent.len() > 1 && moves(recent) > RECENT_MOVES
                {
                    recent.pop_front();
                }
            }
        });
    }

    pub fn end(&self, end: End) {
        self.change(|inner| inner.end = Some(end));
    }

    fn change(&self, change: impl FnOnce(&mut Inner)) {
        let mut inner = self.0.lock();
        change(&mut inner);
        let bell = inner.feed.as_ref().map(|feed| feed.bell.clone());
        // Those who are woken want the lock at once.
        drop(inner);
        if let Some(bell) = bell {
            bell.send_replace(());
        }
    }
}

/// What a watcher has not seen.
pub enum News {
    Recent(Vec<Arc<Revision>>),
    /// The next revision is no longer at hand.
    InStore,
    Ended(End),
}

/// One watcher's hold on a session. While any exists, the log of a deleted session is kept.
pub struct Subscription {
    session: Arc<Session>,
    bell: Option<watch::Receiver<()>>,
}

impl Subscription {
    pub fn new(session: Arc<Session>) -> Self {
        let bell = session.live.0.lock().feed.get_or_insert_default().bell.subscribe();
        Self { session, bell: Some(bell) }
    }

    /// Waits until there is something after revision `seen`.
    pub async fn after(&mut self, seen: u64) -> News {
        loop {
            if let Some(news) = self.look(seen) {
                return news;
            }
            if let Some(bell) = &mut self.bell {
                // The feed holds the sender for as long as this receiver exists.
                let _ = bell.changed().await;
            }
        }
    }

    fn look(&self, seen: u64) -> Option<News> {
        let inner = self.session.live.0.lock();
        let unseen = (inner.head.revision - seen) as usize;
        if unseen == 0 {
            return inner.end.map(News::Ended);
        }
        let recent = &inner.feed.as_ref()?.recent;
        Some(match recent.len().checked_sub(unseen) {
            Some(first) => News::Recent(recent.range(first..).cloned().collect()),
            None => News::InStore,
        })
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut inner = self.session.live.0.lock();
        self.bell = None;
        inner.feed.take_if(|feed| feed.bell.is_closed());
    }
}
