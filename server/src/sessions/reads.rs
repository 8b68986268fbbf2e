//! Finding sessions.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::sync::RwLock;
use tokio_util::task::TaskTracker;

use super::live::{RECENT_REVISIONS, Session};
use super::registry::Registry;
use crate::error::Error;
use crate::model::{Counts, Scope, SessionId};
use crate::sharing::Share;
use crate::store::{Latest, LogKey, State, Store, StoredSession};

pub struct Sessions {
    pub(super) registry: Registry,
    pub(super) store: Arc<dyn Store>,
    /// For the writes that the server makes by itself.
    pub(super) own_share: Share,
    pub(super) max_sessions: u32,
    /// A session that is not written to for this long has expired.
    pub(super) ttl: Option<Duration>,
    /// The writes under way.
    pub(super) writes: TaskTracker,
    /// Each creation holds this for reading, from before its commit until it is in the registry.
    pub(super) creating: RwLock<()>,
}

/// A session, and its state at one moment of the call that asked for it.
pub struct Loaded {
    pub session: Arc<Session>,
    pub state: State,
}

impl Sessions {
    /// `registry` holds every session of `store`, or else is a cache of what `store` can load.
    pub fn new(
        registry: Registry,
        store: Arc<dyn Store>,
        own_share: Share,
        max_sessions: u32,
        ttl: Option<Duration>,
    ) -> Self {
        let (writes, creating) = Default::default();
        Self { registry, store, own_share, max_sessions, ttl, writes, creating }
    }

    pub async fn get(&self, id: SessionId) -> Result<Loaded, Error> {
        let found = self.find(id).await?.filter(|found| found.state.end.is_none());
        found.ok_or_else(|| id.not_found())
    }

    /// The latest state, which may be that the session has ended.
    pub async fn find(&self, id: SessionId) -> Result<Option<Loaded>, Error> {
        let cached =
            self.registry.get(id).map(|session| Loaded { state: session.state(), session });
        let known = cached.as_ref().map(|cached| (cached.session.key, cached.state));
        let stored = match self.store.load(id, known).await? {
            Latest::Same => return Ok(cached),
            Latest::Other(stored) => Some(stored),
            Latest::Gone => None,
        };
        if let Some(cached) = cached
            && !Box::pin(self.leads_to(&cached, stored.as_deref())).await?
        {
            self.registry.remove(&cached.session);
            // A session that had ended has merely been purged.
            let has_ended = stored.is_none() && cached.state.end.is_some();
            cached.session.abandon(if has_ended { id.not_found() } else { Error::HistoryLost });
        }
        let Some(stored) = stored else { return Ok(None) };
        let (state, session) = (stored.state, self.registry.add(*stored));
        session.catch_up(state);
        Ok(Some(Loaded { session, state }))
    }

    /// Whether what is stored has come from what was cached. That had been committed before the
    /// store was read, so otherwise the database has gone back in time.
    ///
    /// For a watched session, this also reads once what each watcher would otherwise read for itself.
    async fn leads_to(
        &self,
        cached: &Loaded,
        stored: Option<&StoredSession>,
    ) -> Result<bool, Error> {
        let (session, known) = (&cached.session, cached.state.head);
        let follows = |stored: &&StoredSession| {
            stored.key == session.key && stored.state.follows(&cached.state)
        };
        let Some(latest) = stored.filter(follows).map(|stored| stored.state.head.revision) else {
            return Ok(false);
        };
        if latest == known.revision || !session.is_watched() {
            return Ok(true);
        }
        // A database that has gone back may have passed the known revision again, with other moves.
        let first = known.revision.max(1);
        let last = if latest - known.revision < RECENT_REVISIONS as u64 { latest } else { first };
        let revisions = self.store.read_log(session.key, first, last).await?;
        let first_head = revisions.first().map(|revision| revision.head);
        let is_same_log =
            known.revision == 0 || first_head.is_some_and(|head| head.is_same_write(&known));
        if is_same_log {
            revisions.into_iter().for_each(|revision| session.advance(Arc::new(revision)));
        }
        Ok(is_same_log)
    }

    /// A write checks its session's state when it commits, so it may start from an old one.
    pub(super) async fn cached_or_found(
        &self,
        id: SessionId,
    ) -> Result<Option<Arc<Session>>, Error> {
        match self.registry.get(id) {
            Some(session) => Ok(Some(session)),
            None => Ok(self.find(id).await?.map(|found| found.session)),
        }
    }

    /// For an id that came from the store, whose creation may still be on its way to the registry.
    pub(super) async fn find_stored(&self, id: SessionId) -> Result<Option<Loaded>, Error> {
        let mut found = self.find(id).await?;
        if found.is_none() {
            drop(self.creating.write().await);
            found = self.find(id).await?;
        }
        Ok(found.filter(|found| found.state.end.is_none()))
    }

    /// The next sessions after the key `after`, oldest first, and the key to go on from if there are more.
    pub async fn list(
        &self,
        scope: Scope,
        after: LogKey,
        count: u32,
        share: &Share,
    ) -> Result<(Vec<Loaded>, Option<LogKey>), Error> {
        // One more than the page shows whether there is a next.
        let mut listed = self
            .read(share, |store| async move { store.list(scope, after, count + 1).await })
            .await?;
        let has_more = listed.len() > count as usize;
        listed.truncate(count as usize);
        let found = try_join_all(listed.iter().map(|(_, id)| self.find_stored(*id))).await?;
        let next = listed.last().filter(|_| has_more).map(|(key, _)| *key);
        Ok((found.into_iter().flatten().collect(), next))
    }

    /// Reads the store in the turn of `share`.
    pub(super) fn read<T: Send + 'static, F: Future<Output = Result<T, Error>> + Send + 'static>(
        &self,
        share: &Share,
        read: impl FnOnce(Arc<dyn Store>) -> F,
    ) -> impl Future<Output = Result<T, Error>> {
        share.read(read(Arc::clone(&self.store)))
    }

    /// Adds to a session's counts, and to those in `loaded`.
    pub async fn count(&self, loaded: &mut Loaded, more: Counts) {
        loaded.state.counts += more;
        loaded.session.add_counts(more);
        self.store.add_counts(loaded.session.key, more).await;
    }
}
