//! The arguments of the commands that explain, replay, draw and mark.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use hanoi_puzzle::Algorithm;

use super::algorithm;
use crate::puzzle_args::PuzzleArgs;
use crate::reader_args::ReaderArgs;

#[derive(Args, Debug)]
pub struct Mark {
    /// The programs
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    // clap turns `{n}` into a line end. A code that resets the style keeps the two apart, and is never seen.
    #[arg(
        long,
        value_name = "COMMAND",
        help = "Runs a program, with no shell: {} is its file, and {\x1b[0mn} the size, which is on standard input too"
    )]
    pub run: String,
    /// Runs once for each file before that; both commands then run in a folder that holds a copy of it
    #[arg(long, value_name = "COMMAND")]
    pub build: Option<String>,
    /// How long each run may take, such as 500ms or 1m; a build gets at least a minute
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = duration)]
    pub timeout: Duration,
    /// How many programs run at once [default: one for each core, and at least 2]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    pub csv: bool,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs<RangeInclusive<u32>>,
}

#[derive(Args, Debug)]
pub struct Explain {
    /// Which algorithm; task-stack needs classic rules, and three-stacks adjacent
    #[arg(long, default_value = "recursive", ignore_case = true, value_parser = algorithm(NAMED_ALGORITHMS))]
    pub algorithm: Algorithm,
    /// In a pipe or with --json, print every step: the calls and the returns as well as the moves
    #[arg(long)]
    pub calls: bool,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct MoveSource {
    /// A list of moves, in any notation that check reads; - is standard input
    pub file: Option<PathBuf>,
    /// Take the puzzle and the moves from this session
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "puzzle", "reader"])]
    pub session: Option<String>,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Draw {
    /// Play out the moves, or else a shortest solution; at most 1,024
    #[arg(long)]
    pub animate: bool,
    /// Draw every position, with the moves and a shortest path; at most 8 disks, on 3 pegs
    #[arg(long)]
    pub graph: bool,
    /// Draw the calls of a textbook algorithm, with its moves in order; at most 255 moves
    #[arg(long, conflicts_with_all = ["animate", "graph", "file", "session"])]
    pub tree: bool,
    /// Whose calls --tree draws [default: recursive]
    #[arg(long, requires = "tree", ignore_case = true, value_parser = algorithm([Algorithm::Recursive, Algorithm::TaskStack]))]
    pub algorithm: Option<Algorithm>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE.svg")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub source: MoveSource,
}

const NAMED_ALGORITHMS: [Algorithm; 3] =
    [Algorithm::Recursive, Algorithm::TaskStack, Algorithm::ThreeStacks];

/// A bare number counts seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    let is_usable = |time: &Duration| !time.is_zero() && time.as_secs() <= 24 * 60 * 60;
    duration.filter(is_usable).ok_or("write a time of up to a day, such as 500ms, 5s or 1m")
}
