//! A finding with both of its passages, and the ways to settle it.

use maud::{Markup, html};

use super::context::PageContext;
use super::widgets::{MAX_REASON_LEN, and_more, chapter_link, chapter_name, form_key, post_form};
use crate::features::dashboard::Waived;
use crate::features::documents::Target;
use crate::features::impact::Impact;
use crate::msg;
use crate::rules::{ConflictSource, Finding, Quote};
use crate::story::{ChapterName, Severity};
use crate::text::{Argument, Message, shorten};

const MAX_LISTED: usize = 30;

/// Where a finding is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    /// Among what a change would cause. It cannot be settled yet.
    Preview,
    Chapter,
    /// Among those of other chapters.
    List,
    Editor,
}

pub fn finding(cx: &PageContext<'_>, finding: &Finding, setting: Setting) -> Markup {
    let localizer = cx.localizer();
    let may_settle = setting != Setting::Preview && cx.may_edit();
    html! {
        details .finding.(finding.severity.as_str()) data-finding=(finding.id)
            id=[(setting == Setting::Chapter).then_some(&finding.id)]
            open[finding.severity == Severity::Error || setting == Setting::List]
            lang=(cx.language().to_string())
        {
            summary {
                span .badge { (cx.say(finding.severity)) } " "
                (cx.say(finding.message.clone()))
            }
            @for rewrite in finding.rewrites() {
                p { (localizer.explain(&rewrite.message)) }
                @for sentence in &rewrite.sentences { blockquote { (quoted(cx, &sentence.whole)) } }
            }
            (passages(cx, finding, setting, may_settle))
            @if may_settle {
                p .muted { (localizer.hint(&finding.message)) }
                (settling_form(cx, finding, setting))
            }
        }
    }
}

/// What a change does to later chapters and to plans.
pub fn impact(cx: &PageContext<'_>, impact: &Impact, heading: Message, setting: Setting) -> Markup {
    html! {
        @if !impact.findings.is_empty() { h2 { (cx.say(heading)) } }
        @for found in impact.findings.iter().take(MAX_LISTED) { (finding(cx, found, setting)) }
        (and_more(cx, impact.findings.len(), MAX_LISTED))
        @for outdated in impact.outdated.iter().take(MAX_LISTED) { p .notice { (cx.say(outdated.summary())) } }
    }
}

fn quoted(cx: &PageContext<'_>, passage: &str) -> String {
    shorten(&cx.localizer().redact(passage), Quote::MAX_LEN)
}

fn passages(cx: &PageContext<'_>, finding: &Finding, setting: Setting, may_fix: bool) -> Markup {
    let (chapter, quote) = (&finding.chapter, &finding.quote.whole);
    let first = finding.rewrites().iter().flat_map(|rewrite| &rewrite.sentences).next();
    let first = first.map_or(quote, |sentence| &sentence.whole).lines().next().unwrap_or_default();
    let is_elsewhere = matches!(setting, Setting::Preview | Setting::List);
    let may_fix_here = may_fix && *chapter != ChapterName::CANON;
    html! {
        div .passages {
            div {
                @if !quote.is_empty() && (finding.rewrites().is_empty() || is_elsewhere) {
                    blockquote lang=(cx.book_language().to_string()) { (quoted(cx, quote)) }
                }
                p .row {
                    @if is_elsewhere {
                        a .ref href=(cx.link_to_passage(chapter, first)) { (chapter_name(cx, chapter)) }
                    }
                    @if may_fix_here && setting != Setting::Editor {
                        (fix_link(cx, chapter, first, &cx.say(msg!("web-fix-here"))))
                    } @else if may_fix_here && !quote.is_empty() {
                        button type="button" data-fix-here { (cx.say(msg!("web-fix-here"))) }
                    }
                }
            }
            @if let Some(source) = &finding.source { (earlier_passage(cx, source, may_fix)) }
        }
    }
}

pub fn fix_link(cx: &PageContext<'_>, chapter: &ChapterName, passage: &str, label: &str) -> Markup {
    let editor = cx.link_to_editor(&Target::Text(chapter.clone()));
    html! { a .button href=(editor.with_passage(&cx.localizer().redact(passage))) { (label) } }
}

fn earlier_passage(cx: &PageContext<'_>, source: &ConflictSource, may_fix: bool) -> Markup {
    let chapter = &source.chapter;
    // A fact that was declared without evidence has no passage, and is corrected in the ledger.
    let passage = match &source.quote {
        Argument::Text(passage) if *chapter != ChapterName::CANON => Some(passage),
        _ => None,
    };
    let label = cx.say(msg!("web-fix-there"));
    html! {
        div {
            blockquote .because lang=(cx.book_language().to_string()) {
                (shorten(&cx.say(source.quote.clone()), Quote::MAX_LEN))
            }
            p .row {
                @if let Some(passage) = passage {
                    a .ref href=(cx.link_to_passage(chapter, passage)) { (chapter_name(cx, chapter)) }
                    @if may_fix { (fix_link(cx, chapter, passage, &label)) }
                } @else {
                    (chapter_link(cx, chapter))
                    @if may_fix { a .button href=(cx.link_to_chapter(chapter).at("facts")) { (label) } }
                }
            }
        }
    }
}

fn settling_form(cx: &PageContext<'_>, finding: &Finding, setting: Setting) -> Markup {
    let prompt = cx.say(msg!("web-waive-reason"));
    let statement = finding.source.as_ref().and_then(|source| source.statement.as_ref());
    let action = cx.link_to_chapter(&finding.chapter).with_draft(cx.params.draft);
    html! {
        form .row method="post" action=(action)
            data-settles=[(setting != Setting::Chapter).then(|| cx.say(msg!("web-settled")))]
        {
            (form_key(cx))
            input type="hidden" name="finding" value=(finding.id);
            input name="reason" maxlength=(MAX_REASON_LEN) placeholder=(prompt) aria-label=(prompt);
            button { (cx.say(msg!("web-waive"))) }
            @if let Some(id) = statement {
                button name="dismiss" value=(id) { (cx.say(msg!("web-misread-earlier"))) }
            }
        }
    }
}

pub fn waiver(cx: &PageContext<'_>, Waived { chapter, waiver, finding }: &Waived) -> Markup {
    let reason = waiver.reason.as_ref().map_or(msg!("label-forced").into(), Argument::from);
    let withdraw = html! {
        input type="hidden" name="withdraw" value=(waiver.finding);
        button { (cx.say(msg!("web-withdraw"))) }
    };
    html! {
        article .finding.good {
            @if let Some(finding) = finding {
                p { (cx.say(finding.message.clone())) }
                (passages(cx, finding, Setting::Preview, false))
            } @else {
                p { (cx.say(msg!("web-waiver-idle"))) " " code { (waiver.rule) } " " (chapter_link(cx, chapter)) }
            }
            p { (cx.say(msg!("web-waived-because", reason = reason))) }
            @if let Some(number) = waiver.until { p { (cx.say(msg!("web-waived-until", number = number))) } }
            @if cx.may_edit() { (post_form(cx, &cx.link_to_chapter(chapter), withdraw)) }
        }
    }
}
