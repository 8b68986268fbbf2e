//! Personal links: `URL/#token=SECRET`.

use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use http::Uri;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// What would end a link, or change its meaning, in a secret that was written by hand.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'<').add(b'>').add(b'`');

/// Where the page is served.
pub struct PageUrl(Uri);

impl FromStr for PageUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_page = |uri: &Uri| {
            let authority = uri.authority().filter(|authority| !authority.host().is_empty());
            let has_sound_port =
                authority.is_some_and(|it| it.port().is_some() || it.host() == it.as_str());
            matches!(uri.scheme_str(), Some("http" | "https"))
                && has_sound_port
                && !text.contains(['?', '#', '@'])
        };
        let uri = text.trim().parse().ok().filter(is_page);
        uri.map(Self)
            .context("--url is where students reach the server, with its http:// or https://, such as http://192.168.1.20:50051")
    }
}

impl PageUrl {
    pub fn link(&self, secret: &str) -> String {
        let url = self.0.to_string();
        format!("{}/#token={}", url.trim_end_matches('/'), utf8_percent_encode(secret, ESCAPED))
    }

    /// Whether it leads each computer to itself.
    pub fn is_local(&self) -> bool {
        let host = self.0.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local_ip = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_local_ip)
    }
}
