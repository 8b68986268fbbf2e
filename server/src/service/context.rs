//! What every handler has at hand.

use std::sync::Arc;

use hanoi_proto::{RETRY_HEADER, v1};
use tonic::Request;

use super::streams::Streams;
use super::view::View;
use crate::access::{Access, Pass};
use crate::error::Error;
use crate::model::Caller;
use crate::sessions::{Loaded, Session, Sessions};
use crate::sharing::Share;

pub struct Handlers {
    pub sessions: Arc<Sessions>,
    pub streams: Streams,
    pub access: Arc<Access>,
}

/// Who makes a call, and their share of the server.
pub(super) struct Call {
    pub caller: Caller,
    pub share: Share,
    /// The caller says that they have sent it before.
    pub is_retry: bool,
}

/// What the gate has attached to `request`.
pub(super) fn admitted<T>(request: &Request<T>) -> Result<&(Pass, Share), Error> {
    request.extensions().get().ok_or(Error::BadToken)
}

impl Call {
    pub fn of<T>(request: &Request<T>) -> Result<Self, Error> {
        let (pass, share) = admitted(request)?;
        let is_retry = request.metadata().contains_key(RETRY_HEADER);
        Ok(Self { caller: pass.caller.clone(), share: share.clone(), is_retry })
    }

    pub async fn view(&self, session: Arc<Session>) -> Result<View, Error> {
        Ok(View::new(self.share.guide(&session.setup.puzzle).await?, session))
    }

    pub async fn message(&self, loaded: Loaded) -> Result<v1::Session, Error> {
        Ok(self.view(loaded.session).await?.at(&loaded.state.head, loaded.state.counts))
    }
}

impl Handlers {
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
