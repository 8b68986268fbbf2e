//! Finding the final answer in free text.

use std::ops::Range;

use super::clause::{Meaning, Written};
use super::line::{Before, LineReader, Reading};
use super::scan::{Line, Passage, Scanner};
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
        None if rest.trim_start().starts_with("<think>") => Err(Cause::StillThinking),
        None => Ok(start..text.len()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Several moves within a sentence, or one move within a plan. These count only for want of more.
    Quoted,
    Sentences,
    Structured,
}

/// Lines that belong together.
struct Run {
    /// More than one where numbering carried the list past some prose.
    passages: Vec<Passage>,
    rank: Rank,
    moves: usize,
    last_step: Option<u32>,
    /// Square brackets still open.
    depth: usize,
}

/// A line, and all that was made of it.
struct Seen<'a> {
    line: Line<'a>,
    reading: Reading,
    tokens: &'a [Token],
    moves: &'a [Written],
}

/// What a line is to a reply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// Blank, a comment or a board: it neither adds to a list nor ends one.
    Neutral,
    Fence,
    Header,
    Moves(Rank),
    /// Moves within a sentence about them.
    Quoted,
    /// Half a move or an ellipsis, which spoils the list that it stands by.
    Flaw,
    /// A step of a plan: `Move 2 disks from A to B`.
    Plan,
    Prose,
}

impl Seen<'_> {
    fn part(&self) -> Part {
        let Reading { meaning, wording, structured, text_before, text_after } = self.reading;
        let sets_out_as_move = wording.has_verb && wording.lead_in == 0;
        // `Last move: [1, 0, 2]`, as against `Move 7: [1, 0, 2]`.
        let is_cited = text_before.is_none()
            && wording.has_verb
            && matches!(self.moves, [only] if only.step.is_none() && only.is_triple)
            && self.tokens.contains(&Token::Colon);
        let is_quoted = match structured {
            true => text_before == Some(Before::Prose) || text_after || is_cited,
            false => {
                wording.lead_in > 0 && wording.words > 1 || wording.words > 2 && !sets_out_as_move
            }
        };
        let is_abbreviated = meaning == Meaning::Broken(Cause::Abbreviated);
        let is_bare = wording.words == 0 && !wording.title && !wording.several;
        match meaning {
            _ if self.line.is_fence() => Part::Fence,
            _ if self.line.text.trim_start().starts_with("##") => Part::Prose,
            Meaning::Nothing | Meaning::Board | Meaning::Label => Part::Neutral,
            Meaning::Header => Part::Header,
            _ if !self.moves.is_empty() && is_quoted => Part::Quoted,
            _ if !self.moves.is_empty() => {
                Part::Moves(if structured { Rank::Structured } else { Rank::Sentences })
            }
            // `moves = [...]` is a list with everything left out.
            _ if is_abbreviated
                && wording.counts
                && is_bare
                && self.has([Token::Open(b'['), Token::Ellipsis]) =>
            {
                Part::Moves(Rank::Structured)
            }
            _ if is_abbreviated && matches!(self.tokens[0], Token::Ellipsis | Token::Open(_)) => {
                Part::Flaw
            }
            _ if sets_out_as_move && wording.several => Part::Plan,
            Meaning::Broken(_) | Meaning::Count(_) if is_bare || sets_out_as_move => Part::Flaw,
            _ => Part::Prose,
        }
    }

    fn has(&self, pair: [Token; 2]) -> bool {
        self.tokens.windows(2).any(|two| two == pair)
    }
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
}

#[derive(Default)]
struct Search {
    best: Option<Run>,
    current: Option<Run>,
    /// Only prose or a heading ended `best`, so a list whose numbering goes on takes it up again.
    paused: bool,
    /// The offset and number of a header or a flaw, which a list that follows includes.
    lead: Option<(usize, u32)>,
    previous: Previous,
}

impl Search {
    fn take(&mut self, seen: &Seen<'_>) {
        let part = seen.part();
        if self.previous == Previous::Aside && !matches!(part, Part::Moves(_) | Part::Quoted) {
            self.interrupt(false);
        }
        let rank = self.current.as_ref().map(|run| run.rank);
        let is_inside = self.current.as_ref().is_some_and(|run| run.depth > 0);
        let adjoins = rank.is_some() && self.previous != Previous::Blank;
        let mut now = Previous::Text;

        match part {
            Part::Fence => self.interrupt(true),
            Part::Moves(rank) => self.add_moves(seen, rank),
            Part::Prose | Part::Plan | Part::Header if is_inside => {}
            _ if is_inside => self.extend(seen),
            Part::Neutral => {}
            Part::Quoted if seen.moves.len() > 1 => {
                self.interrupt(true);
                self.add_moves(seen, Rank::Quoted);
                self.interrupt(true);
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
            Part::Plan | Part::Quoted | Part::Prose => {
                if let Some(run) =
                    self.current.as_mut().filter(|run| part == Part::Plan && run.moves == 1)
                {
                    run.rank = Rank::Quoted;
                }
                self.interrupt(false);
            }
        }
        self.previous = match seen.tokens.last() {
            Some(Token::Open(b'[')) => Previous::Opening,
            None if self.previous == Previous::Opening && part != Part::Fence => Previous::Opening,
            None if seen.line.text.trim().is_empty() => Previous::Blank,
            _ => now,
        };
    }

    fn add_moves(&mut self, seen: &Seen<'_>, rank: Rank) {
        let step = seen.moves.first().and_then(|written| written.step);
        let is_another = |run: &Run| {
            let starts_over = step == Some(1) && run.last_step > Some(1);
            let is_presented = seen.reading.text_before.is_some();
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
            let fresh = Run { passages: Vec::new(), rank, moves: 0, last_step: None, depth };
            let mut run = self.best.take_if(|run| self.paused && goes_on(run)).unwrap_or(fresh);
            run.passages.push(Passage { bytes: start..start, first_line });
            run
        });
        run.moves += seen.moves.len();
        run.last_step = seen.moves.last().and_then(|written| written.step);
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
        if let Some(run) = self.current.take() {
            self.paused = self.best.as_ref().is_none_or(|best| best.rank <= run.rank);
            if self.paused {
                self.best = Some(run);
            }
        }
        self.paused &= !for_good;
    }
}
