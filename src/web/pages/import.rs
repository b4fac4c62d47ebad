//! Uploading a manuscript, with a preview of its split.

use maud::{Markup, html};

use crate::features::create::id_from;
use crate::features::dashboard;
use crate::features::transfer::{self, Import, ImportOutcome, Imported};
use crate::library::{CallContext, Code, Error, Result, Role, parse_book_id};
use crate::manuscript::{self, Account, ImportOptions, Source};
use crate::msg;
use crate::story::{BookId, LAST_CHAPTER};
use crate::text::Digest;
use crate::web::layout::Tab;
use crate::web::status_of;
use crate::web::visit::{Outcome, Page, PageContext, Upload, length};
use crate::web::widgets::{chapter_name, form_key, notices, problem};

/// Of a long split, this many at either end are shown, and any between that stand out.
const ENDS_SHOWN: usize = 100;
const MAX_SHOWN: usize = 600;
const ENCODINGS: [&str; 6] = ["UTF-8", "GB18030", "Big5", "Shift_JIS", "UTF-16LE", "windows-1252"];

/// The book that an upload goes to.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Chosen,
    New,
    /// A new book, though one is named after the file already.
    Namesake,
    /// The book that this very manuscript made, as when a form is sent twice.
    Repeat,
}

struct Uploaded {
    file: String,
    destination: Destination,
    imported: Imported,
}

pub fn form(visit: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(visit, html! {})?))
}

fn page(visit: &PageContext<'_>, outcome: Markup) -> Result<Page> {
    let (params, books) = (&visit.params, visit.library.engine.book_ids(&visit.caller()?)?);
    let body = html! {
        h1 { (visit.say(msg!("web-import"))) }
        p .muted { (visit.say(msg!("web-import-help"))) }
        @if visit.may(Role::Writer) {
            form .card method="post" action="/import" enctype="multipart/form-data" data-in-place
                data-no-reply=(visit.say(msg!("web-no-reply")))
            {
                (form_key(visit))
                label { (visit.say(msg!("web-file"))) input type="file" name="file" required; }
                label {
                    (visit.say(msg!("web-into-book")))
                    input name="book" list="books" value=[&params.book] maxlength="64"
                        placeholder=(visit.say(msg!("web-into-new-book")));
                }
                datalist #books {
                    @for id in books.iter().take(200) { option value=(id.as_str()) {} }
                }
                details {
                    summary { (visit.say(msg!("web-if-wrong"))) }
                    label {
                        (visit.say(msg!("web-encoding")))
                        select name="encoding" {
                            option value="" { (visit.say(msg!("web-detect"))) }
                            @for own in ENCODINGS {
                                option selected[params.encoding.as_deref() == Some(own)] { (own) }
                            }
                        }
                    }
                    label {
                        (visit.say(msg!("web-headings")))
                        input name="headings" value=[&params.headings] maxlength="500";
                    }
                    label {
                        (visit.say(msg!("web-first")))
                        input type="number" name="first" min="1" max=(LAST_CHAPTER)
                            value=[params.first.map(u32::from)];
                    }
                    label .inline {
                        input type="checkbox" name="verbatim" value="true" checked[params.verbatim];
                        (visit.say(msg!("web-verbatim")))
                    }
                }
                p .row {
                    button .primary name="action" value="preview" {
                        (visit.say(msg!("web-preview")))
                    }
                    button name="action" value="import" { (visit.say(msg!("web-import-now"))) }
                }
            }
        } @else {
            p .notice { (visit.say(msg!("web-needs-writer"))) }
        }
        div #outcome aria-live="polite" { (outcome) }
    };
    Ok(visit.page(None, msg!("web-import"), body))
}

pub fn upload(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let is_dry = visit.params.action.as_deref() != Some("import");
    let uploaded = import(visit, is_dry);
    // They belong with the report, which is all that the script replaces.
    let remarks = notices(visit, &visit.notices(&visit.context));
    visit.context.notices.clear();
    Ok(Outcome::Page(match uploaded {
        Ok(uploaded) => page(visit, report(visit, &uploaded, is_dry, remarks))?,
        Err(error) => page(visit, html! { (problem(visit, &error)) (remarks) })?
            .with_status(status_of(error.code)),
    }))
}

fn import(visit: &mut PageContext<'_>, is_dry: bool) -> Result<Uploaded> {
    let missing = || Error::arguments(vec![msg!("arg-missing", path = "file")]);
    let upload = visit.upload.take().filter(|own| !own.name.is_empty()).ok_or_else(missing)?;
    let params = &visit.params;
    let reading = ImportOptions {
        encoding: params.encoding.clone(),
        headings: params.headings.clone(),
        verbatim: params.verbatim,
    };
    let (id, destination) = match &params.book {
        Some(chosen) => (parse_book_id(chosen)?, Destination::Chosen),
        None => named_after(visit, &upload, &reading)?,
    };
    let dry_run = is_dry || destination == Destination::Repeat;
    let import = Import { reading, first: params.first.map(Into::into), title: None, dry_run };
    let source = Source::File { name: &upload.name, bytes: upload.bytes };
    let imported = transfer::import(
        &visit.library.engine,
        &visit.caller()?,
        &id,
        source,
        &import,
        &mut visit.context,
    )?;
    Ok(Uploaded { file: upload.name, destination, imported })
}

/// The first of `name`, `name-2` and so on that is free, or that has this manuscript already.
fn named_after(
    visit: &PageContext<'_>,
    Upload { name, bytes }: &Upload,
    reading: &ImportOptions,
) -> Result<(BookId, Destination)> {
    let (library, caller) = (visit.library, visit.caller()?);
    let stem = id_from(name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
    let stem = if stem.is_empty() { "book" } else { &stem };
    let mut id = parse_book_id(stem)?;
    if library.engine.is_free(&caller, &id)? {
        return Ok((id, Destination::New));
    }
    let pieces = manuscript::read(Source::File { name, bytes: bytes.clone() }, reading)?.pieces;
    let texts: Vec<_> = pieces.into_iter().map(|piece| Digest::of(piece.text)).collect();
    let mut number = 1_u32;
    while !library.engine.is_free(&caller, &id)? {
        let mut context = CallContext::default();
        let has_them = library
            .engine
            .book(&caller, &id, &mut context)
            .read(|book| dashboard::has_texts(book, &texts));
        visit.defer_notices(&context);
        match has_them {
            Ok(true) => return Ok((id, Destination::Repeat)),
            Err(error) if error.code == Code::Busy => return Err(error),
            // A folder that is no book, or one that cannot be read, only takes the name.
            Ok(false) | Err(_) => number += 1,
        }
        id = parse_book_id(&format!("{stem}-{number}"))?;
    }
    Ok((id, Destination::Namesake))
}

fn report(visit: &PageContext<'_>, uploaded: &Uploaded, is_dry: bool, remarks: Markup) -> Markup {
    let Uploaded { file, destination, imported } = uploaded;
    let Imported { id, title, chapters: arrivals, account, .. } = imported;
    let is_there = !is_dry || *destination == Destination::Repeat;
    let heading = match (is_dry, imported.is_new) {
        _ if *destination == Destination::Repeat => msg!("web-imported-already", title = title),
        (true, true) => msg!("web-would-create", file = file, title = title, book = id.as_str()),
        (true, false) => msg!("web-would-add", file = file, title = title),
        (false, _) => msg!("web-imported", title = title),
    };
    let drafts = arrivals
        .iter()
        .filter(|arrival| matches!(arrival.outcome, ImportOutcome::Held | ImportOutcome::Differs));
    let drafts = drafts.count();
    let words = arrivals.iter().map(|own| u64::from(own.words)).sum::<u64>();
    let numbered = arrivals.iter().filter(|own| own.chapter.number().is_some()).count();
    let chapters = msg!("chapter-count", count = numbered);
    let whole = length(words, imported.language);
    let Account { total, chapters: in_chapters, extras, headings, notes, repeated, markup } =
        *account;
    let mean = words / arrivals.len().max(1) as u64;
    let shown = arrivals.iter().enumerate().filter(|(index, own)| {
        let is_at_an_end = *index < ENDS_SHOWN || index + ENDS_SHOWN >= arrivals.len();
        let has_usual_length = (mean / 3..mean * 2).contains(&own.words.into());
        is_dry && (is_at_an_end || own.chapter.number().is_none() || !has_usual_length)
    });
    let shown: Vec<_> = shown.map(|(_, own)| own).take(MAX_SHOWN).collect();
    html! {
        p .notice.good[is_there] {
            (visit.say(heading))
            @if is_there {
                " "
                a href=(Tab::Overview.link(id.as_str())) { (visit.say(msg!("web-open-book"))) }
            }
        }
        @if drafts > 0 {
            p .notice.warning {
                (visit.say(msg!("web-import-drafts", count = drafts)))
                @if !is_dry {
                    " "
                    a href=(Tab::Chapters.link(id.as_str()).with("show", "drafts")) {
                        (visit.say(msg!("web-see-drafts")))
                    }
                }
            }
        }
        @if *destination == Destination::Namesake {
            p .notice.warning {
                (visit.say(msg!("web-namesake", book = id.as_str())))
                @if is_dry { " " (visit.say(msg!("web-namesake-help"))) }
            }
        }
        p {
            (visit.say(msg!(
                "import-found",
                source = imported.kind,
                encoding = imported.encoding,
                chapters = chapters,
                length = whole
            )))
        }
        p .small.muted {
            (visit.say(msg!(
                "import-account",
                total = total,
                chapters = in_chapters,
                extras = extras,
                headings = headings,
                notes = notes,
                repeated = repeated,
                markup = markup
            )))
        }
        (remarks)
        ol .rows.split {
            @for own in &shown {
                li {
                    span {
                        strong { (chapter_name(visit, &own.chapter)) } " "
                        (own.title.as_deref().unwrap_or_default()) " "
                        @if let Some(printed) = &own.printed { span .badge { (printed) } " " }
                        @if own.outcome != ImportOutcome::Added {
                            span .badge.warning { (visit.say(own.outcome)) }
                        }
                    }
                    span .muted { (own.words) " · " (own.opening) }
                }
            }
        }
        @if is_dry && shown.len() < arrivals.len() {
            p .muted { (visit.say(msg!("web-split-cut", count = arrivals.len() - shown.len()))) }
        }
    }
}
