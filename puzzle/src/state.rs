//! A position, and the move that led to it.

use crate::piece::Move;
use crate::position::Position;

/// All that the rules look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// Where the disks are.
    pub position: Position,
    /// The move that led here.
    pub last_move: Option<Move>,
}

impl State {
    /// The state after a move that is known to be legal.
    pub fn after(mut self, played: Move) -> Self {
        self.position.replay(played.step());
        self.last_move = Some(played);
        self
    }
}
