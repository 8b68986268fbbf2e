//! One task, and its row of JSON.

use serde::{Serialize, Serializer};

use super::format::AnswerFormat;
use super::prompt::Prompt;
use super::shuffle::fixed_hash;
use crate::puzzle::Puzzle;
use crate::solve::Guide;

/// A puzzle to put to a model. With a reply added as `text`, its JSON is a record to be graded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The same for the same puzzle, whatever the seed.
    pub id: String,
    /// What to solve.
    pub puzzle: Puzzle,
    /// The rules in force, both positions and the format of the answer.
    pub prompt: String,
    /// A shortest solution in that format, unless it is longer than [`LONGEST_ANSWER`](super::LONGEST_ANSWER).
    pub answer: Option<String>,
    /// The fewest moves.
    pub optimal: u128,
}

impl Task {
    /// The guide knows the way from its puzzle's start, as it does for every task.
    pub(super) fn new(guide: &Guide) -> Self {
        let puzzle = *guide.puzzle();
        let solution =
            guide.solve(&puzzle.start_state()).expect("only puzzles of known distance are tasks");
        let optimal = solution.length();
        Self {
            id: task_id(&puzzle),
            puzzle,
            prompt: Prompt::default().render(&puzzle, optimal),
            answer: AnswerFormat::Moves.answer(&solution),
            optimal,
        }
    }
}

pub(super) fn task_id(puzzle: &Puzzle) -> String {
    let settings = [puzzle.rules() as u64, puzzle.pegs().into(), puzzle.allow_reverse().into()];
    let hash = fixed_hash(
        settings.into_iter().chain(puzzle.start().stacks()).chain(puzzle.goal().stacks()),
    );
    format!("{}-{}-{hash:016x}", puzzle.rules(), puzzle.disks())
}

/// Scripts depend on these names. `optimal` can pass 64 bits, so it is a decimal string.
#[derive(Serialize)]
#[serde(rename = "Task")]
struct JsonTask<'a> {
    id: &'a str,
    prompt: &'a str,
    answer: Option<&'a str>,
    rules: &'static str,
    pegs: u8,
    disks: u8,
    start: String,
    goal: String,
    allow_reverse: bool,
    optimal: String,
}

impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let puzzle = &self.puzzle;
        let row = JsonTask {
            id: &self.id,
            prompt: &self.prompt,
            answer: self.answer.as_deref(),
            rules: puzzle.rules().name(),
            pegs: puzzle.pegs(),
            disks: puzzle.disks(),
            start: puzzle.start().to_string(),
            goal: puzzle.goal().to_string(),
            allow_reverse: puzzle.allow_reverse(),
            optimal: self.optimal.to_string(),
        };
        row.serialize(serializer)
    }
}
