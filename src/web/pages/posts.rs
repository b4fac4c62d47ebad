//! Chapters in a publishing site's format: one to copy, or a range to check or download.

use maud::{Markup, html};
use strum::VariantArray;

use super::export::ranges;
use crate::features::publish::{self, Prepared, WordCheck};
use crate::features::revise::{self, Revise};
use crate::library::{Result, Role};
use crate::manuscript::Site;
use crate::msg;
use crate::prose::sentence_spans;
use crate::rules::WordUse;
use crate::story::ChapterName;
use crate::text::Message;
use crate::web::access::cookie;
use crate::web::context::{Outcome, PageContext, SITE};
use crate::web::findings::fix_link;
use crate::web::layout::Tab;
use crate::web::params::Done;
use crate::web::widgets::{and_more, chapter_name, post_form};

const MAX_WORDS: usize = 50;
const MAX_USES: usize = 5;
const MAX_CHAPTERS: usize = 500;

/// The one that the address names, or this browser's choice, or the usual one for the book's language.
pub fn site(cx: &PageContext<'_>) -> Site {
    let chosen = cx.params.site.or_else(|| cookie(cx.headers, SITE)?.parse().ok());
    chosen.unwrap_or_else(|| Site::usual_for(cx.book_language()))
}

pub fn site_chooser(cx: &PageContext<'_>) -> Markup {
    html! {
        form .choices method="post" action="/preferences" aria-label=(cx.say(msg!("web-site"))) {
            input type="hidden" name="next" value=(cx.url.clone().without("site"));
            @for each in Site::VARIANTS {
                button name="site" value=(each.as_str()) aria-current=[(*each == site(cx)).then_some("true")] {
                    (cx.say(*each))
                }
            }
        }
    }
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let name = cx.chapter()?;
    cx.find_reach()?;
    let site = site(cx);
    let (prepared, next) = cx.read(|book| publish::prepare(book, &name, site))?;
    let Prepared { post, words, is_published, has_draft, .. } = &prepared;
    let language = cx.book_language().to_string();
    let body = html! {
        div .reader {
            h1 { a href=(cx.link_to_chapter(&name)) { (chapter_name(cx, &name)) } }
            (site_chooser(cx))
            @if *has_draft { p .notice.warning { (cx.say(msg!("web-post-without-draft"))) } }
            (sensitive_words(cx, &prepared))
            div .row {
                label .grows {
                    (cx.say(msg!("web-chapter-title")))
                    textarea #post-title readonly rows="1" lang=(language) data-prose { (post.title) }
                }
                (copy_button(cx, "post-title", msg!("web-copy-title")))
            }
            p .row { (copy_button(cx, "post-text", msg!("web-copy-text"))) span .muted { (cx.say(cx.length(*words))) } }
            p #copied .small role="status" {}
            textarea #post-text readonly rows="12" lang=(language) aria-label=(cx.say(msg!("web-prose")))
                data-html=[&post.html] data-prose { (post.text) }
            div .row {
                @if *is_published { span .badge.good { (cx.say(msg!("web-published"))) } }
                @if cx.may(Role::Owner) {
                    (post_form(cx, &cx.url, html! {
                        @if *is_published {
                            button name="action" value="unlock" { (cx.say(msg!("web-unmark"))) }
                        } @else {
                            button name="action" value="lock" { (cx.say(msg!("web-mark-published"))) }
                        }
                    }))
                } @else {
                    span .muted { (cx.say(msg!("web-owner-publishes"))) }
                }
                @if let Some(next) = next {
                    a .button rel="next" href=(cx.url.clone().with("chapter", &next)) { (chapter_name(cx, &next)) " →" }
                }
            }
        }
    };
    Ok(Outcome::Page(cx.page(Tab::Publish, chapter_name(cx, &name), body)))
}

fn copy_button(cx: &PageContext<'_>, field: &str, label: Message) -> Markup {
    html! {
        button .primary[field == "post-text"] type="button" data-copy=(field)
            data-done=(cx.say(msg!("web-copied"))) data-failed=(cx.say(msg!("web-copy-by-hand")))
        {
            (cx.say(label))
        }
    }
}

fn sensitive_words(cx: &PageContext<'_>, prepared: &Prepared) -> Markup {
    let Prepared { name, checked, sensitive, has_lists, is_published, .. } = prepared;
    let sentence = |at: usize| sentence_spans(checked).find(|sentence| sentence.end > at);
    html! {
        @if !has_lists {
            p .notice { a href=(cx.link("/publish").at("lists")) { (cx.say(msg!("web-no-word-lists"))) } }
        } @else if sensitive.is_empty() {
            p .notice.good { (cx.say(msg!("web-no-sensitive"))) }
        }
        @for used in sensitive.iter().take(MAX_WORDS) {
            div .finding.warning {
                p { (cx.say(used.message())) }
                @for place in used.places.iter().take(MAX_USES) {
                    @let whole = sentence(place.start).map_or(place.clone(), |it| it.start..it.end.max(place.end));
                    blockquote data-prose {
                        (checked[whole.start..place.start].trim_start())
                        mark { (checked[place.clone()]) }
                        (checked[place.end..whole.end])
                    }
                    @if cx.may_edit() && !is_published {
                        (fix_link(cx, name, &checked[whole], &cx.say(msg!("web-fix-here"))))
                    }
                }
            }
        }
        (and_more(cx, sensitive.len(), MAX_WORDS))
    }
}

pub fn mark(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let locked = cx.params.action.as_deref() != Some("unlock");
    let request = Revise::Lock { ranges: Vec::new(), chapter: Some(cx.chapter()?), locked };
    cx.write(|book| revise::revise_at_once(book, &request))?;
    Ok(cx.url.clone().redirect_after(if locked { Done::Published } else { Done::Unpublished }))
}

pub fn range(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let ranges = cx.params.range.as_deref().map(ranges).transpose()?;
    cx.find_reach()?;
    if cx.is_past() {
        return cx.tab(Tab::Publish, html! {});
    }
    let (ranges, site) = (ranges.as_deref(), site(cx));
    if cx.params.action.as_deref() != Some("check") {
        return Ok(Outcome::Download(cx.read(|book| publish::download(book, ranges, site))?));
    }
    let WordCheck { count, found } =
        cx.read(|book| publish::sensitive_chapters(book, ranges, site))?;
    let body = html! {
        h1 { (cx.say(msg!("web-check-words"))) }
        p .notice.good[found.is_empty()] { (cx.say(msg!("web-words-checked", count = count, found = found.len()))) }
        ul .rows { @for (chapter, uses) in found.iter().take(MAX_CHAPTERS) { (row(cx, chapter, uses)) } }
        (and_more(cx, found.len(), MAX_CHAPTERS))
        p { a .button href=(cx.url.clone().with("action", "download")) { (cx.say(msg!("web-download"))) } }
    };
    cx.tab(Tab::Publish, body)
}

fn row(cx: &PageContext<'_>, chapter: &ChapterName, uses: &[WordUse]) -> Markup {
    let words =
        uses.iter().take(MAX_WORDS).map(|used| format!("{} ×{}", used.word, used.places.len()));
    html! {
        li {
            a href=(cx.link("/post").with("chapter", chapter)) { (chapter_name(cx, chapter)) }
            span { (cx.say(Vec::from_iter(words))) }
        }
    }
}
