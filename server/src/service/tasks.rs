//! `GenerateTasks`.

use hanoi_proto::v1;
use hanoi_puzzle::tasks::{Split, TaskRequest, Tasks};
use prost::Message;
use tokio_stream::Stream;

use super::context::Referee;
use super::fields::{decimal, known};
use crate::error::Error;

/// A batch closes at this size. With the longest task added, it still fits in a message.
const BATCH_BYTES: usize = 64 << 10;

impl Referee {
    pub(super) async fn tasks(
        &self,
        sent: v1::GenerateTasksRequest,
    ) -> Result<impl Stream<Item = Result<v1::GenerateTasksResponse, Error>> + use<>, Error> {
        let request = task_request(&sent)?;
        let open = move |tables: &_| {
            Tasks::new(&request, tables).map(|mut tasks| {
                tasks.pass_over(sent.skip);
                tasks
            })
        };
        let mut tasks = self.workers.run_with_tables(open).await??;
        let workers = self.workers.clone();
        Ok(async_stream::try_stream! {
            loop {
                let batch;
                (batch, tasks) = workers.run(move || (next_batch(&mut tasks), tasks)).await?;
                yield batch;
                if tasks.remaining() == 0 {
                    break;
                }
            }
        })
    }
}

fn task_request(sent: &v1::GenerateTasksRequest) -> Result<TaskRequest, Error> {
    let mut request = TaskRequest::default();
    request.puzzle = sent.puzzle.clone().unwrap_or_default().spec()?;
    if sent.max_disks != 0 {
        request.disks = Some(request.puzzle.disks.unwrap_or(3)..=sent.max_disks);
    }
    let (least, most) = (
        decimal("min_distance", &sent.min_distance)?,
        decimal("max_distance", &sent.max_distance)?,
    );
    request.distance = Some(least.unwrap_or(1)..=most.unwrap_or(u128::MAX));
    request.split = match known("split", sent.split)? {
        v1::Split::Unspecified => None,
        v1::Split::Train => Some(Split::Train),
        v1::Split::Test => Some(Split::Test),
    };
    (request.count, request.seed) = (sent.count, sent.seed);
    Ok(request)
}

fn next_batch(tasks: &mut Tasks) -> v1::GenerateTasksResponse {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(task) = tasks.next().map(v1::Task::from)
    {
        bytes += task.encoded_len();
        batch.push(task);
    }
    v1::GenerateTasksResponse { tasks: batch, remaining: tasks.remaining() }
}
