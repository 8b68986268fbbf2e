//! The arguments of the commands that make tasks, judge replies and sum them up.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, value_parser};
use hanoi_puzzle::tasks::{AnswerFormat, MOST_SAMPLES, Split};
use serde_json::{Map, Value};

use crate::puzzle_args::{PuzzleArgs, TaskPuzzleArgs, range};
use crate::reader_args::{ReaderArgs, one_of};

#[derive(Args, Clone, Debug)]
pub struct Check {
    /// Lists of moves; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Each line is a JSON record with a "text", and any flags to override
    #[arg(long)]
    pub batch: bool,
    /// The records are replies to these tasks or requests, perhaps as OpenAI or Anthropic returns them
    #[arg(long, value_name = "FILE")]
    pub tasks: Option<PathBuf>,
    /// The answer is one move, which is solved if a shortest solution starts with it
    #[arg(long)]
    pub next_move: bool,
    /// With --extract or --strict, also judge every other list in the text, thinking included
    #[arg(long)]
    pub all_answers: bool,
    /// Print a row of CSV for each verdict
    #[arg(long)]
    pub csv: bool,
    /// Exit with 1 if a solution is longer than the shortest
    #[arg(long)]
    pub require_shortest: bool,
    #[command(flatten)]
    pub reader: ReaderArgs,
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Tasks {
    /// How many tasks of each size [default: 10, or all if there are fewer]
    #[arg(long, value_name = "N")]
    pub count: Option<u64>,
    /// Picks the tasks; the same seed gives the same ones in every release
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The fewest moves that solve each task [default: any]
    #[arg(long, value_name = "D|LO..HI", value_parser = range::<u128>)]
    pub distance: Option<RangeInclusive<u128>>,
    /// Keep to one side of a fixed division of all puzzles
    #[arg(long, ignore_case = true, value_parser = one_of::<Split>())]
    pub split: Option<Split>,
    /// Give each task this many times, to be sampled
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..=i64::from(MOST_SAMPLES)))]
    pub samples: Option<u32>,
    /// A built-in prompt (moves, triples or step), or a file with your own wording [default: moves]
    #[arg(long, value_name = "NAME|FILE")]
    pub prompt: Option<PathBuf>,
    /// What your own wording asks for, and so how its replies are judged [default: moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of::<AnswerFormat>())]
    pub answer_format: Option<AnswerFormat>,
    /// Print the lines of an OpenAI Batch file, for this model
    #[arg(long, value_name = "MODEL", value_parser = NonEmptyStringValueParser::new())]
    pub requests: Option<String>,
    /// More for the body of each request, such as '{"temperature": 0.7}'
    #[arg(long, value_name = "JSON", requires = "requests", value_parser = json_object)]
    pub body: Option<Map<String, Value>>,
    /// 1 to 64, or a range of sizes [default: 3, or what --start or --goal holds]
    #[arg(short = 'n', long, value_name = "N|LO..HI", value_parser = range::<u32>, help_heading = "Puzzle")]
    pub disks: Option<RangeInclusive<u32>>,
    #[command(flatten)]
    pub puzzle: TaskPuzzleArgs,
}

#[derive(Args, Debug)]
pub struct Report {
    /// Verdicts, as `check --json` prints them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Group by these keys of a verdict, or by meta.NAME [default: one group]
    #[arg(long, value_name = "KEY,KEY", value_delimiter = ',')]
    pub by: Vec<String>,
    /// Add the chance that one of K samples solves a task, as pass_at_K; may be repeated
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = value_parser!(u32).range(1..))]
    pub pass_at: Vec<u32>,
    /// Give the difference between the values of this key, such as two models, paired by task
    #[arg(long, value_name = "KEY", conflicts_with = "pass_at")]
    pub compare: Option<String>,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
    /// Also draw the rate against the last key, with a line for each group of the others
    #[arg(long, value_name = "FILE.svg", requires = "by")]
    pub plot: Option<PathBuf>,
    /// Draw this column, in place of the rate or the difference
    #[arg(long, value_name = "COLUMN", requires = "plot")]
    pub y: Option<String>,
}

fn json_object(text: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(text).map_err(|error| format!("write one JSON object: {error}"))
}
