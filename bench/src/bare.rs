//! The baseline: tonic with Hanoi's transport settings, doing no work.

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use hanoi_proto::transport;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status};

pub use self::generated::bare_client::BareClient;
use self::generated::bare_server::{Bare, BareServer};
use self::generated::{Chunk, Move};
pub use self::generated::{Count, Text};

mod generated {
    tonic::include_proto!("bare");
}

static CHUNK: [u8; 64 << 10] = [0x13; 64 << 10];

struct Idle;

#[tonic::async_trait]
impl Bare for Idle {
    type ConstantBytesStream = BoxStream<'static, Result<Chunk, Status>>;
    type SingleMovesStream = BoxStream<'static, Result<Move, Status>>;

    async fn echo(&self, request: Request<Text>) -> Result<Response<Text>, Status> {
        Ok(Response::new(request.into_inner()))
    }

    async fn constant_bytes(
        &self,
        request: Request<Count>,
    ) -> Result<Response<Self::ConstantBytesStream>, Status> {
        let chunks = stream::iter(0..request.get_ref().count / CHUNK.len() as u64);
        Ok(Response::new(chunks.map(|_| Ok(Chunk { bytes: Bytes::from_static(&CHUNK) })).boxed()))
    }

    async fn single_moves(
        &self,
        request: Request<Count>,
    ) -> Result<Response<Self::SingleMovesStream>, Status> {
        let moves = stream::iter(0..request.get_ref().count);
        Ok(Response::new(moves.map(|_| Ok(Move { disk: 1, from_peg: 1, to_peg: 3 })).boxed()))
    }
}

pub async fn serve() -> anyhow::Result<()> {
    let incoming = TcpIncoming::bind("127.0.0.1:0".parse()?)?.with_nodelay(Some(true));
    println!("listening on {}", incoming.local_addr()?);
    Ok(transport::tuned_server(9216)
        .add_service(BareServer::new(Idle))
        .serve_with_incoming(incoming)
        .await?)
}
