//! `WatchSession`.

use std::sync::Arc;

use hanoi_proto::v1;
use tokio_stream::Stream;
use tonic::codegen::Bytes;

use super::context::Referee;
use super::watch_encoding::{encode, encode_in_pieces};
use crate::error::Error;
use crate::model::End;
use crate::sessions::{Loaded, Subscription, Update};

impl Referee {
    /// A watcher is only a revision number, and asks for what follows it. Nothing is queued for
    /// it, so a slow one costs players nothing and can miss nothing.
    pub(super) async fn watch(
        &self,
        request: v1::WatchSessionRequest,
    ) -> Result<impl Stream<Item = Result<Bytes, Error>> + use<>, Error> {
        self.sessions.expect_watcher(request.session_id.parse()?).await;
        let Loaded { session, state } =
            self.session_to_stream(&request.session_id, request.resuming).await?;
        let mut subscription = Subscription::new(Arc::clone(&session));
        let (sessions, view) = (Arc::clone(&self.sessions), self.view(session).await?);

        let mut first = v1::WatchSessionResponse::default();
        let mut seen = request.after_revision.unwrap_or(state.head.revision);
        if seen > state.head.revision {
            return Err(Error::FutureRevision { asked: seen, actual: state.head.revision });
        }
        if request.after_revision.is_none() {
            let session = Some(view.at(&state.head, state.counts));
            first.events.push(v1::SessionEvent { session, ..Default::default() });
        }

        Ok(async_stream::try_stream! {
            yield encode(&first);
            let end = loop {
                let revisions = match subscription.after(seen).await {
                    Update::Recent(revisions) => revisions,
                    Update::InStore(latest) => {
                        let stored = sessions.revisions(&view.session, seen + 1, latest).await?;
                        stored.into_iter().map(Arc::new).collect()
                    }
                    Update::Abandoned => Err(Error::DatabaseUnavailable)?,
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
