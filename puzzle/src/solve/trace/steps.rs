//! Every step of a textbook solver, as a debugger would stop at them. They come from the real solver.

use std::collections::VecDeque;
use std::ops::Range;

use super::code::{self, Code, Lines};
use super::{Call, SolverState, Subtask, Trace, TraceError};
use crate::piece::Move;
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::solve::algorithm::Algorithm;
use crate::solve::named::Solver;
use crate::solve::named::call_stack::Event;
use crate::solve::named::task_stack::TaskStack;
use crate::solve::named::three_stacks::{STEPS, ThreeStacks};

/// What happens in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// A call begins. In `task-stack`, a task is taken off the stack.
    Call,
    /// A disk is moved.
    Move(Move),
    /// A call ends. It is still on the stack.
    Return,
    /// `task-stack` puts three tasks in the place of one.
    Split,
    /// `three-stacks` finds the rule against a step between two pegs.
    StrikeOut,
}

/// One step, and what the solver holds after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolverStep {
    /// What happens.
    pub kind: StepKind,
    /// The lines of the [`Code`] that do it, from 0.
    pub lines: Range<usize>,
    /// How deep the call is that this step begins or belongs to, from 1. It is 0 outside any call.
    pub depth: usize,
    /// In `task-stack`, the task that was `taken` last is no longer among those that wait.
    pub state: SolverState,
    /// How many of its four steps `three-stacks` has looked at.
    pub(super) considered: usize,
}

/// The steps of a solver. They are made as they are read.
#[derive(Clone, Debug)]
pub struct Steps {
    /// `None` once it has finished.
    solver: Option<Solver>,
    code: Code,
    disks: u8,
    calls: Vec<Call>,
    /// The steps up to the solver's next move.
    ready: VecDeque<SolverStep>,
}

impl StepKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Move(_) => "move",
            Self::Return => "return",
            Self::Split => "split",
            Self::StrikeOut => "strike_out",
        }
    }

    /// The move, if the step is one.
    pub fn played(self) -> Option<Move> {
        if let Self::Move(played) = self { Some(played) } else { None }
    }

    /// Given the kind and the depth of the steps that are to come: how many of them the next call
    /// takes, if the next step begins one, and otherwise 1.
    pub fn count_over(mut next: impl Iterator<Item = (Self, usize)>) -> usize {
        let Some((Self::Call, own)) = next.next() else { return 1 };
        let is_inside =
            |&(kind, depth): &(Self, usize)| depth > own || depth == own && kind != Self::Call;
        1 + next.take_while(is_inside).count()
    }
}

impl Steps {
    /// Starts the same solver that [`Trace::new`] does.
    pub fn new(algorithm: Algorithm, puzzle: &Puzzle) -> Result<Self, TraceError> {
        let Trace(solver) = Trace::new(algorithm, puzzle)?;
        let code = match solver {
            Solver::Recursive(_) if puzzle.rules() == Rules::Adjacent => Code::RecursiveAdjacent,
            Solver::Recursive(_) => Code::Recursive,
            Solver::TaskStack(_) => Code::TaskStack,
            Solver::ThreeStacks(_) => Code::ThreeStacks,
        };
        let (calls, ready) = Default::default();
        Ok(Self { solver: Some(solver), code, disks: puzzle.disks(), calls, ready })
    }

    /// The code that the steps run through.
    pub fn code(&self) -> Code {
        self.code
    }

    fn push(&mut self, kind: StepKind, lines: Lines, depth: usize, state: SolverState) {
        self.ready.push_back(SolverStep { kind, lines, depth, state, considered: 0 });
    }

    fn follow_recursion(&mut self, events: Vec<Event>) {
        for event in events {
            let (kind, lines) = match (event, self.calls.last_mut()) {
                (Event::Call(call), caller) => {
                    let lines = caller.map_or(0..1, |caller| {
                        caller.step = call.step;
                        self.code.step_of(caller)
                    });
                    self.calls.push(Call { step: 0, ..call });
                    (StepKind::Call, lines)
                }
                (Event::Move(played, step), Some(own)) => {
                    own.step = step;
                    (StepKind::Move(played), self.code.step_of(own))
                }
                (Event::Return, Some(own)) => (StepKind::Return, self.code.return_of(own)),
                (_, None) => continue,
            };
            self.push(kind, lines, self.calls.len(), SolverState::Calls(self.calls.clone()));
            self.calls.pop_if(|_| kind == StepKind::Return);
        }
    }

    /// Each split leaves two tasks on the solver's stack, which show what was split.
    fn follow_tasks(&mut self, solver: &mut TaskStack) -> Option<()> {
        let (mut taken, mut below) = (*solver.waiting.last()?, solver.waiting.len() - 1);
        let played = solver.next()?;
        loop {
            let Subtask { smallest, largest, from, .. } = taken;
            let depth = usize::from(self.disks - largest) + 1 + usize::from(smallest > 1);
            let state = |waiting: Vec<Subtask>| SolverState::Tasks { taken, waiting };
            let untouched = || state(solver.waiting[..below].to_vec());
            self.push(StepKind::Call, code::TAKE_TASK, depth, untouched());
            let Some(last) = solver.waiting.get(below) else {
                self.push(StepKind::Move(played), code::MOVE_OF_TASK, depth, untouched());
                return Some(());
            };
            let first = Subtask { smallest, largest: largest - 1, from, to: last.from };
            let waiting = [&solver.waiting[..below + 2], &[first]].concat();
            self.push(StepKind::Split, code::SPLIT_TASK, depth, state(waiting));
            (taken, below) = (first, below + 2);
        }
    }

    fn follow_three_stacks(&mut self, solver: &mut ThreeStacks) -> Option<()> {
        let steps = STEPS.map(|step| (step, solver.consider(step).err()));
        let mut push = |kind, lines, depth, considered| {
            let state = SolverState::Steps(steps);
            self.ready.push_back(SolverStep { kind, lines, depth, state, considered });
        };
        push(StepKind::Call, code::LOOK_FOR_STEP, 1, 0);
        let mut considered = 0;
        for refusal in steps.iter().map_while(|(_, refusal)| *refusal) {
            considered += 1;
            push(StepKind::StrikeOut, code::rule_against(refusal), 1, considered);
        }
        let Some(played) = solver.next() else {
            push(StepKind::Return, code::FOUND_NO_STEP, 1, considered);
            return None;
        };
        push(StepKind::Return, code::FOUND_STEP, 1, considered + 1);
        push(StepKind::Move(played), code::MOVE_OF_STEP, 0, considered + 1);
        Some(())
    }
}

impl Iterator for Steps {
    type Item = SolverStep;

    fn next(&mut self) -> Option<SolverStep> {
        if self.ready.is_empty() {
            let mut solver = self.solver.take()?;
            let goes_on = match &mut solver {
                Solver::Recursive(solver) => {
                    self.follow_recursion(solver.next_events());
                    !self.calls.is_empty()
                }
                Solver::TaskStack(solver) => self.follow_tasks(solver).is_some(),
                Solver::ThreeStacks(solver) => self.follow_three_stacks(solver).is_some(),
            };
            self.solver = goes_on.then_some(solver);
        }
        self.ready.pop_front()
    }
}
