//! A puzzle as someone asks for it, with defaults still to fill in.

use crate::piece::{MAX_DISKS, MAX_PEGS, Move, Peg};
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::referee::Attempt;
use crate::rules::Rules;
use crate::scramble::scramble;
use crate::solve::TooLarge;
use crate::state::State;

/// A request for a puzzle. The default is three disks from the first peg of three to the last.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spec {
    /// 1 to 64. By default what `start` or `goal` holds, or else 3.
    pub disks: Option<u32>,
    /// 3 to 8. By default what `start` or `goal` holds, or else 3.
    pub pegs: Option<u32>,
    /// The permitted steps.
    pub rules: Rules,
    /// The peg of the starting tower. By default the first.
    pub from: Option<Peg>,
    /// The peg of the final tower. By default the last, or the first when starting on the last.
    pub to: Option<Peg>,
    /// Any position, in place of `from`.
    pub start: Option<Position>,
    /// Any position, in place of `to`.
    pub goal: Option<Position>,
    /// The seed of a random start, in place of `from`.
    pub scramble: Option<u64>,
    /// Switches the no-reverse rule off.
    pub allow_reverse: bool,
    /// The move that led to the start, which the first move may not reverse.
    pub last_move: Option<Attempt>,
}

/// Why a [`Spec`] is no puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// Too few or too many disks.
    #[error("a puzzle cannot have {0} disks: choose 1 to 64")]
    Disks(u32),
    /// Too few or too many pegs.
    #[error("a puzzle cannot have {0} pegs: choose 3 to 8")]
    Pegs(u32),
    /// Two settings that say the same thing.
    #[error("give either {0} or {1}, not both")]
    Conflict(&'static str, &'static str),
    /// A position lacks a disk of the puzzle.
    #[error("disk {1} is missing from the {0}: the puzzle has {2} disks")]
    MissingDisk(&'static str, u8, u8),
    /// A position holds a disk that the puzzle lacks.
    #[error("disk {1} is in the {0}, but the puzzle's largest is disk {2}")]
    ExtraDisk(&'static str, u8, u8),
    /// A position is for another board.
    #[error("the {0} has {1} pegs, but the puzzle has {2}")]
    OtherBoard(&'static str, u8, u8),
    /// `from` or `to` is off the board.
    #[error("there is no peg {0} on a board of {1} pegs")]
    NoSuchPeg(Peg, u8),
    /// More than three pegs under restricted rules.
    #[error("{0} rules are for 3 pegs: more pegs need classic rules")]
    RulesNeedThreePegs(Rules),
    /// More than three pegs with a scattered goal.
    #[error("on more than 3 pegs the goal must be a tower: every disk on one peg")]
    GoalNotATower,
    /// A scrambled start that could not be solved exactly.
    #[error("cannot scramble: {0}")]
    TooLarge(#[from] TooLarge),
    /// The last move cannot have led to the start.
    #[error("the last move cannot have led to the start position")]
    LastMove,
}

impl Spec {
    /// Fills in the defaults, and checks that the parts fit.
    pub fn resolve(&self) -> Result<Puzzle, SpecError> {
        self.check_conflicts()?;
        let (disks, pegs) = self.size()?;
        let tower = |peg: Peg| match peg.number() <= pegs {
            true => Ok(Position::tower(pegs, disks, peg)),
            false => Err(SpecError::NoSuchPeg(peg, pegs)),
        };

        let start = match self.start {
            Some(start) => fitted("start", start, disks, pegs)?,
            None => tower(self.from.unwrap_or(Peg::A))?,
        };
        let goal = match self.goal {
            Some(goal) => fitted("goal", goal, disks, pegs)?,
            None => {
                let last = Peg::all(pegs).next_back();
                let far = last.filter(|_| start.tower_peg() != last);
                tower(self.to.or(far).unwrap_or(Peg::A))?
            }
        };
        if pegs > 3 && self.rules != Rules::Classic {
            return Err(SpecError::RulesNeedThreePegs(self.rules));
        }
        if pegs > 3 && goal.tower_peg().is_none() {
            return Err(SpecError::GoalNotATower);
        }
        let position = match self.scramble {
            Some(seed) => TooLarge::check(pegs, disks).map(|()| scramble(seed, &goal))?,
            None => start,
        };

        let mut puzzle = Puzzle {
            rules: self.rules,
            allow_reverse: self.allow_reverse,
            start: State { position, last_move: None },
            goal,
        };
        if let Some(attempt) = self.last_move {
            let last_move = leading_to_start(&puzzle, attempt).ok_or(SpecError::LastMove)?;
            puzzle.start.last_move = Some(last_move);
        }
        Ok(puzzle)
    }

    fn check_conflicts(&self) -> Result<(), SpecError> {
        let from = ("from", self.from.is_some());
        let start = ("start", self.start.is_some());
        let scramble = ("scramble", self.scramble.is_some());
        let (to, goal) = (("to", self.to.is_some()), ("goal", self.goal.is_some()));
        let pairs = [(from, start), (from, scramble), (start, scramble), (to, goal)];
        match pairs.into_iter().find(|(one, other)| one.1 && other.1) {
            Some((one, other)) => Err(SpecError::Conflict(one.0, other.0)),
            None => Ok(()),
        }
    }

    fn size(&self) -> Result<(u8, u8), SpecError> {
        let given = || self.start.iter().chain(&self.goal);
        let disks = self.disks.or(given().map(|p| p.disks().into()).max()).unwrap_or(3);
        let pegs = self.pegs.or(given().map(|p| p.pegs().into()).next()).unwrap_or(3);
        if !(1..=MAX_DISKS.into()).contains(&disks) {
            return Err(SpecError::Disks(disks));
        }
        if !(3..=MAX_PEGS.into()).contains(&pegs) {
            return Err(SpecError::Pegs(pegs));
        }
        Ok((disks as u8, pegs as u8))
    }
}

fn fitted(role: &'static str, given: Position, disks: u8, pegs: u8) -> Result<Position, SpecError> {
    if given.pegs() != pegs {
        Err(SpecError::OtherBoard(role, given.pegs(), pegs))
    } else if given.disks() < disks {
        Err(SpecError::MissingDisk(role, given.disks() + 1, disks))
    } else if given.disks() > disks {
        Err(SpecError::ExtraDisk(role, given.disks(), disks))
    } else {
        Ok(given)
    }
}

/// `attempt` as a move, if taking it back and playing it again is legal and ends at the start.
fn leading_to_start(puzzle: &Puzzle, attempt: Attempt) -> Option<Move> {
    let mut state = puzzle.start;
    state.position.replay(attempt.step()?.reversed())?;
    let played = puzzle.play(&mut state, attempt).ok()?;
    (state.position == *puzzle.start()).then_some(played)
}
