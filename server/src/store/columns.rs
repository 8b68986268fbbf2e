//! From a row to a value, by the names of its columns.

use std::sync::Arc;

use hanoi_puzzle::{Move, Position, Rules, Spec};

use super::interface::{LogKey, Receipt, State, StoredSession};
use crate::error::Error;
use crate::model::{
    Counts, Head, MoveBytes, Request, Revision, SessionId, Setup, Standing, Tries, Win,
};

/// The column that holds a value that no release writes.
#[derive(Debug, thiserror::Error)]
#[error("the column {0} holds a value that no release writes")]
pub struct BadColumn(pub &'static str);

impl From<BadColumn> for Error {
    fn from(bad: BadColumn) -> Self {
        Self::damaged(bad)
    }
}

type Result<T> = std::result::Result<T, BadColumn>;

/// A row of any store. Each reading is `None` for a column that is missing or of another type.
pub trait Columns {
    fn integer(&self, column: &str) -> Option<i64>;

    /// Those of a text or a blob.
    fn bytes(&self, column: &str) -> Option<&[u8]>;

    fn number(&self, column: &'static str) -> Result<u64> {
        self.integer(column).and_then(|number| number.try_into().ok()).ok_or(BadColumn(column))
    }

    fn key(&self, column: &'static str) -> Result<LogKey> {
        self.integer(column).ok_or(BadColumn(column))
    }

    fn text(&self, column: &'static str) -> Result<&str> {
        self.bytes(column).and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(BadColumn(column))
    }

    fn name(&self, column: &'static str) -> Result<Option<Arc<str>>> {
        Ok(Some(self.text(column)?).filter(|name| !name.is_empty()).map(Arc::from))
    }

    fn position(&self, column: &'static str) -> Result<Position> {
        self.text(column)?.parse().map_err(|_| BadColumn(column))
    }

    fn moves(&self, column: &'static str) -> Result<MoveBytes> {
        self.bytes(column).and_then(MoveBytes::from_bytes).ok_or(BadColumn(column))
    }
}

/// How a name is stored: there is none on a server with no tokens.
pub fn name_text(name: Option<&Arc<str>>) -> &str {
    name.map_or("", |name| name)
}

pub fn last_move_bytes(last_move: Option<Move>) -> Vec<u8> {
    MoveBytes::from_iter(last_move).as_bytes().to_vec()
}

/// A session with its head. At revision 0 the other columns of the head are not read.
pub fn session(row: &impl Columns) -> Result<StoredSession> {
    let spec = Spec {
        rules: Rules::from_name(row.text("rules")?).ok_or(BadColumn("rules"))?,
        allow_reverse: row.number("allow_reverse")? != 0,
        start: Some(row.position("start")?),
        last_move: row.moves("start_last_move")?.get(0).map(Into::into),
        goal: Some(row.position("goal")?),
        ..Spec::default()
    };
    let setup = Setup {
        id: SessionId(row.number("id")?),
        puzzle: spec.resolve().map_err(|_| BadColumn("start"))?,
        label: row.text("label")?.into(),
        owner: row.name("owner")?,
        shared: row.number("shared")? != 0,
        assigned: row.number("assigned")? != 0,
        created_at: row.number("created_at")?,
    };
    let head = if row.number("revision")? == 0 { setup.first_head() } else { head(row)? };
    check_head(&setup, &head)?;
    let state = State { head, counts: counts(row)?, end: None };
    Ok(StoredSession { key: row.key("key")?, setup, state })
}

fn check_head(setup: &Setup, head: &Head) -> Result<()> {
    let (position, puzzle) = (&head.state.position, &setup.puzzle);
    let fits = (position.pegs(), position.disks()) == (puzzle.pegs(), puzzle.disks());
    if fits { Ok(()) } else { Err(BadColumn("position")) }
}

pub fn counts(row: &impl Columns) -> Result<Counts> {
    Ok(Counts {
        refused: row.number("refused")?,
        hints: row.number("hints")?,
        solutions: row.number("solutions")?,
    })
}

pub fn head(row: &impl Columns) -> Result<Head> {
    let (position, last_move) = (row.position("position")?, row.moves("last_move")?.get(0));
    Ok(Head {
        revision: row.number("revision")?,
        state: hanoi_puzzle::State { position, last_move },
        standing: Standing { moves: row.number("moves")?, top: row.number("top")? },
        logged: row.number("logged")?,
        written_at: row.number("written_at")?,
        tries: tries(row)?,
    })
}

fn tries(row: &impl Columns) -> Result<Tries> {
    let best = Win {
        moves: row.number("best_moves")?,
        millis: row.number("best_millis")?,
        revision: row.number("best_revision")?,
    };
    Ok(Tries {
        count: row.number("tries")?,
        started_at: row.number("try_started_at")?,
        best: (best.revision > 0).then_some(best),
    })
}

/// The columns that hold a head's [`Tries`], in the order that every table has them.
pub const TRIES_COLUMNS: [&str; 5] =
    ["tries", "try_started_at", "best_moves", "best_millis", "best_revision"];

/// The value of each of the [`TRIES_COLUMNS`].
pub fn tries_values(tries: &Tries) -> [u64; 5] {
    let best = tries.best.unwrap_or_default();
    [tries.count, tries.started_at, best.moves, best.millis, best.revision]
}

pub fn revision(row: &impl Columns) -> Result<Revision> {
    let revision = Revision {
        head: head(row)?,
        played: row.moves("played")?,
        undone: row.number("undone")?,
        beneath: row.number("beneath")?,
        by: row.name("author")?,
    };
    // A walk down the log must end, and each revision is either a play or an undo.
    if revision.beneath >= revision.head.revision {
        return Err(BadColumn("beneath"));
    }
    if revision.played.is_empty() == (revision.undone == 0) {
        return Err(BadColumn("played"));
    }
    Ok(revision)
}

pub fn receipt(row: &impl Columns) -> Result<Receipt> {
    let fingerprint = row.bytes("fingerprint").and_then(|bytes| bytes.try_into().ok());
    Ok(Receipt {
        fingerprint: fingerprint.ok_or(BadColumn("fingerprint"))?,
        session: SessionId(row.number("session")?),
        revision: row.number("revision")?,
        refused: row.number("refused")? != 0,
    })
}

/// The request that a receipt is for.
pub fn request(row: &impl Columns) -> Result<Request> {
    Ok(Request {
        id: row.text("request_id")?.into(),
        by: row.name("author")?,
        target: Some(SessionId(row.number("target")?)).filter(|id| id.0 != 0),
        fingerprint: receipt(row)?.fingerprint,
    })
}
