//! The forms of answer that a prompt may ask for.

use std::fmt::Write;

use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::notation::{Notation, PegBase, ReadOptions};
use crate::piece::{Move, Peg};
use crate::solve::Solution;

/// A longer solution is not written out.
pub const LONGEST_ANSWER: u128 = 100_000;
/// The sentence that the prompt asks for, as a template.
pub(crate) const MOVE_TEMPLATE: &str = "Move disk {disk} from {from} to {to}";

/// What a prompt asks for. Each has a built-in prompt of the same name.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum AnswerFormat {
    /// A whole solution, with a sentence for each move.
    #[default]
    Moves,
    /// A whole solution as `moves = [[disk, from, to], ...]`, with pegs from 0.
    Triples,
    /// The next move only.
    Step,
}

impl AnswerFormat {
    /// Its name, as it is typed.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The format that a reader with these options expects.
    pub fn of(options: &ReadOptions) -> Self {
        match options.notation {
            _ if options.next_move => Self::Step,
            Notation::Triples => Self::Triples,
            _ => Self::Moves,
        }
    }

    /// Sets the options under which a reply in this format is judged.
    pub fn set_options(self, options: &mut ReadOptions) {
        options.next_move = self == Self::Step;
        if self == Self::Triples {
            (options.notation, options.peg_base) = (Notation::Triples, Some(PegBase::Zero));
        }
    }

    pub(super) fn peg_name(self, peg: Peg) -> String {
        if self == Self::Triples { peg.index().to_string() } else { peg.to_string() }
    }

    /// None of these has an example, since a reply that repeats its prompt must score 0.
    pub(super) fn instructions(self) -> &'static str {
        match self {
            Self::Moves => {
                "Use as few moves as you can. End your reply with the complete list, one move on each \
                 line, with nothing left out, in this form:\n\
                 Move disk <number> from <peg> to <peg>"
            }
            Self::Triples => {
                "Use as few moves as you can. Write each move as three numbers: its disk, the peg that \
                 it leaves, and the peg that it goes to. End your reply with the complete list, with \
                 nothing left out, in this form:\n\
                 moves = [[disk, from, to], ...]"
            }
            Self::Step => {
                "Give only the next move, which is the first of a shortest solution. End your reply \
                 with that one move, on a line of its own, in this form:\n\
                 Move disk <number> from <peg> to <peg>"
            }
        }
    }

    /// A right answer, unless it would have more than [`LONGEST_ANSWER`] moves.
    pub(super) fn answer(self, solution: &Solution) -> Option<String> {
        let mut moves = solution.clone().moves();
        match self {
            Self::Step => moves.next().map(|played| played.to_string()),
            _ if solution.length() > LONGEST_ANSWER => None,
            Self::Triples => {
                let triple =
                    |Move { disk, from, to }| format!("[{disk}, {}, {}]", from.index(), to.index());
                Some(format!("moves = [{}]", moves.map(triple).collect::<Vec<_>>().join(", ")))
            }
            Self::Moves => {
                let mut lines = String::new();
                moves.for_each(|played| _ = writeln!(lines, "{played}"));
                lines.pop();
                Some(lines)
            }
        }
    }
}
