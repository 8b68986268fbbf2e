//! The tree of a solver's calls, laid out with its moves in order from left to right.

use super::SolverState;
use super::code::Code;
use super::steps::{StepKind, Steps};
use crate::piece::Move;

/// The most moves of a tree: 8 disks under classic rules, and 5 under adjacent ones.
pub const MOST_TREE_MOVES: usize = 255;

/// The calls and the moves of a solver, in the order in which they begin.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CallTree {
    /// A call for no disks is left out, and a task of one disk is only its move.
    pub nodes: Vec<TreeNode>,
}

/// A call, or a move that a call makes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeNode {
    /// `solve(2, A, B)`, `disks 1-2, A to B`, or for a move `A→B`.
    pub label: String,
    /// The move, if it is one.
    pub played: Option<Move>,
    /// The index of the call that it belongs to.
    pub parent: Option<usize>,
    /// How many calls are above it.
    pub depth: usize,
    /// Where its middle stands. The first move is at 0, the next at 1, and so on.
    pub column: f64,
    /// The first and the last step during which it is under way, from 1.
    pub steps: (usize, usize),
}

impl CallTree {
    /// `None` if there are more than [`MOST_TREE_MOVES`] moves. `three-stacks` has no calls to draw,
    /// so its tree is empty.
    pub fn of(steps: Steps) -> Option<Self> {
        let has_calls = steps.code() != Code::ThreeStacks;
        // The calls under way: the index of each one's node, its depth, and its first move's column.
        let (mut nodes, mut open) = (Vec::<TreeNode>::new(), Vec::<(usize, usize, usize)>::new());
        let mut moves = 0;
        for (number, step) in (1..).zip(steps) {
            let is_call = step.kind == StepKind::Call;
            open.retain(|(_, depth, _)| *depth < step.depth || *depth == step.depth && !is_call);
            let node = |label, played| TreeNode {
                label,
                played,
                parent: open.last().map(|(index, ..)| *index),
                depth: open.len(),
                column: moves as f64,
                steps: (number, number),
            };
            if let StepKind::Move(played) = step.kind {
                nodes.push(node(format!("{}→{}", played.from, played.to), Some(played)));
                moves = Some(moves + 1).filter(|moves| *moves <= MOST_TREE_MOVES)?;
            } else if let Some(label) = call_label(&step.state).filter(|_| is_call) {
                nodes.push(node(label, None));
                open.push((nodes.len() - 1, step.depth, moves));
            }
            for (index, _, first) in &open {
                nodes[*index].column = (first + moves.max(first + 1) - 1) as f64 / 2.0;
                nodes[*index].steps.1 = number;
            }
        }
        nodes.retain(|_| has_calls);
        Some(Self { nodes })
    }
}

fn call_label(state: &SolverState) -> Option<String> {
    match state {
        SolverState::Calls(calls) => {
            calls.last().filter(|it| it.disks > 0).map(ToString::to_string)
        }
        SolverState::Tasks { taken, .. } if taken.smallest < taken.largest => Some(format!(
            "disks {}-{}, {} to {}",
            taken.smallest, taken.largest, taken.from, taken.to
        )),
        _ => None,
    }
}
