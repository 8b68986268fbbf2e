//! Servers on a throwaway PostgreSQL, beside `pgbench` on the same.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hanoi_client::remote::Remote;
use hanoi_testkit::{Cluster, postgres_tool, psql};

use super::commands::{PEERS, timed};
use crate::lab::{Lab, Process};
use crate::load::{self, Caller, Player, rate};
use crate::report::{self, quantile};

const UNIT: &str = "k calls/s";
const ROUND: Duration = Duration::from_secs(2);

pub async fn run(lab: &Lab) -> Result<()> {
    let Some(pgbench) = postgres_tool("pgbench") else {
        report::skipped("PostgreSQL", "it is not installed");
        return Ok(());
    };
    let cluster = Cluster::start();
    let start = || lab.server_with("--database-url", cluster.url());
    let servers = [start()?, start()?, start()?];
    throughput(&servers, &pgbench, &cluster.url()).await?;
    watcher_delay(&servers[0], &servers[1]).await?;

    let mut pauses = Vec::new();
    for _ in 0..5 {
        pauses.push(pause_at_a_kill(start()?, &servers[0]).await?);
    }
    report::alone(
        "PostgreSQL: a client's longest pause when its server is killed",
        "ms",
        quantile(&pauses, 1.0),
    );
    Ok(())
}

/// Thousands of transactions a second.
fn pgbench_rate(pgbench: &Path, url: &str, script: &str) -> Result<f64> {
    let mut command = Command::new(pgbench);
    command.args([
        "--no-vacuum",
        "--protocol=prepared",
        "--client=32",
        "--jobs=2",
        "--define=revision=-1",
    ]);
    command
        .args([format!("--time={}", ROUND.as_secs()), format!("--file={PEERS}/{script}")])
        .arg(url);
    let (_, output) = timed(&mut command)?;
    let rate = output.split_once("tps = ").and_then(|(_, rest)| rest.split(' ').next());
    Ok(rate.context("pgbench gave no rate")?.parse::<f64>()? / 1e3)
}

async fn throughput(servers: &[Process], pgbench: &Path, url: &str) -> Result<()> {
    psql(url, include_str!("../../peers/tables.sql"));
    let mut players = [Player::many(&servers[..1]).await?, Player::many(servers).await?];
    let mut getters =
        players.each_ref().map(|players| players.iter().map(Player::getter).collect());
    // On one server, on three, and by pgbench.
    let [mut moves, mut gets] = [(); 2].map(|()| [(); 3].map(|()| Vec::new()));
    for _ in 0..5 {
        for at in 0..2 {
            moves[at].push(rate(&mut players[at], ROUND).await?);
            gets[at].push(rate(&mut getters[at], ROUND).await?);
        }
        moves[2].push(pgbench_rate(pgbench, url, "compare_and_set.sql")?);
        gets[2].push(pgbench_rate(pgbench, url, "point_read.sql")?);
    }
    for player in players.iter_mut().flatten() {
        player.check_that_all_moves_stand().await?;
    }
    for (work, [one, three, baseline]) in [("single moves", moves), ("`GetSession`", gets)] {
        report::compared(
            format_args!("PostgreSQL: {work}, against `pgbench`"),
            UNIT,
            &one,
            &baseline,
        );
        report::compared(
            format_args!("PostgreSQL: {work} on three servers, against one"),
            UNIT,
            &three,
            &one,
        );
    }
    Ok(())
}

async fn watcher_delay(playing: &Process, watching: &Process) -> Result<()> {
    let mut player = Player::new(playing.client()).await?;
    let (mut watcher, mut delays) = (player.watch(watching.client()).await?, Vec::new());
    watcher.message().await?;
    for revision in 1..=1000 {
        let sent = Instant::now();
        player.call().await?;
        let event = watcher.message().await?.and_then(|mut message| message.events.pop());
        ensure!(
            event.and_then(|event| event.session).is_some_and(|it| it.revision == revision),
            "a revision was missed"
        );
        delays.push(sent.elapsed().as_secs_f64() * 1e3);
    }
    report::alone(
        "PostgreSQL: 99th percentile from a move to a watcher on another server",
        "ms",
        quantile(&delays, 0.99),
    );
    Ok(())
}

/// The slowest of the moves that the real client makes while `doomed` is killed.
async fn pause_at_a_kill(doomed: Process, spare: &Process) -> Result<f64> {
    let remote = Remote::new(&format!("{},{}", doomed.address, spare.address), None, None)?;
    let id = load::create(&mut doomed.client()).await?;
    let killer = tokio::task::spawn_blocking(|| {
        std::thread::sleep(Duration::from_millis(200));
        drop(doomed);
    });
    let (mut slowest, mut played, mut after_the_kill) = (Duration::ZERO, 0, 0);
    while after_the_kill < 10 {
        let sent = Instant::now();
        let reply =
            remote.submit(&id, load::circling(played, 1).into_iter().map(Into::into), None).await?;
        (slowest, played) = (slowest.max(sent.elapsed()), played + 1);
        ensure!(reply.snapshot.session.moves == played, "a move was lost or doubled");
        after_the_kill += u32::from(killer.is_finished());
    }
    Ok(slowest.as_secs_f64() * 1e3)
}
