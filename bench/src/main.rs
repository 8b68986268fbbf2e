//! Measures real Hanoi processes, each figure beside a baseline from the same run.

mod bare;
mod crowd;
mod lab;
mod load;
mod report;
mod rows;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::lab::Lab;

/// The same as the server's, so that the baseline is tuned alike.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Measures Hanoi beside its baselines, on loopback, and prints a Markdown table.
#[derive(Parser)]
struct Args {
    /// The groups of rows to measure [default: all]
    groups: Vec<Group>,
    /// A Python that has hanoi-referee, Gymnasium, TextArena and reasoning-gym installed
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Be the baseline's server
    #[arg(long, hide = true)]
    serve_bare: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    Streams,
    Solve,
    Check,
    Python,
    Calls,
    Latency,
    Memory,
    Scale,
    Fairness,
    Sharing,
    Postgres,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    if args.serve_bare {
        return bare::serve().await;
    }
    anyhow::ensure!(
        !cfg!(debug_assertions),
        "a debug build would measure nothing useful; pass --release"
    );
    let lab = Lab::build()?;
    report::header();
    for group in if args.groups.is_empty() { Group::value_variants() } else { &args.groups } {
        match group {
            Group::Streams => rows::streams::run(&lab).await?,
            Group::Solve => rows::commands::solve(&lab)?,
            Group::Check => rows::check::run(&lab, &args.python)?,
            Group::Python => rows::python::run(&args.python)?,
            Group::Calls => rows::calls::run(&lab).await?,
            Group::Latency => rows::latency::run(&lab).await?,
            Group::Memory => rows::memory::run(&lab).await?,
            Group::Scale => rows::scale::run(&lab).await?,
            Group::Fairness => rows::fairness::run(&lab).await?,
            Group::Sharing => rows::sharing::run(&lab).await?,
            Group::Postgres => rows::postgres::run(&lab).await?,
        }
    }
    Ok(())
}
