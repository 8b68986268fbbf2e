//! What a whole line is: a sentence, a row, a bracket list, a board or prose.

use std::ops::Range;

use super::brackets::{innermost, is_board, opens_twice, values, without_board, without_remark};
use super::clause::{Clauses, Meaning, Written};
use super::roles::Wording;
use super::scan::Line;
use super::table::Columns;
use super::unreadable::Cause;
use super::vocabulary::Token;

/// What was made of a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub meaning: Meaning,
    /// For a bracket list, that of the text in front of it.
    pub wording: Wording,
    /// It is a bracket list or a table's row, rather than a sentence.
    pub structured: bool,
    /// Other text stands before or after the bracket list.
    pub text_before: Option<Before>,
    pub text_after: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Before {
    /// It ends in `:` or `=`, and so presents the list.
    Caption,
    Prose,
}

impl Reading {
    fn new(meaning: Meaning, wording: Wording) -> Self {
        Self { meaning, wording, structured: false, text_before: None, text_after: false }
    }
}

pub(super) struct LineReader {
    pegs: u8,
    pub clauses: Clauses,
    pub columns: Option<Columns>,
    /// The moves found on the latest line, even where the line as a whole is broken.
    pub moves: Vec<Written>,
}

impl LineReader {
    pub fn new(pegs: u8) -> Self {
        Self { pegs, clauses: Clauses::default(), columns: None, moves: Vec::new() }
    }

    #[inline]
    pub fn read(&mut self, line: &Line<'_>, tokens: &[Token]) -> Reading {
        self.moves.clear();
        let mut reading = match line.has_brackets {
            true => self.with_brackets(tokens),
            false => self.row(tokens, false),
        };
        if line.too_long {
            reading.meaning = Meaning::Broken(Cause::LineTooLong);
        } else if line.has_ellipsis {
            reading.meaning = Meaning::Broken(Cause::Abbreviated);
        } else if reading.meaning != Meaning::Moves && line.is_fence() {
            reading.meaning = Meaning::Nothing;
        }
        reading
    }

    /// Tokens in which brackets, if any, are only punctuation.
    #[inline]
    fn row(&mut self, tokens: &[Token], bracketed: bool) -> Reading {
        if let Some(reading) = self.table_row(tokens) {
            return reading;
        }
        let before = self.moves.len();
        let (mut meaning, wording) = self.clauses.read(tokens, &mut self.moves);
        if meaning != Meaning::Moves {
            if let Some(columns) = Columns::from_header(tokens) {
                (self.columns, meaning) = (Some(columns), Meaning::Header);
            }
            return self.after_caption(tokens).unwrap_or(Reading::new(meaning, wording));
        }
        let found = &mut self.moves[before..];
        found.iter_mut().for_each(|written| written.is_triple = bracketed && written.width == 3);
        if self.columns.is_some() && !bracketed && found[0].width > 0 {
            meaning = Meaning::Broken(Cause::RaggedRow);
        }
        let is_markdown = tokens.first() == Some(&Token::Delimiter(b'|'));
        let structured = is_markdown || !wording.has_direction && (bracketed || found[0].width > 0);
        Reading { structured, ..Reading::new(meaning, wording) }
    }

    /// Moves behind a title, or behind the prompt of a program whose input was piped in:
    /// `Number of disks: Move disk 1 from A to C`.
    fn after_caption(&mut self, tokens: &[Token]) -> Option<Reading> {
        let (caption, rest) = tokens.split_at(tokens.iter().position(|t| *t == Token::Colon)?);
        let (meaning, said) = self.clauses.read(caption, &mut Vec::new());
        if meaning != Meaning::Prose || said.doubt || said.has_direction {
            return None;
        }
        let mut moves = Vec::new();
        let (meaning, wording) = self.clauses.read(rest, &mut moves);
        let is_directed =
            wording.has_direction || rest.iter().any(|t| matches!(t, Token::Pair(..)));
        // `Goal: A -> C` and `3 disks: A -> C` are titles.
        let is_prompt = said.several && !said.title && values(caption) == 0;
        let is_list = moves.len() > 1 || wording.names_disk && !said.title || is_prompt;
        (meaning == Meaning::Moves && is_directed && is_list).then(|| {
            self.moves.append(&mut moves);
            Reading { text_before: Some(Before::Caption), ..Reading::new(meaning, wording) }
        })
    }

    #[inline]
    fn table_row(&mut self, tokens: &[Token]) -> Option<Reading> {
        let meaning = match self.columns.as_ref()?.read(tokens, &mut self.clauses.values)? {
            Ok(written) => {
                let bracketed =
                    tokens.iter().find(|t| t.values() > 0 || matches!(t, Token::Open(_)));
                let bracketed = matches!(bracketed, Some(Token::Open(b'[' | b'(')));
                self.moves
                    .push(Written { is_triple: bracketed && written.disk.is_some(), ..written });
                Meaning::Moves
            }
            Err(cause) => Meaning::Broken(cause),
        };
        Some(Reading { structured: true, ..Reading::new(meaning, Wording::default()) })
    }

    fn with_brackets(&mut self, tokens: &[Token]) -> Reading {
        if is_board(tokens, self.pegs) {
            return self
                .table_row(tokens)
                .unwrap_or(Reading::new(Meaning::Board, Wording::default()));
        }
        for bare in without_remark(tokens).into_iter().chain(without_board(tokens, self.pegs)) {
            let reading = self.with_groups(bare);
            if reading.meaning == Meaning::Moves {
                return reading;
            }
            self.moves.clear();
        }
        self.with_groups(tokens)
    }

    fn with_groups(&mut self, tokens: &[Token]) -> Reading {
        let holds_move = |group: &Range<usize>| values(&tokens[group.clone()]) >= 2;
        let is_header =
            |group: &Range<usize>| Columns::from_header(&tokens[group.clone()]).is_some();
        let groups: Vec<_> = innermost(tokens).filter(|g| holds_move(g) || is_header(g)).collect();
        let is_enclosed = |group: &Range<usize>| {
            let net = |token: &Token| {
                i32::from(matches!(token, Token::Open(_)))
                    - i32::from(matches!(token, Token::Close(_)))
            };
            tokens[..group.start].iter().map(net).sum::<i32>() > 0
        };
        match &groups[..] {
            [] => {
                let mut reading = self.row(tokens, false);
                // `[[1, 0` is a list cut short, and no pair of pegs.
                if reading.meaning == Meaning::Moves && opens_twice(tokens) {
                    reading.meaning = Meaning::Broken(Cause::HalfMove);
                }
                reading
            }
            [only] if !is_enclosed(only) => self.single(tokens, only),
            _ => {
                let reading = self.bracket_list(tokens, &groups);
                match (&groups[..], reading.meaning) {
                    ([only], Meaning::Broken(_)) if values(&tokens[only.end..]) == 0 => {
                        self.single(tokens, only)
                    }
                    _ => reading,
                }
            }
        }
    }

    /// One pair of brackets, which may hold only a part of the move: `Disk 1: (A, C)`.
    fn single(&mut self, tokens: &[Token], group: &Range<usize>) -> Reading {
        self.moves.clear();
        let reading = self.row(tokens, true);
        if reading.meaning == Meaning::Moves && self.moves.len() == 1 {
            return reading;
        }
        // The same move may be given twice, in brackets and in words.
        let whole = std::mem::take(&mut self.moves);
        self.row(&tokens[group.clone()], true);
        let outside = self.row(&[&tokens[..group.start], &tokens[group.end..]].concat(), false);
        match self.moves[..] {
            [inside, said] if outside.meaning == Meaning::Moves => {
                self.moves.remove(0);
                let same_disk =
                    inside.disk.or(inside.lead).is_none_or(|disk| Some(disk) == said.disk);
                let is_same = same_disk && (inside.from, inside.to) == (said.from, said.to);
                let meaning =
                    if is_same { Meaning::Moves } else { Meaning::Broken(Cause::Unclear) };
                Reading { meaning, ..outside }
            }
            _ => {
                self.moves = whole;
                reading
            }
        }
    }

    fn bracket_list(&mut self, tokens: &[Token], groups: &[Range<usize>]) -> Reading {
        let mut list =
            Reading { structured: true, ..Reading::new(Meaning::Moves, Wording::default()) };
        let (mut fault, mut end) = (None, 0);
        for group in groups {
            let between = &tokens[end..group.start];
            match self.gap(between) {
                (Meaning::Nothing | Meaning::Label, _) => {}
                (Meaning::Prose | Meaning::Header, wording) if end == 0 => {
                    let last = between
                        .iter()
                        .rfind(|t| !matches!(t, Token::Open(_) | Token::Quote | Token::Ellipsis));
                    let presents = last == Some(&Token::Colon);
                    list.text_before = Some(if presents { Before::Caption } else { Before::Prose });
                    list.wording = wording;
                }
                (meaning, _) => fault = fault.or(Some(cause_of(meaning))),
            }
            match self.row(&tokens[group.clone()], true).meaning {
                Meaning::Moves => {}
                Meaning::Header if self.moves.is_empty() => {}
                meaning => fault = fault.or(Some(cause_of(meaning))),
            }
            end = group.end;
        }
        match self.gap(&tokens[end..]).0 {
            Meaning::Nothing => {}
            Meaning::Prose => list.text_after = true,
            meaning => fault = fault.or(Some(cause_of(meaning))),
        }
        match fault {
            _ if self.moves.is_empty() => self.row(tokens, false),
            Some(cause) => Reading { meaning: Meaning::Broken(cause), ..list },
            None => list,
        }
    }

    /// The tokens beside a list's groups, where no move belongs.
    fn gap(&mut self, tokens: &[Token]) -> (Meaning, Wording) {
        let has_square_scrap =
            innermost(tokens).any(|group| tokens[group.start] == Token::Open(b'['));
        match self.clauses.read(tokens, &mut Vec::new()) {
            (Meaning::Moves, wording) if wording.words > 0 => (Meaning::Prose, wording),
            (Meaning::Nothing | Meaning::Label, wording) if has_square_scrap => {
                (Meaning::Broken(Cause::HalfMove), wording)
            }
            other => other,
        }
    }
}

fn cause_of(meaning: Meaning) -> Cause {
    match meaning {
        Meaning::Broken(cause) => cause,
        Meaning::Moves | Meaning::Count(_) | Meaning::Label => Cause::HalfMove,
        _ => Cause::Stray,
    }
}
