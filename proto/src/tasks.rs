//! Tasks, to and from the wire.

use hanoi_puzzle::tasks::{Split, Task, TaskRequest};

use crate::v1;

impl From<&TaskRequest> for v1::GenerateTasksRequest {
    fn from(request: &TaskRequest) -> Self {
        let mut puzzle = v1::Puzzle::from(&request.puzzle);
        puzzle.disks = request.disks.as_ref().map(|disks| *disks.start()).or(puzzle.disks);
        let (least, most) = request
            .distance
            .as_ref()
            .map(|range| (range.start().to_string(), range.end().to_string()))
            .unzip();
        let split = match request.split {
            Some(Split::Train) => v1::Split::Train,
            Some(Split::Test) => v1::Split::Test,
            None => v1::Split::Unspecified,
        };
        Self {
            puzzle: Some(puzzle),
            max_disks: request.disks.as_ref().map_or(0, |disks| *disks.end()),
            count: request.count,
            seed: request.seed,
            min_distance: least.unwrap_or_default(),
            max_distance: most.unwrap_or_default(),
            split: split.into(),
            skip: 0,
        }
    }
}

impl From<Task> for v1::Task {
    fn from(Task { id, puzzle, prompt, answer, optimal }: Task) -> Self {
        Self { id, puzzle: Some((&puzzle).into()), prompt, answer, optimal: optimal.to_string() }
    }
}

impl v1::Task {
    /// The task, unless the message is malformed.
    pub fn task(self) -> Option<Task> {
        let (puzzle, optimal) = (self.puzzle?.resolve().ok()?, self.optimal.parse().ok()?);
        Some(Task { id: self.id, puzzle, prompt: self.prompt, answer: self.answer, optimal })
    }
}
