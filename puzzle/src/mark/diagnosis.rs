//! Naming a program's mistake, by comparing its moves with those of the same mistake made on purpose.
//!
//! A wrong name sends a student to the wrong line, so every run must agree with the mistake.

use serde::Serialize;

use super::run::Run;
use crate::notation::Replay;
use crate::piece::{Move, Peg};
use crate::puzzle::Puzzle;
use crate::referee::Attempt;
use crate::rules::Rules;
use crate::solve::Guide;
use crate::spec::Spec;

/// A mistake that a program's moves prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Diagnosis {
    /// It passes the pegs in the wrong order, in its first or its second recursive call.
    SwappedArguments,
    /// It solves the puzzle, onto another peg.
    WrongGoal,
    /// It never moves the smallest disk.
    NoBaseMove,
    /// It solves one size, whatever it is given.
    FixedSize,
    /// It goes on after the puzzle is solved.
    DoesNotStop,
}

impl Diagnosis {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A diagnosis, with what its feedback needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mistake {
    /// In the first call (0) or the second (1).
    SwappedArguments(usize),
    WrongGoal,
    NoBaseMove,
    FixedSize(u8),
    DoesNotStop,
}

impl Mistake {
    pub fn diagnosis(self) -> Diagnosis {
        match self {
            Self::SwappedArguments(_) => Diagnosis::SwappedArguments,
            Self::WrongGoal => Diagnosis::WrongGoal,
            Self::NoBaseMove => Diagnosis::NoBaseMove,
            Self::FixedSize(_) => Diagnosis::FixedSize,
            Self::DoesNotStop => Diagnosis::DoesNotStop,
        }
    }
}

/// Where a call takes its source, its target and its spare from, among those of its caller.
type Order = [usize; 3];

const ORDERS: [Order; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
const RIGHT_ORDERS: [Order; 2] = [[0, 2, 1], [2, 1, 0]];
/// With fewer disks, too many programs make the same few moves.
const FEWEST_DISKS: u8 = 3;

/// Where two mistakes fit, the more exact one is named: a fixed size also goes on past smaller ones.
pub(super) fn find(runs: &[Run]) -> Option<Mistake> {
    let failed = || runs.iter().filter(|run| !run.is_solved());
    failed().next()?;
    (fixed_size(runs).map(Mistake::FixedSize))
        .or_else(|| skips_smallest_disk(runs).then_some(Mistake::NoBaseMove))
        .or_else(|| swapped_call(runs).map(Mistake::SwappedArguments))
        .or_else(|| failed().all(|run| other_tower(run).is_some()).then_some(Mistake::WrongGoal))
        .or_else(|| failed().all(|run| solved_after(run).is_some()).then_some(Mistake::DoesNotStop))
}

/// The start and the goal of a puzzle from tower to tower on three pegs.
fn towers(puzzle: &Puzzle) -> Option<(Peg, Peg)> {
    let (from, to) = puzzle.start().tower_peg().zip(puzzle.goal().tower_peg())?;
    (puzzle.pegs() == 3 && from != to).then_some((from, to))
}

/// Whether the program made just these moves or, if its output is not whole, the first of them.
fn made(run: &Run, mut moves: impl Iterator<Item = Move>) -> bool {
    let is_same = |Attempt { disk, from, to }, played: Move| {
        let meant = Attempt::from(played);
        (from, to) == (meant.from, meant.to) && (disk.is_none() || disk == meant.disk)
    };
    run.moves.attempts().all(|own| moves.next().is_some_and(|played| is_same(own, played)))
        && (!run.is_whole || moves.next().is_none())
}

/// Whether each run made the moves that `mistaken` gives for one of its goals.
fn all_made<M: Iterator<Item = Move>>(
    runs: &[Run],
    mistaken: impl Fn(&Puzzle) -> Option<M>,
) -> bool {
    let fits = |run: &Run| run.goals.iter().filter_map(&mistaken).any(|moves| made(run, moves));
    runs.iter().any(|run| run.is_whole && run.disks >= FEWEST_DISKS) && runs.iter().all(fits)
}

fn fixed_size(runs: &[Run]) -> Option<u8> {
    let [first, _, ..] = runs else { return None };
    let is_alike = |run: &Run| run.is_whole && run.moves.attempts().eq(first.moves.attempts());
    if !runs.iter().all(is_alike) {
        return None;
    }
    let solves = |disks: u8, goal: &Puzzle| {
        let (from, to) = (Some(goal.start().tower_peg()?), Some(goal.goal().tower_peg()?));
        let (disks, pegs, rules) = (Some(disks.into()), Some(goal.pegs().into()), goal.rules());
        let spec = Spec { disks, pegs, rules, from, to, allow_reverse: true, ..Spec::default() };
        let puzzle = spec.resolve().ok().filter(|_| from != to)?;
        Some(Replay::of(&puzzle, first.moves.attempts()).solves(&puzzle, false))
    };
    // One move is also what a program makes that never recurs.
    (2..=32).find(|disks| first.goals.iter().any(|it| solves(*disks, it) == Some(true)))
}

fn skips_smallest_disk(runs: &[Run]) -> bool {
    let without_smallest = |puzzle: &Puzzle| {
        towers(puzzle)?;
        let solution = Guide::without_table(puzzle).solve(&puzzle.start_state()).ok()?;
        Some(solution.moves().filter(|played| played.disk.number() > 1))
    };
    // At one size, moves that name no disks could as well be those of a fixed, smaller size.
    let names_disks = |run: &Run| run.moves.attempts().any(|own| own.disk.is_some());
    (runs.len() > 1 || runs.iter().all(names_disks)) && all_made(runs, without_smallest)
}

/// Which call has its pegs in the wrong order.
fn swapped_call(runs: &[Run]) -> Option<usize> {
    let fits = |call: usize, order: Order| {
        let mut orders = RIGHT_ORDERS;
        orders[call] = order;
        let mistaken = |puzzle: &Puzzle| {
            let (from, to) = towers(puzzle).filter(|_| puzzle.rules() == Rules::Classic)?;
            Some(recursion(puzzle.disks(), [from, to, from.third(to)], orders))
        };
        orders != RIGHT_ORDERS && all_made(runs, mistaken)
    };
    (0..2).find(|call| ORDERS.into_iter().any(|order| fits(*call, order)))
}

/// The moves of the usual recursion, whose two calls take their pegs in these orders.
fn recursion(disks: u8, pegs: [Peg; 3], orders: [Order; 2]) -> impl Iterator<Item = Move> {
    let (mut waiting, mut next) = (Vec::new(), (disks, pegs));
    std::iter::from_fn(move || {
        while let (disks @ 1.., pegs) = next {
            waiting.push(next);
            next = (disks - 1, orders[0].map(|at| pegs[at]));
        }
        let (disk, pegs) = waiting.pop()?;
        next = (disk - 1, orders[1].map(|at| pegs[at]));
        Some(Move::new(disk, pegs[0], pegs[1]))
    })
}

/// The peg on which the run leaves the tower, if that is neither the start nor a goal.
pub(super) fn other_tower(run: &Run) -> Option<Peg> {
    let judged =
        run.verdict.result.as_ref().ok().filter(|it| it.refusal.is_none() && run.is_whole)?;
    let is_other = |peg: &Peg| {
        let is_end =
            |it: &Puzzle| [it.start(), it.goal()].map(|end| end.tower_peg()).contains(&Some(*peg));
        run.goals.iter().all(|puzzle| puzzle.goal().tower_peg().is_some() && !is_end(puzzle))
    };
    judged.position.tower_peg().filter(is_other)
}

/// After how many moves the puzzle was solved, if the program went on from there.
pub(super) fn solved_after(run: &Run) -> Option<usize> {
    let puzzle = run.goals.first()?;
    let mut state = puzzle.start_state();
    let mut states =
        run.moves.attempts().map_while(|own| puzzle.play(&mut state, own).ok().map(|_| state));
    let count = states.position(|state| run.goals.iter().any(|goal| goal.is_solved(&state)))? + 1;
    (count < run.moves.attempts().len() || run.end.was_stopped()).then_some(count)
}
