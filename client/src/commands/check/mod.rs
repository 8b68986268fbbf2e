//! `check`.

mod answer;
mod printer;
mod words;

use futures_util::{StreamExt, TryStreamExt, stream};
use hanoi_puzzle::grade::Grade;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use self::answer::{Answer, Identity};
use self::printer::Printer;
use crate::advice;
use crate::args::Check;
use crate::failure::{Failure, Result};
use crate::output::Output;
use hanoi_client::remote::Remote;

/// Checks under way at once, on the one connection. Verdicts still come out in order.
const IN_FLIGHT: usize = 8;

pub async fn run(remote: &Remote, args: Check, out: &mut Output) -> Result<()> {
    let mut settings = args.puzzle.settings();
    settings.options = args.reader.options();
    settings.options.all_answers = args.all_answers;
    if args.csv && out.json {
        return Err(Failure::usage("give either --json or --csv, not both"));
    }
    // In a batch, a record may complete what the flags leave open.
    let whole = (!args.batch).then(|| settings.clone().for_grading()).transpose();
    let whole = whole.map_err(|error| Failure::usage(advice::about_flags(error)))?;

    let mut printer = Printer::new(&args);
    let (sender, answers) = mpsc::channel(1);
    let reader = std::thread::spawn(move || {
        let send = |answer| sender.blocking_send(answer).is_ok();
        args.files.iter().all(|path| match &whole {
            Some((puzzle, options)) => send(answer::from_file(path, puzzle, options)),
            None => answer::from_batch(path, &settings).all(send),
        })
    });

    let mut grades =
        ReceiverStream::new(answers).map(|answer| judge(remote, answer)).buffered(IN_FLIGHT);
    while let Some((identity, grade)) = grades.try_next().await? {
        printer.add(&identity, &grade, out)?;
    }
    reader
        .join()
        .map_err(|_| Failure::usage("the reader failed, so some lists were not judged"))?;
    printer.finish(out)
}

async fn judge(remote: &Remote, answer: Answer) -> Result<(Identity, Grade)> {
    let mut grade = match answer.reading {
        Ok(reading) => {
            let questions = stream::iter(reading.questions());
            reading.conclude(
                questions.then(|(puzzle, moves)| remote.judge(puzzle, moves)).try_collect().await?,
            )
        }
        Err(error) => Grade::unread(None, error),
    };
    advice::add_flags(&mut grade);
    Ok((answer.identity, grade))
}
