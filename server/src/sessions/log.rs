//! Reading a session's log.

use std::sync::Arc;

use hanoi_puzzle::Move;

use super::live::Session;
use super::reads::Sessions;
use crate::error::Error;
use crate::model::{Head, Revision, Standing};
use crate::sharing::Share;
use crate::store::{SEARCHED_REVISIONS, Store};

impl Sessions {
    /// At least one of the revisions from `first` towards `last`, up or down. A gap is an error.
    pub async fn revisions(
        &self,
        session: &Session,
        first: u64,
        last: u64,
        share: &Share,
    ) -> Result<Vec<Revision>, Error> {
        let key = session.key;
        let found =
            self.read(share, |store| async move { store.read_log(key, first, last).await }).await?;
        let is_in_turn = |(at, entry): (u64, &Revision)| entry.head.revision.abs_diff(first) == at;
        match !found.is_empty() && (0..).zip(&found).all(is_in_turn) {
            true => Ok(found),
            false => Err(Error::damaged(format_args!("the log has a gap near revision {first}"))),
        }
    }

    pub async fn revision(
        &self,
        session: &Session,
        number: u64,
        share: &Share,
    ) -> Result<Revision, Error> {
        Ok(self.revisions(session, number, number, share).await?.swap_remove(0))
    }

    pub async fn head_at(
        &self,
        session: &Session,
        revision: u64,
        share: &Share,
    ) -> Result<Head, Error> {
        match revision {
            0 => Ok(session.setup.first_head()),
            _ => Ok(self.revision(session, revision, share).await?.head),
        }
    }

    /// Fails if the log no longer has `head`, because the database has gone back in time.
    pub async fn confirm(
        &self,
        session: &Session,
        head: &Head,
        share: &Share,
    ) -> Result<(), Error> {
        let (key, number) = (session.key, head.revision);
        let found = self
            .read(share, |store| async move { store.read_log(key, number, number).await })
            .await?;
        found
            .first()
            .filter(|entry| entry.head.is_same_write(head))
            .map(drop)
            .ok_or(Error::HistoryLost)
    }

    /// The revision that played standing move number `wanted`. The search is a loop of bounded reads,
    /// so it takes turns with others, and stops once it is dropped.
    pub async fn player_of(
        &self,
        session: &Session,
        standing: Standing,
        wanted: u64,
        share: &Share,
    ) -> Result<Revision, Error> {
        let (key, mut top) = (session.key, standing.top);
        while top > 0 {
            let search = |store: Arc<dyn Store>| async move {
                store.last_play_below(key, top, wanted).await
            };
            if let Some(number) = self.read(share, search).await? {
                return self.revision(session, number, share).await;
            }
            top = top.saturating_sub(SEARCHED_REVISIONS);
        }
        Err(Error::damaged(format_args!("move {wanted} is not in the log")))
    }

    /// The last few of the moves that stand, oldest first, and what stands below them.
    pub async fn last_moves(
        &self,
        session: &Session,
        mut standing: Standing,
        share: &Share,
    ) -> Result<(Vec<Move>, Standing), Error> {
        let mut moves = Vec::new();
        for entry in self.revisions(session, standing.top, 1, share).await? {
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
