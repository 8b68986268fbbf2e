//! The gRPC handlers. Wire types go no further in than this module.

mod check;
mod fields;
mod history;
mod sessions;
mod solution;
mod streams;
mod tasks;
mod view;
mod watch;
mod workers;

use hanoi_proto::v1::hanoi_service_server::HanoiService;
use hanoi_proto::{limits, v1};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Response, Status, Streaming};

use self::streams::{Replies, Streams};
use self::workers::Workers;
use crate::access::Caller;
use crate::config::Limits;
use crate::error::Error;
use crate::store::Store;

pub struct Referee {
    store: Store,
    workers: Workers,
    streams: Streams,
}

impl Referee {
    pub fn new(store: Store, limits: Limits, stopping: CancellationToken) -> Self {
        Self { store, workers: Workers::new(), streams: Streams::new(limits, stopping) }
    }
}

/// The gate attaches a caller to every request that it lets through.
fn caller<T>(request: &Request<T>) -> Result<Caller, Error> {
    request.extensions().get().cloned().ok_or(Error::BadToken)
}

fn within_move_limit(count: usize) -> Result<(), Error> {
    if count > limits::MOVES_PER_MESSAGE { Err(Error::TooManyMoves(count)) } else { Ok(()) }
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
        Ok(Response::new(self.get(request.into_inner()).await?))
    }

    async fn list_sessions(
        &self,
        request: Request<v1::ListSessionsRequest>,
    ) -> Reply<v1::ListSessionsResponse> {
        Ok(Response::new(self.list(caller(&request)?, request.into_inner()).await?))
    }

    async fn delete_session(
        &self,
        request: Request<v1::DeleteSessionRequest>,
    ) -> Reply<v1::DeleteSessionResponse> {
        Ok(Response::new(self.delete(caller(&request)?, request.into_inner()).await?))
    }

    async fn submit_moves(
        &self,
        request: Request<v1::SubmitMovesRequest>,
    ) -> Reply<v1::SubmitMovesResponse> {
        Ok(Response::new(self.submit(caller(&request)?, request.into_inner()).await?))
    }

    async fn undo_moves(
        &self,
        request: Request<v1::UndoMovesRequest>,
    ) -> Reply<v1::UndoMovesResponse> {
        Ok(Response::new(self.undo(caller(&request)?, request.into_inner()).await?))
    }

    async fn get_hint(&self, request: Request<v1::GetHintRequest>) -> Reply<v1::GetHintResponse> {
        Ok(Response::new(self.hint(request.into_inner()).await?))
    }

    async fn stream_solution(
        &self,
        request: Request<v1::StreamSolutionRequest>,
    ) -> Reply<Self::StreamSolutionStream> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        Ok(slot.serve(self.solution(request.into_inner()).await?))
    }

    async fn stream_history(
        &self,
        request: Request<v1::StreamHistoryRequest>,
    ) -> Reply<Self::StreamHistoryStream> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        Ok(slot.serve(self.history(request.into_inner()).await?))
    }

    async fn watch_session(
        &self,
        request: Request<v1::WatchSessionRequest>,
    ) -> Reply<Self::WatchSessionStream> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        Ok(slot.serve(self.watch(request.into_inner()).await?))
    }

    async fn check_moves(
        &self,
        request: Request<Streaming<v1::CheckMovesRequest>>,
    ) -> Reply<v1::CheckMovesResponse> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        slot.answer(self.check_upload(request.into_inner())).await
    }

    async fn check_text(
        &self,
        request: Request<v1::CheckTextRequest>,
    ) -> Reply<v1::CheckTextResponse> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        slot.answer(self.check_written(request.into_inner())).await
    }

    async fn generate_tasks(
        &self,
        request: Request<v1::GenerateTasksRequest>,
    ) -> Reply<Self::GenerateTasksStream> {
        let slot = self.streams.open(&caller(&request)?, request.metadata())?;
        Ok(slot.serve(self.tasks(request.into_inner()).await?))
    }
}
