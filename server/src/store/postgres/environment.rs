//! What libpq takes from the environment, as far as it bears on how safely a connection is made.
//!
//! `PGHOST`, `PGDATABASE` and their like are not read: the URL alone says which database is meant.

use std::path::Path;

/// Each variable, and the parameter that it stands for.
const VARIABLES: [(&str, &str); 15] = [
    ("PGSSLMODE", "sslmode"),
    ("PGREQUIRESSL", "requiressl"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGSSLCERT", "sslcert"),
    ("PGSSLKEY", "sslkey"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGSERVICE", "service"),
    ("PGPASSWORD", "password"),
];

pub struct Parameter {
    pub key: String,
    /// With no percent escapes.
    pub value: Vec<u8>,
    /// The variable that gave it, unless the URL did.
    pub variable: Option<&'static str>,
}

impl Parameter {
    pub fn origin(&self) -> &str {
        self.variable.unwrap_or(&self.key)
    }
}

/// Adds what the environment says to the URL's `parameters`, which win.
pub fn fill_in(
    parameters: &mut Vec<Parameter>,
    has_password: bool,
    variable: &dyn Fn(&str) -> Option<String>,
) {
    let has = |parameters: &[Parameter], key| parameters.iter().any(|given| given.key == key);
    let url_needs_tls = has(parameters, "ssl") || has(parameters, "sslrootcert");
    for (name, key) in VARIABLES {
        let Some(value) = variable(name).filter(|value| !value.is_empty()) else { continue };
        let is_overruled = match key {
            "password" => has_password,
            "sslmode" => url_needs_tls && ["disable", "allow", "prefer"].contains(&&*value),
            _ => false,
        };
        if !is_overruled && !has(parameters, key) {
            parameters.push(Parameter {
                key: key.into(),
                value: value.into(),
                variable: Some(name),
            });
        }
    }

    let asks_for_tls = |given: &Parameter| match &*given.key {
        "sslmode" => given.value == b"require" || given.value.starts_with(b"verify"),
        "requiressl" => given.value == b"1",
        "sslrootcert" => given.variable.is_none() || given.value == b"system",
        key => key == "ssl",
    };
    let default = |key: &str, value: &[u8]| Parameter {
        key: key.into(),
        value: value.into(),
        variable: None,
    };
    if parameters.iter().any(asks_for_tls) {
        let roots = variable("HOME").map(|home| Path::new(&home).join(".postgresql/root.crt"));
        let roots = roots.filter(|roots| roots.is_file() && !has(parameters, "sslrootcert"));
        parameters.extend(
            roots.map(|roots| default("sslrootcert", roots.as_os_str().as_encoded_bytes())),
        );
    } else if !has(parameters, "sslmode") {
        // A variable that names the authorities does not by itself make TLS a must.
        parameters.push(default("sslmode", b"prefer"));
    }
}
