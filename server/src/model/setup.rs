//! What a session has beside its log.

use std::ops::AddAssign;
use std::sync::Arc;

use hanoi_puzzle::Puzzle;

use super::id::SessionId;
use super::revision::Head;
use super::tries::Millis;

/// What is fixed when a session is made.
#[derive(Clone, Debug)]
pub struct Setup {
    pub id: SessionId,
    pub puzzle: Puzzle,
    pub label: Box<str>,
    pub owner: Option<Arc<str>>,
    pub shared: bool,
    /// It is set work, which never expires, and which its owner cannot delete.
    pub assigned: bool,
    pub created_at: Millis,
}

impl Setup {
    pub fn first_head(&self) -> Head {
        Head::first(&self.puzzle, self.created_at)
    }
}

/// Things that happened in a session and made no revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub refused: u64,
    pub hints: u64,
    pub solutions: u64,
}

impl Counts {
    /// Counts only grow.
    pub fn latest(self, other: Self) -> Self {
        Self {
            refused: self.refused.max(other.refused),
            hints: self.hints.max(other.hints),
            solutions: self.solutions.max(other.solutions),
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        self.refused += more.refused;
        self.hints += more.hints;
        self.solutions += more.solutions;
    }
}

/// Why a session is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Deleted,
    Expired,
}
