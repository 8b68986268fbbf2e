//! Classic rules, with an explicit stack in place of recursion.

use crate::piece::{Move, Peg};

/// A task of the `task-stack` solver: a range of disks that is still to go from one peg to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subtask {
    /// The smallest disk of the range.
    pub smallest: u8,
    /// The largest disk of the range.
    pub largest: u8,
    /// The source.
    pub from: Peg,
    /// The target.
    pub to: Peg,
}

#[derive(Clone, Debug)]
pub struct TaskStack {
    /// The next is last.
    pub waiting: Vec<Subtask>,
}

impl TaskStack {
    pub fn new(disks: u8, from: Peg, to: Peg) -> Self {
        let whole = Subtask { smallest: 1, largest: disks, from, to };
        Self { waiting: Vec::from_iter((disks > 0).then_some(whole)) }
    }
}

impl Iterator for TaskStack {
    type Item = Move;

    /// Splits the top task in three until it is a single disk, which is the next move.
    #[inline]
    fn next(&mut self) -> Option<Move> {
        let mut task = self.waiting.pop()?;
        while task.smallest < task.largest {
            let Subtask { smallest, largest, from, to } = task;
            let spare = from.third(to);
            // What is pushed last is done first. The first of the three need not wait at all.
            self.waiting.push(Subtask { smallest, largest: largest - 1, from: spare, to });
            self.waiting.push(Subtask { smallest: largest, largest, from, to });
            task = Subtask { smallest, largest: largest - 1, from, to: spare };
        }
        Some(Move::new(task.largest, task.from, task.to))
    }
}
