//! The fixed limits of the API.

/// The most moves in one `SubmitMoves` call or one `CheckMoves` message.
pub const MOVES_PER_MESSAGE: usize = 1 << 17;
/// The most moves ever played in one session, undone ones included.
pub const MOVES_PER_SESSION: u64 = 1 << 24;
/// The most text in a `CheckText` call.
pub const TEXT_BYTES: usize = 4 << 20;
/// The most moves that `CheckText` returns.
pub const RETURNED_MOVES: usize = 100_000;
/// The longest label of a session.
pub const LABEL_BYTES: usize = 256;
/// The longest request id.
pub const REQUEST_ID_BYTES: usize = 128;
/// The most sessions in a page of `ListSessions`.
pub const PAGE_SIZE: u32 = 1000;
/// The most names that one `Assign` call sets work for.
pub const NAMES_PER_ASSIGNMENT: usize = 5000;
/// The most labels that `ListAssignments` returns.
pub const LISTED_ASSIGNMENTS: u32 = 1000;
