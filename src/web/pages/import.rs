//! Uploading a manuscript, with a preview of its split.

use maud::{Markup, html};

use super::creating::{self, MAX_TITLE_LEN};
use crate::features::dashboard;
use crate::features::transfer::{self, Import, ImportOutcome, Imported};
use crate::features::transfer::{import_breakdown, import_summary};
use crate::library::{CallContext, Code, Error, Result, Role, parse_book_id};
use crate::manuscript::{self, ImportOptions, Source};
use crate::msg;
use crate::story::{BookId, LAST_CHAPTER};
use crate::text::Digest;
use crate::web::context::{Outcome, Page, PageContext, Upload, length};
use crate::web::layout::Tab;
use crate::web::status_of;
use crate::web::widgets::{chapter_name, form_key, notices, problem};

/// A long preview shows this many chapters at each end, and the unusual ones in between.
const ENDS_SHOWN: usize = 100;
const MAX_SHOWN: usize = 600;
const ENCODINGS: [&str; 6] = ["UTF-8", "GB18030", "Big5", "Shift_JIS", "UTF-16LE", "windows-1252"];

/// The book that an upload goes to.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Chosen,
    New,
    /// A new book with a numbered id, because another book is already named after the file.
    NameTaken,
    /// The book that the same manuscript has already created, as when a form is sent twice.
    AlreadyImported,
}

struct Uploaded {
    file: String,
    destination: Destination,
    imported: Imported,
}

pub fn form(cx: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(cx, html! {})?))
}

fn page(cx: &PageContext<'_>, outcome: Markup) -> Result<Page> {
    let params = &cx.params;
    let books = cx.library.engine.book_ids(&cx.caller()?)?;
    let body = html! {
        h1 { (cx.say(msg!("web-import"))) }
        p .muted { (cx.say(msg!("web-import-help"))) }
        @if cx.may(Role::Writer) {
            form .card method="post" action="/import" enctype="multipart/form-data" data-in-place
                data-no-reply=(cx.say(msg!("web-no-reply")))
            {
                (form_key(cx))
                label { (cx.say(msg!("web-file"))) input type="file" name="file" required; }
                label {
                    (cx.say(msg!("web-import-title")))
                    input name="title" value=[&params.title] maxlength=(MAX_TITLE_LEN)
                        placeholder=(cx.say(msg!("web-title-from-file")));
                }
                label {
                    (cx.say(msg!("web-into-book")))
                    input name="book" list="books" value=[&params.book] maxlength="64"
                        placeholder=(cx.say(msg!("web-into-new-book")));
                }
                datalist #books {
                    @for id in books.iter().take(200) { option value=(id.as_str()) {} }
                }
                details {
                    summary { (cx.say(msg!("web-if-wrong"))) }
                    label {
                        (cx.say(msg!("web-encoding")))
                        select name="encoding" {
                            option value="" { (cx.say(msg!("web-detect"))) }
                            @for name in ENCODINGS {
                                option selected[params.encoding.as_deref() == Some(name)] { (name) }
                            }
                        }
                    }
                    label {
                        (cx.say(msg!("web-headings")))
                        input name="headings" value=[&params.headings] maxlength="500";
                    }
                    label {
                        (cx.say(msg!("web-first")))
                        input type="number" name="first" min="1" max=(LAST_CHAPTER)
                            value=[params.first.map(u32::from)];
                    }
                    label .inline {
                        input type="checkbox" name="verbatim" value="true" checked[params.verbatim];
                        (cx.say(msg!("web-verbatim")))
                    }
                }
                p .row {
                    button .primary name="action" value="preview" { (cx.say(msg!("web-preview"))) }
                    button name="action" value="import" { (cx.say(msg!("web-import-now"))) }
                }
            }
        } @else {
            p .notice { (cx.say(msg!("web-needs-writer"))) }
        }
        div #outcome aria-live="polite" { (outcome) }
    };
    Ok(cx.page(None, msg!("web-import"), body))
}

pub fn upload(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let is_dry = cx.params.action.as_deref() != Some("import");
    let uploaded = import(cx, is_dry);
    // The notices go inside the report, because the script replaces only that part of the page.
    let notice_list = notices(cx, &cx.notices(&cx.call));
    cx.call.notices.clear();
    Ok(Outcome::Page(match uploaded {
        Ok(uploaded) => page(cx, report(cx, &uploaded, is_dry, notice_list))?,
        Err(error) => {
            page(cx, html! { (problem(cx, &error)) (notice_list) })?.with_status(status_of(&error))
        }
    }))
}

fn import(cx: &mut PageContext<'_>, is_dry: bool) -> Result<Uploaded> {
    let missing = || Error::arguments(vec![msg!("arg-missing", path = "file")]);
    let upload = cx.upload.take().filter(|file| !file.name.is_empty()).ok_or_else(missing)?;
    let params = &cx.params;
    let options = ImportOptions {
        encoding: params.encoding.clone(),
        headings: params.headings.clone(),
        verbatim: params.verbatim,
    };
    let title = creating::title(cx)?;
    let (id, destination) = match &params.book {
        Some(chosen) => (parse_book_id(chosen)?, Destination::Chosen),
        None => destination_by_name(cx, title.as_deref(), &upload, &options)?,
    };
    let dry_run = is_dry || destination == Destination::AlreadyImported;
    let import = Import { reading: options, first: params.first.map(Into::into), title, dry_run };
    let source = Source::File { name: &upload.name, bytes: upload.bytes };
    let (engine, caller) = (&cx.library.engine, cx.caller()?);
    let imported = transfer::import(engine, &caller, &id, source, &import, &mut cx.call)?;
    Ok(Uploaded { file: upload.name, destination, imported })
}

/// The first id for the title, or else for the file's name, that is free or has this manuscript already.
fn destination_by_name(
    cx: &PageContext<'_>,
    title: Option<&str>,
    Upload { name, bytes }: &Upload,
    options: &ImportOptions,
) -> Result<(BookId, Destination)> {
    let (library, caller) = (cx.library, cx.caller()?);
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let mut ids = creating::ids_for(title.unwrap_or(stem));
    let mut next_id = || ids.next().unwrap_or_else(|| Err(Error::busy()));
    let mut id = next_id()?;
    if library.engine.is_free(&caller, &id)? {
        return Ok((id, Destination::New));
    }
    let pieces = manuscript::read(Source::File { name, bytes: bytes.clone() }, options)?.pieces;
    let texts: Vec<_> = pieces.into_iter().map(|piece| Digest::of(piece.text)).collect();
    while !library.engine.is_free(&caller, &id)? {
        let mut context = CallContext::default();
        let has_them = library
            .engine
            .book(&caller, &id, &mut context)
            .read(|book| dashboard::has_texts(book, &texts));
        cx.defer_notices(&context);
        match has_them {
            Ok(true) => return Ok((id, Destination::AlreadyImported)),
            Err(error) if error.code == Code::Busy => return Err(error),
            // Another book has the name, or a folder that is not a readable book.
            Ok(false) | Err(_) => id = next_id()?,
        }
    }
    Ok((id, Destination::NameTaken))
}

fn report(cx: &PageContext<'_>, uploaded: &Uploaded, is_dry: bool, notice_list: Markup) -> Markup {
    let Uploaded { file, destination, imported } = uploaded;
    let Imported { id, title, chapters: arrivals, .. } = imported;
    let is_imported = !is_dry || *destination == Destination::AlreadyImported;
    let heading = match (is_dry, imported.is_new) {
        _ if *destination == Destination::AlreadyImported => {
            msg!("web-imported-already", title = title)
        }
        (true, true) => msg!("web-would-create", file = file, title = title, book = id.as_str()),
        (true, false) => msg!("web-would-add", file = file, title = title),
        (false, _) => msg!("web-imported", title = title),
    };
    let drafts = arrivals
        .iter()
        .filter(|entry| matches!(entry.outcome, ImportOutcome::Held | ImportOutcome::Differs));
    let drafts = drafts.count();
    let words = arrivals.iter().map(|entry| u64::from(entry.words)).sum::<u64>();
    let mean = words / arrivals.len().max(1) as u64;
    let shown = arrivals.iter().enumerate().filter(|(index, entry)| {
        let is_at_an_end = *index < ENDS_SHOWN || index + ENDS_SHOWN >= arrivals.len();
        let has_usual_length = (mean / 3..mean * 2).contains(&entry.words.into());
        is_dry && (is_at_an_end || entry.chapter.number().is_none() || !has_usual_length)
    });
    let shown: Vec<_> = shown.map(|(_, entry)| entry).take(MAX_SHOWN).collect();
    html! {
        p .notice.good[is_imported] {
            (cx.say(heading))
            @if is_imported {
                " "
                a href=(Tab::Overview.link(id.as_str())) { (cx.say(msg!("web-open-book"))) }
            }
        }
        @if drafts > 0 {
            p .notice.warning {
                (cx.say(msg!("web-import-drafts", count = drafts)))
                @if !is_dry {
                    " "
                    a href=(Tab::Chapters.link(id.as_str()).with("show", "drafts")) {
                        (cx.say(msg!("web-see-drafts")))
                    }
                }
            }
        }
        @if *destination == Destination::NameTaken {
            p .notice.warning {
                (cx.say(msg!("web-namesake", book = id.as_str())))
                @if is_dry { " " (cx.say(msg!("web-namesake-help"))) }
            }
        }
        p { (cx.say(import_summary(imported, length(words, imported.language)))) }
        p .small.muted { (cx.say(import_breakdown(imported))) }
        (notice_list)
        ol .rows.split {
            @for entry in &shown {
                li {
                    span {
                        strong { (chapter_name(cx, &entry.chapter)) } " "
                        (entry.title.as_deref().unwrap_or_default()) " "
                        @if let Some(printed) = &entry.printed { span .badge { (printed) } " " }
                        @if entry.outcome != ImportOutcome::Added {
                            span .badge.warning { (cx.say(entry.outcome)) }
                        }
                    }
                    span .muted { (entry.words) " · " (entry.opening) }
                }
            }
        }
        @if is_dry && shown.len() < arrivals.len() {
            p .muted { (cx.say(msg!("web-split-cut", count = arrivals.len() - shown.len()))) }
        }
    }
}
