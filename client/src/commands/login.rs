//! `login` and `logout`.

use std::io;

use hanoi_client::remote::{ErrorKind, Remote, is_same_server};
use hanoi_proto::v1::ListSessionsRequest;
use hanoi_puzzle::text::{escape, escape_name};
use serde_json::json;

use crate::args::Global;
use crate::failure::{Failure, Result};
use crate::input::Lines;
use crate::login::Login;
use crate::output::{Output, note};

pub async fn log_in(mut link: String, global: &Global, out: &mut Output) -> Result<()> {
    if link == "-" {
        link = Lines::new(Box::new(io::stdin()))
            .next()
            .transpose()
            .map_err(Failure::usage)?
            .unwrap_or_default();
    }
    let login = Login::from_link(&link, global.ca_cert.as_ref())?;
    let name = check(&login, global).await?;
    login.save()?;

    let server = escape(&login.server);
    let is_overruled = |named: String| {
        !named.is_empty() && !is_same_server(&named, login.ca_cert.as_deref(), &server)
    };
    if std::env::var("HANOI_SERVER").is_ok_and(is_overruled) {
        note("note: HANOI_SERVER names another server, and wins over the link while it is set");
    }
    if std::env::var("HANOI_TOKEN").is_ok_and(|token| !token.is_empty()) {
        note("note: HANOI_TOKEN wins over the link while it is set");
    }
    out.result(json!({"server": login.server, "name": name}), || match &name {
        Some(name) => format!("signed in to {server} as {}", escape_name(name)),
        None => format!("remembered the link to {server}"),
    })
}

/// The name of the link's holder, if the server tells. A link may be given before its server runs.
async fn check(login: &Login, global: &Global) -> Result<Option<String>> {
    let remote = Remote::new(&login.server, Some(&login.token), login.ca_cert.as_deref())?;
    match remote.list(&ListSessionsRequest { page_size: 1, ..Default::default() }).await {
        Ok(page) => Ok(page.caller.filter(|name| !name.is_empty())),
        Err(error) if error.kind == ErrorKind::NoServer => {
            note(format_args!("note: there is {error}, so the link has not been checked"));
            Ok(None)
        }
        Err(error) if error.kind == ErrorKind::BadToken => Err(Failure::unavailable(
            "the server does not know this link; check that it is whole, and if it is new, that the server has been restarted",
        )),
        Err(error) => {
            Err(Failure::from(error)
                .advise(&Global { server: login.server.clone(), ..global.clone() }))
        }
    }
}

pub fn log_out(out: &mut Output) -> Result<()> {
    let was_signed_in = Login::forget()?;
    out.result(json!({"was_signed_in": was_signed_in}), || {
        if was_signed_in { "signed out" } else { "nobody was signed in" }
    })
}
