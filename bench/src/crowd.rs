//! Many heavy callers at once.

use std::time::Duration;

use anyhow::Result;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;

use crate::lab::Client;
use crate::load::{Caller, latencies};

/// Heavy callers, on a thread of their own, so that the light one is not kept waiting by its own side.
pub struct Crowd {
    tasks: JoinSet<Result<()>>,
    runtime: Option<Runtime>,
}

impl Crowd {
    /// Up to ten of them share a connection.
    pub fn start<F>(
        connect: impl Fn() -> Client,
        count: usize,
        work: impl Fn(Client) -> F,
    ) -> Result<Self>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let tasks = {
            let _within = runtime.enter();
            let connections: Vec<_> = (0..count.div_ceil(10)).map(|_| connect()).collect();
            connections.into_iter().cycle().take(count).map(work).collect()
        };
        Ok(Self { tasks, runtime: Some(runtime) })
    }

    pub fn is_done(&mut self) -> Result<bool> {
        while let Some(done) = self.tasks.try_join_next() {
            done??;
        }
        Ok(self.tasks.is_empty())
    }

    /// The milliseconds of each call that `caller` makes until the crowd is done.
    pub async fn meanwhile(mut self, caller: &mut impl Caller) -> Result<Vec<f64>> {
        let mut found = Vec::new();
        while found.is_empty() || !self.is_done()? {
            found.extend(latencies(caller, Duration::from_millis(1)).await?);
        }
        Ok(found)
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
