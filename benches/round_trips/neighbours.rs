//! What one author waits while another tenant is busy, slow or gone.

use std::time::{Duration, Instant};

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::server::{Client, Server, new_root, tool_call};
use crate::times::print_rounds;
use crate::{Result, importing, load, serial};

const REVIEWS: usize = 16;
const STALLED: usize = 600;

struct Author<'s> {
    client: &'s Client,
    written: usize,
}

impl Author<'_> {
    /// Writes chapters, with a pause after each, until `others` are done.
    async fn write_beside(&mut self, title: &str, mut others: JoinSet<Result<()>>) -> Result<()> {
        let (mut rounds, started) = (Vec::new(), Instant::now());
        while !others.is_empty() {
            self.written += 1;
            rounds.push(load::write(self.client, "serial", self.written).await?);
            tokio::time::sleep(Duration::from_millis(100)).await;
            std::iter::from_fn(|| others.try_join_next()).try_for_each(|done| done?)?;
        }
        print_rounds(&format!("{title}, {:.0?}", started.elapsed()), &rounds);
        Ok(())
    }
}

fn head(client: &Client, length: usize) -> String {
    format!(
        "POST /mcp HTTP/1.1\r\nhost: {}\r\nauthorization: Bearer {}\r\n\
         content-type: application/json\r\ncontent-length: {length}\r\n\r\n",
        client.address, client.token
    )
}

/// Sends nothing, half a head or half a body, and waits to be dropped.
async fn stall(client: Client, manner: usize) -> Result<()> {
    let (mut stream, head) = (TcpStream::connect(&client.address).await?, head(&client, 1000));
    let _ = stream.write_all(&head.as_bytes()[..[0, 40, head.len()][manner % 3]]).await;
    let _ = stream.read_to_end(&mut Vec::new()).await;
    Ok(())
}

/// Asks for a long review, and leaves.
async fn vanish(client: Client) -> Result<()> {
    let body = tool_call("review", json!({ "chapters": "1-20" })).to_string();
    let mut stream = TcpStream::connect(&client.address).await?;
    stream.write_all((head(&client, body.len()) + &body).as_bytes()).await?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    Ok(())
}

/// Reviews its share of the whole book.
async fn review(client: Client, share: usize) -> Result<()> {
    let chapters = format!("{}-{}", share * 200 + 1, share * 200 + 200);
    client.call("review", json!({ "chapters": chapters })).await.map(drop)
}

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let tokens = load::tenants(root.path(), 1)?;
    let server = Server::start(root.path())?;
    let other = server.client(&tokens[0])?;
    serial::begin(&server, "serial").await?;
    let mut author = Author { client: &server, written: 0 };

    let pause = async {
        tokio::time::sleep(Duration::from_secs(5)).await;
        Ok(())
    };
    author.write_beside("alone", JoinSet::from_iter([pause])).await?;
    let (importer, manuscript) = (other.clone(), serial::manuscript(10_000_000));
    let import = async move { importing::upload(&importer, manuscript).await.map(drop) };
    author.write_beside("beside an import", JoinSet::from_iter([import])).await?;
    let reviews = (0..REVIEWS).map(|share| review(other.clone(), share));
    author.write_beside("beside a whole review", reviews.collect()).await?;
    let vanishing = (0..100).map(|_| vanish(other.clone()));
    author.write_beside("beside clients that leave", vanishing.collect()).await?;
    let stalled = (0..STALLED).map(|manner| stall(other.clone(), manner));
    author.write_beside("beside stalled clients", stalled.collect()).await?;
    println!("at most {}; {} open files at the end", server.peak_memory(), server.open_files());
    Ok(())
}
