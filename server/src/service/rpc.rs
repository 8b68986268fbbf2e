//! Each RPC, and the handler that it goes to.

use hanoi_proto::v1;
use hanoi_proto::v1::hanoi_service_server::HanoiService;
use tonic::{Request, Response, Status, Streaming};

use super::context::{Call, Handlers, admitted};
use super::streams::{Replies, Slot};
use crate::error::Error;

impl Handlers {
    fn slot<T>(&self, request: &Request<T>) -> Result<Slot, Error> {
        let (pass, share) = admitted(request)?;
        self.streams.open(pass, share, request.metadata())
    }
}

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl HanoiService for Handlers {
    type StreamSolutionStream = Replies<v1::StreamSolutionResponse>;
    type StreamHistoryStream = Replies<v1::StreamHistoryResponse>;
    type GenerateTasksStream = Replies<v1::GenerateTasksResponse>;
    type WatchSessionStream = Replies<v1::WatchSessionResponse>;

    async fn create_session(
        &self,
        request: Request<v1::CreateSessionRequest>,
    ) -> Reply<v1::CreateSessionResponse> {
        Ok(Response::new(self.create(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn get_session(
        &self,
        request: Request<v1::GetSessionRequest>,
    ) -> Reply<v1::GetSessionResponse> {
        Ok(Response::new(self.get(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn list_sessions(
        &self,
        request: Request<v1::ListSessionsRequest>,
    ) -> Reply<v1::ListSessionsResponse> {
        Ok(Response::new(self.list(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn list_names(
        &self,
        request: Request<v1::ListNamesRequest>,
    ) -> Reply<v1::ListNamesResponse> {
        Ok(Response::new(self.names(&Call::of(&request)?.caller)?))
    }

    async fn assign(&self, request: Request<v1::AssignRequest>) -> Reply<v1::AssignResponse> {
        Ok(Response::new(self.set_work(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn unassign(&self, request: Request<v1::UnassignRequest>) -> Reply<v1::UnassignResponse> {
        Ok(Response::new(self.take_away_work(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn list_assignments(
        &self,
        request: Request<v1::ListAssignmentsRequest>,
    ) -> Reply<v1::ListAssignmentsResponse> {
        Ok(Response::new(self.assignments(Call::of(&request)?).await?))
    }

    async fn get_results(
        &self,
        request: Request<v1::GetResultsRequest>,
    ) -> Reply<v1::GetResultsResponse> {
        Ok(Response::new(self.results(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn delete_session(
        &self,
        request: Request<v1::DeleteSessionRequest>,
    ) -> Reply<v1::DeleteSessionResponse> {
        Ok(Response::new(self.delete(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn submit_moves(
        &self,
        request: Request<v1::SubmitMovesRequest>,
    ) -> Reply<v1::SubmitMovesResponse> {
        Ok(Response::new(self.submit(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn undo_moves(
        &self,
        request: Request<v1::UndoMovesRequest>,
    ) -> Reply<v1::UndoMovesResponse> {
        Ok(Response::new(self.undo(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn get_hint(&self, request: Request<v1::GetHintRequest>) -> Reply<v1::GetHintResponse> {
        Ok(Response::new(self.hint(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn stream_solution(
        &self,
        request: Request<v1::StreamSolutionRequest>,
    ) -> Reply<Self::StreamSolutionStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.solution(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn explain_solution(
        &self,
        request: Request<v1::ExplainSolutionRequest>,
    ) -> Reply<v1::ExplainSolutionResponse> {
        Ok(Response::new(self.explain(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn stream_history(
        &self,
        request: Request<v1::StreamHistoryRequest>,
    ) -> Reply<Self::StreamHistoryStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.history(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn watch_session(
        &self,
        request: Request<v1::WatchSessionRequest>,
    ) -> Reply<Self::WatchSessionStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve_encoded(self.watch(Call::of(&request)?, request.into_inner()).await?))
    }

    async fn check_moves(
        &self,
        request: Request<Streaming<v1::CheckMovesRequest>>,
    ) -> Reply<v1::CheckMovesResponse> {
        let slot = self.slot(&request)?;
        slot.answer(self.check_upload(Call::of(&request)?, request.into_inner())).await
    }

    async fn check_text(
        &self,
        request: Request<v1::CheckTextRequest>,
    ) -> Reply<v1::CheckTextResponse> {
        let slot = self.slot(&request)?;
        slot.answer(self.check_written(Call::of(&request)?, request.into_inner())).await
    }

    async fn generate_tasks(
        &self,
        request: Request<v1::GenerateTasksRequest>,
    ) -> Reply<Self::GenerateTasksStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.tasks(Call::of(&request)?, request.into_inner()).await?))
    }
}
