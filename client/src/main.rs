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
mod login;
mod output;
mod picture;
mod puzzle_args;
mod quotes;
mod reader_args;
mod recording;
mod signals;
mod table;
mod tui;

use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches};

use crate::args::{Cli, Command};
use crate::failure::Failure;
use crate::output::{Output, note};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// An empty variable counts as unset.
fn parse_arguments() -> Cli {
    let unset_if_empty = |arg: clap::Arg| match arg.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => arg.env(None),
        _ => arg,
    };
    let matches = Cli::command().mut_args(unset_if_empty).get_matches();
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if !cli.global.local && !matches!(cli.command, Command::Login { .. } | Command::Logout) {
        let names_server = matches.value_source("server") != Some(ValueSource::DefaultValue);
        login::fill_in(&mut cli.global, names_server);
    }
    cli
}

fn main() -> ExitCode {
    let cli = parse_arguments();
    let (global, mut out) = (cli.global.clone(), Output::new(cli.global.json));
    // Commands run on this thread, and may block on their output. The connection has others.
    let outcome =
        tokio::runtime::Runtime::new().map_err(Failure::unavailable).and_then(|runtime| {
            let outcome = runtime.block_on(commands::run(cli, &mut out));
            runtime.shutdown_background();
            outcome
        });
    let flushed = out.flush();
    let outcome = outcome.and(flushed).map_err(|failure| failure.advise(&global));
    if let Err(Failure::Stopped { exit, message }) = outcome {
        note(format_args!("error: {message}"));
        out.raise(exit);
    }
    ExitCode::from(out.exit() as u8)
}
