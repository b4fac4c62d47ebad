//! Round trips to the release binary over loopback.
//!
//! `cargo bench` writes books of 100, 1,000 and 10,000 chapters. Other lengths may follow `--`, or
//! any of `cost`, `takeover`, `texts`, `import`, `pages`, `start`, `load`, `neighbours`, `sharing`
//! and `limits`.

mod baseline;
mod cost;
mod everyday;
mod importing;
mod limits;
mod load;
mod neighbours;
mod pages;
mod revising;
mod searching;
mod serial;
mod server;
mod sharing;
mod starting;
mod taking_over;
mod texts;
mod times;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut parts: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if parts.is_empty() {
        parts = ["100", "1000", "10000"].map(str::to_owned).into();
    }
    for part in parts {
        match part.as_str() {
            "cost" => cost::measure().await?,
            "takeover" => taking_over::measure().await?,
            "texts" => texts::measure().await?,
            "import" => importing::measure().await?,
            "pages" => pages::measure().await?,
            "start" => starting::measure().await?,
            "load" => load::measure().await?,
            "neighbours" => neighbours::measure().await?,
            "sharing" => sharing::measure().await?,
            "limits" => limits::measure().await?,
            chapters => everyday::measure(chapters.parse()?).await?,
        }
    }
    Ok(())
}
