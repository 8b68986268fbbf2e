//! `tasks`.

use hanoi_client::remote::{Remote, TaskStream};
use hanoi_puzzle::tasks::TaskRequest;

use crate::advice;
use crate::args::Tasks;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::puzzle_args::PuzzleArgs;

pub async fn run(remote: &Remote, args: Tasks, out: &mut Output) -> Result<()> {
    let mut request = TaskRequest::default();
    let spec = PuzzleArgs::from(args.puzzle).settings().spec();
    request.puzzle = spec.map_err(|error| Failure::usage(advice::about_flags(error)))?;
    (request.disks, request.distance) = (args.disks, args.distance);
    (request.count, request.seed, request.split) = (args.count, args.seed, args.split);
    request.check().map_err(Failure::usage)?;

    let mut tasks = TaskStream::new(remote.clone(), &request);
    while let Some(batch) = tasks.next().await? {
        batch.iter().try_for_each(|task| out.object(task))?;
    }
    Ok(())
}
