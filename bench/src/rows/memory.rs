//! The server's memory under streams.

use std::time::Duration;

use anyhow::{Result, ensure};
use hanoi_proto::v1;

use crate::lab::Lab;
use crate::load;
use crate::report;

const STALLED: usize = 100;

pub async fn run(lab: &Lab) -> Result<()> {
    long_stream(lab).await?;
    long_check(lab).await?;
    for (encoding, name) in
        [(v1::Encoding::Packed, "a byte a move"), (v1::Encoding::Moves, "readable")]
    {
        let server = lab.server()?;
        let before = server.memory()?;
        let mut streams = Vec::new();
        for _ in 0..STALLED {
            let request =
                v1::StreamSolutionRequest { encoding: encoding.into(), ..load::endless() };
            streams.push(server.client().stream_solution(request).await?);
        }
        tokio::time::sleep(Duration::from_secs(2)).await;
        let each = (server.memory()? - before) / 1024.0 / STALLED as f64;
        report::alone(format_args!("memory of a stalled stream, {name}"), "MiB", each);
    }
    Ok(())
}

async fn long_stream(lab: &Lab) -> Result<()> {
    let server = lab.server()?;
    let mut stream = server.client().stream_solution(load::endless()).await?.into_inner();
    let (mut received, mut samples) = (0, Vec::new());
    for sixteenth in 1..=16 {
        while received < sixteenth << 27 {
            let batch = stream.message().await?;
            ensure!(batch.is_some(), "the stream ended");
            received += batch.map_or(0, |batch| batch.packed_moves.len() as u64);
        }
        samples.push(server.memory()? / 1024.0);
    }
    report::alone(
        "growth in memory from move 2^27 to move 2^31 of a stream",
        "MiB",
        report::quantile(&samples, 1.0) - samples[0],
    );
    Ok(())
}

async fn long_check(lab: &Lab) -> Result<()> {
    const BATCH: u64 = 1 << 14;
    let server = lab.server()?;
    let mut after = Vec::new();
    for moves in [1 << 22, 1 << 26] {
        let upload = (0..moves / BATCH).map(|at| v1::CheckMovesRequest {
            moves: load::circling(at * BATCH, BATCH),
            ..Default::default()
        });
        let verdict =
            server.client().check_moves(tokio_stream::iter(upload)).await?.into_inner().verdict;
        ensure!(verdict.is_some_and(|verdict| verdict.accepted == moves), "a wrong verdict");
        after.push(server.memory()? / 1024.0);
    }
    report::compared(
        "the server's memory after checking 2^26 moves, against 2^22",
        "MiB",
        &after[1..],
        &after[..1],
    );
    Ok(())
}
