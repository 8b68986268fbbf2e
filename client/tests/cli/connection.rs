//! Servers that are missing, silent, secured or restarting.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use hanoi_testkit::{Direction, Proxy, Verdict};
use rustix::process::Signal;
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
    let (listener, server) = (TcpListener::bind("127.0.0.1:0").unwrap(), Server::start());
    let list = format!("{},{}", listener.local_addr().unwrap(), server.address);
    let start = |line| {
        let mut child = command(&format!("--server {list} {line}")).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"AC").unwrap();
        child
    };
    for child in ["show x", "watch x", "history x"].map(start) {
        finish(child).fails(3, "there is no session");
    }
    for child in ["new", "solve", "check -n 1 -"].map(start) {
        finish(child).ok();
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

/// A link to `server` that breaks once, at the first reply for which `is_lost` holds.
fn lossy_link(server: &Server, is_lost: impl Fn(&[u8]) -> bool + Send + Sync + 'static) -> String {
    let has_broken = AtomicBool::new(false);
    let judge = move |way, bytes: &mut [u8]| {
        let breaks =
            way == Direction::ToClient && is_lost(bytes) && !has_broken.swap(true, Relaxed);
        if breaks { Verdict::Cut } else { Verdict::Pass }
    };
    Proxy::start(&server.address, judge).address
}

#[test]
fn a_write_whose_reply_is_lost_is_retried_and_applied_once() {
    let server = Server::start();
    let id = server.new_session("");
    server.run(&format!("move {id} AC AB CB")).ok();
    let proxy = lossy_link(&server, |bytes| bytes.windows(5).any(|found| found == b"3/2/1"));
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
fn a_history_resumes_with_no_move_lost_or_repeated() {
    let server = Server::start();
    let (id, solution) = (server.new_session("-n 15"), server.run("solve -n 15").ok());
    feed(server.command(&format!("move {id} --file -")), solution.as_bytes()).ok();
    let passed = AtomicUsize::new(0);
    let link = lossy_link(&server, move |bytes| passed.fetch_add(bytes.len(), Relaxed) > 100_000);
    assert!(server.run(&format!("history {id} --server {link}")).ok() == solution);
}

#[test]
fn a_slow_upload_is_not_taken_for_silence() {
    let server = Server::start();
    let (id, solution) = (server.new_session("-n 17"), server.run("solve -n 17").ok());
    let link = Proxy::start(&server.address, |way, bytes| {
        let at_320_kb_a_second = Duration::from_secs_f64(bytes.len() as f64 / 320e3);
        std::thread::sleep(if way == Direction::ToServer {
            at_320_kb_a_second
        } else {
            Duration::ZERO
        });
        Verdict::Pass
    });
    // With several servers, one that is silent for 2 seconds is given up. This takes longer.
    let upload =
        server.command(&format!("move {id} --file - --json --server {0},{0}", link.address));
    assert_has(&feed(upload, solution.as_bytes()).object(0), json!({"moves": 131_071}));
}

#[test]
fn a_list_of_servers_is_tried_in_order_past_the_dead_and_the_frozen() {
    let (mut dead, frozen, alive) = (Server::start(), Server::start(), Server::start());
    dead.kill();
    frozen.signal(Signal::STOP);
    let list = format!("--server {},{},{}", dead.address, frozen.address, alive.address);
    let id = alive.run(&format!("new {list}")).ok();
    alive.run(&format!("show {id}")).ok();
    assert_eq!(alive.run(&format!("solve -n 2 {list}")).ok(), alive.run("solve -n 2").ok());

    run("list --server 127.0.0.1:0,localhost:0").fails(3, "no server at 127.0.0.1:0, localhost:0");
    run("list --server 127.0.0.1:0,ftp://x").fails(2, "\"ftp://x\" is no address");
}

#[test]
fn a_write_that_is_given_up_says_that_it_is_in_doubt() {
    let server = Server::start();
    let id = server.new_session("");
    let link = Proxy::start(&server.address, move |_, bytes| {
        if bytes.windows(6).any(|found| found == b"3,2//1") { Verdict::Cut } else { Verdict::Pass }
    });
    server
        .run(&format!("move {id} AC --server {}", link.address))
        .fails(3, "may or may not have been made");
    assert_has(&server.run(&format!("show {id} --json")).object(0), json!({"revision": 1}));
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
