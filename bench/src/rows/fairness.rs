//! What one heavy user costs the others, and the server's memory.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hanoi_proto::limits::{MOVES_PER_MESSAGE, MOVES_PER_SESSION, TEXT_BYTES};
use hanoi_proto::{Retry, v1};
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinSet;
use tonic::Status;

use crate::lab::{Client, Lab, Process};
use crate::load::{self, Caller, Player, latencies, rate};
use crate::report::{self, quantile};

const ROUND: Duration = Duration::from_millis(500);
const LONGEST: u64 = MOVES_PER_MESSAGE as u64;

pub async fn run(lab: &Lab) -> Result<()> {
    beside_long_writes(lab).await?;
    flood_of_writes(lab).await?;
    flood_of_checks(lab).await?;
    beside_a_long_session(lab).await?;
    beside_a_deep_undo(lab).await
}

/// Heavy callers, on a thread of their own, so that the light one is not kept waiting by its own side.
struct Crowd {
    tasks: JoinSet<Result<()>>,
    runtime: Option<Runtime>,
}

impl Crowd {
    /// Up to ten of them share a connection.
    fn start<F>(server: &Process, count: usize, work: impl Fn(Client) -> F) -> Result<Self>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let tasks = {
            let _within = runtime.enter();
            let connections: Vec<_> = (0..count.div_ceil(10)).map(|_| server.client()).collect();
            connections.into_iter().cycle().take(count).map(work).collect()
        };
        Ok(Self { tasks, runtime: Some(runtime) })
    }

    fn is_done(&mut self) -> Result<bool> {
        while let Some(done) = self.tasks.try_join_next() {
            done??;
        }
        Ok(self.tasks.is_empty())
    }

    /// The milliseconds of each call that `caller` makes until the crowd is done.
    async fn meanwhile(mut self, caller: &mut impl Caller) -> Result<Vec<f64>> {
        let mut found = Vec::new();
        while found.is_empty() || !self.is_done()? {
            found.extend(latencies(caller, Duration::from_millis(1)).await?);
        }
        Ok(found)
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

async fn with_retries(mut caller: impl Caller) -> Result<()> {
    let is_busy =
        |error: &anyhow::Error| error.downcast_ref::<Status>().map(Retry::of) == Some(Retry::Later);
    loop {
        match caller.call().await {
            Err(error) if is_busy(&error) => tokio::time::sleep(ROUND).await,
            outcome => return outcome,
        }
    }
}

async fn heavy_player(client: Client) -> Result<Player> {
    Ok(Player { moves_per_call: LONGEST, ..Player::new(client).await? })
}

async fn beside_long_writes(lab: &Lab) -> Result<()> {
    let (busy, idle) = (lab.server()?, lab.server()?);
    let mut crowd = Crowd::start(&busy, 16, |client| async move {
        let mut player = heavy_player(client).await?;
        loop {
            player.call().await?;
            if player.played == MOVES_PER_SESSION {
                player = heavy_player(player.client).await?;
            }
        }
    })?;
    let (mut on_busy, mut on_idle) =
        (Player::new(busy.client()).await?, Player::new(idle.client()).await?);
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        ours.extend(latencies(&mut on_busy, ROUND).await?);
        baseline.extend(latencies(&mut on_idle, ROUND).await?);
    }
    crowd.is_done()?;
    report::compared(
        "a move beside 16 callers of 131,072 moves, against an idle server",
        "ms",
        &ours,
        &baseline,
    );
    Ok(())
}

async fn flood_of_writes(lab: &Lab) -> Result<()> {
    let server = lab.server()?;
    let mut light = Player::new(server.client()).await?;
    let crowd = Crowd::start(&server, 1000, |client| async {
        with_retries(heavy_player(client).await?).await
    })?;
    let moves = crowd.meanwhile(&mut light).await?;
    report::alone("1,000 such calls at once: the most memory", "MiB", server.peak_memory()?);
    report::alone(
        "1,000 such calls at once: another player's slowest move",
        "ms",
        quantile(&moves, 1.0),
    );
    Ok(())
}

/// Has so many moves checked as text.
struct Checker(Client, usize);

impl Caller for Checker {
    async fn call(&mut self) -> Result<()> {
        let request =
            v1::CheckTextRequest { text: "AB\nBC\nCA\n".repeat(self.1 / 3), ..Default::default() };
        let verdict = self.0.check_text(request).await?.into_inner().verdict;
        ensure!(
            verdict.is_some_and(|verdict| verdict.accepted == self.1 as u64),
            "a wrong verdict"
        );
        Ok(())
    }
}

async fn flood_of_checks(lab: &Lab) -> Result<()> {
    let server = lab.server()?;
    let crowd =
        Crowd::start(&server, 200, |client| with_retries(Checker(client, TEXT_BYTES / 9 * 3)))?;
    let checks = crowd.meanwhile(&mut Checker(server.client(), 9)).await?;
    report::alone(
        "200 `CheckText` calls of 4 MiB at once: the most memory",
        "MiB",
        server.peak_memory()?,
    );
    report::alone(
        "200 `CheckText` calls of 4 MiB at once: the slowest small check",
        "ms",
        quantile(&checks, 1.0),
    );
    Ok(())
}

async fn beside_a_long_session(lab: &Lab) -> Result<()> {
    let servers = [lab.server()?, lab.server()?];
    let mut long = heavy_player(servers[0].client()).await?;
    while long.played < MOVES_PER_SESSION {
        long.call().await?;
    }
    let (mut beside, mut alone) =
        (Player::many(&servers[..1]).await?, Player::many(&servers[1..]).await?);
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..7 {
        ours.push(rate(&mut beside, ROUND).await?);
        baseline.push(rate(&mut alone, ROUND).await?);
    }
    report::compared(
        "moves in a file that holds a session of 2^24, against one that does not",
        "k calls/s",
        &ours,
        &baseline,
    );

    let mut stalled = Vec::new();
    for _ in 0..500 {
        stalled.push(long.watch(servers[0].client()).await?);
    }
    tokio::time::sleep(Duration::from_secs(5)).await;
    report::alone(
        "500 stalled watchers of that session: the most memory",
        "MiB",
        servers[0].peak_memory()?,
    );
    Ok(())
}

async fn beside_a_deep_undo(lab: &Lab) -> Result<()> {
    let server = lab.server()?;
    let (mut deep, mut light) = (
        Player { moves_per_call: 3, ..Player::new(server.client()).await? },
        Player::new(server.client()).await?,
    );
    for _ in 0..25_000 {
        deep.call().await?;
        deep.undo(1).await?;
    }
    let (took, told) = std::sync::mpsc::channel();
    let crowd = Crowd::start(&server, 1, |client| {
        let (mut deep, took) = (Player { client, ..deep.clone() }, took.clone());
        async move {
            load::create(&mut deep.client).await?;
            let started = Instant::now();
            deep.undo(deep.played - 1).await?;
            Ok(took.send(started.elapsed().as_secs_f64() * 1e3)?)
        }
    })?;
    let slowest = quantile(&crowd.meanwhile(&mut light).await?, 1.0);
    report::compared(
        "the slowest move during an undo past 25,000 others, against that undo",
        "ms",
        &[slowest],
        &[told.recv()?],
    );
    Ok(())
}
