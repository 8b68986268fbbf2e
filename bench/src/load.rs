//! Calls to measure, and ways to drive them. Each checks its reply.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hanoi_proto::limits::MOVES_PER_MESSAGE;
use hanoi_proto::v1;
use hanoi_proto::v1::stream_solution_request::Source;
use tokio::task::JoinSet;
use tonic::Streaming;
use tonic::transport::Channel;

use crate::bare::{BareClient, Text};
use crate::lab::{Client, Process};

pub const IN_FLIGHT: usize = 256;
const CONNECTIONS: usize = 4;

/// Something that makes one call after another.
pub trait Caller: Send + 'static {
    fn call(&mut self) -> impl Future<Output = Result<()>> + Send;
}

/// `IN_FLIGHT` clients that share a few connections.
pub fn spread<T: Clone>(connect: impl Fn() -> T) -> impl Iterator<Item = T> {
    let connections: Vec<T> = (0..CONNECTIONS).map(|_| connect()).collect();
    connections.into_iter().cycle().take(IN_FLIGHT)
}

/// Thousands of calls a second, with all of `callers` going at once.
pub async fn rate<C: Caller>(callers: &mut Vec<C>, time: Duration) -> Result<f64> {
    let started = Instant::now();
    let drive = |mut caller: C| async move {
        let mut calls = 0_u32;
        while started.elapsed() < time {
            caller.call().await?;
            calls += 1;
        }
        anyhow::Ok((caller, calls))
    };
    let mut total = 0;
    for done in callers.drain(..).map(drive).collect::<JoinSet<_>>().join_all().await {
        let (caller, calls) = done?;
        callers.push(caller);
        total += calls;
    }
    Ok(f64::from(total) / started.elapsed().as_secs_f64() / 1e3)
}

/// The milliseconds of each call, made one at a time.
pub async fn latencies(caller: &mut impl Caller, time: Duration) -> Result<Vec<f64>> {
    let (started, mut found) = (Instant::now(), Vec::new());
    while started.elapsed() < time {
        let sent = Instant::now();
        caller.call().await?;
        found.push(sent.elapsed().as_secs_f64() * 1e3);
    }
    Ok(found)
}

pub struct Echo(pub BareClient<Channel>);

impl Echo {
    pub fn many(bare: &Process) -> Vec<Self> {
        spread(|| bare.bare_client()).map(Self).collect()
    }
}

impl Caller for Echo {
    async fn call(&mut self) -> Result<()> {
        let reply = self.0.echo(Text { text: "0123456789".into() }).await?;
        ensure!(reply.get_ref().text == "0123456789", "a wrong echo");
        Ok(())
    }
}

/// Gets each of some sessions in turn.
pub struct Getter {
    pub client: Client,
    pub ids: Vec<String>,
    pub next: usize,
}

impl Caller for Getter {
    async fn call(&mut self) -> Result<()> {
        self.next = (self.next + 1) % self.ids.len();
        let id = &self.ids[self.next];
        let reply =
            self.client.get_session(v1::GetSessionRequest { session_id: id.clone() }).await?;
        ensure!(
            reply.get_ref().session.as_ref().is_some_and(|s| s.id == *id && s.remaining.is_some()),
            "a wrong session"
        );
        Ok(())
    }
}

/// Plays an endless legal game, disk 1 going round the pegs, with request ids as the client does.
#[derive(Clone)]
pub struct Player {
    pub client: Client,
    pub id: String,
    pub played: u64,
    /// With a multiple of 3, the write is legal whoever else plays the same way.
    pub moves_per_call: u64,
}

impl Player {
    pub async fn new(mut client: Client) -> Result<Self> {
        let id = create(&mut client).await?;
        Ok(Self { client, id, played: 0, moves_per_call: 1 })
    }

    /// Each of its calls has as many moves as a call may.
    pub async fn of_long_writes(client: Client) -> Result<Self> {
        Ok(Self { moves_per_call: MOVES_PER_MESSAGE as u64, ..Self::new(client).await? })
    }

    /// `IN_FLIGHT` of them, each with a session of its own, shared out among `servers`.
    pub async fn many(servers: &[Process]) -> Result<Vec<Self>> {
        let mut players = Vec::new();
        for server in servers {
            for client in spread(|| server.client()).take(IN_FLIGHT.div_ceil(servers.len())) {
                players.push(Self::new(client).await?);
            }
        }
        players.truncate(IN_FLIGHT);
        Ok(players)
    }

    pub async fn check_that_all_moves_stand(&mut self) -> Result<()> {
        let reply =
            self.client.get_session(v1::GetSessionRequest { session_id: self.id.clone() }).await?;
        ensure!(
            reply.get_ref().session.as_ref().is_some_and(|it| it.moves == self.played),
            "moves were lost"
        );
        Ok(())
    }

    pub async fn undo(&mut self, count: u64) -> Result<()> {
        let request = v1::UndoMovesRequest {
            session_id: self.id.clone(),
            count,
            request_id: request_id(),
            expected_revision: None,
        };
        let session = self.client.undo_moves(request).await?.into_inner().session;
        self.played -= count;
        ensure!(session.is_some_and(|session| session.moves == self.played), "a wrong undo");
        Ok(())
    }

    pub async fn watch(&self, mut client: Client) -> Result<Streaming<v1::WatchSessionResponse>> {
        let request = v1::WatchSessionRequest {
            session_id: self.id.clone(),
            after_revision: Some(0),
            ..Default::default()
        };
        Ok(client.watch_session(request).await?.into_inner())
    }

    pub fn getter(&self) -> Getter {
        Getter { client: self.client.clone(), ids: vec![self.id.clone()], next: 0 }
    }
}

impl Caller for Player {
    async fn call(&mut self) -> Result<()> {
        let moves = circling(self.played, self.moves_per_call);
        let request = v1::SubmitMovesRequest {
            session_id: self.id.clone(),
            moves,
            request_id: request_id(),
            expected_revision: None,
        };
        ensure!(
            self.client.submit_moves(request).await?.get_ref().accepted == self.moves_per_call,
            "a move was refused"
        );
        self.played += self.moves_per_call;
        Ok(())
    }
}

pub fn circling(first: u64, count: u64) -> Vec<v1::Move> {
    let peg = |index: u64| (index % 3 + 1) as u32;
    (first..first + count)
        .map(|index| v1::Move { disk: 1, from_peg: peg(index), to_peg: peg(index + 1) })
        .collect()
}

/// A session of ten disks.
pub async fn create(client: &mut Client) -> Result<String> {
    let puzzle = Some(v1::Puzzle { disks: Some(10), ..Default::default() });
    let reply = client
        .create_session(v1::CreateSessionRequest {
            puzzle,
            request_id: request_id(),
            ..Default::default()
        })
        .await?;
    Ok(reply.into_inner().session.context("no session")?.id)
}

/// For a solution that is too long ever to end, a byte a move.
pub fn endless() -> v1::StreamSolutionRequest {
    let source = Some(Source::Puzzle(v1::Puzzle { disks: Some(64), ..Default::default() }));
    v1::StreamSolutionRequest {
        source,
        encoding: v1::Encoding::Packed.into(),
        ..Default::default()
    }
}

fn request_id() -> String {
    uuid::Uuid::now_v7().to_string()
}
