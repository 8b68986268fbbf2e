//! Who is calling, and what they may do.

use std::sync::Arc;

use super::setup::Setup;
use crate::error::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caller {
    /// On a server with no tokens, where anyone may do anything.
    Anonymous,
    Named {
        name: Arc<str>,
        admin: bool,
    },
}

/// Which sessions a list shows.
#[derive(Clone, Debug)]
pub enum Scope {
    All,
    OwnedBy(String),
    OwnedByOrShared(String),
    /// The set work under this label.
    Assigned(String),
}

impl Caller {
    pub fn name(&self) -> Option<&Arc<str>> {
        match self {
            Self::Anonymous => None,
            Self::Named { name, .. } => Some(name),
        }
    }

    pub fn is_admin(&self) -> bool {
        matches!(self, Self::Anonymous | Self::Named { admin: true, .. })
    }

    pub fn must_be_admin(&self, to: &'static str) -> Result<(), Error> {
        self.is_admin().then_some(()).ok_or(Error::NotAdmin(to))
    }

    fn owns(&self, session: &Setup) -> bool {
        self.name().is_none_or(|name| session.owner.as_ref() == Some(name))
    }

    /// A session from before the server had tokens has no owner, and stays open to all.
    pub fn may_play(&self, session: &Setup) -> Result<(), Error> {
        let allowed = self.owns(session) || session.shared || session.owner.is_none();
        allowed.then_some(()).ok_or(Error::NotOwner("move or undo, as it was not made --shared"))
    }

    pub fn may_delete(&self, session: &Setup) -> Result<(), Error> {
        if session.assigned {
            return self.must_be_admin("delete set work");
        }
        (self.owns(session) || self.is_admin()).then_some(()).ok_or(Error::NotOwner("delete it"))
    }

    pub fn may_list(&self, owner: Option<String>, all_owners: bool) -> Result<Scope, Error> {
        let own = self.name().map(ToString::to_string);
        match (owner, own) {
            (Some(owner), own) if self.is_admin() || own.as_ref() == Some(&owner) => {
                Ok(Scope::OwnedBy(owner))
            }
            (None, Some(own)) if !all_owners => Ok(Scope::OwnedByOrShared(own)),
            (None, _) if self.is_admin() => Ok(Scope::All),
            _ => Err(Error::NotAdmin("list other people's sessions")),
        }
    }
}
