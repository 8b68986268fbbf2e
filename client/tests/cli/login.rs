//! `login` and `logout`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use crate::class::school;
use crate::harness::*;

fn at_home(home: &TempDir, line: &str, input: &str) -> Ran {
    let mut command = command(line);
    command.env("HOME", home.path()).env_remove("HANOI_SERVER");
    feed(command, input.as_bytes())
}

#[test]
fn a_link_is_remembered_for_its_own_server_alone_until_logout() {
    let (server, other, home) = (school(), school(), tempfile::tempdir().unwrap());
    let (address, run) = (&server.address, |line: &str| at_home(&home, line, ""));
    let signed_in = at_home(&home, "login -", &format!("http://{address}/s/x#token=%31\n")).ok();
    assert_eq!(signed_in, format!("signed in to http://{address} as student1\n"));
    let file = home.path().join(".config/hanoi/login.json");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    let owner = |flags: &str| run(&format!("new --json {flags}")).object(0)["owner"].clone();
    assert_eq!(owner(""), "student1");
    assert_eq!(owner(&format!("--server {address}")), "student1");
    assert_eq!(owner("--token 2"), "student2");
    // The other server knows the same secret, so it would let in a call that held it.
    for list in [other.address.clone(), format!("{},{address}", other.address)] {
        run(&format!("list --server {list}")).fails(3, "needs a token");
    }

    run(&format!("login http://{}/#token=wrong", other.address))
        .fails(3, "does not know this link");
    let slip = run("login school.example/#token=hush");
    slip.fails(2, "a link is like");
    assert!(!slip.err.contains("hush") && owner("") == "student1");

    assert_eq!(run("logout").ok(), "signed out\n");
    run(&format!("list --server {address}")).fails(3, "needs a token");
    assert!(!file.exists());
}
