//! Where the board shows that a reading may be wrong.
//!
//! A reading is never preferred for its verdict: that is how a faulty program would pass. But where
//! the text does not say which value is which, and another reading plays far better, it is refused.

use crate::notation::list::WrittenList;
use crate::notation::move_list::{Entry, Replay};
use crate::notation::unreadable::{Cause, ReadError};
use crate::notation::written::{DiskSlot, Order, PegName, WrittenMove};
use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::referee::{Attempt, Reason};

/// How many moves each other reading is tried on.
pub(super) const WINDOW: usize = 16;
/// How many more moves another reading must get through, for that to be no accident.
const LEAD: usize = 3;

pub(super) fn check(
    list: &WrittenList,
    entries: &[Entry],
    names_are_guessed: bool,
    puzzle: &Puzzle,
) -> Result<(), ReadError> {
    let puzzle = &Puzzle { allow_reverse: true, ..*puzzle };
    let Some(first) = entries.first() else { return Ok(()) };
    let ambiguous = |why: &str| Err(Cause::Ambiguous.at(first.line).saying(why));
    check_ends(list, entries, puzzle)?;

    let (style, window) = (list.style, &entries[..entries.len().min(WINDOW)]);
    let reason = |replay: &Replay| replay.refusal.map(|refusal| refusal.reason());
    if style.disk_slot == DiskSlot::Constant
        && reason(&Replay::of(puzzle, entries.iter().map(Entry::attempt)))
            == Some(Reason::WrongDisk)
    {
        return ambiguous("a number that never changes may be the disk, or part of the sentence");
    }
    let own = Replay::of(puzzle, window.iter().map(Entry::attempt));
    if own.refusal.is_none() {
        return Ok(());
    }
    let plays_better = |attempts: &mut dyn Iterator<Item = Attempt>| {
        let other = Replay::of(puzzle, attempts.take(WINDOW));
        let plays_through =
            other.solves(puzzle, false) || style.is_learnt && other.accepted == window.len();
        other.accepted > own.accepted
            && (plays_through && other.accepted > 1
                || own.accepted <= 1 && other.accepted >= own.accepted + LEAD)
    };
    let changed = |change: fn(Attempt) -> Attempt| window.iter().map(Entry::attempt).map(change);
    let starts_empty = own.accepted == 0 && reason(&own) == Some(Reason::EmptyPeg);
    let has_disks =
        |peg: u8| Peg::new(peg.into()).is_some_and(|peg| puzzle.start().top(peg).is_some());

    if names_are_guessed && starts_empty {
        return ambiguous("the pegs' initials may stand for other roles than the reader knows");
    }
    let is_reversed = match style.order {
        Order::Stated => false,
        Order::Assumed if starts_empty && has_disks(first.to) => true,
        _ => plays_better(&mut changed(|a| Attempt { from: a.to, to: a.from, ..a })),
    };
    if is_reversed {
        return ambiguous("nothing says which peg is the source, and the target may come first");
    }
    if style.disk_slot == DiskSlot::Assumed
        && plays_better(&mut changed(|a| Attempt { disk: None, ..a }))
    {
        return ambiguous(
            "nothing says that the number beside the pegs is the disk, counted from 1",
        );
    }
    let rows: Vec<Vec<u32>> = list.moves.iter().take(WINDOW).map_while(numbers).collect();
    let has_loose_disk = style.order == Order::Customary
        || list.moves[0].disk_may_be_step
        || style.disk_slot == DiskSlot::Assumed;
    // In unknown words, three small numbers have no custom to go by, so any better order counts.
    let is_better = |order: &[usize; 3], shift| {
        let attempts = || rows.iter().filter_map(|row| reordered(row, *order, shift));
        plays_better(&mut attempts())
            || style.is_learnt && Replay::of(puzzle, attempts()).accepted > own.accepted
    };
    if has_loose_disk && ORDERS.iter().any(|order| is_better(order, 0) || is_better(order, 1)) {
        return ambiguous("nothing says which number is the disk, and it may not be the first");
    }
    if style.source_may_be_disk
        && plays_better(&mut as_disk_and_target(&list.moves, window, puzzle))
    {
        return ambiguous("each line may name a disk and its target, and no source");
    }
    if style.row_width == Some(puzzle.disks()) && are_states(&rows) {
        return ambiguous("each row may be a state, with the peg of each disk, and not a move");
    }
    Ok(())
}

/// A title or a summary names the whole task, from the start to the goal, and no disk.
fn check_ends(list: &WrittenList, entries: &[Entry], puzzle: &Puzzle) -> Result<(), ReadError> {
    let is_task = |entry: &&Entry| {
        let is_tower =
            |peg: u8, position: &Position| position.tower_peg().map(Peg::number) == Some(peg);
        entry.disk == 0 && is_tower(entry.from, puzzle.start()) && is_tower(entry.to, puzzle.goal())
    };
    let odd = list.odd_ends.iter().filter_map(|at| entries.get(*at)).find(is_task);
    odd.map_or(Ok(()), |entry| Err(Cause::OddOneOut.at(entry.line)))
}

/// Where the disk, the source and the target could stand instead.
const ORDERS: [[usize; 3]; 5] = [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

fn numbers(written: &WrittenMove) -> Option<Vec<u32>> {
    let (PegName::Number(from), PegName::Number(to)) = (written.from, written.to) else {
        return None;
    };
    Some(written.disk.into_iter().chain([from, to]).map(u32::from).collect())
}

fn reordered(row: &[u32], [disk, from, to]: [usize; 3], shift: u32) -> Option<Attempt> {
    Some(Attempt {
        disk: Some(*row.get(disk)?),
        from: row.get(from)? + shift,
        to: row.get(to)? + shift,
    })
}

fn as_disk_and_target<'l>(
    written: &'l [WrittenMove],
    entries: &'l [Entry],
    puzzle: &'l Puzzle,
) -> impl Iterator<Item = Attempt> + 'l {
    let mut position = *puzzle.start();
    written.iter().zip(entries).map_while(move |(written, entry)| {
        let PegName::Number(disk) = written.from else { return None };
        let from = position.peg_of(Some(disk).filter(|disk| (1..=puzzle.disks()).contains(disk))?);
        let attempt =
            Attempt { disk: Some(disk.into()), from: from.number().into(), to: entry.to.into() };
        position.replay(attempt.step().filter(|step| step.to.number() <= puzzle.pegs())?)?;
        Some(attempt)
    })
}

/// One number changes from each state to the next, and some state has two disks on one peg.
fn are_states(rows: &[Vec<u32>]) -> bool {
    let changes = |pair: &[Vec<u32>]| {
        pair[0].iter().zip(&pair[1]).filter(|(before, after)| before != after).count()
    };
    rows.len() >= 3
        && rows.windows(2).all(|pair| changes(pair) == 1)
        && rows.iter().any(|row| row[row.len() - 1] == row[row.len() - 2])
}
