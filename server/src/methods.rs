//! What the gate knows of each RPC: its name for the metrics, and what its request weighs.

use hanoi_proto::limits;

use crate::error::Error;

/// The longest text, and room for the puzzle beside it.
pub const MESSAGE_BYTES: usize = limits::TEXT_BYTES + (64 << 10);
/// Health needs no token, so its messages must be tiny.
const HEALTH_BYTES: usize = 1 << 10;

pub struct Method {
    pub name: &'static str,
    pub is_client_stream: bool,
    pub is_health: bool,
    /// The most memory that a call needs before its reply begins, however short its request.
    fixed_bytes: usize,
    /// How much more it needs for each byte of its request.
    bytes_per_byte: usize,
}

/// It works on one session or one puzzle. Its request is held as bytes, as messages and as moves.
const fn light(name: &'static str) -> Method {
    Method { name, is_client_stream: false, is_health: false, fixed_bytes: 0, bytes_per_byte: 6 }
}

/// It may describe a thousand sessions, or as many steps.
const fn heavy(name: &'static str) -> Method {
    Method { fixed_bytes: 4 << 20, ..light(name) }
}

/// The transport holds a window of a client's stream while its handler is busy.
const fn client_stream(name: &'static str) -> Method {
    Method {
        is_client_stream: true,
        fixed_bytes: hanoi_proto::transport::SERVER_STREAM_WINDOW as usize,
        ..light(name)
    }
}

static METHODS: [Method; 19] = [
    light("SubmitMoves"),
    light("GetSession"),
    light("CreateSession"),
    light("DeleteSession"),
    light("UndoMoves"),
    light("GetHint"),
    light("StreamSolution"),
    light("StreamHistory"),
    light("WatchSession"),
    light("GenerateTasks"),
    client_stream("CheckMoves"),
    // The reader needs about 20 bytes for each byte of the worst text.
    Method { bytes_per_byte: 24, ..light("CheckText") },
    heavy("ExplainSolution"),
    heavy("ListSessions"),
    heavy("ListNames"),
    heavy("Assign"),
    heavy("Unassign"),
    heavy("ListAssignments"),
    heavy("GetResults"),
];

static HEALTH: Method = Method { is_health: true, is_client_stream: true, ..light("other") };
static REFLECTION: Method = client_stream("other");
/// An RPC that is missing from the table counts as heavy, so it cannot escape the rule.
static UNKNOWN: Method = heavy("other");

impl Method {
    pub fn of(path: &str) -> &'static Self {
        match path.strip_prefix("/hanoi.v1.HanoiService/") {
            Some(name) => METHODS.iter().find(|method| method.name == name).unwrap_or(&UNKNOWN),
            None if path.starts_with("/grpc.health.v1.Health/") => &HEALTH,
            None => &REFLECTION,
        }
    }

    pub fn check_length(&self, length: usize) -> Result<(), Error> {
        match length <= if self.is_health { HEALTH_BYTES } else { MESSAGE_BYTES } {
            true => Ok(()),
            false if self.name == "CheckText" => Err(Error::TextTooLong),
            false => Err(Error::MessageTooLarge),
        }
    }

    /// The bytes that a message of `length` takes from its user's share.
    pub fn weight(&self, length: usize) -> usize {
        self.fixed_bytes + self.bytes_per_byte * length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rpc_of_the_api_is_in_the_table() {
        let descriptors =
            <prost_types::FileDescriptorSet as prost::Message>::decode(hanoi_proto::DESCRIPTORS)
                .unwrap();
        let rpcs = Vec::from_iter(
            descriptors.file.iter().flat_map(|file| &file.service).flat_map(|it| &it.method),
        );
        assert_eq!(rpcs.len(), METHODS.len());
        for rpc in rpcs {
            let method = Method::of(&format!("/hanoi.v1.HanoiService/{}", rpc.name()));
            assert_eq!(
                (method.name, method.is_client_stream),
                (rpc.name(), rpc.client_streaming())
            );
        }
    }
}
