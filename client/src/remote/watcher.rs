//! A watch that outlives its connection.

use hanoi_proto::v1;

use super::error::Result;
use super::replies::Replies;
use super::retry::CallKind;
use super::servers::{Client, Remote};
use super::snapshot::Snapshot;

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
    stream: Option<Replies<v1::WatchSessionResponse>>,
}

impl Watcher {
    /// Starts after `after_revision`, or else with the current state.
    pub fn new(remote: Remote, id: &str, after_revision: Option<u64>) -> Self {
        let request =
            v1::WatchSessionRequest { session_id: id.into(), after_revision, ..Default::default() };
        Self { remote, request, stream: None }
    }

    /// Starts after the revision of `seen`, and fails if the server no longer has that very revision.
    pub fn after(remote: Remote, seen: &Snapshot) -> Self {
        let mut watcher = Self::new(remote, &seen.session.id, Some(seen.session.revision));
        watcher.request.after_updated_at = seen.session.updated_at;
        watcher
    }

    /// Waits for the next update.
    pub async fn next(&mut self) -> Result<Update> {
        let message = match &mut self.stream {
            None => self.open().await?,
            Some(stream) => match stream.next().await? {
                Some(message) => message,
                None => {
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
            self.request.after_updated_at = snapshot.session.updated_at;
            events.push(Event { snapshot, played, undone, by });
        }
        Ok(Update::Events(events))
    }

    async fn open(&mut self) -> Result<v1::WatchSessionResponse> {
        let request = &self.request;
        let kind = if request.resuming { CallKind::Resume } else { CallKind::Read };
        let call = async |mut client: Client| client.watch_session(request.clone()).await;
        let (first, stream) = Replies::open(&self.remote, kind, call).await?;
        (self.stream, self.request.resuming) = (Some(stream), true);
        Ok(first)
    }
}
