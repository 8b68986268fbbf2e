//! The moves of a file or a session, judged, for `replay` and `draw` to show.

use std::path::Path;
use std::sync::Arc;

use hanoi_client::remote::Remote;
use hanoi_puzzle::grade::{Judgement, Reading};
use hanoi_puzzle::notation::{MoveList, ReadOptions};
use hanoi_puzzle::text::escape;
use hanoi_puzzle::{Move, Position, Puzzle};

use crate::args::MoveSource;
use crate::failure::{Failure, Result};
use crate::output::note;
use crate::quotes::Quotes;
use crate::{advice, describe, input};

/// They are all held in memory.
const MOST_MOVES: u64 = 1 << 24;

pub struct Recording {
    /// The file's name, or the session's, escaped.
    pub name: String,
    pub puzzle: Puzzle,
    /// The legal moves, up to any refusal.
    pub moves: Vec<Move>,
    pub judged: Judgement,
    pub quotes: Quotes,
    /// Why the rest of the list cannot be read. `judged` is then about the moves before that.
    pub trouble: Option<Failure>,
}

impl Recording {
    /// `None` if the arguments name neither a file nor a session.
    pub async fn load(remote: &Remote, source: &MoveSource) -> Result<Option<Self>> {
        match (&source.session, &source.file) {
            (Some(id), _) => Self::of_session(remote, id).await.map(Some),
            (None, Some(path)) => {
                let mut settings = source.puzzle.settings();
                settings.options = source.reader.options();
                let (puzzle, options) =
                    settings.for_grading().map_err(advice::about_flags).map_err(Failure::usage)?;
                Self::of_file(remote, path, &puzzle, &options).await.map(Some)
            }
            (None, None) => Ok(None),
        }
    }

    /// The position after the legal moves.
    pub fn end(&self) -> Position {
        self.judged.position
    }

    async fn of_session(remote: &Remote, id: &str) -> Result<Self> {
        let (snapshot, mut stream) = remote.history(id).await?;
        check_length(snapshot.session.moves)?;
        let mut moves = Vec::new();
        while (moves.len() as u64) < snapshot.session.moves {
            moves.extend(remote.more_history(&mut stream).await?);
        }
        let list = Arc::new(moves.iter().copied().collect());
        let judged = remote.judge(&snapshot.puzzle, &list).await?;
        let name = describe::session_name(&snapshot.session);
        Ok(Self::new(name, snapshot.puzzle, &list, judged, Quotes::default()))
    }

    /// Reads and judges as `check` does, and gives the same notes and advice.
    async fn of_file(
        remote: &Remote,
        path: &Path,
        puzzle: &Puzzle,
        options: &ReadOptions,
    ) -> Result<Self> {
        let name =
            if path == Path::new("-") { "stdin".into() } else { escape(&path.to_string_lossy()) };
        let unreadable = |error| Failure::usage(format_args!("{name}: {error}"));
        let text = input::read_text(path, options, str::to_owned).map_err(unreadable)?;
        let reading = Reading::new(puzzle, &text, options).map_err(Failure::usage)?;
        let list = reading.moves();
        check_length(list.attempts().len() as u64)?;

        let mut answers = Vec::new();
        for (goal, moves) in reading.questions() {
            answers.push((*goal, remote.judge(goal, moves).await?));
        }
        // Under `--to any` there are several goals, and the nearest is the one to show.
        let nearest =
            answers.iter().min_by_key(|(_, judged)| judged.remaining.unwrap_or(u128::MAX));
        let puzzle = nearest.map_or(*puzzle, |(goal, _)| *goal);
        let mut grade = reading.conclude(answers.into_iter().map(|(_, judged)| judged).collect());
        advice::add_flags(&mut grade);

        let mut advice: Vec<String> =
            grade.suggestions.into_iter().map(|one| one.message).collect();
        advice.dedup();
        let judged = match grade.result {
            Ok(judged) => judged,
            Err(error) => {
                let trouble = advice.iter().fold(unreadable(error), Failure::and);
                let judged = grade.partial.ok_or_else(|| trouble.clone())?;
                let before = Self::new(name, puzzle, list, judged, Quotes::new(text, list));
                return Ok(Self { trouble: Some(trouble), ..before });
            }
        };
        grade
            .notes
            .iter()
            .chain(&advice)
            .for_each(|text| note(format_args!("note: {name}: {text}")));
        Ok(Self::new(name, puzzle, list, judged, Quotes::new(text, list)))
    }

    pub fn new(
        name: String,
        puzzle: Puzzle,
        list: &MoveList,
        judged: Judgement,
        quotes: Quotes,
    ) -> Self {
        let mut state = puzzle.start_state();
        let moves =
            list.attempts().map_while(|attempt| puzzle.play(&mut state, attempt).ok()).collect();
        Self { name, puzzle, moves, judged, quotes, trouble: None }
    }
}

fn check_length(moves: u64) -> Result<()> {
    match moves {
        ..=MOST_MOVES => Ok(()),
        _ => Err(Failure::usage(format_args!(
            "at most {MOST_MOVES} moves can be shown, and there are {moves}; `hanoi check` judges any number"
        ))),
    }
}
