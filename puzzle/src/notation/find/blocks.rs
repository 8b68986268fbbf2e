//! The one gatherer, for files and replies alike: from pieces to blocks, and the gaps between them.

use std::mem;

use super::gap::{Aside, Gap, leads_in};
use super::intro::{Intro, Tone};
use super::list::{PrintedBoard, RawList};
use crate::notation::{
    Board, Cause, Moves, Other, Piece, Place, Prose, RawMove, ReadError, Statement, Topic,
};
use crate::samples::rule;

/// A run of moves that are written alike, a bracket list, or a run of boards.
#[derive(Debug, Default)]
pub struct Block {
    pub list: RawList,
    /// The byte at which its first piece starts.
    pub start: usize,
    pub lines: (u32, u32),
    /// What stands between it and the block before.
    pub gap: Gap,
    /// Its first and last step number. There is no last once the numbers fall, as depths do.
    pub steps: (Option<u32>, Option<u32>),
    pub is_heading: bool,
    /// It stands inside a sentence.
    pub is_inline: bool,
    /// How many elements of its bracket list cannot be read.
    pub unread: usize,
}

#[derive(Default)]
pub struct Gatherer {
    /// The blocks that are complete, for the caller to take.
    pub closed: Vec<Block>,
    /// Only a reply's prose introduces its lists.
    is_reply: bool,
    open: Option<Block>,
    pub gap: Gap,
    /// A step whose move is still to come, and its line.
    label: Option<(u32, u32)>,
    /// A board that follows no move. It may be the first of a run.
    lone_board: Option<PrintedBoard>,
    /// Where the bracket list stands that the pieces are in.
    list: Option<Place>,
    /// That list starts with a header, as `[[disk, from, to], ...]` does.
    has_header: bool,
    in_fence: bool,
    /// The last line that said anything.
    last_line: u32,
}

impl Gatherer {
    pub fn new(is_reply: bool) -> Self {
        Self { is_reply, ..Self::default() }
    }

    #[inline]
    pub fn take(&mut self, piece: Piece) {
        use Statement::{Fence, Header, Label, ListEnd, ListStart};
        if let Fence | Header | Label(_) | ListStart | ListEnd { .. } = piece.statement {
            self.gap.interrupts = true;
        }
        match piece.statement {
            Statement::Blank => return,
            Statement::Moves(found) => self.take_moves(found, piece),
            Statement::Comment if self.list.is_some() => return,
            Statement::Comment => self.take_comment(piece),
            Fence => {
                self.in_fence = !self.in_fence;
                return;
            }
            Label(step) => {
                self.drop_label();
                self.introduce(piece.text);
                self.label = Some((*step, piece.lines.0));
            }
            Statement::Board { board, is_aside } => self.take_board(board, *is_aside, piece),
            Header => {
                if self.last_move().is_some() && !self.is_reply && rule("second-header") {
                    let stray = Other::NearMiss(Cause::Stray.at(piece.lines.0), Vec::new());
                    self.gap.add(stray, piece.text, piece.lines.0);
                }
                self.has_header = true;
            }
            ListStart => {
                self.closed.extend(self.open.take());
                (self.list, self.has_header) = (Some(piece.place), false);
            }
            ListEnd { is_closed } => {
                self.open.iter_mut().for_each(|block| block.list.is_open = !is_closed);
                self.list = None;
                // Nothing inside a list that closes was cut off.
                self.last_line = if *is_closed { 0 } else { self.last_line };
                return;
            }
            Statement::Other(other) if self.list.is_some() => self.take_bad_element(other, piece),
            Statement::Other(other) => self.take_other(other, piece),
        }
        self.last_line = piece.lines.1;
    }

    /// Closes the last block, and gives the gap after it. With `ends_text`, half a move at the very
    /// end was cut off.
    pub fn finish(&mut self, ends_text: bool) -> Gap {
        self.drop_label();
        let cut = |error: &mut ReadError| {
            let is_half = matches!(error.cause, Cause::HalfMove | Cause::RaggedRow);
            if ends_text && is_half && error.line == Some(self.last_line) {
                *error = Cause::CutOff.at(self.last_line);
            }
        };
        if let Some(Other::NearMiss(error, _)) = self.gap.asides.last_mut().map(|it| &mut it.what) {
            cut(error);
        }
        if let Some(Block { list: RawList { moves, flaw, .. }, .. }) = &mut self.open {
            flaw.iter_mut().filter(|it| it.0 == moves.len()).for_each(|it| cut(&mut it.1));
        }
        self.closed.extend(self.open.take());
        mem::take(&mut self.gap)
    }

    fn introduce(&mut self, text: &str) {
        if self.is_reply {
            self.gap.intro.add(text);
        }
    }

    fn last_move(&self) -> Option<&RawMove> {
        self.open.as_ref()?.list.moves.last()
    }

    /// The open block if it `goes_on`, and otherwise a new one that starts at `piece`.
    #[inline]
    fn block(&mut self, goes_on: bool, piece: Piece) -> &mut Block {
        if !goes_on {
            self.closed.extend(self.open.take());
        }
        let block = self.open.get_or_insert_with(|| {
            let (gap, label) = (mem::take(&mut self.gap), self.label.take().map(|(step, _)| step));
            let dots = gap.asides.last().filter(|aside| aside.what == Other::Omission);
            let dots = dots.filter(|_| rule("dots-before-the-list"));
            let flaw = dots.map(|dots| (0, Cause::Abbreviated.at(dots.line)));
            let is_inline = self.list.unwrap_or(piece.place) == Place::InLine;
            let (list, steps) = (RawList { flaw, ..RawList::default() }, (label, label));
            self.lone_board = None;
            let (start, lines) = (piece.start, piece.lines);
            Block { list, start, lines, gap, steps, is_inline, is_heading: false, unread: 0 }
        });
        block.lines.1 = piece.lines.1;
        block
    }

    #[inline]
    fn take_moves(&mut self, found: &Moves, piece: Piece) {
        let (first, line) = (&found.moves[0], piece.lines.0);
        let picture = self.gap.asides.last().filter(|last| last.what == Other::Picture);
        let is_drawn = first.form.is_row() && picture.is_some_and(|last| last.line + 2 >= line);
        if is_drawn && rule("digits-under-a-picture") {
            return self.gap.add(Other::Picture, piece.text, line);
        }
        let is_heading = piece.place != Place::InList && leads_in(piece.text);
        let last = self.last_move().filter(|_| !self.gap.interrupts);
        let is_alike = last.is_some_and(|last| last.shape() == first.shape());
        let fits = |it: &Block| it.is_heading == is_heading && !restarts(it, first, line);
        let goes_on = self.list.is_some() || is_alike && self.open.iter().any(fits);
        let block = self.block(goes_on, piece);
        block.is_inline &= block.lines.0 == piece.lines.1;
        block.is_heading = is_heading;
        for raw in &found.moves {
            let (number, (first, last)) = (raw.number(), block.steps);
            block.steps = match block.list.moves.len() {
                0 if first.is_none() => (number, number),
                1.. if number.is_some() => (first, last.and(number).filter(|_| last < number)),
                _ => (first, last),
            };
            block.list.moves.push(raw.at_line(line));
        }
        found.board.iter().for_each(|board| block.list.add_board(board.clone(), line));
        found.flaw.iter().for_each(|error| block.list.fail(error.clone().at(line)));
        self.gap.intro = Intro::default();
    }

    /// A comment ends no block, but a Markdown heading does.
    fn take_comment(&mut self, piece: Piece) {
        self.introduce(piece.text);
        let is_apart = piece.text.starts_with('#') && piece.lines.0 - 1 > self.last_line;
        let is_heading = !self.in_fence && (piece.text.starts_with("##") || is_apart);
        self.gap.interrupts |= is_heading && rule("heading-between-lists")
            || self.gap.intro.tone == Tone::Announces && rule("comment-that-announces");
    }

    /// A board belongs to the move or the board above it, across one line of caption.
    fn take_board(&mut self, board: &Board, is_aside: bool, piece: Piece) {
        let (caption, line) = (self.gap.asides.last().and_then(Aside::topic), piece.lines.0);
        let is_in_run = self.open.iter().any(|block| block.list.has_only_boards());
        let is_task = matches!(caption, Some(Topic::Task | Topic::Denial | Topic::Undoing));
        if (is_aside || is_task) && !is_in_run && rule("board-of-the-goal") {
            return self.gap.add(Other::Prose(Prose::default()), piece.text, line);
        }
        let captions = usize::from(caption.is_some() && rule("caption-of-a-board"));
        let goes_on = self.open.is_some() && self.gap.asides.len() == captions;
        if goes_on {
            // A label may number the boards, and a caption says nothing of the next list.
            self.label.take_if(|_| is_in_run);
            let interrupts = self.label.is_some() || self.gap.intro.tone == Tone::Announces;
            let intro = if interrupts { self.gap.intro } else { Intro::default() };
            (self.gap, self.lone_board) = (Gap { intro, interrupts, ..Gap::default() }, None);
        } else if let Some(first) = self.lone_board.take() {
            let block = self.block(false, piece);
            (block.lines.0, block.list.boards) = (first.line, vec![first]);
        } else {
            self.lone_board = Some(PrintedBoard { after: 0, line, board: board.clone() });
            return self.gap.add(Other::Prose(Prose::default()), piece.text, line);
        }
        self.block(true, piece).list.add_board(board.clone(), line);
    }

    fn take_bad_element(&mut self, other: &Other, piece: Piece) {
        if self.open.is_none() && self.has_header && self.is_reply && rule("format-of-a-list") {
            return;
        }
        let is_closed = piece.text.ends_with([']', '}', ')', '"']);
        let is_half = piece.text.starts_with(['[', '{', '(', '"']) && !is_closed;
        let error = match other {
            Other::NearMiss(error, _) if !is_half => error.clone(),
            Other::Omission => Cause::Abbreviated.into(),
            Other::Prose(Prose { values: 1 | 2, .. }) => Cause::HalfMove.into(),
            _ => ReadError::from(if is_half { Cause::HalfMove } else { Cause::Stray }),
        };
        let block = self.block(true, piece);
        block.unread += 1;
        block.list.fail(error.at(piece.lines.0));
    }

    fn take_other(&mut self, other: &Other, piece: Piece) {
        let (line, mut other, mut intro) = (piece.lines.0, other.clone(), piece.text);
        let is_row = self.last_move().is_some_and(|last| last.form.is_row());
        let touches = !self.gap.interrupts && self.open.iter().any(|it| it.lines.1 + 1 == line);
        let touches_rows = touches && is_row;
        match (&mut other, self.open.as_mut().filter(|block| !block.list.moves.is_empty())) {
            (Other::Omission, Some(_)) if !self.gap.interrupts => {
                return self.block(true, piece).list.fail(Cause::Abbreviated.at(line));
            }
            // Rows of digits that touch a picture are a part of it.
            (Other::Picture, _) if touches_rows && rule("digits-above-a-picture") => {
                self.gap = self.open.take().map(|block| block.gap).unwrap_or_default();
            }
            (Other::Prose(Prose { item: Some(step), .. }), Some(block)) => {
                let is_next = block.steps.1.is_some_and(|last| step.checked_sub(1) == Some(last));
                block.list.is_open |= is_next && rule("unread-next-step");
            }
            (Other::NearMiss(error, moves), _) => {
                *error = error.clone().at(line);
                moves.iter_mut().for_each(|raw| raw.line = line);
                // What such a line announces stands before its move.
                intro = intro.split(':').next().unwrap_or(intro);
            }
            _ => {}
        }
        self.introduce(intro);
        self.gap.add(other, piece.text, line);
    }

    /// A label with no move of its own is the start of a lost one.
    fn drop_label(&mut self) {
        if let Some((_, line)) = self.label.take() {
            self.gap.add(Topic::Opening.into(), "", line);
        }
    }
}

/// Whether the numbers start again at 1. The depths of a recursion may fall to 1 at any time.
#[inline]
fn restarts(block: &Block, first: &RawMove, line: u32) -> bool {
    let moves = &block.list.moves;
    let falls = first.number() == Some(1) && moves.last().and_then(RawMove::number) > Some(1);
    let is_apart = line - 1 > block.lines.1;
    let has_counted = block.steps.1.is_some() && moves.len() > 2;
    // Disks 1, 2 and 3 may well move in a row.
    let is_sure = is_apart && has_counted || first.step().is_some() && (is_apart || has_counted);
    falls && is_sure && rule("steps-start-again")
}
