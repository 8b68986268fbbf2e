//! Putting the parts together, and taking them down in order.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use hanoi_proto::v1::hanoi_service_server::HanoiServiceServer;
use hanoi_proto::{DESCRIPTORS, limits, transport};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::ServerTlsConfig;
use tower::layer::layer_fn;

use crate::config::{Config, Limits};
use crate::gate::Gate;
use crate::listener::{self, GREETING_TIMEOUT};
use crate::service::Referee;
use crate::store::{OpenError, Store, Writer};
use crate::tokens::Tokens;

/// How long calls get to finish. A stream whose reader has stalled never would.
const DRAIN: Duration = Duration::from_secs(2);
/// Calls on one connection beyond the stream limit, so that a full server can still say so.
const CALLS_BESIDE_STREAMS: u32 = 1024;
/// Room for the puzzle beside the longest text.
const MESSAGE_BYTES: usize = limits::TEXT_BYTES + (64 << 10);

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The data folder or file cannot be used.
    #[error(transparent)]
    Store(#[from] OpenError),
    /// The certificate or the key is not usable.
    #[error("the TLS certificate and key must be a matching pair, in PEM")]
    Tls(#[source] tonic::transport::Error),
}

/// A server that has loaded its sessions, and is ready to listen.
pub struct Server {
    builder: tonic::transport::Server,
    store: Store,
    writer: Writer,
    tokens: Option<Arc<Tokens>>,
    measure_calls: bool,
    limits: Limits,
}

impl Server {
    /// Checks the configuration and loads the sessions. This blocks while it reads the data file.
    pub fn open(config: Config) -> Result<Self, StartError> {
        let Config { data_dir, session_ttl, tokens, tls, measure_calls, limits } = config;
        let mut builder =
            transport::tuned_server(limits.streams.saturating_add(CALLS_BESIDE_STREAMS));
        if let Some(identity) = tls {
            let tls = ServerTlsConfig::new().identity(identity).timeout(GREETING_TIMEOUT);
            builder = builder.tls_config(tls).map_err(StartError::Tls)?;
        }
        let (store, writer) = Store::open(data_dir.as_deref(), limits.sessions, session_ttl)?;
        Ok(Self { builder, store, writer, tokens: tokens.map(Arc::new), measure_calls, limits })
    }

    /// Serves until `shutdown` completes, then ends every stream and closes the data file.
    pub async fn run(
        self,
        listener: TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let Self { builder, store, writer, tokens, measure_calls, limits } = self;
        let stopping = CancellationToken::new();
        let referee = HanoiServiceServer::new(Referee::new(store, limits, stopping.clone()));

        let (health, health_service) = tonic_health::server::health_reporter();
        health.set_serving::<HanoiServiceServer<Referee>>().await;
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let routes = Routes::new(referee.max_decoding_message_size(MESSAGE_BYTES))
            .add_service(health_service)
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?);

        let serving = builder
            .layer(layer_fn(|inner| Gate { inner, tokens: tokens.clone(), measure_calls }))
            .add_routes(routes)
            .serve_with_incoming_shutdown(
                listener::connections(listener, limits.connections),
                stopping.cancelled(),
            );
        let deadline = async {
            // A server that cannot write must not go on looking healthy.
            tokio::select! {
                () = shutdown => tracing::info!("stopping"),
                () = writer.ended() => {}
            }
            health.set_not_serving::<HanoiServiceServer<Referee>>().await;
            health.set_service_status("", tonic_health::ServingStatus::NotServing).await;
            stopping.cancel();
            tokio::time::sleep(DRAIN).await;
        };
        let served = tokio::select! {
            served = serving => served,
            () = deadline => Ok(()),
        };
        writer.stop().await?;
        Ok(served?)
    }
}
