//! TLS to PostgreSQL.

use std::fs;
use std::process::Command;

use hanoi_testkit::{Cluster, psql};

use crate::harness::*;

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn tls_is_verified_hosts_are_tried_in_turn_and_the_password_is_never_shown() {
    const PASSWORD: &str = "hidden-words";
    let (cluster, certificate) = (Cluster::start(), || {
        rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap()
    });
    let mut authority = rcgen::CertificateParams::default();
    authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let authority =
        rcgen::CertifiedIssuer::self_signed(authority, rcgen::KeyPair::generate().unwrap())
            .unwrap();
    let key = rcgen::KeyPair::generate().unwrap();
    let own = rcgen::CertificateParams::new(["127.0.0.1".to_owned()])
        .unwrap()
        .signed_by(&key, &authority)
        .unwrap();
    cluster.append("server.crt", &own.pem());
    cluster.append("server.key", &key.serialize_pem());
    cluster.append("authority.pem", &authority.pem());
    cluster.append("stranger.pem", &certificate().cert.pem());
    cluster.append("postgresql.conf", "ssl = on");
    psql(&cluster.url(), &format!("ALTER ROLE hanoi PASSWORD '{PASSWORD}'"));
    fs::write(cluster.path("pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256").unwrap();
    cluster.restart();

    let serve = |password: &str, host: &str, mode: &str, trusted: &str| {
        let (port, trusted) = (cluster.port, cluster.path(trusted));
        let query = format!("sslmode={mode}&sslrootcert={}", trusted.display());
        let mut command = command(BINARY);
        let url =
            format!("postgresql://hanoi:{password}@127.0.0.1:0,{host}:{port}/postgres?{query}");
        command.env("HANOI_DATABASE_URL", url).env("RUST_LOG", "trace");
        command
    };
    for (host, mode) in [("127.0.0.1", "verify-full"), ("localhost", "verify-ca")] {
        let server = Server::spawn(&mut serve(PASSWORD, host, mode, "authority.pem"));
        server.client().create(disks(3)).await;
        assert!(!server.log().contains(PASSWORD));
    }
    for (mut command, why) in [
        (serve(PASSWORD, "localhost", "verify-full", "authority.pem"), "not valid for name"),
        (serve(PASSWORD, "127.0.0.1", "verify-full", "stranger.pem"), "invalid peer certificate"),
        (serve(PASSWORD, "127.0.0.1", "require", "absent.pem"), "cannot read"),
        (
            serve("wrong-hidden-words", "127.0.0.1", "require", "authority.pem"),
            "password authentication failed",
        ),
    ] {
        let message = refusal(&mut command);
        assert!(message.contains(why) && !message.contains(PASSWORD), "{message}");
    }
    let help = serve(PASSWORD, "127.0.0.1", "require", "").arg("--help").output().unwrap();
    assert!(!String::from_utf8(help.stdout).unwrap().contains(PASSWORD));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn the_environment_can_ask_for_tls_and_give_the_password() {
    let cluster = Cluster::start();
    psql(&cluster.url(), "CREATE ROLE \"me@corp\" SUPERUSER LOGIN PASSWORD 'hidden'");
    fs::write(cluster.path("pg_hba.conf"), "host all all 127.0.0.1/32 scram-sha-256").unwrap();
    cluster.restart();
    let serve = |query: &str, variable: &str, value: &str| {
        let mut command = command(BINARY);
        let url = format!("postgres://127.0.0.1:{}/postgres?user=me@corp{query}", cluster.port);
        command.env("HANOI_DATABASE_URL", url).env(variable, value);
        command
    };
    let message = refusal(&mut serve("&password=hidden", "PGSSLMODE", "require"));
    assert!(message.contains("does not support TLS") && !message.contains("hidden"), "{message}");
    Server::spawn(&mut serve("", "PGPASSWORD", "hidden")).client().create(disks(3)).await;
}

/// OpenSSL before 3.2 signs such a request as version 1, and no version gives it a subjectAltName.
#[tokio::test]
#[ignore = "needs PostgreSQL: run scripts/test-postgres"]
async fn the_certificates_of_postgresqls_manual_serve_as_they_do_for_psql() {
    let (cluster, dir) = (Cluster::start(), tempfile::tempdir().unwrap());
    for line in [
        "req -new -x509 -days 365 -nodes -text -out root.crt -keyout root.key -subj /CN=localhost",
        "req -new -nodes -text -out server.csr -keyout server.key -subj /CN=localhost",
        "x509 -req -in server.csr -text -days 365 -CA root.crt -CAkey root.key -CAcreateserial -out server.crt",
        "req -new -x509 -days 365 -nodes -out forged.crt -keyout forged.key -subj /CN=localhost",
        "req -new -nodes -out client.csr -keyout client.key -subj /CN=hanoi",
        "x509 -req -in client.csr -days 365 -CA root.crt -CAkey root.key -out client.crt",
    ] {
        let mut openssl = Command::new("openssl");
        openssl.args(line.split(' ')).current_dir(&dir);
        succeeds(openssl);
    }
    for name in ["root.crt", "root.key", "server.crt", "server.key"] {
        cluster.append(name, &fs::read_to_string(dir.path().join(name)).unwrap());
    }
    cluster.append("postgresql.conf", "ssl = on\nssl_ca_file = 'root.crt'");
    let serve = |host: &str, query: &str| {
        let mut command = command(BINARY);
        let url = format!("postgres://hanoi@{host}:{}/postgres?{query}", cluster.port);
        command.env("HANOI_DATABASE_URL", url).current_dir(&dir);
        command
    };
    let (by_name, by_chain) =
        ("sslmode=verify-full&sslrootcert=root.crt", "sslmode=verify-ca&sslrootcert=root.crt");
    for (own, version) in [("root", "TLSv1.3"), ("server", "TLSv1.3"), ("server", "TLSv1.2")] {
        let settings = format!(
            "ssl_cert_file = '{own}.crt'\nssl_key_file = '{own}.key'\nssl_max_protocol_version = '{version}'"
        );
        cluster.append("postgresql.conf", &settings);
        cluster.restart();
        for (host, query) in
            [("localhost", by_name), ("127.0.0.1", by_chain), ("localhost", "sslmode=require")]
        {
            Server::spawn(&mut serve(host, query)).client().create(disks(3)).await;
        }
        // The forged authority has the right name, and another key.
        for (host, query) in [
            ("127.0.0.1", by_name),
            ("localhost", "sslmode=verify-ca&sslrootcert=forged.crt"),
            ("localhost", "sslmode=verify-full"),
        ] {
            let message = refusal(&mut serve(host, query));
            assert!(message.contains("invalid peer certificate"), "{message}");
        }
    }
    refusal(serve("localhost", "sslmode=require").env("PGSSLMINPROTOCOLVERSION", "TLSv1.3"));

    fs::write(cluster.path("pg_hba.conf"), "hostssl all all 127.0.0.1/32 cert").unwrap();
    cluster.restart();
    refusal(&mut serve("127.0.0.1", by_chain));
    let with_own = format!("{by_chain}&sslcert=client.crt&sslkey=client.key");
    Server::spawn(&mut serve("127.0.0.1", &with_own)).client().create(disks(3)).await;
}
