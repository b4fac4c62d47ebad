//! MCP on standard input and output.
//!
//! rmcp skips a line that it cannot parse, and its client would wait for ever. So lines are
//! checked here first, and the bad ones answered.

use std::error::Error;
use std::{fmt, io};

use rmcp::ServiceExt;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};
use tokio::io::{
    AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout, duplex,
};
use tokio::sync::Mutex;

use super::size;
use crate::mcp::Service;

const PIPE_BYTES: usize = 64 << 10;
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Returns once the input has ended and every reply is written.
pub async fn serve(service: Service, max_line: usize) -> Result<(), Box<dyn Error>> {
    let (to_service, requests) = duplex(PIPE_BYTES);
    let (replies, from_service) = duplex(PIPE_BYTES);
    let output = Mutex::new(tokio::io::stdout());
    let session = async {
        let transport = AsyncRwTransport::new_server(requests, replies)
            .with_max_line_length(max_line.saturating_add(1));
        // The error would quote the client's message.
        service
            .serve(transport)
            .await
            .map_err(|_| "the client did not begin an MCP session")?
            .waiting()
            .await?;
        Ok::<(), Box<dyn Error>>(())
    };
    let served = async {
        let (session, relayed) = tokio::join!(session, relay_replies(from_service, &output));
        session.and(Ok(relayed?))
    };
    tokio::select! {
        outcome = served => outcome,
        Err(error) = relay_requests(to_service, &output, max_line) => Err(error.into()),
    }
}

async fn relay_requests(
    mut service: DuplexStream,
    output: &Mutex<Stdout>,
    max_line: usize,
) -> io::Result<()> {
    let mut input = BufReader::new(tokio::io::stdin());
    let mut read = async |line: &mut Vec<u8>, limit: usize| {
        (&mut input).take(limit as u64).read_until(b'\n', line).await
    };
    loop {
        let mut line = Vec::new();
        if read(&mut line, max_line.saturating_add(1)).await? == 0 {
            return Ok(());
        }
        let mut id = Value::Null;
        let syntax = read_id(&line, &mut id);
        let (code, message) = if line.len() > max_line && !line.ends_with(b"\n") {
            while !line.ends_with(b"\n") {
                line.clear();
                if read(&mut line, PIPE_BYTES).await? == 0 {
                    break;
                }
            }
            (INVALID_REQUEST, size::too_large(max_line))
        } else if let Err(message) = size::check_structure(&line) {
            (INVALID_REQUEST, message)
        } else if let Some(error) = syntax.err().filter(|_| !line.trim_ascii().is_empty()) {
            let at = error.column();
            (PARSE_ERROR, format!("Parse error at column {at}: send one JSON object on each line"))
        } else {
            service.write_all(&line).await?;
            continue;
        };
        let error = json!({ "code": code, "message": message });
        let reply = json!({ "jsonrpc": "2.0", "id": id, "error": error });
        write_line(output, format!("{reply}\n").as_bytes()).await?;
    }
}

async fn relay_replies(service: DuplexStream, output: &Mutex<Stdout>) -> io::Result<()> {
    let mut service = BufReader::new(service);
    let mut line = Vec::new();
    while service.read_until(b'\n', &mut line).await? > 0 {
        write_line(output, &std::mem::take(&mut line)).await?;
    }
    Ok(())
}

async fn write_line(output: &Mutex<Stdout>, line: &[u8]) -> io::Result<()> {
    let mut output = output.lock().await;
    output.write_all(line).await?;
    output.flush().await
}

/// Checks a message's syntax, and finds its id if that comes before any fault.
fn read_id(line: &[u8], id: &mut Value) -> serde_json::Result<()> {
    struct IdFinder<'a>(&'a mut Value);

    impl<'de> Visitor<'de> for IdFinder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a JSON-RPC message")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut fields: M) -> Result<(), M::Error> {
            while let Some(key) = fields.next_key::<String>()? {
                if key == "id" {
                    *self.0 = fields.next_value()?;
                } else {
                    fields.next_value::<IgnoredAny>()?;
                }
            }
            Ok(())
        }
    }

    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let mut parser = serde_json::Deserializer::from_slice(line);
    parser.deserialize_map(IdFinder(id))?;
    parser.end()
}
