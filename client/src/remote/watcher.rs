//! A watch that outlives its connection.

use hanoi_proto::v1;
use tonic::Streaming;

use super::Snapshot;
use super::calls::with_first;
use super::connect::{Client, Remote};
use super::error::Result;
use super::retry::{Effort, is_broken_link};

/// One revision of a session.
#[derive(Clone, Debug)]
pub struct Event {
    /// The session at this revision.
    pub snapshot: Snapshot,
    /// The moves that it played.
    pub played: Vec<v1::Move>,
    /// How many moves it took back.
    pub undone: u64,
    /// The name whose token wrote it.
    pub by: String,
}

/// What a [`Watcher`] has to tell.
#[derive(Clone, Debug)]
pub enum Update {
    /// There may be none: that only says that the server is there.
    Events(Vec<Event>),
    /// The next call reconnects.
    Lost,
    /// The session is gone.
    Ended(v1::WatchEnd),
}

/// Follows a session, with no revision lost or repeated.
pub struct Watcher {
    remote: Remote,
    /// Its `after_revision` follows what has been seen.
    request: v1::WatchSessionRequest,
    stream: Option<Streaming<v1::WatchSessionResponse>>,
    effort: Effort,
}

impl Watcher {
    /// Starts after `after_revision`, or else with the current state.
    pub fn new(remote: Remote, id: &str, after_revision: Option<u64>) -> Self {
        let request =
            v1::WatchSessionRequest { session_id: id.into(), after_revision, resuming: false };
        Self { remote, request, stream: None, effort: Effort::Read }
    }

    /// Waits for the next update.
    pub async fn next(&mut self) -> Result<Update> {
        let message = match &mut self.stream {
            None => self.open().await?,
            // A game may rest for ever, so only the connection's pings can find a dead server.
            Some(stream) => match stream.message().await {
                Ok(Some(message)) => message,
                Err(status) if !is_broken_link(&status) => {
                    return Err(self.remote.explain(&status));
                }
                Ok(None) | Err(_) => {
                    self.stream = None;
                    return Ok(Update::Lost);
                }
            },
        };
        if message.end != 0 {
            return Ok(Update::Ended(message.end()));
        }
        let mut events = Vec::with_capacity(message.events.len());
        for v1::SessionEvent { session, played, undone, by } in message.events {
            let snapshot = Snapshot::new(session)?;
            self.request.after_revision = Some(snapshot.session.revision);
            events.push(Event { snapshot, played, undone, by });
        }
        Ok(Update::Events(events))
    }

    async fn open(&mut self) -> Result<v1::WatchSessionResponse> {
        let request = &self.request;
        let call = async |mut client: Client| {
            with_first(client.watch_session(request.clone()).await?).await
        };
        let (first, stream) = self.remote.call(self.effort, call).await?;
        (self.stream, self.effort) = (Some(stream), Effort::Resume);
        Ok(first)
    }
}
