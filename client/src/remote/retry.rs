//! When a failed call is worth another try, and what to say when it is not.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use hanoi_proto::v1::ErrorReason;
use hanoi_puzzle::text::escape;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Code, Response, Status};

use super::connect::{Client, Remote};
use super::error::{Error, ErrorKind, Result, causes, root_cause};

/// How long a server may say nothing.
pub(super) const SILENCE: Duration = Duration::from_secs(10);
/// A server knows a request id for ten minutes. A retry after that could be applied again.
const LONGEST_WRITE: Duration = Duration::from_secs(9 * 60);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// What is being tried, which sets how long to keep at it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Gives up at once if the server was never there.
    Read,
    /// A write, or the read that prepares one. It rides out a restart that is already under way.
    Write,
    Resume,
}

impl Remote {
    /// Makes a call, and makes it again while the connection is what fails.
    pub(super) async fn call<T, F>(&self, effort: Effort, call: impl Fn(Client) -> F) -> Result<T>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        self.persist(effort, SILENCE, call).await.map_err(|status| self.explain(&status))
    }

    pub(super) async fn persist<T, F>(
        &self,
        effort: Effort,
        silence: Duration,
        call: impl Fn(Client) -> F,
    ) -> Result<T, Status>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let patience = match (effort, self.has_answered.load(Relaxed)) {
            (Effort::Write, true) if self.tireless => LONGEST_WRITE,
            (_, true) if self.tireless => Duration::MAX,
            (Effort::Read, false) => Duration::ZERO,
            (Effort::Read | Effort::Write, _) => Duration::from_secs(4),
            (Effort::Resume, _) => Duration::from_secs(30),
        };
        let (started, started_on, mut pause) = (Instant::now(), SystemTime::now(), FIRST_PAUSE);
        loop {
            match within(silence, call(self.client.clone())).await {
                Ok(response) => {
                    self.has_answered.store(true, Relaxed);
                    return Ok(response.into_inner());
                }
                Err(status) if is_worth_retrying(&status) => {
                    sleep(pause).await;
                    // The steady clock stands still while a laptop sleeps, and the server's does not.
                    if started.elapsed().max(started_on.elapsed().unwrap_or_default()) >= patience {
                        return Err(status);
                    }
                }
                Err(status) => return Err(status),
            }
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    pub(super) fn explain(&self, status: &Status) -> Error {
        use ErrorReason as R;
        let (address, has_answered) = (&self.address, self.has_answered.load(Relaxed));
        let kind = match ErrorReason::of(status) {
            Some(R::DeadEnd | R::NothingToUndo | R::AlreadySolved) => ErrorKind::Refused,
            Some(R::SessionNotFound) => ErrorKind::SessionNotFound,
            Some(R::StaleRevision) => ErrorKind::StaleRevision,
            Some(R::BadToken) => ErrorKind::BadToken,
            Some(_) if status.code() == Code::InvalidArgument => ErrorKind::Invalid,
            Some(_) => ErrorKind::Unavailable,
            None if status.code() == Code::Unimplemented => {
                return Error::new(
                    ErrorKind::Unavailable,
                    format_args!(
                        "the server at {address} lacks this call; it is too old, or no Hanoi server"
                    ),
                );
            }
            None if has_answered => {
                return Error::new(
                    ErrorKind::Unavailable,
                    format_args!("lost the server at {address}: {}", root_cause(status)),
                );
            }
            None if is_refused_connection(status) => {
                return Error::new(ErrorKind::NoServer, format_args!("no server at {address}"));
            }
            None => {
                return Error::new(
                    ErrorKind::Unusable,
                    format_args!("cannot use the server at {address}: {}", root_cause(status)),
                );
            }
        };
        Error::new(kind, escape(status.message()))
    }

    /// Like [`explain`](Self::explain), for a write that may have arrived.
    pub(super) fn explain_write(&self, status: &Status) -> Error {
        let never_sent = is_refused_connection(status) && !self.has_answered.load(Relaxed);
        match is_worth_retrying(status) && !never_sent {
            true => self.explain(status).so("the change may or may not have been made"),
            false => self.explain(status),
        }
    }
}

pub(super) async fn within<T>(
    silence: Duration,
    reply: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let silent =
        |_| Status::unavailable(format!("it said nothing for {} seconds", silence.as_secs()));
    timeout(silence, reply).await.map_err(silent)?
}

/// After these a write is in doubt, and its request id settles it. A commit that reported an
/// error may be in the file all the same.
fn is_worth_retrying(status: &Status) -> bool {
    is_broken_link(status) || ErrorReason::of(status) == Some(ErrorReason::StorageFailed)
}

/// A server that dies shows under several codes, but never with a reason of its own.
pub(super) fn is_broken_link(status: &Status) -> bool {
    match ErrorReason::of(status) {
        Some(reason) => reason == ErrorReason::ShuttingDown,
        // h2 reports too many small unread frames as RESOURCE_EXHAUSTED.
        None => matches!(
            status.code(),
            Code::Unavailable
                | Code::Unknown
                | Code::Internal
                | Code::Cancelled
                | Code::ResourceExhausted
        ),
    }
}

fn is_refused_connection(status: &Status) -> bool {
    causes(status)
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::ConnectionRefused)
}
