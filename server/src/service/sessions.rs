//! The unary calls on one session.

use std::sync::Arc;

use hanoi_proto::{limits, v1};
use hanoi_puzzle::text::excerpt;
use hanoi_puzzle::{Peg, Puzzle, Rules};

use super::context::{Call, Handlers};
use super::fields::{at_most, request_id, within_move_limit};
use crate::error::Error;
use crate::model::{Action, Caller, Counts, Creation, SessionId, Write};
use crate::sessions::Answer;

impl Call {
    fn write(
        &self,
        id: SessionId,
        request_id: Option<Arc<str>>,
        expected: Option<u64>,
        action: Action,
    ) -> Write {
        let is_retry = self.is_retry && request_id.is_some();
        Write { is_retry, ..Write::new(id, self.caller.clone(), request_id, expected, action) }
    }

    /// The reply to a submission holds all that any write has to say.
    async fn reply(&self, answer: Answer) -> Result<v1::SubmitMovesResponse, Error> {
        let Answer { loaded, accepted, refusal } = answer;
        Ok(v1::SubmitMovesResponse {
            session: Some(self.message(loaded.ok_or(Error::Internal)?).await?),
            accepted,
            refusal: refusal.map(|refusal| v1::Refusal::after(accepted, &refusal)),
        })
    }
}

impl Handlers {
    pub(super) async fn create(
        &self,
        call: Call,
        request: v1::CreateSessionRequest,
    ) -> Result<v1::CreateSessionResponse, Error> {
        at_most("label", &request.label, limits::LABEL_BYTES)?;
        let creation = Creation {
            puzzle: request.puzzle.unwrap_or_default().resolve()?,
            request_id: request_id(request.request_id)?,
            for_name: self.owner_to_be(&call.caller, &request.owner)?,
            label: request.label.into(),
            shared: request.shared,
            caller: call.caller.clone(),
        };
        let answer = self.sessions.create(Box::new(creation), &call.share).await?;
        Ok(v1::CreateSessionResponse { session: call.reply(answer).await?.session })
    }

    fn owner_to_be(&self, caller: &Caller, owner: &str) -> Result<Option<Arc<str>>, Error> {
        if owner.is_empty() {
            return Ok(None);
        }
        caller.must_be_admin("make a session for someone else")?;
        let known = self.access.names().into_iter().find(|(name, _)| **name == *owner);
        known.map(|(name, _)| Some(name)).ok_or_else(|| Error::UnknownName(excerpt(owner)))
    }

    pub(super) async fn get(
        &self,
        call: Call,
        request: v1::GetSessionRequest,
    ) -> Result<v1::GetSessionResponse, Error> {
        let loaded = self.sessions.get(request.session_id.parse()?).await?;
        let setup = &loaded.session.setup;
        let may_play = Some(call.caller.may_play(setup).is_ok());
        let permitted_steps = permitted_steps(&setup.puzzle);
        Ok(v1::GetSessionResponse {
            session: Some(call.message(loaded).await?),
            may_play,
            permitted_steps,
        })
    }

    pub(super) async fn delete(
        &self,
        call: Call,
        request: v1::DeleteSessionRequest,
    ) -> Result<v1::DeleteSessionResponse, Error> {
        let (id, request_id) = (request.session_id.parse()?, request_id(request.request_id)?);
        let write = call.write(id, request_id, request.expected_revision, Action::Delete);
        self.sessions.write(write, &call.share).await?;
        Ok(v1::DeleteSessionResponse {})
    }

    pub(super) async fn submit(
        &self,
        call: Call,
        request: v1::SubmitMovesRequest,
    ) -> Result<v1::SubmitMovesResponse, Error> {
        within_move_limit(request.moves.len())?;
        if request.moves.is_empty() {
            return Err(Error::invalid("moves is empty; send at least one"));
        }
        let (id, request_id) = (request.session_id.parse()?, request_id(request.request_id)?);
        let action = Action::Play(request.moves.into_iter().map(Into::into).collect());
        let write = call.write(id, request_id, request.expected_revision, action);
        call.reply(self.sessions.write(write, &call.share).await?).await
    }

    pub(super) async fn undo(
        &self,
        call: Call,
        request: v1::UndoMovesRequest,
    ) -> Result<v1::UndoMovesResponse, Error> {
        let (id, request_id) = (request.session_id.parse()?, request_id(request.request_id)?);
        let action = Action::Undo(request.count.max(1));
        let write = call.write(id, request_id, request.expected_revision, action);
        let answer = self.sessions.write(write, &call.share).await?;
        Ok(v1::UndoMovesResponse { session: call.reply(answer).await?.session })
    }

    pub(super) async fn hint(
        &self,
        call: Call,
        request: v1::GetHintRequest,
    ) -> Result<v1::GetHintResponse, Error> {
        let mut loaded = self.sessions.get(request.session_id.parse()?).await?;
        let view = call.view(Arc::clone(&loaded.session)).await?;
        let best = view.guide.solve(&loaded.state.head.state)?.moves().next();
        let best = best.ok_or(Error::AlreadySolved)?;
        if call.caller.may_play(&loaded.session.setup).is_ok() {
            self.sessions.count(&mut loaded, Counts { hints: 1, ..Counts::default() }).await;
        }
        let session = view.at(&loaded.state.head, loaded.state.counts);
        Ok(v1::GetHintResponse { r#move: Some(best.into()), session: Some(session) })
    }
}

fn permitted_steps(puzzle: &Puzzle) -> Vec<v1::Move> {
    if puzzle.rules() == Rules::Classic {
        return Vec::new();
    }
    let pegs = || Peg::all(puzzle.pegs());
    let steps = pegs().flat_map(|from| pegs().map(move |to| (from, to)));
    let steps = steps.filter(|(from, to)| from != to && puzzle.rules().permits(*from, *to));
    let number = |peg: Peg| peg.number().into();
    steps
        .map(|(from, to)| v1::Move { disk: 0, from_peg: number(from), to_peg: number(to) })
        .collect()
}
