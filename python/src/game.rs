//! Solutions, and games in this process.

use std::sync::{Mutex, PoisonError};

use hanoi_puzzle::notation::{self, PegBase};
use hanoi_puzzle::text::{counted, excerpt};
use hanoi_puzzle::{Attempt, Certainty, Guide, Move, Moves, Position, Puzzle, Reason, State};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::json;

use crate::settings::{self, IllegalMoveError, NoMoveError, bad_puzzle};

/// The disk, the source and the target, all from 1.
pub type Triple = (u8, u8, u8);

pub fn triple(played: Move) -> Triple {
    (played.disk.number(), played.from.number(), played.to.number())
}

pub fn illegal(reason: Reason, message: String) -> PyErr {
    IllegalMoveError::new_err((message, json!(reason).as_str().unwrap_or_default().to_owned()))
}

/// A move as it crosses from Python: a text, or any disk and two pegs.
#[derive(FromPyObject)]
pub enum MoveArgument {
    Text(String),
    Parts(Option<u32>, PegArgument, PegArgument),
}

#[derive(FromPyObject)]
pub enum PegArgument {
    Name(String),
    Number(u32),
}

impl MoveArgument {
    pub fn attempt(&self, puzzle: &Puzzle) -> PyResult<Attempt> {
        match self {
            Self::Text(text) => typed_move(text, puzzle),
            Self::Parts(disk, from, to) => {
                Ok(Attempt { disk: *disk, from: from.number(puzzle)?, to: to.number(puzzle)? })
            }
        }
    }
}

impl PegArgument {
    /// A peg that the board lacks is left for the referee to refuse.
    fn number(&self, puzzle: &Puzzle) -> PyResult<u32> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(name) => notation::read_peg(name, puzzle).ok_or_else(|| {
                let name = excerpt(name);
                PyValueError::new_err(format!("\"{name}\" is not one peg, such as A or 1"))
            }),
        }
    }
}

/// One move, typed as on the command line.
fn typed_move(text: &str, puzzle: &Puzzle) -> PyResult<Attempt> {
    let list = notation::read_typed(text, puzzle, Some(PegBase::One))
        .ok()
        .filter(|list| list.attempts().len() == 1);
    let unreadable = || {
        PyValueError::new_err(format!(
            "\"{}\" is not one move; a move is two pegs, such as AC or 1 3",
            excerpt(text)
        ))
    };
    list.and_then(|list| list.attempts().next()).ok_or_else(unreadable)
}

/// How a game stands, whether it is here or on a server.
#[derive(IntoPyObject)]
pub struct Standing {
    pub settings: String,
    pub position: String,
    pub moves: u64,
    pub solved: bool,
    pub legal_moves: Vec<Triple>,
    pub optimal: Option<u128>,
    pub remaining: Option<u128>,
}

/// The settings that give `puzzle` again.
pub fn settings_of(puzzle: &Puzzle) -> String {
    let (start, goal) = (puzzle.start().to_string(), puzzle.goal().to_string());
    json!({"rules": puzzle.rules().name(), "start": start, "goal": goal, "allow_reverse": puzzle.allow_reverse()}).to_string()
}

/// A position as a picture in plain text.
#[pyfunction]
pub fn draw_text(position: &str) -> PyResult<String> {
    Ok(hanoi_puzzle::board::draw(&position.parse::<Position>().map_err(bad_puzzle)?))
}

/// The rules in force and both positions, in the words of a task's prompt.
#[pyfunction]
pub fn statement(settings: &str) -> PyResult<String> {
    Ok(hanoi_puzzle::tasks::statement(&settings::parse(settings)?.puzzle().map_err(bad_puzzle)?))
}

#[pyclass(frozen)]
pub struct Solution(hanoi_puzzle::Solution);

#[pymethods]
impl Solution {
    #[new]
    fn new(py: Python, settings: &str) -> PyResult<Self> {
        let guide = settings::guide(py, settings)?;
        guide.solve(&guide.puzzle().start_state()).map(Self).map_err(bad_puzzle)
    }

    fn length(&self) -> u128 {
        self.0.length()
    }

    fn is_proven(&self) -> bool {
        self.0.certainty() == Certainty::Exact
    }

    fn moves_after(&self, skip: u128) -> MoveIterator {
        MoveIterator(Mutex::new(self.0.clone().seek(skip).1))
    }
}

#[pyclass(frozen)]
pub struct MoveIterator(Mutex<Moves>);

#[pymethods]
impl MoveIterator {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self) -> Option<Triple> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).next().map(triple)
    }
}

#[pyclass]
pub struct LocalGame {
    guide: Guide,
    state: State,
    played: Vec<Move>,
}

#[pymethods]
impl LocalGame {
    #[new]
    fn new(py: Python, settings: &str) -> PyResult<Self> {
        let guide = settings::guide(py, settings)?;
        Ok(Self { state: guide.puzzle().start_state(), guide, played: Vec::new() })
    }

    fn play(&mut self, r#move: MoveArgument) -> PyResult<Triple> {
        let puzzle = self.guide.puzzle();
        let played = puzzle.play_in_session(&mut self.state, r#move.attempt(puzzle)?);
        let played = played.map_err(|refusal| illegal(refusal.reason(), refusal.to_string()))?;
        self.played.push(played);
        Ok(triple(played))
    }

    fn undo(&mut self, count: usize) -> PyResult<()> {
        let too_many = || {
            NoMoveError::new_err(format!(
                "cannot undo {}: the game has {}",
                counted(count, "move"),
                self.played.len()
            ))
        };
        let kept = self.played.len().checked_sub(count).ok_or_else(too_many)?;
        for played in self.played.drain(kept..).rev() {
            self.state.position.replay(played.step().reversed());
        }
        self.state.last_move = self.played.last().copied();
        Ok(())
    }

    fn hint(&self) -> PyResult<Triple> {
        let solution = self
            .guide
            .solve(&self.state)
            .map_err(|error| NoMoveError::new_err(error.to_string()))?;
        solution
            .moves()
            .next()
            .map(triple)
            .ok_or_else(|| NoMoveError::new_err("the puzzle is already solved"))
    }

    fn history(&self) -> Vec<Triple> {
        self.played.iter().copied().map(triple).collect()
    }

    fn standing(&self) -> Standing {
        let (puzzle, state) = (self.guide.puzzle(), &self.state);
        let solved = puzzle.is_solved(state);
        Standing {
            settings: settings_of(puzzle),
            position: state.position.to_string(),
            moves: self.played.len() as u64,
            solved,
            legal_moves: puzzle.legal_moves(state).filter(|_| !solved).map(triple).collect(),
            optimal: self.guide.optimal().moves(),
            remaining: self.guide.remaining(state).moves(),
        }
    }
}
