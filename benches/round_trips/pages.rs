//! The dashboard's pages for a long book.

use std::time::Instant;

use crate::server::{Server, new_root};
use crate::times::{print_heading, print_row};
use crate::{Result, serial};

const CHAPTERS: usize = 3000;
const SAMPLES: usize = 15;
const PAGES: [&str; 15] = [
    "",
    "/chapters",
    "/chapters/1500",
    "/chapters/3000",
    "/plans",
    "/characters",
    "/characters?asOf=1500",
    "/relationships",
    "/foreshadowing",
    "/pacing",
    "/timeline",
    "/knowledge",
    "/history",
    "/decisions",
    "/doctor",
];

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    serial::begin(&server, "serial").await?;
    for number in 1..=CHAPTERS {
        server.call("commit", serial::chapter(number)).await?;
    }
    let of_lead = ["/character?name=", "/search?q="].map(|page| page.to_owned() + &serial::name(0));
    let pages = PAGES.into_iter().map(str::to_owned).chain(of_lead);
    print_heading(&format!("pages, {CHAPTERS} chapters"));
    for path in ["/".to_owned()].into_iter().chain(pages.map(|page| format!("/books/serial{page}")))
    {
        let (mut times, mut size) = (Vec::new(), 0);
        for _ in 0..SAMPLES {
            let started = Instant::now();
            size = server.get(&path).send().await?.error_for_status()?.bytes().await?.len();
            times.push(started.elapsed());
        }
        print_row(&format!("{} KB {}", size / 1000, path.trim_start_matches("/books")), times);
    }
    Ok(())
}
