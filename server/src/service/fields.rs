//! Reading the fields of a request that protobuf does not check.

use std::sync::Arc;

use hanoi_proto::limits;
use hanoi_puzzle::text::excerpt;

use crate::error::Error;

pub(super) fn known<T: TryFrom<i32>>(field: &str, number: i32) -> Result<T, Error> {
    T::try_from(number)
        .map_err(|_| Error::InvalidRequest(format!("there is no {field} numbered {number}")))
}

pub(super) fn decimal(field: &str, text: &str) -> Result<Option<u128>, Error> {
    let invalid = |_| {
        Error::InvalidRequest(format!(
            "{field} must be a whole number below 2^128, not \"{}\"",
            excerpt(text)
        ))
    };
    (!text.is_empty()).then(|| text.parse().map_err(invalid)).transpose()
}

pub(super) fn at_most(field: &str, text: &str, bytes: usize) -> Result<(), Error> {
    match text.len() <= bytes {
        true => Ok(()),
        false => {
            Err(Error::invalid(format!("{field} has {} bytes; the limit is {bytes}", text.len())))
        }
    }
}

pub(super) fn request_id(id: String) -> Result<Option<Arc<str>>, Error> {
    at_most("request_id", &id, limits::REQUEST_ID_BYTES)?;
    Ok((!id.is_empty()).then(|| id.into()))
}

pub(super) fn within_move_limit(count: usize) -> Result<(), Error> {
    if count > limits::MOVES_PER_MESSAGE { Err(Error::TooManyMoves(count)) } else { Ok(()) }
}
