//! Finding sessions.

use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::sync::RwLock;
use tokio_util::task::TaskTracker;

use super::live::{RECENT_REVISIONS, Session};
use super::registry::Registry;
use crate::error::Error;
use crate::model::{Counts, Scope, SessionId};
use crate::sharing::Share;
use crate::store::postgres::{Latest, Postgres};
use crate::store::{LogKey, State, Store};

const CACHED_SESSIONS: usize = 65_536;

pub struct Sessions {
    pub(super) registry: Registry,
    pub(super) store: Arc<dyn Store>,
    /// The same store, if other servers write to it too. The registry is then only a cache.
    pub(super) database: Option<Arc<Postgres>>,
    /// For the writes that the server makes by itself.
    pub(super) own_share: Share,
    pub(super) max_sessions: u32,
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
    /// `registry` holds every session of `store`, to which no other server writes.
    pub fn new(
        registry: Registry,
        store: Arc<dyn Store>,
        own_share: Share,
        max_sessions: u32,
    ) -> Self {
        let (writes, creating) = Default::default();
        Self { registry, store, database: None, own_share, max_sessions, writes, creating }
    }

    pub fn in_database(database: Arc<Postgres>, own_share: Share, max_sessions: u32) -> Self {
        let alone =
            Self::new(Registry::cache(CACHED_SESSIONS), database.clone(), own_share, max_sessions);
        Self { database: Some(database), ..alone }
    }

    pub async fn get(&self, id: SessionId) -> Result<Loaded, Error> {
        let found = self.find(id).await?.filter(|found| found.state.end.is_none());
        found.ok_or_else(|| id.not_found())
    }

    /// The latest state, which may be that the session has ended.
    pub async fn find(&self, id: SessionId) -> Result<Option<Loaded>, Error> {
        let cached =
            self.registry.get(id).map(|session| Loaded { state: session.state(), session });
        let Some(database) = &self.database else { return Ok(cached) };
        let known = cached.as_ref().map(|cached| (cached.session.key, cached.state));
        let stored = match database.load(id, known).await? {
            Latest::Same => return Ok(cached),
            Latest::Other(stored) => Some(stored),
            Latest::Gone => None,
        };
        // What was cached had been committed before this read began, so only a database that has
        // gone back, or has purged the session, can lack it.
        if let Some(Loaded { session, state }) = cached
            && !stored
                .as_ref()
                .is_some_and(|stored| stored.key == session.key && stored.state.follows(&state))
        {
            self.registry.remove(&session);
            session.abandon();
        }
        let Some(stored) = stored else { return Ok(None) };
        let (state, session) = (stored.state, self.registry.add(*stored));
        self.fetch_for_watchers(&session, state.head.revision).await?;
        session.catch_up(state);
        Ok(Some(Loaded { session, state }))
    }

    /// Reads once what each watcher would otherwise read for itself.
    async fn fetch_for_watchers(&self, session: &Session, latest: u64) -> Result<(), Error> {
        let next = session.state().head.revision + 1;
        if (next..next + RECENT_REVISIONS as u64).contains(&latest) && session.is_watched() {
            for revision in self.store.read_log(session.key, next, latest).await? {
                session.advance(Arc::new(revision));
            }
        }
        Ok(())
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
        if found.is_none() && self.database.is_none() {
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
