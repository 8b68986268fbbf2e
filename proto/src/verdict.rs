//! Verdicts, to and from the wire.

use hanoi_puzzle::grade::{Candidate, Grade, Judgement, RefusedMove, Suggestion};
use hanoi_puzzle::notation::{Cause, MoveList};
use hanoi_puzzle::{Certainty, Outcome, Reason, Verdict};

use crate::v1;

impl From<Verdict> for v1::Verdict {
    fn from(verdict: Verdict) -> Self {
        Judgement::from(verdict).into()
    }
}

impl From<Judgement> for v1::Verdict {
    fn from(judged: Judgement) -> Self {
        Self {
            outcome: v1::Outcome::from(judged.outcome).into(),
            accepted: judged.accepted,
            refusal: judged.refusal.map(|RefusedMove { index, reason, message, line }| {
                v1::Refusal {
                    index,
                    reason: v1::RefusalReason::from(reason).into(),
                    message,
                    line: line.unwrap_or(0).into(),
                }
            }),
            position: judged.position.to_string(),
            optimal: judged.optimal.map(|moves| moves.to_string()),
            optimal_certainty: v1::Certainty::from(judged.optimal_certainty).into(),
            remaining: judged.remaining.map(|moves| moves.to_string()),
            first_detour: judged.first_detour,
            certainty: v1::Certainty::from(judged.certainty).into(),
            ..Self::default()
        }
    }
}

impl From<Grade> for v1::Verdict {
    fn from(grade: Grade) -> Self {
        let cause = grade.cause().and_then(v1::Cause::of).unwrap_or_default();
        let (score, puzzle) = (grade.score(), grade.puzzle);
        let judged = match grade.result {
            Ok(judged) => judged.into(),
            Err(error) => {
                let optimal = grade.optimal.map(|moves| moves.to_string());
                let optimal_certainty = v1::Certainty::from(grade.optimal_certainty).into();
                Self { optimal, optimal_certainty, ..Self::default() }.unreadable(error.to_string())
            }
        };
        let suggestion = |Suggestion { option, value, message, .. }| v1::Suggestion {
            option: option.into(),
            value,
            message,
        };
        let candidate = |Candidate { grade, lines, offset, thinking, chosen, .. }| v1::Candidate {
            verdict: Some(grade.into()),
            first_line: lines.0.into(),
            last_line: lines.1.into(),
            offset: offset as u64,
            thinking,
            chosen,
        };
        Self {
            notes: grade.notes,
            cause: cause.into(),
            partial: grade.partial.map(|partial| Box::new(partial.into())),
            first_wrong_board: grade.first_wrong_board,
            suggestions: grade.suggestions.into_iter().map(suggestion).collect(),
            candidates: grade.candidates.into_iter().flatten().map(candidate).collect(),
            score,
            disks: puzzle.map_or(0, |puzzle| puzzle.disks().into()),
            pegs: puzzle.map_or(0, |puzzle| puzzle.pegs().into()),
            rules: puzzle.map_or(0, |puzzle| v1::Rules::from(puzzle.rules()).into()),
            ..judged
        }
    }
}

/// prost derives these only for some messages, and programs may rely on them for these three.
/// A score is never NaN, so each verdict does equal itself.
macro_rules! eq_and_hash {
    ($($message:ty),+) => {$(
        impl Eq for $message {}

        impl std::hash::Hash for $message {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                prost::Message::encode_to_vec(self).hash(hasher);
            }
        }
    )+};
}

eq_and_hash!(v1::Verdict, v1::CheckMovesResponse, v1::CheckTextResponse);

impl v1::Cause {
    /// The namesake of `cause` on the wire.
    pub fn of(cause: Cause) -> Option<Self> {
        Self::from_str_name(&format!("CAUSE_{}", cause.name()))
    }
}

impl v1::Verdict {
    /// What this says of moves that were judged, unless it is unreadable or malformed.
    pub fn judgement(self) -> Option<Judgement> {
        let count = |moves: &Option<String>| moves.as_deref().map(str::parse).transpose().ok();
        let refusal = |refusal: &v1::Refusal| {
            let (reason, line) =
                (Reason::try_from(refusal.reason()).ok()?, u32::try_from(refusal.line).ok());
            Some(RefusedMove {
                index: refusal.index,
                reason,
                message: refusal.message.clone(),
                line: line.filter(|line| *line > 0),
            })
        };
        Some(Judgement {
            outcome: Outcome::try_from(self.outcome()).ok()?,
            accepted: self.accepted,
            refusal: self.refusal.as_ref().map_or(Some(None), |sent| refusal(sent).map(Some))?,
            position: self.position.parse().ok()?,
            optimal: count(&self.optimal)?,
            optimal_certainty: Certainty::try_from(self.optimal_certainty()).ok()?,
            remaining: count(&self.remaining)?,
            first_detour: self.first_detour,
            certainty: Certainty::try_from(self.certainty()).ok()?,
        })
    }

    /// This verdict on the moves of `list`, with the reader's notes and the line of a refusal.
    pub fn on_list(mut self, list: &MoveList) -> Self {
        if let Some(refusal) = &mut self.refusal {
            refusal.line = list.line_of(refusal.index).unwrap_or(0).into();
        }
        Self { notes: list.notes().to_vec(), ..self }
    }

    /// The verdict on text that could not be read. Of this one it keeps only `optimal`.
    pub fn unreadable(self, error: String) -> Self {
        Self {
            outcome: v1::Outcome::Unreadable.into(),
            optimal: self.optimal,
            optimal_certainty: self.optimal_certainty,
            certainty: v1::Certainty::Unknown.into(),
            error,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn every_cause_has_a_namesake_on_the_wire() {
        for cause in Cause::VARIANTS {
            assert!(v1::Cause::of(*cause).is_some(), "{cause:?}");
        }
    }
}
