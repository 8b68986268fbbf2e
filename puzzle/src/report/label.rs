//! The values that verdicts are grouped by.

use std::cmp::Ordering;

use serde_json::Value;

/// What a group has for one key. Numbers sort by size, even those that JSON holds as strings.
#[derive(Clone, Debug)]
pub struct Label {
    pub(super) value: Value,
    number: Option<f64>,
    text: String,
}

impl Label {
    /// `3`, `3.0` and `"3"` give equal labels.
    pub fn new(value: &Value) -> Self {
        let is_whole =
            |number: &f64| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15;
        let value = value
            .as_f64()
            .filter(is_whole)
            .map_or_else(|| value.clone(), |whole| (whole as i64).into());
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self { number: text.parse().ok().filter(|number: &f64| number.is_finite()), value, text }
    }

    /// The value that it stands for.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Its size, if it is a number.
    pub fn number(&self) -> Option<f64> {
        self.number
    }
}

impl Ord for Label {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |label: &Self| label.number.unwrap_or(f64::INFINITY);
        let by_size = self
            .value
            .is_null()
            .cmp(&other.value.is_null())
            .then(size(self).total_cmp(&size(other)));
        by_size.then_with(|| self.text.cmp(&other.text))
    }
}

impl PartialOrd for Label {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Label {}

/// `meta.model.name` is a path, unless some name on the way has the dot in it.
pub(super) fn find<'v>(value: &'v Value, key: &str) -> Option<&'v Value> {
    value
        .get(key)
        .or_else(|| key.split_once('.').and_then(|(first, rest)| find(value.get(first)?, rest)))
}
