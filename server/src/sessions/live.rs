//! The committed state of a session, and telling its watchers when that changes.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::error::Error;
use crate::model::{Counts, End, Head, Revision, Setup};
use crate::store::{LogKey, State, StoredSession};

/// How much of a watched session's log is kept at hand. A watcher further behind reads the store.
pub(super) const RECENT_REVISIONS: usize = 64;
const RECENT_MOVES: usize = 16_384;

/// While a handle to a deleted session exists, its log is kept.
#[derive(Debug)]
pub struct Session {
    pub key: LogKey,
    pub setup: Setup,
    /// Held from before a write is decided until it is visible here.
    pub(super) write_lock: tokio::sync::Mutex<()>,
    live: Mutex<Live>,
}

/// Its head changes only after a commit.
#[derive(Debug)]
struct Live {
    state: State,
    /// Why it has left the registry without ending, after which nothing will tell it of changes.
    abandoned: Option<Box<Error>>,
    /// There only while someone watches.
    feed: Option<Box<Feed>>,
}

impl Live {
    /// Says whether `head` is newer. The caller has the last `at_hand` revisions up to it.
    fn move_on_to(&mut self, head: Head, at_hand: u64) -> bool {
        let ahead = head.revision.saturating_sub(self.state.head.revision);
        if ahead > 0 {
            self.state.head = head;
        }
        if let Some(feed) = self.feed.as_deref_mut().filter(|_| ahead > at_hand) {
            feed.recent.clear();
        }
        ahead > 0
    }
}

#[derive(Debug, Default)]
struct Feed {
    /// Consecutive, and ending at the head.
    recent: VecDeque<Arc<Revision>>,
    changed: watch::Sender<()>,
}

impl Session {
    pub fn new(StoredSession { key, setup, state }: StoredSession) -> Arc<Self> {
        let live = Mutex::new(Live { state, abandoned: None, feed: None });
        Arc::new(Self { key, setup, write_lock: Default::default(), live })
    }

    pub fn state(&self) -> State {
        self.live.lock().state
    }

    pub(super) fn is_watched(&self) -> bool {
        self.live.lock().feed.is_some()
    }

    /// With several servers, a read may have brought this revision here first, or a later one.
    pub(super) fn advance(&self, revision: Arc<Revision>) {
        self.change(|live| {
            if live.move_on_to(revision.head, 1)
                && let Some(Feed { recent, .. }) = live.feed.as_deref_mut()
            {
                recent.push_back(revision);
                let mut moves: usize = recent.iter().map(|kept| kept.played.len()).sum();
                while recent.len() > RECENT_REVISIONS || recent.len() > 1 && moves > RECENT_MOVES {
                    moves -= recent.pop_front().map_or(0, |oldest| oldest.played.len());
                }
            }
        });
    }

    /// Takes whatever is newer in `stored`.
    pub(super) fn catch_up(&self, stored: State) {
        if self.state() != stored {
            self.change(|live| {
                live.move_on_to(stored.head, 0);
                live.state.end = live.state.end.or(stored.end);
                live.state.counts = live.state.counts.latest(stored.counts);
            });
        }
    }

    pub(super) fn abandon(&self, why: Error) {
        self.change(|live| live.abandoned = Some(Box::new(why)));
    }

    pub(super) fn end(&self, end: End) {
        self.change(|live| live.state.end = Some(end));
    }

    pub(super) fn add_counts(&self, more: Counts) {
        self.live.lock().state.counts += more;
    }

    fn change(&self, change: impl FnOnce(&mut Live)) {
        let mut live = self.live.lock();
        change(&mut live);
        let changed = live.feed.as_ref().map(|feed| feed.changed.clone());
        // Those who are woken want the lock at once.
        drop(live);
        if let Some(changed) = changed {
            changed.send_replace(());
        }
    }
}

/// What a watcher has not seen.
pub enum Update {
    Recent(Vec<Arc<Revision>>),
    /// The revisions up to this head, of which the first is no longer at hand.
    InStore(Head),
    Ended(End),
    /// The watch cannot go on, for this reason.
    Abandoned(Error),
}

/// One watcher's hold on a session.
pub struct Subscription {
    session: Arc<Session>,
    changed: Option<watch::Receiver<()>>,
}

impl Subscription {
    pub fn new(session: Arc<Session>) -> Self {
        let changed = session.live.lock().feed.get_or_insert_default().changed.subscribe();
        Self { session, changed: Some(changed) }
    }

    /// Waits until there is something after revision `seen`.
    pub async fn after(&mut self, seen: u64) -> Update {
        loop {
            if let Some(update) = self.look(seen) {
                return update;
            }
            if let Some(changed) = &mut self.changed {
                // The feed holds the sender for as long as this receiver exists.
                let _ = changed.changed().await;
            }
        }
    }

    fn look(&self, seen: u64) -> Option<Update> {
        let live = self.session.live.lock();
        if let Some(why) = &live.abandoned {
            return Some(Update::Abandoned(Error::clone(why)));
        }
        let latest = live.state.head.revision;
        let unseen = latest.saturating_sub(seen) as usize;
        if unseen == 0 {
            return live.state.end.map(Update::Ended);
        }
        let recent = &live.feed.as_ref()?.recent;
        Some(match recent.len().checked_sub(unseen) {
            Some(first) => Update::Recent(recent.range(first..).cloned().collect()),
            None => Update::InStore(live.state.head),
        })
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut live = self.session.live.lock();
        self.changed = None;
        live.feed.take_if(|feed| feed.changed.is_closed());
    }
}
