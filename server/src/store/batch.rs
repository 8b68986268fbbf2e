//! The writes of one transaction: judged in order, and kept from view until they are committed.

use std::collections::HashMap;
use std::sync::Arc;

use hanoi_puzzle::{Attempt, Puzzle, Refusal};
use rusqlite::Connection;

use super::chores::Chores;
use super::rows::{self, Receipt};
use super::write::{Action, Write, Written};
use crate::error::Error;
use crate::session::{End, Head, Live, Millis, Registry, Revision, Session, SessionId};
use crate::telemetry;

enum Effect {
    Created(Arc<Session>),
    Advanced(Arc<Session>, Revision),
    Refused(Refusal),
    Ended(Arc<Session>, End),
}

pub(super) struct Batch<'a> {
    db: &'a Connection,
    registry: &'a Registry,
    now: Millis,
    /// Sessions as this transaction has left them, with `None` for one that it deleted.
    staged: HashMap<SessionId, Option<(Arc<Session>, Head)>>,
    sessions: usize,
    max_sessions: u32,
    effects: Vec<Effect>,
}

impl<'a> Batch<'a> {
    pub fn new(db: &'a Connection, registry: &'a Registry, max_sessions: u32, now: Millis) -> Self {
        let (staged, effects) = (HashMap::new(), Vec::new());
        Self { db, registry, now, staged, sessions: registry.len(), max_sessions, effects }
    }

    /// A storage error leaves the transaction half done, so the caller must abandon it. Any other
    /// error is this write's own, and has changed nothing.
    pub fn apply(&mut self, write: &Write) -> Result<Written, Error> {
        let name = write.caller.name();
        let request = write.request_id.as_deref().map(|id| {
            (rows::Request { id, by: name, target: write.target() }, write.fingerprint())
        });
        if let Some((request, fingerprint)) = &request
            && let Some(receipt) = rows::receipt(self.db, request)?
        {
            return match receipt.fingerprint == *fingerprint {
                true => self.repeat(write, &receipt),
                false => Err(Error::RequestIdReused),
            };
        }

        let (written, effect_on) = match &write.action {
            Action::Create { puzzle, label, shared } => {
                let session = self.create(puzzle, label, name.cloned(), *shared)?;
                let id = session.id;
                (Written::at(Arc::clone(&session), session.first_head()), Some((id, 0)))
            }
            Action::Play(id, attempts) => self.play(write, *id, attempts)?,
            Action::Undo(id, count) => {
                let (session, head) = self.for_writing(write, *id)?;
                let fetch = |revision| Ok(rows::revision(self.db, session.key, revision)?);
                let revision =
                    head.undo(&session.puzzle, *count, name.cloned(), self.now, fetch)?;
                let head = self.append(&session, revision)?;
                (Written::at(session, head), Some((*id, head.revision)))
            }
            Action::Delete(id) => {
                let (session, head) = self.for_writing(write, *id)?;
                self.remove(session, End::Deleted)?;
                (Written::Deleted, Some((*id, head.revision)))
            }
        };
        if let (Some((request, fingerprint)), Some((session, revision))) = (request, effect_on) {
            rows::insert_receipt(
                self.db,
                &request,
                &Receipt { fingerprint, session, revision },
                self.now,
            )?;
        }
        Ok(written)
    }

    /// Makes the writes visible. Call it only once the transaction is committed.
    pub fn publish(self, chores: &mut Chores) {
        for effect in self.effects {
            match effect {
                Effect::Created(session) => {
                    chores.created(&session);
                    self.registry.insert(session);
                }
                Effect::Advanced(session, revision) => {
                    telemetry::moves_accepted(revision.played.len());
                    session.live.advance(revision);
                }
                Effect::Refused(refusal) => telemetry::move_refused(&refusal),
                Effect::Ended(session, end) => {
                    self.registry.remove(session.id);
                    session.live.end(end);
                    chores.deleted(&session);
                }
            }
        }
        telemetry::sessions(self.sessions);
    }

    fn current(&self, id: SessionId) -> Option<(Arc<Session>, Head)> {
        self.staged.get(&id).cloned().unwrap_or_else(|| {
            let session = self.registry.get(id)?;
            let head = session.live.head();
            Some((session, head))
        })
    }

    fn for_writing(&self, write: &Write, id: SessionId) -> Result<(Arc<Session>, Head), Error> {
        let (session, head) = self.current(id).ok_or_else(|| id.not_found())?;
        match write.action {
            Action::Delete(_) => write.caller.may_delete(&session)?,
            _ => write.caller.may_play(&session)?,
        }
        match write.expected_revision {
            Some(expected) if expected != head.revision => {
                Err(Error::StaleRevision { expected, actual: head.revision })
            }
            _ => Ok((session, head)),
        }
    }

    /// The first answer to a write that is being retried, worked out again from the log.
    fn repeat(&self, write: &Write, receipt: &Receipt) -> Result<Written, Error> {
        let attempts: &[Attempt] = match &write.action {
            Action::Delete(_) => return Ok(Written::Deleted),
            Action::Play(_, attempts) => attempts,
            _ => &[],
        };
        let (session, _) =
            self.current(receipt.session).ok_or_else(|| receipt.session.not_found())?;
        if receipt.revision == 0 {
            let head = session.first_head();
            return Ok(Written::at(session, head));
        }
        let Revision { head, played, .. } = rows::revision(self.db, session.key, receipt.revision)?;
        let mut state = head.state;
        let refusal = attempts
            .get(played.len())
            .and_then(|next| session.puzzle.play_in_session(&mut state, *next).err());
        Ok(Written::Session { session, head, accepted: played.len() as u64, refusal })
    }

    fn create(
        &mut self,
        puzzle: &Puzzle,
        label: &str,
        owner: Option<Arc<str>>,
        shared: bool,
    ) -> Result<Arc<Session>, Error> {
        if self.sessions >= self.max_sessions as usize {
            return Err(Error::TooManySessions(self.max_sessions));
        }
        let mut id = SessionId::random();
        while self.current(id).is_some() {
            id = SessionId::random();
        }
        let head = Head::first(puzzle, self.now);
        let mut session = Session {
            key: 0,
            id,
            puzzle: *puzzle,
            label: label.into(),
            owner,
            shared,
            created_at: self.now,
            live: Live::new(head),
        };
        session.key = rows::insert_session(self.db, &session)?;

        let session = Arc::new(session);
        self.sessions += 1;
        self.staged.insert(id, Some((Arc::clone(&session), head)));
        self.effects.push(Effect::Created(Arc::clone(&session)));
        Ok(session)
    }

    fn play(
        &mut self,
        write: &Write,
        id: SessionId,
        attempts: &[Attempt],
    ) -> Result<(Written, Option<(SessionId, u64)>), Error> {
        let (session, mut head) = self.for_writing(write, id)?;
        let (revision, refusal) =
            head.play(&session.puzzle, attempts, write.caller.name().cloned(), self.now)?;
        let accepted = revision.as_ref().map_or(0, |revision| revision.played.len() as u64);
        if let Some(revision) = revision {
            head = self.append(&session, revision)?;
        }
        self.effects.extend(refusal.map(Effect::Refused));
        Ok((
            Written::Session { session, head, accepted, refusal },
            (accepted > 0).then_some((id, head.revision)),
        ))
    }

    fn append(&mut self, session: &Arc<Session>, revision: Revision) -> Result<Head, Error> {
        rows::insert_revision(self.db, session.key, &revision)?;
        let head = revision.head;
        self.staged.insert(session.id, Some((Arc::clone(session), head)));
        self.effects.push(Effect::Advanced(Arc::clone(session), revision));
        Ok(head)
    }

    pub fn remove(&mut self, session: Arc<Session>, end: End) -> Result<(), Error> {
        rows::move_to_trash(self.db, session.key)?;
        self.sessions -= 1;
        self.staged.insert(session.id, None);
        self.effects.push(Effect::Ended(session, end));
        Ok(())
    }
}
