//! A list of moves as written, and what only the whole of it shows.

use crate::notation::{Board, Cause, Comparer, DiskName, Form, Note, RawMove, ReadError, Series};
use crate::samples::rule;

/// A board, and how many moves come before it.
#[derive(Clone, Debug)]
pub struct PrintedBoard {
    pub after: usize,
    pub line: u32,
    pub board: Board,
}

#[derive(Clone, Debug, Default)]
pub struct RawList {
    pub moves: Vec<RawMove>,
    pub boards: Vec<PrintedBoard>,
    /// Why the list cannot be read, and how many moves come before that.
    pub flaw: Option<(usize, ReadError)>,
    pub notes: Vec<Note>,
    /// Its bracket never closes, or its next step cannot be read. Unless it is finished, it is cut off.
    pub is_open: bool,
    /// A longer list of the same program has been read, so its habits need not show again.
    pub is_habit_known: bool,
}

impl RawList {
    /// Ends the list after `count` moves, unless an earlier flaw has ended it.
    pub fn fail_after(&mut self, count: usize, error: ReadError) {
        if self.flaw.as_ref().is_none_or(|(earlier, _)| count < *earlier) {
            self.flaw = Some((count, error));
        }
    }

    pub fn fail(&mut self, error: ReadError) {
        self.fail_after(self.moves.len(), error);
    }

    pub fn cause(&self) -> Option<Cause> {
        self.flaw.as_ref().map(|(_, error)| error.cause)
    }

    pub fn has_only_boards(&self) -> bool {
        self.moves.is_empty() && !self.boards.is_empty()
    }

    pub fn add_board(&mut self, board: Board, line: u32) {
        self.boards.push(PrintedBoard { after: self.moves.len(), line, board });
    }

    /// Adds `next`, which is written in another way or follows other lines.
    pub fn join(&mut self, next: Self, comparer: &Comparer) {
        if let Some((last, first)) = self.moves.last().zip(next.moves.first())
            && last.shape() != first.shape()
            && comparer.is_same(last, first)
            && rule("same-move-in-another-notation")
        {
            let why = "this may be the last move said again, or a new one";
            self.fail(Cause::Ambiguous.at(first.line).saying(why));
        }
        self.append(next);
    }

    pub fn append(&mut self, next: Self) {
        let count = self.moves.len();
        let later = |board: PrintedBoard| PrintedBoard { after: count + board.after, ..board };
        self.boards.extend(next.boards.into_iter().map(later));
        match count {
            0 => self.moves = next.moves,
            _ => self.moves.extend(next.moves),
        }
        if let Some((after, error)) = next.flaw {
            self.fail_after(count + after, error);
        }
        self.is_open = next.is_open;
    }

    /// Makes the checks that need the whole list, once nothing more will be added.
    pub fn finish(&mut self, disks: u8) {
        self.drop_step_numbers(disks);
        self.take_disks_as_sources();
        self.check_rows(disks);
        self.check_mixture();
    }

    fn fail_at_first(&mut self, is_culprit: impl Fn(&RawMove) -> bool, cause: Cause) {
        if let Some(index) = self.moves.iter().position(is_culprit) {
            self.fail_after(index, cause.at(self.moves[index].line));
        }
    }

    fn numbers(&self, of: impl Fn(&RawMove) -> bool) -> Series {
        let moves = self.moves.iter().filter(|raw| of(raw));
        Series::of(moves.filter_map(|raw| Some((raw.number()?, raw.line))))
    }

    /// A number in front of each move is a step if those numbers count, and otherwise the disk.
    fn drop_step_numbers(&mut self, disks: u8) {
        let is_lead = |it: &RawMove| it.number() != it.step() && it.has_source();
        let leads = self.numbers(is_lead);
        // Two numbers make no series, but a step often has a colon or starts at 0.
        let has_colon = |raw: &RawMove| raw.disk == DiskName::StepOrDisk { has_colon: true };
        let is_step = |it: &RawMove| has_colon(it) || it.number() == Some(0) && !it.form.is_bare();
        let is_short = leads.breaks_after.is_none() && leads.last <= 2 && leads.count < 3;
        let is_short_count = is_short && self.moves.iter().any(is_step);
        let is_only = matches!(self.moves[..], [_, RawMove { disk: DiskName::Top, .. }, _, ..]);
        if leads.counts_steps(disks) || is_short_count && rule("two-numbered-steps") {
            self.notes.extend(leads.breaks_after.map(|(_, line)| Note::StepsBreak(line)));
            self.moves.iter_mut().filter(|it| is_lead(it)).for_each(|it| it.disk = DiskName::Top);
        } else if is_only && leads.count == 1 && rule("number-before-only-the-first-move") {
            self.fail_at_first(is_lead, Cause::OddOneOut);
        }
    }

    /// `disk 1 to 3` names a disk and its target, but some programs mean two pegs by it. Disk 1
    /// moves every other time, and in seven moves some disk goes to the peg of its own number.
    fn take_disks_as_sources(&mut self) {
        let is_move = |raw: &RawMove| raw.with_disk_as_source().is_some_and(|it| it.from != it.to);
        let are_pegs = self.moves.len() >= 7
            && self.moves.iter().all(is_move)
            && self.moves.iter().step_by(2).any(|raw| raw.disk != self.moves[0].disk);
        if are_pegs && rule("disk-1-to-3-as-two-pegs") {
            self.moves = self.moves.iter().filter_map(RawMove::with_disk_as_source).collect();
        }
    }

    fn check_rows(&mut self, disks: u8) {
        let Some(width) = self.moves.iter().find_map(|raw| raw.form.row_width()) else { return };
        let is_ragged = |raw: &RawMove| raw.form.is_row() && raw.form.row_width() != Some(width);
        self.fail_at_first(|raw| is_ragged(raw) && rule("ragged-rows"), Cause::RaggedRow);
        let is_wide = |raw: &RawMove| raw.form == Form::Row(4);
        let steps = self.numbers(is_wide);
        let counts = steps.count > 1 && steps.breaks_after.is_none() || steps.counts_steps(disks);
        if !counts && rule("rows-of-four") {
            self.fail_at_first(is_wide, Cause::WideRows);
        }
    }

    /// People vary their sentences, but a line that is unlike a program's others may be no move.
    fn check_mixture(&mut self) {
        let moves = &self.moves;
        let Some(change) = moves.iter().position(|raw| raw.form != moves[0].form) else { return };
        let [first, odd, last] = [0, change, moves.len() - 1].map(|index| moves[index].form);
        let count = |test: fn(Form) -> bool| moves.iter().filter(|raw| test(raw.form)).count();
        // A recursion often words its base case differently, and that is every other move.
        let repeats = moves.array_windows().all(|[one, _, next]| one.form == next.form);
        let is_base = repeats
            && (moves.len() >= 7 || self.is_habit_known)
            && last == first
            && rule("base-case-in-other-words");
        let is_learnt = count(Form::is_learnt) > 0 && !is_base && rule("line-unlike-the-template");
        let has_fields =
            count(|it| matches!(it, Form::Fields(_))) > 0 && rule("row-unlike-the-others");
        let has_odd_row = count(Form::is_row) == 1 && (first.is_row() || last.is_row())
            || count(|form| form == Form::Sentence) > 0;
        if is_learnt || has_fields {
            let odd = if change == 1 && last == odd && moves.len() > 2 { first } else { odd };
            self.fail_at_first(|raw| raw.form == odd, Cause::OddOneOut);
        } else if has_odd_row && rule("numbers-beside-sentences") {
            self.fail_at_first(|raw| raw.form.is_row(), Cause::OddOneOut);
        }
    }
}
