//! The figures of one group of verdicts.

use serde_json::Value;

/// The figures that run from 0 to 1.
pub const SHARES: [&str; 4] = ["rate", "low", "high", "score"];
/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Debug, Default)]
pub struct Summary {
    solved: u64,
    shortest: u64,
    unfinished: u64,
    illegal: u64,
    unreadable: u64,
    /// These say nothing of the answers, so they are in no other figure.
    bad_records: u64,
    score_sum: f64,
    scored: u64,
    refusals: Vec<u64>,
}

impl Summary {
    /// Counts `verdict`, unless it is none.
    pub fn add(&mut self, verdict: &Value) -> Option<()> {
        // Tools that pass verdicts on may write 7 as 7.0 or "7".
        let number = |value: &Value| {
            value
                .as_f64()
                .or_else(|| value.as_str()?.parse().ok())
                .filter(|number: &f64| number.is_finite())
        };
        match verdict["outcome"].as_str()? {
            "unreadable" if verdict["cause"] == "BAD_RECORD" => self.bad_records += 1,
            "unreadable" => self.unreadable += 1,
            "unfinished" => self.unfinished += 1,
            "illegal" => self.illegal += 1,
            "solved" => {
                let lengths = number(&verdict["accepted"]).zip(number(&verdict["optimal"]));
                self.solved += 1;
                self.shortest +=
                    u64::from(lengths.is_some_and(|(accepted, optimal)| accepted <= optimal));
            }
            _ => return None,
        }
        if let Some(score) = number(&verdict["score"]) {
            (self.score_sum, self.scored) = (self.score_sum + score, self.scored + 1);
        }
        self.refusals.extend(number(&verdict["refusal"]["index"]).map(|index| index as u64));
        Some(())
    }

    fn count(&self) -> u64 {
        self.solved + self.unfinished + self.illegal + self.unreadable
    }

    /// The share that is solved, between the ends of its 95% Wilson interval.
    pub fn interval(&self) -> Option<[f64; 3]> {
        let count = Some(self.count() as f64).filter(|count| *count > 0.0)?;
        let rate = self.solved as f64 / count;
        let centre = rate + Z * Z / (2.0 * count);
        let reach = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|end| end / (1.0 + Z * Z / count));
        // Rounding must not leave a rate of 0 or 1 outside its own interval.
        Some([
            if self.solved == 0 { 0.0 } else { low },
            rate,
            if self.solved == self.count() { 1.0 } else { high },
        ])
    }

    fn median_refusal(&self) -> Value {
        let mut moves = self.refusals.clone();
        moves.sort_unstable();
        let Some(upper) = moves.get(moves.len() / 2) else { return Value::Null };
        let lower = moves[(moves.len() - 1) / 2];
        match (upper - lower) % 2 {
            0 => lower.midpoint(*upper).into(),
            _ => (lower.midpoint(*upper) as f64 + 0.5).into(),
        }
    }

    /// Scripts depend on these names: add to them, and never change one.
    pub fn figures(&self) -> [(&'static str, Value); 12] {
        let [low, rate, high] =
            [0, 1, 2].map(|at| Value::from(self.interval().map(|interval| interval[at])));
        // The verdicts of an older release have no score, and a mean of the rest would mislead.
        let score = (self.scored == self.count() && self.scored > 0)
            .then(|| self.score_sum / self.scored as f64);
        [
            ("count", self.count().into()),
            ("solved", self.solved.into()),
            ("rate", rate),
            ("low", low),
            ("high", high),
            ("shortest", self.shortest.into()),
            ("unfinished", self.unfinished.into()),
            ("illegal", self.illegal.into()),
            ("unreadable", self.unreadable.into()),
            ("score", score.into()),
            ("median_refusal", self.median_refusal()),
            ("bad_records", self.bad_records.into()),
        ]
    }
}
