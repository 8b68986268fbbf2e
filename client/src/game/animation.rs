//! The board as it is shown, which trails the session by the moves still to be animated.

use std::collections::VecDeque;
use std::time::Duration;

use hanoi_puzzle::{Move, Position};

/// With more moves than this waiting, the board jumps to where the session is.
const LONGEST_QUEUE: usize = 32;
/// The shares of a move's time at which the disk is up, and at which it is over its target.
pub const LIFTED: f32 = 0.3;
pub const ARRIVED: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct Scene {
    /// Before the first of `queue`.
    pub position: Position,
    queue: VecDeque<Move>,
    /// How far the first of `queue` has come, from 0 to 1.
    progress: f32,
}

impl Scene {
    pub fn new(position: Position) -> Self {
        Self { position, queue: VecDeque::new(), progress: 0.0 }
    }

    pub fn is_moving(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn flight(&self) -> Option<(Move, f32)> {
        self.queue.front().map(|played| (*played, self.progress))
    }

    /// Shows `moves` if they lead to `reached`, and otherwise jumps there.
    pub fn follow(&mut self, moves: &[Move], reached: Position, is_lifted: bool) {
        if is_lifted && !self.is_moving() {
            self.progress = LIFTED;
        }
        self.queue.extend(moves);
        let mut end = self.position;
        let leads_there =
            self.queue.iter().all(|played| end.replay(played.step()).is_some()) && end == reached;
        if !leads_there || self.queue.len() > LONGEST_QUEUE {
            *self = Self::new(reached);
        }
    }

    /// The longer the queue, the faster it goes, so a quick player is never far ahead of it.
    pub fn pass(&mut self, time: Duration, per_move: Duration) {
        self.progress += time.div_duration_f32(per_move) * self.queue.len() as f32;
        while self.progress >= 1.0
            && let Some(played) = self.queue.pop_front()
        {
            self.position.replay(played.step());
            self.progress -= 1.0;
        }
        if !self.is_moving() {
            self.progress = 0.0;
        }
    }
}
