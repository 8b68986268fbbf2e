//! Finding sessions.

use std::sync::Arc;

use futures_util::future::try_join_all;
use tokio::sync::RwLock;
use tokio_util::task::TaskTracker;

use super::live::Session;
use super::registry::Registry;
use crate::error::Error;
use crate::model::{Counts, Scope, SessionId};
use crate::store::{LogKey, State, Store};
use crate::workers::Workers;

pub struct Sessions {
    pub(super) registry: Registry,
    pub(super) store: Arc<dyn Store>,
    pub(super) workers: Workers,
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
    pub fn new(
        registry: Registry,
        store: Arc<dyn Store>,
        workers: Workers,
        max_sessions: u32,
    ) -> Self {
        let (writes, creating) = Default::default();
        Self { registry, store, workers, max_sessions, writes, creating }
    }

    pub async fn get(&self, id: SessionId) -> Result<Loaded, Error> {
        let found = self.find(id).await?.filter(|found| found.state.end.is_none());
        found.ok_or_else(|| id.not_found())
    }

    /// The latest state, which may be that the session has ended.
    pub async fn find(&self, id: SessionId) -> Result<Option<Loaded>, Error> {
        Ok(self.registry.get(id).map(|session| Loaded { state: session.state(), session }))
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
    ) -> Result<(Vec<Loaded>, Option<LogKey>), Error> {
        // One more than the page shows whether there is a next.
        let mut listed = self.store.list(scope, after, count + 1).await?;
        let has_more = listed.len() > count as usize;
        listed.truncate(count as usize);
        let found = try_join_all(listed.iter().map(|(_, id)| self.find_stored(*id))).await?;
        let next = listed.last().filter(|_| has_more).map(|(key, _)| *key);
        Ok((found.into_iter().flatten().collect(), next))
    }

    /// Adds to a session's counts, and to those in `loaded`.
    pub async fn count(&self, loaded: &mut Loaded, more: Counts) {
        loaded.state.counts += more;
        loaded.session.add_counts(more);
        self.store.add_counts(loaded.session.key, more).await;
    }
}
