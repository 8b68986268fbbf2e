//! prost's encoding, with a shortcut for long runs of moves.
//!
//! prost takes a move a varint at a time, which costs far more than finding the move does. But a
//! move with a disk and two pegs below 128 is always the same eight bytes around those three
//! numbers. Fields may come in any order, so such moves are copied out first and prost does the
//! rest. What travels is ordinary protobuf, and either end may be any other implementation.

use std::any::Any;
use std::marker::PhantomData;

use prost::Message;
use prost::bytes::{Buf, BufMut, Bytes};
use tonic::Status;
use tonic::codec::{DecodeBuf, Decoder, EncodeBuf, Encoder};

use crate::v1::{CheckMovesRequest, Move, StreamSolutionResponse};

pub(crate) struct Codec<T, U>(PhantomData<(T, U)>);

impl<T, U> Default for Codec<T, U> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Message + 'static, U: Message + Default + 'static> tonic::codec::Codec for Codec<T, U> {
    type Encode = T;
    type Decode = U;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<T: Message + 'static, U> Encoder for Codec<T, U> {
    type Item = T;
    type Error = Status;

    fn encode(&mut self, mut message: T, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        let run = take_run(&mut message);
        buffer.reserve(run.as_flattened().len() + message.encoded_len());
        buffer.put_slice(run.as_flattened());
        message.encode_raw(buffer);
        Ok(())
    }
}

impl<T, U: Message + Default + 'static> Decoder for Codec<T, U> {
    type Item = U;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<U>, Status> {
        decode(buffer.copy_to_bytes(buffer.remaining()))
            .map(Some)
            .map_err(|error| Status::internal(error.to_string()))
    }
}

/// The moves of a message that may hold thousands, and the key that starts each on the wire.
fn moves_of(message: &mut dyn Any) -> Option<(u8, &mut Vec<Move>)> {
    let key = |field: u8| field << 3 | 2;
    if message.is::<CheckMovesRequest>() {
        message.downcast_mut().map(|request: &mut CheckMovesRequest| (key(2), &mut request.moves))
    } else {
        message.downcast_mut().map(|batch: &mut StreamSolutionResponse| (key(3), &mut batch.moves))
    }
}

fn record(key: u8, disk: u8, from: u8, to: u8) -> [u8; 8] {
    [key, 6, 1 << 3, disk, 2 << 3, from, 3 << 3, to]
}

/// Removes the leading moves that fit the eight bytes, and gives those bytes.
fn take_run(message: &mut dyn Any) -> Vec<[u8; 8]> {
    let Some((key, moves)) = moves_of(message) else { return Vec::new() };
    let fitting = moves.iter().take_while(|m| m.disk | m.from_peg | m.to_peg < 128).count();
    moves
        .drain(..fitting)
        .map(|m| record(key, m.disk as u8, m.from_peg as u8, m.to_peg as u8))
        .collect()
}

fn decode<U: Message + Default + 'static>(mut bytes: Bytes) -> Result<U, prost::DecodeError> {
    let mut message = U::default();
    if let Some((key, moves)) = moves_of(&mut message) {
        let records = bytes.as_chunks::<8>().0;
        let fitting = records
            .iter()
            .take_while(|r| **r == record(key, r[3] & 127, r[5] & 127, r[7] & 127))
            .count();
        moves.extend(records[..fitting].iter().map(|r| Move {
            disk: r[3].into(),
            from_peg: r[5].into(),
            to_peg: r[7].into(),
        }));
        bytes.advance(8 * fitting);
    }
    message.merge(bytes)?;
    Ok(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_agrees_with_prost<
        M: Message + Default + Clone + PartialEq + std::fmt::Debug + 'static,
    >(
        message: M,
    ) {
        let mut rest = message.clone();
        let ours = [take_run(&mut rest).as_flattened(), &rest.encode_to_vec()].concat();
        assert_eq!(M::decode(&ours[..]).unwrap(), message);
        for bytes in [ours, message.encode_to_vec()] {
            assert_eq!(decode::<M>(bytes.into()).unwrap(), message);
        }
    }

    #[test]
    fn ordinary_moves_take_the_shortcut() {
        let moves = vec![Move { disk: 64, from_peg: 1, to_peg: 8 }; 3];
        let mut request = CheckMovesRequest { puzzle: None, moves };
        let expected = request.encode_to_vec();
        assert_eq!(take_run(&mut request).as_flattened(), expected);
    }

    #[test]
    fn either_end_may_be_plain_prost() {
        for odd in [0, 1, 127, 128, 300, u32::MAX] {
            for at in 0..9 {
                let number = |place: u32| if place == at { odd } else { place + 1 };
                let each = |first| Move {
                    disk: number(first),
                    from_peg: number(first + 1),
                    to_peg: number(first + 2),
                };
                let moves = [0, 3, 6].map(each).to_vec();
                assert_agrees_with_prost(CheckMovesRequest {
                    puzzle: Some(Default::default()),
                    moves: moves.clone(),
                });
                assert_agrees_with_prost(StreamSolutionResponse {
                    first_index: "7".into(),
                    moves,
                    ..Default::default()
                });
            }
        }
    }
}
