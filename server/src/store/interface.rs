//! What a store is asked to do.

use std::any::Any;
use std::sync::{Arc, Weak};
use std::time::Duration;

use hanoi_proto::limits::MOVES_PER_MESSAGE;
use tokio::sync::mpsc;

use crate::error::Error;
use crate::model::{
    Counts, End, Fingerprint, Head, Millis, Request, Revision, Scope, SessionId, Setup,
};

/// Callers are promised ten minutes.
pub const RECEIPTS_KEPT: Duration = Duration::from_secs(15 * 60);
/// A read of the log stops at this many revisions, or with the one that passes this many moves.
pub const READ_REVISIONS: u64 = 256;
pub const READ_MOVES: usize = 16_384;
/// So no read has more moves than this.
pub const MOST_READ_MOVES: u64 = (READ_MOVES + MOVES_PER_MESSAGE) as u64;
/// One search of the log looks at this many revisions.
pub const SEARCHED_REVISIONS: u64 = 4096;
/// The most sessions that one search for idle ones looks at.
pub const IDLE_BATCH: usize = 256;

/// The `idle_since` of set work, which keeps it out of every search for idle sessions.
pub const NEVER_IDLE: Millis = i64::MAX as Millis;

/// A session's place in the order of creation, and its key in the log. It is never used again.
pub type LogKey = i64;

/// All of a session that changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub head: Head,
    pub counts: Counts,
    pub end: Option<End>,
}

impl State {
    /// Whether this can be `earlier`, or have come from it.
    pub fn follows(&self, earlier: &Self) -> bool {
        let is_same_log = self.head == earlier.head || self.head.revision > earlier.head.revision;
        is_same_log && (earlier.end.is_none() || self.end == earlier.end)
    }
}

pub struct StoredSession {
    pub key: LogKey,
    pub setup: Setup,
    pub state: State,
}

/// What a write with a request id came to.
#[derive(Clone, Copy)]
pub struct Receipt {
    pub fingerprint: Fingerprint,
    pub session: SessionId,
    /// The revision that it made, or else the one at which it was judged.
    pub revision: u64,
    pub refused: bool,
}

impl Receipt {
    pub fn of_creation(request: &Request, session: SessionId) -> Self {
        Self { fingerprint: request.fingerprint, session, revision: 0, refused: false }
    }
}

/// What a store has of a session, against what the server has.
pub enum Latest {
    Same,
    Other(Box<StoredSession>),
    Gone,
}

/// What a store that other servers write to tells this one.
pub enum News {
    /// Another server has changed these sessions. This is only a hint, which may be lost.
    Changed(Vec<SessionId>),
    /// Any session may have changed with no hint.
    TimeToPoll,
    /// It is time to call [`Store::keep_logs`].
    TimeToKeepLogs,
    /// The store has gone away, or has come back.
    Available(bool),
}

/// A decision about a session that exists.
#[derive(Clone)]
pub struct Change {
    pub key: LogKey,
    pub id: SessionId,
    /// The head that it was decided against.
    pub after: Head,
    pub request: Option<Request>,
    /// If the session has not been written to for this long, the change is not made.
    pub ttl: Option<Duration>,
    pub effect: Effect,
}

#[derive(Clone)]
pub enum Effect {
    Append(Arc<Revision>),
    /// The log stays for as long as `readers` is held, so that streams can finish.
    Remove {
        end: End,
        readers: Weak<dyn Any + Send + Sync>,
    },
    /// Only the receipt is stored, so that no late copy of the request can take effect.
    Refuse,
}

impl Change {
    pub fn revision(&self) -> Option<&Revision> {
        match &self.effect {
            Effect::Append(revision) => Some(revision),
            Effect::Remove { .. } | Effect::Refuse => None,
        }
    }

    /// The session's head once this is made.
    pub fn head(&self) -> &Head {
        self.revision().map_or(&self.after, |made| &made.head)
    }

    pub fn bytes(&self) -> usize {
        self.revision().map_or(0, |revision| revision.played.as_bytes().len())
    }

    pub fn receipt(&self) -> Option<(&Request, Receipt)> {
        let request = self.request.as_ref()?;
        let revision = self.head().revision;
        let refused = matches!(self.effect, Effect::Refuse);
        Some((
            request,
            Receipt { fingerprint: request.fingerprint, session: self.id, revision, refused },
        ))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changed {
    /// With the session's counts, if other servers may have added to them.
    Done(Option<Counts>),
    /// Nothing was written: the request has a receipt already, or the head is no longer the one
    /// that was decided against.
    Conflict,
    /// Nothing was written, because the session is past the `ttl` of the change.
    Expired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Created {
    Done(LogKey),
    /// The request has a receipt already, or the id is taken.
    Conflict,
    Full,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Assigned {
    /// For each session, its key, or `None` if its owner had that work already.
    Done(Vec<Option<LogKey>>),
    OtherPuzzle,
    Full,
}

#[derive(Default)]
pub struct Idle {
    /// Each with the revision at which it has rested.
    pub sessions: Vec<(SessionId, u64)>,
    pub has_more: bool,
}

/// A write returns once it is on disk, together with its receipt. One that fails is in doubt.
///
/// Its caller makes one write at a time to each session. The methods that have a default matter
/// only where other servers write too.
#[tonic::async_trait]
pub trait Store: Send + Sync {
    async fn create(&self, setup: Setup, request: Option<Request>) -> Result<Created, Error>;

    /// Makes those of `setups` whose owners lack that set work, or else none. They differ only in
    /// their ids and their owners.
    async fn assign(&self, setups: Vec<Setup>) -> Result<Assigned, Error>;

    /// For each of the latest `count` labels of set work: one of its sessions, and how many it has.
    async fn assignments(&self, count: u32) -> Result<Vec<(SessionId, u64)>, Error>;

    async fn change(&self, change: Change) -> Result<Changed, Error>;

    /// Costs no sync of its own, so a crash may lose it.
    async fn add_counts(&self, key: LogKey, more: Counts);

    async fn receipt(&self, request: Request) -> Result<Option<Receipt>, Error>;

    /// Up to `count` sessions with keys above `after`, in the order of their keys.
    async fn list(
        &self,
        scope: Scope,
        after: LogKey,
        count: u32,
    ) -> Result<Vec<(LogKey, SessionId)>, Error>;

    /// The revisions from `first` towards `last`, up or down, as far as one read goes.
    async fn read_log(&self, key: LogKey, first: u64, last: u64) -> Result<Vec<Revision>, Error>;

    /// Of the [`SEARCHED_REVISIONS`] up to `top`, the latest that played on fewer than `moves` standing moves.
    ///
    /// If move number `moves` stands at `top`, the first such revision down the log played it.
    async fn last_play_below(
        &self,
        key: LogKey,
        top: u64,
        moves: u64,
    ) -> Result<Option<u64>, Error>;

    /// Some of the sessions that have not been written to for `ttl`.
    async fn idle(&self, ttl: Duration) -> Result<Idle, Error>;

    /// Does a little of the work that nobody waits for, and says whether more is waiting.
    async fn clean_up(&self) -> Result<bool, Error>;

    /// The session as it is at some moment of this call. It may have ended a short while ago.
    async fn load(&self, _id: SessionId, _known: Option<(LogKey, State)>) -> Result<Latest, Error> {
        Ok(Latest::Same)
    }

    /// Comes before a watcher's first read, so that each later change is announced.
    async fn expect_watcher(&self, _id: SessionId) {}

    /// Keeps the logs of those of `keys` that have ended for a while longer.
    async fn keep_logs(&self, _keys: Vec<LogKey>) {}

    /// Sends news for as long as it runs.
    async fn follow(&self, _news: mpsc::Sender<News>) {}

    /// Later calls fail.
    async fn close(&self);
}
