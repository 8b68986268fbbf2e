//! `StreamSolution`.

use hanoi_proto::v1;
use hanoi_proto::v1::stream_solution_request::Source;
use hanoi_puzzle::{Algorithm, Guide, Moves, Position, Step};
use tokio_stream::Stream;

use super::context::{Call, Handlers};
use super::fields::{decimal, known};
use crate::error::Error;
use crate::model::Counts;

const PACKED_BATCH: usize = 64 << 10;
/// About 32 KiB on the wire.
const READABLE_BATCH: usize = 4096;

impl Handlers {
    pub(super) async fn solution(
        &self,
        Call { caller, share, .. }: Call,
        request: v1::StreamSolutionRequest,
    ) -> Result<impl Stream<Item = Result<v1::StreamSolutionResponse, Error>> + use<>, Error> {
        let algorithm = Algorithm::from(known::<v1::Algorithm>("algorithm", request.algorithm)?);
        let is_packed =
            known::<v1::Encoding>("encoding", request.encoding)? == v1::Encoding::Packed;
        let skip = decimal("skip", &request.skip)?.unwrap_or(0);
        let limit = decimal("limit", &request.limit)?.unwrap_or(u128::MAX);
        let source = request.source.unwrap_or_else(|| Source::Puzzle(v1::Puzzle::default()));
        let (puzzle, session) = match source {
            Source::Puzzle(puzzle) => (puzzle.resolve()?, None),
            Source::SessionId(id) => {
                let loaded = self.sessions.get(id.parse()?).await?;
                (loaded.session.setup.puzzle.resumed_at(loaded.state.head.state), Some(loaded))
            }
        };
        let guide = match puzzle.start().tower_peg() {
            Some(_) => Guide::without_table(&puzzle),
            None => share.guide(&puzzle).await?,
        };

        let (position, moves) = algorithm.run(&guide, skip)?;
        let optimal = guide.optimal();
        let length = optimal.moves().ok_or(Error::Internal)?;
        let count = length.saturating_sub(skip).min(limit);
        if let Some(mut loaded) = session
            && count > 0
            && caller.may_play(&loaded.session.setup).is_ok()
        {
            self.sessions.count(&mut loaded, Counts { solutions: 1, ..Counts::default() }).await;
        }
        let header = v1::SolutionHeader {
            puzzle: Some((&puzzle).into()),
            length: length.to_string(),
            certainty: v1::Certainty::from(optimal.certainty()).into(),
            count: count.to_string(),
            position: position.to_string(),
        };

        let size = if is_packed { PACKED_BATCH } else { READABLE_BATCH };
        let mut batches =
            Box::new(Batches { moves, position, is_packed, size, index: skip, left: count });

        Ok(async_stream::try_stream! {
            yield v1::StreamSolutionResponse { header: Some(header), ..Default::default() };
            while batches.left > 0 {
                let make_batch = move || (batches.next(), batches);
                let batch;
                (batch, batches) = match algorithm {
                    Algorithm::Auto => share.brief_slice(make_batch).await?,
                    // These find each move in turn, which is long enough to hold up a player.
                    _ => share.slice(make_batch).await?,
                };
                yield batch;
            }
        })
    }
}

struct Batches {
    moves: Moves,
    /// Kept up to date only for readable moves, whose disks it gives.
    position: Position,
    is_packed: bool,
    size: usize,
    index: u128,
    left: u128,
}

impl Batches {
    fn next(&mut self) -> v1::StreamSolutionResponse {
        let count = self.left.min(self.size as u128);
        let mut batch = v1::StreamSolutionResponse {
            first_index: self.index.to_string(),
            ..Default::default()
        };
        (self.index, self.left) = (self.index + count, self.left - count);

        let bytes = self.moves.pack(count as usize);
        if self.is_packed {
            batch.packed_moves = bytes.into();
        } else {
            let replay =
                |byte: &u8| self.position.replay(Step::from_byte(*byte)?).map(v1::Move::from);
            batch.moves.reserve_exact(bytes.len());
            batch.moves.extend(bytes.iter().map_while(replay));
        }
        batch
    }
}
