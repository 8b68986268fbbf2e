//! The calls about set work, which only an admin may make. Each is safe to repeat.

use hanoi_proto::v1;
use hanoi_puzzle::Puzzle;

use super::error::Result;
use super::retry::CallKind;
use super::servers::{Client, Remote};

impl Remote {
    /// Sets `puzzle` for each of `names` who lacks it. With no names, for all who are not admins.
    pub async fn assign(
        &self,
        puzzle: &Puzzle,
        label: &str,
        names: Vec<String>,
    ) -> Result<Vec<v1::AssignedSession>> {
        let request = v1::AssignRequest { label: label.into(), puzzle: Some(puzzle.into()), names };
        Ok(self
            .write(request, async |mut client, request| client.assign(request).await)
            .await?
            .sessions)
    }

    /// Deletes the set work under `label`, and says how many sessions the last try deleted.
    pub async fn unassign(&self, label: &str) -> Result<u64> {
        let request = v1::UnassignRequest { label: label.into() };
        Ok(self
            .write(request, async |mut client, request| client.unassign(request).await)
            .await?
            .deleted)
    }

    /// The labels that have set work, newest first.
    pub async fn assignments(&self) -> Result<Vec<v1::Assignment>> {
        let call =
            async |mut client: Client| client.list_assignments(v1::ListAssignmentsRequest {}).await;
        Ok(self.call(CallKind::Read, call).await?.assignments)
    }

    /// A result for each student who has set work under `label`.
    pub async fn results(&self, label: &str) -> Result<v1::GetResultsResponse> {
        let call = async |mut client: Client| {
            client.get_results(v1::GetResultsRequest { label: label.into(), csv: false }).await
        };
        self.call(CallKind::Read, call).await
    }
}
