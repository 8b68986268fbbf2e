//! Set work: the sessions that an admin has made for others under one label.

use std::sync::Arc;

use futures_util::future::{join_all, try_join_all};
use hanoi_puzzle::Puzzle;
use hanoi_puzzle::text::excerpt;

use super::reads::{Loaded, Sessions};
use super::uncancellable::uncancellable;
use crate::clock::now;
use crate::error::Error;
use crate::model::{Action, Caller, Counts, Scope, SessionId, Setup, Write};
use crate::sharing::Share;
use crate::store::{Assigned, State, StoredSession};

impl Sessions {
    /// Makes a session for each of `owners` who lacks one, and gives the ids of those that it made.
    pub async fn assign(
        self: &Arc<Self>,
        label: &str,
        puzzle: Puzzle,
        owners: &[Arc<str>],
        share: &Share,
    ) -> Result<Vec<SessionId>, Error> {
        let created_at = now();
        let setup = |owner: &Arc<str>| Setup {
            id: self.registry.unused_id(),
            puzzle,
            label: label.into(),
            owner: Some(Arc::clone(owner)),
            shared: false,
            assigned: true,
            created_at,
        };
        let (sessions, setups) = (Arc::clone(self), owners.iter().map(setup).collect());
        let (label, share) = (excerpt(label), share.clone());
        let work = async move {
            let _still_counted = share;
            sessions.make_assigned(setups, label).await
        };
        uncancellable(Box::pin(self.writes.track_future(work))).await
    }

    async fn make_assigned(
        &self,
        setups: Vec<Setup>,
        label: String,
    ) -> Result<Vec<SessionId>, Error> {
        let _creating = self.creating.read().await;
        let keys = match self.store.assign(setups.clone()).await? {
            Assigned::Done(keys) => keys,
            Assigned::OtherPuzzle => return Err(Error::LabelTaken(label)),
            Assigned::Full => return Err(Error::TooManySessions(self.max_sessions)),
        };
        let register = |(key, setup): (Option<_>, Setup)| {
            let state = State { head: setup.first_head(), counts: Counts::default(), end: None };
            Some(self.registry.add(StoredSession { key: key?, setup, state }).setup.id)
        };
        Ok(keys.into_iter().zip(setups).filter_map(register).collect())
    }

    /// All the set work under `label`, oldest first.
    pub async fn assigned(&self, label: &str, share: &Share) -> Result<Vec<Loaded>, Error> {
        Ok(self.list(Scope::Assigned(label.into()), 0, u32::MAX - 1, share).await?.0)
    }

    /// For each of the latest `count` labels: one of its sessions, and how many it has.
    pub async fn assignments(
        &self,
        count: u32,
        share: &Share,
    ) -> Result<Vec<(Loaded, u64)>, Error> {
        let listed =
            self.read(share, |store| async move { store.assignments(count).await }).await?;
        let found = try_join_all(listed.iter().map(|(id, _)| self.find_stored(*id))).await?;
        let pair = |(found, (_, students)): (Option<_>, _)| Some((found?, students));
        Ok(found.into_iter().zip(listed).filter_map(pair).collect())
    }

    /// Says how many sessions it deleted.
    pub async fn unassign(
        self: &Arc<Self>,
        label: &str,
        caller: &Caller,
        share: &Share,
    ) -> Result<u64, Error> {
        let delete = |Loaded { session, .. }| {
            self.write(
                Write::new(session.setup.id, caller.clone(), None, None, Action::Delete),
                share,
            )
        };
        let mut deleted = 0;
        for outcome in join_all(self.assigned(label, share).await?.into_iter().map(delete)).await {
            match outcome {
                Ok(_) => deleted += 1,
                Err(Error::SessionNotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(deleted)
    }
}
