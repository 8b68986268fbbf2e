//! Where the text does not say which value is which, and another reading plays far better.

use super::{Ending, Play};
use crate::notation::bind::{Binder, Bound};
use crate::notation::{
    Cause, DiskName, DiskNumbers, Disks, Entry, Form, PegName, RawMove, Read, Replay, lexicon,
};
use crate::piece::Peg;
use crate::puzzle::Puzzle;
use crate::referee::{Attempt, Reason};
use crate::samples::rule;

/// How many moves each other reading is tried on.
const WINDOW: usize = 16;
/// How many more moves another reading must get through, for that to be no accident.
const LEAD: usize = 3;
/// Where the disk, the source and the target could stand instead.
const ORDERS: [[usize; 3]; 5] = [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// What there is to doubt in a list as written.
pub struct Guesses {
    first_few: Vec<RawMove>,
    /// The index of a first or last move that is written unlike all the others.
    odd_ends: Vec<usize>,
}

impl Guesses {
    pub fn of(moves: &[RawMove]) -> Self {
        let kind = |raw: &RawMove| (raw.form, raw.disk == DiskName::Top);
        let middle = moves.get(1..moves.len().saturating_sub(1)).unwrap_or_default();
        let usual = middle.first().map(kind).filter(|it| middle.iter().all(|raw| kind(raw) == *it));
        let mut odd_ends = vec![0, middle.len() + 1];
        odd_ends.retain(|at| usual.is_some_and(|usual| kind(&moves[*at]) != usual));
        Self { first_few: moves[..moves.len().min(WINDOW)].to_vec(), odd_ends }
    }

    pub fn check(&self, bound: &Bound, binder: &Binder) -> Read<()> {
        let puzzle = &Puzzle { allow_reverse: true, ..*binder.puzzle };
        // A title or a summary names the whole task, from the start to the goal, and no disk.
        let task = [puzzle.start(), puzzle.goal()].map(|it| it.tower_peg().map(Peg::number));
        let mut ends = self.odd_ends.iter().filter_map(|index| bound.entries.get(*index));
        let title = ends.find(|end| end.disk == 0 && [end.from, end.to].map(Some) == task);
        if let Some(title) = title.filter(|_| rule("title-that-reads-as-a-move")) {
            return Err(Cause::OddOneOut.at(title.line));
        }
        let why = self.other_reading(bound, &Binder { puzzle, ..*binder });
        why.map_or(Ok(()), |why| Err(Cause::Ambiguous.at(self.first_few[0].line).saying(why)))
    }

    /// Why the list may be meant in another way, if it may.
    fn other_reading(&self, bound: &Bound, binder: &Binder) -> Option<&'static str> {
        use DiskName::{Assumed, Constant, StepOrDisk, Top};
        let (moves, puzzle, entries) = (&self.first_few, binder.puzzle, &bound.entries);
        let (&RawMove { form, disk, from, .. }, first) = moves.first().zip(entries.first())?;
        let attempts = || entries.iter().map(Entry::attempt);
        let reason = |count| Some(Replay::of(puzzle, attempts().take(count)).refusal?.reason());
        let is_constant = matches!(disk, Constant(_)) && rule("number-that-never-changes");
        if is_constant && reason(usize::MAX) == Some(Reason::WrongDisk) {
            return Some("a number that never changes may be the disk, or part of the sentence");
        }
        reason(WINDOW)?;
        let replayed = |attempts: &mut dyn Iterator<Item = Attempt>| {
            let replay = Replay::of(puzzle, attempts.take(WINDOW));
            let solves = replay.solves(puzzle, binder.options.to_any);
            let ending = if solves { Ending::Solved } else { Ending::Unfinished };
            Play { ending, accepted: replay.accepted }
        };
        let (own, length) = (replayed(&mut attempts()).accepted, entries.len().min(WINDOW));
        let is_better = |other: Play| {
            let plays_through = other.solves() || form.is_learnt() && other.accepted == length;
            plays_through && other.accepted > own.max(1) || own <= 1 && other.accepted >= own + LEAD
        };
        let rewritten = |change: &dyn Fn(&RawMove) -> Option<RawMove>| {
            Play::of_moves(moves.iter().map_while(change).collect(), binder)
        };
        let rows: Vec<Vec<u32>> = moves.iter().map_while(numbers).collect();

        let side = |raw: &RawMove| lexicon::side(&binder.names.text(raw.to).to_lowercase());
        let are_sides = moves.iter().all(|it| !it.has_source() && matches!(side(it), Some(0 | 2)));
        let starts_empty = reason(1) == Some(Reason::EmptyPeg);
        let is_guessed = matches!(form, Form::Guessed(_));
        let target = Peg::new(first.to.into()).and_then(|peg| puzzle.start().top(peg));
        let starts_backwards = is_guessed && starts_empty && target.is_some();
        let mut swapped = attempts().map(|it| Attempt { from: it.to, to: it.from, ..it });
        let has_order = (is_guessed || form.is_bare()) && from != PegName::Unsaid;
        let is_backwards = starts_backwards && rule("unknown-words-put-the-target-first")
            || has_order && is_better(replayed(&mut swapped)) && rule("target-may-come-first");
        let is_assumed = matches!(disk, Assumed(_));
        let diskless = replayed(&mut attempts().map(|attempt| Attempt { disk: None, ..attempt }));
        let is_unmarked = form.is_bare() || matches!(disk, Assumed(_) | StepOrDisk { .. });
        let mut orders = ORDERS.iter().flat_map(|order| [(*order, 0), (*order, 1)]);
        let is_reordered = orders.any(|(order, shift)| {
            let other = replayed(&mut rows.iter().filter_map(|row| reordered(row, order, shift)));
            // In unknown words three numbers have no custom to go by, so any better order counts.
            is_better(other) || form.is_learnt() && other.accepted > own
        });
        let is_loose = form == Form::Terse || form.is_learnt() && !rows.is_empty();
        let are_pairs = matches!(form, Form::Arrow | Form::Row(2)) && rows.len() >= 7;
        let lacks_source = [false, true].into_iter().any(|is_reversed| {
            let it = rewritten(&|raw| source_as_disk(raw, is_reversed, binder));
            is_loose && is_better(it) || are_pairs && (it.solves() || it.accepted == WINDOW)
        });
        let lacks_disk = form == Form::Terse && is_better(rewritten(&RawMove::with_disk_as_source));
        let is_renumbered = || {
            let disks = &Disks { numbering: DiskNumbers::LargestFirst, ..binder.disks.clone() };
            let other = Play::of_moves(moves.clone(), &Binder { disks, ..*binder });
            binder.disks.numbering == DiskNumbers::FromOne && other.accepted > own
        };
        let mut whole = attempts().zip(moves).filter(|(_, raw)| raw.has_source()).map(|(it, _)| it);

        Some(if are_sides && rule("sides-may-be-directions") {
            "left and right may be the directions in which the disks go, and not pegs"
        } else if bound.has_guessed_names && starts_empty && rule("initials-of-other-roles") {
            "the pegs' initials may stand for other roles than the reader knows"
        } else if binder.key.is_disk_1_largest && is_renumbered() && rule("disk-1-is-the-largest") {
            "the text says that disk 1 is the largest, and disks count from the smallest"
        } else if is_backwards {
            "nothing says which peg is the source, and the target may come first"
        } else if is_assumed && is_better(diskless) && rule("number-may-be-no-disk") {
            "nothing says that the number beside the pegs is the disk, counted from 1"
        } else if is_unmarked && is_reordered && rule("disk-may-come-last") {
            "nothing says which number is the disk, and it may not be the first"
        } else if disk == Top && lacks_source && rule("source-may-be-the-disk") {
            "each line may name a disk and its target, and no source"
        } else if lacks_disk && rule("disk-may-be-the-source") {
            "each line may name a source and a target, and no disk"
        } else if replayed(&mut whole).accepted > own && rule("goal-among-the-moves") {
            "a line that names no source may be a move, or only say what the next moves are for"
        } else if form.row_width() == Some(puzzle.disks()) && are_states(&rows) {
            "each row may be a state, with the peg of each disk, and not a move"
        } else {
            return None;
        })
    }
}

/// The disk, if there is one, and the pegs, if they are numbers.
fn numbers(raw: &RawMove) -> Option<Vec<u32>> {
    let (PegName::Number(from), PegName::Number(to)) = (raw.from, raw.to) else { return None };
    let disk = match raw.disk {
        DiskName::Number(disk) | DiskName::Assumed(disk) => Some(disk.into()),
        DiskName::StepOrDisk { .. } => raw.number(),
        _ => None,
    };
    Some(disk.into_iter().chain([from.into(), to.into()]).collect())
}

fn reordered(row: &[u32], [disk, from, to]: [usize; 3], shift: u32) -> Option<Attempt> {
    let peg = |index: usize| row.get(index)?.checked_add(shift);
    Some(Attempt { disk: Some(*row.get(disk)?), from: peg(from)?, to: peg(to)? })
}

/// Letters may count the disks from the smallest or, with `is_reversed`, from the largest.
fn source_as_disk(raw: &RawMove, is_reversed: bool, binder: &Binder) -> Option<RawMove> {
    let disk = match (raw.from, binder.names.text(raw.from).to_lowercase().as_bytes()) {
        (PegName::Number(number), _) => DiskName::Number(number),
        (_, [letter @ b'a'..=b'z']) if !is_reversed => DiskName::Exact(letter - b'a' + 1),
        (_, [it @ b'a'..=b'z']) => DiskName::Exact(binder.disks.count.checked_sub(it - b'a')?),
        _ => return None,
    };
    Some(RawMove::new(disk, PegName::Unsaid, raw.to, raw.form))
}

/// One number changes from each state to the next, and some state has two disks on one peg.
fn are_states(rows: &[Vec<u32>]) -> bool {
    let is_step = |[a, b]: &[Vec<u32>; 2]| a.iter().zip(b).filter(|(a, b)| a != b).count() == 1;
    let has_stack = rows.iter().any(|row| row[row.len() - 1] == row[row.len() - 2]);
    rows.len() >= 3 && rows.array_windows().all(is_step) && has_stack && rule("rows-may-be-states")
}
