//! Carrying out a write: decide against the live head, have the store commit, and only then show it.
//!
//! Most writes are no retry, so a receipt is looked for only when the store reports a conflict,
//! or when the write would change nothing.

use std::sync::{Arc, Weak};

use hanoi_puzzle::Refusal;
use tokio_util::sync::CancellationToken;

use super::live::Session;
use super::reads::{Loaded, Sessions};
use super::uncancellable::uncancellable;
use crate::clock::now;
use crate::error::Error;
use crate::model::decide::{self, Decision, Facts};
use crate::model::{Action, Counts, Creation, End, Head, Request, Setup, Write};
use crate::sharing::Share;
use crate::store::{Change, Changed, Created, Effect, Receipt, State, StoredSession};
use crate::telemetry;

/// Judging more moves than this would keep other calls from their thread.
const MOVES_JUDGED_IN_PLACE: usize = 4096;
/// How often a write may lose a race with other servers.
const TRIES: usize = 100;

/// What a write came to.
pub struct Answer {
    /// The session just after it, unless it is gone.
    pub loaded: Option<Loaded>,
    pub accepted: u64,
    pub refusal: Option<Refusal>,
}

impl Answer {
    const GONE: Self = Self { loaded: None, accepted: 0, refusal: None };

    fn at(session: Arc<Session>, state: State, accepted: usize, refusal: Option<Refusal>) -> Self {
        Self { loaded: Some(Loaded { session, state }), accepted: accepted as u64, refusal }
    }
}

/// A write to a session that exists, on its way through the server.
struct Job {
    write: Arc<Write>,
    /// What a deletion is recorded as.
    end: End,
    /// The write counts against its user's share until it is done, even if they leave.
    share: Share,
    caller_left: CancellationToken,
}

/// A write is not cancelled with its call, which could leave memory and store apart.
impl Sessions {
    pub async fn create(
        self: &Arc<Self>,
        creation: Box<Creation>,
        share: &Share,
    ) -> Result<Answer, Error> {
        let (sessions, share) = (Arc::clone(self), share.clone());
        let work = async move { sessions.make_session(&creation, &share).await };
        uncancellable(Box::pin(self.writes.track_future(work))).await
    }

    pub async fn write(self: &Arc<Self>, write: Write, share: &Share) -> Result<Answer, Error> {
        self.write_ending_as(write, End::Deleted, share).await
    }

    pub(super) async fn write_ending_as(
        self: &Arc<Self>,
        write: Write,
        end: End,
        share: &Share,
    ) -> Result<Answer, Error> {
        let (sessions, caller_left) = (Arc::clone(self), CancellationToken::new());
        let _caller = caller_left.clone().drop_guard();
        let job = Job { write: Arc::new(write), end, share: share.clone(), caller_left };
        let work = async move { sessions.change_session(&job).await };
        uncancellable(Box::pin(self.writes.track_future(work))).await
    }

    async fn make_session(&self, creation: &Creation, share: &Share) -> Result<Answer, Error> {
        let request = creation.request();
        for _ in 0..TRIES {
            let setup = Setup {
                id: self.registry.unused_id(),
                puzzle: creation.puzzle,
                label: creation.label.clone(),
                owner: creation.owner(),
                shared: creation.shared,
                assigned: false,
                created_at: now(),
            };
            let creating = self.creating.read().await;
            let created = self.store.create(setup.clone(), request.clone()).await?;
            if let Created::Done(key) = created {
                let state =
                    State { head: setup.first_head(), counts: Counts::default(), end: None };
                let session = self.registry.add(StoredSession { key, setup, state });
                return Ok(Answer::at(session, state, 0, None));
            }
            drop(creating);
            if let Some(Receipt { session: id, .. }) = self.receipt(request.as_ref(), share).await?
            {
                let Loaded { session, state } =
                    self.find_stored(id).await?.ok_or(id.not_found())?;
                let (head, counts) = (session.setup.first_head(), Counts::default());
                return Ok(Answer::at(session, State { head, counts, ..state }, 0, None));
            }
            if created == Created::Full {
                return Err(Error::TooManySessions(self.max_sessions));
            }
        }
        Err(Error::Internal)
    }

    async fn change_session(&self, job: &Job) -> Result<Answer, Error> {
        let Job { write, caller_left, .. } = job;
        let (id, not_found) = (write.session, || write.session.not_found());
        let Some(session) = self.cached_or_found(id).await? else {
            return self.repeat(job).await?.ok_or_else(not_found);
        };
        let _write_lock = tokio::select! {
            biased;
            locked = session.write_lock.lock() => locked,
            () = caller_left.cancelled() => return Err(Error::DeadlineExceeded),
        };
        // An undo reads the log below its head, which a database that has gone back may lack.
        let fresh =
            if matches!(write.action, Action::Undo(_)) { self.find(id).await? } else { None };
        let mut loaded = fresh
            .unwrap_or_else(|| Loaded { state: session.state(), session: Arc::clone(&session) });
        // Nobody waits for a cancelled write, so it may as well be absent.
        for _ in (0..TRIES).take_while(|_| !caller_left.is_cancelled()) {
            if loaded.state.end.is_some() {
                return self.repeat(job).await?.ok_or_else(not_found);
            }
            if let Some(answer) = self.try_write(loaded, job).await? {
                return Ok(answer);
            }
            loaded = self.find(id).await?.ok_or_else(not_found)?;
        }
        Err(Error::Busy("other writes to this session keep coming first"))
    }

    /// Gives no answer if another server has changed the session since it was loaded.
    async fn try_write(&self, loaded: Loaded, job: &Job) -> Result<Option<Answer>, Error> {
        let (Loaded { session, state }, Job { write, end, .. }) = (&loaded, job);
        let end = *end;
        let facts = self.facts(session, state.head, job).await?;
        let (effect, judged) = match self.decide(session, state.head, job, facts).await? {
            Ok(Decision::Append(revision, refusal)) => (Effect::Append(revision), Ok(refusal)),
            Ok(Decision::Delete) => {
                (Effect::Remove { end, readers: Arc::downgrade(session) as Weak<_> }, Ok(None))
            }
            Ok(Decision::Refuse(refusal)) => (Effect::Refuse, Ok(Some(refusal))),
            Err(error) => (Effect::Refuse, Err(error)),
        };
        let changed = match effect {
            Effect::Refuse if !write.is_retry => self.check_unchanged(&loaded, job).await?,
            _ => {
                let (key, id, request) = (session.key, write.session, write.request.clone());
                let can_expire =
                    !session.setup.assigned && !matches!(effect, Effect::Remove { .. });
                let (ttl, effect) = (self.ttl.filter(|_| can_expire), effect.clone());
                self.store
                    .change(Change { key, id, after: state.head, request, ttl, effect })
                    .await?
            }
        };
        let mut state = match changed {
            Changed::Done(counts) => State { counts: counts.unwrap_or(state.counts), ..*state },
            Changed::Conflict => return self.repeat(job).await,
            // The search for idle sessions has yet to reach it, and will delete it.
            Changed::Expired => return Err(write.session.not_found()),
        };
        let accepted = match effect {
            Effect::Append(revision) => {
                state.head = revision.head;
                session.advance(Arc::clone(&revision));
                revision.played.len()
            }
            Effect::Remove { .. } => {
                session.end(end);
                self.registry.note_ended(session);
                return Ok(Some(Answer::GONE));
            }
            Effect::Refuse => 0,
        };
        Ok(Some(self.judged(session, state, accepted, judged?).await))
    }

    /// What the store would say to a change that stores nothing, at the cost of no sync.
    async fn check_unchanged(
        &self,
        loaded: &Loaded,
        Job { write, share, .. }: &Job,
    ) -> Result<Changed, Error> {
        let latest = self.find(write.session).await?.map(|found| found.state);
        let same = latest.filter(|latest| latest.head == loaded.state.head && latest.end.is_none());
        Ok(match same {
            Some(same) if self.receipt(write.request.as_ref(), share).await?.is_none() => {
                Changed::Done(Some(same.counts))
            }
            _ => Changed::Conflict,
        })
    }

    /// Reads from the log what `decide` needs. It holds this session's write lock, and blocks no other session.
    async fn facts(&self, session: &Session, head: Head, job: &Job) -> Result<Facts, Error> {
        let mut last_kept = None;
        if let Some(kept) = decide::last_kept_move(&session.setup, &head, &job.write) {
            let search = Box::pin(self.player_of(session, head.standing, kept, &job.share));
            last_kept = Some(
                job.caller_left
                    .run_until_cancelled(search)
                    .await
                    .ok_or(Error::DeadlineExceeded)??,
            );
        }
        Ok(Facts { now: now(), last_kept })
    }

    /// The inner error is the write's own fault, and the outer one the server's.
    async fn decide(
        &self,
        session: &Arc<Session>,
        head: Head,
        Job { write, share, .. }: &Job,
        facts: Facts,
    ) -> Result<Result<Decision, Error>, Error> {
        if write.attempts().len() <= MOVES_JUDGED_IN_PLACE {
            return Ok(decide::decide(&session.setup, &head, write, &facts));
        }
        let (session, write) = (Arc::clone(session), Arc::clone(write));
        Box::pin(share.slice(move || decide::decide(&session.setup, &head, &write, &facts))).await
    }

    /// Counts what the referee did, and makes the answer.
    async fn judged(
        &self,
        session: &Arc<Session>,
        state: State,
        accepted: usize,
        refusal: Option<Refusal>,
    ) -> Answer {
        let mut loaded = Loaded { session: Arc::clone(session), state };
        telemetry::moves_accepted(accepted);
        if let Some(refusal) = &refusal {
            telemetry::move_refused(refusal);
            self.count(&mut loaded, Counts { refused: 1, ..Counts::default() }).await;
        }
        Answer { loaded: Some(loaded), accepted: accepted as u64, refusal }
    }

    async fn receipt(
        &self,
        request: Option<&Request>,
        share: &Share,
    ) -> Result<Option<Receipt>, Error> {
        let Some(request) = request else { return Ok(None) };
        let asked = request.clone();
        match Box::pin(self.read(share, |store| async move { store.receipt(asked).await })).await? {
            Some(receipt) if receipt.fingerprint != request.fingerprint => {
                Err(Error::RequestIdReused)
            }
            found => Ok(found),
        }
    }

    /// If the write has a receipt, its first answer, worked out again from the log.
    async fn repeat(&self, job: &Job) -> Result<Option<Answer>, Error> {
        let Job { write, share, .. } = job;
        let Some(receipt) = self.receipt(write.request.as_ref(), share).await? else {
            return Ok(None);
        };
        if matches!(write.action, Action::Delete) && !receipt.refused {
            return Ok(Some(Answer::GONE));
        }
        let Loaded { session, state } = self.get(write.session).await?;
        if receipt.refused {
            let head = self.head_at(&session, receipt.revision, share).await?;
            let facts = self.facts(&session, head, job).await?;
            let Decision::Refuse(refusal) = self.decide(&session, head, job, facts).await?? else {
                return Err(Error::RequestIdReused);
            };
            return Ok(Some(Answer::at(session, State { head, ..state }, 0, Some(refusal))));
        }
        let made = self.revision(&session, receipt.revision, share).await?;
        let refusal = decide::refusal_of_retry(&session.setup, write, &made);
        Ok(Some(Answer::at(
            session,
            State { head: made.head, ..state },
            made.played.len(),
            refusal,
        )))
    }
}
