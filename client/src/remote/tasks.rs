//! A stream of tasks that outlives its connection.

use hanoi_proto::v1;
use hanoi_puzzle::tasks::{Task, TaskRequest};

use super::error::{Error, Result};
use super::replies::Replies;
use super::retry::CallKind;
use super::servers::{Client, Remote};

/// The tasks of a request, in batches. It resumes by itself if the connection breaks.
pub struct TaskStream {
    remote: Remote,
    /// Its `skip` follows what has been had.
    request: v1::GenerateTasksRequest,
    stream: Option<Replies<v1::GenerateTasksResponse>>,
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
            None => self.open(CallKind::Read).await?,
            Some(stream) => match stream.next().await? {
                Some(batch) => batch,
                None => self.open(CallKind::Resume).await?,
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

    async fn open(&mut self, kind: CallKind) -> Result<v1::GenerateTasksResponse> {
        let request = &self.request;
        let call = async |mut client: Client| client.generate_tasks(request.clone()).await;
        let (first, stream) = Replies::open(&self.remote, kind, call).await?;
        self.stream = Some(stream);
        Ok(first)
    }
}
