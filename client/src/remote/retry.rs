//! Making a call again, at one server after another, and when to give up.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use hanoi_proto::Retry;
use hanoi_proto::v1::ErrorReason;
use tokio::time::{Instant, sleep, timeout};
use tonic::{Response, Status};

use super::connection::{Connection, SilenceLimit};
use super::error::{Error, ErrorKind, Result};
use super::servers::{Client, Remote};
use super::status::{explain, is_refused_connection, is_silence, was_never_sent};

/// A server knows a request id for 15 minutes. No copy of a write may be under way after that.
const LAST_RETRY_OF_A_WRITE: Duration = Duration::from_secs(9 * 60);
const LONGEST_TRY_OF_A_WRITE: Duration = Duration::from_secs(5 * 60);
/// How long a server gets to restart, and how long one gets that is there but cannot serve.
const RESTART: Duration = Duration::from_secs(4);
const RECOVERY: Duration = Duration::from_secs(30);
const ONLY_SERVER_ANSWERS_WITHIN: Duration = Duration::from_millis(9500);
pub(super) const FIRST_PAUSE: Duration = Duration::from_millis(20);
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(FIRST_PAUSE)
    .with_max_delay(Duration::from_millis(250))
    .with_jitter()
    .without_max_times();

/// What a call is for, which sets how long it is retried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CallKind {
    /// Gives up at once if no server was ever there.
    Read,
    /// Waits for a server as long as the write that follows would.
    ReadBeforeWrite,
    Write,
    /// Goes on with a stream that broke.
    Resume,
}

impl Remote {
    pub(super) async fn call<T, F>(&self, kind: CallKind, call: impl Fn(Client) -> F) -> Result<T>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        Ok(self.call_any_server(kind, call).await?.0)
    }

    /// Tries every server in turn, round after round, and says which one answered.
    pub(super) async fn call_any_server<T, F>(
        &self,
        kind: CallKind,
        call: impl Fn(Client) -> F,
    ) -> Result<(T, usize)>
    where
        F: Future<Output = Result<Response<T>, Status>>,
    {
        let (servers, count) = (&self.servers, self.servers.connections.len());
        let (started, started_on) = (Instant::now(), SystemTime::now());
        // The steady clock stands still while a laptop sleeps, and the server's does not.
        let elapsed = || started.elapsed().max(started_on.elapsed().unwrap_or_default());
        let longest_try =
            if kind == CallKind::Write { LONGEST_TRY_OF_A_WRITE } else { Duration::MAX };
        let (mut pauses, mut limit, mut in_doubt) = (BACKOFF.build(), self.silence_limit(), 0);
        let (mut retry_for, mut failures) = (self.retry_for(kind), Vec::new());
        'rounds: loop {
            failures.clear();
            let first = servers.current.load(Relaxed);
            for index in (first..first + count).map(|index| index % count) {
                let reply = call(servers.client(index, in_doubt));
                let reply =
                    timeout(longest_try, servers.connections[index].while_alive(limit, reply));
                let status = match reply.await {
                    Ok(Ok(response)) => {
                        servers.has_answered.store(true, Relaxed);
                        return Ok((response.into_inner(), index));
                    }
                    Ok(Err(status)) => status,
                    Err(_) => Status::unavailable("it did not finish the call"),
                };
                let retry = Retry::of(&status);
                in_doubt += u32::from(retry == Retry::InDoubt && !was_never_sent(&status));
                if self.may_recover(&status) {
                    retry_for = retry_for.max(RECOVERY);
                }
                if retry == Retry::Never {
                    failures = vec![(index, status)];
                    break 'rounds;
                }
                failures.push((index, status));
                servers.move_on_from(index);
                if kind == CallKind::Write && elapsed() >= LAST_RETRY_OF_A_WRITE {
                    break 'rounds;
                }
            }
            // The servers may be alive after all, behind a slow link.
            if failures.iter().any(|(_, status)| is_silence(status)) {
                limit.answer_within = ONLY_SERVER_ANSWERS_WITHIN.min(2 * limit.answer_within);
            }
            sleep(pauses.next().unwrap_or_default()).await;
            if elapsed() >= retry_for {
                break;
            }
        }

        let error = self.explain_failures(&failures);
        // Any other answer came from a server that had looked for the write's receipt.
        let is_unsettled = failures.iter().any(|(_, status)| Retry::of(status) != Retry::Never)
            || error.kind == ErrorKind::BadToken;
        Err(match kind == CallKind::Write && in_doubt > 0 && is_unsettled {
            true => error.so("the change may or may not have been made"),
            false => error,
        })
    }

    fn retry_for(&self, kind: CallKind) -> Duration {
        match (kind, self.servers.has_answered.load(Relaxed)) {
            (CallKind::Write, true) if self.retries_forever => LAST_RETRY_OF_A_WRITE,
            (_, true) if self.retries_forever => Duration::MAX,
            (CallKind::Read, false) => Duration::ZERO,
            (CallKind::Read | CallKind::ReadBeforeWrite | CallKind::Write, _) => RESTART,
            (CallKind::Resume, _) => RECOVERY,
        }
    }

    fn may_recover(&self, status: &Status) -> bool {
        use ErrorReason::{DatabaseUnavailable, ServerBusy};
        matches!(ErrorReason::of(status), Some(ServerBusy | DatabaseUnavailable))
            || self.servers.connections.len() > 1 && is_silence(status)
    }

    /// With another server to turn to, there is less reason to wait.
    pub(super) fn silence_limit(&self) -> SilenceLimit {
        let is_alone = self.servers.connections.len() == 1;
        let answer_within =
            if is_alone { ONLY_SERVER_ANSWERS_WITHIN } else { Duration::from_millis(1500) };
        SilenceLimit { ask_after: Duration::from_millis(500), answer_within }
    }

    /// A server that is there has more to say than one that is not.
    fn explain_failures(&self, failures: &[(usize, Status)]) -> Error {
        let rank = |status| (ErrorReason::of(status).is_none(), is_refused_connection(status));
        match failures.iter().min_by_key(|(_, status)| rank(status)) {
            Some((_, status)) if is_refused_connection(status) => {
                let all: Vec<_> =
                    self.servers.connections.iter().map(Connection::address).collect();
                explain(status, &all.join(", "), self.servers.has_answered.load(Relaxed))
            }
            Some((index, status)) => self.explain(*index, status),
            None => Error::bad_reply(),
        }
    }

    pub(super) fn explain(&self, server: usize, status: &Status) -> Error {
        explain(
            status,
            self.servers.connections[server].address(),
            self.servers.has_answered.load(Relaxed),
        )
    }
}

#[cfg(test)]
mod tests {
    use tonic::Code;

    use super::*;

    /// Makes a write that gets `status` every time, from a server that has answered before. Gives
    /// the error, and how long after the first try the last one began.
    async fn write_that_keeps_failing(remote: &Remote, status: Status) -> (Error, Duration) {
        remote.call(CallKind::Read, async |_| Ok(Response::new(()))).await.unwrap();
        let (started, last_try) = (Instant::now(), std::sync::Mutex::new(Duration::ZERO));
        let fail = |_| {
            *last_try.lock().unwrap() = started.elapsed();
            std::future::ready(Err::<Response<()>, _>(status.clone()))
        };
        let error = remote.call(CallKind::Write, fail).await.unwrap_err();
        (error, last_try.into_inner().unwrap())
    }

    fn remote() -> Remote {
        Remote::new("127.0.0.1:0", None, None).unwrap()
    }

    #[track_caller]
    fn assert_about(time: Duration, expected: Duration) {
        assert!(time.abs_diff(expected) < Duration::from_secs(1), "{time:?}");
    }

    #[tokio::test(start_paused = true)]
    async fn even_a_player_who_waits_for_ever_sends_no_write_after_nine_minutes() {
        let status = ErrorReason::DatabaseUnavailable.status(Code::Unavailable, "away".into());
        let (error, last_try) =
            write_that_keeps_failing(&remote().retrying_forever(), status).await;
        assert_about(last_try, Duration::from_secs(9 * 60));
        assert!(error.to_string().ends_with("may or may not have been made"));
    }

    #[tokio::test(start_paused = true)]
    async fn a_proxys_deadline_leaves_a_write_in_doubt_and_a_busy_server_does_not() {
        let (error, last_try) =
            write_that_keeps_failing(&remote(), Status::deadline_exceeded("proxy")).await;
        assert_about(last_try, RESTART);
        assert!(error.consequence.is_some());

        let busy = ErrorReason::ServerBusy.status(Code::Unavailable, "busy".into());
        let (error, last_try) = write_that_keeps_failing(&remote(), busy).await;
        assert_about(last_try, RECOVERY);
        assert_eq!(error.consequence, None);
    }
}
