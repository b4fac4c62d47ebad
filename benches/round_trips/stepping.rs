//! The step that `next` gives, for the kinds that gather the most.

use serde_json::json;

use crate::{Result, Server};

pub async fn measure(server: &Server) -> Result<()> {
    for step in ["write", "outlines", "audit"] {
        server.call("next", json!({ "action": "redo", "step": step })).await?;
        let mut times = Vec::new();
        for _ in 0..21 {
            times.push(server.call("next", json!({})).await?);
        }
        times.sort();
        println!("next, {step}: {:.1?}", times[10]);
        server.call("next", json!({ "action": "advance" })).await?;
    }
    Ok(())
}
