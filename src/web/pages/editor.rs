//! The editor's page. Its script talks to `editor_calls`.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::creating::MAX_TITLE_LEN;
use super::documents;
use crate::features::documents::Target;
use crate::features::editor::{self, Editable, Version};
use crate::library::{Result, Role};
use crate::msg;
use crate::story::{ChapterId, ChapterName};
use crate::text::{Language, Message};
use crate::web::assets;
use crate::web::context::{Outcome, PageContext};
use crate::web::layout::Tab;
use crate::web::links::name_of;
use crate::web::params::unreadable;
use crate::web::spans::passage;
use crate::web::widgets::{form_key, problem, revisions_link};

/// What the script starts from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Start<'s> {
    book: &'s str,
    doc: String,
    label: String,
    version: &'s Version,
    is_chapter: bool,
    /// The passage to select.
    passage: Option<&'s str>,
}

#[derive(Deserialize)]
struct Address {
    /// The chapter's id, in a link that must outlast a renumbering.
    id: Option<u32>,
}

/// A chapter is edited as its draft.
pub fn editable(target: &Target) -> Target {
    match target {
        Target::Committed(name) => Target::Text(name.clone()),
        other => other.clone(),
    }
}

pub fn target(cx: &PageContext<'_>) -> Result<(Target, Tab)> {
    documents::target(cx).map(|(target, tab)| (editable(&target), tab))
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let ((target, tab), Address { id }) = (target(cx)?, cx.fields.parse()?);
    let (editable, target) = cx.read(|book| {
        book.require(Role::Writer)?;
        let target = editor::follow(book, &target, id.map(ChapterId))?;
        Ok((editor::open(book, &target)?, target))
    })?;
    let Some(editable) = editable else { return has_secret(cx, tab) };
    let Editable { text, label, version, .. } = &editable;
    let chapter = if let Target::Text(name) = &target { Some(name) } else { None };
    let book_title = cx.call.status.as_ref().map(|book| cx.say(&book.title)).unwrap_or_default();
    let start = Start {
        book: cx.params.book.as_deref().unwrap_or_default(),
        doc: name_of(&target),
        label: format!("{book_title} · {}", cx.say(label.clone())),
        version,
        is_chapter: chapter.is_some(),
        passage: passage(text, cx.params.find.as_deref()).map(|span| &text[span]),
    };
    let start = serde_json::to_string(&start).map_err(unreadable)?;
    let body = html! {
        link rel="stylesheet" href=(assets::address("editor.css"));
        script type="module" src=(assets::address("editor.js")) {}
        div #editor data-start=(start) data-words=(words(cx)) {
            (form_key(cx))
            h1 .sentence { (cx.say(label.clone())) }
            (heading(cx, &target, chapter, &editable))
            noscript { p .notice.bad { (cx.say(msg!("web-needs-script"))) } }
            (toolbar(cx, chapter.is_some() && !editable.is_locked))
            div #answer tabindex="-1" aria-live="polite" {}
            section #merge hidden {}
            div .desk {
                div #sheet lang=(cx.book_language().to_string()) {
                    div #backdrop aria-hidden="true" {}
                    textarea #text aria-label=(cx.say(label.clone())) autocomplete="off" readonly
                        placeholder=(cx.say(msg!("web-start-typing"))) data-locked[editable.is_locked] data-prose { (text) }
                    section #popover hidden tabindex="-1" aria-label=(cx.say(msg!("web-details"))) lang=(cx.language().to_string()) {
                        button .minor.close type="button" aria-label=(cx.say(msg!("web-close"))) { "✕" }
                        div {}
                    }
                }
                @if chapter.is_some() {
                    section #side aria-label=(cx.say(msg!("web-findings"))) {
                        h2 { (cx.say(msg!("web-findings"))) }
                        div #findings {}
                        h2 { (cx.say(msg!("web-people-here"))) }
                        div #people .row {}
                    }
                }
            }
        }
    };
    Ok(Outcome::Page(cx.page(tab, label.clone(), body)))
}

fn has_secret(cx: &PageContext<'_>, tab: Tab) -> Result<Outcome> {
    let body = html! {
        h1 { (cx.say(msg!("web-edit"))) }
        (problem(cx, &editor::secret_error()))
        form method="post" action="/preferences" {
            input type="hidden" name="next" value=(cx.url);
            button .primary name="spoilers" value="true" { (cx.say(msg!("web-show-secrets"))) }
        }
    };
    cx.tab(tab, body)
}

fn heading(
    cx: &PageContext<'_>,
    target: &Target,
    chapter: Option<&ChapterName>,
    editable: &Editable,
) -> Markup {
    let Editable { text, title, is_draft, is_committed, is_locked, .. } = editable;
    html! {
        p .links.small {
            @if !text.is_empty() {
                @let page = chapter.map_or_else(|| cx.link("/document").with_document(target), |it| cx.link_to_chapter(it));
                a href=(page) { (cx.say(msg!("web-read"))) }
                (revisions_link(cx, target))
            }
            @if let Some(name) = chapter {
                a href=(cx.link_to_editor(&Target::Outline(name.clone()))) { (cx.say(msg!("web-outline"))) }
                button #discard .minor type="button" hidden[!is_draft] data-confirm=(cx.say(msg!("web-discard-confirm"))) {
                    (cx.say(msg!("web-discard")))
                }
            }
            @if let Target::Outline(name) = target {
                a href=(cx.link_to_editor(&Target::Text(name.clone()))) { (cx.say(msg!("web-prose"))) }
            }
        }
        @if let Some(name) = chapter {
            @if *is_locked {
                p .notice.warning {
                    (cx.say(msg!("web-editor-locked"))) " "
                    a href=(cx.link("/post").with("chapter", name)) { (cx.say(msg!("web-publish"))) }
                }
            }
            @if *is_draft && *is_committed { p #draft-notice .notice.warning { (cx.say(msg!("web-editing-draft"))) } }
            @let prompt = cx.say(msg!("web-chapter-title"));
            input #title value=(cx.say_optional(title)) maxlength=(MAX_TITLE_LEN) placeholder=(prompt) aria-label=(prompt)
                autocomplete="off" readonly[*is_locked] lang=(cx.book_language().to_string());
        }
    }
}

fn toolbar(cx: &PageContext<'_>, may_commit: bool) -> Markup {
    let button =
        |id: &str, label: Message| html! { button id=(id) type="button" { (cx.say(label)) } };
    let input = |id: &str, label: Message| {
        let label = cx.say(label);
        html! { input id=(id) placeholder=(label) aria-label=(label) autocomplete="off"; }
    };
    html! {
        div #toolbar {
            div .row {
                (button("undo", msg!("web-undo-typing")))
                (button("redo", msg!("web-redo-typing")))
                button #find type="button" aria-expanded="false" aria-controls="finder" { (cx.say(msg!("web-find"))) }
                (button("save", msg!("web-save")))
                @if may_commit { button #commit .primary type="button" { (cx.say(msg!("web-commit"))) } }
            }
            p .links.small {
                span #count {}
                a #finding-count href="#side" hidden {}
                span #status role="status" {}
            }
            div #finder hidden {
                div .row {
                    (input("sought", msg!("web-find")))
                    span #matches .small.muted role="status" {}
                    button #previous type="button" aria-label=(cx.say(msg!("web-previous-match"))) { "↑" }
                    button #next type="button" aria-label=(cx.say(msg!("web-next-match"))) { "↓" }
                }
                div .row {
                    (input("replacement", msg!("web-replace-with")))
                    (button("replace", msg!("web-replace")))
                    (button("replace-all", msg!("web-replace-all")))
                }
            }
            div #alert .notice.warning role="alert" hidden {}
        }
    }
}

/// The script's wording, as JSON. `#` stands for a number.
fn words(cx: &PageContext<'_>) -> String {
    let count = match cx.book_language() {
        Language::English => msg!("web-words", count = "#"),
        _ => msg!("web-characters", count = "#"),
    };
    let words = [
        ("count", count),
        ("findings", msg!("web-finding-count", count = "#")),
        ("replaced", msg!("web-replaced", count = "#")),
        ("kept", msg!("web-status-kept")),
        ("unkept", msg!("web-status-unkept")),
        ("saved", msg!("web-status-saved")),
        ("offline", msg!("web-status-offline")),
        ("signedOut", msg!("web-signed-out")),
        ("signIn", msg!("web-sign-in")),
        ("restored", msg!("web-typing-restored")),
        ("updated", msg!("web-text-updated")),
        ("conflict", msg!("web-conflict")),
        ("opening", msg!("web-at-the-start")),
        ("compare", msg!("web-compare-and-merge")),
        ("mergeHelp", msg!("web-merge-help")),
        ("mine", msg!("web-mine")),
        ("theirs", msg!("web-theirs")),
        ("both", msg!("web-both")),
        ("nothing", msg!("web-nothing-here")),
        ("merge", msg!("web-use-merged")),
        ("cancel", msg!("web-cancel")),
        ("notSettled", msg!("web-not-settled")),
        ("noReply", msg!("web-call-no-reply")),
    ];
    let words = words.into_iter().map(|(key, message)| (key.to_owned(), cx.say(message).into()));
    serde_json::Value::Object(words.collect()).to_string()
}
