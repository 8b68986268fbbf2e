//! A solver's steps and its state, in words. The terminal and the page show the same ones.

use std::fmt;

use super::code::Code;
use super::steps::{SolverStep, StepKind};
use super::{Call, SolverState, Subtask};
use crate::piece::{Move, Step};
use crate::referee::Refusal;

/// One line of a solver's state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateRow {
    /// A call with its arguments, a task, or a step between two pegs.
    pub text: String,
    /// The step is about this one.
    pub is_current: bool,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "solve({}, {}, {})", self.disks, self.from, self.to)
    }
}

impl fmt::Display for Subtask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { smallest, largest, from, to } = self;
        match smallest == largest {
            true => write!(f, "disk {smallest} from {from} to {to}"),
            false => write!(f, "disks {smallest}-{largest} from {from} to {to}"),
        }
    }
}

/// What `three-stacks` makes of a step, as in `A to B: no-reverse`.
pub fn step_verdict((Step { from, to }, refusal): &(Step, Option<Refusal>)) -> String {
    let verdict = match refusal {
        None => "allowed".to_owned(),
        Some(Refusal::EmptyPeg(peg)) => format!("{peg} is empty"),
        Some(Refusal::LargerOnSmaller { disk, top, .. }) => {
            format!("small-on-large ({disk} on {top})")
        }
        Some(Refusal::ReversesLastMove(_)) => "no-reverse".to_owned(),
        Some(refusal) => refusal.to_string(),
    };
    format!("{from} to {to}: {verdict}")
}

impl Code {
    /// How the algorithm works, for before its first step.
    pub fn idea(self) -> &'static str {
        match self {
            Self::TaskStack => {
                "A stack holds the tasks that wait. A task of several disks is split in three, \
                 and a task of one disk is a move."
            }
            Self::ThreeStacks => {
                "There is no plan. Of the four steps between neighbours, the rules always strike \
                 out three."
            }
            Self::Recursive | Self::RecursiveAdjacent => {
                "solve(n, src, dst) takes disks 1 to n from src to dst. It moves disk n itself, and \
                 calls solve for the smaller ones."
            }
        }
    }

    /// A heading for the rows of [`SolverStep::rows`].
    pub fn state_title(self) -> &'static str {
        match self {
            Self::TaskStack => "Tasks, the next one last",
            Self::ThreeStacks => "The four steps",
            Self::Recursive | Self::RecursiveAdjacent => "Calls under way",
        }
    }
}

impl SolverState {
    /// One sentence on why the solver makes this move.
    pub fn why(&self, Move { disk, from, to }: Move) -> String {
        match self {
            Self::Calls(calls) => match calls.last() {
                Some(last) if last.to != to => {
                    format!("{last} has no direct step, so disk {disk} first goes to {to}.")
                }
                Some(last) if last.from != from => {
                    format!("{last} takes disk {disk} on to {to}, now that the way is clear.")
                }
                Some(last) if last.disks > 1 => {
                    format!("{last} has put the smaller disks aside, so disk {disk} is free.")
                }
                _ => "A call for one disk has nothing to put aside.".to_owned(),
            },
            Self::Tasks { taken, .. } if taken.smallest == taken.largest => {
                "The top task was this one disk, so it is a move.".to_owned()
            }
            Self::Tasks { taken, .. } => {
                format!("The top task, {taken}, was split until one disk was left.")
            }
            Self::Steps(_) => "It is the only step that no rule strikes out.".to_owned(),
        }
    }
}

impl SolverStep {
    /// What happens, in a sentence or two.
    pub fn sentence(&self) -> String {
        match (self.kind, &self.state) {
            (StepKind::Move(played), state) => format!("{played}. {}", state.why(played)),
            (StepKind::Call, SolverState::Calls(calls)) => call_sentence(calls),
            (_, SolverState::Calls(calls)) => calls.last().map(return_sentence).unwrap_or_default(),
            (StepKind::Call, SolverState::Tasks { taken, .. }) => {
                format!("Take the top task: {taken}.")
            }
            (_, SolverState::Tasks { taken, .. }) => format!(
                "Split it in three: the smaller disks aside, disk {} to {}, and the smaller disks onto it.",
                taken.largest, taken.to
            ),
            (kind, SolverState::Steps(steps)) => match (kind, steps[..self.considered].last()) {
                (_, None) => "Call only_step() to look for a step that the rules allow.".to_owned(),
                (StepKind::StrikeOut, Some(step)) => format!("Strike out {}.", step_verdict(step)),
                (_, Some((Step { from, to }, None))) => {
                    format!("Return {from} to {to}, since no rule strikes it out.")
                }
                _ => "Return None: no step is left, so the tower is at the far end.".to_owned(),
            },
        }
    }

    /// The solver's own state. A stack runs from its bottom to its top.
    pub fn rows(&self) -> Vec<StateRow> {
        let row = |text, is_current| StateRow { text, is_current };
        match &self.state {
            SolverState::Calls(calls) => Vec::from_iter((1..).zip(calls).map(|(depth, call)| {
                let Call { disks, from, to, .. } = call;
                row(format!("solve(n={disks}, src={from}, dst={to})"), depth == calls.len())
            })),
            SolverState::Tasks { taken, waiting } => {
                // The three tasks of a split have taken its place.
                let is_split = self.kind == StepKind::Split;
                let is_new = |at: usize| is_split && at + 3 >= waiting.len();
                let rows =
                    waiting.iter().enumerate().map(|(at, it)| row(it.to_string(), is_new(at)));
                rows.chain((!is_split).then(|| row(format!("taken: {taken}"), true))).collect()
            }
            SolverState::Steps(steps) => Vec::from_iter((1..).zip(steps).map(|(number, step)| {
                let unseen = || format!("{} to {}", step.0.from, step.0.to);
                let text = if number <= self.considered { step_verdict(step) } else { unseen() };
                row(text, number == self.considered)
            })),
        }
    }
}

/// `disk 1`, or `disks 1 to 3`.
fn tower(disks: u8) -> String {
    if disks == 1 { "disk 1".to_owned() } else { format!("disks 1 to {disks}") }
}

fn call_sentence(calls: &[Call]) -> String {
    match calls {
        [] => String::new(),
        [.., call @ Call { disks: 0, .. }] => format!("Call {call}, which has no disks to move."),
        [call] => {
            format!("Call {call} to take {} from {} to {}.", tower(call.disks), call.from, call.to)
        }
        [.., caller, call] => {
            // A caller's last step is a call that ends on its own target.
            let is_last = call.to == caller.to && caller.step > 1;
            let aim = if is_last { "onto" } else { "out of the way of" };
            format!("Call {call} to get {} {aim} disk {}.", tower(call.disks), caller.disks)
        }
    }
}

fn return_sentence(call: &Call) -> String {
    match call.disks {
        0 => format!("Return from {call} at once: this is the base case."),
        1 => format!("Return from {call}: disk 1 is on {}.", call.to),
        disks => format!("Return from {call}: {} are on {}.", tower(disks), call.to),
    }
}
