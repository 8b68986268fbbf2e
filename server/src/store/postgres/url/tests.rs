use super::*;

/// `variables` are like `PGSSLMODE=require PGPASSWORD=x`.
fn parse_with(url: &str, variables: &str) -> Result<DatabaseUrl, DatabaseError> {
    let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
    parse(url, &|name| pairs().find(|(key, _)| *key == name).map(|(_, value)| value.to_owned()))
}

#[test]
fn each_host_gets_the_login_and_the_parameters() {
    let url = "postgresql://me:p%40ss?/@one,[::1]:6543/games?options=endpoint%3De&channel_binding=require&pgbouncer=true";
    let url = parse_with(url, "PGPASSWORD=other").unwrap();
    assert_eq!(format!("{url:?}"), "DatabaseUrl(one:5432, ::1:6543)");
    for host in &url.hosts {
        assert_eq!(host.get_password(), Some(&b"p@ss?/"[..]));
        assert_eq!((host.get_dbname(), host.get_options()), (Some("games"), Some("endpoint=e")));
    }
}

#[test]
fn a_name_or_a_password_in_the_query_may_hold_an_at_sign() {
    for (url, variables) in [
        ("postgres://db/name?user=me@corp&password=very@hidden", ""),
        ("postgres://db?user=me@corp&password=very%40hidden", "PGPASSWORD=other"),
        ("postgres://db/name?user=me@corp", "PGPASSWORD=very@hidden"),
    ] {
        let url = parse_with(url, variables).unwrap();
        assert_eq!(url.to_string(), "db:5432");
        assert_eq!(
            (url.hosts[0].get_user(), url.hosts[0].get_password()),
            (Some("me@corp"), Some(&b"very@hidden"[..]))
        );
    }
}

#[test]
fn certificates_are_checked_as_libpq_checks_them() {
    for (query, variables, mode, verify) in [
        ("", "", SslMode::Prefer, Verify::Nothing),
        ("sslmode=require", "", SslMode::Require, Verify::Nothing),
        ("sslmode=require&sslrootcert=ca.pem", "", SslMode::Require, Verify::Chain),
        ("sslmode=verify-ca&sslrootcert=ca.pem", "", SslMode::Require, Verify::Chain),
        ("sslmode=verify-full&sslrootcert=ca.pem", "", SslMode::Require, Verify::ChainAndName),
        ("sslmode=verify-ca", "", SslMode::Require, Verify::ChainAndName),
        ("sslrootcert=system", "", SslMode::Require, Verify::ChainAndName),
        ("", "PGSSLMODE=verify-full", SslMode::Require, Verify::ChainAndName),
        ("", "PGSSLMODE= PGREQUIRESSL=1", SslMode::Require, Verify::Nothing),
        ("", "PGSSLROOTCERT=ca.pem", SslMode::Prefer, Verify::Chain),
        ("sslmode=require", "PGSSLROOTCERT=ca.pem", SslMode::Require, Verify::Chain),
        ("sslmode=disable", "PGSSLMODE=require", SslMode::Disable, Verify::Nothing),
        ("ssl=true", "PGSSLMODE=disable", SslMode::Require, Verify::Nothing),
    ] {
        let url = parse_with(&format!("postgres://host/name?{query}"), variables).unwrap();
        assert_eq!(
            (url.hosts[0].get_ssl_mode(), url.tls.verify),
            (mode, verify),
            "{query} {variables}"
        );
    }
}

#[test]
fn the_root_certificate_in_the_home_folder_is_used_once_tls_is_required() {
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join(".postgresql")).unwrap();
    std::fs::write(home.path().join(".postgresql/root.crt"), "").unwrap();
    let verify =
        |url| parse_with(url, &format!("HOME={}", home.path().display())).unwrap().tls.verify;
    assert_eq!(
        ["postgres://db", "postgres://db?sslmode=require"].map(verify),
        [Verify::Nothing, Verify::Chain]
    );
}

#[test]
fn a_safeguard_that_the_server_lacks_is_refused_by_name() {
    for (query, variables, name) in [
        ("gssencmode=require", "", "gssencmode"),
        ("", "PGGSSENCMODE=require", "PGGSSENCMODE"),
        ("", "PGSSLCRL=revoked.pem", "PGSSLCRL"),
        ("", "PGREQUIREAUTH=scram-sha-256", "PGREQUIREAUTH"),
    ] {
        let message =
            parse_with(&format!("postgres://db/name?{query}"), variables).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    parse_with("postgres://db/name?gssencmode=disable", "PGGSSENCMODE=require").unwrap();
}

#[test]
fn no_error_shows_any_of_the_password() {
    for url in [
        "host=db password=hidden",
        "postgres://me:hidden",
        "postgres://me:very@hidden@db/name",
        "postgres://me:12?hidden=too@db/name",
        "postgres://db/name?password=very&hidden",
        "postgres://db/name?user=me@corp&password=very&hidden=too",
        "postgres://me:hidden@db/name?sslmode=hidden",
        "postgres://me:hidden@/name",
        "postgres://me%3Ahidden@db/name",
        "postgres://db/name?sslrootcert=ca.pem;password=hidden",
    ] {
        let message = parse_with(url, "").unwrap_err().to_string();
        assert!(!message.contains("hidden"), "{message}");
    }
}
