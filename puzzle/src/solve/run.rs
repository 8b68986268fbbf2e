//! Running a solver by name.

use super::algorithm::Algorithm;
use super::error::SolveError;
use super::guide::Guide;
use super::named::Solver;
use super::solution::Moves;
use crate::position::Position;

impl Algorithm {
    /// The position after the first `skip` moves of the guide's puzzle, and the moves from there.
    pub fn run(self, guide: &Guide, skip: u128) -> Result<(Position, Moves), SolveError> {
        let puzzle = guide.puzzle();
        if self == Self::Auto || !puzzle.fits(puzzle.start()) {
            return Ok(guide.solve(&puzzle.start)?.seek(skip));
        }
        let Some(solver) = Solver::new(self, puzzle) else {
            let serves =
                |other: &Self| *other == Self::Auto || Solver::new(*other, puzzle).is_some();
            let able = Self::ALL.into_iter().filter(serves).collect();
            return Err(SolveError::NotServed { asked: self, able });
        };
        match skip {
            0 => Ok((*puzzle.start(), Moves::named(solver))),
            _ => Err(SolveError::CannotSeek(self)),
        }
    }
}
