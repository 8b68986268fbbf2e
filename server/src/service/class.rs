//! `Assign`, `Unassign`, `ListAssignments` and `GetResults`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hanoi_proto::{limits, v1};
use hanoi_puzzle::Guide;
use hanoi_puzzle::text::excerpt;

use super::context::{Call, Handlers};
use super::fields::at_most;
use super::view;
use crate::clock::now;
use crate::error::Error;
use crate::model::{Counts, Millis};
use crate::sessions::Loaded;
use crate::tokens::name_key;

impl Handlers {
    pub(super) async fn set_work(
        &self,
        Call { caller, share, .. }: Call,
        request: v1::AssignRequest,
    ) -> Result<v1::AssignResponse, Error> {
        caller.must_be_admin("set work")?;
        let (label, puzzle) =
            (label(&request.label)?, request.puzzle.unwrap_or_default().resolve()?);
        if label.trim() != label {
            return Err(Error::invalid(
                "label starts or ends with a space, which would look like another label",
            ));
        }
        if puzzle.start() == puzzle.goal() {
            return Err(Error::invalid(
                "the puzzle starts at its goal, so there is nothing to solve",
            ));
        }
        let owners = self.students(&request.names)?;
        let made: HashSet<_> =
            self.sessions.assign(label, puzzle, &owners, &share).await?.into_iter().collect();

        let all = self.sessions.assigned(label, &share).await?;
        let ids: HashMap<_, _> = all.iter().map(|one| (name(one), one.session.setup.id)).collect();
        let entry = |owner: &Arc<str>| {
            let id = ids.get(&**owner)?;
            let (name, session_id) = (owner.to_string(), id.to_string());
            Some(v1::AssignedSession { name, session_id, is_new: made.contains(id) })
        };
        Ok(v1::AssignResponse { sessions: owners.iter().filter_map(entry).collect() })
    }

    /// Each of `asked` once, as the tokens file spells it. With none, all who are not admins.
    fn students(&self, asked: &[String]) -> Result<Vec<Arc<str>>, Error> {
        let known = self.access.names();
        let mut students: Vec<Arc<str>> = Vec::new();
        if asked.is_empty() || known.is_empty() {
            students.extend(known.into_iter().filter(|(_, admin)| !admin).map(|(name, _)| name));
        } else {
            let exact: HashSet<_> = known.iter().map(|(name, _)| name).collect();
            let by_key: HashMap<_, _> =
                known.iter().map(|(name, _)| (name_key(name), name)).collect();
            let mut seen = HashSet::new();
            for name in asked {
                let found =
                    exact.get(&Arc::from(name.as_str())).or_else(|| by_key.get(&name_key(name)));
                let found = *found.ok_or_else(|| Error::UnknownName(excerpt(name)))?;
                students.extend(seen.insert(found).then(|| Arc::clone(found)));
            }
        }
        match students.len() {
            0 => Err(Error::NoStudents),
            1..=limits::NAMES_PER_ASSIGNMENT => Ok(students),
            count => Err(Error::invalid(format_args!(
                "{count} names are too many; work is set for at most {} at a time",
                limits::NAMES_PER_ASSIGNMENT
            ))),
        }
    }

    pub(super) async fn take_away_work(
        &self,
        Call { caller, share, .. }: Call,
        request: v1::UnassignRequest,
    ) -> Result<v1::UnassignResponse, Error> {
        caller.must_be_admin("take set work away")?;
        let deleted = self.sessions.unassign(label(&request.label)?, &caller, &share).await?;
        Ok(v1::UnassignResponse { deleted })
    }

    pub(super) async fn assignments(
        &self,
        Call { caller, share, .. }: Call,
    ) -> Result<v1::ListAssignmentsResponse, Error> {
        caller.must_be_admin("list the set work")?;
        let message = |(Loaded { session, .. }, students)| v1::Assignment {
            label: session.setup.label.to_string(),
            puzzle: Some((&session.setup.puzzle).into()),
            students,
        };
        let found = self.sessions.assignments(limits::LISTED_ASSIGNMENTS, &share).await?;
        Ok(v1::ListAssignmentsResponse { assignments: found.into_iter().map(message).collect() })
    }

    pub(super) async fn results(
        &self,
        Call { caller, share, .. }: Call,
        request: v1::GetResultsRequest,
    ) -> Result<v1::GetResultsResponse, Error> {
        caller.must_be_admin("get the results of set work, or take it away")?;
        let mut all = self.sessions.assigned(label(&request.label)?, &share).await?;
        let newest =
            all.last().ok_or_else(|| Error::AssignmentNotFound(excerpt(&request.label)))?;
        let puzzle = newest.session.setup.puzzle;
        let guide = share.guide(&puzzle).await?;

        let names = self.access.names();
        let places: HashMap<&str, _> = names.iter().map(|(name, _)| &**name).zip(0..).collect();
        all.sort_by_cached_key(|one| places.get(name(one)).copied().unwrap_or(usize::MAX));
        let now = now();
        let mut reply = v1::GetResultsResponse {
            results: all.iter().map(|one| result(one, &guide, now)).collect(),
            puzzle: Some((&puzzle).into()),
            optimal: guide.optimal().moves().map(|moves| moves.to_string()),
            optimal_certainty: v1::Certainty::from(guide.optimal().certainty()).into(),
            ..Default::default()
        };
        if request.csv {
            reply.csv = reply.to_csv().into_bytes().into();
        }
        Ok(reply)
    }
}

fn label(label: &str) -> Result<&str, Error> {
    at_most("label", label, limits::LABEL_BYTES)?;
    match label.trim().is_empty() {
        true => Err(Error::invalid("label is empty; set work needs one")),
        false => Ok(label),
    }
}

fn name(loaded: &Loaded) -> &str {
    loaded.session.setup.owner.as_deref().unwrap_or_default()
}

fn result(loaded: &Loaded, guide: &Guide, now: Millis) -> v1::StudentResult {
    use v1::WorkStatus::{NotStarted, Playing, Solved};
    let (head, counts) = (&loaded.state.head, loaded.state.counts);
    let (status, moves, millis, counted_revision) = match head.tries.best {
        Some(best) => (Solved, best.moves, Some(best.millis), best.revision),
        None if head.revision == 0 && counts == Counts::default() => (NotStarted, 0, None, 0),
        None => {
            (Playing, head.standing.moves, head.tries.millis_until(head.written_at), head.revision)
        }
    };
    v1::StudentResult {
        name: name(loaded).into(),
        status: status.into(),
        moves,
        tries: head.tries.count,
        stats: Some(view::stats(head, counts)),
        seconds: millis.map(|millis| millis / 1000),
        session_id: loaded.session.setup.id.to_string(),
        counted_revision,
        revision: head.revision,
        position: head.state.position.to_string(),
        session_status: view::status(guide.remaining(&head.state)).into(),
        idle_seconds: now.saturating_sub(head.written_at) / 1000,
    }
}
