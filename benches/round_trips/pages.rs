//! The dashboard's pages for a long book.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{Server, new_root};
use crate::{Result, serial};

const CHAPTERS: usize = 1000;
const SAMPLES: usize = 15;
/// `LEAD` stands for the protagonist's name.
const PAGES: [&str; 27] = [
    "",
    "/chapters",
    "/chapters/500",
    "/chapters/1000",
    "/edit?doc=text:500",
    "/revisions?doc=text:500",
    "/contradictions",
    "/contradictions?from=500",
    "/publish",
    "/post?chapter=500",
    "/plans",
    "/characters",
    "/characters?asOf=500",
    "/character?name=LEAD",
    "/card?name=LEAD",
    "/relationships",
    "/foreshadowing",
    "/figures",
    "/figure?name=LEAD&topic=rank&about=realm",
    "/pacing",
    "/habits",
    "/timeline",
    "/knowledge",
    "/search?q=LEAD",
    "/history",
    "/decisions",
    "/doctor",
];

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

/// Each page is timed right after a commit, and then once more. A ping goes before each.
pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    serial::begin(&server, "serial").await?;
    for number in 1..=CHAPTERS {
        server.call("commit", serial::chapter(number)).await?;
    }
    println!(
        "\n{:<48}{:>22}{:>22}",
        format!("pages, {CHAPTERS} chapters"),
        "after a commit",
        "again"
    );
    let pages =
        PAGES.map(|page| format!("/books/serial{}", page.replace("LEAD", &serial::name(0))));
    for path in ["/".to_owned()].into_iter().chain(pages) {
        let (mut pings, mut times, mut size) = (Vec::new(), [Vec::new(), Vec::new()], 0);
        for sample in 0..SAMPLES {
            let summary = format!("{path} {sample}");
            server.call("commit", json!({ "chapter": CHAPTERS, "summary": summary })).await?;
            for column in &mut times {
                pings.push(server.ping().await?);
                let started = Instant::now();
                size = server.get(&path).send().await?.error_for_status()?.bytes().await?.len();
                column.push(started.elapsed());
            }
        }
        let ping = median(pings);
        let columns =
            times.map(median).map(|time| format!("{time:>8.1} ms {:>4.0} pings", time / ping));
        let name = format!("{} KB {}", size / 1000, path.trim_start_matches("/books/serial"));
        println!("{name:<48}{}", columns.concat());
    }
    Ok(())
}
