//! `mark`. It judges in this process, so it needs no server.

mod command;
mod printer;
mod process;
mod program;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use hanoi_puzzle::notation::ReadOptions;
use hanoi_puzzle::text::{counted, escape};
use hanoi_puzzle::{Guide, Tables};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use self::command::CommandLine;
use self::program::{Marked, Plan};
use crate::advice;
use crate::args::Mark;
use crate::failure::{Exit, Failure, Result};
use crate::output::{Output, note};
use crate::signals::stop_signal;

/// All that a run prints is held in memory.
const MOST_MOVES: u128 = 1 << 20;

pub async fn run(args: Mark, out: &mut Output) -> Result<()> {
    out.check_format(args.csv)?;
    let (guides, options) = sizes(&args)?;
    let run = CommandLine::parse("--run", &args.run)?;
    let build =
        args.build.as_deref().map(|text| CommandLine::parse("--build", text)).transpose()?;
    if build.is_none() && !run.names_file() {
        return Err(Failure::usage("--run needs {} for the file, as in --run 'python3 {}'"));
    } else if build.as_ref().is_some_and(CommandLine::names_size) {
        return Err(Failure::usage("--build runs once for all sizes, so it cannot have {n}"));
    }
    for file in &args.files {
        std::fs::metadata(file).map_err(|error| {
            Failure::usage(format_args!("cannot read {}: {error}", escape(&file.to_string_lossy())))
        })?;
    }

    let progress = progress_bar(args.files.len() * guides.len());
    let plan = Arc::new(Plan { guides, options, run, build, timeout: args.timeout, progress });
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let turns = Arc::new(Semaphore::new(args.jobs.map_or(cores.max(2), usize::from)));
    // The programs are in process groups of their own, so the terminal's Ctrl-C reaches only this one.
    let stopped = stop_signal().map_err(Failure::unavailable)?;
    let mut programs = JoinSet::new();
    for (at, file) in args.files.into_iter().enumerate() {
        let (plan, turns) = (Arc::clone(&plan), Arc::clone(&turns));
        programs.spawn(async move {
            let _turn = turns.acquire().await;
            Ok((at, plan.mark(&file).await?))
        });
    }
    let marked = tokio::select! {
        marked = in_order(&mut programs) => marked,
        () = stopped => Err(Failure::new(Exit::Interrupted, "stopped; every program has been killed")),
    };
    programs.shutdown().await;
    plan.progress.finish_and_clear();

    let (marked, sizes) = (marked?, plan.guides.len());
    let is_all_solved = marked.iter().all(|one| one.marks.solved == sizes);
    out.raise(if is_all_solved { Exit::Done } else { Exit::Refused });
    printer::print(&marked, sizes, args.csv, out)?;
    let has_run = |one: &Marked| one.build_error.is_none();
    if marked.iter().any(has_run)
        && marked.iter().all(|one| one.marks.solved == 0 && one.marks.diagnosis.is_none())
        && !plan.run.names_size()
    {
        out.flush()?;
        note(
            "note: the size was given on standard input; if the programs take it as an argument, add {n} to --run",
        );
    }
    Ok(())
}

async fn in_order(programs: &mut JoinSet<Result<(usize, Marked)>>) -> Result<Vec<Marked>> {
    let mut marked = Vec::new();
    while let Some(one) = programs.join_next().await {
        marked.push(one.map_err(Failure::usage)??);
    }
    marked.sort_by_key(|(at, _)| *at);
    Ok(marked.into_iter().map(|(_, one)| one).collect())
}

/// A guide to each size, from the largest down, and the reader's options.
fn sizes(args: &Mark) -> Result<(Vec<Guide>, ReadOptions)> {
    let has_position = args.puzzle.start.is_some() || args.puzzle.goal.is_some();
    let sizes: Box<dyn Iterator<Item = Option<u32>>> = match args.puzzle.disks.clone() {
        Some(range) if range.is_empty() => {
            return Err(Failure::usage("-n: a range must not end before it starts"));
        }
        None if has_position => Box::new([None].into_iter()),
        range => Box::new(range.unwrap_or(1..=6).rev().map(Some)),
    };
    let (tables, mut guides, mut options) = (Tables::default(), Vec::new(), ReadOptions::default());
    for disks in sizes {
        let mut settings = args.puzzle.settings_for(disks);
        (settings.options, settings.allow_reverse) = (args.reader.options(), true);
        if !guides.is_empty() {
            // These name the disks of the largest size.
            settings.options.disk_names.clear();
        }
        let (puzzle, own) =
            settings.for_grading().map_err(advice::about_flags).map_err(Failure::usage)?;
        let guide = tables.guide(&puzzle);
        if let Some(moves) = guide.optimal().moves().filter(|moves| *moves > MOST_MOVES) {
            return Err(Failure::usage(format_args!(
                "mark tries solutions of up to {MOST_MOVES} moves, and {} take {moves}",
                counted(puzzle.disks(), "disk")
            )));
        }
        options = if guides.is_empty() { own } else { options };
        guides.push(guide);
    }
    Ok((guides, options))
}

fn progress_bar(runs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos} of {len} runs, {elapsed}");
    let bar = ProgressBar::new(runs as u64).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}
