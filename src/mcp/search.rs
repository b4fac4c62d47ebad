//! Runs a search and words its hits.

use serde_json::json;

use super::call::Call;
use super::reply::Reply;
use crate::features::query::Row;
use crate::features::search::{self, Hits, Search};
use crate::library::Result;
use crate::msg;
use crate::text::one_line;

pub const USUAL_HITS: u32 = 10;
const MAX_HITS: usize = 200;

pub fn reply(call: &mut Call<'_>, mut search: Search) -> Result<Reply> {
    if search.limit > MAX_HITS {
        search.limit = MAX_HITS;
        call.notify(msg!("hits-limited", limit = MAX_HITS));
    }
    let meaning = search::meaning_of(call.engine, call.caller, &search.query, &mut call.context);
    let (mut found, follows) = call
        .read(|book| Ok((search::search(book, &search, &meaning)?, book.meta.follows.clone())))?;
    let (reach, request) = ((call.engine, call.caller), (&search, &meaning));
    search::add_predecessors(reach, follows, request, &mut found, &mut call.context);
    let Hits { hits, has_more } = found;
    let localizer = call.localizer();
    let rows = hits.iter().map(|hit| {
        let label = localizer.spell(hit.label.clone());
        let mut json = json!({
            "chapter": hit.chapter,
            "source": hit.source,
            "label": label,
            "text": hit.text,
            "score": (f64::from(hit.score) * 1000.0).round() / 1000.0,
        });
        if let Some(book) = &hit.book {
            json["bookId"] = json!(book);
        }
        Row::new(format!("**{label}** {}", one_line(&hit.text)), &json)
    });
    let heading = match hits.len() {
        0 => msg!("no-hits"),
        count if has_more => msg!("best-hits", count = count),
        count => msg!("found", count = count),
    };
    Ok(Reply::new(json!({ "more": has_more })).line(localizer.say(&heading)).rows("hits", rows))
}
