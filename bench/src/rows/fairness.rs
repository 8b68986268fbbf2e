//! What long writes and long sessions cost a single move.

use std::time::{Duration, Instant};

use anyhow::Result;
use hanoi_proto::limits::MOVES_PER_SESSION;

use crate::crowd::Crowd;
use crate::lab::Lab;
use crate::load::{self, Caller, Player, latencies, rate};
use crate::report::{self, quantile};

const ROUND: Duration = Duration::from_millis(500);

pub async fn run(lab: &Lab) -> Result<()> {
    beside_long_writes(lab).await?;
    beside_a_long_session(lab).await?;
    beside_a_deep_undo(lab).await
}

async fn beside_long_writes(lab: &Lab) -> Result<()> {
    let (busy, idle) = (lab.server()?, lab.server()?);
    let mut crowd = Crowd::start(
        || busy.client(),
        16,
        |client| async move {
            let mut player = Player::of_long_writes(client).await?;
            loop {
                player.call().await?;
                if player.played == MOVES_PER_SESSION {
                    player = Player::of_long_writes(player.client).await?;
                }
            }
        },
    )?;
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

async fn beside_a_long_session(lab: &Lab) -> Result<()> {
    let servers = [lab.server()?, lab.server()?];
    let mut long = Player::of_long_writes(servers[0].client()).await?;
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
    let crowd = Crowd::start(
        || server.client(),
        1,
        |client| {
            let (mut deep, took) = (Player { client, ..deep.clone() }, took.clone());
            async move {
                load::create(&mut deep.client).await?;
                let started = Instant::now();
                deep.undo(deep.played - 1).await?;
                Ok(took.send(started.elapsed().as_secs_f64() * 1e3)?)
            }
        },
    )?;
    let slowest = quantile(&crowd.meanwhile(&mut light).await?, 1.0);
    report::compared(
        "the slowest move during an undo past 25,000 others, against that undo",
        "ms",
        &[slowest],
        &[told.recv()?],
    );
    Ok(())
}
