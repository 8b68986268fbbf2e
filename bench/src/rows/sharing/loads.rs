//! The loads of the heavy user, each within the server's limits.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::try_join_all;
use futures_util::{StreamExt, stream};
use hanoi_proto::limits::{MOVES_PER_MESSAGE, TEXT_BYTES};
use hanoi_proto::{Retry, v1};
use prost::Message;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpSocket;
use tokio::time::{sleep, timeout};
use tonic::{Response, Status, Streaming};

use super::HEAVY;
use crate::lab::Client;
use crate::load::{self, Caller, Player, circling};

const PAUSE: Duration = Duration::from_millis(250);
const LONG_WRITES: usize = 32;
const UNDONE_WRITES: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Load {
    UnreadTasks,
    UnreadTasksByWeb,
    CancelledSearch,
    Tables,
    Trickle,
    SmallChecks,
    LargeChecks,
    LongWrites,
    Histories,
    UnreadHistories,
    UnreadWatches,
    Undos,
    Solutions,
    UnreadSolutions,
    UnreadSolutionsByWeb,
    Lists,
    Explanations,
    Hints,
}

/// What the calls of a load work on.
#[derive(Clone)]
pub struct Target {
    address: String,
    sessions: Arc<Vec<String>>,
    /// Numbers the callers.
    callers: Arc<AtomicUsize>,
}

impl Load {
    /// Each with its number of callers.
    pub const ALL: [(Self, usize, &str); 21] = [
        (Self::UnreadTasks, 60, "unread streams of large tasks"),
        (Self::UnreadTasks, 2000, "unread streams of large tasks"),
        (Self::UnreadTasksByWeb, 200, "of those through gRPC-Web"),
        (
            Self::CancelledSearch,
            20,
            "searches for a million tasks of 64 disks, cancelled and repeated",
        ),
        (Self::Tables, 40, "searches that need the largest tables"),
        (Self::Trickle, 40, "uploads of a large message and then a trickle"),
        (Self::SmallChecks, 600, "small checks"),
        (Self::LargeChecks, 5, "checks of 4 MiB"),
        (Self::LargeChecks, 200, "checks of 4 MiB"),
        (Self::LongWrites, 1000, "writes of 131,072 moves"),
        (Self::Histories, 500, "histories of 4 million moves"),
        (Self::UnreadHistories, 2000, "of those, unread"),
        (Self::UnreadWatches, 2000, "unread watches of that session"),
        (Self::Undos, 200, "undos past 600 writes and into a long one"),
        (Self::Solutions, 500, "endless solutions"),
        (Self::UnreadSolutions, 2000, "of those, unread"),
        (Self::UnreadSolutionsByWeb, 1000, "of those, unread, through gRPC-Web as text"),
        (Self::Lists, 1000, "filtered lists of 10,000 sessions"),
        (Self::Explanations, 1000, "explanations of 8 disks"),
        (Self::Hints, 1000, "hints"),
        (Self::Hints, 10_000, "hints"),
    ];

    pub async fn prepare(self, client: Client, address: &str, count: usize) -> Result<Target> {
        let long_session = async |long_writes, undone_writes| -> Result<String> {
            let mut player = Player::of_long_writes(client.clone()).await?;
            for _ in 0..long_writes {
                player.call().await?;
            }
            player.moves_per_call = 3;
            for _ in 0..undone_writes {
                player.call().await?;
                player.undo(1).await?;
            }
            Ok(player.id)
        };
        let sessions = match self {
            Self::Histories | Self::UnreadHistories | Self::UnreadWatches => {
                vec![long_session(LONG_WRITES, 0).await?]
            }
            Self::Undos => try_join_all((0..count).map(|_| long_session(1, UNDONE_WRITES))).await?,
            Self::Lists => {
                let created =
                    stream::iter(0..10_000).map(|_| long_session(0, 0)).buffer_unordered(256);
                created.collect::<Vec<_>>().await.into_iter().collect::<Result<_>>()?
            }
            _ => vec![long_session(0, 0).await?],
        };
        Ok(Target {
            address: address.into(),
            sessions: Arc::new(sessions),
            callers: Arc::default(),
        })
    }

    /// Makes one call after another, and retries what it is told to.
    pub async fn keep_up(self, client: Client, target: Target) -> Result<()> {
        let number = target.callers.fetch_add(1, Relaxed);
        loop {
            match self.call(client.clone(), &target, number).await {
                Err(error) if error.downcast_ref().map(Retry::of) == Some(Retry::Later) => {
                    sleep(PAUSE).await
                }
                outcome => outcome?,
            }
        }
    }

    async fn call(self, mut client: Client, target: &Target, number: usize) -> Result<()> {
        let session_id = target.sessions[number % target.sessions.len()].clone();
        match self {
            Self::UnreadTasks => leave_unread(client.generate_tasks(large_tasks()).await?).await,
            Self::UnreadTasksByWeb => {
                leave_unread_by_web(target, "GenerateTasks", "grpc-web", large_tasks()).await?
            }
            Self::CancelledSearch => {
                let split = v1::Split::Test.into();
                let request = v1::GenerateTasksRequest {
                    puzzle: disks(64),
                    count: Some(1_000_000),
                    split,
                    ..Default::default()
                };
                timeout(2 * PAUSE, client.generate_tasks(request)).await.ok().transpose()?;
            }
            Self::Tables => {
                let (pegs, most_disks) = [(4, 12), (5, 10), (6, 9), (7, 8), (8, 8)][number % 5];
                let puzzle = Some(v1::Puzzle {
                    disks: Some(most_disks),
                    pegs: Some(pegs),
                    ..Default::default()
                });
                let request = v1::GenerateTasksRequest {
                    puzzle,
                    min_distance: "9".into(),
                    ..Default::default()
                };
                read_all(client.generate_tasks(request).await?).await?;
            }
            Self::Trickle => {
                let moves = |count| v1::CheckMovesRequest {
                    moves: circling(0, count),
                    ..Default::default()
                };
                let trickle = stream::repeat(()).then(move |()| async move {
                    sleep(PAUSE).await;
                    moves(3)
                });
                client
                    .check_moves(
                        stream::iter([moves(MOVES_PER_MESSAGE as u64 / 3 * 3)]).chain(trickle),
                    )
                    .await?;
            }
            Self::SmallChecks => drop(client.check_text(costly_text(30_000)).await?),
            Self::LargeChecks => drop(client.check_text(costly_text(TEXT_BYTES)).await?),
            Self::LongWrites => Player::of_long_writes(client).await?.call().await?,
            Self::Histories | Self::UnreadHistories => {
                let history = client
                    .stream_history(v1::StreamHistoryRequest { session_id, ..Default::default() })
                    .await?;
                if self == Self::Histories {
                    read_all(history).await?
                } else {
                    leave_unread(history).await
                }
            }
            Self::UnreadWatches => {
                let request = v1::WatchSessionRequest {
                    session_id,
                    after_revision: Some(0),
                    ..Default::default()
                };
                leave_unread(client.watch_session(request).await?).await;
            }
            Self::Undos => {
                let moves = client
                    .get_session(v1::GetSessionRequest { session_id: session_id.clone() })
                    .await?;
                let played = moves.into_inner().session.map_or(0, |session| session.moves);
                let mut player = Player {
                    client,
                    id: session_id,
                    played,
                    moves_per_call: MOVES_PER_MESSAGE as u64,
                };
                player.undo(played - 1).await?;
                player.call().await?;
            }
            Self::Solutions => {
                read_all(
                    client
                        .stream_solution(v1::StreamSolutionRequest {
                            encoding: 0,
                            ..load::endless()
                        })
                        .await?,
                )
                .await?
            }
            Self::UnreadSolutions => {
                leave_unread(client.stream_solution(load::endless()).await?).await
            }
            Self::UnreadSolutionsByWeb => {
                leave_unread_by_web(target, "StreamSolution", "grpc-web-text", load::endless())
                    .await?
            }
            Self::Lists => {
                let status = v1::SessionStatus::Solved.into();
                client
                    .list_sessions(v1::ListSessionsRequest { status, ..Default::default() })
                    .await?;
            }
            Self::Explanations => {
                let request = v1::ExplainSolutionRequest { puzzle: disks(8), ..Default::default() };
                client.explain_solution(request).await?;
            }
            Self::Hints => drop(client.get_hint(v1::GetHintRequest { session_id }).await?),
        }
        Ok(())
    }
}

fn disks(disks: u32) -> Option<v1::Puzzle> {
    Some(v1::Puzzle { disks: Some(disks), ..Default::default() })
}

/// Each answer is over 2 MB.
fn large_tasks() -> v1::GenerateTasksRequest {
    let (min_distance, max_distance) = ("90000".into(), "100000".into());
    v1::GenerateTasksRequest {
        puzzle: disks(17),
        count: Some(1000),
        min_distance,
        max_distance,
        ..Default::default()
    }
}

/// No line repeats, so the reader must parse each.
fn costly_text(bytes: usize) -> v1::CheckTextRequest {
    let mut text = String::new();
    while text.len() + 100 < bytes {
        let at = text.len();
        text += &format!("At {at} we might go on.\n{at}. A to B\n{}. B to C\n", at + 1);
    }
    v1::CheckTextRequest {
        text,
        extract: true,
        all_answers: true,
        return_moves: true,
        ..Default::default()
    }
}

async fn read_all<T>(reply: Response<Streaming<T>>) -> Result<(), Status> {
    let mut stream = reply.into_inner();
    while stream.message().await?.is_some() {}
    Ok(())
}

async fn leave_unread<T>(_reply: T) {
    pending().await
}

/// Over HTTP/1.1, on a connection of its own. `accept` is the encoding of the reply.
async fn leave_unread_by_web(
    target: &Target,
    method: &str,
    accept: &str,
    request: impl Message,
) -> Result<()> {
    let message = request.encode_to_vec();
    let head = format!(
        "POST /hanoi.v1.HanoiService/{method} HTTP/1.1\r\nHost: localhost\r\nAuthorization: {HEAVY}\r\n\
         Content-Type: application/grpc-web\r\nAccept: application/{accept}\r\nContent-Length: {}\r\n\r\n\0",
        message.len() + 5
    );
    let socket = TcpSocket::new_v4()?;
    socket.set_recv_buffer_size(4096)?;
    let mut socket = socket.connect(target.address.parse()?).await?;
    socket
        .write_all(&[head.as_bytes(), &(message.len() as u32).to_be_bytes(), &message].concat())
        .await?;
    leave_unread(socket).await;
    Ok(())
}
