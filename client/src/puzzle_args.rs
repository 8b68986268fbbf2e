//! The flags that describe a puzzle.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Args, value_parser};
use hanoi_puzzle::tasks::parse_range;
use hanoi_puzzle::{Position, Puzzle, Rules, Settings};

use crate::advice;

/// What `-n` takes: one number of disks, or a range of them.
pub trait Size: Clone + Send + Sync + 'static {
    fn parser() -> ValueParser;
}

impl Size for u32 {
    fn parser() -> ValueParser {
        value_parser!(u32).into()
    }
}

impl Size for RangeInclusive<u32> {
    fn parser() -> ValueParser {
        range::<u32>.into()
    }
}

pub fn range<T: FromStr + Clone>(text: &str) -> Result<RangeInclusive<T>, &'static str> {
    parse_range(text).ok_or("write a whole number, or a range such as 3..10")
}

#[derive(Args, Clone, Debug, Default)]
#[group(id = "puzzle")]
#[command(next_help_heading = "Puzzle")]
pub struct PuzzleArgs<N: Size = u32> {
    /// 1 to 64 [default: 3, or what --start or --goal holds]
    #[arg(short = 'n', long, value_name = "N", value_parser = N::parser())]
    pub disks: Option<N>,
    /// Which steps between pegs are permitted [default: classic]
    #[arg(long, ignore_case = true, value_parser = rules())]
    pub rules: Option<Rules>,
    /// 3 to 8; more than 3 need classic rules, and a tower as the goal [default: 3]
    #[arg(long, value_name = "N")]
    pub pegs: Option<u32>,
    /// The peg of the starting tower: A, 1 or left [default: the first]
    #[arg(long, value_name = "PEG")]
    pub from: Option<String>,
    /// The peg of the final tower; where moves are read, also any [default: the last, or the first when starting on the last]
    #[arg(long, value_name = "PEG")]
    pub to: Option<String>,
    /// Any position to start from: its pegs split by /, each from the bottom up, as in 3,2//1
    #[arg(long, value_name = "POSITION")]
    pub start: Option<String>,
    /// Any position to reach
    #[arg(long, value_name = "POSITION")]
    pub goal: Option<String>,
    /// A random start, always the same for the same number
    #[arg(long, value_name = "SEED")]
    pub scramble: Option<u64>,
    /// Let a move be the exact inverse of the last one
    #[arg(long)]
    pub allow_reverse: bool,
}

/// What tasks share. They have their own `-n`, and what is left open is random.
#[derive(Args, Debug)]
#[command(next_help_heading = "Puzzle")]
pub struct TaskPuzzleArgs {
    /// Which steps between pegs are permitted [default: classic]
    #[arg(long, ignore_case = true, value_parser = rules())]
    rules: Option<Rules>,
    /// 3 to 8; more than 3 need classic rules, and the goal is then a tower [default: 3]
    #[arg(long, value_name = "N")]
    pegs: Option<u32>,
    /// Start from a tower on this peg: A, 1 or left [default: a random position]
    #[arg(long, value_name = "PEG")]
    from: Option<String>,
    /// End with a tower on this peg [default: a random position]
    #[arg(long, value_name = "PEG")]
    to: Option<String>,
    /// Start from this position: its pegs split by /, each from the bottom up, as in 3,2//1
    #[arg(long, value_name = "POSITION")]
    start: Option<String>,
    /// End at this position
    #[arg(long, value_name = "POSITION")]
    goal: Option<String>,
    /// Let a move be the exact inverse of the last one
    #[arg(long)]
    allow_reverse: bool,
}

impl From<TaskPuzzleArgs> for PuzzleArgs {
    fn from(
        TaskPuzzleArgs { rules, pegs, from, to, start, goal, allow_reverse }: TaskPuzzleArgs,
    ) -> Self {
        Self { disks: None, rules, pegs, from, to, start, goal, scramble: None, allow_reverse }
    }
}

fn rules() -> impl TypedValueParser<Value = Rules> {
    let help = |rules| match rules {
        Rules::Classic => "any peg to any other",
        Rules::Adjacent => "between neighbours only",
        Rules::Cyclic => "A to B, B to C and C to A only",
    };
    let values = Rules::ALL.map(|rules| PossibleValue::new(rules.name()).help(help(rules)));
    PossibleValuesParser::new(values).map(|name| Rules::from_name(&name).unwrap_or_default())
}

impl<N: Size> PuzzleArgs<N> {
    /// The settings of these flags, with `disks` in the place of `-n`.
    pub fn settings_for(&self, disks: Option<u32>) -> Settings {
        let mut settings = Settings::default();
        (settings.disks, settings.pegs) = (disks, self.pegs);
        settings.rules = self.rules.unwrap_or_default();
        (settings.from, settings.to) = (self.from.clone(), self.to.clone());
        (settings.start, settings.goal) = (self.start.clone(), self.goal.clone());
        (settings.scramble, settings.allow_reverse) = (self.scramble, self.allow_reverse);
        settings
    }
}

impl PuzzleArgs {
    pub fn settings(&self) -> Settings {
        self.settings_for(self.disks)
    }

    pub fn resolve(&self) -> Result<Puzzle, String> {
        self.settings().puzzle().map_err(advice::about_flags)
    }
}

/// The flags that give `puzzle` again, from `position`.
pub fn flags(puzzle: &Puzzle, position: &Position) -> String {
    let mut flags = format!("--start {position} --goal {}", puzzle.goal());
    if puzzle.rules() != Rules::default() {
        flags += &format!(" --rules {}", puzzle.rules());
    }
    if puzzle.allow_reverse() {
        flags += " --allow-reverse";
    }
    flags
}
