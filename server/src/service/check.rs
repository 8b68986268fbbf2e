//! `CheckMoves` and `CheckText`.

use hanoi_proto::{limits, v1};
use hanoi_puzzle::Checker;
use hanoi_puzzle::notation::{self, Options, PegBase};
use tonic::{Status, Streaming};

use super::{Referee, within_move_limit};
use crate::error::Error;

impl Referee {
    /// A cancelled upload reads as a clean end. That does no harm here: a check changes nothing,
    /// and nobody is left to hear the verdict.
    pub(super) async fn check_upload(
        &self,
        mut upload: Streaming<v1::CheckMovesRequest>,
    ) -> Result<v1::CheckMovesResponse, Status> {
        let v1::CheckMovesRequest { puzzle, mut moves } =
            upload.message().await?.unwrap_or_default();
        let mut checker = Box::new(self.checker(puzzle).await?);
        loop {
            within_move_limit(&moves)?;
            let feed = move || {
                checker.feed(moves.into_iter().map(Into::into));
                checker
            };
            checker = self.workers.run(feed).await?;
            if checker.has_refused() {
                break;
            }
            moves = match upload.message().await? {
                Some(v1::CheckMovesRequest { puzzle: None, moves }) => moves,
                Some(_) => {
                    return Err(Error::InvalidRequest(
                        "only the first message may have a puzzle".into(),
                    )
                    .into());
                }
                None => break,
            };
        }
        Ok(v1::CheckMovesResponse { verdict: Some(checker.verdict().into()) })
    }

    pub(super) async fn check_written(
        &self,
        request: v1::CheckTextRequest,
    ) -> Result<v1::CheckTextResponse, Status> {
        let v1::CheckTextRequest { puzzle, text, extract, peg_base } = request;
        if text.len() > limits::TEXT_BYTES {
            return Err(Error::TextTooLong.into());
        }
        let base = |number| {
            PegBase::from_number(number)
                .ok_or_else(|| Error::InvalidRequest("peg_base must be 0 or 1".into()))
        };
        let options = Options { peg_base: peg_base.map(base).transpose()?, extract };
        let mut checker = self.checker(puzzle).await?;

        let judge = move || match notation::read(&text, checker.puzzle(), options) {
            Ok(list) => {
                checker.feed(list.attempts());
                v1::Verdict::from(checker.verdict()).on_list(&list)
            }
            Err(error) => v1::Verdict::from(checker.verdict()).unreadable(error.to_string()),
        };
        Ok(v1::CheckTextResponse { verdict: Some(self.workers.run(judge).await?) })
    }

    async fn checker(&self, puzzle: Option<v1::Puzzle>) -> Result<Checker, Error> {
        Ok(Checker::new(self.workers.guide(&puzzle.unwrap_or_default().resolve()?).await?))
    }
}
