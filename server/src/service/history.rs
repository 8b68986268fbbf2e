//! `StreamHistory`.

use hanoi_proto::v1;
use tokio_stream::Stream;

use super::Referee;
use crate::error::Error;

const BATCH: usize = 4096;

impl Referee {
    /// The standing moves are linked from the newest down. One walk down marks the way, and the
    /// stretches between the marks are then read oldest first, so few moves are ever in memory.
    pub(super) async fn history(
        &self,
        request: v1::StreamHistoryRequest,
    ) -> Result<impl Stream<Item = Result<v1::StreamHistoryResponse, Error>> + use<>, Error> {
        let view = self.view(self.store.session(&request.session_id)?).await?;
        let (store, head) = (self.store.clone(), view.session.live.head());
        Ok(async_stream::try_stream! {
            yield v1::StreamHistoryResponse { session: Some(view.at(&head)), moves: Vec::new() };

            let (mut marks, mut cursor) = (Vec::new(), head.standing);
            while cursor.moves > 0 {
                marks.push(cursor);
                cursor = store.moves_up_to(&view.session, cursor).await?.1;
            }
            for mark in marks.into_iter().rev() {
                let (moves, _) = store.moves_up_to(&view.session, mark).await?;
                for batch in moves.chunks(BATCH) {
                    yield v1::StreamHistoryResponse { session: None, moves: batch.iter().map(|m| (*m).into()).collect() };
                }
            }
        })
    }
}
