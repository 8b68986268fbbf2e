//! `WatchSession`.

use std::borrow::Borrow;
use std::sync::Arc;

use hanoi_proto::v1;
use tokio_stream::Stream;

use super::Referee;
use super::view::View;
use crate::error::Error;
use crate::session::{End, News, Revision, Subscription};

impl Referee {
    /// A watcher is only a revision number, and asks for what follows it. Nothing is queued for
    /// it, so a slow one costs players nothing and can miss nothing.
    pub(super) async fn watch(
        &self,
        request: v1::WatchSessionRequest,
    ) -> Result<impl Stream<Item = Result<v1::WatchSessionResponse, Error>> + use<>, Error> {
        let view = self.view(self.store.session(&request.session_id)?).await?;
        let mut subscription = Subscription::new(Arc::clone(&view.session));
        let (store, head) = (self.store.clone(), view.session.live.head());

        let mut first = v1::WatchSessionResponse::default();
        let mut seen = request.after_revision.unwrap_or(head.revision);
        if seen > head.revision {
            return Err(Error::FutureRevision { asked: seen, actual: head.revision });
        }
        if request.after_revision.is_none() {
            first
                .events
                .push(v1::SessionEvent { session: Some(view.at(&head)), ..Default::default() });
        }

        Ok(async_stream::try_stream! {
            yield first;
            let end = loop {
                let events = match subscription.after(seen).await {
                    News::Recent(revisions) => events(&view, &revisions),
                    News::InStore => events(&view, &store.revisions_after(&view.session, seen).await?),
                    News::Ended(End::Deleted) => break v1::WatchEnd::Deleted,
                    News::Ended(End::Expired) => break v1::WatchEnd::Expired,
                };
                seen += events.len() as u64;
                yield v1::WatchSessionResponse { events, ..Default::default() };
            };
            yield v1::WatchSessionResponse { events: Vec::new(), end: end.into() };
        })
    }
}

fn events(view: &View, revisions: &[impl Borrow<Revision>]) -> Vec<v1::SessionEvent> {
    let event = |revision: &Revision| v1::SessionEvent {
        session: Some(view.at(&revision.head)),
        played: revision.played.iter().map(|played| (*played).into()).collect(),
        undone: revision.undone,
        by: revision.by.as_deref().unwrap_or_default().into(),
    };
    revisions.iter().map(|revision| event(revision.borrow())).collect()
}
