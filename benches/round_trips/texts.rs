//! The review of ever longer texts, as prose and in the shapes that could make it quadratic.

use serde_json::json;

use crate::server::{Server, new_root};
use crate::{Result, serial};

pub async fn measure() -> Result<()> {
    let root = new_root()?;
    let server = Server::start(root.path())?;
    serial::begin(&server, "serial").await?;
    server.call("commit", serial::chapter(1)).await?;
    let lengths = [3000, 30_000, 190_000];
    let shapes: [(&str, &dyn Fn(String) -> String); 4] = [
        ("prose", &|text| text),
        ("one paragraph", &|text| text.replace('\n', "")),
        ("no punctuation", &|text| text.replace(|c: char| !c.is_alphanumeric(), "")),
        ("unclosed quotes", &|text| text.replace('”', "“")),
    ];
    println!(
        "\nreview, ms per 3,000 characters{}",
        lengths.map(|length| format!("{length:>9}")).concat()
    );
    for (shape, reshape) in shapes {
        print!("{shape:<31}");
        for length in lengths {
            let text = reshape(serial::prose(2, length));
            let mut times = Vec::new();
            for _ in 0..11 {
                times.push(server.call("review", json!({ "text": text })).await?);
            }
            times.sort();
            print!("{:>9.2}", times[5].as_secs_f64() * 3e6 / text.chars().count() as f64);
        }
        println!();
    }
    Ok(())
}
