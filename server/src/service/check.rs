//! `CheckMoves` and `CheckText`.

use hanoi_proto::{limits, v1};
use hanoi_puzzle::grade::{Grade, Reading};
use hanoi_puzzle::notation::{MoveList, OptionsError};
use hanoi_puzzle::{Checker, Guide};
use prost::Message;
use tonic::{Status, Streaming};

use super::context::{Call, Handlers};
use super::fields::within_move_limit;
use crate::error::Error;
use crate::sharing::{SMALL_BYTES, Share};

impl Handlers {
    /// A cancelled upload reads as a clean end. That does no harm here: a check changes nothing,
    /// and nobody is left to hear the verdict.
    pub(super) async fn check_upload(
        &self,
        Call { share, .. }: Call,
        mut upload: Streaming<v1::CheckMovesRequest>,
    ) -> Result<v1::CheckMovesResponse, Status> {
        let mut request = upload.message().await?.unwrap_or_default();
        let mut checker = Box::new(Checker::new(guide_for(&share, request.puzzle.take()).await?));
        loop {
            let count = request.count().map_err(Error::invalid)?;
            within_move_limit(count)?;
            let feed = move || {
                checker.feed(request.moves.iter().map(|sent| (*sent).into()));
                checker.feed(request.packed_attempts());
                checker
            };
            checker = share.slice(feed).await?;
            if checker.has_refused() {
                break;
            }
            request = match upload.message().await? {
                Some(next) if next.puzzle.is_none() => next,
                Some(_) => {
                    return Err(Error::invalid("only the first message may have a puzzle").into());
                }
                None => break,
            };
        }
        let grade = Grade::of_moves(*checker.puzzle(), checker.verdict().into());
        Ok(v1::CheckMovesResponse { verdict: Some(grade.into()) })
    }

    pub(super) async fn check_written(
        &self,
        Call { share, .. }: Call,
        request: v1::CheckTextRequest,
    ) -> Result<v1::CheckTextResponse, Status> {
        if request.text.len() > limits::TEXT_BYTES {
            return Err(Error::TextTooLong.into());
        }
        let is_small = request.encoded_len() <= SMALL_BYTES;
        let options = request.options().map_err(Error::invalid)?;
        let guide = guide_for(&share, request.puzzle).await?;
        let judge = move || {
            let reading = Reading::new(guide.puzzle(), &request.text, &options)?;
            Ok::<_, OptionsError>(v1::CheckTextResponse {
                verdict: Some(reading.judge(&guide).into()),
                strict: options.strict,
                moves: if request.return_moves { written(reading.moves()) } else { Vec::new() },
                puzzle: request.return_moves.then(|| guide.puzzle().into()),
            })
        };
        Ok(share.unsliced(is_small, judge).await?.map_err(Error::invalid)?)
    }
}

async fn guide_for(share: &Share, puzzle: Option<v1::Puzzle>) -> Result<Guide, Error> {
    share.guide(&puzzle.unwrap_or_default().resolve()?).await
}

fn written(list: &MoveList) -> Vec<v1::WrittenMove> {
    let moves = list.attempts().take(limits::RETURNED_MOVES).zip(1..);
    let line = |index| list.line_of(index).unwrap_or_default().into();
    moves.map(|(one, at)| v1::WrittenMove { r#move: Some(one.into()), line: line(at) }).collect()
}
