//! The wording of a prompt, with slots for what differs between tasks.

use std::sync::LazyLock;

use regex::Regex;
use strum::{EnumString, VariantNames};

use super::format::AnswerFormat;
use super::request::TaskRequest;
use super::statement::{lists, peg_names, rows, rules, statement_for};
use crate::puzzle::Puzzle;

use crate::solve::TooLarge;
use crate::spec::Spec;
use crate::text::excerpt;

const LONGEST_PROMPT: usize = 1 << 20;

/// How tasks are put to a model. The default is the prompt of a [`Task`](super::Task).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    parts: Vec<Part>,
    pub(super) format: AnswerFormat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    Slot(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Slot {
    Statement,
    Format,
    Rules,
    Disks,
    Pegs,
    PegNames,
    Start,
    Goal,
    StartLists,
    GoalLists,
    Optimal,
}

/// Why a wording is no prompt, or a prompt cannot be used for some tasks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum PromptError {
    #[error(
        "line {line} of the prompt has the unknown slot {{{name}}}: the slots are {{{}}}; \
         for the braces themselves, write {{{{{name}}}}}",
        Slot::VARIANTS.join("}, {")
    )]
    UnknownSlot { name: String, line: usize },
    #[error("the prompt is empty")]
    Empty,
    #[error("the prompt is larger than the limit of 1 MiB")]
    TooLong,
    #[error("a next move cannot be judged: {0}")]
    NextMove(TooLarge),
}

impl Default for Prompt {
    fn default() -> Self {
        Self::built_in(AnswerFormat::Moves)
    }
}

impl Prompt {
    /// The puzzle's statement, and then how to answer.
    pub fn built_in(format: AnswerFormat) -> Self {
        let gap = Part::Text("\n\n".to_owned());
        Self { parts: vec![Part::Slot(Slot::Statement), gap, Part::Slot(Slot::Format)], format }
    }

    /// A name in braces is a slot, and `{{name}}` stands for `{name}` itself. Other braces, such
    /// as those of JSON, are text.
    pub fn new(wording: &str, format: AnswerFormat) -> Result<Self, PromptError> {
        static SLOT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\{(?<text>\{\w+\})\}|\{ *(?<name>[^\W\d][\w-]*) *\}").expect("valid")
        });
        if wording.len() > LONGEST_PROMPT {
            return Err(PromptError::TooLong);
        }
        // The same wording gives the same prompt, whichever editor saved it.
        let wording = wording.replace("\r\n", "\n").replace('\r', "\n");
        let (mut parts, mut end) = (Vec::new(), 0);
        for found in SLOT.captures_iter(&wording) {
            let whole = found.get_match();
            parts.push(Part::Text(wording[end..whole.start()].to_owned()));
            let unknown = |name| PromptError::UnknownSlot {
                name: excerpt(name),
                line: wording[..whole.end()].lines().count(),
            };
            parts.push(match found.name("name").map(|name| name.as_str()) {
                Some(name) => Part::Slot(name.parse().map_err(|_| unknown(name))?),
                None => Part::Text(found["text"].to_owned()),
            });
            end = whole.end();
        }
        parts.push(Part::Text(wording[end..].trim_end().to_owned()));
        if wording.trim().is_empty() { Err(PromptError::Empty) } else { Ok(Self { parts, format }) }
    }

    /// Checks that the replies to this prompt can be judged for every task of `request`.
    pub fn check(&self, request: &TaskRequest) -> Result<(), PromptError> {
        let largest = request.disks.as_ref().map(|disks| *disks.end()).or(request.puzzle.disks);
        match (Spec { disks: largest, ..request.puzzle.clone() }).resolve() {
            Ok(puzzle) if self.format == AnswerFormat::Step => {
                TooLarge::check(puzzle.pegs(), puzzle.disks()).map_err(PromptError::NextMove)
            }
            _ => Ok(()),
        }
    }

    /// A warning, if a model that is given this prompt cannot know which task of `request` it has.
    pub fn warning(&self, request: &TaskRequest) -> Option<String> {
        use Slot::*;
        let lacks = |slots: &[Slot]| {
            !slots.iter().chain([&Statement]).any(|slot| self.parts.contains(&Part::Slot(*slot)))
        };
        let spec = &request.puzzle;
        let sizes_vary = request.disks.as_ref().is_some_and(|disks| disks.start() < disks.end());
        let (slot, fact) = match () {
            () if spec.from.is_none() && spec.start.is_none() && lacks(&[Start, StartLists]) => {
                ("start", "the start is random")
            }
            () if spec.to.is_none() && spec.goal.is_none() && lacks(&[Goal, GoalLists]) => {
                ("goal", "the goal is random")
            }
            () if sizes_vary && lacks(&[Disks, Start, StartLists, Goal, GoalLists]) => {
                ("disks", "the number of disks varies")
            }
            () if spec.rules != crate::Rules::Classic && lacks(&[Rules]) => {
                ("rules", "the rules are not the classic ones")
            }
            () => return None,
        };
        Some(format!("{fact}, but the prompt has no {{{slot}}}"))
    }

    pub(super) fn render(&self, puzzle: &Puzzle, optimal: u128) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Slot(Slot::Statement) => statement_for(puzzle, self.format),
            Part::Slot(Slot::Format) => self.format.instructions().to_owned(),
            Part::Slot(Slot::Rules) => rules(puzzle),
            Part::Slot(Slot::Disks) => puzzle.disks().to_string(),
            Part::Slot(Slot::Pegs) => puzzle.pegs().to_string(),
            Part::Slot(Slot::PegNames) => peg_names(puzzle, self.format),
            Part::Slot(Slot::Start) => rows(puzzle.start(), self.format),
            Part::Slot(Slot::Goal) => rows(puzzle.goal(), self.format),
            Part::Slot(Slot::StartLists) => lists(puzzle.start()),
            Part::Slot(Slot::GoalLists) => lists(puzzle.goal()),
            Part::Slot(Slot::Optimal) => optimal.to_string(),
        };
        self.parts.iter().map(text).collect()
    }
}
