//! A solver's state, and its reason for a move, in words.

use hanoi_puzzle::trace::{Call, SolverState, Subtask};
use hanoi_puzzle::{Algorithm, Move, Refusal, Step};

/// How the algorithm works, before its first move.
pub fn idea(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::TaskStack => {
            "A stack holds the tasks that wait. A task of several disks is split in three, \
             and a task of one disk is a move."
        }
        Algorithm::ThreeStacks => {
            "There is no plan. Of the four steps between neighbours, the rules always strike \
             out three."
        }
        _ => {
            "solve(n, X, Y) takes disks 1 to n from X to Y. It moves disk n itself, and calls \
             solve for the smaller ones."
        }
    }
}

/// One sentence on why this move.
pub fn why(Move { disk, from, to }: Move, state: &SolverState) -> String {
    match state {
        SolverState::Calls(calls) => match calls.last() {
            Some(last) if last.to != to => {
                format!("{} has no direct step, so disk {disk} first goes to {to}.", call(last))
            }
            Some(last) if last.from != from => {
                format!("{} takes disk {disk} on to {to}, now that the way is clear.", call(last))
            }
            Some(last) if last.disks > 1 => {
                format!("{} has put the smaller disks aside, so disk {disk} is free.", call(last))
            }
            _ => "A call for one disk has nothing to put aside.".to_owned(),
        },
        SolverState::Tasks { taken, .. } if taken.smallest == taken.largest => {
            "The top task was this one disk, so it is a move.".to_owned()
        }
        SolverState::Tasks { taken, .. } => {
            format!("The top task, {}, was split until one disk was left.", task(taken))
        }
        SolverState::Steps(_) => "It is the only step that no rule strikes out.".to_owned(),
        _ => String::new(),
    }
}

pub fn call(Call { disks, from, to, .. }: &Call) -> String {
    format!("solve({disks}, {from}, {to})")
}

pub fn task(Subtask { smallest, largest, from, to, .. }: &Subtask) -> String {
    match smallest == largest {
        true => format!("disk {smallest} from {from} to {to}"),
        false => format!("disks {smallest}-{largest} from {from} to {to}"),
    }
}

/// `A to B: small-on-large`.
pub fn step((Step { from, to }, refusal): &(Step, Option<Refusal>)) -> String {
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
