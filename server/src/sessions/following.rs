//! Keeping watchers up to date with what other servers write.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use super::reads::Sessions;
use crate::model::SessionId;
use crate::store::postgres::Postgres;

/// The longest that a watcher waits when a notification is lost.
const POLL_EVERY: Duration = Duration::from_secs(1);

impl Sessions {
    /// Never ends. It tells `report` whenever the database goes away or comes back.
    pub async fn follow_database<F: Future<Output = ()>>(&self, report: impl Fn(bool) -> F) {
        let Some(database) = &self.database else { return std::future::pending().await };
        let poll = async {
            loop {
                sleep(POLL_EVERY).await;
                let ids = self.registry.in_use().iter().map(|session| session.setup.id).collect();
                self.refresh_watched(ids).await;
            }
        };
        let keep_logs = async {
            loop {
                sleep(Postgres::KEEP_LOGS_EVERY).await;
                let keys = self.registry.in_use().iter().map(|session| session.key).collect();
                // There is time for several more tries.
                let _ = database.keep_logs(keys).await;
            }
        };
        let follow_availability = async {
            let mut availability = database.availability();
            while availability.changed().await.is_ok() {
                let is_available = *availability.borrow();
                if !is_available {
                    // This ends the watches, whose clients may find a server that is better off.
                    self.registry.abandon_all();
                }
                report(is_available).await;
            }
        };
        tokio::join!(
            database.monitor(|ids| self.refresh_watched(ids)),
            poll,
            keep_logs,
            follow_availability
        );
    }

    /// Comes before a watcher's first read, so that each later change is announced.
    pub async fn expect_watcher(&self, id: SessionId) {
        if let Some(database) = &self.database {
            // Polling finds what is not announced.
            let _ = database.mark_watched(id).await;
        }
    }

    /// What fails is tried again at the next poll.
    async fn refresh_watched(&self, ids: Vec<SessionId>) {
        let is_watched =
            |id: &SessionId| self.registry.get(*id).is_some_and(|session| session.is_watched());
        let watched: HashSet<_> = ids.into_iter().filter(is_watched).collect();
        join_all(watched.into_iter().map(|id| self.find(id))).await;
    }
}
