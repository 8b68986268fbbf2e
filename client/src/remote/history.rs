//! A stream of a session's moves that outlives its connection.

use hanoi_proto::v1;
use hanoi_puzzle::Move;

use super::error::{Error, ErrorKind, Result};
use super::replies::Replies;
use super::retry::CallKind;
use super::servers::{Client, Remote};
use super::snapshot::Snapshot;

/// The moves that stood at one revision. Read it with [`Remote::more_history`].
pub struct HistoryStream {
    /// What would resume it: its `skip` follows what has been had.
    request: v1::StreamHistoryRequest,
    replies: Replies<v1::StreamHistoryResponse>,
    /// Moves that an older server sends again, because it cannot skip.
    repeated: usize,
    /// The session of the first message.
    session: v1::Session,
}

impl Remote {
    /// A session, and a stream of its moves for [`more_history`](Self::more_history).
    pub async fn history(&self, id: &str) -> Result<(Snapshot, HistoryStream)> {
        let request = v1::StreamHistoryRequest { session_id: id.into(), ..Default::default() };
        self.open_history(CallKind::Read, request).await
    }

    /// The next moves of a history. Ask only while some are still to come.
    pub async fn more_history(&self, stream: &mut HistoryStream) -> Result<Vec<Move>> {
        loop {
            let Some(batch) = stream.replies.next().await? else {
                let stopped = format!("the history stopped after move {}", stream.request.skip);
                let resumed = self.open_history(CallKind::Resume, stream.request.clone()).await;
                let resumed = resumed.map_err(|error| error.so(&stopped))?.1;
                if resumed.session.updated_at != stream.session.updated_at {
                    let why =
                        "the database has gone back in time, and the session has other moves now";
                    return Err(Error::new(ErrorKind::Unavailable, why).so(stopped));
                }
                *stream = resumed;
                continue;
            };
            let repeated = stream.repeated.min(batch.moves.len());
            stream.repeated -= repeated;
            stream.request.skip += (batch.moves.len() - repeated) as u64;
            let moves = batch.moves.into_iter().skip(repeated).map(v1::Move::played);
            return moves.collect::<Option<_>>().ok_or_else(Error::bad_reply);
        }
    }

    async fn open_history(
        &self,
        kind: CallKind,
        request: v1::StreamHistoryRequest,
    ) -> Result<(Snapshot, HistoryStream)> {
        let call = async |mut client: Client| client.stream_history(request.clone()).await;
        let (first, replies) = Replies::open(self, kind, call).await?;
        let snapshot = Snapshot::new(first.session)?;
        let at_revision = Some(snapshot.session.revision);
        if request.at_revision.is_some() && request.at_revision != at_revision {
            let why =
                "the session has changed, and the server is too old to go on from before that";
            return Err(Error::new(ErrorKind::Unavailable, why));
        }
        let repeated =
            request.skip.checked_sub(first.skipped).ok_or_else(Error::bad_reply)? as usize;
        let request = v1::StreamHistoryRequest { at_revision, resuming: true, ..request };
        let session = snapshot.session.clone();
        Ok((snapshot, HistoryStream { request, replies, repeated, session }))
    }
}
