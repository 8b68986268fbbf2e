//! Carries out the player's orders, one at a time and in order.

use std::collections::VecDeque;

use hanoi_client::remote::{self, ErrorKind, Remote, SolutionStream};
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::{Algorithm, Move, Step};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::advice::WayBack;
use crate::describe;
use crate::failure::Failure;

/// Enough for any tower on four pegs or more, which cannot be solved afresh from halfway.
const PLAN_MOVES: u128 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Step),
    Undo,
    /// Undo every move.
    Restart,
    Hint,
    /// Play the solver's next move.
    Solve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub action: Action,
    /// The revision on the player's screen.
    pub seen_revision: u64,
}

/// Each order gets one.
#[derive(Clone, Debug)]
pub enum Report {
    /// The session has reached this revision.
    Done(u64),
    Hint(Move),
    Refused(String),
    /// Someone else changed the session first.
    Overtaken,
}

pub async fn serve(
    remote: Remote,
    id: String,
    mut orders: UnboundedReceiver<Order>,
    reports: UnboundedSender<Report>,
) {
    let mut agent = Agent { remote, id, own_revision: 0, plan: VecDeque::new(), planned_at: 0 };
    while let Some(order) = orders.recv().await {
        let report = agent.carry_out(order).await.unwrap_or_else(|error| match error.kind {
            ErrorKind::StaleRevision => Report::Overtaken,
            _ => Report::Refused(Failure::from(error).to_string()),
        });
        let _ = reports.send(report);
    }
}

struct Agent {
    remote: Remote,
    id: String,
    /// The latest revision that an order made.
    own_revision: u64,
    plan: VecDeque<Step>,
    /// The revision that the plan goes on from.
    planned_at: u64,
}

impl Agent {
    /// An order may wait minutes for the server. It is meant for the board that the player saw,
    /// after their own earlier orders, so each write expects that revision.
    async fn carry_out(&mut self, order: Order) -> remote::Result<Report> {
        let revision = order.seen_revision.max(self.own_revision);
        match order.action {
            Action::Move(step) => self.play(step, revision).await,
            Action::Undo => self.undo(1, revision).await,
            Action::Restart => match self.remote.get(&self.id).await?.session.moves {
                0 => Ok(Report::Done(revision)),
                moves => self.undo(moves, revision).await,
            },
            Action::Hint => Ok(Report::Hint(self.remote.hint(&self.id).await?)),
            Action::Solve => self.solve(revision).await,
        }
    }

    async fn play(&mut self, step: Step, revision: u64) -> remote::Result<Report> {
        let sent = self.remote.submit(&self.id, [step.into()], Some(revision)).await?;
        self.own_revision = sent.snapshot.session.revision;
        Ok(match sent.refusal {
            Some(refusal) => Report::Refused(describe::why_refused(&refusal, WayBack::Undo)),
            None => Report::Done(self.own_revision),
        })
    }

    async fn undo(&mut self, count: u64, revision: u64) -> remote::Result<Report> {
        self.own_revision =
            self.remote.undo(&self.id, count, Some(revision)).await?.session.revision;
        Ok(Report::Done(self.own_revision))
    }

    async fn solve(&mut self, revision: u64) -> remote::Result<Report> {
        if self.plan.is_empty() || self.planned_at != revision {
            self.plan.clear();
            let source = Source::SessionId(self.id.clone());
            let mut solution =
                SolutionStream::open(&self.remote, source, Algorithm::Auto, 0, Some(PLAN_MOVES))
                    .await?;
            while let Some(bytes) = solution.next().await? {
                let steps: Option<Vec<Step>> = bytes.iter().copied().map(Step::from_byte).collect();
                self.plan.extend(steps.ok_or_else(remote::Error::bad_reply)?);
            }
        }
        let Some(step) = self.plan.pop_front() else { return Ok(Report::Done(revision)) };
        let played = self.play(step, revision).await;
        match played {
            Ok(Report::Done(reached)) => self.planned_at = reached,
            _ => self.plan.clear(),
        }
        played
    }
}
