//! One user does their worst, while another asks for a task, a small check and a long write.

mod loads;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hanoi_proto::v1;

use self::loads::Load;
use crate::crowd::Crowd;
use crate::lab::{Client, Lab};
use crate::load::{Caller, Player};
use crate::report;

const TOKENS: &str = "heavy secret-of-the-heavy\nlight secret-of-the-light\n";
const HEAVY: &str = "Bearer secret-of-the-heavy";
const LIGHT: &str = "Bearer secret-of-the-light";
/// How long each load lasts. The light user is timed from its first moment on.
const LOAD_TIME: Duration = Duration::from_secs(6);
const IDLE_TIME: Duration = Duration::from_secs(1);

pub async fn run(lab: &Lab) -> Result<()> {
    for (load, count, description) in Load::ALL {
        let server = lab.server_with_tokens(TOKENS)?;
        let light = server.client_with(LIGHT);
        let baseline = slowest_answer(&light, IDLE_TIME).await?;
        let target = load.prepare(server.client_with(HEAVY), &server.address, count).await?;
        let mut crowd = Crowd::start(
            || server.client_with(HEAVY),
            count,
            |client| load.keep_up(client, target.clone()),
        )?;
        let slowest = slowest_answer(&light, LOAD_TIME).await.context(description)?;
        crowd.is_done().context(description)?;
        let work = format_args!("{count} {description}; {:.0} MiB", server.peak_memory()?);
        report::compared(work, "ms", &[slowest], &[baseline]);
    }
    Ok(())
}

/// In milliseconds, over rounds of the three kinds of call.
async fn slowest_answer(client: &Client, time: Duration) -> Result<f64> {
    let (started, mut slowest) = (Instant::now(), Duration::ZERO);
    while started.elapsed() < time {
        let mut writer = Player::of_long_writes(client.clone()).await?;
        let times = [
            timed(task(client.clone())).await?,
            timed(small_check(client.clone())).await?,
            timed(writer.call()).await?,
        ];
        slowest = times.into_iter().fold(slowest, Duration::max);
    }
    Ok(slowest.as_secs_f64() * 1e3)
}

async fn timed(call: impl Future<Output = Result<()>>) -> Result<Duration> {
    let started = Instant::now();
    call.await.map(|()| started.elapsed())
}

async fn task(mut client: Client) -> Result<()> {
    let request = v1::GenerateTasksRequest { count: Some(1), ..Default::default() };
    let batch = client.generate_tasks(request).await?.into_inner().message().await?;
    ensure!(batch.is_some_and(|batch| batch.tasks.len() == 1), "no task");
    Ok(())
}

async fn small_check(mut client: Client) -> Result<()> {
    let request = v1::CheckTextRequest { text: "AB\nBC\nCA\n".into(), ..Default::default() };
    let verdict = client.check_text(request).await?.into_inner().verdict;
    ensure!(verdict.is_some_and(|verdict| verdict.accepted == 3), "a wrong verdict");
    Ok(())
}
