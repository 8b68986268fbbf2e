//! A stream of tasks that outlives its connection.

use hanoi_proto::v1;
use hanoi_puzzle::tasks::{Task, TaskRequest};
use tonic::Streaming;

use super::calls::{LONG_SILENCE, with_first};
use super::connect::{Client, Remote};
use super::error::{Error, Result};
use super::retry::{Effort, is_broken_link, within};

/// The tasks of a request, in batches. It resumes by itself if the connection breaks.
pub struct TaskStream {
    remote: Remote,
    /// Its `skip` follows what has been had.
    request: v1::GenerateTasksRequest,
    stream: Option<Streaming<v1::GenerateTasksResponse>>,
    is_done: bool,
}

impl TaskStream {
    /// Nothing is sent before the first [`next`](Self::next).
    pub fn new(remote: Remote, request: &TaskRequest) -> Self {
        Self { remote, request: request.into(), stream: None, is_done: false }
    }

    /// The next tasks, until there are no more.
    pub async fn next(&mut self) -> Result<Option<Vec<Task>>> {
        if self.is_done {
            return Ok(None);
        }
        let batch = match &mut self.stream {
            None => self.open(Effort::Read).await?,
            Some(stream) => match within(LONG_SILENCE, stream.message()).await {
                Ok(Some(batch)) => batch,
                Err(status) if !is_broken_link(&status) => {
                    return Err(self.remote.explain(&status));
                }
                Ok(None) | Err(_) => self.open(Effort::Resume).await?,
            },
        };
        self.request.skip += batch.tasks.len() as u64;
        self.is_done = batch.remaining == 0;
        batch
            .tasks
            .into_iter()
            .map(v1::Task::task)
            .collect::<Option<_>>()
            .map(Some)
            .ok_or_else(Error::bad_reply)
    }

    async fn open(&mut self, effort: Effort) -> Result<v1::GenerateTasksResponse> {
        let request = &self.request;
        let call = async |mut client: Client| {
            with_first(client.generate_tasks(request.clone()).await?).await
        };
        let opened = self.remote.persist(effort, LONG_SILENCE, call).await;
        let (first, stream) = opened.map_err(|status| self.remote.explain(&status))?;
        self.stream = Some(stream);
        Ok(first)
    }
}
