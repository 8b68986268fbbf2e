//! Unary calls, many at once.

use std::time::Duration;

use anyhow::Result;

use crate::lab::Lab;
use crate::load::{Echo, Player, rate};
use crate::report;

const UNIT: &str = "k calls/s";
const ROUNDS: usize = 7;
const ROUND: Duration = Duration::from_secs(1);

pub async fn run(lab: &Lab) -> Result<()> {
    let (server, bare) = (lab.server()?, lab.bare()?);
    let mut echoes = Echo::many(&bare);
    let mut players = Player::many(std::slice::from_ref(&server)).await?;
    let mut getters = players.iter().map(Player::getter).collect();

    let (mut submits, mut gets, mut baseline) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        submits.push(rate(&mut players, ROUND).await?);
        baseline.push(rate(&mut echoes, ROUND).await?);
        gets.push(rate(&mut getters, ROUND).await?);
    }
    for player in &mut players {
        player.check_that_all_moves_stand().await?;
    }
    report::compared("`GetSession`, 256 in flight", UNIT, &gets, &baseline);
    report::compared(
        "`SubmitMoves` of one move, synced, over 256 sessions",
        UNIT,
        &submits,
        &baseline,
    );
    Ok(())
}
