//! The server and the secret that `hanoi login` remembers.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{fs, path};

use directories::ProjectDirs;
use hanoi_client::remote::is_same_server;
use hanoi_puzzle::text::escape;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use tonic::transport::Uri;

use crate::args::Global;
use crate::failure::{Failure, Result};
use crate::output::note;

#[derive(Deserialize, Serialize)]
pub struct Login {
    /// With its scheme, and no path.
    pub server: String,
    pub token: String,
    pub ca_cert: Option<PathBuf>,
}

impl Login {
    /// No message quotes `link`, which holds a secret.
    pub fn from_link(link: &str, ca_cert: Option<&PathBuf>) -> Result<Self> {
        let read = || {
            let (url, secret) = link.trim().split_once("#token=")?;
            let url: Uri = url.parse().ok()?;
            let scheme = url.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
            let server = format!(
                "{scheme}://{}",
                url.authority().filter(|it| !it.as_str().contains([',', '@']))?
            );
            let token = percent_decode_str(secret).decode_utf8().unwrap_or(secret.into());
            Some((server, token.into_owned())).filter(|(_, token)| !token.trim().is_empty())
        };
        let (server, token) = read().ok_or_else(|| {
            Failure::usage("a link is like http://192.168.1.20:50051/#token=SECRET")
        })?;
        let ca_cert = ca_cert.map(path::absolute).transpose().map_err(Failure::usage)?;
        Ok(Self { server, token, ca_cert })
    }

    /// A temporary file is readable only by its owner, and so is the file that it becomes.
    pub fn save(&self) -> Result<()> {
        let path =
            file().ok_or_else(|| Failure::usage("there is no home folder to keep the link in"))?;
        let write = || -> io::Result<()> {
            let folder = path.parent().unwrap_or(&path);
            fs::create_dir_all(folder)?;
            let mut new = NamedTempFile::new_in(folder)?;
            new.write_all(&serde_json::to_vec(self)?)?;
            new.as_file().sync_all()?;
            Ok(new.persist(&path).map(drop)?)
        };
        write().map_err(|error| {
            Failure::usage(format_args!("cannot write {}: {}", path.display(), error.kind()))
        })
    }

    /// Says whether there was one.
    pub fn forget() -> Result<bool> {
        let Some(path) = file().filter(|path| path.exists()) else { return Ok(false) };
        let failed =
            |error| Failure::usage(format_args!("cannot delete {}: {error}", path.display()));
        fs::remove_file(&path).map(|()| true).map_err(failed)
    }

    fn load() -> Option<Self> {
        let path = file().filter(|path| path.exists())?;
        let login = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if login.is_none() {
            let path = escape(&path.to_string_lossy());
            note(format_args!(
                "note: cannot use {path}; run `hanoi login` again, or `hanoi logout`"
            ));
        }
        login
    }
}

fn file() -> Option<PathBuf> {
    Some(ProjectDirs::from("", "", "hanoi")?.config_dir().join("login.json"))
}

/// Fills in what no flag or variable has given. The secret goes only to the server of its link.
pub fn fill_in(global: &mut Global, names_server: bool) {
    let Some(login) = Login::load() else { return };
    let ca_cert = global.ca_cert.clone().or(login.ca_cert);
    if !names_server {
        global.server = login.server;
    } else if !is_same_server(&global.server, ca_cert.as_deref(), &login.server) {
        return;
    }
    global.ca_cert = ca_cert;
    global.is_logged_in = global.token.is_none();
    global.token.get_or_insert(login.token);
}
