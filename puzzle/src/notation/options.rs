//! What a caller can say about a text.

use std::sync::Arc;

use strum::{EnumString, IntoStaticStr, VariantNames};

use super::grammar::Learnt;
use super::{Template, normalized};
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::solve::TooLarge;
use crate::text::{counted, excerpt};

const LONGEST_NAME: usize = 100;

/// The number of the first peg.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PegBase {
    /// Peg 0 is A.
    Zero,
    /// Peg 1 is A.
    One,
}

impl PegBase {
    /// The base whose first peg has this number.
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Zero, Self::One].get(number as usize).copied()
    }
}

/// How a text numbers its disks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum DiskNumbers {
    /// Disk 1 is the smallest.
    #[default]
    #[strum(serialize = "from-1")]
    FromOne,
    /// Disk 0 is the smallest.
    #[strum(serialize = "from-0")]
    FromZero,
    /// Disk 1 is the largest.
    LargestFirst,
    /// Each move takes whichever disk is on top.
    Ignore,
}

/// A notation that cannot be recognised by looking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Notation {
    /// Any of those that can.
    #[default]
    Auto,
    /// Each number is a pair of pegs: 0 is AB, then AC, BA, BC, CA and CB.
    GymActions,
    /// Each row holds every disk's peg from 0, smallest disk first.
    GymStates,
    /// With `strict`, the reply must end with `moves = [[disk, from, to], ...]`, whose pegs count
    /// from 0. Otherwise this is the same as `Auto`.
    Triples,
}

impl Notation {
    pub(super) fn is_gym(self) -> bool {
        matches!(self, Self::GymActions | Self::GymStates)
    }
}

/// The options of [`read`](super::read). [`ReadOptions`] has these and more.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// How numbered pegs count. By default the list itself shows it.
    pub peg_base: Option<PegBase>,
    /// The text is free prose: find its final answer and read only that.
    pub extract: bool,
}

/// How to read a text. Start from the default, and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// How numbered pegs count. By default the list itself shows it.
    pub peg_base: Option<PegBase>,
    /// The pegs' names, from left to right. Empty: the reader knows the names.
    pub peg_names: Vec<String>,
    /// A tower on any peg but the first one solves the puzzle.
    pub to_any: bool,
    /// How the text numbers its disks.
    pub disk_numbers: DiskNumbers,
    /// The disks' names, from the smallest up. Empty: they go by numbers or sizes.
    pub disk_names: Vec<String>,
    /// The one sentence that every move is written in.
    pub template: Option<Template>,
    /// A notation that cannot be recognised.
    pub notation: Notation,
    /// The text is free prose: find its final answer and read only that.
    pub extract: bool,
    /// The text is a reply that must end with its moves, each on a line that matches `template`.
    /// Without one, that is the sentence that a task's prompt asks for. Nothing is guessed.
    pub strict: bool,
    /// With `extract` or `strict`, only what follows the last occurrence of this counts.
    pub answer_after: Option<String>,
    /// With `extract` or `strict`, also judge every other list in the text.
    pub all_answers: bool,
    /// The answer is one move, which counts as solved if a shortest solution starts with it.
    pub next_move: bool,
    /// What a longer text of the same program has shown.
    pub(crate) learnt: Option<Arc<Learnt>>,
}

/// Options that do not fit each other, or the puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum OptionsError {
    #[error("peg_names has {names} names, but the puzzle has {pegs} pegs")]
    PegNameCount { names: usize, pegs: u8 },
    #[error("peg_names must differ, and have 1 to 100 bytes each; \"{0}\" does not")]
    BadPegName(String),
    #[error("disk_names has {names} names, but the puzzle has {}", counted(*disks, "disk"))]
    DiskNameCount { names: usize, disks: u8 },
    #[error("disk_names must differ, and have 1 to 100 bytes each; \"{0}\" does not")]
    BadDiskName(String),
    #[error("a goal on any peg needs classic rules, not {0}")]
    AnyGoalNeedsClassic(Rules),
    #[error("give either template or notation, not both")]
    TemplateAndNotation,
    #[error("give either strict or notation, not both")]
    StrictAndNotation,
    #[error("{0} works only together with extract")]
    NeedsExtract(&'static str),
    #[error("a next move cannot be judged: {0}")]
    NextMove(TooLarge),
}

impl ReadOptions {
    /// Whether the text is a reply, of which only the answer is read.
    pub fn is_reply(&self) -> bool {
        self.extract || self.strict
    }

    /// Checks that the options fit each other and `puzzle`.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), OptionsError> {
        let (pegs, disks, rules) = (puzzle.pegs(), puzzle.disks(), puzzle.rules());
        let has_notation = self.notation != Notation::Auto;
        Err(match (self.peg_names.len(), self.disk_names.len()) {
            (names @ 1.., _) if names != usize::from(pegs) => {
                OptionsError::PegNameCount { names, pegs }
            }
            (_, names @ 1..) if names != usize::from(disks) => {
                OptionsError::DiskNameCount { names, disks }
            }
            _ if let Some(name) = bad_name(&self.peg_names) => OptionsError::BadPegName(name),
            _ if let Some(name) = bad_name(&self.disk_names) => OptionsError::BadDiskName(name),
            _ if self.to_any && rules != Rules::Classic => OptionsError::AnyGoalNeedsClassic(rules),
            _ if has_notation && self.template.is_some() => OptionsError::TemplateAndNotation,
            _ if self.notation.is_gym() && self.strict => OptionsError::StrictAndNotation,
            _ if self.next_move
                && let Err(error) = TooLarge::check(pegs, disks) =>
            {
                OptionsError::NextMove(error)
            }
            _ if self.is_reply() => return Ok(()),
            _ if self.answer_after.is_some() => OptionsError::NeedsExtract("answer_after"),
            _ if self.all_answers => OptionsError::NeedsExtract("all_answers"),
            _ => return Ok(()),
        })
    }
}

/// Names as the reader compares them.
pub(super) fn plain_names(names: &[String]) -> Vec<String> {
    names.iter().map(|name| normalized(name).trim().to_lowercase()).collect()
}

/// The first name that is empty, too long or given twice, escaped.
fn bad_name(names: &[String]) -> Option<String> {
    let plain = plain_names(names);
    let is_good = |at: usize| {
        matches!(plain[at].len(), 1..=LONGEST_NAME) && !plain[..at].contains(&plain[at])
    };
    (0..names.len()).find(|at| !is_good(*at)).map(|at| excerpt(&names[at]))
}

impl From<Options> for ReadOptions {
    fn from(Options { peg_base, extract }: Options) -> Self {
        Self { peg_base, extract, ..Self::default() }
    }
}
