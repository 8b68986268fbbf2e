//! Serving the figures for Prometheus.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const SECONDS: &[f64] =
    &[1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3, 5e-3, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 10.0];
const CONNECTIONS: usize = 16;
const CONNECTION_LASTS: Duration = Duration::from_secs(5);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);
const UPKEEP_EVERY: Duration = Duration::from_secs(5);

/// The exporter's own listener takes any number of connections, and spins when it cannot accept.
pub async fn start(address: SocketAddr) -> anyhow::Result<SocketAddr> {
    let listener = TcpListener::bind(address).await?;
    let address = listener.local_addr()?;
    let figures = PrometheusBuilder::new().set_buckets(SECONDS)?.install_recorder()?;
    tokio::spawn(accept(listener, figures.clone()));
    tokio::spawn(async move {
        loop {
            sleep(UPKEEP_EVERY).await;
            figures.run_upkeep();
        }
    });
    Ok(address)
}

async fn accept(listener: TcpListener, figures: PrometheusHandle) {
    let places = Arc::new(Semaphore::new(CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        match listener.accept().await {
            Ok((socket, _)) => {
                let answered = timeout(CONNECTION_LASTS, answer(socket, figures.clone()));
                tokio::spawn(async move { (answered.await, place).0 });
            }
            Err(_) => sleep(PAUSE_AFTER_ERROR).await,
        }
    }
}

async fn answer(socket: TcpStream, figures: PrometheusHandle) -> hyper::Result<()> {
    let page = service_fn(|request: http::Request<_>| {
        let text = if request.uri().path() == "/health" { "OK".into() } else { figures.render() };
        let mut response = http::Response::new(text);
        response.headers_mut().insert("content-type", http::HeaderValue::from_static("text/plain"));
        std::future::ready(Ok::<_, Infallible>(response))
    });
    http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), page).await
}
