//! The table of live sessions: all of them with SQLite, and a cache with PostgreSQL.

use std::sync::Arc;

use dashmap::DashMap;

use super::live::Session;
use crate::error::Error;
use crate::model::SessionId;
use crate::store::StoredSession;

/// No guard of the map leaves this file: one held across an await would deadlock.
#[derive(Debug, Default)]
pub struct Registry {
    sessions: DashMap<SessionId, Arc<Session>>,
    /// With none, it keeps every session.
    capacity: Option<usize>,
}

fn is_in_use(session: &Arc<Session>) -> bool {
    Arc::strong_count(session) > 1
}

impl Registry {
    /// One that forgets sessions that are not in use, to stay within `capacity`.
    pub fn cache(capacity: usize) -> Self {
        Self { sessions: DashMap::new(), capacity: Some(capacity) }
    }

    pub fn get(&self, id: SessionId) -> Option<Arc<Session>> {
        self.sessions.get(&id).map(|session| Arc::clone(&session))
    }

    /// If the session is here already, that one stays.
    pub fn add(&self, stored: StoredSession) -> Arc<Session> {
        if self.capacity.is_some_and(|capacity| self.sessions.len() >= capacity) {
            // A miss costs one row of a grouped read, so chance chooses well enough.
            self.sessions.retain(|_, session| is_in_use(session) || rand::random_ratio(3, 4));
        }
        Arc::clone(&self.sessions.entry(stored.setup.id).or_insert_with(|| Session::new(stored)))
    }

    pub fn remove(&self, session: &Arc<Session>) {
        self.sessions.remove_if(&session.setup.id, |_, held| Arc::ptr_eq(held, session));
    }

    /// A cache keeps a session that has ended, so that its log is kept for the streams that hold it.
    pub fn note_ended(&self, session: &Arc<Session>) {
        if self.capacity.is_none() {
            self.remove(session);
        }
    }

    /// The sessions that some call or stream holds.
    pub fn in_use(&self) -> Vec<Arc<Session>> {
        self.sessions
            .iter()
            .filter(|entry| is_in_use(entry))
            .map(|entry| Arc::clone(&entry))
            .collect()
    }

    pub fn abandon_all(&self, why: &Error) {
        self.sessions.retain(|_, session| {
            session.abandon(why.clone());
            false
        });
    }

    pub fn unused_id(&self) -> SessionId {
        loop {
            let id = SessionId::random();
            if !self.sessions.contains_key(&id) {
                return id;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use hanoi_puzzle::Spec;

    use super::*;
    use crate::model::Setup;
    use crate::store::State;

    #[test]
    fn a_cache_stays_within_its_capacity_and_keeps_what_is_in_use() {
        let (registry, puzzle) = (Registry::cache(100), Spec::default().resolve().unwrap());
        let add = |id| {
            let setup = Setup {
                id: SessionId(id),
                puzzle,
                label: "".into(),
                owner: None,
                shared: false,
                assigned: false,
                created_at: 0,
            };
            let state = State { head: setup.first_head(), counts: Default::default(), end: None };
            registry.add(StoredSession { key: 0, setup, state })
        };
        let held = add(0);
        for id in 1..10_000 {
            add(id);
            assert!(registry.sessions.len() <= 100);
        }
        assert!(Arc::ptr_eq(&registry.get(SessionId(0)).unwrap(), &held));
    }
}
