//! What only the whole list shows: whether leading numbers are steps, and how pegs count.

use super::PegBase;
use super::clause::Written;
use super::scan::Line;
use super::unreadable::{Cause, Unreadable};
use crate::piece::MAX_DISKS;
use crate::puzzle::Puzzle;
use crate::referee::Attempt;

/// How many moves are searched for a peg that shows the base.
const BASE_WINDOW: usize = 4096;

/// A move in eight bytes, since a file may hold hundreds of millions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub line: u32,
    /// 0 where none is named.
    disk: u8,
    from: u8,
    to: u8,
    flags: u8,
}

/// `disk` came from a leading number.
const FROM_LEAD: u8 = 1;
const NUMBERED: u8 = 2;

impl Entry {
    pub fn attempt(&self) -> Attempt {
        let disk = (self.disk > 0).then_some(self.disk.into());
        Attempt { disk, from: self.from.into(), to: self.to.into() }
    }
}

/// How a series of numbers runs.
#[derive(Default)]
struct Series {
    count: usize,
    last: u32,
    rises: usize,
    /// The last number before the series first fails to go up by one, and the line where it does.
    breaks_after: Option<(u32, u32)>,
}

impl Series {
    fn push(&mut self, number: u32, line: u32) {
        if self.count > 0 {
            self.rises += usize::from(number > self.last);
            if Some(number) != self.last.checked_add(1) {
                self.breaks_after.get_or_insert((self.last, line));
            }
        }
        (self.count, self.last) = (self.count + 1, number);
    }

    /// Disk 1 moves again and again, so a series of disks falls about as often as it rises.
    fn counts_steps(&self, disks: u8) -> bool {
        let outgrows_disks = self
            .breaks_after
            .is_some_and(|(last, _)| last > disks.max(2).into() && self.rises >= disks.into());
        self.count >= 3 && (3 * self.rises > 2 * (self.count - 1) || outgrows_disks)
    }
}

#[derive(Default)]
pub(super) struct Numbering<'a> {
    pegs: u8,
    disks: u8,
    entries: Vec<Entry>,
    with_disk: usize,
    leads: Series,
    /// Some leading number is followed by a colon, or is 0, as a step can be and a disk hardly.
    leads_look_like_steps: bool,
    /// The first leading number that no disk has.
    impossible_lead: Option<Line<'a>>,
    /// The first row of bare numbers, and its width.
    first_row: Option<(Line<'a>, u8)>,
    /// The first numbers of rows of four.
    row_steps: Series,
    numbered: usize,
    /// Some numbered peg is off the board in either base.
    is_off_board: bool,
    in_triples: bool,
    shown_base: Option<PegBase>,
}

impl<'a> Numbering<'a> {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { pegs: puzzle.pegs(), disks: puzzle.disks(), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn with_disk(&self) -> usize {
        self.with_disk
    }

    /// Whether `number` alone could be the start of one more row of numbers.
    pub fn could_start_row(&self, number: u32) -> bool {
        let is_next_step = [&self.leads, &self.row_steps]
            .iter()
            .any(|s| s.count > 0 && number.checked_sub(1) == Some(s.last));
        let could_be_value = number <= self.pegs.max(self.disks).into();
        self.numbered == self.len()
            && (self.first_row.is_some() || self.with_disk > 0)
            && (could_be_value || is_next_step)
    }

    #[inline]
    pub fn push(&mut self, written: &Written, line: &Line<'a>) -> Result<(), Unreadable> {
        let is_disk = |number: &u32| (1..=MAX_DISKS.into()).contains(number);
        if written.by_side && self.pegs != 3 {
            return Err(Cause::UnknownPeg.at(line));
        }
        if written.disk.is_some_and(|disk| !is_disk(&disk)) {
            return Err(Cause::UnknownDisk.at(line));
        }
        if written.width > 0
            && self.first_row.get_or_insert((*line, written.width)).1 != written.width
        {
            return Err(Cause::RaggedRow.at(line));
        }
        if let (4, Some(step)) = (written.width, written.step) {
            self.row_steps.push(step, line.number);
        }
        if let Some(lead) = written.lead {
            self.leads_look_like_steps |= written.lead_has_colon || lead == 0;
            self.leads.push(lead, line.number);
            if !is_disk(&lead) {
                self.impossible_lead.get_or_insert(*line);
            }
        }
        let disk = written.disk.or(written.lead).filter(is_disk).unwrap_or(0) as u8;
        self.with_disk += usize::from(disk > 0);
        if written.numbered {
            self.note_pegs(written);
        }
        let flags = if written.lead.is_some() { FROM_LEAD } else { 0 }
            | if written.numbered { NUMBERED } else { 0 };
        self.entries.push(Entry {
            line: line.number,
            disk,
            from: written.from as u8,
            to: written.to as u8,
            flags,
        });
        Ok(())
    }

    #[inline]
    fn note_pegs(&mut self, written: &Written) {
        if self.numbered == 0 {
            self.in_triples = written.is_triple;
        }
        self.numbered += 1;
        self.is_off_board |= written.from.max(written.to) > self.pegs.into();
        if self.shown_base.is_none() && self.len() < BASE_WINDOW {
            self.shown_base = [written.from, written.to].into_iter().find_map(|peg| match peg {
                0 => Some(PegBase::Zero),
                _ => (peg == u32::from(self.pegs)).then_some(PegBase::One),
            });
        }
    }

    /// The moves, with steps dropped and pegs counting from 1.
    pub fn settle(
        mut self,
        base: Option<PegBase>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Entry>, Unreadable> {
        if let Some((line, 4)) = self.first_row
            && (self.row_steps.count < 2
                || self.row_steps.breaks_after.is_some()
                    && !self.row_steps.counts_steps(self.disks))
        {
            return Err(Cause::WideRows.at(&line));
        }
        // Among lettered pegs, one line such as `3 7` may well be two figures and no move.
        let stands_out = self.is_off_board || self.with_disk + 1 == self.len();
        if let Some((line, _)) = self.first_row
            && self.numbered == 1
            && self.len() > 1
            && stands_out
        {
            return Err(Cause::OddOneOut.at(&line));
        }

        let is_short_count =
            self.leads.count < 3 && self.leads.breaks_after.is_none() && self.leads_look_like_steps;
        let leads_are_steps = !self.in_triples
            && (self.leads.counts_steps(self.disks) || is_short_count && self.leads.last <= 2);
        match (leads_are_steps, self.leads.breaks_after, self.impossible_lead) {
            (true, Some((_, line)), _) => notes.push(format!(
                "took the leading numbers as steps, though the count breaks at line {line}"
            )),
            (false, _, Some(line)) => return Err(Cause::UnknownDisk.at(&line)),
            _ => {}
        }

        let base = base.or(self.shown_base).unwrap_or_else(|| {
            let first = u8::from(!self.in_triples);
            if self.numbered > 0 {
                notes.push(format!("took the pegs to count from {first}, as the moves do not show it; --peg-base says otherwise"));
            }
            if self.in_triples { PegBase::Zero } else { PegBase::One }
        });
        if leads_are_steps || base == PegBase::Zero {
            for entry in &mut self.entries {
                if leads_are_steps && entry.flags & FROM_LEAD != 0 {
                    entry.disk = 0;
                }
                if base == PegBase::Zero && entry.flags & NUMBERED != 0 {
                    (entry.from, entry.to) = (entry.from + 1, entry.to + 1);
                }
            }
        }
        Ok(self.entries)
    }
}
