//! The reader's steps, put together.

use super::bind::{Binder, Bound, shown_base};
use super::doubt;
use super::find::{self, Claim, Listing, RawList};
use super::frame::{Frame, Tags};
use super::grammar::{Grammar, Learnt};
use super::lexicon::standard_peg;
use super::raw;
use super::{Cause, Cursor, MoveList, PegBase, ReadError, ReadOptions, Unreadable, normalized};
use crate::grade::MOST_CANDIDATES;
use crate::puzzle::Puzzle;
use crate::samples::rule;
use crate::text::excerpt;

/// A list that has been read.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadList {
    /// With an error, the moves before the trouble.
    pub moves: MoveList,
    pub error: Option<ReadError>,
    pub first_wrong_board: Option<u64>,
}

impl ReadList {
    /// Whether no line was left unread. A text may have no moves at all.
    pub fn is_whole(&self) -> bool {
        self.error.as_ref().is_none_or(|error| error.cause == Cause::NoMoves)
    }
}

impl From<Bound> for ReadList {
    fn from(Bound { entries, notes, error, first_wrong_board, .. }: Bound) -> Self {
        Self { moves: MoveList::new(entries, notes), error, first_wrong_board }
    }
}

/// One of the lists in a reply, and its first and last line.
#[derive(Clone, Debug)]
pub(crate) struct FoundList {
    pub list: ReadList,
    pub lines: (u32, u32),
    /// Where it starts: in bytes of the normalized text, and at last in characters of the reply.
    pub offset: usize,
    pub is_thinking: bool,
    pub is_answer: bool,
}

#[derive(Debug, Default)]
pub(crate) struct ReadText {
    pub answer: ReadList,
    /// The text has no other list, or else it says which is its answer.
    pub is_clear: bool,
    /// Under `all_answers`, the last lists of the text, and how many come before those.
    pub all: Vec<FoundList>,
    pub left_out: usize,
}

pub(crate) fn read_text(written: &str, puzzle: &Puzzle, options: &ReadOptions) -> ReadText {
    let (mut read, text) = (ReadText::default(), normalized(written));
    let mut reader = match Reader::new(&text, puzzle, options) {
        Ok(reader) => reader,
        Err(error) => return ReadText { answer: Bound::from(error).into(), ..read },
    };
    let frame = Frame::of(&text, options);
    // An empty list solves a puzzle that starts at its goal, but a reply that has no list does not.
    let is_empty =
        puzzle.start() == puzzle.goal() && matches!(text.trim(), "" | "[]" | "moves = []");
    let answer = match (options.strict, options.extract) {
        (true, _) => reader.strict(&frame),
        (_, true) if is_empty => Ok(Bound::default()),
        (_, true) => reader.reply(&frame),
        _ => reader.file(&frame),
    };
    let answer = answer.and_then(|bound| match bound.entries.get(1) {
        Some(second) if options.next_move => Err(Cause::Ambiguous
            .at(second.line)
            .saying("only the next move is asked for, and the answer has more than one")),
        _ => Ok(bound),
    });
    reader.lines.take_if(|_| answer.is_err());
    (read.answer, read.is_clear) = (answer.unwrap_or_else(Bound::from).into(), reader.is_clear);
    if options.all_answers {
        reader.add_candidates(&frame, &mut read);
        count_characters(written, &text, &mut read.all);
    }
    let lists = read.all.iter_mut().map(|found| &mut found.list).chain([&mut read.answer]);
    quote_lines(&text, lists.filter_map(|list| list.error.as_mut()).collect());
    read
}

struct Reader<'a> {
    puzzle: &'a Puzzle,
    options: &'a ReadOptions,
    /// It is given only the numbers of pegs and disks, and `find` is given only it.
    grammar: Grammar<'a>,
    /// The lines of a reply's answer, and whether the choice of those is clear.
    lines: Option<(u32, u32)>,
    is_clear: bool,
}

impl<'a> Reader<'a> {
    fn new(text: &str, puzzle: &'a Puzzle, options: &'a ReadOptions) -> Result<Self, ReadError> {
        // UTF-16 with no byte order mark passes for UTF-8, with a NUL beside each letter.
        if text.bytes().take(2).any(|byte| byte == 0) && rule("utf-16-with-no-mark") {
            return Err(Cause::NotText.into());
        } else if !puzzle.fits(puzzle.start()) {
            return Err(Cause::BadRecord.because("the start has other pegs or disks than the goal"));
        }
        let grammar = Grammar::new(puzzle.pegs(), puzzle.disks(), options);
        Ok(Self { puzzle, options, grammar, lines: None, is_clear: options.is_reply() })
    }

    fn binder(&self) -> Binder<'_> {
        let Self { puzzle, options, grammar: Grammar { names, disks, key, .. }, .. } = self;
        Binder { names, disks, key, puzzle, options, base_nearby: None, is_literal: false }
    }

    fn file(&mut self, frame: &Frame) -> Result<Bound, ReadError> {
        frame.check(None)?;
        match find::in_file(frame, &mut self.grammar) {
            Some(list) => Ok(doubt::settle(list, &self.binder())),
            None if self.puzzle.start() == self.puzzle.goal() => Ok(Bound::default()),
            None => Err(Cause::NoMoves.into()),
        }
    }

    fn reply(&mut self, frame: &Frame) -> Result<Bound, ReadError> {
        let reply = find::in_reply(frame, &mut self.grammar);
        if self.options.next_move {
            if let Some(closing) = find::closing_move(frame, &reply, &mut self.grammar) {
                self.lines = closing.as_ref().ok().map(|(_, line)| (*line, *line));
                frame.check(self.lines)?;
                return Ok(doubt::settle(closing?.0, &self.binder()));
            }
            find::check_move_stands(&reply, &self.grammar.comparer())?;
        }
        let chosen = reply.choice.answer.as_ref();
        self.lines = chosen.map(|(answer, _)| answer.lines);
        self.is_clear = chosen.is_some_and(|(answer, claim)| {
            let is_alone = reply.choice.count == 1 && answer.suspects.is_empty();
            is_alone || reply.is_tagged || *claim == Claim::Announced
        });
        frame.check(self.lines)?;
        doubt::settle_reply(&reply, &self.binder())
    }

    fn strict(&mut self, frame: &Frame) -> Result<Bound, ReadError> {
        let found = find::strictly(frame, self.options, &mut self.grammar);
        self.lines = found.as_ref().ok().map(|answer| answer.lines);
        frame.check(self.lines)?;
        let binder = Binder { base_nearby: Some(PegBase::One), is_literal: true, ..self.binder() };
        doubt::settle_strict(found?, &binder)
    }

    fn add_candidates(&mut self, frame: &Frame, read: &mut ReadText) {
        let said = frame.said.chunk_by(|a, b| a.tags == Tags::Outside && b.tags == Tags::Outside);
        let thinking = frame.thinking.chunks(1).map(|parts| (parts, true));
        let mut groups: Vec<_> = thinking.chain(said.map(|parts| (parts, false))).collect();
        groups.sort_by_key(|(parts, _)| std::cmp::Reverse(parts[0].start));
        for (parts, is_thinking) in groups {
            let (all, left_out) =
                find::in_parts(parts, &mut self.grammar, true).all.unwrap_or_default();
            let room = MOST_CANDIDATES - read.all.len();
            read.left_out += left_out + all.len().saturating_sub(room);
            for Listing { list, start: offset, lines, .. } in all.into_iter().rev().take(room) {
                let is_answer = self.lines.take_if(|own| !is_thinking && *own == lines).is_some();
                let settle = || doubt::settle(list, &self.binder()).into();
                let list = if is_answer { read.answer.clone() } else { settle() };
                read.all.push(FoundList { list, lines, offset, is_thinking, is_answer });
            }
        }
        read.all.reverse();
        // What is said before and after some thinking is one group.
        read.all.sort_by_key(|found| found.offset);
    }
}

/// The moves of a program's output as it wrote them, with no doubt from the board, and its notation.
/// A mistake can play so badly that the reader takes it for another notation.
pub(crate) fn read_as_written(
    text: &str,
    puzzle: &Puzzle,
    options: &ReadOptions,
) -> (ReadList, Learnt) {
    let text = normalized(text);
    let Ok(mut reader) = Reader::new(&text, puzzle, options) else { return Default::default() };
    let list = find::in_file(&Frame::of(&text, options), &mut reader.grammar).unwrap_or_default();
    let read = reader.binder().bind(list.clone()).into();
    (read, reader.grammar.into_learnt(&list.moves, shown_base(&list.moves, puzzle.pegs())))
}

/// Reads moves typed as one line, where `1 3 1 2` is two moves and pegs count from 1 by default.
pub fn read_typed(
    line: &str,
    puzzle: &Puzzle,
    base: Option<PegBase>,
) -> Result<MoveList, Unreadable> {
    let line = normalized(line);
    let options = ReadOptions { peg_base: base.or(Some(PegBase::One)), ..ReadOptions::default() };
    let mut reader = Reader::new("", puzzle, &options)?;
    let at_line = |cause: Cause| ReadError { excerpt: excerpt(&line), ..cause.at(1) }.into();
    let Some(moves) = reader.grammar.typed(&line) else {
        // Any other notation may be typed too, but not a bare row, and nothing may be passed over.
        let list = super::read_with(&line, puzzle, &options)?;
        let is_whole = line.contains(['[', '(', '{', ':']) && list.attempts().len() > 0;
        return is_whole.then_some(list).ok_or_else(|| at_line(Cause::HalfMove));
    };
    // A slip of the finger must not pass for a peg's name, and what is typed is in the usual order.
    if !raw::peg_names(&moves).into_iter().all(|name| reader.grammar.is_standard(name)) {
        return Err(at_line(Cause::UnknownPeg));
    }
    let moves = moves.iter().map(|raw| raw.at_line(1)).collect();
    let mut list = RawList { moves, ..RawList::default() };
    list.finish(puzzle.disks());
    let read = ReadList::from(Binder { is_literal: true, ..reader.binder() }.bind(list));
    read.error.map_or(Ok(read.moves), |error| Err(at_line(error.cause)))
}

/// The number from 1 of the one peg that `name` is: a number, a letter or a side.
pub fn read_peg(name: &str, puzzle: &Puzzle) -> Option<u32> {
    let name = normalized(name).trim().to_lowercase();
    let name = name.strip_prefix("peg ").unwrap_or(&name);
    name.parse().ok().or_else(|| Some(u32::from(standard_peg(name, puzzle.pegs())?) + 1))
}

/// Turns each list's offset in `text` into one in what was `written`, which has the same lines.
fn count_characters(written: &str, text: &str, lists: &mut [FoundList]) {
    let (mut original, mut cursor, mut count) = (Cursor::new(written), Cursor::new(text), 0);
    for found in lists {
        let before = original.rest;
        while cursor.line < found.lines.0 && cursor.take_line().is_some() {
            original.take_line();
        }
        let lead = cursor.rest.get(..found.offset.saturating_sub(text.len() - cursor.rest.len()));
        if let Some(lead) = lead.filter(|lead| !lead.contains(['\n', '\r'])) {
            let spaces = cursor.rest[lead.len()..].bytes().take_while(|it| b" \t".contains(it));
            let length = cursor.take(lead.len() + spaces.count()).chars().count();
            original.take(original.rest.chars().take(length).map(char::len_utf8).sum());
        }
        count += before[..before.len() - original.rest.len()].chars().count();
        found.offset = count;
    }
}

/// Gives each error the text of its line, in one pass over `text`.
fn quote_lines(text: &str, mut errors: Vec<&mut ReadError>) {
    errors.sort_by_key(|error| error.line);
    let (mut cursor, mut line) = (Cursor::new(text), "");
    for error in errors.into_iter().filter(|error| error.line.is_some()) {
        while Some(cursor.line) <= error.line
            && let Some(next) = cursor.take_line()
        {
            line = next;
        }
        error.excerpt = excerpt(line);
    }
}
