//! A list of moves, with only titles before it and totals after it.

use std::collections::HashMap;

use super::PegBase;
use super::clause::{Meaning, Written};
use super::line::{LineReader, Reading};
use super::margin::{Margin, span, trails_off};
use super::numbering::{Entry, Numbering};
use super::scan::{Line, Passage, Scanner};
use super::unreadable::{Cause, Unreadable};
use super::vocabulary::Token;
use crate::puzzle::Puzzle;
use crate::referee::Attempt;

/// A list with more different lines than this is numbered, and none of them will come again.
const KNOWN_LINES: usize = 2048;

/// The moves of a text, not yet judged.
#[derive(Clone, Debug, Default)]
pub struct MoveList {
    entries: Vec<Entry>,
    notes: Vec<String>,
}

impl MoveList {
    /// The moves, in order.
    pub fn attempts(&self) -> impl ExactSizeIterator<Item = Attempt> {
        self.attempts_from(0)
    }

    /// The moves after the first `skip`.
    pub fn attempts_from(&self, skip: usize) -> impl ExactSizeIterator<Item = Attempt> {
        self.entries.get(skip..).unwrap_or_default().iter().map(Entry::attempt)
    }

    /// The line of the text that holds a move. Both count from 1.
    pub fn line_of(&self, index: u64) -> Option<u32> {
        let at = usize::try_from(index.checked_sub(1)?).ok()?;
        self.entries.get(at).map(|entry| entry.line)
    }

    /// What was passed over or assumed, for the writer to confirm.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mode {
    #[default]
    File,
    Typed,
    /// Lines picked out of free text, among which boards are commentary.
    Extracted,
}

/// Reads the `passages` of `text` as one list.
pub(super) fn read(
    text: &str,
    passages: &[Passage],
    mode: Mode,
    puzzle: &Puzzle,
    base: Option<PegBase>,
) -> Result<MoveList, Unreadable> {
    let mut lines = LineReader::new(puzzle.pegs());
    lines.clauses.pair_up = mode == Mode::Typed;
    let mut list = List { mode, numbering: Numbering::new(puzzle), ..List::default() };
    // A long solution repeats a few hundred lines, so each is read once. Only a header could
    // change what a line means, and one among the moves makes the list unreadable.
    let mut known = HashMap::<&str, (Reading, Written)>::new();
    for passage in passages {
        let mut scanner = Scanner::new(text, passage);
        loop {
            let upcoming = scanner.peek().filter(|_| known.len() < KNOWN_LINES);
            if let Some((text, (reading, written))) =
                upcoming.and_then(|text| known.get_key_value(text))
            {
                list.take_moves(scanner.skip(text), reading, std::slice::from_ref(written))?;
                continue;
            }
            let Some(line) = scanner.next_line() else { break };
            let reading = lines.read(&line, &scanner.tokens);
            if reading.meaning != Meaning::Moves {
                list.take_other(line, &reading, &scanner.tokens)?;
                continue;
            }
            list.take_moves(line, &reading, &lines.moves)?;
            if let [only] = lines.moves[..]
                && upcoming == Some(line.text)
                && !line.has_brackets
            {
                known.insert(line.text, (reading, only));
            }
        }
    }
    list.finish(puzzle, base)
}

/// A move at one end of the list, with what would make it more likely a title or a footer.
#[derive(Clone, Copy)]
struct End<'a> {
    line: Line<'a>,
    wordy: bool,
    /// A sentence that names no disk: `Moving from A to C`.
    vague: bool,
    has_lead: bool,
}

#[derive(Default)]
struct List<'a> {
    mode: Mode,
    numbering: Numbering<'a>,
    head: Margin<'a>,
    foot: Margin<'a>,
    /// Numbering on a line of its own, which a move must follow.
    label: Option<Line<'a>>,
    /// A lone number after rows of numbers, which is their count or else half a row.
    lone_number: Option<(Line<'a>, u32)>,
    ends: Option<[End<'a>; 2]>,
    wordy_lines: usize,
}

impl<'a> List<'a> {
    #[inline]
    fn take_moves(
        &mut self,
        line: Line<'a>,
        reading: &Reading,
        moves: &[Written],
    ) -> Result<(), Unreadable> {
        if let Some(stray) = &self.foot.first {
            return Err(
                if self.lone_number.is_some() { Cause::HalfMove } else { Cause::Stray }.at(stray)
            );
        }
        if reading.text_before.is_some() && self.ends.is_some() {
            return Err(Cause::Stray.at(&line));
        }
        for written in moves {
            self.numbering.push(written, &line)?;
        }
        if reading.text_after {
            (self.foot.first, self.foot.last_number) = (Some(line), line.number);
        }

        let wording = &reading.wording;
        let wordy = wording.words > 0 && !reading.structured;
        let is_sentence = wording.has_keys && wording.has_direction && !reading.structured;
        let is_unnamed = matches!(moves, [only] if only.disk.or(only.step).is_none());
        let end = End {
            line,
            wordy,
            vague: is_unnamed && (wordy || is_sentence),
            has_lead: moves[0].lead.is_some(),
        };
        self.ends.get_or_insert([end; 2])[1] = end;
        self.wordy_lines += usize::from(wordy);
        self.label = None;
        Ok(())
    }

    fn take_other(
        &mut self,
        line: Line<'a>,
        reading: &Reading,
        tokens: &[Token],
    ) -> Result<(), Unreadable> {
        let started = self.ends.is_some();
        match reading.meaning {
            Meaning::Nothing => return Ok(()),
            Meaning::Header if !started => return Ok(()),
            Meaning::Board if self.mode == Mode::Extracted => return Ok(()),
            Meaning::Label => {
                let earlier = self.label.replace(line);
                return earlier.map_or(Ok(()), |earlier| Err(Cause::HalfMove.at(&earlier)));
            }
            // `Solving...` is a title.
            Meaning::Broken(Cause::Abbreviated)
                if !started && self.mode == Mode::File && trails_off(reading, tokens) => {}
            // What Windows prints on `pause`.
            Meaning::Broken(Cause::Abbreviated)
                if line.text.contains("any key") || line.text.contains("任意键") => {}
            Meaning::Broken(cause) => return Err(cause.at(&line)),
            Meaning::Count(_) | Meaning::Prose | Meaning::Board if self.mode == Mode::Typed => {
                return Err(Cause::Unclear.at(&line));
            }
            Meaning::Count(number)
                if started
                    && self.foot.first.is_none()
                    && self.numbering.could_start_row(number) =>
            {
                self.lone_number = Some((line, number));
            }
            _ => {}
        }
        if started { &mut self.foot } else { &mut self.head }.add(line, reading, tokens);
        Ok(())
    }

    fn finish(self, puzzle: &Puzzle, base: Option<PegBase>) -> Result<MoveList, Unreadable> {
        let moves = self.numbering.len();
        if let Some(label) = self.label {
            return Err(Cause::HalfMove.at(&label));
        }
        if let Some((line, _)) = self.lone_number.filter(|(_, number)| *number as usize != moves) {
            return Err(Cause::HalfMove.at(&line));
        }
        let Some(ends @ [first, last]) = self.ends else {
            // No moves are the shortest solution of a solved puzzle, but prose is still no answer.
            let is_answer = puzzle.is_solved(&puzzle.start_state()) && !self.head.has_prose;
            return match (self.mode, self.head.first) {
                (Mode::File, _) if is_answer => Ok(MoveList::default()),
                (Mode::Extracted, Some(line)) => Err(Cause::UnknownNotation.at(&line)),
                _ => Err(Cause::NoMoves.into()),
            };
        };
        if moves > 1 && self.mode != Mode::Typed {
            let wordy_ends = ends.iter().filter(|end| end.wordy).count();
            let rest_are_plain = self.wordy_lines <= wordy_ends && moves > wordy_ends;
            let rest_name_disks = self.numbering.with_disk() + 1 == moves;
            let is_odd = |end: &&End<'_>| {
                end.vague && (rest_name_disks && !end.has_lead || end.wordy && rest_are_plain)
            };
            if let Some(odd) = ends.iter().find(is_odd) {
                return Err(Cause::OddOneOut.at(&odd.line));
            }
        }

        let mut notes = Vec::new();
        if self.mode == Mode::Extracted {
            notes.push(format!("judged {}", span(first.line.number, last.line.number)));
        } else {
            self.head.note("before the first", moves, &mut notes);
            self.foot.note("after the last", moves, &mut notes);
        }
        let entries = self.numbering.settle(base, &mut notes)?;
        Ok(MoveList { entries, notes })
    }
}
