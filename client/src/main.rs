//! `hanoi`: play, solve and check the Tower of Hanoi, with a Hanoi server as the referee.

mod advice;
mod args;
mod commands;
mod csv_output;
mod describe;
mod failure;
mod game;
mod input;
mod json;
#[cfg(feature = "local")]
mod local;
mod output;
mod puzzle_args;
mod reader_args;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::failure::Failure;
use crate::output::{Output, note};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut out = Output::new(cli.global.json);
    // Commands run on this thread, and may block on their output. The connection has others.
    let outcome =
        tokio::runtime::Runtime::new().map_err(Failure::unavailable).and_then(|runtime| {
            let outcome = runtime.block_on(commands::run(cli, &mut out));
            runtime.shutdown_background();
            outcome
        });
    let flushed = out.flush();
    if let Err(Failure::Stopped { exit, message }) = outcome.and(flushed) {
        note(format_args!("error: {message}"));
        out.raise(exit);
    }
    ExitCode::from(out.exit() as u8)
}
