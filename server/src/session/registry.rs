//! The table of live sessions.

use std::sync::Arc;

use dashmap::DashMap;

use super::{Session, SessionId};

/// No guard of the map leaves this file: one held across an await would deadlock.
#[derive(Clone, Debug, Default)]
pub struct Registry(Arc<DashMap<SessionId, Arc<Session>>>);

impl Registry {
    pub fn get(&self, id: SessionId) -> Option<Arc<Session>> {
        self.0.get(&id).map(|session| Arc::clone(&session))
    }

    pub fn insert(&self, session: Arc<Session>) {
        self.0.insert(session.id, session);
    }

    pub fn remove(&self, id: SessionId) {
        self.0.remove(&id);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
