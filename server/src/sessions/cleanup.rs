//! Expiring idle sessions, giving the store time to clean up, and closing it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{sleep, timeout};

use super::reads::Sessions;
use crate::error::Error;
use crate::model::{Action, Caller, End, Write};

const CLEAN_UP_EVERY: Duration = Duration::from_millis(250);
/// Between two rounds of a backlog, so that writes are not held up.
const PAUSE_IN_BACKLOG: Duration = Duration::from_millis(2);
const LAST_WRITES: Duration = Duration::from_secs(5);

impl Sessions {
    /// Never ends. What fails has been logged, and is tried again.
    pub async fn keep_cleaning_up(self: &Arc<Self>) {
        loop {
            let is_behind = self.store.clean_up().await.unwrap_or(false)
                | self.expire_some().await.unwrap_or(false);
            sleep(if is_behind { PAUSE_IN_BACKLOG } else { CLEAN_UP_EVERY }).await;
        }
    }

    /// Says whether there may be more.
    async fn expire_some(self: &Arc<Self>) -> Result<bool, Error> {
        let Some(ttl) = self.ttl else { return Ok(false) };
        let idle = self.store.idle(ttl).await?;
        // A session that has been written to since is at another revision, and stays.
        let expire = |&(id, revision)| {
            let write = Write::new(id, Caller::Anonymous, None, Some(revision), Action::Delete);
            self.write_ending_as(write, End::Expired, &self.own_share)
        };
        let outcomes = join_all(idle.sessions.iter().map(expire)).await;
        Ok(idle.has_more && outcomes.iter().all(Result::is_ok))
    }

    /// Lets the writes under way finish, and closes the store.
    pub async fn close(&self) {
        self.writes.close();
        let _ = timeout(LAST_WRITES, self.writes.wait()).await;
        self.store.close().await;
    }
}
