//! A text that has been read, and waits for the referee.

use std::sync::Arc;

use super::judgement::Judgement;
use super::suggestion::{self, Suggestion};
use super::verdict::{Candidate, Grade};
use crate::check::{Checker, Outcome};
use crate::notation::{
    self, Cause, MoveList, Note, OptionsError, ReadError, ReadList, ReadOptions,
};
use crate::piece::Peg;
use crate::position::Position;
use crate::puzzle::Puzzle;
use crate::solve::Guide;

/// The most lists that a grade reports as candidates. It keeps the last.
pub const MOST_CANDIDATES: usize = 1000;

/// The lists of a text. Judge each of its [`questions`](Self::questions), then
/// [`conclude`](Self::conclude).
#[derive(Debug)]
pub struct Reading {
    puzzle: Puzzle,
    /// The puzzle once for each goal that would do.
    goals: Vec<Puzzle>,
    answer: SharedList,
    candidates: Option<Vec<(SharedList, Candidate)>>,
    /// Other ways to read the text. `None` if no suggestions are wanted at all.
    suggestions: Option<Vec<Suggestion>>,
    notes: Vec<Note>,
    /// Only the next move is asked for.
    next_move: bool,
}

#[derive(Debug)]
struct SharedList {
    moves: Arc<MoveList>,
    error: Option<ReadError>,
    first_wrong_board: Option<u64>,
}

impl From<ReadList> for SharedList {
    fn from(ReadList { moves, error, first_wrong_board }: ReadList) -> Self {
        Self { moves: Arc::new(moves), error, first_wrong_board }
    }
}

impl Reading {
    /// Reads `text`. It fails only if the options do not fit the puzzle.
    pub fn new(puzzle: &Puzzle, text: &str, options: &ReadOptions) -> Result<Self, OptionsError> {
        let mut reading = Self::without_suggestions(puzzle, text, options)?;
        let SharedList { moves, error, .. } = &reading.answer;
        let cause = error.as_ref().map(|error| error.cause);
        reading.suggestions = Some(suggestion::for_reading(puzzle, text, options, moves, cause));
        Ok(reading)
    }

    pub(super) fn without_suggestions(
        puzzle: &Puzzle,
        text: &str,
        options: &ReadOptions,
    ) -> Result<Self, OptionsError> {
        options.check(puzzle)?;
        let notation::ReadText { answer, all, left_out, .. } =
            notation::read_text(text, puzzle, options);
        let candidates = all.into_iter().map(|found| {
            let grade = Grade::unread(None, Cause::NoMoves.into());
            (
                found.list.into(),
                Candidate {
                    grade,
                    lines: found.lines,
                    offset: found.offset,
                    thinking: found.is_thinking,
                    chosen: found.is_answer,
                },
            )
        });
        Ok(Self {
            goals: goals(puzzle, options.to_any),
            candidates: options.all_answers.then(|| candidates.collect()),
            notes: Vec::from_iter((left_out > 0).then_some(Note::CandidatesLeftOut(left_out))),
            next_move: options.next_move,
            ..Self::of_answer(puzzle, answer)
        })
    }

    /// A text that could not be had at all. Its grade still says how many moves are needed.
    pub fn unread(puzzle: &Puzzle, error: ReadError) -> Self {
        Self::of_answer(puzzle, ReadList { error: Some(error), ..ReadList::default() })
    }

    fn of_answer(puzzle: &Puzzle, answer: ReadList) -> Self {
        Self {
            puzzle: *puzzle,
            goals: vec![*puzzle],
            answer: answer.into(),
            candidates: None,
            suggestions: None,
            notes: Vec::new(),
            next_move: false,
        }
    }

    /// The moves of the answer or, if it is unreadable, those before the trouble.
    pub fn moves(&self) -> &Arc<MoveList> {
        &self.answer.moves
    }

    /// What the referee has to judge.
    pub fn questions(&self) -> impl Iterator<Item = (&Puzzle, &Arc<MoveList>)> {
        let lists = std::iter::once(&self.answer)
            .chain(self.candidates.iter().flatten().map(|(list, _)| list));
        lists.flat_map(|list| self.goals.iter().map(move |goal| (goal, &list.moves)))
    }

    /// The grade, from a referee in this process. `guide` is that of the text's puzzle.
    pub fn judge(&self, guide: &Guide) -> Grade {
        let judgements = self.questions().map(|(puzzle, moves)| {
            let mut checker = Checker::new(guide.for_puzzle(puzzle));
            checker.feed(moves.attempts());
            checker.verdict().into()
        });
        self.conclude(judgements.collect())
    }

    /// The grade, from the judgement of each question, in order.
    pub fn conclude(&self, judgements: Vec<Judgement>) -> Grade {
        let mut judgements = judgements.into_iter();
        let mut grade = |list: &SharedList| {
            let judged = Judgement::of_nearest(
                judgements.by_ref().take(self.goals.len()).collect(),
                &list.moves,
            );
            let grade = list.grade(self.puzzle, judged);
            if self.next_move { grade.of_next_move() } else { grade }
        };
        let mut answer = grade(&self.answer);
        answer.candidates = self.candidates.as_ref().map(|all| {
            all.iter()
                .map(|(list, candidate)| Candidate { grade: grade(list), ..candidate.clone() })
                .collect()
        });
        answer.add_notes(&self.notes);
        let Some(suggestions) = &self.suggestions else { return answer };
        if !self.next_move && answer.outcome().is_some_and(|outcome| outcome != Outcome::Solved) {
            answer.suggestions =
                suggestion::for_puzzle(&self.puzzle, self.goals.len() > 1, self.moves());
        }
        answer.suggestions.extend_from_slice(suggestions);
        answer
    }
}

impl SharedList {
    fn grade(&self, puzzle: Puzzle, judged: Option<Judgement>) -> Grade {
        let unread =
            Grade::unread(Some(puzzle), self.error.clone().unwrap_or(Cause::NoMoves.into()));
        let Some(judged) = judged else { return unread };
        let known = Grade {
            optimal: judged.optimal,
            optimal_certainty: judged.optimal_certainty,
            first_detour_line: judged.first_detour.and_then(|index| self.moves.line_of(index)),
            first_wrong_board: self.first_wrong_board,
            ..unread
        };
        match self.error {
            Some(_) => {
                Grade { partial: (self.moves.attempts().len() > 0).then_some(judged), ..known }
            }
            None => {
                let mut grade = Grade { result: Ok(judged), ..known };
                grade.add_notes(self.moves.typed_notes());
                grade
            }
        }
    }
}

/// The puzzle once for each goal that would do.
pub(crate) fn goals(puzzle: &Puzzle, to_any: bool) -> Vec<Puzzle> {
    let others =
        Peg::all(puzzle.pegs()).rev().filter(|peg| Some(*peg) != puzzle.start().tower_peg());
    let toward =
        |peg| Puzzle { goal: Position::tower(puzzle.pegs(), puzzle.disks(), peg), ..*puzzle };
    if to_any { others.map(toward).collect() } else { vec![*puzzle] }
}
