//! Finding the final answer in free text.

use std::ops::Range;

use super::clause::Written;
use super::line::LineReader;
use super::reply::{Part, Rank, Seen};
use super::scan::{Passage, Scanner};
use super::unreadable::Cause;
use super::vocabulary::Token;
use crate::puzzle::Puzzle;

/// The lines of the last list of moves of the highest rank, whole or not.
pub(super) fn final_answer(text: &str, puzzle: &Puzzle) -> Result<Vec<Passage>, Cause> {
    let bytes = answer_part(text)?;
    let first_line = text[..bytes.start].bytes().filter(|byte| *byte == b'\n').count() as u32 + 1;
    let mut scanner = Scanner::new(text, &Passage { bytes, first_line });
    let mut lines = LineReader::new(puzzle.pegs());
    let mut search = Search::default();
    while let Some(line) = scanner.next_line() {
        let reading = lines.read(&line, &scanner.tokens);
        search.take(&Seen { line, reading, tokens: &scanner.tokens, moves: &lines.moves });
        // A header speaks only for the table under it.
        if search.current.is_none() && search.lead.is_none() {
            lines.columns = None;
        }
    }
    search.interrupt(true);
    search.best.map(|run| run.passages).ok_or(Cause::NoMoves)
}

/// What follows `</think>`, and within that the last closed `<answer>`.
fn answer_part(text: &str) -> Result<Range<usize>, Cause> {
    let lower = text.to_ascii_lowercase();
    let start = lower.rfind("</think>").map_or(0, |at| at + "</think>".len());
    let rest = &lower[start..];
    let tagged = rest
        .rfind("</answer>")
        .and_then(|end| Some(rest[..end].rfind("<answer>")? + "<answer>".len()..end));
    match tagged {
        Some(inside) => Ok(start + inside.start..start + inside.end),
        None if rest.contains("<think>") => Err(Cause::StillThinking),
        None => Ok(start..text.len()),
    }
}

/// Lines that belong together.
struct Run {
    /// More than one where numbering carried the list past some prose.
    passages: Vec<Passage>,
    rank: Rank,
    moves: usize,
    last: Option<Written>,
    last_step: Option<u32>,
    /// Square brackets still open.
    depth: usize,
    /// If it stays at one move, it is more likely a remark or a board than an answer.
    is_slight: bool,
}

/// What the line before was.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Previous {
    #[default]
    Text,
    Blank,
    /// It ended by opening a list: `moves = [`.
    Opening,
    /// A wordy move right under a list of sentences, which is part of it if the list goes on.
    Aside,
    /// It is of a table about something else, such as how many moves each tower takes.
    OtherTable,
}

#[derive(Default)]
struct Search {
    best: Option<Run>,
    current: Option<Run>,
    /// `best` was only interrupted, so a list whose numbering goes on takes it up again.
    paused: bool,
    /// The offset and number of a header or a flaw, which a list that follows includes.
    lead: Option<(usize, u32)>,
    /// The number of a step that stood on a line of its own.
    label: Option<u32>,
    /// The last words said that the answer comes now.
    is_announced: bool,
    previous: Previous,
}

impl Search {
    fn take(&mut self, seen: &Seen<'_>) {
        let part = self.part_of(seen);
        if self.previous == Previous::Aside && !matches!(part, Part::Moves(_) | Part::Quoted) {
            self.interrupt(false);
        }
        let rank = self.current.as_ref().map(|run| run.rank);
        let is_inside = self.current.as_ref().is_some_and(|run| run.depth > 0);
        let adjoins = rank.is_some() && self.previous != Previous::Blank;
        let mut now = Previous::Text;

        match part {
            Part::Fence => self.interrupt(false),
            Part::Moves(rank) => self.add_moves(seen, rank),
            Part::Prose | Part::Plan | Part::Header | Part::OtherTable if is_inside => {}
            _ if is_inside => self.extend(seen),
            Part::Neutral => {}
            Part::Label(step) => self.label = Some(step),
            Part::Quoted if seen.moves.len() > 1 => {
                self.interrupt(false);
                self.add_moves(seen, Rank::Quoted);
                self.interrupt(false);
            }
            Part::Quoted
                if adjoins && rank == Some(Rank::Sentences) && !seen.reading.structured =>
            {
                now = Previous::Aside
            }
            Part::Flaw if adjoins || rank == Some(Rank::Sentences) => self.extend(seen),
            Part::Flaw | Part::Header => {
                self.interrupt(part == Part::Header);
                self.lead = Some((seen.line.offset, seen.line.number));
            }
            Part::Plan | Part::Quoted | Part::Prose | Part::Echo | Part::OtherTable => {
                if let Some(run) = &mut self.current {
                    run.is_slight |= part == Part::Plan;
                }
                self.interrupt(false);
            }
        }
        if !matches!(part, Part::Neutral | Part::Fence | Part::Label(_) | Part::Header) {
            self.is_announced = part == Part::Prose && seen.announces_answer();
        }
        self.previous = match seen.tokens.last() {
            Some(Token::Open(b'[')) => Previous::Opening,
            None if self.previous == Previous::Opening && part != Part::Fence => Previous::Opening,
            None if seen.line.text.trim().is_empty() => Previous::Blank,
            _ if part == Part::OtherTable => Previous::OtherTable,
            _ => now,
        };
    }

    /// The part that a line plays, given what came before it.
    fn part_of(&self, seen: &Seen<'_>) -> Part {
        let latest = self.current.as_ref().filter(|_| self.previous == Previous::Text);
        let repeats = |written: &Written| {
            let last = latest.filter(|run| run.last_step.is_some()).and_then(|run| run.last);
            // A triple counts its pegs from 0, and a letter from 1.
            let shift = |last: &Written| u32::from(written.is_triple && !last.numbered);
            last.is_some_and(|last| {
                (last.from, last.to) == (written.from + shift(&last), written.to + shift(&last))
            })
        };
        let is_announced = || self.is_announced || seen.announces_answer();
        match (seen.part(), seen.moves) {
            (_, moves)
                if self.previous == Previous::OtherTable
                    && seen.is_table_row()
                    && moves.iter().all(|row| row.width > 0) =>
            {
                Part::OtherTable
            }
            // Whatever is put forward as the answer is the answer, however it is written.
            (Part::Quoted, [_, _, ..]) if is_announced() => Part::Moves(seen.rank()),
            (Part::Quoted | Part::Flaw | Part::Prose, _)
                if seen.has_shape_of_list() && is_announced() =>
            {
                Part::Moves(seen.rank())
            }
            (Part::Flaw | Part::Prose, _)
                if seen.sets_out_list(self.previous == Previous::Opening) =>
            {
                Part::Moves(Rank::Structured)
            }
            (Part::Flaw, _) if self.is_announced && seen.is_attempt_at_moves() => {
                Part::Moves(seen.rank())
            }
            (Part::Moves(_), [only])
                if self.label.or(seen.step(only)).is_none()
                    && repeats(only)
                    && !self.is_announced
                    && !seen.is_nested() =>
            {
                Part::Echo
            }
            (part, _) => part,
        }
    }

    fn add_moves(&mut self, seen: &Seen<'_>, rank: Rank) {
        let label = self.label.take();
        let step_of =
            |written: Option<&Written>| written.and_then(|written| seen.step(written)).or(label);
        let step = step_of(seen.moves.first());
        let is_another = |run: &Run| {
            let starts_over = step == Some(1) && run.last_step > Some(1);
            let is_presented = seen.reading.text_before.is_some() || seen.announces_answer();
            is_presented || run.depth == 0 && (run.rank != rank || starts_over)
        };
        if self.current.as_ref().is_some_and(is_another) {
            self.interrupt(false);
        }
        let run = self.current.get_or_insert_with(|| {
            let before = step.and_then(|step| step.checked_sub(1));
            let goes_on =
                |run: &Run| run.rank == rank && before.is_some() && run.last_step == before;
            let (start, first_line) =
                self.lead.take().unwrap_or((seen.line.offset, seen.line.number));
            let depth = usize::from(self.previous == Previous::Opening);
            let is_slight = step.is_none() && depth == 0 && !self.is_announced && seen.is_slight();
            let fresh = Run {
                passages: Vec::new(),
                rank,
                moves: 0,
                last: None,
                last_step: None,
                depth,
                is_slight,
            };
            let mut run = self.best.take_if(|run| self.paused && goes_on(run)).unwrap_or(fresh);
            run.passages.push(Passage { bytes: start..start, first_line });
            run
        });
        run.moves += seen.moves.len();
        (run.last, run.last_step) = (seen.moves.last().copied(), step_of(seen.moves.last()));
        self.extend(seen);
    }

    fn extend(&mut self, seen: &Seen<'_>) {
        let Some(run) = &mut self.current else { return };
        if let Some(passage) = run.passages.last_mut() {
            passage.bytes.end = seen.line.offset + seen.line.text.len();
        }
        let mut is_nested = run.depth > 0;
        for token in seen.tokens {
            match token {
                Token::Open(b'[') => run.depth += 1,
                Token::Close(b']') => run.depth = run.depth.saturating_sub(1),
                _ => {}
            }
            is_nested |= run.depth > 1;
        }
        if is_nested && run.depth == 0 {
            self.interrupt(true);
        }
    }

    /// Ends the current run, `for_good` or until its numbering goes on.
    fn interrupt(&mut self, for_good: bool) {
        self.lead = None;
        if let Some(mut run) = self.current.take() {
            if run.moves == 1 && run.is_slight {
                run.rank = Rank::Quoted;
            }
            if self.best.as_ref().is_none_or(|best| best.rank <= run.rank) {
                (self.best, self.paused) = (Some(run), true);
            }
        }
        self.paused &= !for_good;
    }
}
