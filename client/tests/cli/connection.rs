//! Servers that are missing, silent, secured or restarting.

use std::fs;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_missing_server_gets_one_line() {
    let mut server = Server::start();
    server.kill();
    for line in ["list", "solve", "new"] {
        server.run(line).fails(3, "start `hanoi-server`");
    }
    for address in ["ftp://x", "127.0.0.1:port", "127.0.0.1:99999", "http://"] {
        run(&format!("list --server {address}")).fails(2, "is no address");
    }
}

#[test]
fn no_call_hangs_on_a_silent_server() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let start = |line| {
        let mut child = command(&format!("--server {address} {line}")).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"AC").unwrap();
        child
    };
    for child in ["new", "show x", "solve", "watch x", "history x", "check -"].map(start) {
        finish(child).fails(3, &address.to_string());
    }
}

#[test]
fn a_watch_goes_on_after_a_restart_with_no_gap() {
    let mut server = Server::start();
    let id = server.new_session("");
    let mut watcher = server.command(&format!("watch {id}")).spawn().unwrap();
    let mut seen = lines(&mut watcher);
    assert_eq!(seen.next().unwrap(), "revision 0: position 3,2,1//, remaining 7");

    server.kill();
    // This starts with no server there, and must wait for it.
    let mover = server.command(&format!("move {id} AC AB")).spawn().unwrap();
    server.restart();
    finish(mover).ok();
    server.run(&format!("undo {id}")).ok();
    assert_eq!(seen.next().unwrap(), "revision 1: played AC AB; position 3/2/1, remaining 5");
    assert_eq!(seen.next().unwrap(), "revision 2: undid 1; position 3,2//1, remaining 6");
    server.run(&format!("delete {id}")).ok();
    finish(watcher).ok();
}

/// Passes connections on to `server`, but cuts the first once a reply holds `marker`.
fn lossy_proxy(server: String, marker: &'static [u8]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for (index, client) in listener.incoming().take(2).enumerate() {
            let (mut client, mut upstream) =
                (client.unwrap(), TcpStream::connect(&server).unwrap());
            let (mut from, mut to) = (client.try_clone().unwrap(), upstream.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = upstream.read(&mut buffer) {
                let is_lost = index == 0
                    && buffer[..count].windows(marker.len()).any(|bytes| bytes == marker);
                if is_lost || client.write_all(&buffer[..count]).is_err() {
                    break;
                }
            }
            let _ = client.shutdown(Shutdown::Both);
        }
    });
    address
}

#[test]
fn a_write_whose_reply_is_lost_is_retried_and_applied_once() {
    let server = Server::start();
    let id = server.new_session("");
    server.run(&format!("move {id} AC AB CB")).ok();
    let proxy = lossy_proxy(server.address.clone(), b"3/2/1");
    assert_has(
        &server.run(&format!("undo {id} --json --server {proxy}")).object(0),
        json!({"moves": 2, "revision": 2}),
    );
    assert_has(
        &server.run(&format!("show {id} --json")).object(0),
        json!({"moves": 2, "revision": 2}),
    );
}

#[test]
fn a_secured_server_needs_its_certificate_and_a_token() {
    let dir = tempfile::tempdir().unwrap();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(dir.path().join("cert.pem"), identity.cert.pem()).unwrap();
    fs::write(dir.path().join("key.pem"), identity.signing_key.serialize_pem()).unwrap();
    fs::write(dir.path().join("tokens"), "student one\nteacher two admin").unwrap();
    let server = Server::with(
        dir,
        &["--tokens", "tokens", "--tls-cert", "cert.pem", "--tls-key", "key.pem"],
    );

    let id = server.new_session("--ca-cert cert.pem --token one");
    let secured = |line: &str| server.run(&format!("--ca-cert cert.pem {line}"));
    assert_has(
        &secured("list --json --owner student --token two").object(0),
        json!({"id": id, "owner": "student"}),
    );
    secured(&format!("move {id} AC --token two")).fails(3, "only the session's owner");
    secured("list").fails(3, "pass --token");
    server.run("list --token one").fails(3, "for TLS pass");
    server.run("list --token one --ca-cert absent").fails(2, "--ca-cert takes");

    let mut help = command("list --help");
    help.env("HANOI_TOKEN", "my-secret");
    assert!(!feed(help, b"").ok().contains("my-secret"));
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let server = Server::start();
    let mut list = server.command("list");
    list.env("HANOI_CA_CERT", "").env("HANOI_TOKEN", "");
    feed(list, b"").ok();
}

#[test]
fn a_der_certificate_is_named_as_such() {
    let server = Server::start();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    std::fs::write(server.dir.path().join("cert.der"), identity.cert.der()).unwrap();
    server.run("list --ca-cert cert.der").fails(2, "in DER");
}
