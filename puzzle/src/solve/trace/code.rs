//! Each textbook solver as a few lines of Python, for a student to read beside its steps.

use std::ops::Range;

use crate::piece::Peg;
use crate::referee::Refusal;

use super::Call;

/// Which of the four textbook solvers runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// `recursive`, under classic rules.
    Recursive,
    /// `recursive`, under adjacent rules.
    RecursiveAdjacent,
    /// `task-stack`.
    TaskStack,
    /// `three-stacks`.
    ThreeStacks,
}

const RECURSIVE: &str = "\
def solve(n, src, dst):
    if n == 0:
        return
    spare = third(src, dst)
    solve(n - 1, src, spare)
    move(n, src, dst)
    solve(n - 1, spare, dst)
    return";

const RECURSIVE_ADJACENT: &str = "\
def solve(n, src, dst):
    if n == 0:
        return
    spare = third(src, dst)
    if spare == B:
        solve(n - 1, src, dst)
        move(n, src, B)
        solve(n - 1, dst, src)
        move(n, B, dst)
        solve(n - 1, src, dst)
    else:
        solve(n - 1, src, spare)
        move(n, src, dst)
        solve(n - 1, spare, dst)
    return";

const TASK_STACK: &str = "\
push(1, n, src, dst)
while tasks:
    lo, hi, a, b = pop()
    if lo == hi:
        move(lo, a, b)
    else:
        c = third(a, b)
        push(lo, hi - 1, c, b)
        push(hi, hi, a, b)
        push(lo, hi - 1, a, c)";

const THREE_STACKS: &str = "\
def only_step():
    for a, b in AB, BA, BC, CB:
        if is_empty(a):
            continue
        if top(a) > top(b):
            continue
        if last_step == (b, a):
            continue
        return a, b
    return None

while step := only_step():
    move(step)";

/// Lines of code, counted from 0.
pub(super) type Lines = Range<usize>;

pub(super) const TAKE_TASK: Lines = 2..3;
pub(super) const MOVE_OF_TASK: Lines = 4..5;
pub(super) const SPLIT_TASK: Lines = 7..10;
pub(super) const FOUND_STEP: Lines = 8..9;
pub(super) const FOUND_NO_STEP: Lines = 9..10;
pub(super) const LOOK_FOR_STEP: Lines = 11..12;
pub(super) const MOVE_OF_STEP: Lines = 12..13;

/// The lines of `three-stacks` that strike a step out.
pub(super) fn rule_against(refusal: Refusal) -> Lines {
    match refusal {
        Refusal::EmptyPeg(_) => 2..4,
        Refusal::LargerOnSmaller { .. } => 4..6,
        _ => 6..8,
    }
}

impl Code {
    /// Its lines, of at most 32 characters each.
    pub fn lines(self) -> std::str::Lines<'static> {
        match self {
            Self::Recursive => RECURSIVE,
            Self::RecursiveAdjacent => RECURSIVE_ADJACENT,
            Self::TaskStack => TASK_STACK,
            Self::ThreeStacks => THREE_STACKS,
        }
        .lines()
    }

    /// The line of the step that a recursive `call` is at.
    pub(super) fn step_of(self, call: &Call) -> Lines {
        let before = match self {
            Self::RecursiveAdjacent if call.from.third(call.to) == Peg::B => 4,
            Self::RecursiveAdjacent => 10,
            _ => 3,
        };
        before + usize::from(call.step)..before + usize::from(call.step) + 1
    }

    /// The lines by which a recursive `call` returns.
    pub(super) fn return_of(self, call: &Call) -> Lines {
        let count = self.lines().count();
        if call.disks == 0 { 1..3 } else { count - 1..count }
    }
}
