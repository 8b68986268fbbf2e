//! The flags that describe a puzzle.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use hanoi_puzzle::{Peg, Position, Puzzle, Rules, Spec};

#[derive(Args, Clone, Debug, Default)]
#[group(id = "puzzle")]
#[command(next_help_heading = "Puzzle")]
pub struct PuzzleArgs {
    /// 1 to 64 [default: 3, or what --start or --goal holds]
    #[arg(short = 'n', long, value_name = "N")]
    pub disks: Option<u32>,
    /// Which steps between pegs are permitted [default: classic]
    #[arg(long, ignore_case = true, value_parser = rules())]
    pub rules: Option<Rules>,
    /// 3 to 8; more than 3 need classic rules, and a tower as the goal [default: 3]
    #[arg(long, value_name = "N")]
    pub pegs: Option<u32>,
    /// The peg of the starting tower: A, 1 or left [default: the first]
    #[arg(long, value_name = "PEG")]
    pub from: Option<String>,
    /// The peg of the final tower [default: the last, or the first when starting on the last]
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

fn rules() -> impl TypedValueParser<Value = Rules> {
    let help = |rules| match rules {
        Rules::Classic => "any peg to any other",
        Rules::Adjacent => "between neighbours only",
        Rules::Cyclic => "A to B, B to C and C to A only",
    };
    let values = Rules::ALL.map(|rules| PossibleValue::new(rules.name()).help(help(rules)));
    PossibleValuesParser::new(values).map(|name| Rules::from_name(&name).unwrap_or_default())
}

impl PuzzleArgs {
    pub fn resolve(&self) -> Result<Puzzle, String> {
        let position = |role: &str, text: &Option<String>| {
            let parsed = text.as_deref().map(str::parse::<Position>).transpose();
            parsed.map_err(|error| format!("the {role} is not a legal position: {error}"))
        };
        let (start, goal) = (position("start", &self.start)?, position("goal", &self.goal)?);
        let pegs = start.or(goal).map(|given| given.pegs().into());
        let pegs = u8::try_from(self.pegs.or(pegs).unwrap_or(3)).unwrap_or(u8::MAX);
        let peg = |text: &Option<String>| {
            text.as_deref()
                .map(|text| Peg::parse(text, pegs))
                .transpose()
                .map_err(|e| e.to_string())
        };
        let spec = Spec {
            disks: self.disks,
            pegs: self.pegs,
            rules: self.rules.unwrap_or_default(),
            from: peg(&self.from)?,
            to: peg(&self.to)?,
            start,
            goal,
            scramble: self.scramble,
            allow_reverse: self.allow_reverse,
            last_move: None,
        };
        spec.resolve().map_err(|error| error.to_string())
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
