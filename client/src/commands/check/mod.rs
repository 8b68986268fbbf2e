//! `check`.

mod answer;
mod join;
mod printer;
mod provider;
mod words;

use futures_util::{StreamExt, TryStreamExt, stream};
use hanoi_puzzle::Reason;
use hanoi_puzzle::grade::Grade;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use self::answer::{Answer, Identity};
use self::join::Join;
use self::printer::Printer;
use crate::advice;
use crate::args::Check;
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::puzzle_args::PuzzleArgs;
use hanoi_client::remote::Remote;

/// Checks under way at once, on the one connection. Verdicts still come out in order.
const IN_FLIGHT: usize = 8;

pub async fn run(remote: &Remote, mut args: Check, out: &mut Output) -> Result<()> {
    let mut settings = args.puzzle.settings();
    settings.options = args.reader.options();
    settings.options.all_answers = args.all_answers;
    settings.options.next_move = args.next_move;
    if args.tasks.is_some() {
        (args.batch, settings.options.extract) = (true, true);
    }
    out.check_format(args.csv)?;
    // In a batch, a record may complete what the flags leave open.
    let whole = (!args.batch).then(|| settings.clone().for_grading()).transpose();
    let whole = whole.map_err(|error| Failure::usage(advice::about_flags(error)))?;

    let mut join = args.tasks.as_ref().map(|path| Join::read(path, &settings)).transpose()?;

    let mut printer = Printer::new(&args);
    let PuzzleArgs { disks, start, goal, .. } = &args.puzzle;
    let is_size_given = args.batch || disks.is_some() || start.is_some() || goal.is_some();
    let mut may_be_larger = false;
    let (sender, answers) = mpsc::channel(1);
    let reader = std::thread::spawn(move || {
        let send = |answer| sender.blocking_send(answer).is_ok();
        args.files.iter().all(|path| match &whole {
            Some((puzzle, options)) => send(answer::from_file(path, puzzle, options)),
            None => answer::from_batch(path, &settings, join.as_mut()).all(send),
        });
        join
    });

    let mut grades =
        ReceiverStream::new(answers).map(|answer| judge(remote, answer)).buffered(IN_FLIGHT);
    while let Some((identity, grade)) = grades.try_next().await? {
        printer.add(&identity, &grade, out)?;
        may_be_larger |= !is_size_given && outlasts_its_puzzle(&grade);
    }
    if may_be_larger {
        note("note: a list is judged for 3 disks unless -n gives another number");
    }
    let join = reader
        .join()
        .map_err(|_| Failure::usage("the reader failed, so some lists were not judged"))?;
    let finished = printer.finish(out).and_then(|()| out.flush());
    if let Some(join) = join {
        join.notes().iter().for_each(|text| note(format_args!("note: {text}")));
        out.raise(if join.lacks_replies() { Exit::Usage } else { Exit::Done });
    }
    finished
}

/// Whether a list went wrong as one for more disks would, and no suggestion names their number.
fn outlasts_its_puzzle(grade: &Grade) -> bool {
    let Ok(judged) = &grade.result else { return false };
    let has_run_out = judged.refusal.as_ref().is_some_and(|it| it.reason == Reason::EmptyPeg);
    has_run_out && grade.suggestions.iter().all(|suggestion| suggestion.option != "disks")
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
