//! Moves that share their line: with a prompt, with a sentence, or with very many others.

use super::{Scanner, prompts};
use crate::notation::grammar::{Grammar, LONGEST_PIECE};
use crate::notation::{Cursor, DiskName, Kind, Other, Piece, Place, RawMove, Statement, has};
use crate::samples::rule;

/// A program's prompts stand among its first lines.
const PROMPT_LINES: u32 = 12;

impl<F: FnMut(Piece, &Grammar)> Scanner<'_, '_, F> {
    /// Emits a line that no grammar reads whole.
    pub fn shared_line(&mut self, line: &str, number: u32, next: Cursor) {
        if self.are_run_together(line) {
            // A total may follow the last sentence.
            let is_short = line.len() <= LONGEST_PIECE && rule("total-on-the-line-of-the-moves");
            if !(is_short && self.in_sentence(line, number)) {
                prompts::sentences(line).for_each(|one| self.part(one, number, Place::OwnLines));
            }
            return;
        }
        let mut rest = line;
        while let Some(text) = self.next_chunk(&mut rest) {
            let parsed = self.grammar.parse(text);
            let may_hold_moves = match &parsed.statement {
                Statement::Other(Other::Prose(prose)) => {
                    prose.values >= 2 || number <= PROMPT_LINES || self.grammar.has_templates()
                }
                statement => matches!(statement, Statement::Other(_)),
            };
            if !may_hold_moves
                || !self.after_prompt(text, number, next) && !self.in_sentence(text, number)
            {
                self.emit(text, (number, number), Place::OwnLines, &parsed.statement);
            }
        }
    }

    /// Emits text that shares its line with a list.
    pub fn words(&mut self, mut rest: &str, line: u32) {
        while let Some(text) = self.next_chunk(&mut rest) {
            self.part(text, line, Place::InLine);
        }
    }

    fn part(&mut self, text: &str, line: u32, place: Place) {
        let parsed = self.grammar.parse(text);
        self.emit(text, (line, line), place, &parsed.statement);
    }

    /// A long line is read in chunks that end between two moves, so that it takes no more memory.
    fn next_chunk<'a>(&mut self, rest: &mut &'a str) -> Option<&'a str> {
        let (window, chunk) = (&rest[..rest.floor_char_boundary(LONGEST_PIECE)], *rest);
        let end =
            if window.len() < rest.len() { self.grammar.last_seam(window) } else { rest.len() };
        *rest = &rest[end..];
        (end > 0).then_some(&chunk[..end])
    }

    fn after_prompt(&mut self, text: &str, line: u32, next: Cursor) -> bool {
        let tokens = self.grammar.tokens(text);
        for start in prompts::after_prompts(&tokens) {
            let (words, last) = (&tokens[..start], &tokens[start - 1]);
            let (prompt, rest) = text.split_at(last.end());
            let parsed = self.grammar.parse_sample(rest);
            let Some(found) = parsed.statement.moves() else {
                if !prompts::is_prompt(words, true) || !self.are_run_together(rest) {
                    continue;
                }
                self.words(prompt, line);
                self.shared_line(rest, line, next);
                return true;
            };
            let (first, is_one) = (&found.moves[0], found.moves.len() == 1);
            // Bare values could be anything, such as `Disks: 3 2 1`, unless more like them follow.
            let is_announced = has(words, &[Kind::Prompt, Kind::Moves, Kind::Move])
                && (!first.form.is_row() || rest.contains('[') || !is_one);
            let is_doubtful =
                first.form.is_bare() && !is_announced && rule("numbers-after-a-colon")
                    || is_one
                        && matches!(first.disk, DiskName::StepOrDisk { .. })
                        && rule("echo-of-the-input");
            // None follow a program's only move, but a longer list of its may have shown them.
            let is_only =
                !self.follows_move && (self.grammar.disks.count == 1 || next.rest.is_empty());
            let is_known = is_only && self.grammar.known_form() == Some(first.form);
            let stands_alone = prompts::ends_prompt(last) && (!is_doubtful || is_known);
            if prompts::is_prompt(words, first.form.has_words())
                && (stands_alone || self.continues(rest, first, next))
            {
                self.words(prompt, line);
                self.part(rest, line, Place::InLine);
                return true;
            }
        }
        false
    }

    /// Whether the next line has a move that is written like the `first` of `text`.
    fn continues(&mut self, text: &str, first: &RawMove, next: Cursor) -> bool {
        next.lines(LONGEST_PIECE).take(4).find(|(line, _)| !line.trim().is_empty()).is_some_and(
            |(line, _)| {
                // Bare numbers must be parted by the same signs too.
                let shape =
                    self.grammar.parse(line).statement.moves().map(|it| it.moves[0].shape());
                shape == Some(first.shape())
                    && line.contains([',', ';']) == text.contains([',', ';'])
            },
        )
    }

    /// Whether a program printed its sentence with no line ends. The first two decide, and a few
    /// more are parsed so that their template can be learnt.
    fn are_run_together(&mut self, text: &str) -> bool {
        let sentences = prompts::sentences(text).take(8).take_while(|it| it.len() <= LONGEST_PIECE);
        let is_move = |one| self.grammar.parse_sample(one).statement.moves().is_some();
        sentences.map(is_move).collect::<Vec<_>>().starts_with(&[true, true])
            && rule("no-line-ends")
    }

    /// `The answer is A->B, A->C, B->C. I hope this helps.`
    fn in_sentence(&mut self, text: &str, line: u32) -> bool {
        let Some(list) = self.grammar.list_in_sentence(text) else { return false };
        let is_list = self.grammar.parse(&text[list.clone()]).statement.moves().is_some();
        if is_list {
            self.words(&text[..list.start], line);
            self.part(&text[list.clone()], line, Place::InLine);
            self.words(&text[list.end..], line);
        }
        is_list
    }
}
