//! The speed of `StreamSolution`, in millions of moves a second.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_proto::v1::{self, Encoding};
use hanoi_puzzle::{Algorithm, Attempt, Guide, Puzzle, Rules, Spec, State, Step};

use crate::bare::Count;
use crate::lab::{Lab, Process};
use crate::report;

const UNIT: &str = "M moves/s";
const ROUNDS: usize = 5;
const PACKED_MOVES: u64 = 1 << 31;
const READABLE_MOVES: u64 = 1 << 24;
const NAMED_MOVES: u64 = 1 << 26;
/// One batch in this many is kept, and replayed once the clock has stopped.
const SAMPLE_EVERY: usize = 251;

pub async fn run(lab: &Lab) -> Result<()> {
    let (server, bare) = (lab.server()?, lab.bare()?);
    let puzzle =
        |rules, scramble| Spec { rules, scramble, disks: Some(40), ..Spec::default() }.resolve();

    let cases: Vec<_> =
        Rules::ALL.into_iter().flat_map(|rules| [(rules, None), (rules, Some(1))]).collect();
    let (mut ours, mut baseline) = (vec![Vec::new(); cases.len()], Vec::new());
    for _ in 0..ROUNDS {
        for (at, (rules, scramble)) in cases.iter().enumerate() {
            if at % 3 == 1 {
                baseline.push(constant_bytes(&bare).await?);
            }
            ours[at].push(
                stream(
                    &server,
                    &puzzle(*rules, *scramble)?,
                    Algorithm::Auto,
                    Encoding::Packed,
                    PACKED_MOVES,
                )
                .await?,
            );
        }
    }
    for ((rules, scramble), ours) in cases.into_iter().zip(ours) {
        let start = if scramble.is_some() { "scrambled" } else { "a tower" };
        report::compared(
            format_args!("stream, a byte a move: {rules}, {start}"),
            UNIT,
            &ours,
            &baseline,
        );
    }

    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        baseline.push(single_moves(&bare).await?);
        ours.push(
            stream(
                &server,
                &puzzle(Rules::Classic, None)?,
                Algorithm::Auto,
                Encoding::Moves,
                READABLE_MOVES,
            )
            .await?,
        );
    }
    report::compared("stream, readable moves", UNIT, &ours, &baseline);

    use Algorithm::{Recursive, TaskStack, ThreeStacks};
    for (algorithm, rules) in [
        (Recursive, Rules::Classic),
        (Recursive, Rules::Adjacent),
        (TaskStack, Rules::Classic),
        (ThreeStacks, Rules::Adjacent),
    ] {
        let mut rates = Vec::new();
        for _ in 0..3 {
            rates.push(
                stream(&server, &puzzle(rules, None)?, algorithm, Encoding::Packed, NAMED_MOVES)
                    .await?,
            );
        }
        report::alone(
            format_args!("stream by `{algorithm}`: {rules}"),
            UNIT,
            report::median(&rates),
        );
    }
    Ok(())
}

fn millions_a_second(moves: u64, started: Instant) -> f64 {
    moves as f64 / started.elapsed().as_secs_f64() / 1e6
}

async fn stream(
    server: &Process,
    puzzle: &Puzzle,
    algorithm: Algorithm,
    encoding: Encoding,
    moves: u64,
) -> Result<f64> {
    let request = v1::StreamSolutionRequest {
        source: Some(Source::Puzzle(puzzle.into())),
        algorithm: v1::Algorithm::from(algorithm).into(),
        encoding: encoding.into(),
        skip: String::new(),
        limit: moves.to_string(),
    };
    let started = Instant::now();
    let mut stream = server.client().stream_solution(request).await?.into_inner();
    stream.message().await?;
    let (mut received, mut batches, mut samples) = (0, 0, Vec::new());
    while let Some(batch) = stream.message().await? {
        ensure!(batch.first_index.parse() == Ok(received), "a gap in the stream");
        if batches % SAMPLE_EVERY == 0 {
            samples.push((received, batch.packed_moves.to_vec(), batch.moves.clone()));
        }
        (received, batches) =
            (received + (batch.packed_moves.len() + batch.moves.len()) as u64, batches + 1);
    }
    let rate = millions_a_second(moves, started);

    ensure!(received == moves, "{received} moves of {moves}");
    for (index, bytes, readable) in samples {
        let packed = bytes.into_iter().map(|byte| Step::from_byte(byte).map(Attempt::from));
        replay(puzzle, index, packed.chain(readable.into_iter().map(|sent| Some(sent.into()))))?;
    }
    Ok(rate)
}

/// Every move is legal, and together they bring the goal as many steps nearer.
fn replay(
    puzzle: &Puzzle,
    index: u64,
    attempts: impl Iterator<Item = Option<Attempt>>,
) -> Result<()> {
    let guide = Guide::without_table(puzzle);
    let position = guide.solve(&puzzle.start_state())?.seek(index.into()).0;
    let (mut state, mut played) = (State { position, last_move: None }, u128::from(index));
    for attempt in attempts {
        puzzle.play(&mut state, attempt.context("a byte that is no move")?)?;
        played += 1;
    }
    ensure!(
        guide.remaining(&state).moves().map(|left| left + played) == guide.optimal().moves(),
        "a detour"
    );
    Ok(())
}

async fn constant_bytes(bare: &Process) -> Result<f64> {
    let (started, mut received) = (Instant::now(), 0);
    let mut stream =
        bare.bare_client().constant_bytes(Count { count: PACKED_MOVES }).await?.into_inner();
    while let Some(chunk) = stream.message().await? {
        received += chunk.bytes.len() as u64;
    }
    ensure!(received == PACKED_MOVES, "the baseline sent {received} bytes");
    Ok(millions_a_second(received, started))
}

async fn single_moves(bare: &Process) -> Result<f64> {
    let (started, mut received) = (Instant::now(), 0);
    let mut stream =
        bare.bare_client().single_moves(Count { count: READABLE_MOVES / 4 }).await?.into_inner();
    while stream.message().await?.is_some() {
        received += 1;
    }
    ensure!(received == READABLE_MOVES / 4, "the baseline sent {received} moves");
    Ok(millions_a_second(received, started))
}
