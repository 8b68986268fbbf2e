//! Test sets: different puzzles of chosen sizes and lengths, each with a prompt and an answer.
//!
//! The puzzles that fit a request are counted and numbered, and a seed shuffles the numbers. So
//! none is drawn in vain, none repeats, and each is as likely as any other.
//!
//! A seed gives the same tasks in every release: nothing here that affects them may change.

mod custom_id;
mod format;
mod many_pegs;
mod one_size;
mod prompt;
mod question;
mod request;
mod shuffle;
mod split;
mod statement;
mod task;
mod three_pegs;

pub use self::custom_id::CustomId;
pub(crate) use self::format::MOVE_TEMPLATE;
pub use self::format::{AnswerFormat, LONGEST_ANSWER};
use self::one_size::OneSize;
pub use self::prompt::{Prompt, PromptError};
pub use self::question::{MOST_SAMPLES, Question};
pub use self::request::{MOST_TASKS, TaskError, TaskRequest, parse_range};
pub use self::split::Split;
pub use self::statement::statement;
pub use self::task::Task;
use crate::solve::{Guide, Tables};

/// The most that counting keeps for each disk of each size, with no range of distances and with one.
const BYTES_PER_DISK: usize = 2 << 10;
const BYTES_PER_DISK_IN_RANGE: usize = 48 << 10;

/// What [`Tasks::new`] does, in steps of about a millisecond, so that a caller can share its time or stop.
pub struct TaskSearch {
    request: TaskRequest,
    /// The `disks` of the sizes that have not been begun, the next one last.
    waiting: Vec<Option<u32>>,
    counting: Option<OneSize>,
    counted: Vec<OneSize>,
}

impl TaskSearch {
    /// Finds every fault of `request` but that of too few tasks.
    pub fn new(request: &TaskRequest) -> Result<Self, TaskError> {
        let waiting = request.checked_sizes()?.into_iter().rev().collect();
        Ok(Self { request: request.clone(), waiting, counting: None, counted: Vec::new() })
    }

    /// Gives the tasks after the last step. A step also builds any table that `tables` lacks.
    pub fn step(&mut self, tables: &Tables) -> Result<Option<Tasks>, TaskError> {
        if let Some(size) = &mut self.counting {
            if size.count_some(&self.request)? {
                self.counted.extend(self.counting.take());
            }
        } else if let Some(disks) = self.waiting.pop() {
            self.counting = Some(OneSize::uncounted(&self.request, disks, tables)?);
        } else {
            return Ok(Some(Tasks { sizes: self.counted.drain(..).rev().collect() }));
        }
        Ok(None)
    }

    /// Before the first step: a bound on the memory that the search and its tasks hold, without tables.
    pub fn most_bytes(&self) -> usize {
        let has_range =
            self.request.distance.as_ref().is_some_and(|range| *range != (1..=u128::MAX));
        let bytes_per_disk = if has_range { BYTES_PER_DISK_IN_RANGE } else { BYTES_PER_DISK };
        self.disks().map(|disks| disks as usize * bytes_per_disk).sum()
    }

    /// Before the first step: a bound on the length of any task's answer.
    pub fn longest_answer_bytes(&self) -> usize {
        // No solution visits a position twice, and more pegs only shorten it.
        let positions = 3_u128.saturating_pow(self.disks().max().unwrap_or(0));
        let asked = self.request.distance.as_ref().map_or(u128::MAX, |range| *range.end());
        positions.min(asked).min(LONGEST_ANSWER) as usize * "Move disk 64 from A to B\n".len()
    }

    fn disks(&self) -> impl Iterator<Item = u32> {
        let own = self.request.puzzle.resolve().map_or(0, |puzzle| puzzle.disks().into());
        self.waiting.iter().map(move |disks| disks.unwrap_or(own))
    }
}

/// The tasks of a request, made as they are read, from the fewest disks to the most.
pub struct Tasks {
    /// The last is read first.
    sizes: Vec<OneSize>,
}

impl Tasks {
    /// Checks that there are enough tasks of every size. On many pegs this may build tables.
    pub fn new(request: &TaskRequest, tables: &Tables) -> Result<Self, TaskError> {
        let mut search = TaskSearch::new(request)?;
        loop {
            if let Some(tasks) = search.step(tables)? {
                return Ok(tasks);
            }
        }
    }

    /// How many are still to come.
    pub fn remaining(&self) -> u64 {
        self.sizes.iter().map(|size| size.left).sum()
    }

    fn next_puzzle(&mut self) -> Option<Guide> {
        while self.sizes.pop_if(|size| size.left == 0).is_some() {}
        let size = self.sizes.last_mut()?;
        size.left -= 1;
        size.draw().map(|puzzle| size.guide.for_puzzle(&puzzle))
    }

    /// Passes over `count` tasks without writing their answers.
    pub fn pass_over(&mut self, count: u64) {
        (0..count).map_while(|_| self.next_puzzle()).for_each(drop);
    }
}

impl Iterator for Tasks {
    type Item = Task;

    fn next(&mut self) -> Option<Task> {
        self.next_puzzle().map(|guide| Task::new(&guide))
    }
}
