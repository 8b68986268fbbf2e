//! `GenerateTasks`.

use std::time::Instant;

use hanoi_proto::v1;
use hanoi_puzzle::Spec;
use hanoi_puzzle::tasks::{Split, TaskError, TaskRequest, TaskSearch, Tasks};
use prost::Message;
use tokio_stream::Stream;

use super::context::{Call, Handlers};
use super::fields::{decimal, known};
use crate::error::Error;
use crate::sharing::{Share, slice_is_over};

/// A batch closes at this size. With the longest task added, it still fits in a message.
const BATCH_BYTES: usize = 64 << 10;
/// How many tasks are passed over between two looks at the clock.
const SKIP_STRIDE: u64 = 16;

impl Handlers {
    pub(super) async fn tasks(
        &self,
        Call { share, .. }: Call,
        sent: v1::GenerateTasksRequest,
    ) -> Result<impl Stream<Item = Result<v1::GenerateTasksResponse, Error>> + use<>, Error> {
        let request = task_request(&sent)?;
        let search = TaskSearch::new(&request)?;
        // A batch is held as text, and in a buffer of tonic's that keeps its largest size.
        let kept = share
            .keep(search.most_bytes() + 2 * (BATCH_BYTES + search.longest_answer_bytes()))
            .await?;
        build_tables(&request, &share).await?;
        let mut tasks = pass_over(finish(search, &share).await?, sent.skip, &share).await?;
        Ok(async_stream::try_stream! {
            let _kept = kept;
            loop {
                let batch;
                (batch, tasks) = share.slice(move || (next_batch(&mut tasks), tasks)).await?;
                yield batch;
                if tasks.remaining() == 0 {
                    break;
                }
            }
        })
    }
}

/// The largest size comes first, since its table serves the smaller ones too.
async fn build_tables(request: &TaskRequest, share: &Share) -> Result<(), Error> {
    let sizes = request.disks.clone().into_iter().flatten().rev().map(Some);
    for disks in sizes.chain([request.puzzle.disks]) {
        let puzzle = Spec { disks, ..request.puzzle.clone() }.resolve().map_err(TaskError::from)?;
        share.guide(&puzzle).await?;
    }
    Ok(())
}

async fn finish(mut search: TaskSearch, share: &Share) -> Result<Tasks, Error> {
    loop {
        let slice = share.slice_with_tables(move |tables| {
            let started = Instant::now();
            let mut found = search.step(tables)?;
            while found.is_none() && !slice_is_over(started) {
                found = search.step(tables)?;
            }
            Ok::<_, TaskError>((found, search))
        });
        match slice.await?? {
            (Some(tasks), _) => return Ok(tasks),
            (None, unfinished) => search = unfinished,
        }
    }
}

async fn pass_over(mut tasks: Tasks, count: u64, share: &Share) -> Result<Tasks, Error> {
    let wanted = tasks.remaining().saturating_sub(count);
    while tasks.remaining() > wanted {
        let slice = move || {
            let started = Instant::now();
            while tasks.remaining() > wanted && !slice_is_over(started) {
                tasks.pass_over(SKIP_STRIDE.min(tasks.remaining() - wanted));
            }
            tasks
        };
        tasks = share.slice(slice).await?;
    }
    Ok(tasks)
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
