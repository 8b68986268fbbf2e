//! A store in memory that several `Sessions` can share, and whose commits fail as a test says.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::sleep;

use crate::error::Error;
use crate::model::{Counts, Request, Revision, Scope, SessionId, Setup};
use crate::store::{
    Assigned, Change, Changed, Created, Effect, Idle, Latest, LogKey, News, Receipt, State, Store,
    StoredSession,
};

/// What becomes of one change.
#[derive(Clone, Copy)]
pub enum Fault {
    /// It is committed, and its caller is told that it failed.
    LoseReply,
    LoseChange,
    /// It reaches the store only after this long.
    Delay(Duration),
}

#[derive(Clone, Default)]
pub struct Tables {
    /// A session's key is its place here, from 1.
    sessions: Vec<(Setup, State, Vec<Revision>)>,
    receipts: HashMap<String, Receipt>,
}

#[derive(Default)]
pub struct FakeStore {
    pub tables: Mutex<Tables>,
    /// For the next changes, in order.
    pub faults: Mutex<VecDeque<Fault>>,
}

impl Tables {
    fn apply(&mut self, change: &Change) -> Changed {
        let (_, state, log) = &mut self.sessions[change.key as usize - 1];
        let has_receipt =
            change.request.as_ref().is_some_and(|it| self.receipts.contains_key(&*it.id));
        if has_receipt || state.head != change.after || state.end.is_some() {
            return Changed::Conflict;
        }
        self.receipts
            .extend(change.receipt().map(|(request, receipt)| (request.id.to_string(), receipt)));
        log.extend(change.revision().cloned());
        state.head = *change.head();
        if let Effect::Remove { end, .. } = change.effect {
            state.end = Some(end);
        }
        Changed::Done(None)
    }
}

#[tonic::async_trait]
impl Store for FakeStore {
    async fn create(&self, setup: Setup, _: Option<Request>) -> Result<Created, Error> {
        let state = State { head: setup.first_head(), counts: Counts::default(), end: None };
        let sessions = &mut self.tables.lock().sessions;
        sessions.push((setup, state, Vec::new()));
        Ok(Created::Done(sessions.len() as LogKey))
    }

    async fn change(&self, change: Change) -> Result<Changed, Error> {
        let fault = self.faults.lock().pop_front();
        match fault {
            Some(Fault::LoseChange) => return Err(Error::DatabaseUnavailable),
            Some(Fault::Delay(time)) => sleep(time).await,
            Some(Fault::LoseReply) | None => {}
        }
        let changed = self.tables.lock().apply(&change);
        if let Some(Fault::LoseReply) = fault {
            Err(Error::DatabaseUnavailable)
        } else {
            Ok(changed)
        }
    }

    async fn load(&self, id: SessionId, _: Option<(LogKey, State)>) -> Result<Latest, Error> {
        let tables = self.tables.lock();
        let found = (1..).zip(&tables.sessions).find(|(_, (setup, ..))| setup.id == id);
        Ok(found.map_or(Latest::Gone, |(key, (setup, state, _))| {
            Latest::Other(Box::new(StoredSession { key, setup: setup.clone(), state: *state }))
        }))
    }

    async fn receipt(&self, request: Request) -> Result<Option<Receipt>, Error> {
        Ok(self.tables.lock().receipts.get(&*request.id).copied())
    }

    async fn read_log(&self, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>, Error> {
        let mut log = self.tables.lock().sessions[key as usize - 1].2.clone();
        log.retain(|entry| (first.min(last)..=first.max(last)).contains(&entry.head.revision));
        log.sort_by_key(|entry| entry.head.revision.abs_diff(first));
        Ok(log)
    }

    async fn last_play_below(
        &self,
        key: LogKey,
        top: u64,
        moves: u64,
    ) -> Result<Option<u64>, Error> {
        let log = self.read_log(key, top, 1).await?;
        Ok(log
            .iter()
            .find(|entry| entry.undone == 0 && entry.below().moves < moves)
            .map(|entry| entry.head.revision))
    }

    /// It loses every hint, so only polling finds a change.
    async fn follow(&self, news: mpsc::Sender<News>) {
        while news.send(News::TimeToPoll).await.is_ok() {
            sleep(Duration::from_secs(1)).await;
        }
    }

    async fn add_counts(&self, _: LogKey, _: Counts) {}

    async fn assign(&self, _: Vec<Setup>) -> Result<Assigned, Error> {
        Err(Error::Internal)
    }

    async fn assignments(&self, _: u32) -> Result<Vec<(SessionId, u64)>, Error> {
        Err(Error::Internal)
    }

    async fn list(&self, _: Scope, _: LogKey, _: u32) -> Result<Vec<(LogKey, SessionId)>, Error> {
        Err(Error::Internal)
    }

    async fn idle(&self, _: Duration) -> Result<Idle, Error> {
        Ok(Idle::default())
    }

    async fn clean_up(&self) -> Result<bool, Error> {
        Ok(false)
    }

    async fn close(&self) {}
}
