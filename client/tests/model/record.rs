//! What the clients were told, and the model that it must fit.
//!
//! Disk 1 goes round the pegs, so a session is only its number of standing moves. A play says at
//! which of the three pegs it expects the disk, and is refused if it is wrong.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Write {
    Play { from: u64, count: u64 },
    Undo(u64),
}

impl Write {
    /// The standing moves after it, unless it is refused.
    fn apply(self, moves: u64) -> Option<u64> {
        match self {
            Self::Play { from, count } => (moves % 3 == from).then_some(moves + count),
            Self::Undo(count) => moves.checked_sub(count),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub revision: u64,
    pub moves: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    Applied(Write, State),
    Refused(Write, State),
    Read(State),
    /// The session was deleted, perhaps after an earlier copy of this write was applied.
    Gone(Write),
}

#[derive(Default)]
pub struct Watch {
    /// Each revision from the first.
    pub seen: Vec<(Write, State)>,
    pub saw_the_end: bool,
}

#[derive(Default)]
pub struct SessionRecord {
    pub answers: Vec<Answer>,
    pub watches: Vec<Watch>,
}

pub struct Record(pub Vec<SessionRecord>);

impl Record {
    /// Only with PostgreSQL can a watch that broke be finished after its session is deleted.
    pub fn check(&self, every_watch_ends: bool) {
        self.0.iter().for_each(|session| session.check(every_watch_ends));
        let count = |is: fn(&Answer) -> bool| {
            self.0.iter().flat_map(|it| &it.answers).filter(|it| is(it)).count()
        };
        let applied = count(|answer| matches!(answer, Answer::Applied(..)));
        let refused = count(|answer| matches!(answer, Answer::Refused(..)));
        println!("{} sessions, {applied} writes, {refused} refusals", self.0.len());
        assert!(
            applied > 100 && refused > 10 && self.0.len() > 6,
            "too little happened to show anything"
        );
    }
}

impl SessionRecord {
    fn check(&self, every_watch_ends: bool) {
        let (mut log, mut in_doubt) = (BTreeMap::new(), Vec::new());
        for answer in &self.answers {
            match *answer {
                Answer::Applied(write, state) => {
                    assert_eq!(
                        log.insert(state.revision, (write, state)),
                        None,
                        "lost: {answer:?}"
                    );
                }
                Answer::Gone(write) => in_doubt.push(write),
                Answer::Refused(..) | Answer::Read(_) => {}
            }
        }
        for watch in &self.watches {
            for (revision, event) in (1..).zip(&watch.seen) {
                assert_eq!(event.1.revision, revision, "out of order");
                let known = log.entry(revision).or_insert_with(|| {
                    let sent = in_doubt.iter().position(|write| *write == event.0);
                    in_doubt.swap_remove(sent.unwrap_or_else(|| panic!("doubled: {event:?}")));
                    *event
                });
                assert_eq!(known, event);
            }
        }
        let last = log.keys().next_back().copied().unwrap_or(0);
        assert!(last as usize - log.len() <= in_doubt.len(), "revisions that nobody wrote");
        for watch in &self.watches {
            assert!(watch.saw_the_end || !every_watch_ends);
            assert!(!watch.saw_the_end || watch.seen.len() as u64 == last, "a watch ended early");
        }

        let moves_at = |revision| {
            if revision == 0 { Some(0) } else { log.get(&revision).map(|(_, state)| state.moves) }
        };
        for (write, state) in log.values() {
            assert!(
                moves_at(state.revision - 1)
                    .is_none_or(|before| write.apply(before) == Some(state.moves))
            );
        }
        for answer in &self.answers {
            if let Answer::Refused(_, state) | Answer::Read(state) = answer {
                assert!(
                    moves_at(state.revision).is_none_or(|moves| moves == state.moves),
                    "{answer:?}"
                );
            }
            if let Answer::Refused(write, state) = answer {
                assert_eq!(write.apply(state.moves), None, "a wrong verdict");
            }
        }
    }
}
