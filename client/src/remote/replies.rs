//! A stream of replies from one server, which may break.

use std::time::Duration;

use hanoi_proto::Retry;
use hanoi_proto::v1::ErrorReason;
use tonic::{Response, Status, Streaming};

use super::connection::SilenceLimit;
use super::error::Result;
use super::retry::{CallKind, FIRST_PAUSE};
use super::servers::{Client, Remote};

/// A stream may rest for hours, so its server is asked for its health less often than a call's.
const ASK_AFTER: Duration = Duration::from_secs(2);

pub(super) struct Replies<T> {
    remote: Remote,
    server: usize,
    stream: Streaming<T>,
}

impl<T> Replies<T> {
    /// A stream has not opened until its first message is here.
    pub async fn open<F>(
        remote: &Remote,
        kind: CallKind,
        call: impl Fn(Client) -> F,
    ) -> Result<(T, Self)>
    where
        F: Future<Output = Result<Response<Streaming<T>>, Status>>,
    {
        let with_first = |client| {
            let opening = call(client);
            async {
                let mut stream = opening.await?.into_inner();
                let first = stream.message().await?;
                let first =
                    first.ok_or_else(|| Status::unavailable("it ended a stream at once"))?;
                Ok(Response::new((first, stream)))
            }
        };
        if kind == CallKind::Resume {
            // A server that breaks every stream must not be called in a tight loop.
            tokio::time::sleep(FIRST_PAUSE).await;
        }
        let ((first, stream), server) = remote.call_any_server(kind, with_first).await?;
        Ok((first, Self { remote: remote.clone(), server, stream }))
    }

    /// Ask only while a message is still to come. `None` says to resume on a new stream.
    pub async fn next(&mut self) -> Result<Option<T>> {
        let Self { remote, server, stream } = self;
        let limit = SilenceLimit { ask_after: ASK_AFTER, ..remote.silence_limit() };
        match remote.servers.connections[*server].while_alive(limit, stream.message()).await {
            Ok(Some(message)) => Ok(Some(message)),
            Err(status) if is_final(&status) => Err(remote.explain(*server, &status)),
            Ok(None) | Err(_) => {
                remote.servers.move_on_from(*server);
                Ok(None)
            }
        }
    }
}

/// A damaged log would break each new stream at the same place.
fn is_final(status: &Status) -> bool {
    Retry::of(status) == Retry::Never || ErrorReason::of(status) == Some(ErrorReason::StorageFailed)
}
