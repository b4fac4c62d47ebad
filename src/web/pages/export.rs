//! Downloading the book.

use maud::{Markup, html};
use strum::VariantArray;

use crate::features::transfer;
use crate::library::{Code, Error, Result, Role};
use crate::manuscript::Format;
use crate::msg;
use crate::story::ChapterRange;
use crate::web::context::{Outcome, PageContext};

pub fn form(cx: &PageContext<'_>) -> Markup {
    let prompt = cx.say(match cx.reach.filter(|reach| reach.is_past()) {
        Some(reach) => msg!("web-range-until", number = reach.as_of),
        None => msg!("web-range"),
    });
    let action = cx.link("/export");
    html! {
        form .row.export action=(action) {
            (action.hidden_fields())
            input name="range" placeholder=(prompt) aria-label=(prompt);
            @for format in Format::VARIANTS {
                button name="format" value=(format.as_str()) { @match format { Format::Md => "Markdown", _ => (format.as_str().to_uppercase()) } }
            }
        }
        @if !cx.is_past() && cx.may(Role::Writer) {
            p .muted { (cx.say(msg!("web-json-has-secrets"))) }
        }
    }
}

pub fn download(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let format = cx.params.format.as_deref().map_or(Ok(Format::Txt), format)?;
    let mut ranges = cx.params.range.as_deref().map_or(Ok(vec![ChapterRange::ALL]), ranges)?;
    if cx.params.as_of.is_some() {
        let reach = cx.read_as_of(|_, reach| Ok(reach))?;
        if reach.is_past() {
            ranges.retain(|range| range.first <= reach.as_of);
            ranges.iter_mut().for_each(|range| range.last = range.last.min(reach.as_of));
        }
        if ranges.is_empty() {
            return Err(Code::NotFound.with_message(msg!("web-withheld", number = reach.as_of)));
        }
    }
    let export = cx.with_engine(|engine, caller, id, call| {
        transfer::export(engine, caller, id, format, &ranges, call)
    })?;
    Ok(Outcome::Export(export))
}

fn format(given: &str) -> Result<Format> {
    Format::named(given).ok_or_else(|| {
        let choices = "txt, md, json, epub, docx";
        let problem = msg!("arg-not-a-choice", path = "format", given = given, choices = choices);
        Error::arguments(vec![problem])
    })
}

pub fn ranges(given: &str) -> Result<Vec<ChapterRange>> {
    ChapterRange::parse_list(given)
        .ok_or_else(|| Error::arguments(vec![msg!("bad-ranges", path = "range", given = given)]))
}
