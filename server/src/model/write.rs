//! Writes as they are asked for, and telling a retry from a new one.

use std::sync::Arc;

use hanoi_puzzle::{Attempt, Puzzle};
use sha2::{Digest, Sha256};

use super::access::Caller;
use super::id::SessionId;

/// A digest of a write's content. It is stored, and a retry may span an upgrade, so it never changes.
pub type Fingerprint = [u8; 16];

/// Names a write that may be retried.
#[derive(Clone, Debug)]
pub struct Request {
    pub id: Arc<str>,
    pub by: Option<Arc<str>>,
    /// The session written to. A creation has none.
    pub target: Option<SessionId>,
    pub fingerprint: Fingerprint,
}

/// A write to a session that exists.
pub struct Write {
    pub session: SessionId,
    pub caller: Caller,
    pub request: Option<Request>,
    pub expected_revision: Option<u64>,
    pub action: Action,
    /// An earlier copy was sent, and may still be on its way through some server.
    pub is_retry: bool,
}

pub enum Action {
    Play(Vec<Attempt>),
    Undo(u64),
    Delete,
}

impl Write {
    pub fn new(
        session: SessionId,
        caller: Caller,
        request_id: Option<Arc<str>>,
        expected_revision: Option<u64>,
        action: Action,
    ) -> Self {
        let request = request_id.map(|id| {
            let fingerprint = fingerprint(expected_revision, |hash| action.feed(hash));
            Request { id, by: caller.name().cloned(), target: Some(session), fingerprint }
        });
        Self { session, caller, request, expected_revision, action, is_retry: false }
    }

    pub fn attempts(&self) -> &[Attempt] {
        match &self.action {
            Action::Play(attempts) => attempts,
            Action::Undo(_) | Action::Delete => &[],
        }
    }
}

impl Action {
    fn feed(&self, hash: &mut Sha256) {
        match self {
            Self::Play(attempts) => {
                hash.update(b"p");
                for attempt in attempts {
                    let numbers = [attempt.disk.unwrap_or(0), attempt.from, attempt.to];
                    hash.update(numbers.map(u32::to_le_bytes).as_flattened());
                }
            }
            Self::Undo(count) => hash.update([&b"u"[..], &count.to_le_bytes()].concat()),
            Self::Delete => hash.update(b"d"),
        }
    }
}

/// A write that makes a session.
pub struct Creation {
    pub caller: Caller,
    pub request_id: Option<Arc<str>>,
    pub puzzle: Puzzle,
    pub label: Box<str>,
    pub shared: bool,
    /// The name that is to own it, if the caller gave one.
    pub for_name: Option<Arc<str>>,
}

impl Creation {
    pub fn owner(&self) -> Option<Arc<str>> {
        self.for_name.as_ref().or(self.caller.name()).cloned()
    }

    pub fn request(&self) -> Option<Request> {
        let Self { caller, request_id, puzzle, label, shared, for_name } = self;
        let id = request_id.clone()?;
        let fingerprint = fingerprint(None, |hash| {
            if let Some(name) = for_name {
                hash.update(format!("o{name} "));
            }
            let last = puzzle.start_state().last_move.map_or(0, |last| last.step().to_byte());
            hash.update([b'c', last, puzzle.allow_reverse().into(), (*shared).into()]);
            hash.update(format!("{} {} {} {label}", puzzle.rules(), puzzle.start(), puzzle.goal()));
        });
        Some(Request { id, by: caller.name().cloned(), target: None, fingerprint })
    }
}

fn fingerprint(expected_revision: Option<u64>, content: impl FnOnce(&mut Sha256)) -> Fingerprint {
    let mut hash = Sha256::new();
    hash.update([u8::from(expected_revision.is_some())]);
    hash.update(expected_revision.unwrap_or(0).to_le_bytes());
    content(&mut hash);
    let digest = hash.finalize();
    std::array::from_fn(|at| digest[at])
}

#[cfg(test)]
mod tests {
    use hanoi_puzzle::Spec;

    use super::*;

    fn hex(request: Option<Request>) -> String {
        format!("{:032x}", u128::from_be_bytes(request.unwrap().fingerprint))
    }

    #[test]
    fn fingerprints_never_change() {
        let write = |expected, action| {
            hex(Write::new(SessionId(1), Caller::Anonymous, Some("id".into()), expected, action)
                .request)
        };
        let attempts = vec![Attempt::between(1, 3), Attempt { disk: Some(2), from: 1, to: 2 }];
        assert_eq!(write(Some(7), Action::Play(attempts)), "f4e2d02f4b6fd4c4dfed561a87a15b18");
        assert_eq!(write(None, Action::Undo(2)), "a80d6222067fa09babd07c02de6f7a25");
        assert_eq!(write(Some(0), Action::Delete), "a70e2c59fcff5e22e68247b21b20acbf");

        let creation = |for_name: Option<&str>| Creation {
            caller: Caller::Anonymous,
            request_id: Some("id".into()),
            puzzle: Spec::default().resolve().unwrap(),
            label: "label".into(),
            shared: true,
            for_name: for_name.map(Into::into),
        };
        assert_eq!(hex(creation(None).request()), "55517095e0ea7013e27ce58b2702fe6b");
        assert_eq!(hex(creation(Some("student")).request()), "4300fe0deb49bc66fe2f44e4623dd70d");
    }
}
