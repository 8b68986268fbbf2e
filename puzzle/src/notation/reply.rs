//! The part that one line plays in a reply of free text.

use super::brackets::opens_twice;
use super::clause::{Meaning, Written};
use super::line::{Before, Reading};
use super::scan::Line;
use super::unreadable::Cause;
use super::vocabulary::{Key, Token};

#[rustfmt::skip]
const ANNOUNCEMENTS: [&str; 10] = [
    "final answer", "final solution", "correct answer", "answer is", "correction", "corrected",
    "最终答案", "答案是", "答え", "정답",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Moves within a sentence, or one that seems a remark. These count only for want of more.
    Quoted,
    Sentences,
    Structured,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// Blank, a comment or a board: it neither adds to a list nor ends one.
    Neutral,
    /// The number of the move that follows.
    Label(u32),
    Fence,
    Header,
    Moves(Rank),
    /// Moves within a sentence about them.
    Quoted,
    /// The numbered move before, said again.
    Echo,
    /// Half a move or an ellipsis, which spoils the list that it stands by.
    Flaw,
    /// A step of a plan: `Move 2 disks from A to B`.
    Plan,
    OtherTable,
    Prose,
}

/// A line, and all that was made of it.
pub(super) struct Seen<'a> {
    pub line: Line<'a>,
    pub reading: Reading,
    pub tokens: &'a [Token],
    pub moves: &'a [Written],
}

impl Seen<'_> {
    /// The part that the line plays, taken alone.
    pub fn part(&self) -> Part {
        let Reading { meaning, wording, .. } = self.reading;
        let sets_out_as_move = wording.has_verb && wording.lead_in == 0;
        let is_abbreviated = meaning == Meaning::Broken(Cause::Abbreviated);
        let is_bare = wording.words == 0 && !wording.title && !wording.several;
        let is_heading = self.line.text.trim_start().starts_with("##");
        match meaning {
            _ if self.line.is_fence() => Part::Fence,
            _ if is_heading => self.heading_step().map_or(Part::Prose, Part::Label),
            Meaning::Label => self.first_number().map_or(Part::Neutral, Part::Label),
            Meaning::Nothing | Meaning::Board => Part::Neutral,
            Meaning::Header => Part::Header,
            _ if !self.moves.is_empty() && self.is_quoted() => Part::Quoted,
            _ if !self.moves.is_empty() => Part::Moves(self.rank()),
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
            Meaning::Prose if self.is_table_row() && wording.counts => Part::OtherTable,
            Meaning::Broken(_) | Meaning::Count(_) if is_bare || sets_out_as_move => Part::Flaw,
            _ => Part::Prose,
        }
    }

    fn is_quoted(&self) -> bool {
        let Reading { wording, structured, text_before, text_after, .. } = self.reading;
        if !structured {
            let sets_out_as_move = wording.has_verb && wording.lead_in == 0;
            return wording.lead_in > 0 && wording.words > 1
                || wording.words > 2 && !sets_out_as_move;
        }
        // `First move: [1, 0, 2]`, as against `Move 7: [1, 0, 2]`.
        let is_lone_triple = matches!(self.moves, [only] if only.step.is_none() && only.is_triple);
        let is_cited = is_lone_triple
            && text_before.is_none()
            && wording.has_verb
            && self.tokens.contains(&Token::Colon);
        text_before == Some(Before::Prose) || text_after || is_cited
    }

    pub fn rank(&self) -> Rank {
        if self.reading.structured || self.moves.is_empty() && self.is_nested() {
            Rank::Structured
        } else {
            Rank::Sentences
        }
    }

    /// `3. A -> C` and `Move 3: A -> C` are both step 3.
    pub fn step(&self, written: &Written) -> Option<u32> {
        written
            .step
            .or(written.lead.filter(|_| written.lead_has_colon && self.reading.wording.has_verb))
    }

    pub fn announces_answer(&self) -> bool {
        let may_have_words = self.reading.wording.words > 0 || self.moves.is_empty();
        may_have_words && {
            let text = self.line.text.to_ascii_lowercase();
            ANNOUNCEMENTS.iter().any(|words| text.contains(words))
        }
    }

    pub fn is_attempt_at_moves(&self) -> bool {
        self.reading.wording.has_direction || self.is_nested()
    }

    /// It has the brackets or the arrows of a list, whether or not its moves can be read.
    pub fn has_shape_of_list(&self) -> bool {
        let opens = |at: usize| self.tokens[at] == Token::Open(b'[') && self.has_row_at(at + 1);
        (0..self.tokens.len()).any(opens)
            || self.tokens.iter().filter(|token| **token == Token::Arrow).count() > 1
    }

    /// A bracket list starts the line, or follows `moves =`. It may have opened on the line before.
    pub fn sets_out_list(&self, is_open: bool) -> bool {
        match self.tokens {
            [Token::Key(Key::Moves), Token::Colon, Token::Open(b'['), ..] => self.has_row_at(3),
            [Token::Open(b'['), ..] if self.has_row_at(1) => true,
            _ => is_open && self.has_row_at(0),
        }
    }

    /// Brackets that open on data, and not on the variables of a program or the names of a format.
    fn has_row_at(&self, at: usize) -> bool {
        matches!(
            self.tokens.get(at..at + 2),
            Some([Token::Open(_), Token::Number(_) | Token::Quote])
        )
    }

    /// One move with words around it, or `[3, 2, 1]`, which may be the disks on a peg.
    pub fn is_slight(&self) -> bool {
        match self.moves {
            [only] if only.width > 0 && self.line.has_brackets && !self.is_nested() => {
                only.to > 0
                    && only.from > only.to
                    && only.lead.is_none_or(|first| first > only.from)
            }
            _ => {
                self.reading.wording.words > 0
                    && !self.reading.structured
                    && !self.announces_answer()
            }
        }
    }

    pub fn is_nested(&self) -> bool {
        opens_twice(self.tokens)
    }

    pub fn is_table_row(&self) -> bool {
        self.tokens.first() == Some(&Token::Delimiter(b'|'))
    }

    fn has(&self, pair: [Token; 2]) -> bool {
        self.tokens.windows(2).any(|two| two == pair)
    }

    fn first_number(&self) -> Option<u32> {
        self.tokens
            .iter()
            .find_map(|token| if let Token::Number(number) = token { Some(*number) } else { None })
    }

    /// `### Step 3`, which the scanner takes for a comment.
    fn heading_step(&self) -> Option<u32> {
        let text = self.line.text.to_ascii_lowercase();
        let text = text.trim_matches(|c: char| c.is_whitespace() || "#*:步".contains(c));
        ["step", "move", "第"].iter().find_map(|word| text.strip_prefix(word)?.trim().parse().ok())
    }
}
