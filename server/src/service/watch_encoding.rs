//! The messages of a watch as bytes on the wire.
//!
//! One revision may be a megabyte as a message, and tonic encodes a message whole. A watcher that
//! has stopped reading would hold all of it, so a long one is encoded a piece at a time.

use std::sync::Arc;

use hanoi_proto::v1;
use prost::Message;
use prost::encoding::{self, WireType};
use tonic::codegen::Bytes;

use crate::model::{Head, MoveBytes, Revision};

const PIECE_MOVES: usize = 4096;
/// A move in `played`: a tag, a length, and three tagged numbers from 1 to 64.
const BYTES_PER_MOVE: usize = 8;
const EVENTS_FIELD: u32 = 1;
const PLAYED_FIELD: u32 = 2;

/// gRPC puts a flag and a length before each message.
fn start_message(length: usize) -> Vec<u8> {
    [&[0][..], &(length as u32).to_be_bytes()].concat()
}

pub(super) fn encode(message: &v1::WatchSessionResponse) -> Bytes {
    [start_message(message.encoded_len()), message.encode_to_vec()].concat().into()
}

/// Messages with an event for each of `revisions`. Short ones share a message, and a piece.
pub(super) fn encode_in_pieces<'a>(
    revisions: &'a [Arc<Revision>],
    session_at: impl Fn(&Head) -> v1::Session + Copy + 'a,
) -> impl Iterator<Item = Bytes> + 'a {
    let without_moves = move |revision: &Revision| v1::SessionEvent {
        session: Some(session_at(&revision.head)),
        played: Vec::new(),
        undone: revision.undone,
        by: revision.by.as_deref().unwrap_or_default().into(),
    };
    let is_short = |revision: &Arc<Revision>| revision.played.len() <= PIECE_MOVES;
    revisions.chunk_by(move |one, next| is_short(one) && is_short(next)).flat_map(move |group| {
        let long = group.first().filter(|first| !is_short(first));
        let first_piece = match long {
            Some(long) => start_long_event(&without_moves(long), long.played.len()),
            None => {
                let whole = |revision: &Arc<Revision>| v1::SessionEvent {
                    played: revision.played.iter_from(0).map(Into::into).collect(),
                    ..without_moves(revision)
                };
                encode(&v1::WatchSessionResponse {
                    events: group.iter().map(whole).collect(),
                    end: 0,
                })
            }
        };
        std::iter::once(first_piece).chain(long.into_iter().flat_map(|long| pieces(&long.played)))
    })
}

/// A message of one event, up to its moves. Protobuf takes fields in any order.
fn start_long_event(event: &v1::SessionEvent, moves: usize) -> Bytes {
    let (mut start, rest) = (Vec::new(), moves * BYTES_PER_MOVE);
    encoding::encode_key(EVENTS_FIELD, WireType::LengthDelimited, &mut start);
    encoding::encode_varint((event.encoded_len() + rest) as u64, &mut start);
    start.extend(event.encode_to_vec());
    [start_message(start.len() + rest), start].concat().into()
}

fn pieces(moves: &MoveBytes) -> impl Iterator<Item = Bytes> {
    (0..moves.len()).step_by(PIECE_MOVES).map(|skip| {
        let mut piece = Vec::with_capacity(PIECE_MOVES * BYTES_PER_MOVE);
        for played in moves.iter_from(skip).take(PIECE_MOVES) {
            encoding::message::encode(PLAYED_FIELD, &v1::Move::from(played), &mut piece);
        }
        piece.into()
    })
}
