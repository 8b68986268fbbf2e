//! Marking a program by what it printed at several sizes. Running it is the caller's job.

mod diagnosis;
mod feedback;
mod run;

use std::sync::Arc;

use serde::Serialize;

pub use self::diagnosis::Diagnosis;
pub use self::run::{End, Run};
use crate::grade::grade;
use crate::notation::{
    Cause, DiskNumbers, MoveList, OptionsError, ReadError, ReadOptions, read_as_written,
};
use crate::puzzle::Puzzle;
use crate::solve::Guide;
use crate::text::excerpt;

/// Fewer moves show no notation.
const FEWEST_TO_LEARN_FROM: usize = 3;

/// The marks of one program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// How many sizes it solved.
    pub solved: usize,
    /// Its mistake, where the moves prove it.
    pub diagnosis: Option<Diagnosis>,
    /// Two or three sentences for its author, which never give the solution.
    pub feedback: String,
    /// From the smallest size to the largest.
    pub runs: Vec<Run>,
}

impl Marks {
    /// The marks of a program that could not be built, for the reason in `stderr`.
    pub fn unbuilt(stderr: &str) -> Self {
        Self { solved: 0, diagnosis: None, feedback: feedback::unbuilt(stderr), runs: Vec::new() }
    }
}

/// Takes the runs of one program, from the largest size down.
#[derive(Debug)]
pub struct Marker {
    options: ReadOptions,
    runs: Vec<Run>,
}

impl Marker {
    /// A marker that reads with these options.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, runs: Vec::new() }
    }

    /// Judges what the program printed for the guide's puzzle. The first output that is long enough
    /// shows the notation for all the later ones.
    pub fn add(
        &mut self,
        guide: &Guide,
        stdout: &str,
        end: End,
        stderr: &str,
    ) -> Result<(), OptionsError> {
        let puzzle = guide.puzzle();
        // A program that is cut short may have half a move in its buffer.
        let cut = stdout.rfind('\n').filter(|_| end.was_stopped());
        let stdout = cut.map_or(stdout, |end| &stdout[..=end]);
        // The names of the largest size's disks serve the smaller sizes too.
        self.options.disk_names.truncate(puzzle.disks().into());
        if self.options.learnt.is_none() && counts_disks_from_0(stdout, puzzle, &self.options) {
            self.options.disk_numbers = DiskNumbers::FromZero;
        }
        let verdict = grade(guide, stdout, &self.options)?;
        let (read, learnt) = read_as_written(stdout, puzzle, &self.options);
        if self.options.learnt.is_none() && read.moves.attempts().len() >= FEWEST_TO_LEARN_FROM {
            self.options.learnt = Some(Arc::new(learnt));
        }
        self.runs.push(Run {
            disks: puzzle.disks(),
            verdict,
            end,
            stderr: (end == End::Crashed).then(|| stderr.to_owned()),
            goals: crate::grade::goals(puzzle, self.options.to_any),
            is_whole: end == End::Exited && read.is_whole(),
            moves: read.moves,
            last_line: excerpt(stdout.trim_end().lines().next_back().unwrap_or_default()),
        });
        Ok(())
    }

    /// The marks for all the runs.
    pub fn finish(mut self) -> Marks {
        self.runs.sort_by_key(|run| run.disks);
        let mistake = diagnosis::find(&self.runs);
        let feedback = feedback::of(&self.runs, mistake);
        self.runs.iter_mut().for_each(|run| run.moves = MoveList::default());
        let solved = self.runs.iter().filter(|run| run.is_solved()).count();
        Marks { solved, diagnosis: mistake.map(|it| it.diagnosis()), feedback, runs: self.runs }
    }
}

/// One option cannot serve a whole class, so the numbers decide: there is a disk 0, and none that
/// would be too large in that numbering. A base case that goes one call too far has both.
fn counts_disks_from_0(stdout: &str, puzzle: &Puzzle, options: &ReadOptions) -> bool {
    let read = |disk_numbers| {
        read_as_written(stdout, puzzle, &ReadOptions { disk_numbers, ..options.clone() }).0
    };
    let is_unknown_disk = |error: &ReadError| error.cause == Cause::UnknownDisk;
    if options.disk_numbers != DiskNumbers::FromOne
        || !read(DiskNumbers::FromOne).error.as_ref().is_some_and(is_unknown_disk)
    {
        return false;
    }
    let from_0 = read(DiskNumbers::FromZero);
    !from_0.error.as_ref().is_some_and(is_unknown_disk)
        && from_0.moves.attempts().all(|it| it.disk <= Some(puzzle.disks().into()))
}
