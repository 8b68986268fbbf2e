//! `ExplainSolution`.

use hanoi_proto::v1;
use hanoi_puzzle::trace::{CallTree, SolverStep, StateRow, StepKind, Steps, TreeNode};
use hanoi_puzzle::{Algorithm, Puzzle};

use super::context::{Call, Handlers};
use super::fields::known;
use crate::error::Error;

impl Handlers {
    pub(super) async fn explain(
        &self,
        Call { share, .. }: Call,
        request: v1::ExplainSolutionRequest,
    ) -> Result<v1::ExplainSolutionResponse, Error> {
        let algorithm = match known::<v1::Algorithm>("algorithm", request.algorithm)? {
            v1::Algorithm::Unspecified => Algorithm::Recursive,
            named => named.into(),
        };
        let puzzle = request.puzzle.unwrap_or_default().resolve()?;
        let steps = Steps::new(algorithm, &puzzle)?;
        share.slice(move || explanation(&puzzle, steps)).await?.ok_or(Error::TooLongToExplain)
    }
}

/// The tree comes first, since it gives up on a long solution.
fn explanation(puzzle: &Puzzle, steps: Steps) -> Option<v1::ExplainSolutionResponse> {
    let (tree, code) = (CallTree::of(steps.clone())?, steps.code());
    let steps: Vec<SolverStep> = steps.collect();
    Some(v1::ExplainSolutionResponse {
        puzzle: Some(puzzle.into()),
        idea: code.idea().to_owned(),
        code: code.lines().map(str::to_owned).collect(),
        state_title: code.state_title().to_owned(),
        steps: steps.iter().enumerate().map(|(at, own)| step(own, &steps[at..])).collect(),
        tree: tree.nodes.into_iter().map(node).collect(),
    })
}

fn step(step: &SolverStep, from_here: &[SolverStep]) -> v1::SolverStep {
    let row = |StateRow { text, is_current, .. }| v1::StateRow { text, current: is_current };
    v1::SolverStep {
        text: step.sentence(),
        r#move: step.kind.played().map(Into::into),
        first_line: step.lines.start as u32 + 1,
        last_line: step.lines.end as u32,
        state: step.rows().into_iter().map(row).collect(),
        length: StepKind::count_over(from_here.iter().map(|it| (it.kind, it.depth))) as u32,
    }
}

fn node(TreeNode { label, played, parent, depth, column, steps, .. }: TreeNode) -> v1::TreeNode {
    v1::TreeNode {
        label,
        r#move: played.map(Into::into),
        parent: parent.map(|index| index as u32),
        depth: depth as u32,
        column,
        first_step: steps.0 as u32,
        last_step: steps.1 as u32,
    }
}
