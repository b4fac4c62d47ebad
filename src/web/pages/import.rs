//! Uploading a manuscript, with a preview of its split.

use maud::{Markup, html};

use crate::library::{Fate, Import, Imported, Refusal, Result, Role, id_from, parse_book_id};
use crate::manuscript::{Account, Reading, Source};
use crate::msg;
use crate::story::LAST_CHAPTER;
use crate::web::layout::Tab;
use crate::web::status_of;
use crate::web::visit::{Outcome, Page, Upload, Visit, length};
use crate::web::widgets::{chapter_name, form_key, problem};

/// Of a long split, this many at either end are shown, and any between that stand out.
const ENDS_SHOWN: usize = 100;
const MOST_SHOWN: usize = 600;
const ENCODINGS: [&str; 6] = ["UTF-8", "GB18030", "Big5", "Shift_JIS", "UTF-16LE", "windows-1252"];

pub fn form(visit: &mut Visit<'_>) -> Result<Outcome> {
    Ok(Outcome::Page(page(visit, html! {})?))
}

fn page(visit: &Visit<'_>, outcome: Markup) -> Result<Page> {
    let (params, books) = (&visit.params, visit.library.book_ids(&visit.caller()?)?);
    let body = html! {
        h1 { (visit.say(msg!("web-import"))) }
        p .muted { (visit.say(msg!("web-import-help"))) }
        @if visit.may(Role::Writer) {
            form .card method="post" action="/import" enctype="multipart/form-data" data-in-place {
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

pub fn upload(visit: &mut Visit<'_>) -> Result<Outcome> {
    let is_dry = visit.params.action.as_deref() != Some("import");
    let imported = import(visit, is_dry);
    // They belong with the report, which is all that the script replaces.
    let notices = std::mem::take(&mut visit.report.notices);
    Ok(Outcome::Page(match imported {
        Ok(imported) => {
            let remarks = html! {
                @for notice in notices.iter().take(30) {
                    p .notice { (visit.voice().explain(notice)) }
                }
            };
            page(visit, report(visit, &imported, is_dry, remarks))?
        }
        Err(refusal) => page(visit, problem(visit, &refusal))?.with_status(status_of(refusal.code)),
    }))
}

fn import(visit: &mut Visit<'_>, dry_run: bool) -> Result<Imported> {
    let missing = || Refusal::arguments(vec![msg!("arg-missing", path = "file")]);
    let upload = visit.upload.take().filter(|own| !own.name.is_empty());
    let Upload { name, bytes } = upload.ok_or_else(missing)?;
    let params = &visit.params;
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let id = parse_book_id(&params.book.clone().unwrap_or_else(|| id_from(stem)))?;
    let reading = Reading {
        encoding: params.encoding.clone(),
        headings: params.headings.clone(),
        verbatim: params.verbatim,
    };
    let import = Import { reading, first: params.first.map(Into::into), title: None, dry_run };
    visit.library.import(
        &visit.caller()?,
        &id,
        Source::File { name: &name, bytes },
        &import,
        &mut visit.report,
    )
}

fn report(visit: &Visit<'_>, imported: &Imported, is_dry: bool, remarks: Markup) -> Markup {
    let Imported { id, title, arrivals, account, .. } = imported;
    let heading = match (is_dry, imported.is_new) {
        (true, true) => msg!("web-would-create", title = title, book = id.as_str()),
        (true, false) => msg!("web-would-add", title = title),
        (false, _) => msg!("web-imported", title = title),
    };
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
    let shown: Vec<_> = shown.map(|(_, own)| own).take(MOST_SHOWN).collect();
    html! {
        p .notice.good[!is_dry] {
            (visit.say(heading))
            @if !is_dry {
                " "
                a href=(Tab::Overview.link(id.as_str())) { (visit.say(msg!("web-open-book"))) }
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
                        @if own.fate != Fate::Added {
                            span .badge.warning { (visit.say(own.fate)) }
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
