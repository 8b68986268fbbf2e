//! Keeping tables for the next puzzle of their size.

use std::sync::{Arc, PoisonError, RwLock};

use super::guide::Guide;
use super::table::Table;
use super::too_large::TooLarge;
use crate::piece::MAX_PEGS;
use crate::puzzle::Puzzle;

/// The largest table built so far for each number of pegs, and the way to get a [`Guide`].
#[derive(Debug, Default)]
pub struct Tables([RwLock<Option<Arc<Table>>>; MAX_PEGS as usize + 1]);

impl Tables {
    /// A guide to `puzzle`. This builds a table if need be, which can take a second.
    pub fn guide(&self, puzzle: &Puzzle) -> Guide {
        if let Some(guide) = self.ready_guide(puzzle) {
            return guide;
        }
        let table = Arc::new(Table::build(puzzle.pegs(), puzzle.disks()));
        let slot = &self.0[usize::from(puzzle.pegs())];
        let mut kept = slot.write().unwrap_or_else(PoisonError::into_inner);
        if kept.as_ref().is_none_or(|kept| kept.disks < table.disks) {
            *kept = Some(Arc::clone(&table));
        }
        Guide::new(*puzzle, Some(table))
    }

    /// A guide to `puzzle`, unless a table must be built first.
    pub fn ready_guide(&self, puzzle: &Puzzle) -> Option<Guide> {
        if puzzle.pegs() == 3 || TooLarge::check(puzzle.pegs(), puzzle.disks()).is_err() {
            return Some(Guide::new(*puzzle, None));
        }
        let slot = &self.0[usize::from(puzzle.pegs())];
        let kept = slot.read().unwrap_or_else(PoisonError::into_inner).clone();
        let table = kept.filter(|table| table.disks >= puzzle.disks())?;
        Some(Guide::new(*puzzle, Some(table)))
    }
}
