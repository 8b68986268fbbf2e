//! Verdicts on text. `CheckText` and the client both build them here, so the two agree.

use hanoi_puzzle::Verdict;
use hanoi_puzzle::notation::MoveList;

use crate::v1;

impl From<Verdict> for v1::Verdict {
    fn from(verdict: Verdict) -> Self {
        Self {
            outcome: v1::Outcome::from(verdict.outcome).into(),
            accepted: verdict.accepted,
            refusal: verdict.refusal.map(|refusal| v1::Refusal::after(verdict.accepted, &refusal)),
            position: verdict.state.position.to_string(),
            optimal: verdict.optimal.moves().map(|moves| moves.to_string()),
            optimal_certainty: v1::Certainty::from(verdict.optimal.certainty()).into(),
            remaining: verdict.remaining.moves().map(|moves| moves.to_string()),
            first_detour: verdict.first_detour,
            certainty: v1::Certainty::from(verdict.certainty).into(),
            notes: Vec::new(),
            error: String::new(),
        }
    }
}

impl v1::Verdict {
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
