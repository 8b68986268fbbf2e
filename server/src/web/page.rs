//! The page's files, which `web/` builds into `server/page/`.

use std::io::Read;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzEncoder;
use http::header::{self, HeaderName};
use http::{HeaderValue, Method, Request, Response, StatusCode};
use http_body_util::Full;
use prost::bytes::Bytes;
use sha2::{Digest, Sha256};
use tonic::body::Body;

use crate::telemetry;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    // A browser asks each time, so it never runs an old page against a new server.
    (header::CACHE_CONTROL, "no-cache"),
    (header::VARY, "accept-encoding"),
];

struct File {
    content_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
    etag: HeaderValue,
}

impl File {
    fn new(content_type: &'static str, plain: &'static [u8]) -> Self {
        let mut gzipped = Vec::new();
        GzEncoder::new(plain, Compression::best()).read_to_end(&mut gzipped).expect("in memory");
        let hash: String =
            Sha256::digest(plain)[..12].iter().map(|it| format!("{it:02x}")).collect();
        let etag = format!("W/\"{hash}\"").try_into().expect("only hex digits");
        Self { content_type, plain: plain.into(), gzipped: gzipped.into(), etag }
    }
}

/// The document, its script, its styles and its icon.
static FILES: LazyLock<[File; 4]> = LazyLock::new(|| {
    [
        File::new("text/html; charset=utf-8", include_bytes!("../../page/index.html")),
        File::new("text/javascript; charset=utf-8", include_bytes!("../../page/app.js")),
        File::new("text/css; charset=utf-8", include_bytes!("../../page/app.css")),
        File::new("image/svg+xml", include_bytes!("../../page/icon.svg")),
    ]
});

/// The files hold no secret, so they need no token.
pub fn respond(request: &Request<Body>) -> Response<Body> {
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let why = "Send gRPC over HTTP/2, or gRPC-Web.";
        let mut refusal = refusal(StatusCode::METHOD_NOT_ALLOWED, why);
        refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return refusal;
    }
    let [document, script, styles, icon] = &*FILES;
    // The script picks the screen, and has one for an address that leads nowhere.
    let (status, file) = match request.uri().path() {
        "/app.js" => (StatusCode::OK, script),
        "/app.css" => (StatusCode::OK, styles),
        "/icon.svg" => (StatusCode::OK, icon),
        "/" | "/check" | "/class" | "/explain" => (StatusCode::OK, document),
        path if path.starts_with("/s/") => (StatusCode::OK, document),
        _ => (StatusCode::NOT_FOUND, document),
    };
    let sent = |name| request.headers().get(name);
    let is_fresh = status == StatusCode::OK && sent(header::IF_NONE_MATCH) == Some(&file.etag);
    let encodings = sent(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    let takes_gzip = encodings.is_some_and(|all| all.split(',').any(|one| one.trim() == "gzip"));
    let status = if is_fresh { StatusCode::NOT_MODIFIED } else { status };
    let bytes = if takes_gzip { &file.gzipped } else { &file.plain };
    let has_body = !is_fresh && request.method() == Method::GET;
    let body = if has_body { bytes.clone() } else { Bytes::new() };

    let mut response = response(status, file.content_type, body);
    let headers = response.headers_mut();
    headers.insert(header::ETAG, file.etag.clone());
    if takes_gzip {
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response
}

pub fn refusal(status: StatusCode, why: &'static str) -> Response<Body> {
    response(status, "text/plain; charset=utf-8", why.into())
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response<Body> {
    telemetry::page_request(status);
    let mut response = Response::new(Body::new(Full::new(body)));
    *response.status_mut() = status;
    let headers = HEADERS.into_iter().chain([(header::CONTENT_TYPE, content_type)]);
    response.headers_mut().extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}
