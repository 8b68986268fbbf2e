//! The unary calls on sessions.

use std::sync::Arc;

use hanoi_proto::{limits, v1};

use super::view::View;
use super::{Referee, within_move_limit};
use crate::access::Caller;
use crate::error::Error;
use crate::session::Session;
use crate::store::{Action, Write, Written};

const DEFAULT_PAGE_SIZE: u32 = 100;

impl Referee {
    pub(super) async fn create(
        &self,
        caller: Caller,
        request: v1::CreateSessionRequest,
    ) -> Result<v1::CreateSessionResponse, Error> {
        let v1::CreateSessionRequest { puzzle, label, shared, request_id } = request;
        at_most("label", &label, limits::LABEL_BYTES)?;
        let puzzle = Box::new(puzzle.unwrap_or_default().resolve()?);
        let written =
            self.write(caller, request_id, None, Action::Create { puzzle, label, shared }).await?;
        Ok(v1::CreateSessionResponse { session: written.session })
    }

    pub(super) async fn get(
        &self,
        request: v1::GetSessionRequest,
    ) -> Result<v1::GetSessionResponse, Error> {
        let view = self.view(self.store.session(&request.session_id)?).await?;
        Ok(v1::GetSessionResponse { session: Some(view.now()) })
    }

    pub(super) async fn list(
        &self,
        caller: Caller,
        request: v1::ListSessionsRequest,
    ) -> Result<v1::ListSessionsResponse, Error> {
        let scope = caller
            .may_list(Some(request.owner).filter(|owner| !owner.is_empty()), request.all_owners)?;
        let after = match request.page_token.as_str() {
            "" => 0,
            token => token.parse().map_err(|_| {
                Error::InvalidRequest("page_token is not from a page of this list".into())
            })?,
        };
        let size = if request.page_size == 0 {
            DEFAULT_PAGE_SIZE
        } else {
            request.page_size.min(limits::PAGE_SIZE)
        };

        // One more than the page shows whether there is a next.
        let mut found = self.store.list(scope, after, size + 1).await?;
        let has_more = found.len() > size as usize;
        found.truncate(size as usize);
        let next_page_token = found.last().filter(|_| has_more).map(|last| last.key.to_string());
        let mut sessions = Vec::with_capacity(found.len());
        for session in found {
            sessions.push(self.view(session).await?.now());
            tokio::task::coop::consume_budget().await;
        }
        Ok(v1::ListSessionsResponse {
            sessions,
            next_page_token: next_page_token.unwrap_or_default(),
        })
    }

    pub(super) async fn delete(
        &self,
        caller: Caller,
        request: v1::DeleteSessionRequest,
    ) -> Result<v1::DeleteSessionResponse, Error> {
        let action = Action::Delete(request.session_id.parse()?);
        self.write(caller, request.request_id, request.expected_revision, action).await?;
        Ok(v1::DeleteSessionResponse {})
    }

    pub(super) async fn submit(
        &self,
        caller: Caller,
        request: v1::SubmitMovesRequest,
    ) -> Result<v1::SubmitMovesResponse, Error> {
        within_move_limit(request.moves.len())?;
        if request.moves.is_empty() {
            return Err(Error::InvalidRequest("moves is empty; send at least one".into()));
        }
        let action = Action::Play(
            request.session_id.parse()?,
            request.moves.into_iter().map(Into::into).collect(),
        );
        self.write(caller, request.request_id, request.expected_revision, action).await
    }

    pub(super) async fn undo(
        &self,
        caller: Caller,
        request: v1::UndoMovesRequest,
    ) -> Result<v1::UndoMovesResponse, Error> {
        let action = Action::Undo(request.session_id.parse()?, request.count.max(1));
        let written =
            self.write(caller, request.request_id, request.expected_revision, action).await?;
        Ok(v1::UndoMovesResponse { session: written.session })
    }

    pub(super) async fn hint(
        &self,
        request: v1::GetHintRequest,
    ) -> Result<v1::GetHintResponse, Error> {
        let view = self.view(self.store.session(&request.session_id)?).await?;
        let head = view.session.live.head();
        let best = view.guide.solve(&head.state)?.moves().next().ok_or(Error::AlreadySolved)?;
        Ok(v1::GetHintResponse { r#move: Some(best.into()), session: Some(view.at(&head)) })
    }

    /// The reply to a submission holds all that any write has to say.
    async fn write(
        &self,
        caller: Caller,
        request_id: String,
        expected_revision: Option<u64>,
        action: Action,
    ) -> Result<v1::SubmitMovesResponse, Error> {
        at_most("request_id", &request_id, limits::REQUEST_ID_BYTES)?;
        let request_id = Some(request_id).filter(|id| !id.is_empty());
        match self.store.write(Write { caller, request_id, expected_revision, action }).await? {
            Written::Deleted => Ok(v1::SubmitMovesResponse::default()),
            Written::Session { session, head, accepted, refusal } => Ok(v1::SubmitMovesResponse {
                session: Some(self.view(session).await?.at(&head)),
                accepted,
                refusal: refusal.map(|refusal| v1::Refusal::after(accepted, &refusal)),
            }),
        }
    }

    pub(super) async fn view(&self, session: Arc<Session>) -> Result<View, Error> {
        Ok(View::new(self.workers.guide(&session.puzzle).await?, session))
    }
}

fn at_most(field: &str, text: &str, bytes: usize) -> Result<(), Error> {
    match text.len() <= bytes {
        true => Ok(()),
        false => Err(Error::InvalidRequest(format!(
            "{field} has {} bytes; the limit is {bytes}",
            text.len()
        ))),
    }
}
