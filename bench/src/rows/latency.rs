//! How long players and watchers wait.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hanoi_proto::v1;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tonic::Streaming;

use crate::bare::Count;
use crate::lab::{Lab, Process};
use crate::load::{self, Caller, Echo, Player, latencies, rate, spread};
use crate::report::{self, median, quantile};

const ROUND: Duration = Duration::from_secs(1);
const WATCHERS: usize = 1000;

pub async fn run(lab: &Lab) -> Result<()> {
    let (server, bare) = (lab.server()?, lab.bare()?);
    beside_streams(&server, &bare).await?;
    watchers(&server).await?;
    long_session(&server).await
}

async fn beside_streams(server: &Process, bare: &Process) -> Result<()> {
    let (mut getter, mut echo) =
        (Player::new(server.client()).await?.getter(), Echo(bare.bare_client()));
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let open = async || {
            server.client().stream_solution(load::endless()).await.map(|reply| reply.into_inner())
        };
        ours.push(slowest_hundredth(&mut getter, [open().await?, open().await?]).await?);
        let open = async || {
            bare.bare_client()
                .constant_bytes(Count { count: u64::MAX })
                .await
                .map(|reply| reply.into_inner())
        };
        baseline.push(slowest_hundredth(&mut echo, [open().await?, open().await?]).await?);
    }
    report::compared("99th percentile of `GetSession` beside two streams", "ms", &ours, &baseline);
    Ok(())
}

async fn slowest_hundredth<T: Send + 'static>(
    caller: &mut impl Caller,
    streams: [Streaming<T>; 2],
) -> Result<f64> {
    let read =
        |mut stream: Streaming<T>| async move { while let Ok(Some(_)) = stream.message().await {} };
    let mut readers: JoinSet<()> = streams.into_iter().map(read).collect();
    let found = latencies(caller, ROUND).await?;
    ensure!(readers.try_join_next().is_none(), "a stream ended");
    readers.shutdown().await;
    Ok(quantile(&found, 0.99))
}

async fn watchers(server: &Process) -> Result<()> {
    let mut player = Player::new(server.client()).await?;
    let (arrived, mut arrivals) = mpsc::unbounded_channel();
    let mut readers = JoinSet::new();
    for _ in 0..WATCHERS / 10 {
        let client = server.client();
        for _ in 0..10 {
            let (mut stream, arrived) = (player.watch(client.clone()).await?, arrived.clone());
            readers.spawn(async move {
                while let Ok(Some(message)) = stream.message().await {
                    for session in message.events.into_iter().filter_map(|event| event.session) {
                        let _ = arrived.send(session.revision);
                    }
                }
                let _ = arrived.send(0);
            });
        }
    }
    let mut delays = Vec::new();
    for revision in 1..=100 {
        let sent = Instant::now();
        player.call().await?;
        for _ in 0..WATCHERS {
            ensure!(
                arrivals.recv().await.context("no watchers")? == revision,
                "a watcher missed a revision"
            );
        }
        delays.push(sent.elapsed().as_secs_f64() * 1e3);
    }
    report::alone("from sending a move to the last of 1,000 watchers", "ms", median(&delays));
    Ok(())
}

async fn long_session(server: &Process) -> Result<()> {
    let (mut long, mut fresh) =
        (Player::new(server.client()).await?, Player::new(server.client()).await?);
    let mut crowd: Vec<_> = spread(|| server.client())
        .map(|client| Player { client, moves_per_call: 30, ..long.clone() })
        .collect();
    while crowd.iter().map(|player| player.played).sum::<u64>() < 1_000_000 {
        rate(&mut crowd, ROUND).await?;
    }
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        ours.extend(latencies(&mut long, ROUND / 10).await?);
        baseline.extend(latencies(&mut fresh, ROUND / 10).await?);
    }
    report::compared(
        "a move after a million, against one in a new session",
        "ms",
        &ours,
        &baseline,
    );

    long.client
        .delete_session(v1::DeleteSessionRequest { session_id: long.id, ..Default::default() })
        .await?;
    let during = latencies(&mut fresh, ROUND).await?;
    report::compared(
        "the slowest move while that session is deleted, against before",
        "ms",
        &[quantile(&during, 1.0)],
        &[quantile(&baseline, 1.0)],
    );
    Ok(())
}
