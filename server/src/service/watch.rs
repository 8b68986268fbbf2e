//! `WatchSession`.

use std::sync::Arc;

use hanoi_proto::v1;
use tokio_stream::Stream;
use tonic::codegen::Bytes;

use super::context::{Call, Handlers};
use super::watch_encoding::{encode, encode_in_pieces};
use crate::error::Error;
use crate::model::{End, Revision};
use crate::sessions::{Loaded, Subscription, Update};
use crate::sharing::{Permit, Share};
use crate::store::{MOST_READ_MOVES, READ_REVISIONS};

/// Revisions of up to this size are covered by the permit of the call itself.
const PREPAID_BYTES: usize = 4 << 10;

impl Handlers {
    /// A watcher is only a revision number, and asks for what follows it. Nothing is queued for
    /// it, so a slow one costs players nothing and can miss nothing.
    pub(super) async fn watch(
        &self,
        call: Call,
        request: v1::WatchSessionRequest,
    ) -> Result<impl Stream<Item = Result<Bytes, Error>> + use<>, Error> {
        self.sessions.expect_watcher(request.session_id.parse()?).await;
        let Loaded { session, state } =
            self.session_to_stream(&request.session_id, request.resuming).await?;
        let mut subscription = Subscription::new(Arc::clone(&session));
        let (sessions, view) = (Arc::clone(&self.sessions), call.view(session).await?);

        let mut first = v1::WatchSessionResponse::default();
        let mut seen = request.after_revision.unwrap_or(state.head.revision);
        if seen > state.head.revision {
            return Err(Error::FutureRevision { asked: seen, actual: state.head.revision });
        }
        if let Some(seen_at) = request.after_revision.and(request.after_updated_at) {
            let head = match seen == state.head.revision {
                true => state.head,
                false => sessions.head_at(&view.session, seen, &call.share).await?,
            };
            if view.at(&head, state.counts).updated_at != Some(seen_at) {
                return Err(Error::HistoryLost);
            }
        }
        if request.after_revision.is_none() {
            let session = Some(view.at(&state.head, state.counts));
            first.events.push(v1::SessionEvent { session, ..Default::default() });
        }

        Ok(async_stream::try_stream! {
            yield encode(&first);
            let end = loop {
                let (revisions, _kept) = match subscription.after(seen).await {
                    Update::Recent(revisions) => {
                        let moves = revisions.iter().map(|revision| revision.played.len() as u64).sum();
                        let kept = keep(&call.share, revisions.len() as u64, moves).await?;
                        (revisions, kept)
                    }
                    Update::InStore(latest) => {
                        let count = READ_REVISIONS.min(latest.revision - seen);
                        let kept = keep(&call.share, count, MOST_READ_MOVES.min(latest.logged)).await?;
                        let stored = sessions.revisions(&view.session, seen + 1, latest.revision, &call.share).await?;
                        (stored.into_iter().map(Arc::new).collect(), kept)
                    }
                    Update::Abandoned(why) => Err(why)?,
                    Update::Ended(End::Deleted) => break v1::WatchEnd::Deleted,
                    Update::Ended(End::Expired) => break v1::WatchEnd::Expired,
                };
                seen += revisions.len() as u64;
                let counts = view.session.state().counts;
                for piece in encode_in_pieces(&revisions, |head| view.at(head, counts)) {
                    yield piece;
                }
            };
            yield encode(&v1::WatchSessionResponse { events: Vec::new(), end: end.into() });
        })
    }
}

/// A permit to hold so many revisions, with so many moves in all, until they have been sent.
async fn keep(share: &Share, revisions: u64, moves: u64) -> Result<Option<Permit>, Error> {
    match revisions as usize * size_of::<Revision>() + 2 * moves as usize {
        ..=PREPAID_BYTES => Ok(None),
        bytes => share.keep(bytes).await.map(Some),
    }
}
