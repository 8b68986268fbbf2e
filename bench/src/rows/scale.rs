//! Many idle sessions. Two servers, one of each size, take turns.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hanoi_proto::v1;
use tempfile::TempDir;
use tokio::task::JoinSet;

use crate::lab::{Client, Lab, Process};
use crate::load::{self, Caller, Getter, IN_FLIGHT, Player, latencies, rate, spread};
use crate::report::{self, median};

const ROUND: Duration = Duration::from_millis(500);

pub async fn run(lab: &Lab) -> Result<()> {
    let mut sizes = [Filled::new(lab, 100_000).await?, Filled::new(lab, 1_000_000).await?];
    for _ in 0..7 {
        for filled in &mut sizes {
            filled.gets.push(rate(&mut filled.getters, ROUND).await?);
            filled.submits.push(rate(&mut filled.players, ROUND).await?);
            filled.pages.push(median(&latencies(&mut filled.pager, ROUND / 4).await?));
        }
    }
    let [small, large] = &sizes;
    let work = |call| format!("{call} among 1,000,000 sessions, against 100,000");
    report::compared(work("`GetSession`"), "k calls/s", &large.gets, &small.gets);
    report::compared(work("`SubmitMoves`"), "k calls/s", &large.submits, &small.submits);
    report::compared(work("a page of `ListSessions`"), "ms", &large.pages, &small.pages);

    for Filled { count, server, dir, getters, .. } in sizes {
        drop(server);
        let started = Instant::now();
        let server = lab.server_in(dir.path())?;
        let seconds = started.elapsed().as_secs_f64();
        for getter in getters {
            Getter { client: server.client(), ..getter }.call().await?;
        }
        report::alone(format_args!("restart after a kill, with {count} sessions"), "s", seconds);
    }
    Ok(())
}

struct Filled {
    count: usize,
    server: Process,
    dir: TempDir,
    getters: Vec<Getter>,
    players: Vec<Player>,
    pager: Pager,
    gets: Vec<f64>,
    submits: Vec<f64>,
    pages: Vec<f64>,
}

impl Filled {
    async fn new(lab: &Lab, count: usize) -> Result<Self> {
        let dir = lab.scratch()?;
        let server = lab.server_in(dir.path())?;
        let before = server.memory()?;
        let fill = |(lane, mut client): (usize, Client)| async move {
            let mut ids = Vec::new();
            for _ in (lane..count).step_by(IN_FLIGHT) {
                ids.push(load::create(&mut client).await?);
            }
            anyhow::Ok(Getter { client, ids, next: 0 })
        };
        let lanes: JoinSet<_> = spread(|| server.client()).enumerate().map(fill).collect();
        let getters: Vec<Getter> = lanes.join_all().await.into_iter().collect::<Result<_>>()?;
        let each = (server.memory()? - before) / count as f64;
        report::alone(format_args!("memory of each of {count} idle sessions"), "KiB", each);

        let player = |getter: &Getter| Player {
            client: getter.client.clone(),
            id: getter.ids[0].clone(),
            played: 0,
            moves_per_call: 1,
        };
        let (players, pager) = (
            getters.iter().map(player).collect(),
            Pager { client: server.client(), page_token: String::new() },
        );
        Ok(Self {
            count,
            server,
            dir,
            getters,
            players,
            pager,
            gets: Vec::new(),
            submits: Vec::new(),
            pages: Vec::new(),
        })
    }
}

/// Goes through the list a page at a time, round and round.
struct Pager {
    client: Client,
    page_token: String,
}

impl Caller for Pager {
    async fn call(&mut self) -> Result<()> {
        let request = v1::ListSessionsRequest {
            page_token: std::mem::take(&mut self.page_token),
            ..Default::default()
        };
        let page = self.client.list_sessions(request).await?.into_inner();
        ensure!(page.sessions.len() == 100, "a short page");
        self.page_token = page.next_page_token;
        Ok(())
    }
}
