//! The board as it is shown, which trails the true one by the moves still to be animated.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use hanoi_puzzle::{Move, Position};

pub const FRAME: Duration = Duration::from_millis(16);
/// How long a move takes to show, at each speed.
const PACES_MS: [u64; 7] = [1200, 700, 400, 240, 120, 50, 15];
/// With more moves than this waiting, the board jumps to the end of them.
const LONGEST_QUEUE: usize = 32;
/// The shares of a move's time at which the disk is up, and at which it is over its target.
pub const LIFTED: f32 = 0.3;
pub const ARRIVED: f32 = 0.7;

/// An index into [`PACES_MS`].
#[derive(Clone, Copy, Debug)]
pub struct Speed(usize);

impl Speed {
    /// How long a move takes to show.
    pub fn pace(self) -> Duration {
        Duration::from_millis(PACES_MS[self.0])
    }

    pub fn raise(&mut self) {
        self.0 = (self.0 + 1).min(PACES_MS.len() - 1);
    }

    pub fn lower(&mut self) {
        self.0 = self.0.saturating_sub(1);
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(2)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "speed {}/{}", self.0 + 1, PACES_MS.len())
    }
}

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
    pub fn pass(&mut self, time: Duration, speed: Speed) {
        self.progress += time.div_duration_f32(speed.pace()) * self.queue.len() as f32;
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
