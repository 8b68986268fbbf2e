//! Putting the parts together, and taking them down in order.

use std::convert::Infallible;
use std::error::Error;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::{self, FuturesUnordered, StreamExt};
use hanoi_proto::v1::hanoi_service_server::HanoiServiceServer;
use hanoi_proto::{DESCRIPTORS, transport};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, watch};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::{Identity, ServerTlsConfig};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tower::layer::layer_fn;

use crate::access::Access;
use crate::config::{Config, Limits};
use crate::gate::{Gate, Guards};
use crate::listener::{self, GREETING_TIMEOUT};
use crate::methods::MESSAGE_BYTES;
use crate::service::{Handlers, Streams};
use crate::sessions::{Registry, Sessions};
use crate::sharing::Pools;
use crate::store::Store;
use crate::store::postgres::{DatabaseError, Postgres};
use crate::store::sqlite::{OpenError, Sqlite};
use crate::tokens::Tokens;
use crate::web::{Browsers, Front};

/// How long calls get to finish. A stream whose reader has stalled never would.
const DRAIN: Duration = Duration::from_secs(2);
/// Calls on one connection beyond the stream limit, so that a full server can still say so.
const CALLS_BESIDE_STREAMS: u32 = 1024;

/// How many sessions a server on PostgreSQL keeps at hand.
const CACHED_SESSIONS: usize = 65_536;

type Builder = tonic::transport::Server;
type BoxError = Box<dyn Error + Send + Sync>;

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
    /// PostgreSQL cannot be used.
    #[error(transparent)]
    Database(#[from] DatabaseError),
}

/// A server that has loaded its sessions, and is ready to listen.
pub struct Server {
    reloader: Reloader,
    sessions: Arc<Sessions>,

    guards: Arc<Guards>,
    web: bool,
    limits: Limits,
}

/// Replaces the tokens or the certificate of a running [`Server`].
#[derive(Clone)]
pub struct Reloader {
    access: Arc<Access>,
    builder: watch::Sender<Builder>,
}

impl Reloader {
    /// Ends the streams of any token that is gone. A server that has no tokens stays open to all.
    pub fn set_tokens(&self, tokens: Tokens) {
        self.access.replace(tokens);
    }

    /// For connections from now on. If it is not usable, the old one stays.
    pub fn set_certificate(&self, identity: Identity) -> Result<(), StartError> {
        let tls = ServerTlsConfig::new().identity(identity).timeout(GREETING_TIMEOUT);
        let builder = self.builder.borrow().clone().tls_config(tls).map_err(StartError::Tls)?;
        self.builder.send_replace(builder);
        Ok(())
    }
}

impl Server {
    /// Checks the configuration and loads the sessions. This blocks while it opens the store.
    pub fn open(config: Config) -> Result<Self, StartError> {
        let Config { data_dir, database_url, session_ttl, tokens, tls, web, measure_calls, limits } =
            config;
        let builder = transport::tuned_server(limits.streams.saturating_add(CALLS_BESIDE_STREAMS));
        // Under TLS, tonic offers only HTTP/2, which every browser speaks there.
        let builder = builder.accept_http1(web && tls.is_none());
        let (access, pools) = (Arc::new(Access::new(tokens)), Pools::new(limits));
        let reloader =
            Reloader { access: Arc::clone(&access), builder: watch::Sender::new(builder) };
        tls.map(|identity| reloader.set_certificate(identity)).transpose()?;

        let (registry, store): (_, Arc<dyn Store>) = match &database_url {
            Some(url) => {
                (Registry::cache(CACHED_SESSIONS), Arc::new(Postgres::open(url, limits.sessions)?))
            }
            None => {
                let registry = Registry::default();
                let add = |stored| drop(registry.add(stored));
                let store = Sqlite::open(data_dir.as_deref(), limits.sessions, add)?;
                (registry, Arc::new(store))
            }
        };
        let sessions =
            Sessions::new(registry, store, pools.own_share(), limits.sessions, session_ttl);
        let guards = Arc::new(Guards { access, pools, measure_calls });
        Ok(Self { reloader, sessions: Arc::new(sessions), guards, web, limits })
    }

    /// A handle that goes on working once the server runs.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    /// Serves until `shutdown` completes, then ends every stream and closes the data file.
    pub async fn run(
        self,
        listener: TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), BoxError> {
        let (stopping, health) = (CancellationToken::new(), HealthReporter::new());
        set_health(&health, true).await;
        let serving = self.serve(listener, self.routes(&health, &stopping)?, &stopping);
        let deadline = async {
            tokio::select! {
                () = shutdown => tracing::info!("stopping"),
                () = self.sessions.keep_cleaning_up() => {}
                () = self.sessions.follow_store(|is_there| set_health(&health, is_there)) => {}
            }
            set_health(&health, false).await;
            stopping.cancel();
            tokio::time::sleep(DRAIN).await;
        };
        let served = tokio::select! {
            served = serving => served,
            () = deadline => Ok(()),
        };
        self.sessions.close().await;
        served
    }

    fn routes(
        &self,
        health: &HealthReporter,
        stopping: &CancellationToken,
    ) -> Result<Routes, BoxError> {
        let handlers = Handlers {
            sessions: Arc::clone(&self.sessions),
            streams: Streams::new(self.limits, stopping.clone()),
            access: Arc::clone(&self.guards.access),
        };
        let health = tonic_health::server::HealthService::from_health_reporter(health.clone());
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
        };
        Ok(Routes::new(HanoiServiceServer::new(handlers).max_decoding_message_size(MESSAGE_BYTES))
            .add_service(tonic_health::pb::health_server::HealthServer::new(health))
            .add_service(reflection().build_v1()?)
            .add_service(reflection().build_v1alpha()?)
            .prepare())
    }

    /// tonic fixes the certificate when it starts to serve. So each new certificate gets a tonic
    /// server of its own, which takes the new connections, while the old keep theirs.
    async fn serve(
        &self,
        listener: TcpListener,
        routes: Routes,
        stopping: &CancellationToken,
    ) -> Result<(), BoxError> {
        let is_loopback = listener.local_addr()?.ip().to_canonical().is_loopback();
        let browsers = match self.web {
            false => Browsers::None,
            true if is_loopback && !self.guards.access.has_tokens() => Browsers::OnLoopback,
            true => Browsers::All,
        };
        let (mut builders, mut servers) =
            (self.reloader.builder.subscribe(), FuturesUnordered::new());
        let mut start = |servers: &FuturesUnordered<_>| {
            let (connections, incoming) = mpsc::unbounded_channel::<Result<_, Infallible>>();
            let incoming = UnboundedReceiverStream::new(incoming).chain(stream::pending());
            let guards = Arc::clone(&self.guards);
            let gate = layer_fn(move |inner| Front {
                gate: Gate { inner, guards: Arc::clone(&guards) },
                browsers,
            });
            let router =
                builders.borrow_and_update().clone().layer(gate).add_routes(routes.clone());
            servers.push(router.serve_with_incoming_shutdown(incoming, stopping.cancelled()));
            connections
        };
        let mut reloaded = self.reloader.builder.subscribe();
        let mut newest = start(&servers);
        {
            let mut accepted = pin!(listener::connections(listener, self.limits.connections));
            loop {
                tokio::select! {
                    biased;
                    () = stopping.cancelled() => break,
                    Ok(()) = reloaded.changed() => newest = start(&servers),
                    Some(ended) = servers.next() => ended?,
                    Some(connection) = accepted.next() => drop(newest.send(connection)),
                }
            }
        }
        while let Some(ended) = servers.next().await {
            ended?;
        }
        Ok(())
    }
}

async fn set_health(health: &HealthReporter, is_serving: bool) {
    let status = if is_serving { ServingStatus::Serving } else { ServingStatus::NotServing };
    for service in ["", hanoi_proto::v1::hanoi_service_server::SERVICE_NAME] {
        health.set_service_status(service, status).await;
    }
}
