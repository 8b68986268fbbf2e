//! Starting a server, and short ways to call it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use hanoi_proto::transport;
use hanoi_proto::v1::hanoi_service_client::HanoiServiceClient;
use hanoi_proto::v1::{self, ErrorReason};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status, Streaming};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

pub use crate::store::Store;

pub const BINARY: &str = env!("CARGO_BIN_EXE_hanoi-server");
/// Only stops a test that would otherwise hang.
pub const HANG_LIMIT: Duration = Duration::from_secs(120);

pub struct Server {
    child: Child,
    pub address: String,
    log: NamedTempFile,
    store: Option<Store>,
}

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HANOI_LISTEN", "127.0.0.1:0");
    command
}

impl Server {
    /// With a store of its own, of the kind that this run tests.
    pub fn start(flags: &[&str]) -> Self {
        Self::with_own_store(command(BINARY).args(flags))
    }

    pub fn with_own_store(command: &mut Command) -> Self {
        let store = Store::new();
        let mut server = Self::spawn(command.args(store.flags()));
        server.store = Some(store);
        server
    }

    pub fn on(store: &Store, flags: &[&str]) -> Self {
        Self::spawn(command(BINARY).args(store.flags()).args(flags))
    }

    pub fn on_disk(dir: &Path, flags: &[&str]) -> Self {
        Self::spawn(command(BINARY).arg("--data-dir").arg(dir).args(flags))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on ").unwrap_or_default().to_owned();
        let server = Self { child, address, log, store: None };
        assert!(!server.address.is_empty(), "{}", server.log());
        server
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn channel(&self) -> Channel {
        channel(&self.address)
    }

    pub fn client(&self) -> Client {
        Client::new(self.channel(), None)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn stop(mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn channel(address: &str) -> Channel {
    transport::tune_client(Endpoint::from_shared(format!("http://{address}")).unwrap())
        .connect_lazy()
}

/// The one line of a server that refuses to start.
#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    let mut child = command
        .env("RUST_LOG", "off")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut line = String::new();
    if BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap() > 0 {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{line}{message}");
    message
}

#[derive(Clone)]
pub struct Token(Option<&'static str>);

impl Interceptor for Token {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(secret) = self.0 {
            request
                .metadata_mut()
                .insert("authorization", format!("Bearer {secret}").parse().unwrap());
        }
        Ok(request)
    }
}

#[derive(Clone)]
pub struct Client(HanoiServiceClient<InterceptedService<Channel, Token>>);

impl Client {
    pub fn new(channel: Channel, secret: Option<&'static str>) -> Self {
        Self(HanoiServiceClient::with_interceptor(channel, Token(secret)))
    }

    pub fn rpc(&self) -> HanoiServiceClient<InterceptedService<Channel, Token>> {
        self.0.clone()
    }

    pub async fn try_create(
        &self,
        request: v1::CreateSessionRequest,
    ) -> Result<v1::Session, Status> {
        Ok(self.rpc().create_session(request).await?.into_inner().session.unwrap())
    }

    pub async fn create(&self, puzzle: v1::Puzzle) -> String {
        self.try_create(v1::CreateSessionRequest { puzzle: Some(puzzle), ..Default::default() })
            .await
            .unwrap()
            .id
    }

    pub async fn get(&self, id: &str) -> Result<v1::Session, Status> {
        let request = v1::GetSessionRequest { session_id: id.into() };
        Ok(self.rpc().get_session(request).await?.into_inner().session.unwrap())
    }

    pub async fn submit(
        &self,
        request: v1::SubmitMovesRequest,
    ) -> Result<v1::SubmitMovesResponse, Status> {
        Ok(self.rpc().submit_moves(request).await?.into_inner())
    }

    pub async fn play(&self, id: &str, text: &str) -> Result<v1::SubmitMovesResponse, Status> {
        self.submit(submission(id, moves(text))).await
    }

    pub async fn undo(&self, id: &str, count: u64) -> Result<v1::Session, Status> {
        let request = v1::UndoMovesRequest { session_id: id.into(), count, ..Default::default() };
        Ok(self.rpc().undo_moves(request).await?.into_inner().session.unwrap())
    }

    pub async fn hint(&self, id: &str) -> Result<v1::Move, Status> {
        Ok(self
            .rpc()
            .get_hint(v1::GetHintRequest { session_id: id.into() })
            .await?
            .into_inner()
            .r#move
            .unwrap())
    }

    pub async fn delete(&self, id: &str) -> Result<(), Status> {
        let request = v1::DeleteSessionRequest { session_id: id.into(), ..Default::default() };
        self.rpc().delete_session(request).await.map(drop)
    }

    /// Every page.
    pub async fn list(
        &self,
        mut request: v1::ListSessionsRequest,
    ) -> Result<Vec<v1::Session>, Status> {
        let mut sessions = Vec::new();
        loop {
            let page = self.rpc().list_sessions(request.clone()).await?.into_inner();
            sessions.extend(page.sessions);
            if page.next_page_token.is_empty() {
                return Ok(sessions);
            }
            request.page_token = page.next_page_token;
        }
    }

    pub async fn history(&self, id: &str) -> Vec<v1::Move> {
        let request = v1::StreamHistoryRequest { session_id: id.into(), ..Default::default() };
        let batches = drain(self.rpc().stream_history(request).await.unwrap().into_inner()).await;
        batches.into_iter().flat_map(|batch| batch.moves).collect()
    }

    pub async fn watch(
        &self,
        id: &str,
        after_revision: Option<u64>,
    ) -> Result<Streaming<v1::WatchSessionResponse>, Status> {
        let request =
            v1::WatchSessionRequest { session_id: id.into(), after_revision, ..Default::default() };
        Ok(self.rpc().watch_session(request).await?.into_inner())
    }

    /// Every revision so far.
    pub async fn log(&self, id: &str) -> Vec<v1::SessionEvent> {
        let last = self.get(id).await.unwrap().revision;
        events(&mut self.watch(id, Some(0)).await.unwrap(), last as usize).await
    }

    pub async fn solve(
        &self,
        request: v1::StreamSolutionRequest,
    ) -> Result<Streaming<v1::StreamSolutionResponse>, Status> {
        Ok(self.rpc().stream_solution(request).await?.into_inner())
    }
}

pub fn disks(disks: u32) -> v1::Puzzle {
    v1::Puzzle { disks: Some(disks), ..Default::default() }
}

pub fn solving(puzzle: v1::Puzzle) -> v1::StreamSolutionRequest {
    v1::StreamSolutionRequest {
        source: Some(v1::stream_solution_request::Source::Puzzle(puzzle)),
        ..Default::default()
    }
}

/// `"AB CA"` as moves.
pub fn moves(text: &str) -> Vec<v1::Move> {
    let peg = |letter: u8| u32::from(letter - b'A' + 1);
    let pairs = text.split_whitespace().map(str::as_bytes);
    pairs.map(|pair| v1::Move { disk: 0, from_peg: peg(pair[0]), to_peg: peg(pair[1]) }).collect()
}

/// Moves `first..first + count` of an endless legal game: disk 1 going round the pegs.
pub fn circling(first: u64, count: u64) -> Vec<v1::Move> {
    let peg = |index: u64| (index % 3 + 1) as u32;
    (first..first + count)
        .map(|index| v1::Move { disk: 1, from_peg: peg(index), to_peg: peg(index + 1) })
        .collect()
}

pub fn submission(id: &str, moves: Vec<v1::Move>) -> v1::SubmitMovesRequest {
    v1::SubmitMovesRequest { session_id: id.into(), moves, ..Default::default() }
}

pub async fn drain<T>(mut stream: Streaming<T>) -> Vec<T> {
    let mut all = Vec::new();
    while let Some(message) =
        tokio::time::timeout(HANG_LIMIT, stream.message()).await.unwrap().unwrap()
    {
        all.push(message);
    }
    all
}

/// At least `count` events.
pub async fn events(
    stream: &mut Streaming<v1::WatchSessionResponse>,
    count: usize,
) -> Vec<v1::SessionEvent> {
    let mut all = Vec::new();
    while all.len() < count {
        all.extend(
            tokio::time::timeout(HANG_LIMIT, stream.message())
                .await
                .unwrap()
                .unwrap()
                .unwrap()
                .events,
        );
    }
    all
}

pub fn revision(event: &v1::SessionEvent) -> u64 {
    event.session.as_ref().unwrap().revision
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Status>, code: Code, reason: ErrorReason) {
    let Err(status) = result else { panic!("expected {reason:?}") };
    assert_eq!(
        (status.code(), ErrorReason::of(&status)),
        (code, Some(reason)),
        "{}",
        status.message()
    );
}

/// Waits for something that the server does in its own time.
pub async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let wait = async {
        loop {
            if let Some(found) = attempt().await {
                return found;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(HANG_LIMIT, wait).await.expect("it never happened")
}

/// `hanoi-server backup` or `restore`.
pub fn copying(verb: &str, file: &Path, store: &Store) -> Command {
    let mut command = command(BINARY);
    command.arg(verb).arg(file).args(store.flags());
    command
}

#[track_caller]
pub fn succeeds(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub async fn is_serving(channel: Channel) -> bool {
    let reply = HealthClient::new(channel).check(HealthCheckRequest::default()).await;
    reply.unwrap().into_inner().status() == ServingStatus::Serving
}
