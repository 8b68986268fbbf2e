//! Each RPC, and the handler that it goes to.

use hanoi_proto::v1::hanoi_service_server::HanoiService;
use hanoi_proto::{RETRY_HEADER, v1};
use tonic::{Request, Response, Status, Streaming};

use super::context::Referee;
use super::sessions::Sender;
use super::streams::{Replies, Slot};
use crate::access::Pass;
use crate::error::Error;
use crate::model::Caller;

fn pass<T>(request: &Request<T>) -> Result<&Pass, Error> {
    request.extensions().get().ok_or(Error::BadToken)
}

fn caller<T>(request: &Request<T>) -> Result<Caller, Error> {
    Ok(pass(request)?.caller.clone())
}

fn sender<T>(request: &Request<T>) -> Result<Sender, Error> {
    Ok(Sender { caller: caller(request)?, is_retry: request.metadata().contains_key(RETRY_HEADER) })
}

impl Referee {
    fn slot<T>(&self, request: &Request<T>) -> Result<Slot, Error> {
        self.streams.open(pass(request)?, request.metadata())
    }
}

type Reply<T> = Result<Response<T>, Status>;

#[tonic::async_trait]
impl HanoiService for Referee {
    type StreamSolutionStream = Replies<v1::StreamSolutionResponse>;
    type StreamHistoryStream = Replies<v1::StreamHistoryResponse>;
    type GenerateTasksStream = Replies<v1::GenerateTasksResponse>;
    type WatchSessionStream = Replies<v1::WatchSessionResponse>;

    async fn create_session(
        &self,
        request: Request<v1::CreateSessionRequest>,
    ) -> Reply<v1::CreateSessionResponse> {
        Ok(Response::new(self.create(caller(&request)?, request.into_inner()).await?))
    }

    async fn get_session(
        &self,
        request: Request<v1::GetSessionRequest>,
    ) -> Reply<v1::GetSessionResponse> {
        Ok(Response::new(self.get(caller(&request)?, request.into_inner()).await?))
    }

    async fn list_sessions(
        &self,
        request: Request<v1::ListSessionsRequest>,
    ) -> Reply<v1::ListSessionsResponse> {
        Ok(Response::new(self.list(caller(&request)?, request.into_inner()).await?))
    }

    async fn list_names(
        &self,
        request: Request<v1::ListNamesRequest>,
    ) -> Reply<v1::ListNamesResponse> {
        Ok(Response::new(self.names(&caller(&request)?)?))
    }

    async fn assign(&self, request: Request<v1::AssignRequest>) -> Reply<v1::AssignResponse> {
        Ok(Response::new(self.set_work(caller(&request)?, request.into_inner()).await?))
    }

    async fn unassign(&self, request: Request<v1::UnassignRequest>) -> Reply<v1::UnassignResponse> {
        Ok(Response::new(self.take_away_work(caller(&request)?, request.into_inner()).await?))
    }

    async fn list_assignments(
        &self,
        request: Request<v1::ListAssignmentsRequest>,
    ) -> Reply<v1::ListAssignmentsResponse> {
        Ok(Response::new(self.assignments(caller(&request)?).await?))
    }

    async fn get_results(
        &self,
        request: Request<v1::GetResultsRequest>,
    ) -> Reply<v1::GetResultsResponse> {
        Ok(Response::new(self.results(caller(&request)?, request.into_inner()).await?))
    }

    async fn delete_session(
        &self,
        request: Request<v1::DeleteSessionRequest>,
    ) -> Reply<v1::DeleteSessionResponse> {
        Ok(Response::new(self.delete(sender(&request)?, request.into_inner()).await?))
    }

    async fn submit_moves(
        &self,
        request: Request<v1::SubmitMovesRequest>,
    ) -> Reply<v1::SubmitMovesResponse> {
        Ok(Response::new(self.submit(sender(&request)?, request.into_inner()).await?))
    }

    async fn undo_moves(
        &self,
        request: Request<v1::UndoMovesRequest>,
    ) -> Reply<v1::UndoMovesResponse> {
        Ok(Response::new(self.undo(sender(&request)?, request.into_inner()).await?))
    }

    async fn get_hint(&self, request: Request<v1::GetHintRequest>) -> Reply<v1::GetHintResponse> {
        Ok(Response::new(self.hint(caller(&request)?, request.into_inner()).await?))
    }

    async fn stream_solution(
        &self,
        request: Request<v1::StreamSolutionRequest>,
    ) -> Reply<Self::StreamSolutionStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.solution(caller(&request)?, request.into_inner()).await?))
    }

    async fn stream_history(
        &self,
        request: Request<v1::StreamHistoryRequest>,
    ) -> Reply<Self::StreamHistoryStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.history(request.into_inner()).await?))
    }

    async fn watch_session(
        &self,
        request: Request<v1::WatchSessionRequest>,
    ) -> Reply<Self::WatchSessionStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve_encoded(self.watch(request.into_inner()).await?))
    }

    async fn check_moves(
        &self,
        request: Request<Streaming<v1::CheckMovesRequest>>,
    ) -> Reply<v1::CheckMovesResponse> {
        let slot = self.slot(&request)?;
        slot.answer(self.check_upload(request.into_inner())).await
    }

    async fn check_text(
        &self,
        request: Request<v1::CheckTextRequest>,
    ) -> Reply<v1::CheckTextResponse> {
        let slot = self.slot(&request)?;
        slot.answer(self.check_written(request.into_inner())).await
    }

    async fn generate_tasks(
        &self,
        request: Request<v1::GenerateTasksRequest>,
    ) -> Reply<Self::GenerateTasksStream> {
        let slot = self.slot(&request)?;
        Ok(slot.serve(self.tasks(request.into_inner()).await?))
    }
}
