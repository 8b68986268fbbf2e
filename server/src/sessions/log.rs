//! Reading a session's log.

use hanoi_puzzle::Move;

use super::live::Session;
use super::reads::Sessions;
use crate::error::Error;
use crate::model::{Head, Revision, Standing};

impl Sessions {
    /// At least one of the revisions from `first` towards `last`, up or down. A gap is an error.
    pub async fn revisions(
        &self,
        session: &Session,
        first: u64,
        last: u64,
    ) -> Result<Vec<Revision>, Error> {
        let found = self.store.read_log(session.key, first, last).await?;
        let is_in_turn = |(at, entry): (u64, &Revision)| entry.head.revision.abs_diff(first) == at;
        match !found.is_empty() && (0..).zip(&found).all(is_in_turn) {
            true => Ok(found),
            false => Err(Error::damaged(format_args!("the log has a gap near revision {first}"))),
        }
    }

    pub async fn revision(&self, session: &Session, number: u64) -> Result<Revision, Error> {
        Ok(self.revisions(session, number, number).await?.swap_remove(0))
    }

    pub async fn head_at(&self, session: &Session, revision: u64) -> Result<Head, Error> {
        match revision {
            0 => Ok(session.setup.first_head()),
            _ => Ok(self.revision(session, revision).await?.head),
        }
    }

    /// The last few of the moves that stand, oldest first, and what stands below them.
    pub async fn last_moves(
        &self,
        session: &Session,
        mut standing: Standing,
    ) -> Result<(Vec<Move>, Standing), Error> {
        let mut moves = Vec::new();
        for entry in self.revisions(session, standing.top, 1).await? {
            if entry.head.revision == standing.top {
                let kept = standing.moves.saturating_sub(entry.below().moves) as usize;
                let undone = entry.played.len().saturating_sub(kept);
                moves.extend(entry.played.iter_from(0).rev().skip(undone));
                standing = entry.below();
            }
        }
        moves.reverse();
        Ok((moves, standing))
    }
}
