//! `ListSessions` and `ListNames`.

use hanoi_proto::{limits, v1};

use super::context::{Call, Handlers};
use super::fields::known;
use crate::error::Error;
use crate::model::Caller;

const DEFAULT_PAGE_SIZE: u32 = 100;
/// How many sessions a call looks at, before it answers with those that have passed its filters.
const SCANNED_PER_CALL: u32 = 10_000;

impl Handlers {
    pub(super) async fn list(
        &self,
        call: Call,
        request: v1::ListSessionsRequest,
    ) -> Result<v1::ListSessionsResponse, Error> {
        let v1::ListSessionsRequest { page_size, page_token, owner, all_owners, label, status } =
            request;
        let caller = &call.caller;
        let scope = caller.may_list(Some(owner).filter(|owner| !owner.is_empty()), all_owners)?;
        let status = Some(known::<v1::SessionStatus>("status", status)?)
            .filter(|it| *it != v1::SessionStatus::Unspecified);
        let bad_token = |_| Error::invalid("page_token is not from a page of this list");
        let after =
            if page_token.is_empty() { 0 } else { page_token.parse().map_err(bad_token)? };
        let size =
            if page_size == 0 { DEFAULT_PAGE_SIZE } else { page_size.min(limits::PAGE_SIZE) };
        let (stride, reads) = match label.is_some() || status.is_some() {
            true => (limits::PAGE_SIZE, SCANNED_PER_CALL / limits::PAGE_SIZE),
            false => (size, 1),
        };

        let (mut sessions, mut next) = (Vec::new(), Some(after));
        'page: for _ in 0..reads {
            let Some(mut after) = next else { break };
            let found;
            (found, next) = self.sessions.list(scope.clone(), after, stride, &call.share).await?;
            for loaded in found {
                tokio::task::coop::consume_budget().await;
                let key = loaded.session.key;
                if label.as_ref().is_none_or(|label| **label == *loaded.session.setup.label) {
                    let session = call.message(loaded).await?;
                    if status.is_none_or(|status| status == session.status()) {
                        if sessions.len() == size as usize {
                            next = Some(after);
                            break 'page;
                        }
                        sessions.push(session);
                    }
                }
                after = key;
            }
        }
        let next_page_token = next.map(|key| key.to_string()).unwrap_or_default();
        Ok(v1::ListSessionsResponse {
            sessions,
            next_page_token,
            caller: Some(caller.name().map(ToString::to_string).unwrap_or_default()),
            caller_is_admin: caller.name().is_some() && caller.is_admin(),
        })
    }

    pub(super) fn names(&self, caller: &Caller) -> Result<v1::ListNamesResponse, Error> {
        caller.must_be_admin("list the names, or make a session for someone else")?;
        let names = self.access.names().into_iter();
        let names = names.map(|(name, admin)| v1::Name { name: name.to_string(), admin });
        Ok(v1::ListNamesResponse { names: names.collect() })
    }
}
