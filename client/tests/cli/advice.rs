//! Messages that say what to do next.

use std::fs;

use crate::harness::*;

#[test]
fn a_number_of_disks_is_not_taken_for_an_id() {
    run("play 5").fails(2, "pass -n 5");
    run("play --local 12").fails(2, "pass -n 12");
    Server::start().run("play 0000000005").fails(3, "`hanoi list`");
}

#[test]
fn a_secured_server_says_which_flag_is_missing_or_wrong() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["server", "other"] {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(dir.path().join(format!("{name}.pem")), made.cert.pem()).unwrap();
        fs::write(dir.path().join(format!("{name}.key")), made.signing_key.serialize_pem())
            .unwrap();
    }
    fs::write(dir.path().join("tokens"), "student1 one").unwrap();
    let flags = ["--tokens", "tokens", "--tls-cert", "server.pem", "--tls-key", "server.key"];
    let server = Server::with(dir, &flags);

    server.run("list --ca-cert server.pem").fails(3, "needs a token; pass --token");
    server.run("list --ca-cert server.pem --token two").fails(3, "does not know this token");
    server.run("list --token one").fails(3, "for TLS pass --ca-cert FILE");
    server.run("list --token one --ca-cert other.pem").fails(3, "that server's certificate");
    let mut https = server.command(&format!("list --server https://{}", server.address));
    https.env("SSL_CERT_FILE", "other.pem");
    feed(https, b"").fails(3, "public authority pass --ca-cert");
}

#[test]
fn a_list_for_more_disks_points_to_the_flag() {
    let check = |flags: &str, list: &str| {
        feed(command(&format!("check --local {flags} -")), list.as_bytes())
    };
    assert!(check("", &run("solve --local -n 5").ok()).out.contains("pass -n 5"));
    let part = run("solve --local -n 5 --limit 20").ok();
    assert!(check("", &part).err.contains("unless -n gives"));
    assert_eq!(check("-n 3", &part).err, "");
}

#[test]
fn a_player_is_told_to_undo_and_not_to_pass_a_flag() {
    let ran = feed(command("play --local"), b"AB\nBA\n");
    assert!(ran.err.contains("u undoes the last move") && !ran.err.contains("--allow-reverse"));
}
