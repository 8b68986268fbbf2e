//! Whether a move is legal. [`Puzzle::judge`] is the only place that decides.

use crate::piece::{Disk, Move, Peg, Step};
use crate::puzzle::Puzzle;
use crate::rules::Rules;
use crate::state::State;

/// A move that someone asks for. Its numbers count from 1, and may be anything until judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attempt {
    /// The disk, if the player named one.
    pub disk: Option<u32>,
    /// The source peg.
    pub from: u32,
    /// The target peg.
    pub to: u32,
}

impl Attempt {
    /// An attempt that names no disk.
    pub fn between(from: u32, to: u32) -> Self {
        Self { disk: None, from, to }
    }

    pub(crate) fn step(self) -> Option<Step> {
        Some(Step { from: Peg::new(self.from)?, to: Peg::new(self.to)? })
    }
}

impl From<Step> for Attempt {
    fn from(step: Step) -> Self {
        Self::between(step.from.number().into(), step.to.number().into())
    }
}

impl From<Move> for Attempt {
    fn from(played: Move) -> Self {
        Self { disk: Some(played.disk.number().into()), ..played.step().into() }
    }
}

/// Why a move is refused. The first that applies is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Reason {
    /// The session is at its goal.
    AlreadySolved,
    /// Either peg is not on the board.
    NoSuchPeg,
    /// Source and target are one peg.
    SamePeg,
    /// The source has no disk.
    EmptyPeg,
    /// The move names a disk, and another is on top of the source.
    WrongDisk,
    /// The rules have no step from this peg to that one.
    RouteForbidden,
    /// The small-on-large rule.
    LargerOnSmaller,
    /// The no-reverse rule.
    ReversesLastMove,
}

/// A [`Reason`] with the details. It displays as a message for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant is described at `Reason`")]
pub enum Refusal {
    #[error("the puzzle is already solved")]
    AlreadySolved,
    #[error("there is no peg {}: the pegs are A to {last}", peg_name(*peg))]
    NoSuchPeg { peg: u32, last: Peg },
    #[error("a move needs two different pegs, and both are {0}")]
    SamePeg(Peg),
    #[error("peg {0} has no disk to move")]
    EmptyPeg(Peg),
    #[error("the top disk of peg {peg} is disk {top}, not disk {named}")]
    WrongDisk { named: u32, top: Disk, peg: Peg },
    #[error("{rules} rules have no step from {from} to {to}: go by way of {}", way_round(*from, *to))]
    RouteForbidden { rules: Rules, from: Peg, to: Peg },
    #[error("disk {disk} cannot go on disk {top}, which is smaller (peg {peg})")]
    LargerOnSmaller { disk: Disk, top: Disk, peg: Peg },
    #[error("disk {} cannot go straight back from {} to {}", .0.disk, .0.from, .0.to)]
    ReversesLastMove(Move),
}

fn peg_name(number: u32) -> String {
    Peg::new(number).map_or_else(|| number.to_string(), |peg| peg.to_string())
}

/// Not [`Peg::third`], since anyone can make a refusal of any two pegs.
fn way_round(from: Peg, to: Peg) -> Peg {
    [Peg::A, Peg::B].into_iter().find(|peg| ![from, to].contains(peg)).unwrap_or(Peg::C)
}

impl Refusal {
    /// The reason without the details.
    pub fn reason(&self) -> Reason {
        match self {
            Self::AlreadySolved => Reason::AlreadySolved,
            Self::NoSuchPeg { .. } => Reason::NoSuchPeg,
            Self::SamePeg(_) => Reason::SamePeg,
            Self::EmptyPeg(_) => Reason::EmptyPeg,
            Self::WrongDisk { .. } => Reason::WrongDisk,
            Self::RouteForbidden { .. } => Reason::RouteForbidden,
            Self::LargerOnSmaller { .. } => Reason::LargerOnSmaller,
            Self::ReversesLastMove(_) => Reason::ReversesLastMove,
        }
    }
}

impl Puzzle {
    /// Decides whether `attempt` is legal in `state`. Being at the goal is no obstacle.
    #[inline(always)]
    pub fn judge(&self, state: &State, attempt: Attempt) -> Result<Move, Refusal> {
        // A state from another puzzle may have fewer pegs.
        let pegs = self.pegs().min(state.position.pegs());
        let (from, to) = (peg_on_board(attempt.from, pegs)?, peg_on_board(attempt.to, pegs)?);
        if from == to {
            return Err(Refusal::SamePeg(from));
        }
        let disk = state.position.top(from).ok_or(Refusal::EmptyPeg(from))?;
        if let Some(named) = attempt.disk.filter(|named| *named != u32::from(disk.number())) {
            return Err(Refusal::WrongDisk { named, top: disk, peg: from });
        }
        if !self.rules.permits(from, to) {
            return Err(Refusal::RouteForbidden { rules: self.rules, from, to });
        }
        if let Some(top) = state.position.top(to).filter(|top| *top < disk) {
            return Err(Refusal::LargerOnSmaller { disk, top, peg: to });
        }
        let asked = Move { disk, from, to };
        let way_back = state.last_move.map(|last| last.step().reversed());
        if !self.allow_reverse && way_back == Some(asked.step()) {
            return Err(Refusal::ReversesLastMove(asked));
        }
        Ok(asked)
    }

    /// Judges `attempt`, and makes the move if it is legal.
    #[inline(always)]
    pub fn play(&self, state: &mut State, attempt: Attempt) -> Result<Move, Refusal> {
        let played = self.judge(state, attempt)?;
        state.position.replay(played.step());
        state.last_move = Some(played);
        Ok(played)
    }

    /// Like [`play`](Self::play), for a game that is over once it reaches the goal.
    pub fn play_in_session(&self, state: &mut State, attempt: Attempt) -> Result<Move, Refusal> {
        match self.is_solved(state) {
            true => Err(Refusal::AlreadySolved),
            false => self.play(state, attempt),
        }
    }

    /// Every move that [`judge`](Self::judge) accepts, by source and then by target.
    pub fn legal_moves(&self, state: &State) -> impl Iterator<Item = Move> {
        let pegs = Peg::all(self.pegs());
        pegs.clone()
            .flat_map(move |from| pegs.clone().map(move |to| Step { from, to }))
            .filter_map(move |step| self.judge(state, step.into()).ok())
    }
}

#[inline(always)]
fn peg_on_board(number: u32, pegs: u8) -> Result<Peg, Refusal> {
    Peg::new(number).filter(|peg| peg.number() <= pegs).ok_or_else(|| {
        let last = Peg::all(pegs).next_back().unwrap_or(Peg::C);
        Refusal::NoSuchPeg { peg: number, last }
    })
}
