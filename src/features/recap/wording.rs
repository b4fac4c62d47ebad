//! The material of a recap in words, within a brief's budget.

use super::{Purpose, Recap};
use crate::features::brief::{Budget, Extract, Filled, ReplyBuilder, Section, list_section};
use crate::features::query::lines::{joined, labelled};
use crate::i18n::{Localizer, call_value};
use crate::msg;
use crate::text::Message;

pub fn render(localizer: Localizer<'_>, recap: &Recap, budget: &Budget<'_>) -> Filled {
    let (as_of, meta) = (&recap.as_of, &recap.meta);
    let (kind, task, latest) = match recap.purpose {
        Purpose::Recap => ("recap", msg!("recap-task", chapter = as_of), msg!("recap-latest")),
        Purpose::Blurb => ("blurb", msg!("blurb-task"), msg!("recap-opening")),
        Purpose::Resume => ("resume", msg!("resume-task", chapter = as_of), msg!("recap-latest")),
    };
    let mut reply = ReplyBuilder::new(localizer, (budget.free)(budget.usual));
    reply.put("task", false, format!("{}\n\n", localizer.say(&task)));

    let until =
        if recap.is_latest { String::new() } else { format!(" asOf={}", call_value(as_of)) };
    let longer = format!("webnovel_query kind={kind}{until} maxChars=60000");
    let section = |id, heading, share, lines: Vec<String>| {
        list_section(localizer, id, heading, (share, share * 3 / 2), longer.clone(), lines)
    };
    let said = |messages: &[Message]| Vec::from_iter(messages.iter().map(|it| localizer.say(it)));
    let told = |extracts: &[Extract]| {
        let line = |Extract { label, text }: &Extract| {
            let label = localizer.spell(label.clone());
            labelled(localizer, label.trim_end(), text).unwrap_or(label)
        };
        Vec::from_iter(extracts.iter().map(line))
    };
    // A logline may tell how the book ends.
    let logline =
        meta.logline.iter().filter(|_| recap.is_latest && recap.purpose != Purpose::Recap);
    let about = [&meta.title].into_iter().chain(&meta.genre).chain(&meta.genre_tags).chain(logline);
    let book = joined(about.map(|text| Some(localizer.spell(text))));
    let keep_end = recap.purpose != Purpose::Blurb;
    let sections = [
        section("book", msg!("brief-book"), 4, vec![book]),
        Section { keep_end, ..section("earlier", msg!("recap-earlier"), 18, told(&recap.earlier)) },
        Section { keep_end, ..section("latest", latest, 38, told(&recap.latest)) },
        Section {
            keep_end,
            ..section("ending", msg!("recap-ending"), 8, vec![recap.ending.clone()])
        },
        section("people", msg!("recap-people"), 7, said(&recap.people)),
        section("threads", msg!("recap-threads"), 7, said(&recap.threads)),
        section("present", msg!("brief-present"), 5, said(&recap.present)),
        section("next", msg!("recap-next"), 3, said(&recap.next)),
        section("outline", msg!("recap-outline"), 6, Vec::from_iter(recap.outline.clone())),
    ];
    reply.close(&sections, &[])
}
