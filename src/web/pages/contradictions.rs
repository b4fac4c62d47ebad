//! Every open contradiction in the book, and every finding that the author has let stand.

use maud::{Markup, html};

use crate::features::dashboard::{self, Batch};
use crate::library::Result;
use crate::msg;
use crate::story::ChapterName;
use crate::text::Message;
use crate::web::context::{Outcome, PageContext};
use crate::web::findings::{Setting, finding, waiver};
use crate::web::layout::Tab;
use crate::web::links::chapter_named;
use crate::web::widgets::{choices, more};

/// Where the first batch starts. No chapter can have this label.
const LATEST: &str = "latest";
/// A longer book's page comes at once, and its first batch follows.
const MAX_CHECKED_AT_ONCE: u32 = 25;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let from = cx.fields.get("from").map(chapter_named);
    let last = cx.read_as_of(|_, reach| Ok(reach))?.last;
    let list = match cx.params.show.as_deref() {
        // Such a page is withheld, so the work would be wasted.
        _ if cx.is_past() => html! {},
        Some("waived") => {
            let batch = cx.read(|book| dashboard::waived_findings(book, from.as_ref()))?;
            list(cx, &batch, |waived| waiver(cx, waived), msg!("web-no-more-waivers"))
        }
        _ if from.is_none() && last > MAX_CHECKED_AT_ONCE => more(
            &cx.url.clone().with("from", LATEST),
            &cx.say(msg!("web-check-from", chapter = &ChapterName::Number(last))),
        ),
        _ => {
            let from = from.filter(|from| from.to_string() != LATEST);
            let batch = cx.read(|book| dashboard::open_contradictions(book, from.as_ref()))?;
            list(
                cx,
                &batch,
                |found| finding(cx, found, Setting::List),
                msg!("web-no-more-contradictions"),
            )
        }
    };
    let body = html! {
        h1 { (cx.say(Tab::Contradictions.label())) }
        (choices(cx, &[("open", msg!("web-unsettled")), ("waived", msg!("web-waivers"))]))
        @if cx.params.show.as_deref() != Some("waived") { p .muted { (cx.say(msg!("web-contradictions-help"))) } }
        div #batch { (list) }
    };
    cx.tab(Tab::Contradictions, body)
}

fn list<T>(
    cx: &PageContext<'_>,
    batch: &Batch<T>,
    item: impl Fn(&T) -> Markup,
    end: Message,
) -> Markup {
    html! {
        @for each in &batch.items { (item(each)) }
        @match &batch.next {
            Some(next) => (more(&cx.url.clone().with("from", next), &cx.say(msg!("web-check-from", chapter = next)))),
            None => p .empty role="status" { (cx.say(end)) },
        }
    }
}
