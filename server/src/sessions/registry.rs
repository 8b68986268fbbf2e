//! The table of live sessions.

use std::sync::Arc;

use dashmap::DashMap;

use super::live::Session;
use crate::model::SessionId;
use crate::store::StoredSession;

/// No guard of the map leaves this file: one held across an await would deadlock.
#[derive(Debug, Default)]
pub struct Registry(DashMap<SessionId, Arc<Session>>);

impl Registry {
    pub fn get(&self, id: SessionId) -> Option<Arc<Session>> {
        self.0.get(&id).map(|session| Arc::clone(&session))
    }

    /// If the session is here already, that one stays.
    pub fn add(&self, stored: StoredSession) -> Arc<Session> {
        Arc::clone(&self.0.entry(stored.setup.id).or_insert_with(|| Session::new(stored)))
    }

    pub fn remove(&self, id: SessionId) {
        self.0.remove(&id);
    }

    pub fn unused_id(&self) -> SessionId {
        loop {
            let id = SessionId::random();
            if !self.0.contains_key(&id) {
                return id;
            }
        }
    }
}
