//! The calls that need no resuming. Each write carries a request id, so a retry is applied once.

use std::sync::Arc;
use std::time::UNIX_EPOCH;

use hanoi_proto::v1;
use hanoi_puzzle::grade::Judgement;
use hanoi_puzzle::notation::MoveList;
use hanoi_puzzle::{Attempt, Move, Puzzle};
use tonic::{Response, Status};

use super::error::{Error, ErrorKind, Result};
use super::retry::CallKind;
use super::servers::{Client, Remote};
use super::snapshot::Snapshot;

const CHECK_BATCH: usize = 65_536;

/// What became of some moves.
pub struct Submission {
    /// The session after those that were accepted.
    pub snapshot: Snapshot,
    /// How many were played.
    pub accepted: u64,
    /// Why the next was not.
    pub refusal: Option<v1::Refusal>,
}

/// Ids that rise with time land together in the server's index. The rest of an id comes from the
/// system, since a generator in this process would repeat itself in each forked child.
fn request_id() -> Result<String> {
    let mut random = [0; 10];
    getrandom::fill(&mut random).map_err(|error| {
        Error::new(
            ErrorKind::Unavailable,
            format_args!("the system gives no random numbers: {error}"),
        )
    })?;
    let millis = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    Ok(uuid::Builder::from_unix_timestamp_millis(millis, &random).into_uuid().to_string())
}

impl Remote {
    pub(super) async fn write<R: Clone, T, F>(
        &self,
        request: R,
        call: impl Fn(Client, R) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        self.call(CallKind::Write, |client| call(client, request.clone())).await
    }

    /// Starts a session.
    pub async fn create(&self, puzzle: &Puzzle, label: String, shared: bool) -> Result<Snapshot> {
        self.create_owned_by(puzzle, label, shared, String::new()).await
    }

    /// Starts a session that `owner` owns. Only an admin may, and only on a server that has [`names`](Self::names).
    pub async fn create_for(
        &self,
        puzzle: &Puzzle,
        label: String,
        shared: bool,
        owner: &str,
    ) -> Result<Snapshot> {
        let snapshot = self.create_owned_by(puzzle, label, shared, owner.into()).await?;
        if snapshot.session.owner != owner {
            self.delete(&snapshot.session.id).await?;
            return Err(Error::new(
                ErrorKind::Unavailable,
                "the server is too old to make a session for someone else",
            ));
        }
        Ok(snapshot)
    }

    async fn create_owned_by(
        &self,
        puzzle: &Puzzle,
        label: String,
        shared: bool,
        owner: String,
    ) -> Result<Snapshot> {
        let (puzzle, request_id) = (Some(puzzle.into()), request_id()?);
        let request = v1::CreateSessionRequest { puzzle, label, shared, request_id, owner };
        Snapshot::new(
            self.write(request, async |mut client, request| client.create_session(request).await)
                .await?
                .session,
        )
    }

    /// Plays up to 131,072 moves as one revision, and stops at the first that is refused.
    pub async fn submit(
        &self,
        id: &str,
        moves: impl IntoIterator<Item = Attempt>,
        expected_revision: Option<u64>,
    ) -> Result<Submission> {
        let moves = moves.into_iter().map(Into::into).collect();
        let request = v1::SubmitMovesRequest {
            session_id: id.into(),
            moves,
            request_id: request_id()?,
            expected_revision,
        };
        let reply = self
            .write(request, async |mut client, request| client.submit_moves(request).await)
            .await?;
        Ok(Submission {
            snapshot: Snapshot::new(reply.session)?,
            accepted: reply.accepted,
            refusal: reply.refusal,
        })
    }

    /// Takes back the last `count` moves, or none if fewer stand.
    pub async fn undo(
        &self,
        id: &str,
        count: u64,
        expected_revision: Option<u64>,
    ) -> Result<Snapshot> {
        let request = v1::UndoMovesRequest {
            session_id: id.into(),
            count,
            request_id: request_id()?,
            expected_revision,
        };
        Snapshot::new(
            self.write(request, async |mut client, request| client.undo_moves(request).await)
                .await?
                .session,
        )
    }

    /// Deletes a session and its history.
    pub async fn delete(&self, id: &str) -> Result<()> {
        let request = v1::DeleteSessionRequest {
            session_id: id.into(),
            request_id: request_id()?,
            expected_revision: None,
        };
        self.write(request, async |mut client, request| client.delete_session(request).await)
            .await
            .map(drop)
    }

    /// A session at its latest revision.
    pub async fn get(&self, id: &str) -> Result<Snapshot> {
        self.fetch(id, CallKind::Read).await
    }

    /// Waits for the server as long as the write that follows would.
    pub async fn get_before_writing(&self, id: &str) -> Result<Snapshot> {
        self.fetch(id, CallKind::ReadBeforeWrite).await
    }

    async fn fetch(&self, id: &str, kind: CallKind) -> Result<Snapshot> {
        let call = async |mut client: Client| {
            client.get_session(v1::GetSessionRequest { session_id: id.into() }).await
        };
        Snapshot::new(self.call(kind, call).await?.session)
    }

    /// One page of sessions.
    pub async fn list(
        &self,
        request: &v1::ListSessionsRequest,
    ) -> Result<v1::ListSessionsResponse> {
        let call = async |mut client: Client| client.list_sessions(request.clone()).await;
        let mut page = self.call(CallKind::Read, call).await?;
        // An older server ignores the filters.
        page.sessions.retain(|session| {
            request.label.as_ref().is_none_or(|label| *label == session.label)
                && [0, session.status].contains(&request.status)
        });
        Ok(page)
    }

    /// The names in the server's tokens file. Only an admin may ask.
    pub async fn names(&self) -> Result<Vec<v1::Name>> {
        let call = async |mut client: Client| client.list_names(v1::ListNamesRequest {}).await;
        Ok(self.call(CallKind::ReadBeforeWrite, call).await?.names)
    }

    /// A best next move.
    pub async fn hint(&self, id: &str) -> Result<Move> {
        let call = async |mut client: Client| {
            client.get_hint(v1::GetHintRequest { session_id: id.into() }).await
        };
        self.call(CallKind::Read, call)
            .await?
            .r#move
            .and_then(v1::Move::played)
            .ok_or_else(Error::bad_reply)
    }

    /// Has a list of any length judged, with no session.
    pub async fn judge(&self, puzzle: &Puzzle, list: &Arc<MoveList>) -> Result<Judgement> {
        let count = list.attempts().len() as u64;
        let is_whole = |judged: &Judgement| judged.refusal.is_some() || judged.accepted == count;
        if list.attempts().all(|attempt| attempt.from | attempt.to < 16) {
            // A server that does not know packed moves sees an empty list.
            if let Some(judged) = Some(self.check_moves(puzzle, list, true).await?).filter(is_whole)
            {
                return Ok(judged);
            }
        }
        Some(self.check_moves(puzzle, list, false).await?)
            .filter(is_whole)
            .ok_or_else(Error::bad_reply)
    }

    async fn check_moves(
        &self,
        puzzle: &Puzzle,
        list: &Arc<MoveList>,
        packed: bool,
    ) -> Result<Judgement> {
        let count = list.attempts().len();
        let upload = || {
            let (mut puzzle, list) = (Some(v1::Puzzle::from(puzzle)), Arc::clone(list));
            tokio_stream::iter((0..count.max(1)).step_by(CHECK_BATCH).map(move |skip| {
                let moves = || list.attempts_from(skip).take(CHECK_BATCH);
                let request = packed.then(|| v1::CheckMovesRequest::packed(moves())).flatten();
                let request = request.unwrap_or_else(|| v1::CheckMovesRequest::readable(moves()));
                v1::CheckMovesRequest { puzzle: puzzle.take(), ..request }
            }))
        };
        let call = async |mut client: Client| client.check_moves(upload()).await;
        let verdict = self.call(CallKind::Read, call).await?.verdict;
        verdict.and_then(v1::Verdict::judgement).ok_or_else(Error::bad_reply)
    }
}
