//! A stream of a solution that outlives its connection.

use hanoi_proto::v1;
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::{Algorithm, Position, Puzzle};
use tonic::codegen::Bytes;

use super::error::{Error, Result};
use super::replies::Replies;
use super::retry::CallKind;
use super::servers::{Client, Remote};

/// A shortest solution, in batches. It resumes by itself if the connection breaks.
pub struct SolutionStream {
    remote: Remote,
    /// What the server said of the whole solution.
    pub header: v1::SolutionHeader,
    /// The puzzle that it solves.
    pub puzzle: Puzzle,
    /// Where the disks are before the first move of this stream.
    pub position: Position,
    stream: Replies<v1::StreamSolutionResponse>,
    /// The index of the next move, and how many are still to come.
    index: u128,
    left: u128,
}

impl SolutionStream {
    /// Asks for the moves after the first `skip`, and at most `limit` of them.
    pub async fn open(
        remote: &Remote,
        source: Source,
        algorithm: Algorithm,
        skip: u128,
        limit: Option<u128>,
    ) -> Result<Self> {
        Self::request(remote, CallKind::Read, source, algorithm, skip, limit).await
    }

    async fn request(
        remote: &Remote,
        kind: CallKind,
        source: Source,
        algorithm: Algorithm,
        skip: u128,
        limit: Option<u128>,
    ) -> Result<Self> {
        let request = v1::StreamSolutionRequest {
            source: Some(source),
            algorithm: v1::Algorithm::from(algorithm).into(),
            encoding: v1::Encoding::Packed.into(),
            skip: skip.to_string(),
            limit: limit.map(|limit| limit.to_string()).unwrap_or_default(),
        };
        let call = async |mut client: Client| client.stream_solution(request.clone()).await;
        let (first, stream) = Replies::open(remote, kind, call).await?;
        let read = || {
            let header = first.header?;
            let (puzzle, position) =
                (header.puzzle.as_ref()?.resolve().ok()?, header.position.parse().ok()?);
            let left = header.count.parse().ok()?;
            Some(Self {
                remote: remote.clone(),
                header,
                puzzle,
                position,
                stream,
                index: skip,
                left,
            })
        };
        read().ok_or_else(Error::bad_reply)
    }

    /// How many moves are still to come.
    pub fn left(&self) -> u128 {
        self.left
    }

    /// The next moves, a byte each.
    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        while self.left > 0 {
            let Some(batch) = self.stream.next().await? else {
                self.resume().await?;
                continue;
            };
            let count = batch.packed_moves.len() as u128;
            if batch.first_index.parse() != Ok(self.index) || count > self.left {
                return Err(Error::bad_reply());
            }
            (self.index, self.left) = (self.index + count, self.left - count);
            return Ok(Some(batch.packed_moves));
        }
        Ok(None)
    }

    /// Asks by the resolved puzzle, so a session that has moved on makes no difference. Only
    /// `auto` can seek, and it gives the same moves as any algorithm that serves the puzzle.
    async fn resume(&mut self) -> Result<()> {
        let source = Source::Puzzle((&self.puzzle).into());
        let resumed = Self::request(
            &self.remote,
            CallKind::Resume,
            source,
            Algorithm::Auto,
            self.index,
            Some(self.left),
        )
        .await;
        let resumed = resumed.map_err(|error| {
            error.so(format_args!("the solution stopped after move {}", self.index))
        })?;
        if resumed.left != self.left {
            return Err(Error::bad_reply());
        }
        self.stream = resumed.stream;
        Ok(())
    }
}
