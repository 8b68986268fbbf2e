//! What every handler has at hand.

use std::sync::Arc;

use hanoi_proto::v1;

use super::streams::Streams;
use super::view::View;
use crate::access::Access;
use crate::error::Error;
use crate::sessions::{Loaded, Session, Sessions};
use crate::workers::Workers;

pub struct Referee {
    pub sessions: Arc<Sessions>,
    pub workers: Workers,
    pub streams: Streams,
    pub access: Arc<Access>,
}

impl Referee {
    pub(super) async fn view(&self, session: Arc<Session>) -> Result<View, Error> {
        Ok(View::new(self.workers.guide(&session.setup.puzzle).await?, session))
    }

    pub(super) async fn message(&self, loaded: Loaded) -> Result<v1::Session, Error> {
        Ok(self.view(loaded.session).await?.at(&loaded.state.head, loaded.state.counts))
    }

    /// The session of a stream. One that resumes may finish a session that has ended meanwhile.
    pub(super) async fn session_to_stream(
        &self,
        id: &str,
        resuming: bool,
    ) -> Result<Loaded, Error> {
        let id = id.parse()?;
        let found = self.sessions.find(id).await?;
        found.filter(|found| resuming || found.state.end.is_none()).ok_or_else(|| id.not_found())
    }
}
