//! Unary calls, many at once.

use std::time::Duration;

use anyhow::{Result, ensure};
use hanoi_proto::v1;

use crate::lab::Lab;
use crate::load::{Echo, Player, rate, spread};
use crate::report::{self, Goal};

const UNIT: &str = "k calls/s";
const ROUNDS: usize = 7;
const ROUND: Duration = Duration::from_secs(1);

pub async fn run(lab: &Lab) -> Result<()> {
    let (server, bare) = (lab.server()?, lab.bare()?);
    let mut echoes = Echo::many(&bare);
    let mut players = Vec::new();
    for client in spread(|| server.client()) {
        players.push(Player::new(client).await?);
    }
    let mut getters = players.iter().map(Player::getter).collect();

    let (mut submits, mut gets, mut baseline) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        submits.push(rate(&mut players, ROUND).await?);
        baseline.push(rate(&mut echoes, ROUND).await?);
        gets.push(rate(&mut getters, ROUND).await?);
    }
    for Player { mut client, id, played, .. } in players {
        let session = client
            .get_session(v1::GetSessionRequest { session_id: id })
            .await?
            .into_inner()
            .session;
        ensure!(
            session.is_some_and(|s| (s.moves, s.revision) == (played, played)),
            "moves were lost"
        );
    }
    report::compared("`GetSession`, 256 in flight", UNIT, &gets, &baseline, Goal::AtLeast(0.8));
    report::compared(
        "`SubmitMoves` of one move, synced, over 256 sessions",
        UNIT,
        &submits,
        &baseline,
        Goal::AtLeast(0.4),
    );
    Ok(())
}
