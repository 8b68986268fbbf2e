//! `StreamHistory`.

use std::sync::Arc;

use hanoi_proto::v1;
use hanoi_puzzle::Move;
use tokio_stream::Stream;

use super::context::{Call, Handlers};
use crate::error::Error;
use crate::sessions::Loaded;
use crate::store::MOST_READ_MOVES;

const BATCH: usize = 4096;
/// A stretch is held as moves, in a vector that may have twice the room that it needs.
const BYTES_PER_MOVE: usize = 2 * size_of::<Move>();

impl Handlers {
    /// The standing moves are linked from the newest down. One walk down marks the way, and the
    /// stretches between the marks are then read oldest first, so few moves are ever in memory.
    pub(super) async fn history(
        &self,
        call: Call,
        request: v1::StreamHistoryRequest,
    ) -> Result<impl Stream<Item = Result<v1::StreamHistoryResponse, Error>> + use<>, Error> {
        let Loaded { session, state } =
            self.session_to_stream(&request.session_id, request.resuming).await?;
        let (sessions, actual) = (Arc::clone(&self.sessions), state.head.revision);
        let head = match request.at_revision {
            None => state.head,
            Some(asked) if asked > actual => return Err(Error::FutureRevision { asked, actual }),
            Some(number) => sessions.head_at(&session, number, &call.share).await?,
        };
        let skipped = request.skip.min(head.standing.moves);
        let first = Some(call.view(Arc::clone(&session)).await?.at(&head, state.counts));
        Ok(async_stream::try_stream! {
            yield v1::StreamHistoryResponse { session: first, moves: Vec::new(), skipped };

            let (mut marks, mut standing) = (Vec::new(), head.standing);
            while standing.moves > skipped {
                marks.push(standing);
                standing = sessions.last_moves(&session, standing, &call.share).await?.1;
            }
            for mark in marks.into_iter().rev() {
                let _kept = call.share.keep(BYTES_PER_MOVE * mark.moves.min(MOST_READ_MOVES) as usize).await?;
                let (moves, below) = sessions.last_moves(&session, mark, &call.share).await?;
                if mark == head.standing {
                    // No client may get the last move of a history that is a mix of two.
                    sessions.confirm(&session, &head, &call.share).await?;
                }
                let wanted = moves.get(skipped.saturating_sub(below.moves) as usize..);
                for batch in wanted.unwrap_or_default().chunks(BATCH) {
                    let moves = batch.iter().map(|played| (*played).into()).collect();
                    yield v1::StreamHistoryResponse { moves, ..Default::default() };
                }
            }
        })
    }
}
