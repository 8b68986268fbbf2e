//! Carries out the player's orders, one at a time and in order.

use std::collections::VecDeque;

use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::text::escape;
use hanoi_puzzle::{Algorithm, Move, Step};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::failure::{Failure, Result};
use hanoi_client::remote::{Remote, SolutionStream};

/// Enough for any tower on four pegs or more, which cannot be solved afresh from halfway.
const PLAN_MOVES: u128 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Move(Step),
    Undo,
    Hint,
    /// Play the solver's next move.
    Solve,
}

/// Each order gets one.
#[derive(Clone, Debug)]
pub enum Report {
    /// The session has reached this revision.
    Done(u64),
    Hint(Move),
    Refused(String),
}

pub async fn serve(
    remote: Remote,
    id: String,
    mut orders: UnboundedReceiver<Order>,
    reports: UnboundedSender<Report>,
) {
    let mut agent = Agent { remote, id, plan: VecDeque::new(), planned_at: 0 };
    while let Some(order) = orders.recv().await {
        let report = agent.carry_out(order).await;
        let _ = reports.send(report.unwrap_or_else(|failure| Report::Refused(failure.to_string())));
    }
}

struct Agent {
    remote: Remote,
    id: String,
    plan: VecDeque<Step>,
    /// The revision that the plan goes on from.
    planned_at: u64,
}

impl Agent {
    async fn carry_out(&mut self, order: Order) -> Result<Report> {
        match order {
            Order::Move(step) => self.play(step, None).await,
            Order::Undo => {
                Ok(Report::Done(self.remote.undo(&self.id, 1, None).await?.session.revision))
            }
            Order::Hint => Ok(Report::Hint(self.remote.hint(&self.id).await?)),
            Order::Solve => self.solve().await,
        }
    }

    async fn play(&self, step: Step, expected_revision: Option<u64>) -> Result<Report> {
        let sent = self.remote.submit(&self.id, [step.into()], expected_revision).await?;
        let done = Report::Done(sent.snapshot.session.revision);
        Ok(sent.refusal.map_or(done, |refusal| Report::Refused(escape(&refusal.message))))
    }

    async fn solve(&mut self) -> Result<Report> {
        let revision = self.remote.get(&self.id).await?.session.revision;
        if self.plan.is_empty() || self.planned_at != revision {
            self.plan.clear();
            let source = Source::SessionId(self.id.clone());
            let mut solution =
                SolutionStream::open(&self.remote, source, Algorithm::Auto, 0, Some(PLAN_MOVES))
                    .await?;
            while let Some(bytes) = solution.next().await? {
                let steps: Option<Vec<Step>> = bytes.iter().copied().map(Step::from_byte).collect();
                self.plan.extend(steps.ok_or_else(Failure::bad_reply)?);
            }
        }
        let Some(step) = self.plan.pop_front() else { return Ok(Report::Done(revision)) };
        let played = self.play(step, Some(revision)).await;
        match played {
            Ok(Report::Done(reached)) => self.planned_at = reached,
            _ => self.plan.clear(),
        }
        played
    }
}
