//! `tasks`.

use std::path::Path;

use hanoi_client::remote::{Remote, TaskStream};
use hanoi_puzzle::Tables;
use hanoi_puzzle::notation::ReadOptions;
use hanoi_puzzle::tasks::{AnswerFormat, Prompt, TaskRequest};
use hanoi_puzzle::text::escape;

use crate::args::Tasks;
use crate::failure::{Failure, Result};
use crate::output::{Output, note};
use crate::puzzle_args::PuzzleArgs;
use crate::{advice, input};

/// The most requests that OpenAI takes in one file.
const LARGEST_BATCH: u64 = 50_000;

pub async fn run(remote: &Remote, args: Tasks, out: &mut Output) -> Result<()> {
    let mut request = TaskRequest::default();
    let spec = PuzzleArgs::from(args.puzzle).settings().spec();
    request.puzzle = spec.map_err(|error| Failure::usage(advice::about_flags(error)))?;
    (request.disks, request.distance) = (args.disks, args.distance);
    (request.count, request.seed, request.split) = (args.count, args.seed, args.split);
    request.check().map_err(Failure::usage)?;
    let prompt = prompt(args.prompt.as_deref(), args.answer_format)?;
    prompt.check(&request).map_err(Failure::usage)?;
    prompt.warning(&request).into_iter().for_each(|text| note(format_args!("note: {text}")));
    let body = args.requests.map(|model| {
        let mut body = args.body.unwrap_or_default();
        body.insert("model".to_owned(), model.into());
        body
    });

    let (mut tasks, tables) = (TaskStream::new(remote.clone(), &request), Tables::default());
    let mut lines = 0;
    while let Some(batch) = tasks.next().await? {
        for question in batch.into_iter().map(|task| prompt.ask(task, &tables)) {
            for sample in 1..=args.samples.unwrap_or(1) {
                lines += 1;
                match &body {
                    Some(body) => out.object(question.request(sample, body))?,
                    None => out.object(question.row(args.samples.and(Some(sample))))?,
                }
            }
        }
    }
    if body.is_some() && lines > LARGEST_BATCH {
        note(format_args!("note: these are {lines} requests, and OpenAI takes 50,000 in one file"));
    }
    Ok(())
}

/// A built-in prompt's name wins over a file of that name, which `./` reaches.
fn prompt(name: Option<&Path>, format: Option<AnswerFormat>) -> Result<Prompt> {
    let Some(path) = name else { return Ok(Prompt::built_in(format.unwrap_or_default())) };
    let fault = |why: String| {
        Failure::usage(format_args!("--prompt {}: {why}", escape(&path.to_string_lossy())))
    };
    match path.to_str().and_then(|name| name.parse::<AnswerFormat>().ok()) {
        Some(own) if format.is_none_or(|format| format == own) => Ok(Prompt::built_in(own)),
        Some(_) => Err(fault("a built-in prompt has its own --answer-format".to_owned())),
        None => {
            let read = |wording: &str| Prompt::new(wording, format.unwrap_or_default());
            let prompt =
                input::read_text(path, &ReadOptions::default(), read).map_err(|error| {
                    fault(format!("{error}; the built-in prompts are moves, triples and step"))
                })?;
            prompt.map_err(|error| fault(error.to_string()))
        }
    }
}
