//! Reading the fields of a request that protobuf does not check.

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
