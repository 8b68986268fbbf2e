//! Values on their way to a statement, and back from one.

use std::error::Error;

use tokio_postgres::Row;
use tokio_postgres::types::{FromSql, ToSql, Type};

use crate::model::End;
use crate::store::columns::{self, BadColumn, Columns};
use crate::store::interface::StoredSession;

pub type Parameter = (Box<dyn ToSql + Send + Sync>, Type);

/// Past the range of a bigint, it is the largest one.
fn bigint(value: impl TryInto<i64>) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

pub fn number(value: impl TryInto<i64>) -> Parameter {
    (Box::new(bigint(value)), Type::INT8)
}

pub fn blob(value: impl Into<Vec<u8>>) -> Parameter {
    (Box::new(value.into()), Type::BYTEA)
}

pub fn text(value: impl ToString) -> Parameter {
    (Box::new(value.to_string()), Type::TEXT)
}

pub fn flag(value: bool) -> Parameter {
    (Box::new(value), Type::BOOL)
}

/// This and the next two make one column of many rows, for `unnest`.
pub fn numbers<T, N: TryInto<i64>>(rows: &[T], value: impl Fn(&T) -> N) -> Parameter {
    (Box::new(rows.iter().map(|row| bigint(value(row))).collect::<Vec<_>>()), Type::INT8_ARRAY)
}

pub fn blobs<'a, T, B: Into<Vec<u8>>>(rows: &'a [T], value: impl Fn(&'a T) -> B) -> Parameter {
    (Box::new(rows.iter().map(|row| value(row).into()).collect::<Vec<_>>()), Type::BYTEA_ARRAY)
}

pub fn texts<T>(rows: &[T], value: impl Fn(&T) -> String) -> Parameter {
    (Box::new(rows.iter().map(value).collect::<Vec<_>>()), Type::TEXT_ARRAY)
}

pub fn end_number(end: Option<End>) -> i64 {
    match end {
        None => 0,
        Some(End::Deleted) => 1,
        Some(End::Expired) => 2,
    }
}

pub fn session(row: &Row) -> Result<StoredSession, BadColumn> {
    let mut session = columns::session(row)?;
    let is_stored = |end: &Option<End>| row.integer("ended") == Some(end_number(*end));
    let end = [None, Some(End::Deleted), Some(End::Expired)].into_iter().find(is_stored);
    session.state.end = end.ok_or(BadColumn("ended"))?;
    Ok(session)
}

enum Value<'a> {
    Integer(i64),
    Bytes(&'a [u8]),
}

impl<'a> FromSql<'a> for Value<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Result<Self, Box<dyn Error + Sync + Send>> {
        Ok(match *kind {
            Type::INT8 => Self::Integer(i64::from_sql(kind, raw)?),
            Type::BOOL => Self::Integer(bool::from_sql(kind, raw)?.into()),
            _ => Self::Bytes(raw),
        })
    }

    fn accepts(kind: &Type) -> bool {
        matches!(*kind, Type::INT8 | Type::BOOL | Type::TEXT | Type::BYTEA)
    }
}

impl Columns for Row {
    fn integer(&self, column: &str) -> Option<i64> {
        if let Ok(Some(Value::Integer(value))) = self.try_get(column) { Some(value) } else { None }
    }

    fn bytes(&self, column: &str) -> Option<&[u8]> {
        if let Ok(Some(Value::Bytes(value))) = self.try_get(column) { Some(value) } else { None }
    }
}
