//! Keeping watchers up to date with what other servers write.

use std::collections::HashSet;

use futures_util::future::join_all;
use tokio::sync::mpsc;

use super::reads::Sessions;
use crate::error::Error;
use crate::model::SessionId;
use crate::store::News;

impl Sessions {
    /// Never ends. It tells `report` whenever the store goes away or comes back.
    pub async fn follow_store<F: Future<Output = ()>>(&self, report: impl Fn(bool) -> F) {
        let (sender, mut news) = mpsc::channel(1);
        let in_use = || self.registry.in_use().into_iter();
        let listen = async {
            while let Some(news) = news.recv().await {
                match news {
                    News::Changed(ids) => self.refresh_watched(ids).await,
                    News::TimeToPoll => {
                        self.refresh_watched(in_use().map(|it| it.setup.id).collect()).await
                    }
                    News::TimeToKeepLogs => {
                        self.store.keep_logs(in_use().map(|it| it.key).collect()).await
                    }
                    News::Available(true) => report(true).await,
                    News::Available(false) => {
                        // This ends the watches, whose clients may find a server that is better off.
                        self.registry.abandon_all(&Error::DatabaseUnavailable);
                        report(false).await;
                    }
                }
            }
        };
        tokio::join!(self.store.follow(sender), listen, std::future::pending::<()>());
    }

    pub async fn expect_watcher(&self, id: SessionId) {
        self.store.expect_watcher(id).await;
    }

    /// What fails is tried again at the next poll.
    async fn refresh_watched(&self, ids: Vec<SessionId>) {
        let is_watched =
            |id: &SessionId| self.registry.get(*id).is_some_and(|session| session.is_watched());
        let watched: HashSet<_> = ids.into_iter().filter(is_watched).collect();
        join_all(watched.into_iter().map(|id| self.find(id))).await;
    }
}
