//! `show` and `hint`.

use hanoi_client::remote::{Remote, Snapshot};

use crate::failure::Result;
use crate::output::Output;
use crate::{describe, json};

pub fn show(snapshot: &Snapshot, out: &mut Output) -> Result<()> {
    out.result(json::Session::from(snapshot), || describe::session(snapshot))
}

pub async fn hint(remote: &Remote, id: &str, out: &mut Output) -> Result<()> {
    let best = remote.hint(id).await?;
    out.result(json::Move::from(best), || best)
}
