//! The URL of a database, as libpq takes it and hosted databases hand it out.

use std::fmt;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

use super::error::{DatabaseError, describe};
use super::tls::{TlsSettings, Verify};

/// Parameters that hosts add for other programs' sake.
const IGNORED: [&str; 7] = [
    "pgbouncer",
    "supa",
    "connection_limit",
    "pool_timeout",
    "gssencmode",
    "client_encoding",
    "sslsni",
];

/// A `postgres://` URL, with one host or several. It is shown as its hosts alone.
#[derive(Clone)]
pub struct DatabaseUrl {
    /// One for each host: the driver would wait for ever on a host that is frozen.
    pub(super) hosts: Vec<Config>,
    pub(super) tls: TlsSettings,
}

fn invalid(why: impl ToString) -> DatabaseError {
    DatabaseError::Url(why.to_string())
}

impl FromStr for DatabaseUrl {
    type Err = DatabaseError;

    fn from_str(url: &str) -> Result<Self, DatabaseError> {
        let rest = ["postgres://", "postgresql://"]
            .iter()
            .find_map(|start| url.trim().strip_prefix(start));
        let rest =
            rest.ok_or_else(|| invalid("write it as postgres://USER:PASSWORD@HOST:PORT/NAME"))?;
        let (login, rest) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        // Part of the password would be taken for a host, and then be shown.
        if rest.contains('@') || login.contains("password=") {
            return Err(invalid("write an @ within a name or a password as %40"));
        }
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, name) = place.split_once('/').unwrap_or((place, ""));
        let (mode, tls, query) = take_tls(query)?;

        let one_host = |host| {
            let url = format!("postgres://{login}{host}/{name}?{query}");
            let mut config = url.parse::<Config>().map_err(|error| invalid(describe(&error)))?;
            config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
            if config.get_application_name().is_none() {
                config.application_name("hanoi-server");
            }
            match config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
                true => Err(invalid("it names no host")),
                false => Ok(config),
            }
        };
        Ok(Self { hosts: hosts.split(',').map(one_host).collect::<Result<_, _>>()?, tls })
    }
}

/// The parameters for TLS, most of which the driver does not know, and a query with the others.
fn take_tls(query: &str) -> Result<(SslMode, TlsSettings, String), DatabaseError> {
    let (mut tls, mut mode, mut others) = (TlsSettings::default(), None, Vec::new());
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let no_value = || invalid("each parameter needs a value; write an & within one as %26");
        let (key, value) = parameter.split_once('=').ok_or_else(no_value)?;
        let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
        match (key, value) {
            ("sslmode", _) => mode = Some(value),
            ("ssl", "true") => mode = mode.or(Some("require")),
            ("sslrootcert", "system") => tls.verify = Verify::ChainAndName,
            ("sslrootcert", _) => (tls.verify, tls.roots) = (Verify::Chain, Some(decoded.into())),
            ("sslcert", _) => tls.certificate = Some(decoded.into()),
            ("sslkey", _) => tls.key = Some(decoded.into()),
            _ if IGNORED.contains(&key) => {}
            _ => others.push(parameter),
        }
    }
    let mode = match mode {
        None if tls.verify != Verify::Nothing => SslMode::Require,
        None | Some("allow" | "prefer") => SslMode::Prefer,
        Some("disable") => SslMode::Disable,
        Some("require") => SslMode::Require,
        Some("verify-ca") if tls.roots.is_some() => SslMode::Require,
        // Anyone can get a certificate from one of the system's authorities, so the name must count.
        Some("verify-ca" | "verify-full") => {
            tls.verify = Verify::ChainAndName;
            SslMode::Require
        }
        Some(_) => {
            return Err(invalid(
                "sslmode is one of disable, prefer, require, verify-ca and verify-full",
            ));
        }
    };
    Ok((mode, tls, others.join("&")))
}

impl DatabaseUrl {
    /// The URL asks for TLS, but takes any certificate.
    pub fn is_unverified(&self) -> bool {
        self.tls.verify == Verify::Nothing
            && self.hosts.iter().any(|host| host.get_ssl_mode() == SslMode::Require)
    }
}

pub(super) fn host_name(config: &Config) -> String {
    let port = config.get_ports().first().unwrap_or(&5432);
    match (config.get_hosts().first(), config.get_hostaddrs().first()) {
        (Some(Host::Tcp(name)), _) => format!("{name}:{port}"),
        (None, Some(address)) => format!("{address}:{port}"),
        _ => format!("the local socket of port {port}"),
    }
}

impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.hosts.iter().map(host_name).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Debug for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DatabaseUrl({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_gets_the_login_and_the_parameters() {
        let url = "postgresql://me:p%40ss?/@one,[::1]:6543/games?options=endpoint%3De&channel_binding=require&pgbouncer=true";
        let url: DatabaseUrl = url.parse().unwrap();
        assert_eq!(format!("{url:?}"), "DatabaseUrl(one:5432, ::1:6543)");
        for host in &url.hosts {
            assert_eq!(host.get_password(), Some(&b"p@ss?/"[..]));
            assert_eq!(
                (host.get_dbname(), host.get_options()),
                (Some("games"), Some("endpoint=e"))
            );
        }
    }

    #[test]
    fn certificates_are_checked_as_libpq_checks_them() {
        for (query, mode, verify) in [
            ("", SslMode::Prefer, Verify::Nothing),
            ("sslmode=require", SslMode::Require, Verify::Nothing),
            ("sslmode=require&sslrootcert=ca.pem", SslMode::Require, Verify::Chain),
            ("sslmode=verify-ca&sslrootcert=ca.pem", SslMode::Require, Verify::Chain),
            ("sslmode=verify-full&sslrootcert=ca.pem", SslMode::Require, Verify::ChainAndName),
            ("sslmode=verify-ca", SslMode::Require, Verify::ChainAndName),
            ("sslrootcert=system", SslMode::Require, Verify::ChainAndName),
        ] {
            let url: DatabaseUrl = format!("postgres://host/name?{query}").parse().unwrap();
            assert_eq!((url.hosts[0].get_ssl_mode(), url.tls.verify), (mode, verify), "{query}");
        }
    }

    #[test]
    fn no_error_shows_any_of_the_password() {
        for url in [
            "host=db password=hidden",
            "postgres://me:hidden",
            "postgres://me:very@hidden@db/name",
            "postgres://db/name?password=very@hidden",
            "postgres://db/name?password=very&hidden",
            "postgres://me:hidden@db/name?sslmode=hidden",
            "postgres://me:hidden@/name",
        ] {
            let message = url.parse::<DatabaseUrl>().unwrap_err().to_string();
            assert!(!message.contains("hidden"), "{message}");
        }
    }
}
