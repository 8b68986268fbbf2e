//! Printed boards: the moves between them, and whether they are true.

use super::disks;
use super::pegs::Naming;
use crate::notation::list::PrintedBoard;
use crate::notation::move_list::Entry;
use crate::notation::options::{DiskNumbers, PegBase, ReadOptions};
use crate::notation::unreadable::{Cause, ReadError};
use crate::notation::written::{PegName, PegNames, distinct};
use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;

/// A board in the puzzle's terms: each printed peg, with its disks from the bottom up.
pub(super) struct BoundBoard {
    after: usize,
    line: u32,
    stacks: Vec<(Peg, Vec<u8>)>,
}

impl BoundBoard {
    /// The same board in a list with `count` more moves in front, if it follows a move at all.
    pub fn later_by(self, count: usize) -> Option<Self> {
        (self.after > 0).then_some(Self { after: self.after + count, ..self })
    }

    fn shows(&self, position: &Position) -> bool {
        self.stacks.iter().all(|(peg, disks)| {
            position.stack(*peg).map(|disk| disk.number()).eq(disks.iter().copied())
        })
    }
}

/// `naming` is that of the moves, which labels share as a rule.
pub(super) fn bind(
    printed: &[PrintedBoard],
    naming: &Naming,
    names: &PegNames,
    puzzle: &Puzzle,
    options: &ReadOptions,
) -> Result<Vec<BoundBoard>, ReadError> {
    let labels =
        distinct(printed.iter().flat_map(|printed| &printed.board).filter_map(|stack| stack.peg));
    let base = if labels.contains(&PegName::Number(0)) { PegBase::Zero } else { PegBase::One };
    let is_on_board = |naming: &&Naming| {
        labels
            .iter()
            .all(|label| naming.peg(*label).is_some_and(|peg| (1..=puzzle.pegs()).contains(&peg)))
    };
    let own = Naming::new(&labels, base, names, puzzle, options);
    let naming = match (Some(naming).filter(is_on_board), &own) {
        (Some(naming), _) | (None, Ok(naming)) => naming,
        (None, Err(error)) => return Err(error.clone()),
    };
    let stacks = || printed.iter().flat_map(|printed| &printed.board);
    // A board of fixed height is padded with zeros.
    let is_disk = |number: &&u8| **number > 0 || options.disk_numbers == DiskNumbers::FromZero;
    let disk =
        |number: &u8| disks::numbered(*number, options.disk_numbers, puzzle.disks()).unwrap_or(0);
    let written = |disks: &[u8]| disks.iter().filter(is_disk).map(disk).collect::<Vec<u8>>();
    let slope = |disks: Vec<u8>| {
        disks.first().zip(disks.last()).map_or(0, |(first, last)| first.cmp(last) as i64)
    };
    let slopes = stacks().map(|stack| slope(written(&stack.disks)));
    let is_top_first = slopes.clone().sum::<i64>() * 2
        + slopes.into_iter().find(|slope| *slope != 0).unwrap_or(0)
        < 0;

    let bound = |printed: &PrintedBoard| {
        let stacks = printed.board.iter().zip(1..).filter_map(|(stack, place)| {
            let mut disks = written(&stack.disks);
            if is_top_first {
                disks.reverse();
            }
            Some((
                Peg::new(stack.peg.map_or(Some(place), |label| naming.peg(label))?.into())?,
                disks,
            ))
        });
        BoundBoard { after: printed.after, line: printed.line, stacks: stacks.collect() }
    };
    Ok(printed.iter().map(bound).collect())
}

/// The first move, from 1, after which a board is not the true one.
pub(super) fn first_wrong(
    boards: &[BoundBoard],
    entries: &[Entry],
    puzzle: &Puzzle,
) -> Option<u64> {
    let (mut state, mut played) = (puzzle.start_state(), 0);
    for board in boards.iter().filter(|board| board.after > 0) {
        for entry in entries.get(played..board.after)? {
            puzzle.play(&mut state, entry.attempt()).ok()?;
        }
        played = board.after;
        if !board.shows(&state.position) {
            return Some(played as u64);
        }
    }
    None
}

/// Adds the move between each board and the next, up to the first that is illegal.
pub(super) fn work_out_moves(
    boards: &[BoundBoard],
    puzzle: &Puzzle,
    entries: &mut Vec<Entry>,
) -> Result<(), ReadError> {
    let mut state = puzzle.start_state();
    for (at, board) in boards.iter().enumerate() {
        let skips = || Cause::BoardsSkip.at(board.line);
        if board.stacks.len() != usize::from(puzzle.pegs()) {
            return Err(skips().saying("this board lacks a peg"));
        }
        // A program may well print its first or its last board twice.
        if board.shows(&state.position) && (entries.is_empty() || at + 1 == boards.len()) {
            continue;
        }
        let places = board
            .stacks
            .iter()
            .flat_map(|(peg, disks)| disks.iter().map(move |disk| (*disk, *peg)));
        let mut all: Vec<u8> = places.clone().map(|(disk, _)| disk).collect();
        all.sort_unstable();
        if !all.into_iter().eq(1..=puzzle.disks()) {
            return Err(skips().saying(format_args!(
                "this board does not hold disks 1 to {}, once each",
                puzzle.disks()
            )));
        }
        let moved: Vec<(u8, Peg)> =
            places.filter(|(disk, peg)| state.position.peg_of(*disk) != *peg).collect();
        let [(disk, to)] = moved[..] else { return Err(skips()) };
        let entry = Entry {
            line: board.line,
            disk,
            from: state.position.peg_of(disk).number(),
            to: to.number(),
        };
        let is_legal = puzzle.play(&mut state, entry.attempt()).is_ok();
        if is_legal && !board.shows(&state.position) {
            return Err(skips());
        }
        entries.push(entry);
        if !is_legal {
            break;
        }
    }
    Ok(())
}
