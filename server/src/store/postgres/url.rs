//! The URL of a database, as libpq takes it and hosted databases hand it out.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode, TargetSessionAttrs};

use super::certificate::Verify;
use super::environment::{self, Parameter};
use super::error::{DatabaseError, describe};
use super::tls::TlsSettings;

/// Parameters that hosts add for other programs' sake.
const IGNORED: [&str; 6] =
    ["pgbouncer", "supa", "connection_limit", "pool_timeout", "client_encoding", "sslsni"];
/// Parameters that ask for a safeguard that this server lacks.
const UNSUPPORTED: [&str; 5] = ["sslcrl", "sslcrldir", "require_auth", "requirepeer", "service"];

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

    /// As in libpq, `PGSSLMODE` and its like fill in what the URL leaves out.
    fn from_str(url: &str) -> Result<Self, DatabaseError> {
        parse(url, &|name| std::env::var(name).ok())
    }
}

fn parse(
    url: &str,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<DatabaseUrl, DatabaseError> {
    let rest =
        ["postgres://", "postgresql://"].iter().find_map(|start| url.trim().strip_prefix(start));
    let rest =
        rest.ok_or_else(|| invalid("write it as postgres://USER:PASSWORD@HOST:PORT/NAME"))?;
    // A password may hold a `?` and a query an `@`, so the query is told by its first `name=`.
    let is_name = |c: char| c.is_ascii_lowercase() || c == '_';
    let starts_query = |at: &usize| rest[at + 1..].trim_start_matches(is_name).starts_with('=');
    let query_at =
        rest.match_indices('?').map(|(at, _)| at).find(starts_query).unwrap_or(rest.len());
    let (login, rest) = rest.split_at(rest[..query_at].find('@').map_or(0, |at| at + 1));
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    // Part of the password would be taken for a host, and then be shown.
    if place.contains('@') || login.contains("password=") {
        return Err(invalid("write an @ within a name or a password as %40"));
    }
    // It would be taken for a part of the user's name or of another value, which errors do show.
    if login.to_ascii_lowercase().contains("%3a") && !login.contains(':') {
        return Err(invalid("write the : before a password as it is, and not as %3A"));
    } else if query
        .split('&')
        .any(|part| part.split_once("password=").is_some_and(|it| it.0.contains('=')))
    {
        return Err(invalid("parameters are separated by &"));
    }
    let (hosts, name) = place.split_once('/').unwrap_or((place, ""));

    let mut parameters = parameters(query)?;
    let has_password = login.split_once(':').is_some_and(|(_, password)| password != "@");
    environment::fill_in(&mut parameters, has_password, variable);
    let (mode, tls, others) = take_tls(parameters)?;
    let query = driver_query(&others)?;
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
    Ok(DatabaseUrl { hosts: hosts.split(',').map(one_host).collect::<Result<_, _>>()?, tls })
}

fn parameters(query: &str) -> Result<Vec<Parameter>, DatabaseError> {
    let parameter = |text: &str| {
        let no_value = || invalid("each parameter needs a value; write an & within one as %26");
        let (key, value) = text.split_once('=').ok_or_else(no_value)?;
        Ok(Parameter {
            key: key.to_owned(),
            value: percent_decode_str(value).collect(),
            variable: None,
        })
    };
    query.split('&').filter(|text| !text.is_empty()).map(parameter).collect()
}

/// The driver's error names a parameter that it does not know, which may be the rest of a password.
fn driver_query(parameters: &[Parameter]) -> Result<String, DatabaseError> {
    let (mut query, mut is_after_password) = (Vec::new(), false);
    for Parameter { key, value, .. } in parameters {
        let text = format!("{key}={}", percent_encode(value, NON_ALPHANUMERIC));
        let may_be_secret = is_after_password || value.contains(&b'@') || key.contains('@');
        if may_be_secret
            && (key.contains('@') || format!("postgres://host?{text}").parse::<Config>().is_err())
        {
            return Err(invalid(
                "a parameter is not known; in a password, write & as %26 and ? as %3F",
            ));
        }
        is_after_password |= key == "password";
        query.push(text);
    }
    Ok(query.join("&"))
}

/// The settings for TLS, most of which the driver does not know, and the other parameters.
fn take_tls(
    parameters: Vec<Parameter>,
) -> Result<(SslMode, TlsSettings, Vec<Parameter>), DatabaseError> {
    let (mut tls, mut mode, mut others) = (TlsSettings::default(), None, Vec::new());
    for parameter in parameters {
        let value = String::from_utf8_lossy(&parameter.value).into_owned();
        let unsupported = || {
            invalid(format_args!(
                "{} asks for a safeguard that hanoi-server lacks",
                parameter.origin()
            ))
        };
        match (&*parameter.key, &*value) {
            ("sslmode", _) => mode = Some(value),
            ("ssl", "true") | ("requiressl", "1") => mode = mode.or(Some("require".to_owned())),
            ("sslrootcert", "system") => tls.verify = Verify::ChainAndName,
            ("sslrootcert", _) => (tls.verify, tls.roots) = (Verify::Chain, Some(value.into())),
            ("sslcert", _) => tls.certificate = Some(value.into()),
            ("sslkey", _) => tls.key = Some(value.into()),
            ("ssl_min_protocol_version", _) => {
                tls.needs_tls13 = value.eq_ignore_ascii_case("TLSv1.3")
            }
            ("gssencmode" | "sslcertmode", "require") => return Err(unsupported()),
            ("gssencmode" | "sslcertmode" | "requiressl", _) => {}
            (key, _) if UNSUPPORTED.contains(&key) => return Err(unsupported()),
            (key, _) if IGNORED.contains(&key) => {}
            _ => others.push(parameter),
        }
    }
    let mode = match mode.as_deref() {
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
                "sslmode, or PGSSLMODE, is one of disable, prefer, require, verify-ca and verify-full",
            ));
        }
    };
    Ok((mode, tls, others))
}

impl DatabaseUrl {
    /// The same, but it also takes a host that takes no writes.
    pub(super) fn with_read_only_hosts(&self) -> Self {
        let mut url = self.clone();
        url.hosts
            .iter_mut()
            .for_each(|host| _ = host.target_session_attrs(TargetSessionAttrs::Any));
        url
    }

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
mod tests;
