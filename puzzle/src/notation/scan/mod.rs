//! Cutting a text into pieces that each say one thing.
//!
//! A piece is mostly a line. It may also be several lines (a board, a record), an element of a
//! bracket list, or a part of a line (what follows a prompt, a list inside a sentence).

mod brackets;
mod json;
mod prompts;
mod records;
mod shared_line;

use std::ops::Range;
use std::rc::Rc;

use self::brackets::NextInList;
use super::grammar::{Grammar, LONGEST_PIECE, Parsed};
use super::{Cursor, Piece, Place, Statement};
use crate::samples::rule;

/// Hands each piece of `text`, which starts at byte `start` of the whole text, to `take`, in order.
pub fn split(text: Cursor, start: usize, grammar: &mut Grammar, take: impl FnMut(Piece, &Grammar)) {
    let (json_tries, addresses) = (json::MOST_TRIES, text.rest.as_bytes().as_ptr_range());
    Scanner { grammar, take, addresses, start, follows_move: false, json_tries, pinned_line: None }
        .scan(text);
}

/// What some lines say together, and the place after them.
type Found<'a> = Option<(Cursor<'a>, Statement)>;

struct Scanner<'g, 'o, F> {
    grammar: &'g mut Grammar<'o>,
    take: F,
    /// Where the text lies in memory, and the byte of the whole text at which it starts.
    addresses: Range<*const u8>,
    start: usize,
    follows_move: bool,
    /// How many more JSON documents may be opened within each other, or turn out not to be JSON.
    json_tries: u8,
    /// The line of the JSON string that is being scanned, since its own lines are none of the text's.
    pinned_line: Option<u32>,
}

impl<F: FnMut(Piece, &Grammar)> Scanner<'_, '_, F> {
    fn scan(&mut self, mut cursor: Cursor) {
        loop {
            let start = cursor;
            let Some(line) = cursor.take_line() else { return };
            if line.is_empty() {
                continue;
            }
            let parsed = (line.len() <= LONGEST_PIECE).then(|| self.grammar.parse_sample(line));
            match parsed {
                // Nearly every line of a long list comes this way.
                Some(parsed) if parsed.statement.moves().is_some() && !parsed.is_board_row => {
                    self.emit(line, (start.line, start.line), Place::OwnLines, &parsed.statement);
                }
                _ => cursor = self.other_line(line, start, parsed).unwrap_or(cursor),
            }
        }
    }

    #[inline]
    fn emit(&mut self, text: &str, lines: (u32, u32), place: Place, statement: &Statement) {
        if *statement != Statement::Blank {
            self.follows_move = matches!(statement, Statement::Moves(_));
        }
        if !self.follows_move {
            self.grammar.follow_table(text, statement);
        }
        let lines = self.pinned_line.map_or(lines, |line| (line, line));
        // The decoded text of a JSON string lies elsewhere, so only its line is known.
        let own = Some(text.as_ptr()).filter(|address| self.addresses.contains(address));
        let start = self.start + own.map_or(0, |own| own.addr() - self.addresses.start.addr());
        (self.take)(Piece { text, start, lines, place, statement }, self.grammar);
    }

    /// Emits what starts on `line`. If that may take more lines, it gives the place after them.
    fn other_line<'a>(
        &mut self,
        line: &'a str,
        start: Cursor<'a>,
        parsed: Option<Rc<Parsed>>,
    ) -> Option<Cursor<'a>> {
        let (_, next) = start.lines(usize::MAX).next()?;
        if let Some((end, statement)) =
            parsed.as_ref().and_then(|it| self.several_lines(line, start, it))
        {
            let text = start.up_to(end);
            self.emit(text, (start.line, start.last_line_of(text)), Place::OwnLines, &statement);
            return Some(end);
        } else if let Some(parsed) = parsed.filter(|parsed| parsed.is_understood()) {
            let parsed = self.header_or_move(line, parsed, next);
            self.emit(line, (start.line, start.line), Place::OwnLines, &parsed.statement);
        } else if let Some(end) = self.json_document(line, start) {
            return Some(end);
        } else if brackets::list_start(line, start.rest).is_some() {
            return Some(self.lists(start, line));
        } else {
            self.shared_line(line, start.line, next);
        }
        None
    }

    /// `source target` is a header above rows of letters, and a move among moves.
    fn header_or_move(&mut self, text: &str, parsed: Rc<Parsed>, next: Cursor) -> Rc<Parsed> {
        let is_move = parsed.statement == Statement::Header
            && (self.follows_move || self.grammar.starts_with_role(next.rest))
            && rule("roles-that-look-like-a-header");
        is_move.then(|| self.grammar.parse_as_move(text)).flatten().unwrap_or(parsed)
    }

    /// A board with a line for each peg, a record, or a move or board that is pretty-printed.
    fn several_lines<'a>(&mut self, line: &str, start: Cursor<'a>, first: &Parsed) -> Found<'a> {
        let mut rows = start.lines(LONGEST_PIECE).take_while(|(row, _)| !row.trim().is_empty());
        if first.is_board_row
            && let Some((_, end)) = rows.nth(usize::from(self.grammar.pegs) - 1)
            && let Some(board) = self.grammar.whole_board(start.up_to(end))
        {
            return Some((end, board));
        } else if matches!(first.statement, Statement::Moves(_) | Statement::Board { .. }) {
            return None;
        }
        self.group(line, start).or_else(|| records::read(start, self.grammar))
    }

    fn group<'a>(&mut self, line: &str, start: Cursor<'a>) -> Found<'a> {
        let (open, mut end) = (line.find(['[', '{', '('])?, start);
        let length = open + brackets::group(&start.rest[open..])?;
        end.take(length);
        if length <= line.len() || end.take_line().is_some_and(|rest| rest.len() > LONGEST_PIECE) {
            return None;
        }
        let statement = self.grammar.parse(start.up_to(end)).statement.clone();
        let is_one = match statement.moves() {
            Some(found) => found.moves.len() == 1 || !found.moves[0].form.is_bare(),
            None => matches!(statement, Statement::Board { .. }),
        };
        is_one.then_some((end, statement))
    }

    /// Emits the lists that start on one line, and the words around them.
    fn lists<'a>(&mut self, mut cursor: Cursor<'a>, mut line: &'a str) -> Cursor<'a> {
        while let Some(open) = brackets::list_start(line, cursor.rest) {
            let (number, before) = (cursor.line, cursor.take(open));
            let is_in_sentence =
                before.contains(char::is_alphanumeric) && !before.trim_end().ends_with(['=', ':']);
            let place = if is_in_sentence { Place::InLine } else { Place::OwnLines };
            self.words(before, number);
            let length = cursor.rest.len();
            if let Some(length) = brackets::group(cursor.rest)
                && let Some(board) = self.grammar.whole_board(&cursor.rest[..length])
            {
                self.emit(cursor.take(length), (number, cursor.line), Place::InLine, &board);
            } else {
                self.emit(cursor.take(1), (number, number), place, &Statement::ListStart);
                let is_closed = self.elements(&mut cursor);
                self.emit("", (cursor.line, cursor.line), place, &Statement::ListEnd { is_closed });
                if !is_closed && cursor.line > number {
                    return cursor;
                }
            }
            line = match line.get(open + length - cursor.rest.len()..) {
                Some(rest) if cursor.line == number => rest,
                _ => { cursor }.take_line().unwrap_or_default(),
            };
        }
        let number = cursor.line;
        self.words(cursor.take_line().unwrap_or_default(), number);
        cursor
    }

    /// Emits the elements of a list, and says whether it closes.
    fn elements(&mut self, cursor: &mut Cursor) -> bool {
        let mut last_line = cursor.line;
        loop {
            let line = cursor.line;
            match brackets::next(cursor.rest, line > last_line.saturating_add(1)) {
                NextInList::Space(length) => drop(cursor.take(length)),
                NextInList::Element(length) => {
                    let text = cursor.take(length);
                    let parsed = self.grammar.parse_sample(text);
                    let parsed = self.header_or_move(text, parsed, *cursor);
                    self.emit(text, (line, cursor.line), Place::InList, &parsed.statement);
                    last_line = cursor.line;
                }
                NextInList::Close => return !cursor.take(1).is_empty(),
                NextInList::Unclosed => return false,
            }
        }
    }
}
