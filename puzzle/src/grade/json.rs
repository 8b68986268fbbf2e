//! A grade as JSON. Scripts depend on these names: add keys, and never change one.

use serde::{Serialize, Serializer};

use super::judgement::{Judgement, RefusedMove};
use super::suggestion::Suggestion;
use super::verdict::{Candidate, Grade};
use crate::solve::Certainty;

/// Counts that can pass 64 bits are decimal strings.
#[derive(Serialize)]
struct JsonJudgement<'a> {
    outcome: &'static str,
    accepted: u64,
    refusal: Option<&'a RefusedMove>,
    position: Option<String>,
    optimal: Option<String>,
    optimal_certainty: Certainty,
    remaining: Option<String>,
    certainty: Certainty,
    first_detour: Option<u64>,
}

impl<'a> From<&'a Judgement> for JsonJudgement<'a> {
    fn from(judged: &'a Judgement) -> Self {
        Self {
            outcome: judged.outcome.name(),
            accepted: judged.accepted,
            refusal: judged.refusal.as_ref(),
            position: Some(judged.position.to_string()),
            optimal: judged.optimal.map(|moves| moves.to_string()),
            optimal_certainty: judged.optimal_certainty,
            remaining: judged.remaining.map(|moves| moves.to_string()),
            certainty: judged.certainty,
            first_detour: judged.first_detour,
        }
    }
}

#[derive(Serialize)]
struct JsonGrade<'a> {
    #[serde(flatten)]
    judged: JsonJudgement<'a>,
    score: Option<f64>,
    disks: Option<u8>,
    pegs: Option<u8>,
    rules: Option<&'static str>,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    cause: Option<&'static str>,
    partial: Option<JsonJudgement<'a>>,
    first_wrong_board: Option<u64>,
    suggestions: &'a [Suggestion],
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<&'a [Candidate]>,
}

impl Serialize for Grade {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unreadable = |_| JsonJudgement {
            outcome: self.outcome_name(),
            accepted: 0,
            refusal: None,
            position: None,
            optimal: self.optimal.map(|moves| moves.to_string()),
            optimal_certainty: self.optimal_certainty,
            remaining: None,
            certainty: Certainty::Unknown,
            first_detour: None,
        };
        let graded = JsonGrade {
            judged: self.result.as_ref().map_or_else(unreadable, JsonJudgement::from),
            score: self.score(),
            disks: self.puzzle.map(|puzzle| puzzle.disks()),
            pegs: self.puzzle.map(|puzzle| puzzle.pegs()),
            rules: self.puzzle.map(|puzzle| puzzle.rules().name()),
            notes: &self.notes,
            error: self.result.as_ref().err().map(ToString::to_string),
            cause: self.cause().map(|cause| cause.name()),
            partial: self.partial.as_ref().map(JsonJudgement::from),
            first_wrong_board: self.first_wrong_board,
            suggestions: &self.suggestions,
            candidates: self.candidates.as_deref(),
        };
        graded.serialize(serializer)
    }
}
