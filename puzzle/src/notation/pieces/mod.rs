//! From a text to pieces that each say one thing.
//!
//! A piece is mostly a line. It may also be several lines (a board, a record), an element of a
//! bracket list, or the part of a line that follows a prompt.

mod brackets;
mod fields;
mod inline;

use std::rc::Rc;

use self::brackets::{LONGEST_ELEMENT, Next};
use super::grammar::{Grammar, Parsed, Samples, Statement};
use super::lines::Cursor;
use super::token::{Kind, Token};
use super::vocabulary::Word;
use super::written::{Moves, Names, Order};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    OwnLines,
    /// It shares its line with words that are no part of it.
    InLine,
    InList,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'p, 'a> {
    pub text: &'a str,
    pub line: u32,
    pub place: Place,
    pub statement: &'p Statement,
    pub names: &'p Names,
}

impl Piece<'_, '_> {
    /// Whether it is a Markdown heading, or a line that is all bold.
    pub fn is_heading(&self) -> bool {
        let text = self.text.trim_end_matches([' ', ':']);
        let bold = text.strip_prefix("**").and_then(|text| text.strip_suffix("**"));
        text.starts_with("##") || bold.is_some_and(|inside| !inside.contains("**"))
    }
}

/// Learns the templates of these stretches of a text, in a first pass over them.
pub(super) fn learn_templates<'a>(
    stretches: impl IntoIterator<Item = Cursor<'a>>,
    grammar: &mut Grammar<'a>,
) {
    if grammar.is_given() {
        return;
    }
    let mut splitter = Splitter {
        grammar,
        samples: Some(Samples::default()),
        follows_move: false,
        take: |_: Piece<'_, 'a>| {},
    };
    stretches.into_iter().for_each(|stretch| splitter.run(stretch));
    let samples = splitter.samples.unwrap_or_default();
    grammar.learn(samples);
}

/// Hands each piece of `text` to `take`, in order.
pub(super) fn split<'a>(
    text: Cursor<'a>,
    grammar: &mut Grammar<'a>,
    take: impl FnMut(Piece<'_, 'a>),
) {
    Splitter { grammar, samples: None, follows_move: false, take }.run(text);
}

struct Splitter<'g, 'a, F> {
    grammar: &'g mut Grammar<'a>,
    samples: Option<Samples<'a>>,
    follows_move: bool,
    take: F,
}

impl<'a, F: FnMut(Piece<'_, 'a>)> Splitter<'_, 'a, F> {
    fn run(&mut self, mut cursor: Cursor<'a>) {
        loop {
            let start = cursor;
            let Some(line) = cursor.take_line() else { return };
            let parsed = (line.len() <= LONGEST_ELEMENT).then(|| self.grammar.parse(line));
            match parsed.as_deref() {
                // Nearly every line of a long file comes this way.
                Some(Parsed {
                    statement: statement @ Statement::Moves(_),
                    is_board_row: false,
                }) if self.samples.is_none() => {
                    self.follows_move = true;
                    (self.take)(Piece {
                        text: line,
                        line: start.line,
                        place: Place::OwnLines,
                        statement,
                        names: &self.grammar.names,
                    });
                }
                _ => cursor = self.unusual_line(line, start, cursor, parsed),
            }
        }
    }

    fn emit(&mut self, text: &'a str, line: u32, place: Place, statement: &Statement) {
        if let Some(samples) = &mut self.samples {
            match statement {
                Statement::Moves(_) => samples.add_read(text),
                _ if !statement.is_understood() && place != Place::OwnLines => {
                    samples.add_unread(text)
                }
                _ => {}
            }
        }
        self.follows_move = matches!(statement, Statement::Moves(_))
            || self.follows_move && matches!(statement, Statement::Blank);
        self.grammar.pass(text, statement);
        (self.take)(Piece { text, line, place, statement, names: &self.grammar.names });
    }

    /// Emits what starts on `line`, and gives the place to go on from.
    fn unusual_line(
        &mut self,
        line: &'a str,
        start: Cursor<'a>,
        next: Cursor<'a>,
        parsed: Option<Rc<Parsed>>,
    ) -> Cursor<'a> {
        if let Some(end) =
            parsed.as_deref().and_then(|parsed| self.several_lines(line, start, parsed))
        {
            return end;
        }
        let is_understood = parsed.as_ref().is_some_and(|parsed| parsed.statement.is_understood());
        if !is_understood && brackets::list_start(line, start.rest).is_some() {
            // `["red", "blue"]` may be one move, and not a list of two.
            self.samples
                .iter_mut()
                .filter(|_| !line.contains("[["))
                .for_each(|samples| samples.add_unread(line));
            return self.lists(start, line);
        }
        let parsed = parsed.unwrap_or_else(|| self.grammar.parse(line));
        let parsed = self.header_or_move(line, parsed, next);
        self.within_line(line, start.line, Place::OwnLines, &parsed.statement, next);
        next
    }

    /// `source target` is a header above rows of letters, and a move among moves.
    fn header_or_move(
        &mut self,
        text: &'a str,
        parsed: Rc<Parsed>,
        next: Cursor<'a>,
    ) -> Rc<Parsed> {
        if !matches!(&parsed.statement, Statement::Header(header) if header.could_be_move) {
            return parsed;
        }
        let after = self.grammar.tokens(&next.rest[..next.rest.floor_char_boundary(40)]);
        let has_roles = after
            .iter()
            .find(|token| !token.is_sign())
            .is_some_and(|token| matches!(token.kind, Kind::Known(Word::Role(_))));
        let found = self.grammar.as_move(text).filter(|_| self.follows_move || has_roles);
        found.map_or(parsed, |found| {
            Rc::new(Parsed { statement: Statement::Moves(found), is_board_row: false })
        })
    }

    /// Emits a board, a record or a group in brackets that takes several lines.
    fn several_lines(
        &mut self,
        line: &'a str,
        start: Cursor<'a>,
        parsed: &Parsed,
    ) -> Option<Cursor<'a>> {
        let rows = || {
            let mut end = start;
            (0..self.grammar.puzzle.pegs()).try_for_each(|_| {
                end.take_line()
                    .filter(|row| row.len() <= LONGEST_ELEMENT && !row.trim().is_empty())
                    .map(drop)
            })?;
            Some(end)
        };
        let group = || {
            let (open, mut end) = (line.find(['[', '{', '('])?, start);
            let length = open + brackets::group(&start.rest[open..])?;
            end.take(length);
            end.take_line()
                .is_none_or(|rest| rest.len() <= LONGEST_ELEMENT)
                .then_some(end)
                .filter(|_| length > line.len())
        };
        let rows = parsed.is_board_row.then(rows).flatten().map(|end| (end, false));
        let is_whole = matches!(parsed.statement, Statement::Moves(_) | Statement::Board { .. });
        let others = (!is_whole)
            .then(|| [group(), fields::record_end(start)])
            .into_iter()
            .flatten()
            .flatten();
        let is_nested = line.trim_start().starts_with("- - ");
        rows.into_iter().chain(others.map(|end| (end, true))).find_map(|(end, may_be_move)| {
            let text = start.up_to(end);
            let joined = self.grammar.parse(text);
            let statement = match &joined.statement {
                // The dashes of YAML stand for brackets.
                Statement::Moves(found) if is_nested => {
                    let mut found = found.clone();
                    found.style.is_triple = found.style.row_width == Some(3);
                    &Statement::Moves(found)
                }
                Statement::Moves(found) if may_be_move && found.moves.len() == 1 => {
                    &joined.statement
                }
                Statement::Board { board, .. } if board.len() > 1 => &joined.statement,
                _ => return None,
            };
            self.emit(text, start.line, Place::OwnLines, statement);
            Some(end)
        })
    }

    /// Emits the lists that start on one line, and the words around them.
    fn lists(&mut self, mut cursor: Cursor<'a>, mut line: &'a str) -> Cursor<'a> {
        while let Some(open) = brackets::list_start(line, cursor.rest) {
            let number = cursor.line;
            let before = cursor.take(open);
            let place = if before.contains(char::is_alphanumeric)
                && !before.trim_end().ends_with(['=', ':'])
            {
                Place::InLine
            } else {
                Place::OwnLines
            };
            self.words(before, number);
            let length = cursor.rest.len();
            let board = brackets::group(cursor.rest)
                .map(|length| (length, self.grammar.parse(&cursor.rest[..length])));
            match board.filter(|(_, parsed)| matches!(parsed.statement, Statement::Board { .. })) {
                Some((length, parsed)) => {
                    self.emit(cursor.take(length), number, Place::InLine, &parsed.statement)
                }
                None => {
                    self.emit(cursor.take(1), number, place, &Statement::ListStart);
                    let is_closed = self.elements(&mut cursor);
                    self.emit("", cursor.line, place, &Statement::ListEnd { is_closed });
                    if !is_closed && cursor.line > number {
                        return cursor;
                    }
                }
            }
            line = match line
                .get(open + length - cursor.rest.len()..)
                .filter(|_| cursor.line == number)
            {
                Some(rest) => rest,
                None => { cursor }.take_line().unwrap_or_default(),
            };
        }
        let number = cursor.line;
        let after = cursor.take_line().unwrap_or_default();
        self.words(after, number);
        cursor
    }

    fn words(&mut self, text: &'a str, line: u32) {
        if !text.is_empty() {
            let parsed = self.grammar.parse(text);
            self.emit(text, line, Place::InLine, &parsed.statement);
        }
    }

    /// Whether the list closes.
    fn elements(&mut self, cursor: &mut Cursor<'a>) -> bool {
        let mut last_line = cursor.line;
        loop {
            let line = cursor.line;
            match brackets::next(cursor.rest, line > last_line.saturating_add(1)) {
                Next::Space(length) => drop(cursor.take(length)),
                Next::Element(length) | Next::Comment(length) => {
                    let text = cursor.take(length);
                    let parsed = self.grammar.parse(text);
                    let parsed = self.header_or_move(text, parsed, *cursor);
                    self.emit(text, line, Place::InList, &parsed.statement);
                    last_line = cursor.line;
                }
                Next::Close => return !cursor.take(1).is_empty(),
                Next::Unclosed => return false,
            }
        }
    }

    /// Emits a line in parts, if no grammar reads all of it and one reads a part.
    fn within_line(
        &mut self,
        text: &'a str,
        line: u32,
        place: Place,
        statement: &Statement,
        next: Cursor<'a>,
    ) {
        if !statement.is_understood() {
            let tokens = self.grammar.tokens(text);
            // What looks like a prompt may be part of every line.
            self.samples.iter_mut().for_each(|samples| samples.add_unread(text));
            if self.after_prompt(text, line, &tokens, next)
                || self.run_together(text, line, &tokens)
                || self.in_sentence(text, line, &tokens)
            {
                return;
            }
        }
        self.emit(text, line, place, statement);
    }

    fn after_prompt(
        &mut self,
        text: &'a str,
        line: u32,
        tokens: &[Token<'a>],
        next: Cursor<'a>,
    ) -> bool {
        for at in inline::after_prompts(tokens) {
            let (prompt, rest) = text.split_at(tokens[at - 1].end());
            let parsed = self.grammar.parse(rest);
            let found = match &parsed.statement {
                Statement::Moves(found) => found,
                Statement::Broken(found, _) if !found.moves.is_empty() => found,
                _ if inline::is_prompt(&tokens[..at], true) && self.are_sentences(rest) => {
                    self.words(prompt, line);
                    return self.run_together(rest, line, &self.grammar.tokens(rest));
                }
                _ => {
                    self.samples.iter_mut().for_each(|samples| samples.add_after_prompt(rest));
                    continue;
                }
            };
            // Bare values could be anything, such as `Disks: 3 2 1`, unless more like them follow.
            let is_bare = found.style.order == Order::Customary && !found.style.has_words;
            let announces = tokens[..at].iter().any(|token| {
                token.is(Word::Prompt) || token.is(Word::Moves) || token.is(Word::Move)
            });
            let is_announced = announces
                && (found.style.row_width.is_none()
                    || tokens[at].kind == Kind::Open('[')
                    || found.moves.len() > 1);
            let may_start_with_echo =
                found.moves.len() == 1 && found.moves[0].written.disk_may_be_step;
            let stands_alone = inline::ends_prompt(&tokens[at - 1])
                && (is_announced || !is_bare)
                && !may_start_with_echo;
            if inline::is_prompt(&tokens[..at], found.style.has_words)
                && (stands_alone || self.continues(found, next))
            {
                self.words(prompt, line);
                self.emit(rest, line, Place::InLine, &parsed.statement);
                return true;
            }
        }
        false
    }

    fn continues(&mut self, found: &Moves, mut next: Cursor<'a>) -> bool {
        let line =
            std::iter::from_fn(|| next.take_line()).take(4).find(|line| !line.trim().is_empty());
        let parsed =
            line.filter(|line| line.len() <= LONGEST_ELEMENT).map(|line| self.grammar.parse(line));
        matches!(parsed.as_deref(), Some(Parsed { statement: Statement::Moves(more), .. }) if more.style == found.style)
    }

    /// Whether a program printed its sentence with no line ends.
    fn are_sentences(&mut self, text: &'a str) -> bool {
        let head = &text[..text.floor_char_boundary(200)];
        let Some(sentences) =
            self.grammar.tokens(head).first().and_then(|first| inline::sentences(text, first))
        else {
            return false;
        };
        let mut are_moves = true;
        for (at, sentence) in
            sentences.take(64).take_while(|sentence| sentence.len() <= LONGEST_ELEMENT).enumerate()
        {
            let is_move = matches!(self.grammar.parse(sentence).statement, Statement::Moves(_));
            if let Some(samples) = self.samples.as_mut().filter(|_| !is_move) {
                samples.add_unread(sentence);
            }
            are_moves &= is_move || at >= 2;
        }
        are_moves
            && text.len() > head.len().min(8)
            && inline::sentences(text, &self.grammar.tokens(head)[0]).is_some_and(|mut all| {
                all.next().is_some_and(|first| first.len() <= LONGEST_ELEMENT)
            })
    }

    fn run_together(&mut self, text: &'a str, line: u32, tokens: &[Token<'a>]) -> bool {
        let sentences = tokens
            .first()
            .filter(|_| self.are_sentences(text))
            .and_then(|first| inline::sentences(text, first));
        let Some(sentences) = sentences else { return false };
        for sentence in sentences {
            let parsed = self.grammar.parse(sentence);
            self.emit(sentence, line, Place::OwnLines, &parsed.statement);
        }
        true
    }

    /// `The answer is A->B, A->C, B->C. I hope this helps.`
    fn in_sentence(&mut self, text: &'a str, line: u32, tokens: &[Token<'a>]) -> bool {
        let Some(run) = inline::run_of_moves(tokens).filter(|run| run.len() < tokens.len()) else {
            return false;
        };
        let (start, end) = (tokens[run.start].start, tokens[run.end - 1].end());
        let parsed = self.grammar.parse(&text[start..end]);
        let (Statement::Moves(found) | Statement::Broken(found, _)) = &parsed.statement else {
            return false;
        };
        let is_stop = |token: &Token| token.kind == Kind::Stop;
        let lead = tokens[..run.start]
            .rsplit(|token| is_stop(token) || token.reads("answer"))
            .next()
            .unwrap_or_default();
        let tail = tokens[run.end..].split(is_stop).next().unwrap_or_default();
        let is_announced = tokens[..run.start]
            .iter()
            .rev()
            .take(5)
            .any(|token| token.reads("answer") || token.reads("my"));
        let is_bare = found.style.order == Order::Customary
            && !matches!(tokens[run.start].kind, Kind::Pair | Kind::Open(_));
        let is_list = found.moves.len() >= if is_announced { 1 } else { 2 }
            && !is_bare
            && !tokens[run.start].is(Word::From)
            && !lead.iter().chain(tail).any(|token| {
                token.is(Word::Denial)
                    || matches!(token.kind, Kind::Arrow | Kind::Pair)
                        && !token.text.contains(char::is_lowercase)
            });
        if is_list {
            self.words(&text[..start], line);
            self.emit(&text[start..end], line, Place::InLine, &parsed.statement);
            self.words(&text[end..], line);
        }
        is_list
    }
}
