//! What `--json` prints. Scripts depend on these names: add keys, and never change one.

use hanoi_proto::v1;
use hanoi_puzzle::Reason;
use hanoi_puzzle::grade::Grade;
use hanoi_puzzle::trace::{SolverState, SolverStep};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::describe;
use hanoi_client::remote::Snapshot;

#[derive(Serialize)]
pub struct Move {
    disk: u32,
    from: u32,
    to: u32,
}

impl From<&v1::Move> for Move {
    fn from(played: &v1::Move) -> Self {
        Self { disk: played.disk, from: played.from_peg, to: played.to_peg }
    }
}

impl From<hanoi_puzzle::Move> for Move {
    fn from(played: hanoi_puzzle::Move) -> Self {
        (&v1::Move::from(played)).into()
    }
}

#[derive(Serialize)]
pub struct Explained<'a> {
    #[serde(flatten)]
    played: Move,
    stack: Vec<StackEntry>,
    why: &'a str,
}

#[derive(Serialize)]
#[serde(untagged)]
enum StackEntry {
    Call { disks: u8, from: u8, to: u8, step: u8 },
    Task { smallest: u8, largest: u8, from: u8, to: u8 },
    Step { from: u8, to: u8, reason: Option<Reason> },
}

/// A line of `explain --calls`. A move has the keys that it has without that flag.
#[derive(Serialize)]
pub struct ExplainedStep {
    kind: &'static str,
    #[serde(flatten)]
    played: Option<Move>,
    depth: usize,
    lines: [usize; 2],
    stack: Vec<StackEntry>,
    why: String,
}

impl From<&SolverStep> for ExplainedStep {
    fn from(step: &SolverStep) -> Self {
        let played = step.kind.played();
        Self {
            kind: step.kind.name(),
            played: played.map(Into::into),
            depth: step.depth,
            lines: [step.lines.start + 1, step.lines.end],
            stack: stack(&step.state),
            why: played.map_or_else(|| step.sentence(), |played| step.state.why(played)),
        }
    }
}

impl<'a> Explained<'a> {
    pub fn new(played: hanoi_puzzle::Move, state: &SolverState, why: &'a str) -> Self {
        Self { played: played.into(), stack: stack(state), why }
    }
}

fn stack(state: &SolverState) -> Vec<StackEntry> {
    match state {
        SolverState::Calls(calls) => Vec::from_iter(calls.iter().map(|call| StackEntry::Call {
            disks: call.disks,
            from: call.from.number(),
            to: call.to.number(),
            step: call.step,
        })),
        SolverState::Tasks { waiting, .. } => {
            Vec::from_iter(waiting.iter().map(|task| StackEntry::Task {
                smallest: task.smallest,
                largest: task.largest,
                from: task.from.number(),
                to: task.to.number(),
            }))
        }
        SolverState::Steps(steps) => Vec::from(steps.map(|(step, refusal)| StackEntry::Step {
            from: step.from.number(),
            to: step.to.number(),
            reason: refusal.map(|refusal| refusal.reason()),
        })),
        _ => Vec::new(),
    }
}

#[derive(Serialize)]
pub struct Replayed {
    #[serde(flatten)]
    pub played: Move,
    pub line: Option<u32>,
    pub position: String,
    pub first_detour: bool,
}

#[derive(Serialize)]
pub struct Session<'a> {
    id: &'a str,
    rules: &'static str,
    disks: u8,
    pegs: u8,
    allow_reverse: bool,
    start: String,
    position: &'a str,
    goal: String,
    last_move: Option<Move>,
    legal_moves: Vec<Move>,
    moves: u64,
    revision: u64,
    status: &'static str,
    optimal: Option<&'a str>,
    optimal_certainty: &'static str,
    remaining: Option<&'a str>,
    certainty: &'static str,
    label: &'a str,
    owner: &'a str,
    shared: bool,
    created_at: Option<String>,
    updated_at: Option<String>,
    solved_at: Option<String>,
    /// An older server keeps none.
    stats: Option<Stats>,
    #[serde(flatten)]
    set_work: Option<SetWork>,
}

#[derive(Serialize)]
struct SetWork {
    assigned: bool,
    best_moves: Option<u64>,
}

#[derive(Serialize)]
struct Stats {
    refused: u64,
    undone: u64,
    hints: u64,
    solutions: u64,
}

impl<'a> From<&'a Snapshot> for Session<'a> {
    fn from(Snapshot { session, puzzle, .. }: &'a Snapshot) -> Self {
        Self {
            id: &session.id,
            rules: puzzle.rules().name(),
            disks: puzzle.disks(),
            pegs: puzzle.pegs(),
            allow_reverse: puzzle.allow_reverse(),
            start: puzzle.start().to_string(),
            position: &session.position,
            goal: puzzle.goal().to_string(),
            last_move: session.last_move.as_ref().map(Move::from),
            legal_moves: session.legal_moves.iter().map(Move::from).collect(),
            moves: session.moves,
            revision: session.revision,
            status: describe::status(session.status()),
            optimal: session.optimal.as_deref(),
            optimal_certainty: certainty(session.optimal_certainty()),
            remaining: session.remaining.as_deref(),
            certainty: certainty(session.certainty()),
            label: &session.label,
            owner: &session.owner,
            shared: session.shared,
            created_at: session.created_at.map(|time| time.to_string()),
            updated_at: session.updated_at.map(|time| time.to_string()),
            solved_at: session.solved_at.map(|time| time.to_string()),
            stats: session.stats.map(|stats| Stats {
                refused: stats.refused,
                undone: stats.undone,
                hints: stats.hints,
                solutions: stats.solutions,
            }),
            set_work: session
                .assigned
                .then_some(SetWork { assigned: true, best_moves: session.best_moves }),
        }
    }
}

#[derive(Serialize)]
pub struct Submitted<'a> {
    #[serde(flatten)]
    pub session: Session<'a>,
    pub accepted: u64,
    pub refusal: Option<Refusal<'a>>,
}

#[derive(Serialize)]
pub struct Event<'a> {
    #[serde(flatten)]
    pub session: Session<'a>,
    pub played: Vec<Move>,
    pub undone: u64,
    pub by: &'a str,
}

#[derive(Serialize)]
pub struct Refusal<'a> {
    index: u64,
    reason: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
}

impl<'a> From<&'a v1::Refusal> for Refusal<'a> {
    fn from(refusal: &'a v1::Refusal) -> Self {
        let line = Some(refusal.line).filter(|line| *line > 0);
        Self {
            index: refusal.index,
            reason: refusal.reason().name(),
            message: &refusal.message,
            line,
        }
    }
}

#[derive(Serialize)]
pub struct Length<'a> {
    pub length: &'a str,
    pub certainty: &'static str,
}

#[derive(Serialize)]
pub struct Verdict<'a> {
    pub id: &'a RawValue,
    #[serde(flatten)]
    pub grade: &'a Grade,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<&'a RawValue>,
    #[serde(flatten)]
    pub completion: &'a Completion,
}

/// What is known of how a model's reply came about.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Completion {
    pub model: Option<String>,
    pub tokens: Option<u64>,
    /// It ran out of tokens.
    pub truncated: Option<bool>,
}

pub fn certainty(certainty: v1::Certainty) -> &'static str {
    match certainty {
        v1::Certainty::Exact => "exact",
        v1::Certainty::Presumed => "presumed",
        v1::Certainty::Unknown | v1::Certainty::Unspecified => "unknown",
    }
}
