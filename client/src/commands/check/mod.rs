//! `check`.

mod answer;
mod record;
mod report;

use std::sync::Arc;

use futures_util::StreamExt;
use hanoi_proto::v1;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use self::answer::Answer;
use self::report::Report;
use crate::args::Check;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::remote::Remote;

/// Checks under way at once, on the one connection. Verdicts still come out in order.
const IN_FLIGHT: usize = 8;

pub async fn run(remote: &Remote, args: Check, out: &mut Output) -> Result<()> {
    // In a batch, a record may complete what the flags leave open.
    if !args.batch {
        args.puzzle.resolve().map_err(Failure::usage)?;
    }
    let mut report = Report::new(args.batch || args.files.len() > 1);
    let (sender, answers) = mpsc::channel(1);
    let reader = std::thread::spawn(move || {
        answer::read_all(&args, |answer| sender.blocking_send(answer).is_ok())
    });

    let mut verdicts =
        ReceiverStream::new(answers).map(|answer| judge(remote, answer)).buffered(IN_FLIGHT);
    while let Some(judged) = verdicts.next().await {
        let (answer, verdict) = judged?;
        report.add(&answer, &verdict, out)?;
    }
    reader
        .join()
        .map_err(|_| Failure::usage("the reader failed, so some lists were not judged"))?;
    report.finish(out)
}

async fn judge(remote: &Remote, answer: Answer) -> Result<(Answer, v1::Verdict)> {
    let verdict = match (&answer.puzzle, &answer.moves) {
        (Some(puzzle), Ok(list)) => remote.check(puzzle, list).await?.on_list(list),
        // With no moves, the server still says how many are needed.
        (Some(puzzle), Err(error)) => {
            remote.check(puzzle, &Arc::default()).await?.unreadable(error.clone())
        }
        (None, moves) => v1::Verdict::default().unreadable(moves.clone().err().unwrap_or_default()),
    };
    Ok((answer, verdict))
}
