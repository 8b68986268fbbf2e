//! The whole verdict on a text.

use super::judgement::Judgement;
use super::suggestion::Suggestion;
use crate::check::Outcome;
use crate::notation::{Cause, Note, ReadError};
use crate::puzzle::Puzzle;
use crate::solve::Certainty;

/// The verdict on a text, whether or not it could be read. It serializes as `hanoi check --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grade {
    /// What the text was judged against. A bad record may describe no puzzle.
    pub puzzle: Option<Puzzle>,
    /// What the referee makes of the moves, or why there are none to judge.
    pub result: Result<Judgement, ReadError>,
    /// Where the text is unreadable, the judgement of any moves before the trouble.
    pub partial: Option<Judgement>,
    /// The fewest moves from the start, if there is a way and it is known.
    pub optimal: Option<u128>,
    /// How far `optimal` can be trusted.
    pub optimal_certainty: Certainty,
    /// The line of the first move that wasted a step.
    pub first_detour_line: Option<u32>,
    /// The move after which a printed board first differs from the true one.
    pub first_wrong_board: Option<u64>,
    /// Options under which the same text would be read, or solved.
    pub suggestions: Vec<Suggestion>,
    /// What was passed over or assumed.
    pub notes: Vec<String>,
    /// The same notes, for programs.
    pub typed_notes: Vec<Note>,
    /// Every list in the text, if the options asked for them.
    pub candidates: Option<Vec<Candidate>>,
    /// Only the next move was asked for, so a right one counts as solved.
    pub next_move: bool,
}

/// One of the lists in a reply.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The verdict, had this been the answer.
    #[serde(flatten)]
    pub grade: Grade,
    /// Its first and last line, from 1.
    pub lines: (u32, u32),
    /// How many characters of the reply come before it.
    pub offset: usize,
    /// It stands in the thinking, or before the text that the answer must follow.
    pub thinking: bool,
    /// It is the answer.
    pub chosen: bool,
}

impl Grade {
    /// The grade of a text that never reached the reader, for a `cause` such as a bad record.
    pub fn unread(puzzle: Option<Puzzle>, error: ReadError) -> Self {
        Self {
            puzzle,
            result: Err(error),
            partial: None,
            optimal: None,
            optimal_certainty: Certainty::Unknown,
            first_detour_line: None,
            first_wrong_board: None,
            suggestions: Vec::new(),
            notes: Vec::new(),
            typed_notes: Vec::new(),
            candidates: None,
            next_move: false,
        }
    }

    /// The grade of moves that came from no text.
    pub fn of_moves(puzzle: Puzzle, judged: Judgement) -> Self {
        let (optimal, optimal_certainty) = (judged.optimal, judged.optimal_certainty);
        Self {
            result: Ok(judged),
            optimal,
            optimal_certainty,
            ..Self::unread(Some(puzzle), Cause::NoMoves.into())
        }
    }

    pub(super) fn of_next_move(mut self) -> Self {
        if let Ok(judged @ Judgement { outcome: Outcome::Unfinished, accepted: 1, .. }) =
            &mut self.result
            && judged.remaining.is_some_and(|remaining| Some(remaining + 1) == judged.optimal)
        {
            judged.outcome = Outcome::Solved;
        }
        Self { next_move: true, ..self }
    }

    pub(super) fn add_notes(&mut self, notes: &[Note]) {
        self.notes.extend(notes.iter().map(Note::to_string));
        self.typed_notes.extend_from_slice(notes);
    }

    /// How the list ends, unless it is unreadable.
    pub fn outcome(&self) -> Option<Outcome> {
        self.result.as_ref().ok().map(|judged| judged.outcome)
    }

    /// `solved`, `unfinished`, `illegal` or `unreadable`.
    pub fn outcome_name(&self) -> &'static str {
        self.outcome().map_or("unreadable", Outcome::name)
    }

    /// The [score](Judgement::score), which is 0 if the text is unreadable. A bad record has none.
    pub fn score(&self) -> Option<f64> {
        (!self.is_bad_record()).then(|| self.result.as_ref().map_or(0.0, Judgement::score))
    }

    /// Why it is unreadable, if it is.
    pub fn cause(&self) -> Option<Cause> {
        self.result.as_ref().err().map(|error| error.cause)
    }

    /// Whether the fault lies with the caller, and not with the answer.
    pub fn is_bad_record(&self) -> bool {
        self.cause() == Some(Cause::BadRecord)
    }
}
